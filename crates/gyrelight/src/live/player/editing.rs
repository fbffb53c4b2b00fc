//! The commands that change a song's playlist, save it or export it.

use anyhow::Result;
use gyrelight_show::Playlist;

use super::Player;
use super::current::{Current, reroll_where};
use crate::live::command::Command;
use crate::live::exporting::Exporting;
use crate::live::loader::Loaded;
use crate::live::situation::Situation;

impl Player {
    pub(super) fn obey_editor(
        &mut self,
        command: Command,
        situation: &mut Situation,
    ) -> Result<()> {
        if let Some(exporting) = self.exporting.as_ref().filter(|_| command == Command::Export) {
            exporting.cancel();
            return Ok(());
        }
        let (Some(current), Some(song)) = (&self.current, self.songs.get(self.index)) else {
            return Ok(());
        };
        let Some(draft) = self.drafts.get_mut(song) else { return Ok(()) };
        match command {
            Command::Reroll => self.edit(situation, |playlist, playing, loaded| {
                reroll_where(playlist, loaded, situation, |index, _| index == playing)
            })?,
            Command::MoveScene { index, seconds } => {
                self.edit(situation, |playlist, _, loaded| {
                    Ok(playlist.move_start(index, seconds, &loaded.track.analysis)?)
                })?
            }
            Command::Undo if draft.undo() => self.rebuild(situation)?,
            Command::Undo => situation.notices.flash("There is nothing to undo"),
            Command::Save => {
                let path = draft.save(&current.shown, song)?;
                situation.notices.tell(format_args!("Saved {}", path.display()));
            }
            Command::Export => {
                let (track, scenes) = (current.loaded.track.clone(), current.scenes.clone());
                let exporting = Exporting::start(
                    song,
                    track,
                    scenes,
                    self.loader.studio(song, &situation.studio),
                    self.export.clone(),
                )?;
                situation.notices.tell(format_args!("Exporting {}", exporting.path.display()));
                self.exporting = Some(exporting);
            }
            _ => {}
        }
        Ok(())
    }

    /// Changes the playlist, given the index of the scene on screen. After an error it is as it was.
    pub(super) fn edit(
        &mut self,
        situation: &Situation,
        change: impl FnOnce(&mut Playlist, usize, &Loaded) -> Result<()>,
    ) -> Result<()> {
        let draft = self.songs.get(self.index).and_then(|song| self.drafts.get_mut(song));
        let (Some(current), Some(draft)) = (&mut self.current, draft) else { return Ok(()) };
        let mut playlist = draft.playlist().clone();
        change(&mut playlist, current.shown.scene_at(self.shown_seconds), &current.loaded)?;
        let before =
            std::mem::replace(current, Current::new(current.loaded.clone(), &playlist, situation)?);
        if (before.stage, &before.scenes) == (current.stage, &current.scenes) {
            current.follower = before.follower;
        }
        draft.change_to(playlist);
        Ok(())
    }

    /// Makes the show again from the draft as it is.
    pub(super) fn rebuild(&mut self, situation: &Situation) -> Result<()> {
        self.edit(situation, |_, _, _| Ok(()))
    }
}
