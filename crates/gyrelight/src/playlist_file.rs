//! Playlists on disk: finding them, and saving them without losing anyone's edits.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gyrelight_media::{OutputFile, Overwrite, read_text, same_file};
use gyrelight_show::Playlist;

/// A place for a playlist, and what it held when we looked.
#[derive(Clone, PartialEq)]
pub struct PlaylistFile {
    path: PathBuf,
    found: Option<String>,
}

impl PlaylistFile {
    /// `X.playlist.toml` belongs to `X.mp4`.
    pub fn path_beside(output: &Path) -> PathBuf {
        output.with_extension("playlist.toml")
    }

    pub fn look_at(path: &Path) -> Result<Self> {
        let found = path.exists().then(|| read_text(path)).transpose()?;
        Ok(Self { path: path.to_owned(), found })
    }

    pub fn read(path: &Path) -> Result<(Self, Playlist)> {
        let text = read_text(path)?;
        let playlist = Playlist::parse(&text).with_context(|| path.display().to_string())?;
        Ok((Self { path: path.to_owned(), found: Some(text) }, playlist))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Prepares to put `playlist` here, unless it is here already. It may replace only a generated one.
    pub fn keep(self, playlist: &Playlist, overwrite: &Overwrite) -> Result<Option<PendingSave>> {
        let text = playlist.to_sealed_toml();
        let found = self.found.as_deref().and_then(|found| Playlist::parse(found).ok());
        if found.is_some_and(|found| found.to_sealed_toml() == text) {
            return Ok(None);
        }
        ensure!(
            self.found.as_deref().is_none_or(Playlist::is_generated),
            "{} has been edited and is never replaced; render it with --reuse-playlist, move it away, \
             or choose another name with -o",
            self.path.display()
        );
        Ok(Some(PendingSave {
            output: OutputFile::claim(&self.path, overwrite)?,
            before: self,
            text,
        }))
    }

    /// Prepares to save a changed version of the playlist that was read from here.
    pub fn edit(self, text: String) -> Result<PendingSave> {
        Ok(PendingSave { output: OutputFile::claim_to_edit(&self.path)?, before: self, text })
    }
}

/// A playlist that is saved only once its video is finished.
pub struct PendingSave {
    before: PlaylistFile,
    output: OutputFile,
    text: String,
}

impl PendingSave {
    pub fn goes_to(&self, path: &Path) -> bool {
        same_file(&self.before.path, path)
    }

    pub fn save(self) -> Result<()> {
        let path = self.before.path;
        // A render takes long enough for someone to open the file and change it.
        let now = PlaylistFile::look_at(&path)?.found;
        ensure!(
            now.is_none() || now == self.before.found,
            "{} was changed in the meantime, so it is left as it is",
            path.display()
        );
        Ok(self.output.write(self.text)?)
    }
}
