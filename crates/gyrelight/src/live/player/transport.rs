//! Which song is playing and from where: pausing, seeking, and moving through the queue.

use anyhow::{Result, anyhow, bail};

use super::Player;
use super::current::{self, Current};
use crate::console;
use crate::live::command::Command;
use crate::live::queue;
use crate::live::situation::Situation;

/// This far into a song, Previous goes back to its start instead.
const RESTART_AFTER_SECONDS: f64 = 3.0;

impl Player {
    /// Hands back a command that is not about moving.
    pub(super) fn obey_transport(
        &mut self,
        command: Command,
        situation: &mut Situation,
    ) -> Result<Option<Command>> {
        let now = self.playback.seconds();
        match command {
            Command::Pause => {
                self.paused = !self.paused;
                self.cue(if self.has_ended { 0.0 } else { now });
            }
            Command::Seek(seconds) => self.cue(seconds),
            Command::Skip(seconds) => self.cue(now + seconds),
            Command::Next => match self.neighbour(1) {
                Some(next) => self.go_to(next),
                None => situation.notices.flash("This is the last song"),
            },
            Command::Previous => match self
                .neighbour(-1)
                .filter(|_| now < RESTART_AFTER_SECONDS || self.current.is_none())
            {
                Some(previous) => {
                    self.heading = -1;
                    self.go_to(previous);
                }
                None => self.cue(0.0),
            },
            Command::Open(paths) => {
                let dropped = queue::expand(&paths, |why| situation.notices.trouble(why))?;
                let place = self.songs.len().min(self.index + 1);
                self.songs.splice(place..place, dropped);
                (self.took_drops, self.failures) = (true, 0);
                self.go_to(place);
            }
            other => return Ok(Some(other)),
        }
        Ok(None)
    }

    fn neighbour(&self, step: isize) -> Option<usize> {
        let (index, count) = (self.index as isize + step, self.songs.len() as isize);
        let index = if self.repeats { index.checked_rem_euclid(count)? } else { index };
        (0..count).contains(&index).then_some(index as usize)
    }

    fn go_to(&mut self, index: usize) {
        (self.index, self.current, self.paused, self.has_titles) = (index, None, false, false);
        self.cue(0.0);
        self.drafts.retain(|_, draft| draft.has_history());
        let near = [-1, 0, 1].into_iter().filter_map(|step| self.neighbour(step));
        let near: Vec<_> = near.map(|index| &self.songs[index]).collect();
        self.loader.keep_only(&near);
    }

    pub(super) fn cue(&mut self, seconds: f64) {
        let seconds = seconds.clamp(0.0, self.current.as_ref().map_or(0.0, Current::duration));
        let sound = self.current.as_ref().map(|current| &current.loaded.track.sound);
        self.playback.cue(sound.filter(|_| !self.paused), seconds);
        self.has_ended = false;
    }

    /// Starts the song if it has loaded, and passes over it if it will not.
    pub(super) fn try_to_start(&mut self, situation: &mut Situation) -> Result<()> {
        let Some(song) = self.songs.get(self.index).filter(|_| !self.has_ended) else {
            return Ok(());
        };
        let Some(loaded) = self.loader.get(song, situation) else { return Ok(()) };
        let started = loaded.map_err(|error| anyhow!(error)).and_then(|loaded| {
            if !self.drafts.contains_key(song) {
                self.drafts.insert(song.clone(), current::first_draft(&loaded, situation)?);
            }
            Current::new(loaded, self.drafts[song].playlist(), situation)
        });
        match started {
            Ok(current) => {
                console::note(format_args!("playing {}", song.display()));
                current
                    .loaded
                    .track
                    .warning
                    .iter()
                    .for_each(|warning| situation.notices.trouble(warning));
                (self.current, self.failures, self.heading) = (Some(current), 0, 1);
                self.cue(0.0);
                self.neighbour(1).map(|next| self.loader.get(&self.songs[next], situation));
            }
            Err(error) => {
                self.failures += 1;
                if self.failures >= self.songs.len() && self.interlude.is_some() && !self.took_drops
                {
                    bail!(error);
                }
                situation.notices.trouble(error);
                if self.neighbour(self.heading).is_none() {
                    self.heading = 1;
                }
                match self.neighbour(self.heading).filter(|_| self.failures < 2 * self.songs.len())
                {
                    Some(next) => self.go_to(next),
                    None => self.has_ended = true,
                }
            }
        }
        Ok(())
    }

    /// Moves on at the end of a song. After the last, its final frame stays.
    pub(super) fn mind_the_end(&mut self) {
        let Some(duration) = self.current.as_ref().map(Current::duration) else { return };
        if self.paused || self.playback.seconds() < duration {
            return;
        }
        match self.neighbour(1) {
            Some(next) => self.go_to(next),
            None => {
                self.paused = true;
                self.cue(duration);
                self.has_ended = true;
            }
        }
    }
}
