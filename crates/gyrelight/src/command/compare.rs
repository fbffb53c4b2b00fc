//! `compare`: two videos at the same times, side by side.

use std::num::NonZero;
use std::path::PathBuf;
use std::{panic, thread};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use gyrelight_gpu::Size;
use gyrelight_media::{Cancel, Overwrite, Probe};
use gyrelight_show::format_time;

use crate::contact::{self, ContactSheet};
use crate::format::SpanArgs;
use crate::pictures::PictureFile;

const FRAME_SIDE: u32 = 640;
/// Each holds a decoder's worth of full-size frames.
const MOST_FFMPEGS: usize = 8;

#[derive(Args, Debug)]
pub struct CompareArgs {
    /// The video for the left side
    #[arg(value_name = "A.mp4")]
    left: PathBuf,
    /// The video for the right side
    #[arg(value_name = "B.mp4")]
    right: PathBuf,
    /// The picture, as PNG or JPEG
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// How many times to show, evenly spaced over the shorter video
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u32).range(1..=100))]
    frames: u32,
    /// Replace the picture if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    span: SpanArgs,
}

pub fn run(args: &CompareArgs, cancel: &Cancel) -> Result<()> {
    let paths = [&args.left, &args.right];
    let overwrite = Overwrite { force: args.force, inputs: paths.map(Clone::clone).into() };
    let file = PictureFile::claim(&args.output, &overwrite)?;
    let videos = side_by_side(&paths, |path| Ok(Probe::open(path, cancel)?))?;
    let mut shortest = f64::INFINITY;
    for (video, path) in videos.iter().zip(paths) {
        let duration = video.duration().filter(|_| video.has_video());
        shortest =
            shortest.min(duration.with_context(|| format!("{} is not a video", path.display()))?);
    }

    let times = contact::spread(args.span.within(shortest)?, args.frames);
    let places: Vec<_> = times.into_iter().flat_map(|time| [(time, 0), (time, 1)]).collect();
    let cells = side_by_side(&places, |&(time, side)| {
        let name = paths[side].file_name().unwrap_or_default().display();
        // Where a video's sound outlasts its picture, the cell stays blank.
        let frame = videos[side].picture_at(time, FRAME_SIDE, cancel)?.unwrap_or_default();
        Ok((frame, format!("{}   {name}", format_time(time))))
    })?;
    let cell = cells.iter().fold(Size::new(1, 1), |cell, (frame, _)| {
        Size::new(cell.width.max(frame.width()), cell.height.max(frame.height()))
    });
    ensure!(
        cells.iter().any(|(frame, _)| !frame.is_empty()),
        "neither video has a picture at those times"
    );
    let mut sheet = ContactSheet::new(cell, 2, 2 * args.frames)?;
    for (frame, caption) in &cells {
        sheet.add(frame, caption);
    }
    file.save(&sheet.picture)
}

/// Maps `jobs` in their order, on a thread for each core.
fn side_by_side<J: Sync, T: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_FFMPEGS);
    thread::scope(|scope| {
        let shares: Vec<_> = (jobs.chunks(jobs.len().div_ceil(threads)))
            .map(|share| scope.spawn(|| share.iter().map(&work).collect::<Result<Vec<_>>>()))
            .collect();
        let mut done = Vec::new();
        for share in shares {
            done.extend(share.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        Ok(done)
    })
}
