//! What the user brings to a show besides the song, and the picture that comes of it all.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::Args;
use gyrelight_gpu::Gpu;
use gyrelight_media::read_text;
use gyrelight_show::{
    Library, Lyrics, Pins, Playlist, Scene, Show, ShowOptions, Surface, Titled, Titles,
};
use gyrelight_sim::Palette;
use image::RgbaImage;

use crate::format::Cut;
use crate::track::Track;
use crate::{land, pictures};

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Look")]
pub struct LookArgs {
    /// Use this look for every scene; `gyrelight list` has the names
    #[arg(long, value_name = "NAME")]
    look: Option<String>,
    /// Use this surface for every scene
    #[arg(long, value_name = "NAME")]
    surface: Option<Surface>,
    /// Use this palette, or this Fractint .map file, for every scene
    #[arg(long, value_name = "NAME|FILE")]
    palette: Option<PathBuf>,
    /// Add the looks and palettes of this TOML file; may be repeated
    #[arg(long, value_name = "FILE")]
    looks: Vec<PathBuf>,
    /// Simulate at 160x100, with hard pixels
    #[arg(long)]
    classic: bool,
    /// Cover art, instead of the song's own
    #[arg(long, value_name = "FILE")]
    cover: Option<PathBuf>,
    /// Leave out the cover art and its palette
    #[arg(long, conflicts_with = "cover")]
    no_cover: bool,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Titles")]
pub struct TitleArgs {
    /// The title, instead of the one in the song's tags
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The artist, instead of the one in the song's tags
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    artist: Option<String>,
    /// Draw no title and no artist
    #[arg(long)]
    no_titles: bool,
    /// A picture to keep in a corner
    #[arg(long, value_name = "FILE")]
    logo: Option<PathBuf>,
    /// Timed lyrics, as LRC or SRT
    #[arg(long, value_name = "FILE")]
    lyrics: Option<PathBuf>,
}

impl TitleArgs {
    /// Whether any of these options is about one song only.
    pub fn name_one_song(&self) -> bool {
        self.title.is_some() || self.lyrics.is_some()
    }
}

/// The options' files and names, read and checked before any song is.
#[derive(Clone)]
pub struct Studio {
    pub library: Library,
    pub pins: Pins,
    look: LookArgs,
    words: TitleArgs,
    cover: Option<Arc<RgbaImage>>,
    logo: Option<RgbaImage>,
    lyrics: Option<Lyrics>,
}

impl Studio {
    pub fn load(look: &LookArgs, words: &TitleArgs) -> Result<Self> {
        let mut library = library_with(&look.looks)?;
        let palette =
            look.palette.as_deref().map(|choice| pin_palette(&mut library, choice)).transpose()?;
        look.look.as_deref().map(|name| library.look(name)).transpose()?;
        let read_lyrics = |path: &Path| {
            Lyrics::parse(&read_text(path)?).with_context(|| path.display().to_string())
        };
        Ok(Self {
            library,
            pins: Pins { surface: look.surface, palette, look: look.look.clone() },
            cover: look.cover.as_deref().map(pictures::load).transpose()?.map(Arc::new),
            logo: words.logo.as_deref().map(pictures::load).transpose()?,
            lyrics: words.lyrics.as_deref().map(read_lyrics).transpose()?,
            look: look.clone(),
            words: words.clone(),
        })
    }

    /// The files that were read, which no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = PathBuf> {
        let single = [&self.look.palette, &self.look.cover, &self.words.logo, &self.words.lyrics];
        single.into_iter().flatten().chain(&self.look.looks).cloned()
    }

    /// Lays the options' title, artist and cover over the song's own.
    pub fn dress(&self, mut track: Track) -> Track {
        let given = |text: &Option<String>, tag| {
            text.clone().or(tag).filter(|text| !text.trim().is_empty())
        };
        track.tags.title = given(&self.words.title, track.tags.title);
        track.tags.artist = given(&self.words.artist, track.tags.artist);
        track.cover = self.cover.clone().or(track.cover).filter(|_| !self.look.no_cover);
        let unprintable = self.titles(&track, &Cut::whole(track.analysis.duration)).unprintable();
        let no_font = unprintable.map(|character| {
            format!("no font on this machine has `{character}`, so it is drawn as a box; install one that does, such as Noto")
        });
        let mut tags = track.tags.title.iter().chain(&track.tags.artist);
        let garbled = tags.find(|tag| tag.contains(char::REPLACEMENT_CHARACTER)).map(|tag| {
            format!("the tag `{tag}` is not UTF-8; retag the song, or pass --title or --artist")
        });
        let warnings = [track.warning, no_font, garbled].into_iter().flatten();
        track.warning = warnings.reduce(|a, b| format!("{a}; {b}"));
        track
    }

    /// A new playlist. With no seed, the same sound always gets the same one.
    pub fn direct(&self, track: &Track, seed: Option<u64>) -> Result<Playlist> {
        let seed = seed.map_or_else(|| track.seed(), Ok)?;
        let mut playlist = Playlist::direct(
            &track.analysis,
            &self.library,
            seed,
            &self.pins,
            track.cover.as_deref(),
        )?;
        if let Some(path) = &self.look.cover {
            playlist.set_cover_file(&std::path::absolute(path)?)?;
        }
        Ok(playlist)
    }

    pub fn scenes(&self, track: &Track, playlist: &Playlist) -> Result<Vec<Scene>> {
        let remembered =
            playlist.cover_file().filter(|_| self.cover.is_none() && !self.look.no_cover);
        let remembered = remembered.as_deref().map(pictures::load).transpose();
        let remembered =
            remembered.context("the playlist's cover is gone; pass --cover or --no-cover")?;
        let cover = remembered.map(Arc::new).or_else(|| track.cover.clone());
        Ok(playlist.scenes(&track.analysis, &self.library, &self.pins, cover.as_ref())?)
    }

    pub fn picture(&self, gpu: &Gpu, track: &Track, scenes: Vec<Scene>, cut: &Cut) -> Titled<Show> {
        let show = Show::new(gpu, track.song(), scenes, self.options(cut));
        Titled::new(gpu, show, self.titles(track, cut))
    }

    pub fn options(&self, cut: &Cut) -> ShowOptions {
        ShowOptions { classic: self.look.classic, looped: cut.looped.then(|| cut.piece.clone()) }
    }

    pub fn titles(&self, track: &Track, cut: &Cut) -> Titles {
        // Words that come and go would mark a loop's join.
        let named = !self.words.no_titles && !cut.looped;
        Titles {
            title: track.tags.title.clone().filter(|_| named),
            artist: track.tags.artist.clone().filter(|_| named),
            logo: self.logo.clone(),
            lyrics: self.lyrics.clone(),
            span: cut.piece.clone(),
        }
    }
}

#[cfg(feature = "window")]
impl Studio {
    pub fn is_classic(&self) -> bool {
        self.look.classic
    }

    /// The same options, but for those that [name one song](TitleArgs::name_one_song).
    pub fn for_another_song(mut self) -> Self {
        (self.words.title, self.words.lyrics, self.lyrics) = (None, None, None);
        self
    }

    /// The same options, with their files read again.
    pub fn reloaded(&self) -> Result<Self> {
        Self::load(&self.look, &self.words)
    }
}

/// The built-in library, with the user's files added in order.
pub fn library_with(files: &[PathBuf]) -> Result<Library> {
    let mut library = Library::built_in();
    library.land = Some(&land::WORLD);
    for file in files {
        library.add(&file.display().to_string(), &read_text(file)?)?;
    }
    Ok(library)
}

/// Returns the name in `library` of a palette that was chosen by its name or by its file.
fn pin_palette(library: &mut Library, choice: &Path) -> Result<String> {
    let name = choice.to_string_lossy();
    let Err(unknown) = library.palette(&name) else { return Ok(name.into_owned()) };
    if choice.extension().is_none() && !choice.exists() {
        return Err(unknown.into());
    }
    let palette =
        Palette::from_map(&read_text(choice)?).with_context(|| choice.display().to_string())?;
    let name = format!("{}.map", choice.file_stem().unwrap_or_default().to_string_lossy());
    library.add_palette(&name, palette);
    Ok(name)
}
