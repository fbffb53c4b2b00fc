//! What a window's session shares with the thing that it shows.

use std::time::{Duration, Instant};

use anyhow::Result;
use gyrelight_gpu::Size;
use gyrelight_show::live::{Locks, Rules};
use gyrelight_show::{Pins, Stage};

use super::SessionArgs;
use super::notices::Notices;
use super::settings::{self, Settings};
use crate::studio::Studio;

/// While a window is being dragged to a new shape, the simulation keeps its old one.
const RESHAPE_AFTER: Duration = Duration::from_millis(300);

/// What the user has set, and the window that it is shown in.
pub struct Situation {
    /// Its pins have become `locks`.
    pub studio: Studio,
    pub locks: Locks,
    pub settings: Settings,
    pub notices: Notices,
    /// From 0 to 1.
    pub blackout: f32,
    pub stage: Stage,
    next_stage: (Stage, Instant),
}

impl Situation {
    pub(super) fn new(mut studio: Studio, args: &SessionArgs) -> Result<Self> {
        let mut settings = Settings::load(&settings::path(), &studio.library)?;
        settings.delay_ms = args.delay.unwrap_or(settings.delay_ms);
        let locks = Locks::from_pins(&std::mem::take(&mut studio.pins));
        let stage = Stage::new(args.window.size, studio.is_classic());
        let next_stage = (stage, Instant::now());
        Ok(Self {
            studio,
            locks,
            settings,
            notices: Notices::default(),
            blackout: 0.0,
            stage,
            next_stage,
        })
    }

    pub fn rules(&self) -> Rules {
        let library = self.studio.library.clone();
        Rules { library, locks: self.locks.clone(), taste: self.settings.taste() }
    }

    /// Reads the look files again. After an error nothing has changed.
    pub fn reload(&mut self) -> Result<()> {
        let mut studio = self.studio.reloaded()?;
        studio.pins = Pins::default();
        self.studio = studio;
        Ok(())
    }

    pub fn fit(&mut self, window: Size) {
        // A sliver of a window is no reason for a sliver of a simulation.
        if !(0.2..=5.0).contains(&window.aspect()) {
            return;
        }
        let wanted = Stage::new(window, self.studio.is_classic());
        if wanted != self.next_stage.0 {
            self.next_stage = (wanted, Instant::now());
        } else if self.next_stage.1.elapsed() >= RESHAPE_AFTER {
            self.stage = wanted;
        }
    }
}
