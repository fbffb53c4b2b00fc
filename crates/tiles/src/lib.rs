//! Map tile sources, MapLibre styles and tessellation, and the files that describe tracks and tours.
//!
//! A [`Basemap`] is a style with its sources, sprites and glyphs opened. Everything here blocks,
//! is safe to share between threads, and knows nothing of the GPU.
//!
//! ```
//! use gyrelight_tiles::{Basemap, BasemapOptions, Tile, TileId};
//!
//! let basemap = Basemap::open(&BasemapOptions::default())?;
//! let Tile::Vector(planet) = basemap.sources()[0].tile(TileId::ROOT)? else { panic!("no world") };
//! assert!(planet.layer("water")?.is_some());
//! # Ok::<(), gyrelight_tiles::TileError>(())
//! ```

mod basemap;
pub mod built_in;
mod color;
mod decode;
mod error;
mod feature;
mod fetch;
mod gazetteer;
mod glyphs;
mod location;
pub mod mesh;
mod mvt;
mod rings;
mod shapes;
mod source;
mod sprites;
pub mod style;
mod tile;
mod tour;
mod typed;
mod value;
mod warnings;
mod way;

pub use basemap::{Basemap, BasemapOptions};
pub use color::Color;
pub use decode::parse_json;
pub use error::TileError;
pub use feature::{DataLayer, EXTENT, Feature, GeometryKind, world_from_tile};
pub use fetch::Network;
pub use gazetteer::{Gazetteer, Place};
pub use glyphs::{GLYPH_BORDER_PX, GLYPH_EM_PX, Glyph, Glyphs, decode_glyphs};
pub use gyrelight_geo::TileId;
pub use rings::{distance_squared, innermost_point, ring_area, rings_contain};
pub use shapes::{Attributes, Shape, Shapes, Slicing};
pub use source::{Source, tile_address};
pub use sprites::{Sprite, Sprites};
pub use tile::{Tile, VectorTile};
pub use tour::{Notes, Tour};
pub use typed::{parse_moment, parse_place};
pub use value::{Span, Value};
pub use way::{Way, feature_name};
