//! What a label looks like, wherever it is put: quads of glyphs and icons.

use std::sync::Arc;

use glam::Vec2;
use gyrelight_tiles::style::Anchor;
use gyrelight_tiles::{Color, Glyph};

use super::rules::Paint;

/// The top left and bottom right corners.
pub(super) type Rect = [Vec2; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Icon,
    Text,
}

impl Role {
    /// In the order of drawing, which is also that of every pair that is indexed by role.
    pub const BOTH: [Self; 2] = [Self::Icon, Self::Text];
}

/// A label's icon and text. A variable anchor gives a label several faces to choose from.
pub(super) type Face = [Option<Part>; 2];

/// A label's icon or its text. Lengths become pixels when multiplied by its size.
pub(super) struct Part {
    pub quads: Vec<Quad>,
    /// What it claims in collisions.
    pub bounds: Rect,
    /// Pixels added to the top, right, bottom and left of the bounds.
    pub padding: [f32; 4],
    /// Clockwise, in radians.
    pub rotation: f32,
    pub paint: Paint,
}

#[derive(Clone)]
pub(super) struct Quad {
    pub image: Image,
    pub rect: Rect,
    /// The part of the image that it shows, in the image's texels.
    pub texels: Rect,
    /// On a line, how far from the anchor the quad's pivot rides.
    pub along: f32,
    /// Overrides the paint's colour.
    pub color: Option<Color>,
}

#[derive(Clone)]
pub(super) enum Image {
    Glyph(Arc<Glyph>),
    /// The left, top, width and height on the sprite sheet.
    Sprite {
        area: [u32; 4],
        is_distance: bool,
    },
}

/// How much of a label's width and height lies left of and above its anchor.
pub(super) fn anchor_share(anchor: Anchor) -> Vec2 {
    match anchor {
        Anchor::TopLeft => Vec2::new(0.0, 0.0),
        Anchor::Top => Vec2::new(0.5, 0.0),
        Anchor::TopRight => Vec2::new(1.0, 0.0),
        Anchor::Left => Vec2::new(0.0, 0.5),
        Anchor::Center => Vec2::new(0.5, 0.5),
        Anchor::Right => Vec2::new(1.0, 0.5),
        Anchor::BottomLeft => Vec2::new(0.0, 1.0),
        Anchor::Bottom => Vec2::new(0.5, 1.0),
        Anchor::BottomRight => Vec2::new(1.0, 1.0),
    }
}

/// Top left, top right, bottom left, bottom right.
pub(super) fn corners([min, max]: Rect) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), Vec2::new(min.x, max.y), max]
}
