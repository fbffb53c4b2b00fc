//! A song's playlist while it is being edited, and the saving of it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gyrelight_media::{OutputFile, Overwrite};
use gyrelight_show::Playlist;

use crate::playlist_file::PlaylistFile;
use crate::production::Source;

const UNDO_DEPTH: usize = 100;

pub struct Draft {
    playlist: Playlist,
    earlier: VecDeque<Playlist>,
    /// The playlist as it was last saved, or as it came.
    kept: String,
    /// Where it was read from or last saved to.
    file: Option<PlaylistFile>,
}

impl Draft {
    pub fn new(playlist: Playlist, file: Option<PlaylistFile>) -> Self {
        Self { kept: playlist.to_toml(), playlist, earlier: VecDeque::new(), file }
    }

    pub fn playlist(&self) -> &Playlist {
        &self.playlist
    }

    pub fn is_unsaved(&self) -> bool {
        self.playlist.text() != self.kept
    }

    /// Whether it holds anything that loading the song again would not give.
    pub fn has_history(&self) -> bool {
        !self.earlier.is_empty() || self.is_unsaved() || self.file.is_some()
    }

    pub fn change_to(&mut self, playlist: Playlist) {
        if playlist.text() != self.playlist.text() {
            self.earlier.truncate(UNDO_DEPTH - 1);
            self.earlier.push_front(std::mem::replace(&mut self.playlist, playlist));
        }
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        self.earlier.pop_front().map(|earlier| self.playlist = earlier).is_some()
    }

    /// Saves `shown`, which is this playlist with the locks put in. It goes back to its own file;
    /// if it has none, or someone has changed that, it gets a new one named after `song`.
    pub fn save(&mut self, shown: &Playlist, song: &Path) -> Result<PathBuf> {
        let is_untouched = |file: &&PlaylistFile| {
            PlaylistFile::look_at(file.path()).is_ok_and(|now| now == **file)
        };
        let path = match self.file.as_ref().filter(is_untouched) {
            Some(file) => {
                file.clone().edit(shown.to_toml())?.save()?;
                file.path().to_owned()
            }
            None => save_new(shown, song, Path::new(""))?,
        };
        self.file = Some(PlaylistFile::look_at(&path)?);
        self.kept = self.playlist.to_toml();
        Ok(path)
    }
}

/// Saves a playlist in `folder`, under a name that is free.
pub fn save_new(playlist: &Playlist, song: &Path, folder: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    let path = first_free(|copy| folder.join(PlaylistFile::path_beside(&video_name(song, copy))));
    OutputFile::claim(&path, &Overwrite::default())?.write(playlist.to_toml())?;
    Ok(path)
}

/// The name that `render` gives a song's video, and then `X-2.mp4` and so on.
pub fn video_name(song: &Path, copy: u32) -> PathBuf {
    Source::File(song).video_name(&if copy == 1 { String::new() } else { format!("-{copy}") })
}

/// The window never asks before it writes, so it never replaces a file either.
pub fn first_free(name: impl Fn(u32) -> PathBuf) -> PathBuf {
    (1..).map(&name).find(|path| path.symlink_metadata().is_err()).unwrap_or_else(|| name(1))
}
