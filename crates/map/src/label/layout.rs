//! Finds every label that a tile could show at one whole zoom, and where each is anchored.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use glam::{DVec2, Vec2};
use gyrelight_geo::TILE_PIXELS;
use gyrelight_tiles::style::{LayerKind, Symbol, SymbolPlacement};
use gyrelight_tiles::{
    EXTENT, Feature, GLYPH_EM_PX, GeometryKind, Tile, TileError, innermost_point, world_from_tile,
};

use super::anchors::{LineAnchor, MeasuredLine, Needs};
use super::content::Content;
use super::face::{Face, Quad};
use super::fonts::Fonts;
use super::{LayoutKey, lines};

/// Anchors along lines are spaced for the text's size at this zoom, so that they stay put as it grows.
const SPACING_ZOOM: f32 = 18.0;

pub(super) struct TileLabels {
    pub key: LayoutKey,
    /// Each symbol layer's index in the style, and its labels in the order of the data or of their sort key.
    pub layers: Vec<(usize, Vec<Label>)>,
}

pub(super) struct Label {
    /// In tile units.
    pub anchor: Vec2,
    /// The line that it is on, and the vertex before the anchor.
    pub line: Option<(Arc<[Vec2]>, usize)>,
    /// Never empty.
    pub faces: Arc<[Face]>,
    pub sort_key: f32,
    /// A digest of its text and icon.
    pub content: u64,
}

impl TileLabels {
    pub fn lay_out(fonts: &Fonts, key: LayoutKey) -> Result<Self, TileError> {
        let mut labels = Self { key, layers: Vec::new() };
        let Tile::Vector(tile) = fonts.basemap().sources()[key.source].tile(key.data_id)? else {
            return Ok(labels);
        };
        let zoom = f32::from(key.zoom);
        for (index, layer) in fonts.basemap().style().layers.iter().enumerate() {
            if let LayerKind::Symbol(symbol) = &layer.kind
                && layer.source == Some(key.source)
                && (layer.min_zoom.floor()..layer.max_zoom).contains(&zoom)
            {
                let magnification = f32::from(key.zoom - key.data_id.z).exp2();
                let layout = LayerLayout {
                    symbol,
                    zoom,
                    magnification,
                    labels: Vec::new(),
                    repeats: HashMap::new(),
                };
                labels.layers.push((index, layout.run(layer.features(&tile, zoom)?, fonts)?));
            }
        }
        Ok(labels)
    }

    /// A point in tile units, in the first copy of the world.
    pub fn to_world(&self, point: Vec2) -> DVec2 {
        world_from_tile(self.key.data_id, point)
    }

    pub fn bytes(&self) -> usize {
        let labels = self.layers.iter().flat_map(|(_, labels)| labels);
        let bytes = labels.map(|label| {
            let quads: usize =
                label.faces.iter().flatten().flatten().map(|part| part.quads.len()).sum();
            size_of::<Label>()
                + (size_of_val(&*label.faces) + quads * size_of::<Quad>())
                    / Arc::strong_count(&label.faces)
        });
        size_of::<Self>() + bytes.sum::<usize>()
    }
}

struct LayerLayout<'a> {
    symbol: &'a Symbol,
    zoom: f32,
    /// How many times larger than its own zoom's size the tile is shown.
    magnification: f32,
    labels: Vec<Label>,
    /// Where each text already stands on a line.
    repeats: HashMap<String, Vec<Vec2>>,
}

type Spot = (Vec2, Option<(Arc<[Vec2]>, usize)>);

impl LayerLayout<'_> {
    fn run(mut self, features: Vec<Feature<'_>>, fonts: &Fonts) -> Result<Vec<Label>, TileError> {
        let placement = self.symbol.placement.at(self.zoom);
        let is_on_line = placement != SymbolPlacement::Point;
        let with_lines = |content: &Content<'_>| -> Vec<Vec<Vec2>> {
            content.feature.parts().filter(|_| is_on_line).map(<[Vec2]>::to_vec).collect()
        };
        let contents = features
            .into_iter()
            .filter(|feature| !is_on_line || feature.kind() != GeometryKind::Point);
        let contents: Vec<_> =
            contents.filter_map(|feature| Content::new(self.symbol, self.zoom, feature)).collect();
        let mut lines: Vec<_> = contents.iter().map(with_lines).collect();
        if placement == SymbolPlacement::Line {
            let named =
                contents.iter().zip(&mut lines).filter(|(content, _)| !content.text.is_empty());
            let firsts = named
                .filter_map(|(content, lines)| Some((content.text.as_str(), lines.first_mut()?)));
            lines::join(&mut firsts.collect::<Vec<_>>());
        }
        for (content, mut lines) in contents.iter().zip(lines) {
            if placement == SymbolPlacement::Line {
                lines = lines.iter().flat_map(|line| lines::clip(line)).collect();
            }
            lines.iter_mut().for_each(Vec::dedup);
            lines.retain(|line| line.len() > 1);
            let mut spots = if is_on_line { Vec::new() } else { self.points(content.feature) };
            spots.retain(|(point, _)| is_in_tile(*point));
            if spots.is_empty() && lines.is_empty() {
                continue;
            }
            let faces: Arc<[Face]> = content.faces(fonts)?.into();
            let Some(face) = faces.first() else { continue };
            for line in lines {
                spots.extend(self.along(line.into(), content, face, placement));
            }
            let sort_key = self.symbol.sort_key.of(self.zoom, content.feature);
            let content =
                BuildHasherDefault::<DefaultHasher>::new().hash_one((&content.text, &content.icon));
            self.labels.extend(spots.into_iter().map(|(anchor, line)| Label {
                anchor,
                line,
                faces: faces.clone(),
                sort_key,
                content,
            }));
        }
        Ok(self.labels)
    }

    fn units_per_px(&self) -> f32 {
        EXTENT / TILE_PIXELS as f32 / self.magnification
    }

    fn points(&self, feature: Feature<'_>) -> Vec<Spot> {
        let innermost = |rings: &Vec<&[Vec2]>| {
            let rings: Vec<Vec<_>> = rings
                .iter()
                .map(|ring| ring.iter().map(|point| point.as_dvec2()).collect())
                .collect();
            // The same precision at every zoom, so that the label stays put.
            innermost_point(&rings, f64::from(EXTENT) / TILE_PIXELS).as_vec2()
        };
        let points: Vec<_> = match feature.kind() {
            GeometryKind::Point => feature.parts().flatten().copied().collect(),
            GeometryKind::Line => feature.parts().map(|line| line[0]).collect(),
            GeometryKind::Polygon => feature.polygons().iter().map(innermost).collect(),
        };
        points.into_iter().map(|point| (point, None)).collect()
    }

    fn along(
        &mut self,
        line: Arc<[Vec2]>,
        content: &Content<'_>,
        face: &Face,
        placement: SymbolPlacement,
    ) -> Vec<Spot> {
        let em = self.symbol.text_size.of(SPACING_ZOOM, content.feature) * self.units_per_px();
        let [icon_px, text_ems] = face
            .each_ref()
            .map(|part| part.as_ref().map_or(0.0, |part| part.bounds[1].x - part.bounds[0].x));
        let needs = Needs {
            // MapLibre measures the icon on the text's scale too.
            length: text_ems.max(icon_px / GLYPH_EM_PX) * em,
            em: if text_ems > 0.0 { em } else { 0.0 },
            max_turn: self.symbol.text_max_angle.at(self.zoom).to_radians(),
        };
        let measured = MeasuredLine::new(&line);
        let spacing = self.symbol.spacing.at(self.zoom) * self.units_per_px();
        let mut anchors: Vec<LineAnchor> = match placement {
            SymbolPlacement::LineCenter => measured.middle(&needs).into_iter().collect(),
            _ => measured.repeated(&needs, spacing, 2.0 * em, self.magnification),
        };
        anchors.retain(|anchor| is_in_tile(anchor.point));
        if placement == SymbolPlacement::Line && !content.text.is_empty() {
            // Both carriageways of a road carry its name.
            let taken = self.repeats.entry(content.text.clone()).or_default();
            anchors.retain(|anchor| {
                let is_alone =
                    taken.iter().all(|other| other.distance(anchor.point) >= spacing / 2.0);
                taken.extend(is_alone.then_some(anchor.point));
                is_alone
            });
        }
        anchors
            .into_iter()
            .map(|anchor| (anchor.point, Some((line.clone(), anchor.segment))))
            .collect()
    }
}

/// A label in a tile's buffer belongs to the neighbour.
fn is_in_tile(point: Vec2) -> bool {
    point.min_element() >= 0.0 && point.max_element() < EXTENT
}
