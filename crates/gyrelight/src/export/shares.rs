//! Shares segments out among lanes. A picture has to catch up with the start of each run of frames,
//! so a lane gets one long run, and only takes over part of another's when it has finished.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// A segment that has to be drawn.
pub struct Job {
    pub key: blake3::Hash,
    pub frames: Range<u64>,
}

impl Job {
    pub fn length(&self) -> u64 {
        self.frames.end - self.frames.start
    }
}

/// For each lane, the jobs that it has not begun.
pub struct Shares<'a>(Mutex<Vec<&'a [Job]>>);

impl<'a> Shares<'a> {
    pub fn new(mut jobs: &'a [Job], lanes: usize) -> Self {
        let shares = (1..=lanes).rev().map(|left| split_off_last(&mut jobs, left));
        Self(Mutex::new(shares.collect()))
    }

    /// The jobs that `lane` is likely to draw next, of which the first is now its own.
    pub fn begin_run(&self, lane: usize) -> Option<&'a [Job]> {
        let mut shares = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if shares[lane].is_empty() {
            shares[lane] = split_off_last(shares.iter_mut().max_by_key(|it| frames_in(it))?, 2);
        }
        let run = shares[lane];
        shares[lane].split_off_first().map(|_| run)
    }

    /// Takes the next job of the run, unless there is none or another lane has taken it over.
    pub fn go_on(&self, lane: usize) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)[lane].split_off_first().is_some()
    }
}

fn frames_in(jobs: &[Job]) -> u64 {
    jobs.iter().map(Job::length).sum()
}

/// The last jobs, with as nearly one in `parts` of the frames as can be, and at least one.
fn split_off_last<'a>(jobs: &mut &'a [Job], parts: usize) -> &'a [Job] {
    let (fair, mut taken) = (frames_in(jobs) / parts as u64, 0);
    let mostly_fits = |job: &&Job| {
        taken += job.length();
        taken - job.length() / 2 <= fair
    };
    let count = jobs.iter().rev().take_while(mostly_fits).count().max(1);
    jobs.split_off(jobs.len().saturating_sub(count)..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    fn jobs(lengths: &[u64]) -> Vec<Job> {
        let job = |start: &mut u64, length| {
            *start += length;
            Some(Job { key: blake3::hash(b""), frames: *start - length..*start })
        };
        lengths.iter().scan(0, job).collect()
    }

    #[test]
    fn lanes_start_on_even_runs_and_an_idle_one_takes_half_of_the_longest() {
        let jobs = jobs(&[100; 15]);
        let shares = Shares::new(&jobs, 3);
        let begin = |lane| shares.begin_run(lane).map(|run| (run[0].frames.start, run.len()));
        assert_eq!([0, 1, 2].map(begin), [Some((1000, 5)), Some((500, 5)), Some((0, 5))]);
        while shares.go_on(0) {}
        assert!(shares.go_on(2));
        assert_eq!(begin(0), Some((800, 2)));
        assert_eq!([1, 1, 1].map(|lane| shares.go_on(lane)), [true, true, false]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_job_is_drawn_once_whatever_the_pace_of_the_lanes(
            lengths in prop::collection::vec(1..500_u64, 0..40),
            lanes in 1..9_usize,
            turns in prop::collection::vec(any::<Index>(), 50),
        ) {
            let (jobs, mut drawn) = (jobs(&lengths), Vec::new());
            let shares = Shares::new(&jobs, lanes);
            let mut busy: Vec<(usize, &[Job])> = (0..lanes).map(|lane| (lane, &[][..])).collect();
            for turn in turns {
                if busy.is_empty() {
                    break;
                }
                let at = turn.index(busy.len());
                let (lane, run) = &mut busy[at];
                if run.is_empty() || !shares.go_on(*lane) {
                    *run = shares.begin_run(*lane).unwrap_or_default();
                }
                match run.split_off_first() {
                    Some(job) => drawn.push(job.frames.start),
                    None => _ = busy.remove(at),
                }
            }
            drawn.sort_unstable();
            prop_assert!(drawn.into_iter().eq(jobs.iter().map(|job| job.frames.start)));
        }
    }
}
