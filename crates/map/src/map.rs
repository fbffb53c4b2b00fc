//! The half of the map that needs no GPU: choosing tiles, and preparing them on all cores.

mod ready;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use gyrelight_geo::{CoverTile, OutOfRange, Overhang, Projection, TileId, View};
use gyrelight_gpu::Size;
use gyrelight_tiles::mesh::TileMesh;
use gyrelight_tiles::style::LayerKind;
use gyrelight_tiles::{Basemap, Source, Tile, TileError};

use crate::label::{LabelTile, Labels};
use crate::memo::Memo;
use crate::tile::PreparedTile;
use crate::uniforms::Sunlight;
use crate::{MapSettings, Shot, workers};

/// The memory for tiles that have left the view and may come back.
const SPARE_TILE_BYTES: usize = 48 << 20;
/// Tiles outside the view are drawn if a building this tall could lean into it, in metres.
const TALL_BUILDING: f64 = 300.0;
/// Likewise if one this tall could cast a shadow into it, from no farther than so many pixels.
const SHADING_BUILDING: f64 = 60.0;
const LONGEST_SHADOW_PIXELS: f64 = 512.0;
/// Likewise for a circle of this radius, in pixels.
const LARGE_CIRCLE: f64 = 64.0;

/// A basemap and its prepared tiles. It can start work before there is a GPU to draw with.
pub struct Map(Arc<Shared>);

struct Shared {
    basemap: Arc<Basemap>,
    settings: MapSettings,
    tiles: Memo<TileId, PreparedTile>,
    labels: Labels,
    /// The number of the next frame to be drawn.
    frame: AtomicU64,
}

/// Everything that one frame draws from.
pub(crate) struct Gathered {
    pub tiles: Vec<(CoverTile, Arc<PreparedTile>)>,
    pub labels: Vec<LabelTile>,
    /// Whether some tiles stand in for others, and so may overlap.
    pub has_stand_ins: bool,
}

impl Map {
    /// Fails if a setting is out of range.
    pub fn new(basemap: Arc<Basemap>, settings: MapSettings) -> Result<Self, OutOfRange> {
        settings.validate()?;
        Ok(Self::with_valid(basemap, settings))
    }

    /// The small world that is built in, in the `day` style. It needs no files and no network.
    pub fn built_in() -> Result<Self, TileError> {
        Ok(Self::with_valid(Basemap::open(&Default::default())?.into(), MapSettings::default()))
    }

    /// A map that also draws the layers of `other`, such as [`GeoJson::areas`](crate::things::GeoJson::areas).
    pub fn overlaid(&self, other: &Basemap) -> Self {
        Self::with_valid(self.basemap().overlaid(other).into(), self.settings().clone())
    }

    fn with_valid(basemap: Arc<Basemap>, settings: MapSettings) -> Self {
        Self(Arc::new(Shared {
            labels: Labels::new(basemap.clone()),
            basemap,
            settings,
            tiles: Memo::new(),
            frame: AtomicU64::new(0),
        }))
    }

    pub fn basemap(&self) -> &Arc<Basemap> {
        &self.0.basemap
    }

    #[doc(hidden)]
    pub fn labels(&self) -> &Labels {
        &self.0.labels
    }

    pub fn settings(&self) -> &MapSettings {
        &self.0.settings
    }

    /// Starts on the tiles of a shot that will be drawn `frames_ahead` frames after the next one,
    /// and returns at once. A failure is reported when that shot is drawn.
    pub fn prefetch(&self, shot: &Shot, size: Size, frames_ahead: u64) {
        self.prefetch_with(shot, size, frames_ahead, true);
    }

    /// A film that plans its labels lays them out on a schedule of its own.
    pub(crate) fn prefetch_with(&self, shot: &Shot, size: Size, frames_ahead: u64, labels: bool) {
        if shot.validate().is_err() {
            return;
        }
        let frame = self.0.frame.load(Ordering::Relaxed) + frames_ahead;
        let cover = self.0.cover(&self.settings().view(shot, size), shot);
        if labels {
            self.0.labels.prefetch(&cover, frame);
        }
        for tile in cover {
            if self.0.tiles.reserve(tile.id, frame) {
                let shared = self.0.clone();
                workers::spawn(self.basemap(), move || drop(shared.tile(tile.id, frame)));
            }
        }
    }

    /// The tiles that are ready, for this frame or any other.
    pub(crate) fn prepared_tiles(&self) -> Vec<Arc<PreparedTile>> {
        self.0.tiles.values()
    }

    /// Waits for all that the next frame needs.
    pub(crate) fn gather(
        &self,
        view: &View,
        shot: &Shot,
        labels: bool,
    ) -> Result<Gathered, TileError> {
        let shared = &*self.0;
        let frame = shared.frame.fetch_add(1, Ordering::Relaxed);
        let cover = shared.cover(view, shot);
        let missing: Vec<_> =
            cover.iter().filter(|tile| shared.tiles.ready(tile.id, frame).is_none()).collect();
        // A film seldom comes back to a tile, and has time to make it again.
        shared.tiles.trim(frame, SPARE_TILE_BYTES / 4, PreparedTile::bytes);
        workers::finish(self.basemap(), &missing, |tile| shared.tile(tile.id, frame).map(drop))?;
        let labels = if labels { shared.labels.gather(&cover, frame)? } else { Vec::new() };
        shared.warn_if_blank(&cover);
        let tiles = cover.into_iter().map(|tile| Ok((tile, shared.tile(tile.id, frame)?)));
        let tiles = tiles.collect::<Result<_, TileError>>()?;
        Ok(Gathered { tiles, labels, has_stand_ins: false })
    }
}

/// Tiles hold on to the GPU. A worker that still waits for a server must not be the last to let go
/// of them, because closing a device while the process exits crashes the driver.
impl Drop for Map {
    fn drop(&mut self) {
        self.0.tiles.clear();
    }
}

impl Shared {
    fn tile(&self, id: TileId, frame: u64) -> Result<Arc<PreparedTile>, TileError> {
        let curved = self.settings.unroll.projection != Projection::Flat;
        self.tiles
            .get(id, frame, || TileMesh::build(&self.basemap, id, curved).map(PreparedTile::new))
    }

    /// A tile that its source lacks is only empty, but a whole picture of them needs explaining.
    fn warn_if_blank(&self, cover: &[CoverTile]) {
        let has_data = |source: &Source| {
            let mut ids = cover.iter().filter_map(|tile| source.data_id(tile.id));
            ids.any(|id| !matches!(source.tile(id), Ok(Tile::Empty)))
        };
        if let Some(source) = self.basemap.sources().first()
            && !self.basemap.sources().iter().any(has_data)
        {
            self.basemap.warn(format!(
                "{} has no data in this view, so the map is blank. It starts at zoom {}; check the zoom, and that the centre is longitude first",
                source.name(),
                source.min_zoom(),
            ));
        }
    }

    fn cover(&self, view: &View, shot: &Shot) -> Vec<CoverTile> {
        let style = self.basemap.style();
        let shown =
            || style.layers.iter().filter(|layer| layer.shows_at(view.camera().zoom as f32));
        let mut overhang = Overhang::default();
        if shown().any(|layer| matches!(layer.kind, LayerKind::Extrusion(_))) {
            let pixels_per_metre = view.pixels_per_metre() * shot.building_height * view.settled();
            overhang.upwards = (TALL_BUILDING * pixels_per_metre).min(view.eye().z);
            if self.settings.shadows {
                let sun = Sunlight::new(style, view, shot).direction;
                let shadow = SHADING_BUILDING * pixels_per_metre * sun.truncate().length() / sun.z;
                overhang.sideways = shadow.min(LONGEST_SHADOW_PIXELS);
            }
        }
        if shown().any(|layer| matches!(layer.kind, LayerKind::Circle(_))) {
            overhang.sideways = overhang.sideways.max(LARGE_CIRCLE);
        }
        view.cover(overhang)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_go_with_their_map_and_not_with_its_last_worker() {
        let map = Map::built_in().unwrap();
        let worker = map.0.clone();
        let tile = Arc::downgrade(&worker.tile(TileId::ROOT, 0).unwrap());
        drop(map);
        assert!(tile.upgrade().is_none());
    }
}
