//! The features of one layer of one tile, in flat arrays.

use std::ops::Range;

use glam::{DVec2, Vec2};

use crate::{TileId, Value, ring_area};

/// The side of a tile in tile units. Every source is scaled to it.
pub const EXTENT: f32 = 8192.0;

/// A point in a tile's units, in world coordinates.
pub fn world_from_tile(tile: TileId, point: Vec2) -> DVec2 {
    tile.origin() + point.as_dvec2() * (tile.side() / f64::from(EXTENT))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GeometryKind {
    Point,
    Line,
    Polygon,
}

/// One named layer of a tile's data, such as `water`.
pub struct DataLayer {
    pub(crate) tile: TileId,
    pub(crate) keys: Vec<String>,
    pub(crate) values: Vec<Value>,
    /// Indices into `keys` and `values`.
    pub(crate) tags: Vec<[u32; 2]>,
    pub(crate) points: Vec<Vec2>,
    /// Stretches of `points`.
    pub(crate) parts: Vec<Range<usize>>,
    pub(crate) records: Vec<Record>,
}

pub(crate) struct Record {
    pub kind: GeometryKind,
    pub id: Option<Value>,
    pub tags: Range<usize>,
    pub parts: Range<usize>,
    pub line_range: Option<[f32; 2]>,
}

impl DataLayer {
    pub(crate) fn new(tile: TileId) -> Self {
        Self {
            tile,
            keys: vec![],
            values: vec![],
            tags: vec![],
            points: vec![],
            parts: vec![],
            records: vec![],
        }
    }

    pub fn features(&self) -> impl ExactSizeIterator<Item = Feature<'_>> {
        self.records.iter().map(|record| Feature { layer: self, record })
    }

    /// Makes a part of the points pushed since the last one, if there are any.
    pub(crate) fn end_part(&mut self) {
        let start = self.parts.last().map_or(0, |part| part.end);
        if self.points.len() > start {
            self.parts.push(start..self.points.len());
        }
    }

    /// Makes a feature of the tags and parts pushed since the last one.
    pub(crate) fn end_feature(
        &mut self,
        kind: GeometryKind,
        id: Option<Value>,
        line_range: Option<[f32; 2]>,
    ) {
        let (tags, parts) =
            self.records.last().map_or((0, 0), |last| (last.tags.end, last.parts.end));
        self.records.push(Record {
            kind,
            id,
            tags: tags..self.tags.len(),
            parts: parts..self.parts.len(),
            line_range,
        });
    }
}

/// A point, line or polygon (or several of one kind) with its properties.
#[derive(Clone, Copy)]
pub struct Feature<'a> {
    layer: &'a DataLayer,
    record: &'a Record,
}

impl<'a> Feature<'a> {
    pub fn kind(self) -> GeometryKind {
        self.record.kind
    }

    pub fn id(self) -> Option<&'a Value> {
        self.record.id.as_ref()
    }

    /// The tile whose units the geometry is in.
    pub fn tile(self) -> TileId {
        self.layer.tile
    }

    pub fn get(self, key: &str) -> Option<&'a Value> {
        let tags = &self.layer.tags[self.record.tags.clone()];
        let tag = tags.iter().find(|tag| self.layer.keys[tag[0] as usize] == key)?;
        Some(&self.layer.values[tag[1] as usize])
    }

    pub fn properties(self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let DataLayer { keys, values, tags, .. } = self.layer;
        tags[self.record.tags.clone()]
            .iter()
            .map(|&[key, value]| (keys[key as usize].as_str(), &values[value as usize]))
    }

    /// The lines, the closed rings, or all the points as one part, in tile units with y down.
    /// No part is empty. Parts may overhang the tile.
    pub fn parts(self) -> impl Iterator<Item = &'a [Vec2]> + Clone {
        self.layer.parts[self.record.parts.clone()]
            .iter()
            .map(|part| &self.layer.points[part.clone()])
    }

    /// The rings, grouped as an outer ring and its holes. Rings without area are left out.
    pub fn polygons(self) -> Vec<Vec<&'a [Vec2]>> {
        let mut polygons: Vec<Vec<&[Vec2]>> = Vec::new();
        // Version 1 tiles may wind either way, so the first ring says which way is outer.
        let mut outer_is_clockwise = None;
        for ring in self.parts() {
            let area = ring_area(ring.iter().map(|point| point.as_dvec2()));
            if area == 0.0 {
                continue;
            }
            let is_outer = *outer_is_clockwise.get_or_insert(area > 0.0) == (area > 0.0);
            match polygons.last_mut() {
                Some(polygon) if !is_outer => polygon.push(ring),
                _ => polygons.push(vec![ring]),
            }
        }
        polygons
    }

    /// For GeoJSON with `lineMetrics`: where this piece starts and ends along its whole line, in 0..1.
    pub fn line_range(self) -> Option<[f32; 2]> {
        self.record.line_range
    }
}
