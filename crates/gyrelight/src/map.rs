//! `map`: the globe that unrolls into a street map.

mod fly;
mod options;
mod scout;
mod shown;
mod still;
#[cfg(feature = "window")]
mod view;

use anyhow::Result;
use clap::Subcommand;
use gyrelight_media::Cancel;

#[derive(Debug, Subcommand)]
pub enum MapCommand {
    /// Save a picture of any view, from the whole planet to a street
    Still(still::StillArgs),
    /// Make a video: a dive from orbit to a place, a chase along a track, or a tour
    Fly(fly::FlyArgs),
    /// Explore the map in a window
    #[cfg(feature = "window")]
    View(view::ViewArgs),
}

impl MapCommand {
    pub fn run(&self, cancel: &Cancel) -> Result<()> {
        match self {
            Self::Still(args) => still::run(args, cancel),
            Self::Fly(args) => fly::run(args, cancel),
            #[cfg(feature = "window")]
            Self::View(args) => view::run(args, cancel),
        }
    }
}
