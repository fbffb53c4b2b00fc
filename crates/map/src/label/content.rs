//! What a symbol layer makes of one feature: its text and icon, arranged into faces.

use glam::Vec2;
use gyrelight_tiles::style::{
    Anchor, Justify, Property, PropertyType, Symbol, SymbolPlacement, TextFit, TextTransform,
};
use gyrelight_tiles::{Feature, Span, Sprite, TileError};

use super::face::{Face, Part, Role, anchor_share};
use super::fonts::Fonts;
use super::icon;
use super::rules::Rules;
use super::text::{Block, TextFormat};

/// A block's box is taller than its letters, so an offset up or down is shortened by this many ems.
const LEADING: f32 = 7.0 / 24.0;

pub(super) struct Content<'a> {
    pub feature: Feature<'a>,
    /// The spans' text, joined.
    pub text: String,
    pub icon: Option<String>,
    spans: Vec<Span>,
    symbol: &'a Symbol,
    zoom: f32,
}

impl<'a> Content<'a> {
    /// Gives `None` for a feature with neither text nor icon.
    pub fn new(symbol: &'a Symbol, zoom: f32, feature: Feature<'a>) -> Option<Self> {
        let mut spans = symbol.text_field.of(zoom, feature).0;
        for span in &mut spans {
            match symbol.text_transform.of(zoom, feature) {
                TextTransform::None => {}
                TextTransform::Uppercase => span.text = span.text.to_uppercase(),
                TextTransform::Lowercase => span.text = span.text.to_lowercase(),
            }
        }
        let text: String = spans.iter().map(|span| span.text.as_str()).collect();
        let icon = symbol.icon_image.of(zoom, feature);
        (icon.is_some() || !text.is_empty()).then_some(Self {
            feature,
            text,
            icon,
            spans,
            symbol,
            zoom,
        })
    }

    /// The ways in which the label may be shown, best first. There are none if nothing can be drawn.
    pub fn faces(&self, fonts: &Fonts) -> Result<Vec<Face>, TileError> {
        let symbol = self.symbol;
        let is_at_point = self.get(&symbol.placement) == SymbolPlacement::Point;
        let format = TextFormat {
            fonts: &self.get(&symbol.text_font),
            max_width: Some(self.get(&symbol.text_max_width))
                .filter(|width| is_at_point && *width > 0.0),
            line_height: self.get(&symbol.text_line_height),
            letter_spacing: self.get(&symbol.text_letter_spacing),
        };
        let sprite = self.icon.as_ref().and_then(|name| fonts.basemap().sprite(name));
        let face =
            |text: Option<Part>| [sprite.map(|sprite| self.icon_part(sprite, text.as_ref())), text];
        let Some(block) = Block::set(&self.spans, &format, fonts)? else {
            return Ok(sprite.map(|_| face(None)).into_iter().collect());
        };
        let choices = self.get(&symbol.text_variable_anchor);
        Ok(if choices.is_empty() || !is_at_point {
            vec![face(Some(self.text_part(&block, self.get(&symbol.text_anchor), false)))]
        } else {
            choices
                .into_iter()
                .map(|anchor| face(Some(self.text_part(&block, anchor, true))))
                .collect()
        })
    }

    fn get<T: PropertyType>(&self, property: &Property<T>) -> T {
        property.of(self.zoom, self.feature)
    }

    fn text_part(&self, block: &Block, anchor: Anchor, is_variable: bool) -> Part {
        let symbol = self.symbol;
        let share = anchor_share(anchor);
        let away = Vec2::ONE - 2.0 * share;
        let (radius, offset) =
            (self.get(&symbol.text_radial_offset), Vec2::from(self.get(&symbol.text_offset)));
        let offset = if radius > 0.0 {
            away.normalize_or_zero() * radius - Vec2::Y * away.y * LEADING
        } else if is_variable {
            away * offset.abs() - Vec2::Y * away.y * LEADING
        } else {
            offset
        };
        let justify = match self.get(&symbol.text_justify) {
            Justify::Auto => share.x,
            Justify::Left => 0.0,
            Justify::Center => 0.5,
            Justify::Right => 1.0,
        };
        let (quads, bounds) = block.arrange(share, justify, offset);
        Part {
            quads,
            bounds,
            padding: [self.get(&symbol.text_padding); 4],
            rotation: self.get(&symbol.text_rotate).to_radians(),
            paint: Rules::new(symbol, Role::Text, self.zoom, self.zoom).paint(self.feature),
        }
    }

    fn icon_part(&self, sprite: &Sprite, text: Option<&Part>) -> Part {
        let symbol = self.symbol;
        let offset = Vec2::from(self.get(&symbol.icon_offset));
        let fit = self.get(&symbol.icon_text_fit);
        let (quads, bounds) = if let Some(text) = text.filter(|_| fit != TextFit::None) {
            let [min, max] = text.bounds.map(|corner| corner * text.paint.size[1] + offset);
            let [top, right, bottom, left] = self.get(&symbol.icon_text_fit_padding);
            let across = (fit != TextFit::Height).then_some([min.x - left, max.x + right]);
            let down = (fit != TextFit::Width).then_some([min.y - top, max.y + bottom]);
            icon::arrange(sprite, min.midpoint(max), [across, down])
        } else {
            let size = Vec2::new(sprite.width as f32, sprite.height as f32) / sprite.pixel_ratio;
            icon::arrange(
                sprite,
                offset + size * (0.5 - anchor_share(self.get(&symbol.icon_anchor))),
                [None; 2],
            )
        };
        Part {
            quads,
            bounds,
            padding: self.get(&symbol.icon_padding).0,
            rotation: self.get(&symbol.icon_rotate).to_radians(),
            paint: Rules::new(symbol, Role::Icon, self.zoom, self.zoom).paint(self.feature),
        }
    }
}
