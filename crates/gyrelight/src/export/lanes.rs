//! Draws and encodes segments side by side. Each lane has a picture and an encoder of its own.

use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, Result, ensure};
use gyrelight_gpu::{Gpu, Picture};
use gyrelight_media::{Assembly, Cancel, SegmentWriter};

use super::shares::{Job, Shares};
use super::{Export, Film, Progress, heap};

pub struct Lanes<'a> {
    pub export: &'a Export,
    pub gpu: &'a Gpu,
    pub film: &'a dyn Film,
    pub assembly: &'a Assembly,
    pub count: usize,
    /// The assembly's. The first failure sets it.
    pub stop: &'a Cancel,
}

impl Lanes<'_> {
    pub fn run(
        &self,
        jobs: &[Job],
        state: Progress,
        progress: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<()> {
        let lanes = self.count.min(jobs.len());
        let (shares, progress) = (Shares::new(jobs, lanes), Mutex::new((state, progress)));
        let count_frame = || {
            let (state, report) = &mut *progress.lock().unwrap_or_else(PoisonError::into_inner);
            state.drawn += 1;
            report(*state);
        };
        let failure = OnceLock::new();
        let fail = |error| {
            failure.get_or_init(|| error);
            self.stop.cancel();
        };
        thread::scope(|scope| {
            for lane in 0..lanes {
                // An encoder finishes its last frames while the next one takes its first.
                let (finish, finishing) = mpsc::sync_channel::<SegmentWriter>(0);
                scope.spawn(|| {
                    let failures = finishing.into_iter().filter_map(|it| it.finish().err());
                    failures.for_each(|error| fail(error.into()));
                });
                let lane = Lane { all: self, lanes, lane, shares: &shares, finish };
                scope.spawn(|| lane.work(&count_frame).map_err(fail).ok());
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

struct Lane<'a> {
    all: &'a Lanes<'a>,
    lanes: usize,
    lane: usize,
    shares: &'a Shares<'a>,
    finish: mpsc::SyncSender<SegmentWriter>,
}

impl Lane<'_> {
    fn work(self, count_frame: &(impl Fn() + Sync)) -> Result<()> {
        let Lanes { gpu, film, .. } = self.all;
        let mut picture = gpu.guard(|| film.picture(gpu))??;
        picture.share_processor(self.lanes);
        while let Some(run) = self.shares.begin_run(self.lane) {
            self.draw(&mut *picture, run, count_frame)?;
        }
        Ok(())
    }

    /// Draws as much of `run` as no other lane takes over.
    fn draw(
        &self,
        picture: &mut dyn Picture,
        run: &[Job],
        count_frame: &(impl Fn() + Sync),
    ) -> Result<()> {
        let Lanes { export, gpu, assembly, .. } = self.all;
        let frames = || run.iter().flat_map(|job| job.frames.clone().map(move |at| (job, at)));
        let encode = |job: &Job| {
            if self.lanes > 1 {
                heap::return_freed_memory();
            }
            assembly.encode(job.key, self.lanes)
        };
        // The first encoder starts up while the picture catches up with its first frame.
        let (mut coming, mut open, mut goes_on) = (frames(), Some(encode(&run[0])?), true);
        let drawn = export.draw(gpu, picture, frames().map(|(_, at)| at), |frame| {
            ensure!(goes_on, "the rest of the run is another lane's");
            let (job, at) = coming.next().context("a frame too many came back")?;
            let mut writer = open.take().map_or_else(|| encode(job), Ok)?;
            assembly.check()?;
            count_frame();
            writer.write(frame)?;
            if at + 1 < job.frames.end {
                open = Some(writer);
            } else {
                self.finish.send(writer).ok();
                goes_on = self.shares.go_on(self.lane);
            }
            Ok(())
        });
        if goes_on { drawn } else { Ok(()) }
    }
}
