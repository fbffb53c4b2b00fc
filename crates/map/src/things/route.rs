//! Routes: paths that are traced on the screen, as finely as each view needs.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, DVec4};
use gyrelight_geo::{Projected, View};

use super::stamp::Stamps;
use super::{ACCENT, Attributes, Color, Path, copies};

/// How far the drawn line may stray from the path, in pixels.
const TOLERANCE: f64 = 0.3;
/// The longest straight piece, in pixels. The gates are tested only at the ends of each.
const LONGEST_PIECE: f64 = 32.0;
/// A scribble that would take more pieces than this is traced more coarsely.
const MAX_PIECES: usize = 20_000;
/// A line that is still too long at this tolerance, as by circling the world, is cut short instead.
const COARSEST_TOLERANCE: f64 = 100.0;
const OUTLINE_WIDTH: f32 = 1.5;

/// A line on the ground, of constant width on the screen. Behind a building it is faint.
#[derive(Clone)]
pub struct Route {
    pub path: Arc<Path>,
    /// The share of the path that is shown, from 0 to 1. Raise it for a route that draws itself.
    pub drawn: f64,
    pub color: Color,
    /// A thin line along both sides, unless it is transparent.
    pub outline: Color,
    /// In pixels.
    pub width: f32,
    /// What identifying the route reports.
    pub attributes: Option<Arc<Attributes>>,
}

impl Route {
    /// The whole path, 4 pixels wide, with a white outline.
    pub fn new(path: impl Into<Arc<Path>>) -> Self {
        let path = path.into();
        Self {
            path,
            drawn: 1.0,
            color: ACCENT,
            outline: Color::WHITE,
            width: 4.0,
            attributes: None,
        }
    }

    /// The unbroken runs of the route that are in or near the picture.
    pub(crate) fn trace(&self, view: &View) -> Vec<Vec<Projected>> {
        let (path, sheet) = (&*self.path, view.sheet());
        if path.points.len() < 2 || self.drawn.is_nan() {
            return Vec::new();
        }
        let clip = view.clip_from_scene();
        let (x, y, w) = (clip.row(0), clip.row(1), clip.row(3));
        let margin = 1.0 + f64::from(self.width + 8.0) / view.size();
        let sides = [w * margin.x + x, w * margin.x - x, w * margin.y + y, w * margin.y - y];
        let mut tracer = Tracer {
            view,
            path,
            sides: sides.map(|side| side / side.truncate().length()),
            scale: TAU * sheet.plane_scale.max(if sheet.is_flat() { 0.0 } else { sheet.radius }),
            end_metres: self.drawn.min(1.0) * path.metres(),
            tolerance: TOLERANCE,
            shift: DVec2::ZERO,
            runs: Vec::new(),
            pen: None,
            pieces: 0,
        };
        let mut finest = None;
        while tracer.tolerance <= COARSEST_TOLERANCE {
            for shift in copies(view, path.bounds[0].x, path.bounds[1].x) {
                tracer.shift = shift;
                tracer.stretch(0, path.points.len() - 1);
                if tracer.pieces > MAX_PIECES {
                    break;
                }
            }
            if tracer.pieces <= MAX_PIECES {
                return tracer.runs;
            }
            finest.get_or_insert(tracer.runs);
            let tolerance = tracer.tolerance * 3.0;
            tracer = Tracer { tolerance, runs: Vec::new(), pen: None, pieces: 0, ..tracer };
        }
        finest.unwrap_or_default()
    }

    pub(super) fn stamp(&self, view: &View, stamps: &mut Stamps) {
        let runs = self.trace(view);
        for (color, extra) in [(self.outline, OUTLINE_WIDTH), (self.color, 0.0)] {
            for run in runs.iter().filter(|_| color.a > 0.0) {
                stamps.line(run, self.width / 2.0 + extra, color);
            }
        }
    }
}

struct Tracer<'a> {
    view: &'a View,
    path: &'a Path,
    /// The planes that bound what can be seen, facing inwards.
    sides: [DVec4; 4],
    /// Scene pixels to a world unit, where the sheet is largest.
    scale: f64,
    end_metres: f64,
    tolerance: f64,
    shift: DVec2,
    runs: Vec<Vec<Projected>>,
    /// Where the last run ends, in world coordinates.
    pen: Option<DVec2>,
    pieces: usize,
}

impl Tracer<'_> {
    fn stretch(&mut self, first: usize, last: usize) {
        let path = self.path;
        if path.along[first] >= self.end_metres {
            return;
        }
        let (from, to) = (path.points[first] + self.shift, path.points[last] + self.shift);
        let is_whole = path.along[last] <= self.end_metres;
        if last == first + 1 {
            let head = (!is_whole).then(|| path.world_at(self.end_metres)).flatten();
            return self.chord(from, head.map_or(to, |head| head + self.shift));
        }
        let middle = first.midpoint(last);
        let stray = f64::from(path.strays[middle]);
        let Some(pixels) = self.magnification(from, to, stray) else { return };
        if is_whole && stray * pixels <= self.tolerance {
            self.chord(from, to);
        } else {
            self.stretch(first, middle);
            self.stretch(middle, last);
        }
    }

    /// A line that is straight in the world is cut up, because the globe and the wave bend it.
    fn chord(&mut self, from: DVec2, to: DVec2) {
        let Some(pixels) = self.magnification(from, to, 0.0) else { return };
        let bulges_from = (8.0 * TOLERANCE * self.view.sheet().radius).sqrt();
        let longest = bulges_from.min(LONGEST_PIECE) * self.tolerance / TOLERANCE;
        if from.distance(to) * pixels > longest {
            self.chord(from, from.midpoint(to));
            return self.chord(from.midpoint(to), to);
        }
        let end = self.view.project(to);
        let goes_on = self.pen.take() == Some(from);
        match self.runs.last_mut().filter(|_| goes_on) {
            _ if end.w <= 0.0 => return,
            Some(run) => run.push(end),
            None => match self.view.project(from) {
                start if start.w > 0.0 => self.runs.push(vec![start, end]),
                _ => return,
            },
        }
        (self.pen, self.pieces) = (Some(to), self.pieces + 1);
    }

    /// The most screen pixels to a world unit within `stray` of a chord, unless that is out of sight.
    fn magnification(&self, from: DVec2, to: DVec2, stray: f64) -> Option<f64> {
        /// How much more the wave's front can stretch the sheet.
        const WAVE_STRETCH: f64 = 4.0;
        let (view, sheet) = (self.view, self.view.sheet());
        let span = view.sheet_span();
        if from.x.max(to.x) + stray < *span.start() || from.x.min(to.x) - stray > *span.end() {
            return None;
        }
        let stretch = if sheet.morph > 0.0 && !sheet.is_flat() { WAVE_STRETCH } else { 1.0 };
        let radius = (from.distance(to) / 2.0 + stray) * self.scale;
        let middle = view.position(from.midpoint(to));
        let in_sight =
            self.sides.iter().all(|side| side.dot(middle.extend(1.0)) > -radius * stretch);
        let nearest = (view.project_scene(middle).1 - radius).max(view.distance() / 64.0);
        (in_sight && self.pieces <= MAX_PIECES).then(|| self.scale * view.distance() / nearest)
    }
}

#[cfg(test)]
mod tests {
    use gyrelight_geo::{Camera, LonLat, Unroll};
    use gyrelight_tiles::distance_squared;

    use super::*;

    #[test]
    fn a_long_track_takes_few_pieces_and_passes_through_its_points() {
        let place = |step: u32| {
            let t = f64::from(step) / 500_000.0;
            LonLat::new(7.0 + 4.0 * t, 45.0 + 0.3 * (40.0 * t).sin() + 0.002 * (9000.0 * t).sin())
        };
        let places: Vec<_> = (0..500_000).map(place).collect();
        let route = Route::new(Path::new(&places));
        for zoom in [1.0, 5.0, 6.6, 9.0, 13.0, 20.0] {
            let camera = Camera { center: places[250_000], zoom, pitch: 60.0, bearing: 30.0 };
            let view = View::new(camera, DVec2::new(1280.0, 720.0), &Unroll::default());
            let runs = route.trace(&view);
            assert!(runs.iter().map(Vec::len).sum::<usize>() < 10_000, "zoom {zoom}");
            for seen in places.iter().step_by(1000).map(|place| view.project_place(*place)) {
                if seen.visibility > 0.0
                    && seen.screen == seen.screen.clamp(DVec2::ZERO, view.size())
                {
                    let mut pieces = runs.iter().flat_map(|run| run.array_windows());
                    let passes = pieces
                        .any(|[a, b]| distance_squared(seen.screen, a.screen, b.screen) < 1.0);
                    assert!(passes, "zoom {zoom}: {seen:?}");
                }
            }
        }
    }

    #[test]
    fn a_path_that_circles_the_world_without_end_is_cut_short_and_still_shows() {
        let place = |step: u32| LonLat::new(f64::from(step % 3) * 120.0 - 120.0, 10.0);
        let route = Route::new(Path::new(&(0..63_000).map(place).collect::<Vec<_>>()));
        for zoom in [1.0, 9.0] {
            let camera = Camera { center: place(1), zoom, ..Camera::default() };
            let view = View::new(camera, DVec2::new(1280.0, 720.0), &Unroll::default());
            let points = route.trace(&view).concat();
            let is_in_the_middle = |at: &Projected| {
                at.visibility > 0.0 && at.screen.distance(view.size() / 2.0) < LONGEST_PIECE
            };
            assert!(points.len() < 3 * MAX_PIECES && points.iter().any(is_in_the_middle));
        }
    }
}
