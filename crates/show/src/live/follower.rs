//! Follows a playing song with its show, and never keeps the window waiting.
//!
//! A scene's picture depends on all its ticks so far, and replaying them after a seek can take a
//! second. So a seek starts the scene afresh at that time, which is quick; from the next scene on
//! the frames are exactly an export's again. While paused, the exact frame is worked out and shown.

use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::{Scene, Shot, Song, Stage, reel::Reel, timeline::Timeline};

/// A step forward of more than this is a seek. A shorter one is caught up with.
const LONGEST_STEP_SECONDS: f64 = 3.0;
/// A step back of less than this is the sound clock's jitter, and is waited out.
const JITTER_SECONDS: f64 = 0.25;
/// This near a scene's start, replaying it costs about as much as starting afresh.
const CHEAP_REPLAY_SECONDS: f64 = 1.0;

/// A reel on a thread of its own.
struct Worker {
    times: Sender<f64>,
    shots: Receiver<io::Result<Shot>>,
    asked: Option<f64>,
    busy: bool,
    /// From this time on, its shots are an export's.
    exact_from: f64,
    /// Whether it is still replaying a long scene for its first shot.
    replaying: bool,
}

pub struct Follower {
    song: Song,
    scenes: Vec<Scene>,
    stage: Stage,
    worker: Option<Worker>,
}

impl Follower {
    pub fn new(song: Song, scenes: Vec<Scene>, stage: Stage) -> Self {
        Self { song, scenes, stage, worker: None }
    }

    /// The newest shot for `time` that is ready within `patience`, if there is a new one.
    pub fn shot(
        &mut self,
        time: f64,
        paused: bool,
        patience: Duration,
    ) -> io::Result<Option<Shot>> {
        let mut worker = match self.worker.take() {
            // However fast the seeks come, one fresh start finishes before the next begins.
            Some(worker) if worker.busy && !worker.replaying => worker,
            Some(worker) if worker.has_lost(time, paused) => self.start_afresh(time),
            Some(worker) if paused && time < worker.exact_from => {
                Worker { replaying: true, ..self.start(self.scenes.clone(), 0.0) }
            }
            Some(worker) => worker,
            None => self.start_afresh(time),
        };
        if !worker.busy && worker.asked.is_none_or(|asked| asked < time) {
            (worker.asked, worker.busy) = (Some(time), true);
            worker.times.send(time).ok();
        }
        let worker = self.worker.insert(worker);
        if !worker.busy {
            return Ok(None);
        }
        match worker.shots.recv_timeout(patience) {
            Ok(shot) => {
                (worker.busy, worker.replaying) = (false, false);
                shot.map(Some)
            }
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("the show has stopped")),
        }
    }

    /// Whether the last shot given was for `time`, and is what an export has there.
    pub fn is_exact_at(&self, time: f64) -> bool {
        let is_exact = |it: &Worker| !it.busy && it.asked == Some(time) && time >= it.exact_from;
        self.worker.as_ref().is_some_and(is_exact)
    }

    fn start_afresh(&self, time: f64) -> Worker {
        let mut scenes = self.scenes.clone();
        let next = scenes.partition_point(|scene| scene.start <= time);
        let playing = next.checked_sub(1).map(|index| &scenes[index]);
        let is_cheap = |scene: &&Scene| {
            time - scene.start < CHEAP_REPLAY_SECONDS && time >= scene.start + scene.transition
        };
        let Some(playing) = playing.filter(|scene| !is_cheap(scene)) else {
            return self.start(scenes, 0.0);
        };
        // A tick early, so that rounding cannot leave `time` in the scene that this replaces.
        let start = (time - 0.02).max(playing.start);
        let fresh = Scene { start, transition: 0.0, cover: None, ..playing.clone() };
        let exact_from =
            scenes.get(next).map_or(f64::INFINITY, |next| next.start + next.transition);
        scenes.insert(next, fresh);
        self.start(scenes, exact_from)
    }

    fn start(&self, scenes: Vec<Scene>, exact_from: f64) -> Worker {
        let ((times, wanted), (made, shots)) = (bounded::<f64>(1), bounded(1));
        let (song, stage) = (self.song.clone(), self.stage);
        thread::spawn(move || {
            let mut reel = Reel::new(
                song,
                Arc::new(Timeline::new(scenes)?),
                stage,
                rayon::current_num_threads(),
            );
            wanted.iter().try_for_each(|time| made.send(reel.shot(time)).ok())
        });
        Worker { times, shots, asked: None, busy: false, exact_from, replaying: false }
    }
}

impl Worker {
    fn has_lost(&self, time: f64, paused: bool) -> bool {
        let step = self.asked.map_or(0.0, |asked| time - asked);
        let jitter = if paused { 0.0 } else { JITTER_SECONDS };
        step < -jitter || step > LONGEST_STEP_SECONDS || self.replaying && step != 0.0
    }
}

#[cfg(test)]
mod tests {
    use gyrelight_gpu::Size;

    use super::*;
    use crate::director::sketch::sketch;
    use crate::{Library, Pins, Playlist};

    #[test]
    fn a_seek_starts_afresh_and_is_exact_when_paused_or_from_the_next_scene() {
        let analysis = sketch(Some(120.0), &[("A", 4, 0.5), ("B", 4, 0.6)]);
        let (library, pins) = (Library::built_in(), Pins::default());
        let playlist = Playlist::direct(&analysis, &library, 1, &pins, None).unwrap();
        let scenes = playlist.scenes(&analysis, &library, &pins, None).unwrap();
        let song = Song { analysis: Arc::new(analysis), samples: Arc::new(Vec::new()) };
        let stage = Stage::new(Size::new(16, 10), true);
        let indices = |shot: Shot| shot.parts[0].snapshot.indices.clone();
        let mut reel =
            Reel::new(song.clone(), Arc::new(Timeline::new(scenes.clone()).unwrap()), stage, 2);
        let mut follower = Follower::new(song, scenes, stage);
        let mut follow = |time, paused| {
            let shot = follower.shot(time, paused, Duration::from_secs(60)).unwrap().unwrap();
            let is_exported = indices(shot) == indices(reel.shot(time).unwrap());
            assert_eq!(is_exported, follower.is_exact_at(time), "at {time}");
            is_exported
        };
        assert!(follow(0.0, false) && follow(1.0, false));
        assert!(!follow(6.0, false));
        assert!(follow(6.0, true) && follow(6.5, false));
        assert!(!follow(5.0, false) && !follow(7.9, false));
        assert!(follow(10.5, false));
    }
}
