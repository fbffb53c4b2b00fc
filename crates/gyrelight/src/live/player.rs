//! The source for `play`: a queue of songs, each with the show that `render` would make.

mod current;
mod editing;
mod transport;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gyrelight_media::Cancel;
use gyrelight_music::Analysis;
use gyrelight_show::live::View;
use gyrelight_show::{Entry, Library, Titles};

use super::command::Command;
use super::draft::{self, Draft};
use super::engine::Engine;
use super::exporting::{ExportSettings, Exporting};
use super::loader::Loader;
use super::situation::Situation;
use super::sound::playback::Playback;
use super::source::{Reading, Source};
use super::{PlayArgs, settings};
use crate::console;
use crate::format::Cut;
use current::Current;

/// How long a frame waits for its shot before it shows the last one again.
const SHOT_PATIENCE: Duration = Duration::from_millis(12);

/// What the timeline shows.
pub struct Deck<'a> {
    pub analysis: &'a Analysis,
    pub waveform: &'a [f32],
    pub entries: &'a [Entry],
    pub paused: bool,
    pub is_unsaved: bool,
    /// Whether the picture is the very frame that an export has at this time.
    pub is_exact: bool,
    /// From 1, and out of how many.
    pub place: (usize, usize),
    pub exporting: Option<&'a Exporting>,
}

pub struct Player {
    songs: Vec<PathBuf>,
    /// Of the song that is playing or loading.
    index: usize,
    repeats: bool,
    loader: Loader,
    current: Option<Current>,
    /// Edits last for the whole session.
    drafts: HashMap<PathBuf, Draft>,
    playback: Playback,
    paused: bool,
    has_ended: bool,
    shown_seconds: f64,
    /// Songs that have failed since one played.
    failures: usize,
    /// 1, or -1 after Previous: the way in which a song that fails is passed over.
    heading: isize,
    /// Someone who drops files on the window is not done with it when they end or fail.
    took_drops: bool,
    /// Fills the window until the first song is ready.
    interlude: Option<Engine>,
    export: ExportSettings,
    exporting: Option<Exporting>,
    has_titles: bool,
}

impl Player {
    pub fn new(
        songs: Vec<PathBuf>,
        args: &PlayArgs,
        playback: Playback,
        export: ExportSettings,
        situation: &Situation,
        cancel: &Cancel,
    ) -> Self {
        let mut loader = Loader::new(args.direction.clone(), cancel);
        songs.first().map(|song| loader.get(song, situation));
        Self {
            songs,
            index: 0,
            repeats: args.repeat,
            loader,
            current: None,
            drafts: HashMap::new(),
            playback,
            paused: false,
            has_ended: false,
            shown_seconds: 0.0,
            failures: 0,
            heading: 1,
            took_drops: false,
            interlude: Some(Engine::start(crossbeam_channel::never(), None, None, situation)),
            export,
            exporting: None,
            has_titles: false,
        }
    }

    fn title(&self) -> String {
        let tagged =
            self.current.as_ref().and_then(|current| current.loaded.track.tags.title.clone());
        let named =
            || Some(self.songs.get(self.index)?.file_stem()?.to_string_lossy().into_owned());
        tagged.or_else(named).unwrap_or_else(|| "Drop songs here".to_owned())
    }
}

impl Source for Player {
    fn advance(&mut self, view: &mut View, situation: &mut Situation) -> Result<Reading> {
        match self.exporting.take_if(|it| it.is_finished()).map(Exporting::finish) {
            Some(Ok(news)) => situation.notices.tell(news),
            Some(Err(error)) => situation.notices.trouble(error),
            None => {}
        }
        self.mind_the_end();
        if self.current.is_none() {
            self.try_to_start(situation)?;
        }
        if self.current.as_ref().is_some_and(|current| current.stage != situation.stage) {
            self.rebuild(situation)?;
        }
        let mut reading = Reading::default();
        if let Some(current) = &mut self.current {
            // Paused, nothing is on its way to the speakers, and the picture is where the cursor is.
            let delay =
                if self.paused { 0.0 } else { f64::from(situation.settings.delay_ms) / 1000.0 };
            self.shown_seconds = self.playback.seconds_after(delay);
            reading = current.reading(self.shown_seconds, self.paused)?;
            let shot = current.follower.shot(self.shown_seconds, self.paused, SHOT_PATIENCE)?;
            reading.is_fresh = shot.is_some() || self.paused;
            reading.is_still = self.paused && current.follower.is_exact_at(self.shown_seconds);
            if let Some(shot) = shot {
                view.show(shot);
                self.interlude = None;
            }
            if !std::mem::replace(&mut self.has_titles, true) {
                let studio = self.loader.studio(&self.songs[self.index], &situation.studio);
                view.set_titles(
                    studio.titles(&current.loaded.track, &Cut::whole(current.duration())),
                );
            }
        } else {
            view.set_titles(Titles::default());
            reading.subtitle =
                if self.songs.is_empty() || self.has_ended { "" } else { "Loading…" }.to_owned();
        }
        if let Some(interlude) = &mut self.interlude {
            reading.is_fresh = interlude.advance(view, situation)?.is_fresh;
        }
        let (connection, underruns) = (self.playback.connection(), self.playback.underruns());
        Ok(Reading { title: self.title(), connection, underruns, ..reading })
    }

    fn obey(&mut self, command: Command, situation: &mut Situation) -> Result<()> {
        match self.obey_transport(command, situation)? {
            Some(other) => self.obey_editor(other, situation),
            None => Ok(()),
        }
    }

    fn replace_scene(&mut self, entry: Entry, situation: &Situation) -> Result<()> {
        let library = &situation.studio.library;
        self.edit(situation, |playlist, playing, _| {
            Ok(playlist.replace(&[(playing, entry)], library)?)
        })
    }

    fn follow_rules(&mut self, situation: &Situation) -> Result<()> {
        self.has_titles = false;
        self.rebuild(situation)
    }

    fn drop_look(&mut self, look: &str, situation: &Situation) -> Result<bool> {
        let has_it = |entry: &Entry| entry.look.as_deref() == Some(look);
        let mut found = false;
        self.edit(situation, |playlist, _, loaded| {
            found = playlist.entries().iter().any(has_it);
            current::reroll_where(playlist, loaded, situation, |_, entry| has_it(entry))
        })?;
        Ok(found)
    }

    fn library(&self) -> Option<&Library> {
        self.current.as_ref().map(|current| &current.library)
    }

    fn deck(&self) -> Option<Deck<'_>> {
        let current = self.current.as_ref()?;
        Some(Deck {
            analysis: &current.loaded.track.analysis,
            waveform: &current.loaded.waveform,
            entries: current.shown.entries(),
            paused: self.paused,
            is_unsaved: self.drafts.get(&self.songs[self.index]).is_some_and(Draft::is_unsaved),
            is_exact: current.follower.is_exact_at(self.shown_seconds),
            place: (self.index + 1, self.songs.len()),
            exporting: self.exporting.as_ref(),
        })
    }

    fn plays_songs(&self) -> bool {
        true
    }

    fn is_over(&self) -> bool {
        self.has_ended
            && !self.took_drops
            && self.exporting.is_none()
            && !self.drafts.values().any(Draft::is_unsaved)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let mut outcome = Ok(());
        for (song, draft) in self.drafts.iter().filter(|(_, draft)| draft.is_unsaved()) {
            let kept = draft::save_new(draft.playlist(), song, &settings::folder().join("unsaved"));
            let tell = |path: PathBuf| {
                console::note(format_args!("unsaved edits are kept in {}", path.display()))
            };
            outcome = outcome.and(kept.map(tell));
        }
        if let Some(exporting) = self.exporting {
            exporting.cancel();
            console::note(exporting.finish()?);
        }
        outcome
    }
}
