//! Great circles.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::{EARTH_CIRCUMFERENCE, LonLat};

/// The shortest way over the ground.
#[derive(Clone, Copy, Debug)]
pub struct GreatCircle {
    from: DVec3,
    /// The direction in which it sets off. Between opposite or equal places any will do.
    heading: DVec3,
    pub radians: f64,
}

impl GreatCircle {
    pub fn new(from: LonLat, to: LonLat) -> Self {
        let [from, to] = [from, to].map(|place| {
            let (sin_lat, cos_lat) = place.lat.to_radians().sin_cos();
            let (sin_lon, cos_lon) = place.lon.to_radians().sin_cos();
            DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat)
        });
        let axis = from.cross(to);
        let heading =
            axis.cross(from).try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
        // Unlike an arc cosine, this is exact for places that are centimetres apart.
        Self { from, heading, radians: axis.length().atan2(from.dot(to)) }
    }

    /// The place at a share of the way, from 0 to 1.
    pub fn at(&self, share: f64) -> LonLat {
        let (sin, cos) = (self.radians * share).sin_cos();
        let DVec3 { x, y, z } = self.from * cos + self.heading * sin;
        LonLat::new(y.atan2(x).to_degrees(), z.atan2(x.hypot(y)).to_degrees())
    }

    pub fn metres(&self) -> f64 {
        self.radians / TAU * EARTH_CIRCUMFERENCE
    }
}
