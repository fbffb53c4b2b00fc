//! The map's camera, projections and unroll, in double precision.
//!
//! Three spaces recur. *World* is the Web Mercator square from 0 to 1, with y running south.
//! *Scene* is pixels east, north and up from the middle of the view. *Screen* is pixels from the
//! picture's top left. A [`View`] converts between them at any point of the unroll.
//!
//! ```
//! use gyrelight_geo::{Camera, LonLat, Unroll, View};
//!
//! let monaco = LonLat::new(7.42, 43.74);
//! let camera = Camera { center: monaco, zoom: 6.5, pitch: 50.0, bearing: 0.0 };
//! let view = View::new(camera, [1920.0, 1080.0].into(), &Unroll::default());
//! let turin = view.project_place(LonLat::new(7.69, 45.07));
//! assert!(turin.visibility == 1.0 && turin.screen.y < 540.0);
//! ```

mod camera;
mod cover;
pub mod flight;
mod great_circle;
mod horizon;
mod mercator;
mod sheet;
mod sun;
mod unproject;
mod view;
mod wave;

pub use camera::{Camera, MAX_GLOBE_ZOOM, MAX_PITCH, MAX_ZOOM, OutOfRange, Projection, Unroll};
pub use cover::{CoverTile, Overhang};
pub use great_circle::GreatCircle;
pub use horizon::Horizon;
pub use mercator::{EARTH_CIRCUMFERENCE, LonLat, MAX_LATITUDE, TILE_PIXELS, TileId};
pub use sheet::{GEOMETRY_COMPLETE, Sheet, Unrolled};
pub use sun::UnixTime;
pub use view::{FOG_EYE_HEIGHTS, Projected, View};
pub use wave::{WAVE_SPREAD, wave_phase};

/// 0 up to `from`, 1 from `to` on, and an S-curve between: the shading languages' function.
pub fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
