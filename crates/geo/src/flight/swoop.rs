//! The path between two views that looks shortest: out, across and back in.
//!
//! The height follows van Wijk and Nuij's "Smooth and efficient zooming and panning" (2003), along
//! which equal steps move the picture by equal amounts. The ground track is a great circle.

use std::f64::consts::{SQRT_2, TAU};

use super::{mix, shortest_turn};
use crate::{Camera, GreatCircle, LonLat, TILE_PIXELS};

/// How readily the path zooms out rather than pans. The paper's subjects liked about this value.
const RHO: f64 = SQRT_2;
/// Nearer to a pole than this, a camera that keeps north up would spin.
const POLAR_LATITUDE: f64 = 78.0;

fn is_safe_to_fly(circle: &GreatCircle) -> bool {
    let is_polar = |step: u32| circle.at(f64::from(step) / 32.0).lat.abs() > POLAR_LATITUDE;
    circle.radians < TAU / 2.0 - 1e-6 && !(0..=32).any(is_polar)
}

pub(super) struct Swoop {
    from: Camera,
    to: Camera,
    circle: Option<GreatCircle>,
    /// The paper's r0 and r1. A move that only zooms has none.
    ends: Option<[f64; 2]>,
    /// In zoom levels, or in what looks like as much movement.
    pub levels: f64,
}

impl Swoop {
    /// `side_px` is the picture's shorter side.
    pub fn new(from: Camera, to: Camera, side_px: f64) -> Self {
        let circle = GreatCircle::new(from.center, to.center);
        let distance = circle.radians / TAU;
        let [w0, w1] = [from, to].map(|camera| side_px / TILE_PIXELS / camera.zoom.exp2());
        let ends = (distance > 1e-6 * w0.min(w1)).then(|| {
            let (spread, reach) = (w1 * w1 - w0 * w0, RHO * RHO * distance);
            [(w0, 1.0), (w1, -1.0)]
                .map(|(width, sign)| -((spread / reach + sign * reach) / (2.0 * width)).asinh())
        });
        let levels = ends.map_or((to.zoom - from.zoom).abs(), |[r0, r1]| (r1 - r0) / 2_f64.ln());
        Self { from, to, circle: Some(circle).filter(is_safe_to_fly), ends, levels }
    }

    /// The centre and the zoom at a share of the path's length.
    pub fn at(&self, share: f64) -> (LonLat, f64) {
        let Some([r0, r1]) = self.ends else {
            return (self.ground(share), mix(self.from.zoom, self.to.zoom, share));
        };
        let r = mix(r0, r1, share);
        // The paper's u(s) over u(S), rearranged so that nothing large is subtracted.
        let across = (r - r0).sinh() / (r1 - r0).sinh() * (r1.cosh() / r.cosh());
        (self.ground(across), self.from.zoom + (r.cosh() / r0.cosh()).log2())
    }

    fn ground(&self, share: f64) -> LonLat {
        let (from, to) = (self.from.center, self.to.center);
        let along_parallels = || {
            let lon = from.lon + shortest_turn(to.lon - from.lon) * share;
            LonLat::new(lon, mix(from.lat, to.lat, share)).wrapped()
        };
        self.circle.map_or_else(along_parallels, |circle| circle.at(share))
    }
}
