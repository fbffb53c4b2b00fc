//! A camera that follows hands: drags, inertia, zooming at a point, tilting and turning.

use glam::{DMat2, DVec2};
use gyrelight_geo::flight::{Flight, Stage, Stop};
use gyrelight_geo::{Camera, LonLat, Unroll, View};

/// In this many seconds a glide covers all but `1 / e` of what it had left.
const GLIDE_SECONDS: f64 = 0.22;
/// A throw has the pointer's mean speed over about this many seconds.
const THROW_SECONDS: f64 = 0.05;
const FASTEST_THROW_PIXELS_PER_SECOND: f64 = 4000.0;
/// Ground past this many times the distance to the middle of the view would leap if it followed the pointer.
const FARTHEST_GRIP: f64 = 2.5;
/// The closest that [`Steering::framing`] goes.
const FRAMING_ZOOM: f64 = 16.0;

/// A change of view. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Pixels by which the map moves, right and down.
    pub pan: DVec2,
    /// Levels inwards.
    pub zoom: f64,
    /// Degrees, added to the bearing.
    pub turn: f64,
    /// Degrees, added to the pitch.
    pub tilt: f64,
}

impl Motion {
    fn plus(self, other: Self, share: f64) -> Self {
        Self {
            pan: self.pan + other.pan * share,
            zoom: self.zoom + other.zoom * share,
            turn: self.turn + other.turn * share,
            tilt: self.tilt + other.tilt * share,
        }
    }

    /// Roughly how far it moves the picture, in pixels.
    fn pixels(self) -> f64 {
        self.pan.length() + 300.0 * self.zoom.abs() + 8.0 * (self.turn.abs() + self.tilt.abs())
    }
}

/// Turns input from any toolkit into a camera that never leaves the settings' zoom range.
/// Positions are the view's pixels from the top left.
pub struct Steering {
    camera: Camera,
    stage: Stage,
    /// What is left of the glide, and the pixel that it zooms at.
    glide: (Motion, Option<DVec2>),
    drag_velocity: DVec2,
    /// With the seconds that have been flown.
    flight: Option<(Flight, f64)>,
}

impl Steering {
    /// `size` is the view's, in its own pixels. The camera is kept within `unroll`'s zoom range.
    pub fn new(camera: Camera, size: DVec2, unroll: Unroll) -> Self {
        let (camera, stage) = (unroll.constrain(camera), Stage::new(unroll, size.max(DVec2::ONE)));
        Self { camera, stage, glide: Default::default(), drag_velocity: DVec2::ZERO, flight: None }
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The projection, for [`View::project_place`] and [`View::unproject`].
    pub fn view(&self) -> View {
        self.view_from(self.camera)
    }

    /// Sets the view's size. Every position and distance given here is in the same pixels.
    pub fn resize(&mut self, size: DVec2) {
        self.stage.size = size.max(DVec2::ONE);
    }

    /// Whether the camera will move with no more input.
    pub fn is_moving(&self) -> bool {
        self.flight.is_some() || self.glide.0 != Motion::default()
    }

    /// Lets time pass for a glide or a flight.
    pub fn advance(&mut self, seconds: f64) {
        if let Some((flight, flown)) = self.flight.take() {
            self.camera = self.stage.unroll.constrain(flight.pose(flown + seconds).camera);
            self.flight =
                (flown + seconds < flight.duration()).then_some((flight, flown + seconds));
        } else if self.is_moving() {
            let (left, at) = self.glide;
            let share =
                if left.pixels() < 0.5 { 1.0 } else { 1.0 - (-seconds / GLIDE_SECONDS).exp() };
            self.apply(Motion::default().plus(left, share), at);
            self.glide.0 = left.plus(left, -share);
            // The steps do not add up exactly, and a hair below a whole zoom shows coarser tiles.
            if share == 1.0 && (self.camera.zoom - self.camera.zoom.round()).abs() < 1e-9 {
                self.camera.zoom = self.camera.zoom.round();
            }
        }
    }

    /// Ends any glide or flight where it is.
    pub fn stop(&mut self) {
        (self.glide, self.drag_velocity, self.flight) = Default::default();
    }

    /// Moves the camera at once, within the zoom range.
    pub fn jump_to(&mut self, camera: Camera) {
        self.stop();
        self.camera = self.stage.unroll.constrain(camera);
    }

    /// Moves smoothly, zooming out on the way if it is far. Any gesture ends the flight.
    pub fn fly_to(&mut self, camera: Camera) {
        /// A film takes its time, but someone at the controls is waiting.
        const LONGEST_SECONDS: f64 = 4.0;
        self.stop();
        let mut stops = [self.camera, self.stage.unroll.constrain(camera)].map(Stop::new);
        stops[1].seconds =
            Some((Flight::new(&stops, &self.stage).duration() / 2.0).min(LONGEST_SECONDS));
        self.flight = Some((Flight::new(&stops, &self.stage), 0.0));
    }

    /// The camera that shows a box, given by its corners in world coordinates, from straight above.
    pub fn framing(&self, [low, high]: [DVec2; 2]) -> Camera {
        let levels = (0.8 * self.stage.size / (high - low) / gyrelight_geo::TILE_PIXELS)
            .min_element()
            .log2();
        let whole_planet = self.view_from(Camera::default()).whole_planet_zoom();
        let zoom = levels.max(whole_planet).min(FRAMING_ZOOM);
        let center = LonLat::from_world(low.midpoint(high));
        self.stage.unroll.constrain(Camera { center, zoom, ..Camera::default() })
    }

    /// Keeps the ground under a pointer that has moved in `seconds`. Call it for every frame of a
    /// drag, even when the pointer rests, and then call [`release`](Self::release).
    pub fn drag(&mut self, from: DVec2, to: DVec2, seconds: f64) {
        let weight = 1.0 - (-seconds / THROW_SECONDS).exp();
        let velocity = self.drag_velocity.lerp((to - from) / seconds.max(1e-4), weight);
        self.stop();
        self.drag_velocity = velocity;
        match self.grip(from).filter(|_| self.grip(to).is_some()) {
            Some(place) => self.bring(place, to),
            None => self.apply(Motion { pan: to - from, ..Motion::default() }, None),
        }
    }

    /// Lets go, so that the map glides on at the drag's last speed.
    pub fn release(&mut self) {
        let velocity = std::mem::take(&mut self.drag_velocity);
        let pan = velocity.clamp_length_max(FASTEST_THROW_PIXELS_PER_SECOND) * GLIDE_SECONDS;
        self.glide(Motion { pan, ..Motion::default() }, None);
    }

    /// Makes a motion over the next half second, as a key or a double click should.
    pub fn glide(&mut self, motion: Motion, zoom_at: Option<DVec2>) {
        if motion.pixels().is_normal() {
            (self.glide, self.flight) = ((self.glide.0.plus(motion, 1.0), zoom_at), None);
        }
    }

    /// Makes a motion at once. Zooming keeps the ground at `zoom_at`, or in the middle, where it is.
    pub fn apply(&mut self, motion: Motion, zoom_at: Option<DVec2>) {
        if !motion.pixels().is_normal() {
            return;
        }
        self.flight = None;
        let held = zoom_at.and_then(|at| Some((self.grip(at)?, at)));
        self.camera = self
            .stage
            .unroll
            .constrain(Camera { zoom: self.camera.zoom + motion.zoom, ..self.camera });
        if let Some((place, at)) = held {
            self.bring(place, at);
        }
        self.camera = self.stage.unroll.constrain(Camera {
            bearing: (self.camera.bearing + motion.turn + 180.0).rem_euclid(360.0) - 180.0,
            pitch: self.camera.pitch + motion.tilt,
            ..self.camera
        });
        // By the scale in the middle, since a long pan would carry any one place over the horizon.
        let view = self.view();
        let world_pixels = view.pixels_per_metre()
            * gyrelight_geo::EARTH_CIRCUMFERENCE
            * view.sheet().cos_latitude;
        let on_ground = motion.pan / DVec2::new(1.0, self.camera.pitch.to_radians().cos().max(0.4));
        let shift =
            DVec2::from_angle(self.camera.bearing.to_radians()).rotate(on_ground) / world_pixels;
        if shift != DVec2::ZERO {
            self.camera = self.centred_on(view.sheet().center - shift);
        }
    }

    fn view_from(&self, camera: Camera) -> View {
        View::new(camera, self.stage.size, &self.stage.unroll)
    }

    fn centred_on(&self, world: DVec2) -> Camera {
        self.stage.unroll.constrain(Camera { center: LonLat::from_world(world), ..self.camera })
    }

    /// The place under a pixel, unless it is too far off or too near a pole to hold on to.
    fn grip(&self, screen: DVec2) -> Option<LonLat> {
        let view = self.view();
        let place =
            view.unproject(screen).filter(|place| place.lat.abs() < gyrelight_geo::MAX_LATITUDE)?;
        let (_, w) = view.project_scene(view.position(self.nearest_copy(place, screen)));
        (w < FARTHEST_GRIP * view.distance()).then_some(place)
    }

    /// A small flat world is in the picture several times.
    fn nearest_copy(&self, place: LonLat, screen: DVec2) -> DVec2 {
        let (view, world) = (self.view(), place.to_world());
        let ray = view.ray(screen);
        let east =
            if view.sheet().is_flat() { view.eye().x - ray.x * view.eye().z / ray.z } else { 0.0 };
        world + DVec2::X * (view.sheet().center.x + east / view.world_pixels() - world.x).round()
    }

    /// Moves the centre until `place` is at `screen`, or as near as it can be. The sheet's shape
    /// depends on the centre, so this is Newton's method rather than a formula.
    fn bring(&mut self, place: LonLat, screen: DVec2) {
        let world = self.nearest_copy(place, screen);
        let miss = |center: DVec2| {
            let view = self.view_from(self.centred_on(center));
            let wrapped = DVec2::X * (view.sheet().center.x - center.x).round();
            view.project_scene(view.position(world + wrapped)).0 - screen
        };
        let (mut center, probe) =
            (self.camera.center.to_world(), 0.01 / self.view().world_pixels());
        for _ in 0..8 {
            let here = miss(center);
            // The probe leads away from the nearer pole, where the centre is held back.
            let probes = [DVec2::X * probe, DVec2::Y * probe.copysign(0.5 - center.y)];
            let [x, y] = probes.map(|step| (miss(center + step) - here) / step.element_sum());
            let step = (DMat2::from_cols(x, y).inverse() * -here).clamp_length_max(0.25);
            let tries = [1.0, 0.5, 0.1].into_iter().map(|share| center + step * share);
            let mut allowed = tries.map(|next| next.with_y(next.y.clamp(0.0, 1.0)));
            match allowed.find(|next| step.is_finite() && miss(*next).length() < here.length()) {
                Some(next) if here.length() > 1e-3 => center = next,
                _ => break,
            }
        }
        self.camera = self.centred_on(center);
    }
}

#[cfg(test)]
mod tests;
