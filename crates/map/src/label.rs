//! Labels: text and icons at points and along lines, by MapLibre's rules.
//!
//! There are three steps. [`Labels`] lays out each tile once for each whole zoom. [`place`] decides,
//! on the CPU, which of those labels have room in one view. [`LabelPainter`] draws a [`Placement`]
//! in any view, so a film's [`Timeline`] can choose its labels ahead of time and fade them.

mod anchors;
mod atlas;
mod claims;
mod collision;
mod content;
mod distance_field;
mod face;
mod fonts;
mod icon;
mod layout;
mod lines;
mod painter;
mod placement;
mod project;
mod quads;
mod ready;
mod rules;
mod text;
mod timeline;
mod wrap;

use std::collections::BTreeMap;
use std::sync::Arc;

use gyrelight_geo::{CoverTile, TileId};
use gyrelight_tiles::style::LayerKind;
use gyrelight_tiles::{Basemap, TileError};
pub use painter::LabelPainter;
pub use placement::{Placed, Placement, Room, place};
pub use timeline::Timeline;

use crate::memo::Memo;
use crate::workers;
use fonts::Fonts;
use layout::TileLabels;

/// The memory for labels that have left the view and may come back.
const SPARE_BYTES: usize = 16 << 20;

/// Lays out a basemap's labels, and keeps them. Clones share everything.
#[derive(Clone)]
pub struct Labels(Arc<Shared>);

struct Shared {
    fonts: Fonts,
    tiles: Memo<LayoutKey, TileLabels>,
}

/// A tile of data, and the whole zoom at which it is shown.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct LayoutKey {
    source: usize,
    data_id: TileId,
    zoom: u8,
}

/// One tile's labels, in one copy of the world.
pub struct LabelTile {
    labels: Arc<TileLabels>,
    wrap: i32,
    /// Parts of an overzoomed tile that the view shows at another zoom, and so with other labels.
    except: Vec<TileId>,
}

impl Labels {
    pub fn new(basemap: Arc<Basemap>) -> Self {
        Self(Arc::new(Shared { fonts: Fonts::new(basemap), tiles: Memo::new() }))
    }

    /// Starts on the labels of tiles that `frame` will show, and returns at once.
    pub fn prefetch(&self, cover: &[CoverTile], frame: u64) {
        for (key, _) in self.needed(cover).into_keys() {
            if self.0.tiles.reserve(key, frame) {
                let labels = self.clone();
                workers::spawn(self.0.fonts.basemap(), move || drop(labels.tile(key, frame)));
            }
        }
    }

    /// Waits for the labels of the tiles that `frame` shows.
    pub fn gather(&self, cover: &[CoverTile], frame: u64) -> Result<Vec<LabelTile>, TileError> {
        let needed = self.needed(cover);
        let keys = needed.keys().map(|(key, _)| *key);
        let missing: Vec<_> =
            keys.filter(|key| self.0.tiles.ready(*key, frame).is_none()).collect();
        self.0.tiles.trim(frame, SPARE_BYTES, TileLabels::bytes);
        workers::finish(self.0.fonts.basemap(), &missing, |key| self.tile(*key, frame).map(drop))?;
        needed
            .into_iter()
            .map(|((key, wrap), except)| {
                Ok(LabelTile { labels: self.tile(key, frame)?, wrap, except })
            })
            .collect()
    }

    fn tile(&self, key: LayoutKey, frame: u64) -> Result<Arc<TileLabels>, TileError> {
        self.0.tiles.get(key, frame, || TileLabels::lay_out(&self.0.fonts, key))
    }

    /// Each layout and copy of the world that a cover needs, with the parts that it leaves to others.
    fn needed(&self, cover: &[CoverTile]) -> BTreeMap<(LayoutKey, i32), Vec<TileId>> {
        let basemap = self.0.fonts.basemap();
        let mut needed = BTreeMap::new();
        for (index, source) in basemap.sources().iter().enumerate() {
            let mut layers = basemap.style().layers.iter();
            if !layers.any(|layer| {
                layer.source == Some(index) && matches!(layer.kind, LayerKind::Symbol(_))
            }) {
                continue;
            }
            for tile in cover {
                let Some(data_id) = source.data_id(tile.id) else { continue };
                let key = LayoutKey { source: index, data_id, zoom: tile.id.z };
                needed.entry((key, tile.wrap)).or_insert_with(|| {
                    let others = cover
                        .iter()
                        .filter(|other| other.wrap == tile.wrap && other.id.z != key.zoom);
                    others
                        .map(|other| other.id)
                        .filter(|id| source.data_id(*id) == Some(data_id))
                        .collect()
                });
            }
        }
        needed
    }
}
