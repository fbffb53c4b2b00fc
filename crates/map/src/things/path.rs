//! A line over the Earth, measured once so that any view can take just the detail that it needs.

use glam::DVec2;
use gyrelight_geo::{GreatCircle, LonLat};
use gyrelight_tiles::distance_squared;

/// Pieces of about six kilometres keep an arc within a few metres of its circle.
const PIECES_PER_RADIAN: f64 = 1024.0;
const ARC_PIECES: u32 = 1024;

/// A line through places. Shares of it are shares of its length on the ground.
#[derive(Clone, Debug)]
pub struct Path {
    /// In world coordinates, running on past the antimeridian rather than jumping back.
    pub(super) points: Vec<DVec2>,
    /// Metres from the start to each point.
    pub(super) along: Vec<f64>,
    /// The points are halved again and again into stretches. At the index of each stretch's middle
    /// is the farthest that any of its points lies from its chord.
    pub(super) strays: Vec<f32>,
    /// The north-west and south-east corners.
    pub(super) bounds: [DVec2; 2],
}

impl Path {
    /// Joins each place to the next, the shorter way round. Places that are not finite are left out.
    pub fn new(places: &[LonLat]) -> Self {
        let finite = places.iter().filter(|place| place.lon.is_finite() && place.lat.is_finite());
        let points = finite.scan(None, |last_x: &mut Option<f64>, place| {
            let mut world = place.wrapped().to_world();
            world.x += last_x.map_or(0.0, |last| (last - world.x).round());
            *last_x = Some(world.x);
            Some(world)
        });
        Self::from_world(points.collect())
    }

    /// The shortest way over the globe between two places.
    pub fn arc(from: LonLat, to: LonLat) -> Self {
        Self::arcs(&[from, to])
    }

    /// An arc from each place to the next.
    pub fn arcs(places: &[LonLat]) -> Self {
        let most = (ARC_PIECES * 16 / places.len().max(1) as u32).clamp(1, ARC_PIECES);
        let legs = places.array_windows().flat_map(|&[from, to]| {
            let circle = GreatCircle::new(from, to);
            let pieces = ((circle.radians * PIECES_PER_RADIAN) as u32).clamp(1, most);
            (0..pieces).map(move |piece| circle.at(f64::from(piece) / f64::from(pieces)))
        });
        Self::new(&legs.chain(places.last().copied()).collect::<Vec<_>>())
    }

    pub(super) fn from_world(mut points: Vec<DVec2>) -> Self {
        points.dedup();
        let places = points.iter().map(|point| LonLat::from_world(*point));
        let along = places.scan((0.0, None), |(metres, last), here| {
            *metres += last.replace(here).map_or(0.0, |last| GreatCircle::new(last, here).metres());
            Some(*metres)
        });
        let mut strays = vec![0.0; points.len()];
        measure_strays(&points, &mut strays);
        Self { along: along.collect(), strays, bounds: bounds_of(points.iter().copied()), points }
    }

    pub fn metres(&self) -> f64 {
        self.along.last().copied().unwrap_or(0.0)
    }

    /// The place that a share of the path, from 0 to 1, leads to. An empty path stays at 0, 0.
    pub fn place_at(&self, share: f64) -> LonLat {
        let world = self.world_at(share.clamp(0.0, 1.0) * self.metres());
        world.map(|world| LonLat::from_world(world).wrapped()).unwrap_or_default()
    }

    pub(super) fn world_at(&self, metres: f64) -> Option<DVec2> {
        let next = self.along.partition_point(|along| *along <= metres).max(1);
        let Some(to) = self.points.get(next) else { return self.points.last().copied() };
        let (start, end) = (self.along[next - 1], self.along[next]);
        Some(self.points[next - 1].lerp(*to, (metres - start) / (end - start)))
    }
}

pub(super) fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let grow = |[min, max]: [DVec2; 2], point| [min.min(point), max.max(point)];
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], grow)
}

fn measure_strays(points: &[DVec2], strays: &mut [f32]) {
    let [first, inner @ .., last] = points else { return };
    if let Some(squared) =
        inner.iter().map(|at| distance_squared(*at, *first, *last)).reduce(f64::max)
    {
        let middle = (points.len() - 1) / 2;
        strays[middle] = squared.sqrt() as f32;
        measure_strays(&points[..=middle], &mut strays[..=middle]);
        measure_strays(&points[middle..], &mut strays[middle..]);
    }
}

#[cfg(test)]
mod tests {
    use gyrelight_geo::EARTH_CIRCUMFERENCE;

    use super::*;

    #[test]
    fn an_arc_crosses_the_antimeridian_on_its_great_circle() {
        let arc = Path::arc(LonLat::new(135.0, 45.0), LonLat::new(-135.0, 45.0));
        // The ends are 60 degrees apart, and the circle's top is at the arc tangent of root 2.
        assert!((arc.metres() / EARTH_CIRCUMFERENCE - 1.0 / 6.0).abs() < 1e-9);
        let top = arc.place_at(0.5);
        assert!(top.lon.abs() > 179.999 && (top.lat - 54.7356).abs() < 1e-3, "{top:?}");
    }

    #[test]
    fn degenerate_paths_have_places() {
        let here = LonLat::new(10.0, 20.0);
        assert_eq!(Path::new(&[]).place_at(0.5), LonLat::default());
        assert!((Path::arc(here, here).place_at(0.5).lat - 20.0).abs() < 1e-9);
        let opposite = Path::arc(here, LonLat::new(-170.0, -20.0));
        assert!((opposite.metres() / EARTH_CIRCUMFERENCE - 0.5).abs() < 0.02);
    }
}
