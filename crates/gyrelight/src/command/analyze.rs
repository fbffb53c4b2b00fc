//! `analyze`: what the program hears in a song.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use gyrelight_media::{Cancel, Sound};
use gyrelight_music::{Analysis, LiveRecorder};
use gyrelight_show::format_time;
use serde_json::{Value, json};

use crate::console;
use crate::track::Track;

const ENERGY_BAR_WIDTH: f32 = 20.0;

#[derive(Args, Debug)]
pub struct AnalyzeArgs {
    /// A sound or video file, such as an MP3, FLAC, WAV, Ogg, M4A or MP4
    song: PathBuf,
    /// Print JSON, with every beat and downbeat; times are in seconds
    #[arg(long)]
    json: bool,
    /// Hear the song as `listen` would, never looking ahead
    #[arg(long)]
    live: bool,
}

pub fn run(args: &AnalyzeArgs, cancel: &Cancel) -> Result<()> {
    let track = Track::open(&args.song, cancel)?;
    track.warning.iter().for_each(console::warn);
    let analysis = if args.live { &heard_live(&track.sound, cancel)? } else { &*track.analysis };
    let text = if args.json { as_json(analysis).to_string() } else { as_table(&track, analysis) };
    Ok(console::result(text)?)
}

fn heard_live(sound: &Sound, cancel: &Cancel) -> Result<Analysis> {
    let mut recorder = LiveRecorder::new();
    sound.stream(0..sound.frames(), |block| {
        recorder.push(block);
        cancel.check()
    })?;
    Ok(recorder.finish())
}

fn as_json(analysis: &Analysis) -> Value {
    let round = |value: f64| (value * 1e4).round() / 1e4;
    let times = |times: &[f64]| times.iter().copied().map(round).collect::<Vec<_>>();
    let sections = analysis.sections.iter().map(|section| {
        json!({
            "start": round(section.start),
            "end": round(section.end),
            "label": section.label,
            "energy": round(section.energy.into()),
            "drop": section.drop,
        })
    });
    json!({
        "duration": analysis.duration,
        "tempo": analysis.tempo.map(round),
        "beats": times(&analysis.beats),
        "downbeats": times(&analysis.downbeats),
        "sections": sections.collect::<Vec<_>>(),
    })
}

fn as_table(track: &Track, analysis: &Analysis) -> String {
    let (beats, bars) = (analysis.beats.len(), analysis.downbeats.len());
    let tempo = analysis.tempo.map(|tempo| format!("{tempo:.1} BPM, {beats} beats, {bars} bars"));
    let facts = [
        ("title", track.tags.title.clone()),
        ("artist", track.tags.artist.clone()),
        ("length", Some(format_time(analysis.duration))),
        ("tempo", tempo.or_else(|| Some("no steady beat".into()))),
    ];
    let mut lines: Vec<String> =
        facts.into_iter().filter_map(|(name, value)| Some(format!("{name:8}{}", value?))).collect();
    if !analysis.sections.is_empty() {
        lines.push(format!("\n{:10}{:10}{:6}energy", "from", "to", "part"));
    }
    lines.extend(analysis.sections.iter().map(|section| {
        let bar = "#".repeat((section.energy * ENERGY_BAR_WIDTH).ceil() as usize);
        let (start, end) = (format_time(section.start), format_time(section.end));
        format!(
            "{start:10}{end:10}{:6}{bar}{}",
            section.label,
            if section.drop { " drop" } else { "" }
        )
    }));
    lines.join("\n")
}
