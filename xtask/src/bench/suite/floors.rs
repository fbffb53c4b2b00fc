//! What no renderer could avoid: starting the GPU, reading frames back, decoding and encoding.

use std::path::Path;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use gyrelight_gpu::{Finish, Gpu, Pixels, Size, render_frames};

use crate::bench::cost::Cost;
use crate::programs::{Run, ffmpeg, file_url};

pub type Floor = Option<(&'static str, f64)>;

pub fn gpu_start() -> Result<Floor> {
    let (cost, _) = Cost::of_work(|| Ok(Gpu::headless()?))?;
    Ok(Some(("starting the GPU", cost.seconds)))
}

pub fn decoder(song: &Path) -> Result<Floor> {
    let mut decode = ffmpeg();
    decode.arg("-i").arg(file_url(song)).words("-ac 2 -ar 48000 -c:a pcm_f32le -f null -");
    Ok(Some(("the decoder alone", Cost::of(&mut decode)?.seconds)))
}

/// From the first frame to the last, with nothing drawn.
pub fn readback(size: Size, frames: u32) -> Result<Floor> {
    let (gpu, times, mut first) = (Gpu::headless()?, vec![0.0; frames as usize], None);
    let (mut nothing, mut seconds) = (Finish::EXACT, 0.0);
    render_frames(&gpu, &mut nothing, size, Pixels::Yuv420, &times, |_| {
        seconds = first.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
        Ok(())
    })
    .map_err(|error| anyhow!(error))?;
    Ok(Some(("converting and reading back", seconds)))
}

/// x264 at the default settings on the frames of a Y4M file that is in memory. One x264 does not
/// fill many cores. Of the ways tried, the quickest is one for every two cores, with four threads.
pub fn encoder(y4m: &Path, frames: u32) -> Result<Floor> {
    let chunks = (thread::available_parallelism()?.get() as u32).div_ceil(2);
    let encode = |chunk: u32| {
        let (first, end) = (frames * chunk / chunks, frames * (chunk + 1) / chunks);
        let mut encode = ffmpeg();
        encode.words(&format!("-ss {:.4} -i", f64::from(first) / 60.0)).arg(file_url(y4m));
        encode.words(&format!("-frames:v {} -c:v libx264 -preset veryfast -crf 18", end - first));
        encode.words("-threads 4").arg(file_url(&y4m.with_extension(format!("{chunk}.mp4"))));
        encode.quietly().map(drop)
    };
    let (cost, ()) = Cost::of_work(|| {
        thread::scope(|scope| {
            let workers: Vec<_> = (0..chunks).map(|it| scope.spawn(move || encode(it))).collect();
            workers.into_iter().try_for_each(|it| it.join().ok().context("a worker failed")?)
        })
    })?;
    Ok(Some(("x264 alone", cost.seconds)))
}
