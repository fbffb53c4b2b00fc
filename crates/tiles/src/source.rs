//! A source of tiles, whatever holds them.

mod mbtiles;
mod metadata;
mod open;
mod pmtiles;
mod template;

use std::sync::Arc;

use quick_cache::sync::Cache;

use crate::decode::{decode_image, inflate};
use crate::error::Within;
use crate::fetch::MAX_TILE_BYTES;
use crate::shapes::tile_box;
use crate::{Shapes, Slicing, Tile, TileError, TileId, VectorTile};
use metadata::Metadata;
pub use template::tile_address;

/// How much memory each source's decoded tiles may take.
const CACHE_BYTES: u64 = 64 << 20;
/// The size in pixels of a tile at its own zoom.
const TILE_SIZE_PX: u32 = 512;

/// Tiles by their id. Clones share one cache.
#[derive(Clone)]
pub struct Source {
    /// The file or address, as messages give it.
    origin: String,
    metadata: Metadata,
    contents: Arc<Contents>,
    cache: Arc<Cache<TileId, Tile, TileWeigher>>,
}

enum Contents {
    Stored(Box<dyn Store>),
    Sliced(Shapes, Slicing),
}

/// Something that holds encoded tiles.
trait Store: Send + Sync {
    /// The tile's bytes, compressed or not, or `None` if it is absent.
    fn read(&self, id: TileId) -> Result<Option<Vec<u8>>, TileError>;

    /// Says that the tile's bytes were no tile, so that no copy of them is kept.
    fn reject(&self, _: TileId) {}
}

type Opened = (Box<dyn Store>, Metadata);

#[derive(Clone)]
struct TileWeigher;

impl quick_cache::Weighter<TileId, Tile> for TileWeigher {
    fn weight(&self, _: &TileId, tile: &Tile) -> u64 {
        tile.weight_bytes() as u64
    }
}

impl Source {
    /// The file or address, without any key.
    pub fn name(&self) -> &str {
        &self.origin
    }

    pub fn is_raster(&self) -> bool {
        self.metadata.is_raster == Some(true)
    }

    /// Whether its tiles are cut from shapes.
    pub fn is_geojson(&self) -> bool {
        matches!(*self.contents, Contents::Sliced(..))
    }

    /// Whether its tiles come from a server.
    pub fn is_remote(&self) -> bool {
        self.metadata.is_remote
    }

    pub fn min_zoom(&self) -> u8 {
        self.metadata.min_zoom
    }

    pub fn max_zoom(&self) -> u8 {
        self.metadata.max_zoom
    }

    /// How many pixels wide a tile is meant to be shown.
    pub fn tile_size(&self) -> u32 {
        self.metadata.tile_size
    }

    /// The credit that the source declares, as plain text.
    pub fn attribution(&self) -> &str {
        &self.metadata.attribution
    }

    /// The tile that holds the data for `id`: itself, or its ancestor at the source's last zoom.
    /// There is none below the source's first zoom or outside its bounds.
    pub fn data_id(&self, id: TileId) -> Option<TileId> {
        let data_id = id.ancestor(id.z.min(self.max_zoom()));
        let ([min, max], [north_west, south_east]) = (tile_box(data_id, 0.0), self.metadata.bounds);
        (id.z >= self.min_zoom() && min.cmple(south_east).all() && max.cmpge(north_west).all())
            .then_some(data_id)
    }

    /// Loads a tile, blocking until it is there. Threads that ask for the same one load it once.
    pub fn tile(&self, id: TileId) -> Result<Tile, TileError> {
        self.cache.get_or_insert_with(&id, || self.load(id))
    }

    fn load(&self, id: TileId) -> Result<Tile, TileError> {
        let store = match &*self.contents {
            Contents::Stored(store) => store,
            Contents::Sliced(shapes, slicing) => {
                // The last zoom is magnified from there on, so it keeps every vertex.
                let tolerance = if id.z < self.max_zoom() { slicing.tolerance } else { 0.0 };
                let layer = shapes.slice(id, Slicing { tolerance, ..*slicing });
                let is_empty = layer.features().len() == 0;
                return Ok(if is_empty {
                    Tile::Empty
                } else {
                    Tile::Vector(VectorTile::from_layer(layer).into())
                });
            }
        };
        let place = format_args!("{}: tile {id}", self.origin);
        let bytes = store.read(id).within(place)?.unwrap_or_default();
        self.decode(id, bytes).inspect_err(|_| store.reject(id))
    }

    fn decode(&self, id: TileId, bytes: Vec<u8>) -> Result<Tile, TileError> {
        let place = format_args!("{}: tile {id}", self.origin);
        let bytes = inflate(bytes, MAX_TILE_BYTES).within(place)?;
        Ok(if bytes.is_empty() {
            Tile::Empty
        } else if self.is_raster() {
            Tile::Raster(decode_image(&bytes).within(place)?.into())
        } else {
            Tile::Vector(VectorTile::from_mvt(bytes, id, &self.origin)?.into())
        })
    }

    /// The layers that the source says it has. Not every source says.
    pub(crate) fn declared_layers(&self) -> &[String] {
        &self.metadata.layers
    }

    /// A source that cuts its tiles from shapes as they are asked for.
    pub fn from_shapes(shapes: Shapes, slicing: Slicing) -> Self {
        let metadata = Metadata { max_zoom: 18, ..Metadata::default() };
        Self::new(
            "GeoJSON".into(),
            metadata,
            Contents::Sliced(shapes.wrapped(slicing.buffer), slicing),
        )
    }

    fn new(origin: String, metadata: Metadata, contents: Contents) -> Self {
        // An estimate this low keeps the cache in few shards, each with room for a heavy tile.
        let cache = Cache::with_weighter(64, CACHE_BYTES, TileWeigher);
        Self { origin, metadata, contents: Arc::new(contents), cache: Arc::new(cache) }
    }
}
