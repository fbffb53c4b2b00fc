//! A vector-tile globe that unrolls into a street map, drawn with wgpu.
//!
//! | To | Start from |
//! |---|---|
//! | put a map in an egui app | `MapWidget`, with the `egui` feature |
//! | put one in any other window | [`LiveMap`], and its [`Steering`] |
//! | draw complete frames into your own texture | [`MapRenderer`] |
//! | make stills and films | [`MapPicture`] |
//! | add markers, routes, avatars, models or GeoJSON | [`things`] |
//! | go between places and pixels | [`View::project_place`] and [`View::unproject`] |
//!
//! Each of them draws a [`Map`]: a MapLibre style with its tiles. [`Map::built_in`] is a small world
//! that works offline. For streets, open a [`Basemap`] with other [`BasemapOptions`], and pass it
//! to [`Map::new`].
//!
//! ```
//! use gyrelight_map::things::Marker;
//! use gyrelight_map::{Camera, Gpu, LonLat, Map, MapPicture, MapRenderer, Shot, Size, render_image};
//!
//! let gpu = Gpu::headless()?;
//! let cairo = LonLat::new(31.24, 30.04);
//! let mut renderer = MapRenderer::new(&gpu, Map::built_in()?);
//! renderer.things.markers.push(Marker::new(cairo, "Cairo"));
//! let shot = Shot::new(Camera { center: cairo, ..Camera::default() });
//! let globe = render_image(&gpu, &mut MapPicture::new(renderer, |_| shot), Size::new(320, 180), 0.0)?;
//! assert_ne!(globe[(160, 90)], globe[(0, 0)]);
//! # Ok::<(), gyrelight_map::BoxError>(())
//! ```

mod gesture;
mod identify;
// Open only to the tests that check which labels win their room.
#[doc(hidden)]
pub mod label;
mod live;
mod map;
mod memo;
mod paints;
mod picture;
mod pipelines;
mod plan;
mod record;
mod renderer;
mod settings;
mod stars;
mod targets;
pub mod things;
mod tile;
mod uniforms;
#[cfg(feature = "egui")]
mod widget;
mod workers;

pub use gesture::{Motion, Steering};
pub use glam::DVec2;
pub use gyrelight_geo::{
    Camera, LonLat, OutOfRange, Projected, Projection, UnixTime, Unroll, View,
};
pub use gyrelight_gpu::{BoxError, Canvas, Gpu, GpuError, Picture, Size, render_image};
pub use gyrelight_tiles::{Basemap, BasemapOptions, Network, TileError};
pub use identify::Found;
pub use live::LiveMap;
pub use map::Map;
pub use picture::MapPicture;
pub use renderer::{MapError, MapRenderer};
pub use settings::{MapSettings, Shot};
/// The version that a host's device must come from.
pub use wgpu;
#[cfg(feature = "egui")]
pub use widget::MapWidget;

#[cfg(all(doctest, feature = "egui"))]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
