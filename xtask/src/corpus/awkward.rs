//! Each awkward sound file must give a whole video, in sync, with a warning only where one is due.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Corpus;
use crate::programs::{Run, ffmpeg, file_url, name_of};

const RATE: f64 = 48_000.0;
const FPS: f64 = 10.0;
const RENDER: &str = "render --size 64x36 --fps 10 --force";
const FRAME_BYTES: usize = 64 * 36 * 3 / 2;

pub fn run(corpus: &mut Corpus) -> Result<()> {
    for file in corpus.data("awkward-audio")? {
        corpus.check(&format!("awkward {}", name_of(&file)), |corpus| check(corpus, &file));
    }
    Ok(())
}

fn check(corpus: &Corpus, file: &Path) -> Result<String> {
    let name = name_of(file);
    let video = corpus.scratch.join("awkward.mp4");
    let log = corpus.gyrelight.command(RENDER).arg(file).arg("-o").arg(&video).quietly()?.stderr;
    let log = String::from_utf8_lossy(&log);
    let is_cut = name == "cut_tail.flac";
    ensure!(
        log.contains("warning") == is_cut && log.contains("cut short") == is_cut,
        "wrong warnings: {log}"
    );

    let expected = match name.as_str() {
        "joined.mp3" | "mono_then_stereo.mp3" | "chained.ogg" => 4.0,
        "vbr_loud_start.mp3" => 6.0,
        "cut_tail.flac" => 0.9,
        "nine.wav" => 1.0,
        _ => 2.0,
    };
    let heard = corpus.gyrelight.command("analyze --json").arg(file).json()?["duration"]
        .as_f64()
        .unwrap_or(0.0);
    ensure!((heard - expected).abs() <= 0.1, "{heard:.3} s of sound, not {expected}");
    let frames =
        decode(&video, "-map 0:v -fps_mode passthrough -f rawvideo -")?.len() / FRAME_BYTES;
    ensure!(frames == (heard * FPS - 1e-6).ceil() as usize, "{frames} frames for {heard:.3} s");

    let sound = decode(&video, "-map 0:a -f f32le -")?;
    let sound: Vec<f32> =
        sound.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let track_seconds = sound.len() as f64 / 2.0 / RATE;
    ensure!(track_seconds >= heard - 0.002, "the sound track stops at {track_seconds:.3} s");
    let loudest =
        (0..sound.len()).max_by(|&a, &b| sound[a].abs().total_cmp(&sound[b].abs())).unwrap_or(0);
    let peak = sound[loudest].abs();
    ensure!(peak > 0.02, "the sound track is silent");

    let mut figures = format!("{heard:.3} s, {frames} frames");
    if name.starts_with("click.") {
        let click = (loudest / 2) as f64 / RATE;
        ensure!((click - 1.0).abs() <= 0.002, "the click is at {click:.4} s");
        figures += &format!(", click at {click:.4} s");
    } else if name == "hot_float.wav" {
        let step =
            sound.windows(3).map(|samples| (samples[2] - samples[0]).abs()).fold(0.0, f32::max);
        ensure!(step < 1.0, "samples wrap: a step of {step:.2} under a peak of {peak:.2}");
    } else if name == "right_only.wav" || name == "antiphase.wav" {
        let difference =
            difference_from_silence(corpus, file, &video.with_extension("playlist.toml"))?;
        ensure!(
            difference > 1.0,
            "the picture differs from that of silence by only {difference:.2} levels"
        );
        figures += &format!(", {difference:.1} levels from silence");
    }
    Ok(figures)
}

fn decode(video: &Path, output: &str) -> Result<Vec<u8>> {
    Ok(ffmpeg().arg("-i").arg(file_url(video)).words(output).quietly()?.stdout)
}

/// The mean difference between the frames that one playlist gives for `file` and for silence.
fn difference_from_silence(corpus: &Corpus, file: &Path, playlist: &Path) -> Result<f64> {
    let silence = corpus.scratch.join("silence.wav");
    ffmpeg().words("-f lavfi -i anullsrc -t 2").arg(file_url(&silence)).quietly()?;
    let frames = |song| {
        corpus.gyrelight.command(RENDER).arg(song).words("-o - --playlist").arg(playlist).quietly()
    };
    let (sounding, silent) = (frames(file)?.stdout, frames(&silence)?.stdout);
    let total: f64 = sounding.iter().zip(&silent).map(|(a, b)| f64::from(a.abs_diff(*b))).sum();
    Ok(total / sounding.len() as f64)
}
