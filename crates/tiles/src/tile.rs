//! A decoded tile.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use image::RgbaImage;

use crate::error::Within;
use crate::{DataLayer, TileError, TileId, mvt};

#[derive(Clone)]
pub enum Tile {
    /// The source has nothing here.
    Empty,
    Vector(Arc<VectorTile>),
    /// A picture with straight alpha.
    Raster(Arc<RgbaImage>),
}

/// Named layers of features. A layer is decoded when it is first asked for.
pub struct VectorTile(Contents);

enum Contents {
    Encoded { id: TileId, origin: String, bytes: Vec<u8>, layers: Vec<LazyLayer> },
    Sliced(DataLayer),
}

struct LazyLayer {
    name: String,
    bytes: Range<usize>,
    decoded: OnceLock<Result<DataLayer, TileError>>,
}

impl VectorTile {
    /// Reads an uncompressed Mapbox Vector Tile. `origin` names its file or address in errors.
    pub fn from_mvt(bytes: Vec<u8>, id: TileId, origin: &str) -> Result<Self, TileError> {
        let origin = format!("{origin}: tile {id}");
        let index = mvt::index(&bytes).within(&origin)?;
        let layers = index.into_iter().map(|(name, bytes)| LazyLayer {
            name,
            bytes,
            decoded: OnceLock::new(),
        });
        Ok(Self(Contents::Encoded { id, origin, bytes, layers: layers.collect() }))
    }

    /// A tile of one layer that answers to any name, as GeoJSON sources have.
    pub(crate) fn from_layer(layer: DataLayer) -> Self {
        Self(Contents::Sliced(layer))
    }

    pub fn layer(&self, name: &str) -> Result<Option<&DataLayer>, TileError> {
        match &self.0 {
            Contents::Sliced(layer) => Ok(Some(layer)),
            Contents::Encoded { id, origin, bytes, layers } => {
                let Some(layer) = layers.iter().find(|layer| layer.name == name) else {
                    return Ok(None);
                };
                let decode = || {
                    mvt::decode_layer(&bytes[layer.bytes.clone()], *id)
                        .within(format_args!("{origin}: layer {name:?}"))
                };
                layer.decoded.get_or_init(decode).as_ref().map(Some).map_err(Clone::clone)
            }
        }
    }

    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        let layers = match &self.0 {
            Contents::Encoded { layers, .. } => layers.as_slice(),
            Contents::Sliced(_) => &[],
        };
        layers.iter().map(|layer| layer.name.as_str())
    }
}

impl Tile {
    /// About how much memory the tile takes once all of it is decoded.
    pub(crate) fn weight_bytes(&self) -> usize {
        const OVERHEAD: usize = 256;
        const DECODED_BYTES_PER_BYTE: usize = 8;
        OVERHEAD
            + match self {
                Self::Empty => 0,
                Self::Raster(image) => image.len(),
                Self::Vector(tile) => match &tile.0 {
                    Contents::Encoded { bytes, .. } => bytes.len() * DECODED_BYTES_PER_BYTE,
                    Contents::Sliced(layer) => {
                        size_of_val(&*layer.points)
                            + size_of_val(&*layer.records)
                            + 2 * size_of_val(&*layer.values)
                    }
                },
            }
    }
}
