//! Decodes, analyses and directs songs on other threads, ahead of their turn.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::thread;

use anyhow::{Context, Result};
use gyrelight_media::{Cancel, Sound, same_file};
use gyrelight_show::Playlist;

use super::draft;
use super::situation::Situation;
use crate::playlist_file::PlaylistFile;
use crate::studio::Studio;
use crate::track::Track;

const WAVEFORM_COLUMNS: u64 = 2048;
/// A column of a long song is judged by this much of it.
const MOST_FRAMES_PER_COLUMN: u64 = 8192;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Playlist")]
pub struct Direction {
    /// Direct the songs differently [default: taken from each sound]
    #[arg(long, value_name = "N", conflicts_with = "playlist")]
    seed: Option<u64>,
    /// Follow this playlist, and save edits to it
    #[arg(long, value_name = "FILE")]
    pub playlist: Option<PathBuf>,
    /// Follow X.playlist.toml in this folder, for each song X that has one
    #[arg(long, conflicts_with = "playlist")]
    reuse_playlist: bool,
}

pub struct Loaded {
    pub track: Track,
    pub playlist: Playlist,
    /// The file that the playlist was read from.
    pub followed: Option<PlaylistFile>,
    /// Loudness along the song, from 0 to 1.
    pub waveform: Vec<f32>,
}

type Outcome = Arc<OnceLock<Result<Arc<Loaded>, String>>>;

struct Job {
    outcome: Outcome,
    cancel: Cancel,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

pub struct Loader {
    direction: Direction,
    /// The first song that was asked for. `--playlist`, `--title` and `--lyrics` are its alone.
    first: Option<PathBuf>,
    cancel: Cancel,
    jobs: HashMap<PathBuf, Job>,
}

impl Loader {
    pub fn new(direction: Direction, cancel: &Cancel) -> Self {
        Self { direction, first: None, cancel: cancel.clone(), jobs: HashMap::new() }
    }

    /// The song, once it is ready. The first call starts the work.
    pub fn get(
        &mut self,
        song: &Path,
        situation: &Situation,
    ) -> Option<Result<Arc<Loaded>, String>> {
        if !self.jobs.contains_key(song) {
            self.first.get_or_insert_with(|| song.to_owned());
            let job = Job { outcome: Outcome::default(), cancel: self.cancel.child() };
            let (outcome, cancel) = (job.outcome.clone(), job.cancel.clone());
            let (direction, mut studio) =
                (self.direction(song), self.studio(song, &situation.studio));
            studio.pins = situation.locks.pins();
            self.jobs.insert(song.to_owned(), job);
            let song = song.to_owned();
            thread::spawn(move || {
                let loaded = load(&song, &direction, &studio, &cancel);
                outcome.set(loaded.map(Arc::new).map_err(|error| format!("{error:#}"))).ok();
            });
        }
        self.jobs[song].outcome.get().cloned()
    }

    /// As much of `studio` as applies to a song.
    pub fn studio(&self, song: &Path, studio: &Studio) -> Studio {
        if self.is_first(song) { studio.clone() } else { studio.clone().for_another_song() }
    }

    fn direction(&self, song: &Path) -> Direction {
        let playlist = self.direction.playlist.clone().filter(|_| self.is_first(song));
        Direction { playlist, ..self.direction }
    }

    fn is_first(&self, song: &Path) -> bool {
        self.first.as_ref().is_some_and(|first| first == song || same_file(first, song))
    }

    /// Lets go of every other song, whether it is ready or not.
    pub fn keep_only(&mut self, songs: &[&PathBuf]) {
        self.jobs.retain(|song, _| songs.contains(&song));
    }
}

fn load(song: &Path, direction: &Direction, studio: &Studio, cancel: &Cancel) -> Result<Loaded> {
    let beside = PlaylistFile::path_beside(&draft::video_name(song, 1));
    let path = direction
        .playlist
        .clone()
        .or((direction.reuse_playlist && beside.exists()).then_some(beside));
    let saved = path.as_deref().map(PlaylistFile::read).transpose()?;
    let track = studio.dress(Track::open(song, cancel)?);
    let (followed, playlist) = match saved {
        Some((file, playlist)) => {
            studio.scenes(&track, &playlist).with_context(|| file.path().display().to_string())?;
            (Some(file), playlist)
        }
        None => (None, studio.direct(&track, direction.seed)?),
    };
    Ok(Loaded { waveform: waveform(&track.sound)?, track, playlist, followed })
}

fn waveform(sound: &Sound) -> Result<Vec<f32>> {
    let frames = (sound.frames() / WAVEFORM_COLUMNS).clamp(1, MOST_FRAMES_PER_COLUMN);
    let mut block = vec![[0.0; 2]; frames as usize];
    let mut columns = Vec::new();
    for column in 0..WAVEFORM_COLUMNS {
        sound.read((column * sound.frames() / WAVEFORM_COLUMNS) as i64, &mut block)?;
        columns.push(block.as_flattened().iter().map(|sample| sample * sample).sum::<f32>().sqrt());
    }
    let loudest = columns.iter().copied().fold(1e-6, f32::max);
    Ok(columns.iter().map(|column| column / loudest).collect())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::format::Cut;
    use crate::live::PlayArgs;

    #[derive(Parser)]
    struct Play {
        #[command(flatten)]
        args: PlayArgs,
    }

    #[test]
    fn a_later_song_takes_neither_the_playlist_nor_the_words_of_the_first() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let [first, dropped, lyrics] = ["a.mp3", "b.mp3", "a.lrc"].map(|it| folder.path().join(it));
        std::fs::write(&lyrics, "[00:01.00]La")?;
        let lyrics = format!("--lyrics={}", lyrics.display());
        let Play { args } =
            Play::try_parse_from(["play", "--playlist=a.toml", "--title=A", &lyrics])?;
        let studio = Studio::load(&args.session.look, &args.titles)?;
        let loader = Loader {
            first: Some(first.clone()),
            ..Loader::new(args.direction, &Cancel::default())
        };
        let track = Track {
            sound: Sound::from_samples(&[[0.0; 2]; 4800])?,
            analysis: gyrelight_music::Analyzer::new().finish().into(),
            tags: Default::default(),
            cover: None,
            warning: None,
        };
        for (song, has_them) in [(first, true), (dropped, false)] {
            let studio = loader.studio(&song, &studio);
            let titles = studio.titles(&studio.dress(track.clone()), &Cut::whole(1.0));
            let has_playlist = loader.direction(&song).playlist.is_some();
            assert_eq!(
                [has_playlist, titles.title.is_some(), titles.lyrics.is_some()],
                [has_them; 3]
            );
        }
        Ok(())
    }
}
