//! What a window's session needs of the thing that it shows: a song, or live sound.

use std::time::Duration;

use anyhow::Result;
use gyrelight_show::live::View;
use gyrelight_show::{Entry, Library};

use super::command::Command;
use super::player::Deck;
use super::situation::Situation;
use super::sound::Connection;

/// How things stand, for the panel and for `--status`.
#[derive(Clone, Default)]
pub struct Reading {
    pub title: String,
    pub subtitle: String,
    /// The scene on screen, with its look named.
    pub entry: Option<Entry>,
    /// The time for the titles.
    pub seconds: f64,
    /// The recent peak of the sound, where 1 is full scale.
    pub level: f32,
    pub tempo: Option<f64>,
    /// How far through its bar the music is, from 0 to 1.
    pub bar_phase: f32,
    pub is_tapped: bool,
    pub is_recording: bool,
    pub connection: Option<Connection>,
    /// Whether this frame has a newer shot than the last, or is meant to stand still.
    pub is_fresh: bool,
    /// Whether the picture will stay as it is until there is a command.
    pub is_still: bool,
    /// Whether a scene is warming up or taking over.
    pub is_changing: bool,
    /// The longest that sound has waited for the simulation since the last reading.
    pub input_lag: Duration,
    pub underruns: u64,
}

pub trait Source {
    /// Gives `view` the newest shot. An error ends the session.
    fn advance(&mut self, view: &mut View, situation: &mut Situation) -> Result<Reading>;

    /// Carries out the commands that are this source's own. An error is shown, and the session goes on.
    fn obey(&mut self, command: Command, situation: &mut Situation) -> Result<()>;

    /// Puts this in place of the scene on screen.
    fn replace_scene(&mut self, entry: Entry, situation: &Situation) -> Result<()>;

    /// Takes up a change of library, locks or taste.
    fn follow_rules(&mut self, situation: &Situation) -> Result<()>;

    /// Re-rolls what shows a look that has just been banned, and says whether anything did.
    fn drop_look(&mut self, look: &str, situation: &Situation) -> Result<bool>;

    /// The library that the scenes' names are in, if it holds more than the studio's.
    fn library(&self) -> Option<&Library> {
        None
    }

    /// The song, for the timeline.
    fn deck(&self) -> Option<Deck<'_>> {
        None
    }

    fn plays_songs(&self) -> bool;

    /// Whether there is nothing more to show, and no work that closing would cut short.
    fn is_over(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Result<()>;
}
