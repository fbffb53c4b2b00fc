//! A live frame's tiles: whichever are ready, while the rest load in the background.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use gyrelight_geo::{CoverTile, TileId, View};

use super::{Gathered, Map, SPARE_TILE_BYTES, Shared};
use crate::tile::PreparedTile;
use crate::{Shot, workers};

/// With each tile, the one this many levels up is loaded, to stand in when the view moves on.
const STAND_IN_LEVELS: u8 = 4;

impl Map {
    /// Never waits. A tile that is not ready is stood in for by its nearest ancestor and its
    /// children. Also says how many tiles and sets of labels are still to come.
    pub(crate) fn gather_ready(&self, view: &View, shot: &Shot) -> (Gathered, usize) {
        let shared = &self.0;
        let frame = shared.frame.fetch_add(1, Ordering::Relaxed);
        let cover = shared.cover(view, shot);
        let coarse =
            cover.iter().map(|tile| tile.id.ancestor(tile.id.z.saturating_sub(STAND_IN_LEVELS)));
        let wanted: Vec<_> = [TileId::ROOT]
            .into_iter()
            .chain(coarse)
            .chain(cover.iter().map(|tile| tile.id))
            .collect();
        for &id in &wanted {
            if shared.tiles.reserve(id, frame) {
                let shared = shared.clone();
                workers::spawn(self.basemap(), move || {
                    // The view may have moved on while this waited for its turn.
                    if shared.tiles.holds(id) {
                        drop(shared.tile(id, frame));
                    }
                });
            }
        }

        // Counted first, so that a tile that arrives meanwhile leads to another frame.
        let missing = wanted.iter().filter(|id| shared.tiles.peek(**id, frame).is_none()).count();
        let (mut tiles, mut stand_ins) = (Vec::new(), Vec::<(CoverTile, _)>::new());
        for &tile in &cover {
            let ready = |id| Some((CoverTile { id, ..tile }, shared.ready(id, frame)?));
            if let Some(own) = ready(tile.id) {
                tiles.push(own);
                continue;
            }
            let children: Vec<_> = tile.id.children().into_iter().filter_map(ready).collect();
            let mut ancestors = (0..tile.id.z).rev().map(|z| tile.id.ancestor(z));
            if children.len() < 4
                && tile.ground_in_view
                && let Some(ancestor) = ancestors.find_map(ready)
                && stand_ins.iter().all(|(known, _)| *known != ancestor.0)
            {
                stand_ins.push(ancestor);
            }
            stand_ins.extend(children);
        }
        // Each tile claims its ground from those before it, so the finest must come last.
        stand_ins.sort_by_key(|(tile, _)| tile.id.z);
        let labelled: Vec<_> = stand_ins.iter().rev().map(|(tile, _)| *tile).collect();
        let (labels, missing_labels) = shared.labels.gather_ready(&cover, &labelled, frame);
        let has_stand_ins = tiles.len() < cover.len();
        stand_ins.append(&mut tiles);
        shared.tiles.trim(frame, SPARE_TILE_BYTES, PreparedTile::bytes);
        (Gathered { tiles: stand_ins, labels, has_stand_ins }, missing + missing_labels)
    }

    pub(crate) fn has_failures(&self) -> bool {
        self.0.tiles.has_failures() || self.0.labels.has_failures()
    }

    /// Has the next frame ask again for the tiles and labels that failed.
    pub(crate) fn forget_failures(&self) {
        self.0.tiles.forget_failures();
        self.0.labels.forget_failures();
    }

    /// Whether reading a tile's data is unlikely to wait for a disk or a server.
    pub(crate) fn has_prepared(&self, id: TileId) -> bool {
        self.0.ready(id, 0).is_some()
    }
}

impl Shared {
    /// A tile that has failed is reported.
    fn ready(&self, id: TileId, frame: u64) -> Option<Arc<PreparedTile>> {
        self.tiles.peek(id, frame)?.inspect_err(|error| self.basemap.warn(error.to_string())).ok()
    }
}
