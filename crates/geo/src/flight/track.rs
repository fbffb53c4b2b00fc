//! A recorded or planned way over the ground, with its distance, climb and time.

use glam::DVec2;

use super::{locate, mix, shortest_turn};
use crate::{GreatCircle, LonLat, UnixTime};

/// A receiver at rest wanders. Steps shorter than this are not movement.
const JITTER_METRES: f64 = 4.0;
/// Nor is a rise or fall smaller than this.
const JITTER_HEIGHT_METRES: f64 = 3.0;
/// A longer step is divided, so that it follows its great circle.
const LONGEST_STEP_METRES: f64 = 100_000.0;
/// A track that criss-crosses the planet is divided more coarsely, so that it gains no more points than this.
const MAX_ADDED_POINTS: f64 = 100_000.0;
/// Times that make for a higher average speed are not those of a journey.
const MAX_METRES_PER_SECOND: f64 = 1000.0;

/// One point of a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    pub place: LonLat,
    /// In metres.
    pub elevation: Option<f64>,
    pub time: Option<UnixTime>,
}

/// How things stand at one point of a track.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// In world coordinates. A track runs on past the antimeridian into the next copy.
    pub world: DVec2,
    pub metres: f64,
    pub climbed_metres: f64,
    /// The recorded time since the start.
    pub seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Track {
    points: Vec<Reading>,
    /// The length on the flat map up to each point, with the gaps between segments.
    lengths: Vec<f64>,
    /// Each segment's first point.
    starts: Vec<usize>,
    has_elevation: bool,
    has_times: bool,
}

impl Track {
    /// Gaps between segments add no distance, climb or time. A track that never moves gives `None`.
    pub fn new(segments: &[Vec<Fix>]) -> Option<Self> {
        let steps = || segments.iter().flat_map(|segment| segment.array_windows());
        let rough_metres: f64 =
            steps().map(|[from, to]| GreatCircle::new(from.place, to.place).metres()).sum();
        let mut track = Self::default();
        for segment in segments {
            track.add_segment(segment, LONGEST_STEP_METRES.max(rough_metres / MAX_ADDED_POINTS));
        }
        // Planners and editors stamp points with the time of drawing, or give many the same one.
        let Reading { metres, seconds, .. } = track.end();
        let standstills = steps().filter(|[from, to]| from.time == to.time).count();
        track.has_times = steps().all(|[from, to]| from.time.is_some() && from.time <= to.time)
            && standstills <= steps().count() / 2
            && metres <= seconds * MAX_METRES_PER_SECOND;
        (metres > 0.0 && track.world_length() > 0.0).then_some(track)
    }

    fn add_segment(&mut self, fixes: &[Fix], longest_step_metres: f64) {
        let Some(first) = fixes.first() else { return };
        let start = self.end();
        let (mut here, mut level) = (first.place, first.elevation);
        self.starts.push(self.points.len());
        self.push(here, start);
        for fix in fixes {
            let circle = GreatCircle::new(here, fix.place);
            let step = circle.metres();
            if step < JITTER_METRES {
                continue;
            }
            let change = fix.elevation.zip(level).map(|(height, level)| height - level);
            let mut rise = 0.0;
            if change.is_none_or(|change| change.abs() >= JITTER_HEIGHT_METRES) {
                (rise, level) = (change.unwrap_or(0.0).max(0.0), fix.elevation.or(level));
            }
            self.has_elevation |= change.is_some();
            let elapsed = fix.time.zip(first.time).map_or(0.0, |(now, then)| now.0 - then.0);
            let (before, pieces) = (self.end(), (step / longest_step_metres).ceil());
            for piece in 1..=pieces as u32 {
                let share = f64::from(piece) / pieces;
                let reading = Reading {
                    metres: before.metres + step * share,
                    climbed_metres: before.climbed_metres + rise * share,
                    seconds: mix(before.seconds, start.seconds + elapsed, share),
                    ..before
                };
                self.push(if share < 1.0 { circle.at(share) } else { fix.place }, reading);
            }
            here = fix.place;
        }
    }

    fn push(&mut self, place: LonLat, reading: Reading) {
        let mut world = place.to_world();
        let last = self.points.last().map_or(world, |last| last.world);
        world.x = last.x + shortest_turn(360.0 * (world.x - last.x)) / 360.0;
        self.lengths.push(self.world_length() + world.distance(last));
        self.points.push(Reading { world, ..reading });
    }

    /// The length on the flat map, which is what shares of the track are shares of.
    pub fn world_length(&self) -> f64 {
        self.lengths.last().copied().unwrap_or(0.0)
    }

    pub fn has_elevation(&self) -> bool {
        self.has_elevation
    }

    /// Whether the readings' seconds are those of a real journey.
    pub fn has_times(&self) -> bool {
        self.has_times
    }

    pub fn end(&self) -> Reading {
        self.points.last().copied().unwrap_or_default()
    }

    /// The reading at a share of the way, from 0 to 1.
    pub fn at(&self, share: f64) -> Reading {
        let (index, part) = locate(&self.lengths, share * self.world_length());
        self.between(index, part)
    }

    /// The reading at which a distance is first reached.
    pub fn at_metres(&self, metres: f64) -> Reading {
        let next = self.points.partition_point(|point| point.metres < metres);
        let index = next.clamp(1, self.points.len() - 1) - 1;
        let (from, to) = (self.points[index].metres, self.points[index + 1].metres);
        self.between(index, ((metres - from) / (to - from).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
    }

    fn between(&self, index: usize, part: f64) -> Reading {
        let (from, to) = (self.points[index], self.points[index + 1]);
        Reading {
            world: from.world.lerp(to.world, part),
            metres: mix(from.metres, to.metres, part),
            climbed_metres: mix(from.climbed_metres, to.climbed_metres, part),
            seconds: mix(from.seconds, to.seconds, part),
        }
    }

    pub fn points(&self) -> &[Reading] {
        &self.points
    }

    /// The points of each stretch that was recorded without a break.
    pub fn segments(&self) -> impl Iterator<Item = &[Reading]> {
        let ends = self.starts.iter().skip(1).copied().chain([self.points.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.points[start..end])
    }
}
