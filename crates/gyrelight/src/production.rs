//! From the command line's options and a song to scenes that are ready to draw. `render`, `still`
//! and `sheet` all come this way, so they show the same pictures.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use gyrelight_gpu::Gpu;
use gyrelight_media::{Cancel, Overwrite};
use gyrelight_show::{Playlist, Scene, parse_time};

use crate::console;
use crate::format::FrameArgs;
use crate::options::spare;
use crate::playlist_file::{PendingSave, PlaylistFile};
use crate::startup;
use crate::studio::{LookArgs, Studio, TitleArgs};
use crate::track::Track;

#[derive(Args, Clone, Debug)]
pub struct ShowArgs {
    /// Replace an output that exists. Inputs and edited playlists are never replaced
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub frame: FrameArgs,
    #[command(flatten)]
    pub playlist: PlaylistArgs,
    #[command(flatten)]
    pub look: LookArgs,
    #[command(flatten)]
    pub titles: TitleArgs,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Playlist")]
pub struct PlaylistArgs {
    /// Direct the song differently [default: taken from the sound]
    #[arg(long, value_name = "N", conflicts_with_all = ["playlist", "reuse_playlist", "reroll"])]
    seed: Option<u64>,
    /// Follow this playlist
    #[arg(long, value_name = "FILE")]
    pub playlist: Option<PathBuf>,
    /// Follow the playlist that an earlier render saved: X.playlist.toml for the output X
    #[arg(long, conflicts_with = "playlist")]
    reuse_playlist: bool,
    /// Change one scene of the saved playlist, by its number (7) or a time in it (1:05); may be repeated
    #[arg(long, value_name = "SCENE")]
    pub reroll: Vec<SceneChoice>,
}

#[derive(Clone, Copy, Debug)]
pub enum SceneChoice {
    Number(usize),
    At(f64),
}

impl FromStr for SceneChoice {
    type Err = gyrelight_show::TimeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self::Number).or_else(|_| parse_time(text).map(Self::At))
    }
}

/// Where a song comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    File(&'a Path),
    Demo,
}

impl Source<'_> {
    /// The song's name, with `infix` before the extension.
    pub fn video_name(self, infix: &str) -> PathBuf {
        let mut name: OsString = match self {
            Self::File(song) => song.file_stem().unwrap_or_default().into(),
            Self::Demo => "demo".into(),
        };
        name.push(format!("{infix}.mp4"));
        name.into()
    }

    fn open(self, cancel: &Cancel) -> Result<Track> {
        match self {
            Self::File(path) => Track::open(path, cancel),
            Self::Demo => Track::demo(cancel),
        }
    }
}

pub struct Production {
    pub gpu: Gpu,
    pub track: Track,
    pub playlist: Playlist,
    pub scenes: Vec<Scene>,
    saves: Vec<PendingSave>,
}

impl ShowArgs {
    pub fn studio(&self) -> Result<Studio> {
        Studio::load(&self.look, &self.titles)
    }

    pub fn overwrite(&self, studio: &Studio, songs: &[PathBuf]) -> Overwrite {
        let inputs = songs.iter().chain(&self.playlist.playlist).cloned().chain(studio.inputs());
        Overwrite { force: self.force, inputs: inputs.collect() }
    }

    /// The video's name when the user gives none.
    pub fn video_name(&self, source: Source) -> PathBuf {
        source.video_name(&self.frame.format.infix())
    }

    /// Opens the song and the GPU side by side, and directs the song or reads its playlist. A saved
    /// playlist is looked for beside each of `outputs` in turn, of which the first is to be written.
    pub fn produce(
        &self,
        studio: &Studio,
        source: Source,
        outputs: &[&Path],
        cancel: &Cancel,
    ) -> Result<Production> {
        let saved = self.playlist.path(outputs)?.as_deref().map(PlaylistFile::read).transpose()?;
        if let (Some((_, playlist)), Some(output)) = (&saved, outputs.first()) {
            spare(playlist.cover_file(), output)?;
        }
        let (track, gpu) = startup::with_gpu(|| source.open(cancel));
        let (track, gpu) = (studio.dress(track?), gpu?);
        track.warning.iter().for_each(console::warn);

        let Some((file, mut playlist)) = saved else {
            let playlist = studio.direct(&track, self.playlist.seed)?;
            let scenes = studio.scenes(&track, &playlist)?;
            return Ok(Production { gpu, track, playlist, scenes, saves: Vec::new() });
        };
        let path = file.path().to_owned();
        let scenes = (self.playlist.reroll.iter())
            .try_for_each(|&choice| reroll(&mut playlist, choice, studio, &track))
            .and_then(|()| studio.scenes(&track, &playlist))
            .with_context(|| path.display().to_string())?;
        let saves = if self.playlist.reroll.is_empty() {
            Vec::new()
        } else {
            vec![file.edit(playlist.to_toml())?]
        };
        Ok(Production { gpu, track, playlist, scenes, saves })
    }
}

impl PlaylistArgs {
    fn path(&self, outputs: &[&Path]) -> Result<Option<PathBuf>> {
        let reuses = self.reuse_playlist || !self.reroll.is_empty();
        if self.playlist.is_some() || !reuses {
            return Ok(self.playlist.clone());
        }
        let places: Vec<_> =
            outputs.iter().map(|output| PlaylistFile::path_beside(output)).collect();
        let Some(found) = places.iter().find(|place| place.exists()) else {
            let places: Vec<_> = places.iter().map(|place| place.display().to_string()).collect();
            bail!(
                "there is no {} to reuse; render the video once, or name one with --playlist",
                places.join(" or ")
            );
        };
        Ok(Some(found.clone()))
    }
}

fn reroll(
    playlist: &mut Playlist,
    choice: SceneChoice,
    studio: &Studio,
    track: &Track,
) -> Result<()> {
    let (count, duration) = (playlist.entries().len(), track.analysis.duration);
    let index = match choice {
        SceneChoice::Number(number) => {
            ensure!(
                (1..=count).contains(&number),
                "there is no scene {number} to reroll; they run from 1 to {count}"
            );
            number - 1
        }
        SceneChoice::At(time) => {
            ensure!(
                time < duration,
                "there is no scene at {time} s to reroll; the song ends at {duration:.1} s"
            );
            playlist.scene_at(time)
        }
    };
    Ok(playlist.reroll(index, &track.analysis, &studio.library, &studio.pins)?)
}

impl Production {
    /// Arranges for the playlist to be saved beside `video`, or fails now if it could not be.
    pub fn keep_playlist_beside(&mut self, video: &Path, overwrite: &Overwrite) -> Result<()> {
        let path = PlaylistFile::path_beside(video);
        // A re-rolled playlist is on its way back to its own file already.
        if !self.saves.iter().any(|save| save.goes_to(&path)) {
            self.saves.extend(PlaylistFile::look_at(&path)?.keep(&self.playlist, overwrite)?);
        }
        Ok(())
    }

    /// Call this once the output is finished, so that a failed render changes no playlist.
    pub fn save_playlists(self) -> Result<()> {
        let saved = self.saves.into_iter().try_for_each(PendingSave::save);
        saved.context("the output is finished, but its playlist was not saved")
    }
}
