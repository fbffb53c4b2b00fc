//! Markers: a dot or an image on a place, and a line of text above it.

use std::sync::Arc;

use glam::DVec2;
use gyrelight_geo::{LonLat, View, smoothstep};
use image::RgbaImage;

use super::pictures::{Brush, PILL_HEIGHT, aspect, pill_size};
use super::{ACCENT, Attributes, Color, sightings};

/// More texts than this in one picture would hide the map.
const MAX_TEXTS: usize = 100;
/// Half the widest pill, and more than the tallest is above its icon.
const TEXT_REACH: f64 = 130.0;
/// A text fades out over its last pixels of room, so that it does not pop in a film.
const FADING_ROOM: f64 = 2.0;
const FAINTEST_TEXT: f32 = 0.04;
const TEXT_GAP: f64 = 3.0;
const FADE_SECONDS: f64 = 0.4;

/// Something that stands on a place and keeps its size on the screen.
#[derive(Clone)]
pub struct Marker {
    pub place: LonLat,
    /// Shown where there is room for it. It may be empty.
    pub text: String,
    pub icon: Icon,
    pub opacity: f32,
    /// When it starts to fade in, on the clock of [`Things`](super::Things).
    pub appears_at: f64,
    /// Whether the map's labels keep out of its way. Turn it off for one that is moved or faded by hand
    /// during a film, whose labels are planned ahead.
    pub displaces_labels: bool,
    /// What identifying the marker reports.
    pub attributes: Option<Arc<Attributes>>,
}

/// What marks the spot. Sizes are in pixels.
#[derive(Clone)]
pub enum Icon {
    /// The text alone, centred on the spot.
    None,
    Dot {
        color: Color,
        diameter: f32,
    },
    Image {
        /// With straight alpha. Markers that share one `Arc` share one texture.
        image: Arc<RgbaImage>,
        height: f32,
        /// The point that lies on the spot, from `[0, 0]` at the top left to `[1, 1]`.
        anchor: [f32; 2],
    },
}

impl Marker {
    /// A dot, with `text` above it.
    pub fn new(place: LonLat, text: impl Into<String>) -> Self {
        let icon = Icon::Dot { color: ACCENT, diameter: 14.0 };
        Self {
            place,
            text: text.into(),
            icon,
            opacity: 1.0,
            appears_at: f64::MIN,
            displaces_labels: true,
            attributes: None,
        }
    }

    pub(super) fn fades_after(&self, seconds: f64) -> bool {
        seconds < self.appears_at + FADE_SECONDS
    }

    /// The icon's corners and opacity, wherever it is in or near the picture.
    pub(crate) fn boxes(
        &self,
        seconds: f64,
        view: &View,
    ) -> impl Iterator<Item = ([DVec2; 2], f32)> {
        let (size, anchor) = match &self.icon {
            Icon::None => (DVec2::ZERO, DVec2::ZERO),
            Icon::Dot { diameter, .. } => (DVec2::splat((*diameter).into()), DVec2::splat(0.5)),
            Icon::Image { image, height, anchor } => {
                (DVec2::new(aspect(image), 1.0) * f64::from(*height), anchor.map(f64::from).into())
            }
        };
        let reach = size.max_element() + if self.text.is_empty() { 1.0 } else { TEXT_REACH };
        let opacity =
            self.opacity * smoothstep(0.0, FADE_SECONDS, seconds - self.appears_at) as f32;
        sightings(view, self.place, reach).filter(move |_| opacity > 0.0).map(move |(_, seen)| {
            let corner = seen.screen - size * anchor;
            ([corner, corner + size], seen.visibility * opacity)
        })
    }
}

/// Where a marker's icon or its text is in the picture.
struct Spot<'a> {
    marker: &'a Marker,
    middle: DVec2,
    size: DVec2,
    opacity: f32,
}

impl Spot<'_> {
    fn corners(&self) -> [DVec2; 2] {
        [self.middle - self.size / 2.0, self.middle + self.size / 2.0]
    }

    /// How much of a later text's opacity this one takes.
    fn takes_from(&self, later: &Self) -> f32 {
        let room = (self.middle - later.middle).abs() - (self.size + later.size) / 2.0;
        // A faint text gives up its room gradually, but for all but the last of its fading.
        let claim = (4.0 * self.opacity).min(1.0);
        claim * (1.0 - (room.max_element() / FADING_ROOM).clamp(0.0, 1.0) as f32)
    }
}

/// The icons, and the texts that have room.
fn lay_out<'a>(
    markers: impl IntoIterator<Item = &'a Marker>,
    seconds: f64,
    view: &View,
) -> [Vec<Spot<'a>>; 2] {
    let (mut icons, mut texts) = (Vec::new(), Vec::<Spot<'_>>::new());
    for marker in markers {
        for ([low, high], opacity) in marker.boxes(seconds, view) {
            let mut middle = low.midpoint(high);
            if !matches!(marker.icon, Icon::None) {
                icons.push(Spot { marker, middle, size: high - low, opacity });
                middle.y = low.y - TEXT_GAP - PILL_HEIGHT / 2.0;
            }
            if marker.text.is_empty() || texts.len() == MAX_TEXTS {
                continue;
            }
            let mut text = Spot { marker, middle, size: pill_size(&marker.text), opacity };
            // The shares add up, or a crowd's faint texts would pile into a smudge.
            text.opacity *=
                1.0 - texts.iter().map(|earlier| earlier.takes_from(&text)).sum::<f32>();
            let beyond_edge = (middle - view.size() / 2.0).abs() - (view.size() + text.size) / 2.0;
            if text.opacity > FAINTEST_TEXT && beyond_edge.max_element() < PILL_HEIGHT {
                texts.push(text);
            }
        }
    }
    [icons, texts]
}

/// The boxes that labels must keep out of, from a moment before each marker appears.
pub(super) fn room_taken(markers: &[Marker], seconds: f64, view: &View) -> Vec<[DVec2; 2]> {
    let standing = markers.iter().filter(|marker| marker.displaces_labels);
    let spots = lay_out(standing, seconds + FADE_SECONDS / 2.0, view);
    spots.iter().flatten().map(Spot::corners).collect()
}

pub(super) fn stamp_all(markers: &[Marker], seconds: f64, view: &View, brush: &mut Brush<'_>) {
    let [icons, texts] = lay_out(markers, seconds, view);
    for spot in icons {
        match &spot.marker.icon {
            Icon::None => {}
            Icon::Dot { color, diameter } => {
                let radii = [diameter / 2.0, diameter / 7.0];
                brush.stamps.capsule([spot.middle; 2], radii, *color, spot.opacity);
            }
            Icon::Image { image, .. } => brush.image(image, spot.corners(), None, spot.opacity),
        }
    }
    for spot in texts.iter().rev() {
        brush.pill(&spot.marker.text, spot.middle, spot.opacity);
    }
}

#[cfg(test)]
mod tests {
    use gyrelight_geo::{Camera, Unroll};

    use super::*;

    #[test]
    fn a_dense_row_of_markers_has_texts_all_along_it_and_no_pile_of_faint_ones() {
        let camera = Camera { zoom: 9.0, ..Camera::default() };
        let view = View::new(camera, DVec2::new(1000.0, 200.0), &Unroll::default());
        let marker = |step| Marker::new(LonLat::new(f64::from(step) * 2e-5 - 0.5, 0.0), "Well");
        let markers: Vec<_> = (0..50_000).map(marker).collect();
        let [_, texts] = lay_out(&markers, 0.0, &view);
        assert!(texts.len() < MAX_TEXTS && texts[texts.len() - 1].middle.x > 800.0);
        for text in &texts {
            let piled = texts.iter().filter(|other| other.middle.distance(text.middle) < 5.0);
            assert!(piled.map(|other| other.opacity).sum::<f32>() <= 1.0);
        }
    }
}
