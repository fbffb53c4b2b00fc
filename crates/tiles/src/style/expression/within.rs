//! The `within` operator.

use glam::DVec2;
use serde_json::Value as Json;

use crate::{Feature, GeometryKind, Shapes, TileError, rings_contain, world_from_tile};

/// Polygons in world units, each as its closed rings.
pub(crate) struct Area(Vec<Vec<Vec<DVec2>>>);

impl Area {
    pub fn from_geojson(json: &Json) -> Result<Self, TileError> {
        let shapes = Shapes::from_geojson(json)?;
        let polygons = shapes.0.iter().filter(|shape| shape.kind == GeometryKind::Polygon);
        let rings = |shape: &crate::Shape| shape.parts().map(Iterator::collect).collect();
        Ok(Self(polygons.map(rings).collect()))
    }

    /// Whether all of a point or line feature lies inside. A polygon feature never does.
    pub fn contains(&self, feature: Feature<'_>) -> bool {
        let to_world = |point: &glam::Vec2| world_from_tile(feature.tile(), *point);
        let inside = |line: &[DVec2]| self.0.iter().any(|rings| holds_line(rings, line));
        feature.parts().all(|part| match feature.kind() {
            GeometryKind::Point => part.iter().all(|point| inside(&[to_world(point)])),
            GeometryKind::Line => inside(&part.iter().map(to_world).collect::<Vec<_>>()),
            GeometryKind::Polygon => false,
        })
    }
}

fn holds_line(rings: &[Vec<DVec2>], line: &[DVec2]) -> bool {
    let leaves = |segment: &[DVec2]| {
        rings
            .iter()
            .flat_map(|ring| ring.windows(2))
            .any(|edge| straddles(segment, edge) && straddles(edge, segment))
    };
    line.iter().all(|point| rings_contain(rings, *point)) && !line.windows(2).any(leaves)
}

/// Whether a segment's ends lie on opposite sides of the line through another.
fn straddles(segment: &[DVec2], other: &[DVec2]) -> bool {
    let side = |point: DVec2| (other[1] - other[0]).perp_dot(point - other[0]);
    side(segment[0]) * side(segment[1]) < 0.0
}
