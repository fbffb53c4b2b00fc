//! Cutting rings and lines to a square.

use glam::DVec2;

use super::window::Square;

/// The parts of a ring before and after the line where coordinate `axis` equals `at`.
///
/// Two rings that share an edge get the same crossing point, whichever way each runs along it.
pub(super) fn split_ring(ring: &[DVec2], axis: usize, at: f64) -> [Vec<DVec2>; 2] {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for (a, b) in edges(ring) {
        if a[axis] <= at {
            before.push(a);
        }
        if a[axis] >= at {
            after.push(a);
        }
        let (low, high) = if a[axis] < b[axis] { (a, b) } else { (b, a) };
        if low[axis] < at && at < high[axis] {
            let mut crossing = low.lerp(high, (at - low[axis]) / (high[axis] - low[axis]));
            crossing[1 - axis] = crossing[1 - axis].clamp(a.min(b)[1 - axis], a.max(b)[1 - axis]);
            crossing[axis] = at;
            before.push(crossing);
            after.push(crossing);
        }
    }
    [before, after]
}

/// Each edge of a ring, including the one that closes it.
pub(super) fn edges(ring: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

pub(super) fn clip_ring(mut ring: Vec<DVec2>, square: Square) -> Vec<DVec2> {
    for axis in 0..2 {
        if ring.iter().any(|point| point[axis] < square.low) {
            [_, ring] = split_ring(&ring, axis, square.low);
        }
        if ring.iter().any(|point| point[axis] > square.high) {
            [ring, _] = split_ring(&ring, axis, square.high);
        }
    }
    ring
}

/// The shares of the way from `a` to `b` between which the segment is in the square.
pub(super) fn clip_segment(a: DVec2, b: DVec2, square: Square) -> Option<(f64, f64)> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    if square.holds(a) && square.holds(b) {
        return Some((enter, leave));
    }
    for axis in 0..2 {
        let run = b[axis] - a[axis];
        if run != 0.0 {
            let [low, high] = [square.low, square.high].map(|side| (side - a[axis]) / run);
            enter = enter.max(low.min(high));
            leave = leave.min(low.max(high));
        } else if !(square.low..=square.high).contains(&a[axis]) {
            return None;
        }
    }
    (enter < leave).then_some((enter, leave))
}

/// The shares of the way from `a` to `b` between which the segment is in the tile, in tile units.
/// The east and south edges belong to the neighbours.
pub fn clip_to_tile(a: DVec2, b: DVec2) -> Option<(f64, f64)> {
    clip_segment(a, b, Square { low: 0.0, high: super::SIDE.next_down() })
}

/// A point of a line, and how far along the whole line it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub point: DVec2,
    pub along: f64,
}

/// An unbroken stretch of a line.
#[derive(Debug, Default)]
pub(super) struct Stretch {
    pub stations: Vec<Station>,
    /// Where a ring closes at an end of the stretch, the direction of the ring beyond that end.
    pub entering: Option<DVec2>,
    pub leaving: Option<DVec2>,
}

/// The stretches of `path` that are in the square, with no segment longer than `longest`.
/// `skip` leaves out single segments.
pub(super) fn clip_path(
    path: &[DVec2],
    closed: bool,
    square: Square,
    longest: f64,
    skip: impl Fn(DVec2, DVec2) -> bool,
) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let (mut travelled, mut unbroken) = (0.0, false);
    let segments = path.len().saturating_sub(1);
    let direction = |at: usize| (path[at + 1] - path[at]).normalize();
    for at in 0..segments {
        let (a, b) = (path[at], path[at + 1]);
        let (start, length) = (travelled, a.distance(b));
        travelled += length;
        let inside = clip_segment(a, b, square).filter(|(from, to)| (to - from) * length > 1e-6);
        let Some((from, to)) = inside.filter(|_| !skip(a, b)) else {
            unbroken = false;
            continue;
        };
        let station =
            |share: f64| Station { point: a.lerp(b, share), along: start + length * share };
        if !unbroken {
            let entering = (closed && at == 0 && from == 0.0).then(|| direction(segments - 1));
            stretches.push(Stretch { stations: vec![station(from)], entering, leaving: None });
        }
        unbroken = to == 1.0;
        if let Some(stretch) = stretches.last_mut() {
            let steps = ((to - from) * length / longest).ceil();
            let shares =
                (1..=steps as u32).map(|step| from + (to - from) * f64::from(step) / steps);
            stretch.stations.extend(shares.map(station));
            stretch.leaving = (closed && unbroken && at + 1 == segments).then(|| direction(0));
        }
    }
    stretches
}
