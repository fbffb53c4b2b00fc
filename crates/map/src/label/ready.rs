//! A live frame's labels: whichever are laid out, while the rest are done in the background.

use gyrelight_geo::CoverTile;

use super::layout::TileLabels;
use super::{LabelTile, Labels, SPARE_BYTES};
use crate::workers;

impl Labels {
    /// Never waits, and says how many layouts are still to come. Until they have, the labels of
    /// `stand_ins` are offered too, so that names do not blink out between zoom levels.
    pub(crate) fn gather_ready(
        &self,
        cover: &[CoverTile],
        stand_ins: &[CoverTile],
        frame: u64,
    ) -> (Vec<LabelTile>, usize) {
        let (mut ready, mut missing) = (Vec::new(), 0);
        for ((key, wrap), except) in self.needed(cover) {
            if self.0.tiles.reserve(key, frame) {
                let labels = self.clone();
                workers::spawn(self.0.fonts.basemap(), move || {
                    if labels.0.tiles.holds(key) {
                        drop(labels.tile(key, frame));
                    }
                });
            }
            match self.0.tiles.peek(key, frame) {
                Some(Ok(labels)) => ready.push(LabelTile { labels, wrap, except }),
                Some(Err(error)) => self.0.fonts.basemap().warn(error.to_string()),
                None => missing += 1,
            }
        }
        if missing > 0 {
            // A label that both have collides with itself, and so is drawn once.
            ready.extend(self.needed(stand_ins).into_keys().filter_map(|(key, wrap)| {
                let labels = self.0.tiles.peek(key, frame)?.ok()?;
                Some(LabelTile { labels, wrap, except: Vec::new() })
            }));
        }
        self.0.tiles.trim(frame, SPARE_BYTES, TileLabels::bytes);
        (ready, missing)
    }

    pub(crate) fn has_failures(&self) -> bool {
        self.0.tiles.has_failures()
    }

    pub(crate) fn forget_failures(&self) {
        self.0.tiles.forget_failures();
    }
}
