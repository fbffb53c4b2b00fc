//! What no renderer could avoid: starting the GPU, reading frames back, decoding and encoding.

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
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
/// fill many cores, so this is the best of one and of several side by side, each on its own chunks.
pub fn encoder(y4m: &Path, frames: u32) -> Result<Floor> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get) as u32;
    let mut ways = vec![(1, 1), (cores / 4, cores * 3 / 4), (cores / 2, cores / 2)];
    ways.retain(|&(at_once, _)| at_once > 0);
    ways.dedup();
    let mut best = f64::INFINITY;
    for (at_once, chunks) in ways {
        // With 0, x264 chooses. Side by side, it does better on fewer threads than it would take.
        let threads = if at_once > 1 { 2 * cores / at_once } else { 0 };
        let encode = || encode_in_chunks(y4m, frames, at_once, chunks, threads);
        let seconds = Cost::of_work(encode)?.0.seconds;
        eprintln!("  x264 on {chunks} chunks, {at_once} at once: {seconds:.2} s");
        best = best.min(seconds);
    }
    Ok(Some(("x264 alone", best)))
}

fn encode_in_chunks(
    y4m: &Path,
    frames: u32,
    at_once: u32,
    chunks: u32,
    threads: u32,
) -> Result<()> {
    let waiting = Mutex::new(0..chunks);
    let work = || -> Result<()> {
        while let Some(chunk) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
            let (first, end) = (frames * chunk / chunks, frames * (chunk + 1) / chunks);
            let mut encode = ffmpeg();
            encode.words(&format!("-ss {:.4} -i", f64::from(first) / 60.0)).arg(file_url(y4m));
            encode
                .words(&format!("-frames:v {} -c:v libx264 -preset veryfast -crf 18", end - first));
            encode.words(&format!("-threads {threads}"));
            encode.arg(file_url(&y4m.with_extension(format!("{chunk}.mp4")))).quietly()?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..at_once).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().ok().context("a worker failed")?)
    })
}
