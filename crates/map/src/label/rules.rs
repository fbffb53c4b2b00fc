//! What a symbol layer says of its icons and its texts: how they are placed, and their paint.

use glam::{Vec2, Vec4};
use gyrelight_tiles::style::{
    Alignment, Frame, Overlap, Property, PropertyType, Symbol, SymbolPlacement,
};
use gyrelight_tiles::{Color, Feature};

use super::face::Role;

/// A feature's values at its tile's zoom and at the next.
pub(super) struct Paint {
    pub size: [f32; 2],
    opacity: [f32; 2],
    color: [Vec4; 2],
    halo_color: [Vec4; 2],
    halo_width: [f32; 2],
    halo_blur: [f32; 2],
}

/// Paint at one zoom. Colours are premultiplied.
pub(super) struct Ink {
    pub opacity: f32,
    pub color: Vec4,
    pub halo_color: Vec4,
    pub halo_width_px: f32,
    pub halo_blur_px: f32,
}

/// A symbol layer's properties for one role.
pub(super) struct Rules<'a> {
    size: &'a Property<f32>,
    opacity: &'a Property<f32>,
    color: &'a Property<Color>,
    halo_color: &'a Property<Color>,
    halo_width: &'a Property<f32>,
    halo_blur: &'a Property<f32>,
    zoom: f32,
    pub translate: Vec2,
    pub translates_with_map: bool,
    pub turns_with_map: bool,
    pub lies_on_map: bool,
    pub follows_line: bool,
    pub keeps_upright: bool,
    pub overlap: Overlap,
    pub blocks_others: bool,
    /// Whether the other role may show without this one.
    pub is_optional: bool,
}

/// The icon's property or the text's, by role.
macro_rules! by_role {
    ($symbol:ident, $role:ident, $icon:ident, $text:ident) => {
        if $role == Role::Icon { &$symbol.$icon } else { &$symbol.$text }
    };
}

impl<'a> Rules<'a> {
    /// Layout follows the tile's whole zoom, and paint the view's.
    pub fn new(symbol: &'a Symbol, role: Role, tile_zoom: f32, zoom: f32) -> Self {
        let is_on_line = symbol.placement.at(tile_zoom) != SymbolPlacement::Point;
        let is_map = |alignment: &Property<Alignment>, automatic| match alignment.at(tile_zoom) {
            Alignment::Auto => automatic,
            other => other == Alignment::Map,
        };
        let turns_with_map = is_map(
            by_role!(symbol, role, icon_rotation_alignment, text_rotation_alignment),
            is_on_line,
        );
        let allows_overlap =
            by_role!(symbol, role, icon_allow_overlap, text_allow_overlap).at(tile_zoom);
        let overlap = by_role!(symbol, role, icon_overlap, text_overlap).at(tile_zoom);
        Self {
            size: by_role!(symbol, role, icon_size, text_size),
            opacity: by_role!(symbol, role, icon_opacity, text_opacity),
            color: by_role!(symbol, role, icon_color, text_color),
            halo_color: by_role!(symbol, role, icon_halo_color, text_halo_color),
            halo_width: by_role!(symbol, role, icon_halo_width, text_halo_width),
            halo_blur: by_role!(symbol, role, icon_halo_blur, text_halo_blur),
            zoom,
            translate: by_role!(symbol, role, icon_translate, text_translate).at(zoom).into(),
            translates_with_map: by_role!(
                symbol,
                role,
                icon_translate_anchor,
                text_translate_anchor
            )
            .at(zoom)
                == Frame::Map,
            turns_with_map,
            lies_on_map: is_map(
                by_role!(symbol, role, icon_pitch_alignment, text_pitch_alignment),
                turns_with_map,
            ),
            follows_line: is_on_line && turns_with_map,
            keeps_upright: by_role!(symbol, role, icon_keep_upright, text_keep_upright)
                .at(tile_zoom),
            overlap: overlap.unwrap_or(if allows_overlap {
                Overlap::Always
            } else {
                Overlap::Never
            }),
            blocks_others: !by_role!(symbol, role, icon_ignore_placement, text_ignore_placement)
                .at(tile_zoom),
            is_optional: by_role!(symbol, role, icon_optional, text_optional).at(tile_zoom),
        }
    }

    pub fn paint(&self, feature: Feature<'_>) -> Paint {
        let zooms = [self.zoom, self.zoom + 1.0];
        let numbers = |property: &Property<f32>| zooms.map(|zoom| property.of(zoom, feature));
        let colors = |property: &Property<Color>| {
            zooms.map(|zoom| premultiplied(property.of(zoom, feature)))
        };
        Paint {
            size: numbers(self.size),
            opacity: numbers(self.opacity),
            color: colors(self.color),
            halo_color: colors(self.halo_color),
            halo_width: numbers(self.halo_width),
            halo_blur: numbers(self.halo_blur),
        }
    }

    pub fn size(&self, paint: &Paint, tile_zoom: f32) -> f32 {
        self.now(self.size, paint.size, tile_zoom, |size| size).max(0.0)
    }

    pub fn ink(&self, paint: &Paint, tile_zoom: f32) -> Ink {
        Ink {
            opacity: self
                .now(self.opacity, paint.opacity, tile_zoom, |opacity| opacity)
                .clamp(0.0, 1.0),
            color: self.now(self.color, paint.color, tile_zoom, premultiplied),
            halo_color: self.now(self.halo_color, paint.halo_color, tile_zoom, premultiplied),
            halo_width_px: self.now(self.halo_width, paint.halo_width, tile_zoom, |width| width),
            halo_blur_px: self.now(self.halo_blur, paint.halo_blur, tile_zoom, |blur| blur),
        }
    }

    /// A property at the view's zoom. The feature is gone by now, so its two samples stand in for it.
    fn now<T: PropertyType, U>(
        &self,
        property: &Property<T>,
        [from, to]: [U; 2],
        tile_zoom: f32,
        convert: fn(T) -> U,
    ) -> U
    where
        U: std::ops::Mul<f32, Output = U> + std::ops::Add<Output = U>,
    {
        if !property.varies_with_feature() {
            return convert(property.at(self.zoom));
        }
        let mix = property.zoom_mix(self.zoom, tile_zoom, tile_zoom + 1.0);
        from * (1.0 - mix) + to * mix
    }
}

pub(super) fn premultiplied(color: Color) -> Vec4 {
    color.premultiplied().into()
}
