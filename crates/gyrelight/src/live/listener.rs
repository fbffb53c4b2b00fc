//! The source for `listen`: a sound input, and the live director on it.

use anyhow::Result;
use crossbeam_channel::Receiver;
use gyrelight_show::Entry;
use gyrelight_show::live::{Improviser, View};

use super::command::Command;
use super::engine::Engine;
use super::recorder::Recorder;
use super::situation::Situation;
use super::sound::{Link, capture::Block};
use super::source::{Reading, Source};
use crate::console;

pub struct Listener {
    link: Link,
    title: &'static str,
    engine: Engine,
    /// The one on screen.
    look: Option<String>,
}

impl Listener {
    pub fn new(
        link: Link,
        hears_system: bool,
        blocks: Receiver<Block>,
        recorder: Option<Recorder>,
        seed: Option<u64>,
        situation: &Situation,
    ) -> Self {
        let title = if hears_system { "System sound" } else { "Sound input" };
        console::note(format_args!(
            "listening to {}: {}",
            title.to_lowercase(),
            link.connection().device
        ));
        Self { link, title, look: None, engine: Engine::start(blocks, recorder, seed, situation) }
    }
}

impl Source for Listener {
    fn advance(&mut self, view: &mut View, situation: &mut Situation) -> Result<Reading> {
        let (connection, reading) = (self.link.connection(), self.engine.advance(view, situation)?);
        self.look = reading.entry.as_ref().and_then(|entry| entry.look.clone());
        Ok(Reading {
            title: self.title.to_owned(),
            subtitle: connection.device.clone(),
            connection: Some(connection),
            ..reading
        })
    }

    fn obey(&mut self, command: Command, situation: &mut Situation) -> Result<()> {
        match command {
            Command::Reroll | Command::Next => self.engine.order(Improviser::reroll),
            Command::Undo | Command::Previous => self.engine.order(Improviser::undo),
            Command::Tap | Command::Untap => self.engine.order(move |improviser| {
                if command == Command::Tap {
                    improviser.tap()
                } else {
                    improviser.release_taps()
                };
                Ok(())
            }),
            Command::Open(_) => situation.notices.flash("To play files, start `gyrelight play`"),
            _ => {}
        }
        Ok(())
    }

    fn replace_scene(&mut self, entry: Entry, _: &Situation) -> Result<()> {
        self.engine.order(move |improviser| improviser.show(entry));
        Ok(())
    }

    fn follow_rules(&mut self, situation: &Situation) -> Result<()> {
        let rules = situation.rules();
        self.engine.order(move |improviser| improviser.set_rules(rules));
        Ok(())
    }

    fn drop_look(&mut self, look: &str, _: &Situation) -> Result<bool> {
        let is_showing = self.look.as_deref() == Some(look);
        if is_showing {
            self.engine.order(Improviser::reroll);
        }
        Ok(is_showing)
    }

    fn plays_songs(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Some(recorder) = self.engine.stop()? else { return Ok(()) };
        console::note("finishing the recording");
        crate::interrupt::allow_seconds(u32::MAX);
        recorder.finish()?.map(|path| console::result(path.display())).transpose()?;
        Ok(())
    }
}
