//! Finds the shot for any time, keeping the scenes that it needs, and will need, running.

use std::collections::{BTreeMap, VecDeque};
use std::{io, ops::Range, sync::Arc};

use crate::timeline::{Timeline, tick_at};
use crate::{Join, Shot, Snapshot, Song, Stage, take::Take};

/// Keeps a transition moving through silence.
const STEADY_DRIVE: f32 = 6.0;

const MOST_TICKS_AHEAD: usize = 8;

pub(crate) struct Reel {
    song: Song,
    timeline: Arc<Timeline>,
    pub stage: Stage,
    cores: usize,
    /// By cue.
    takes: BTreeMap<usize, Take>,
    /// The cues still to come, each with the first of its ticks that will be needed. Without a
    /// plan, the next cue is assumed.
    plan: Option<VecDeque<(usize, i64)>>,
    transition: Option<Transition>,
}

struct Transition {
    cue: usize,
    join: Join,
    /// The tick of the first of `shots`, which follow one another.
    tick: i64,
    shots: Vec<Shot>,
}

impl Reel {
    pub fn new(song: Song, timeline: Arc<Timeline>, stage: Stage, cores: usize) -> Self {
        Self { song, timeline, stage, cores, takes: BTreeMap::new(), plan: None, transition: None }
    }

    /// Lets it start just the scenes that `times` will need: one early for every four cores.
    pub fn planned(mut self, times: &[f64]) -> Self {
        let mut first_ticks = BTreeMap::new();
        for (cue, tick) in times.iter().flat_map(|&time| self.timeline.needs(tick_at(time).0)) {
            first_ticks.entry(cue).or_insert(tick);
        }
        self.plan = Some(first_ticks.into_iter().collect());
        self
    }

    pub fn shot(&mut self, time: f64) -> io::Result<Shot> {
        let (tick, ticks_early) = tick_at(time);
        let needs = self.timeline.needs(tick);
        let (oldest, leading) = (needs[0].0, needs[needs.len() - 1].0);
        self.takes.retain(|&cue, _| cue >= oldest && (self.plan.is_some() || cue <= leading + 1));
        self.transition.take_if(|running| running.cue != oldest + 1 || running.tick > tick);
        if self.transition.is_none() {
            for &(cue, first_tick) in &needs {
                self.start(cue, first_tick);
            }
        }
        self.start_upcoming(leading);
        let shot = if leading > oldest {
            self.joined(leading, tick)?
        } else {
            Shot::of(self.take(leading).at(needs[0].1)?)
        };
        Ok(Shot { ticks_early, ..shot })
    }

    fn start(&mut self, cue: usize, first_tick: i64) {
        if !self.takes.get(&cue).is_some_and(|take| take.can_reach(first_tick)) {
            // An export only has to keep its cores busy, but a window must not be kept waiting.
            let depth = match self.plan {
                Some(_) => self.cores.clamp(2, MOST_TICKS_AHEAD),
                None => MOST_TICKS_AHEAD,
            };
            let (song, cues) = (&self.song, &self.timeline.cues);
            let take = Take::start(song, &cues[cue], self.stage, first_tick, self.cores, depth);
            self.takes.insert(cue, take);
        }
    }

    fn start_upcoming(&mut self, leading: usize) {
        let upcoming: Vec<(usize, i64)> = match &mut self.plan {
            Some(plan) => {
                plan.drain(..plan.partition_point(|&(cue, _)| cue <= leading));
                plan.iter().take(self.cores / 4).copied().collect()
            }
            None => {
                let next = self.timeline.cues.get(leading + 1);
                next.map(|cue| (leading + 1, cue.entrance.start)).into_iter().collect()
            }
        };
        for (cue, first_tick) in upcoming {
            self.start(cue, first_tick);
        }
    }

    fn take(&mut self, cue: usize) -> &mut Take {
        self.takes.get_mut(&cue).expect("a shot starts the takes that it needs")
    }

    /// Plays the transition into `cue` up to `tick`, from where it last stood.
    fn joined(&mut self, cue: usize, tick: i64) -> io::Result<Shot> {
        let Range { start, end } = self.timeline.cues[cue].entrance;
        let mut running = match self.transition.take() {
            Some(running) => running,
            None => {
                let [from, to] = self.pair(cue, start)?;
                Transition { cue, join: Join::new(&from, &to), tick: start, shots: Vec::new() }
            }
        };
        let batch = self.cores.div_ceil(2) as i64;
        while running.tick + running.shots.len() as i64 <= tick {
            running.tick += running.shots.len() as i64;
            let ticks = (running.tick..end.min(running.tick + batch))
                .map(|tick| Ok((self.pair(cue, tick)?, self.progress(start..end, tick))));
            running.shots = running.join.ticks(ticks.collect::<io::Result<_>>()?);
        }
        let running = self.transition.insert(running);
        Ok(running.shots[(tick - running.tick) as usize].clone())
    }

    /// A transition mostly advances as the music drives it, so that it surges on the hits.
    fn progress(&self, entrance: Range<i64>, tick: i64) -> f32 {
        let travel = |tick| self.song.analysis.pulse(tick).travel;
        let distance = |to: i64| {
            let steady = (to - entrance.start) as f32 * STEADY_DRIVE;
            steady + travel(to).wrapping_sub(travel(entrance.start)) as f32
        };
        distance(tick) / distance(entrance.end)
    }

    fn pair(&mut self, incoming: usize, tick: i64) -> io::Result<[Arc<Snapshot>; 2]> {
        Ok([self.take(incoming - 1).at(tick)?, self.take(incoming).at(tick)?])
    }
}
