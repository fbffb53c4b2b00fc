//! One cue, played from its start on other threads and read a tick at a time.

use std::{io, sync::Arc};

use gyrelight_music::SAMPLES_PER_TICK;
use gyrelight_sim::{Moment, WINDOW};

use crate::ahead::{Stream, Worker, in_background, map_in_parallel};
use crate::performer::{Actor, Printer, Undeveloped};
use crate::{FlashLimit, Measured, Snapshot, Song, Stage, WARM_UP_TICKS, timeline::Cue};

/// More threads than this spend longer handing a tick's passes around than they save.
const MOST_ACTOR_THREADS: usize = 3;

pub(crate) struct Take {
    snapshots: Stream<io::Result<Arc<Snapshot>>>,
    next_tick: i64,
    latest: Option<Arc<Snapshot>>,
}

impl Take {
    /// Starts at once, and runs up to `first_tick` without waiting for a reader. From there, each of
    /// its three stages works up to `depth` ticks ahead.
    pub fn start(
        song: &Song,
        cue: &Cue,
        stage: Stage,
        first_tick: i64,
        cores: usize,
        depth: usize,
    ) -> Self {
        let skipped = (first_tick - cue.entrance.start) as usize;
        let (song, cue) = (song.clone(), cue.clone());
        let mut printer = Printer::new(cue.scene.clone(), stage);
        let threads = (cores / 4).clamp(1, MOST_ACTOR_THREADS);
        let actor = Worker { threads, ..Worker::new("actor", depth) };
        let acted = in_background(actor, 0, move || act(song, cue, stage));
        let printed = move || acted.map(move |tick| tick.map(|tick| printer.print(tick)));
        let measure = |snapshot: io::Result<Snapshot>| snapshot.map(Measured::new);
        let measured = map_in_parallel(Worker::new("printer", depth), printed, measure);
        let snapshots = in_background(Worker::new("guard", depth), skipped, move || {
            let mut limit = FlashLimit::default();
            measured.map(move |measured| Ok(limit.restrain(measured?)))
        });
        Self { snapshots, next_tick: first_tick, latest: None }
    }

    /// A take cannot go back.
    pub fn can_reach(&self, tick: i64) -> bool {
        tick >= self.next_tick - i64::from(self.latest.is_some())
    }

    pub fn at(&mut self, tick: i64) -> io::Result<Arc<Snapshot>> {
        while self.next_tick <= tick {
            self.latest = self.snapshots.next().transpose()?;
            self.next_tick += 1;
        }
        self.latest.clone().ok_or_else(|| io::Error::other("a scene's simulation stopped"))
    }
}

/// Every tick from the cue's entrance on. After one failure to read the sound, all of them fail.
fn act(song: Song, cue: Cue, stage: Stage) -> impl Iterator<Item = io::Result<Undeveloped>> {
    let mut actor = Actor::new(cue.scene, stage);
    let mut samples = vec![[0.0; 2]; WINDOW];
    let entrance = cue.entrance.start - cue.delay;
    let mut failure: Option<io::Error> = None;
    (entrance - WARM_UP_TICKS..).filter_map(move |tick| {
        // Before the song starts, a scene warms up on its opening played backwards.
        let heard = tick.abs();
        let first = heard * SAMPLES_PER_TICK as i64 - WINDOW as i64 / 2;
        failure = failure.take().or_else(|| song.samples.read(first, &mut samples).err());
        let moment = Moment { pulse: &song.analysis.pulse(heard), samples: &samples };
        if tick < entrance {
            actor.advance(&moment);
            return None;
        }
        Some(match &failure {
            Some(cause) => {
                Err(io::Error::other(format!("the decoded sound is unreadable: {cause}")))
            }
            None => Ok(actor.tick(&moment)),
        })
    })
}
