//! Puts a label into a view. Every point goes through the view's own projection, so labels ride the unroll.

use glam::{DVec2, DVec3, Vec2};
use gyrelight_geo::{View, smoothstep};

use super::face::{Part, Quad, corners};
use super::layout::{Label, TileLabels};
use super::rules::Rules;

/// Labels fade out where the ground is seen this much more edge-on than in the middle of the view. There a
/// whole region is squeezed into a few pixels, and on the globe its labels would hang out into space.
const EDGE_ON_FADE: [f64; 2] = [0.25, 0.4];
/// Perspective can fold a gentle bend into a hairpin. Text whose ends come closer than this share of its length is dropped.
const MIN_STRAIGHTNESS: f32 = 0.7;

/// Text on a line may claim up to this much more of it than its letters cover.
const CLAIMED_SPAN: f32 = 1.25;

/// A label's anchor in one view.
pub(super) struct Pinned<'a> {
    view: &'a View,
    tile: &'a TileLabels,
    label: &'a Label,
    /// In the label's own copy of the world.
    pub world: DVec2,
    pub screen: Vec2,
    /// The anchor's distance over that of the middle of the map.
    depth: f32,
    pub visibility: f32,
}

/// The flat surface on which one part is laid out, in pixels from its anchor: the screen, or the ground.
pub(super) struct Plane<'a> {
    pin: &'a Pinned<'a>,
    /// On the ground, its pixels to a world unit.
    ground_scale: Option<f64>,
    translation: Vec2,
    /// The direction of the part's x axis, unless it follows a line.
    right: Vec2,
    /// Pixels of the plane to one unit of the part.
    pub scale: f32,
    /// The line under a part that follows one, in the direction of reading, each point with its distance from the anchor.
    path: Vec<(f32, Vec2)>,
    /// Whether it is read against the line's own direction.
    is_flipped: bool,
}

impl<'a> Pinned<'a> {
    /// Gives `None` for an anchor that is out of sight, or more than `margin_px` outside the picture.
    pub fn new(
        view: &'a View,
        tile: &'a TileLabels,
        label: &'a Label,
        wrap: i32,
        margin_px: f32,
    ) -> Option<Self> {
        let world = tile.to_world(label.anchor) + DVec2::X * f64::from(wrap);
        // Most of a magnified tile's labels are far outside, so the cheap test comes first.
        let position = view.position(world);
        let (screen, w) = view.project_scene(position);
        let outside = ((screen - view.size() / 2.0).abs() - view.size() / 2.0).max_element();
        if w <= 0.0 || outside > f64::from(margin_px) {
            return None;
        }
        let depth = w / view.distance();
        let normal = if view.sheet().is_flat() {
            DVec3::Z
        } else {
            let [east, north] = view.sheet().tangents(world);
            east.cross(north).normalize_or_zero()
        };
        let openness = normal.dot(view.eye() - position) / depth / view.eye().z;
        let visibility = view.project(world).visibility
            * smoothstep(EDGE_ON_FADE[0], EDGE_ON_FADE[1], openness) as f32;
        (visibility > 0.0).then_some(Self {
            view,
            tile,
            label,
            world,
            screen: screen.as_vec2(),
            depth: depth as f32,
            visibility,
        })
    }

    /// How much larger than its nominal size a label is on the screen: perspective counts for half.
    pub fn perspective(&self) -> f32 {
        (0.5 + 0.5 / self.depth).min(4.0)
    }

    fn screen_of(&self, world: DVec2) -> Option<Vec2> {
        let (screen, w) = self.view.project_scene(self.view.position(world));
        (w > 0.0).then_some(screen.as_vec2())
    }

    fn ground_scale(&self) -> f64 {
        let sheet = self.view.sheet();
        std::f64::consts::TAU
            * if sheet.is_flat() {
                sheet.plane_scale
            } else {
                sheet.tangents(self.world)[0].length()
            }
    }

    /// Where one pixel of ground in some direction from the anchor appears, from the anchor.
    fn step_on_screen(&self, direction: Vec2) -> Vec2 {
        self.screen_of(self.world + direction.as_dvec2() / self.ground_scale())
            .map_or(direction, |there| there - self.screen)
    }

    /// Gives `None` if the part is longer than what is left of its line.
    pub fn plane(&'a self, part: &Part, rules: &Rules<'_>) -> Option<Plane<'a>> {
        let size = rules.size(&part.paint, self.tile.key.zoom.into());
        let right = match (rules.lies_on_map, rules.turns_with_map && !rules.follows_line) {
            (true, false) => Vec2::from_angle(self.view.camera().bearing.to_radians() as f32),
            (false, true) => self.step_on_screen(Vec2::X).normalize_or(Vec2::X),
            _ => Vec2::X,
        };
        let translation = if rules.translates_with_map && rules.translate != Vec2::ZERO {
            self.step_on_screen(rules.translate)
        } else {
            rules.translate
        };
        let mut plane = Plane {
            pin: self,
            ground_scale: rules.lies_on_map.then(|| self.ground_scale()),
            translation,
            right,
            scale: size * self.perspective() * if rules.lies_on_map { self.depth } else { 1.0 },
            path: Vec::new(),
            is_flipped: false,
        };
        if rules.follows_line {
            plane.follow_line(part, rules.keeps_upright)?;
        }
        Some(plane)
    }
}

impl Plane<'_> {
    fn to_screen(&self, point: Vec2) -> Option<Vec2> {
        let on_screen = match self.ground_scale {
            Some(scale) => self.pin.screen_of(self.pin.world + point.as_dvec2() / scale)?,
            None => self.pin.screen + point,
        };
        Some(on_screen + self.translation)
    }

    /// How many of the plane's pixels make one of the screen's, in the direction that is most foreshortened.
    pub fn foreshortening(&self) -> f32 {
        let tilt = self.pin.view.camera().pitch.to_radians().cos() as f32;
        if self.ground_scale.is_some() { self.pin.depth / tilt } else { 1.0 }
    }

    /// A point of a part that stands at a point, on the screen, when the part is at some scale.
    pub fn point_on_screen(&self, part: &Part, point: Vec2, scale: f32) -> Option<Vec2> {
        self.to_screen(self.right.rotate(Vec2::from_angle(part.rotation)).rotate(point * scale))
    }

    pub fn quad_on_screen(&self, part: &Part, quad: &Quad) -> Option<[Vec2; 4]> {
        let (pivot, right, shift) = if self.path.is_empty() {
            (Vec2::ZERO, self.right, Vec2::ZERO)
        } else {
            // The chord under a letter turns smoothly as the letter slides over a corner.
            let (at, reach) = (quad.along * self.scale, (0.25 * self.scale).clamp(0.5, 8.0));
            let chord = self.on_path(at + reach) - self.on_path(at - reach);
            (self.on_path(at), chord.normalize_or(Vec2::X), Vec2::X * quad.along)
        };
        let right = right.rotate(Vec2::from_angle(part.rotation));
        let [a, b, c, d] = corners(quad.rect)
            .map(|corner| self.to_screen(pivot + right.rotate((corner - shift) * self.scale)));
        Some([a?, b?, c?, d?])
    }

    /// The middles of circles that cover text on a line, on the screen. `length` and `radius` are the padded
    /// text's, in pixels at its tile's zoom. The circles are spaced as MapLibre's are, which is unevenly
    /// at the ends, because one more or less there decides which neighbours show.
    pub fn circle_centers(&self, part: &Part, length: f32, radius: f32) -> Option<Vec<Vec2>> {
        const MAX_CIRCLES: f32 = 256.0;
        let step = radius.max(length / MAX_CIRCLES).max(1.0);
        let zoom = (self.pin.view.camera().zoom as f32 - f32::from(self.pin.tile.key.zoom)).exp2();
        let scale = if self.ground_scale.is_some() { zoom } else { self.pin.perspective() };
        let count = (length / step) as i32;
        let growth =
            if self.ground_scale.is_some() { self.pin.perspective() * self.pin.depth } else { 1.0 };
        let [first, last] = self.span(part).map(|end| end * CLAIMED_SPAN / growth);
        let offsets = (-count..2 * count.max(1)).map(|index| index as f32 * step);
        let distances =
            offsets.map(|at| at + at.min(0.0) + (at - length).max(0.0) + step - length / 2.0);
        let distances = distances.map(|at| at * if self.is_flipped { -scale } else { scale });
        let used = distances.filter(|at| at.abs() < step * scale || (first..=last).contains(at));
        let on_line =
            used.filter(|at| (self.path[0].0..=self.path[self.path.len() - 1].0).contains(at));
        on_line.map(|at| self.to_screen(self.on_path(at))).collect()
    }

    /// The point of the line at a distance from the anchor, or its end.
    fn on_path(&self, distance: f32) -> Vec2 {
        let after =
            self.path.partition_point(|(at, _)| *at < distance).clamp(1, self.path.len() - 1);
        let ((start, from), (_, to)) = (self.path[after - 1], self.path[after]);
        from.move_towards(to, (distance - start).max(0.0))
    }

    /// The distances along the line of the first and last pivots.
    fn span(&self, part: &Part) -> [f32; 2] {
        let pivots = part.quads.iter().map(|quad| quad.along * self.scale);
        pivots.fold([f32::MAX, f32::MIN], |[first, last], at| [first.min(at), last.max(at)])
    }

    fn follow_line(&mut self, part: &Part, keeps_upright: bool) -> Option<()> {
        let (line, segment) = self.pin.label.line.as_ref()?;
        let [first, last] = self.span(part);
        let reach = first.abs().max(last.abs()) * CLAIMED_SPAN + self.scale;
        let (before, after) = line.split_at(segment + 1);
        let behind =
            self.walk(before.iter().rev(), reach).into_iter().rev().map(|(at, point)| (-at, point));
        self.path =
            behind.chain([(0.0, Vec2::ZERO)]).chain(self.walk(after.iter(), reach)).collect();
        if self.path.len() < 2 {
            return None;
        }
        let [left, right] = [first - 1.0, last + 1.0].map(|at| self.to_screen(self.on_path(at)));
        self.is_flipped = keeps_upright && left?.x > right?.x;
        if self.is_flipped {
            self.path.reverse();
            self.path.iter_mut().for_each(|(at, _)| *at = -*at);
        }
        let fits = self.path.first()?.0 <= first && self.path.last()?.0 >= last;
        let is_folded = self.ground_scale.is_none()
            && self.on_path(first).distance(self.on_path(last)) < MIN_STRAIGHTNESS * (last - first);
        (fits && !is_folded).then_some(())
    }

    /// Vertices in the plane, with their distances from the anchor, up to the first beyond `reach`.
    fn walk<'p>(&self, vertices: impl Iterator<Item = &'p Vec2>, reach: f32) -> Vec<(f32, Vec2)> {
        let Pinned { tile, label, world, screen, .. } = self.pin;
        let mut walked = Vec::new();
        let (mut distance, mut previous) = (0.0, Vec2::ZERO);
        for vertex in vertices {
            let offset = tile.to_world(*vertex) - tile.to_world(label.anchor);
            let point = match self.ground_scale {
                Some(scale) => Some((offset * scale).as_vec2()),
                // A vertex behind the eye has no place on the screen, but the way towards it has.
                None => (0..8)
                    .find_map(|halvings| {
                        self.pin.screen_of(*world + offset / f64::from(1 << halvings))
                    })
                    .map(|at| at - *screen),
            };
            let Some(point) = point.filter(|_| distance < reach) else { break };
            distance += previous.distance(point);
            previous = point;
            walked.push((distance, point));
        }
        walked
    }
}
