//! Sorts a mesh's triangles by how they must be drawn, and outlines its edges.

use glam::{Vec2, Vec3};

use super::mesh::{Mesh, Vertex};
use crate::surface::Grid;

/// Nothing nearer than this is drawn.
pub(crate) const NEAR: f32 = 0.05;

/// Above this many buffer cells to a pixel, interpolated indices would shimmer.
const MINIFIED_CELLS_PER_PIXEL: f32 = 1.7;

/// Vertex indices, three to a triangle.
#[derive(Default)]
pub(super) struct Facets {
    pub magnified: Vec<u32>,
    pub minified: Vec<u32>,
    /// A strip one pixel wide outside each silhouette, fading from the surface's colour to nothing.
    /// It smooths edges for a fraction of what multisampling costs.
    pub fringe: Vec<u32>,
}

pub(super) struct Viewport {
    /// Half the frame at a distance of one.
    pub frame: Vec2,
    pub pixels_per_unit: f32,
    /// The simulation's size.
    pub cells: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Front,
    Back,
    Unseen,
}

struct Projected {
    pixel: Vec2,
    /// A bit for each side of the view that the point lies beyond.
    outside: u32,
}

impl Viewport {
    fn project(&self, position: Vec3) -> Projected {
        let (across, distance) = (position.truncate(), -position.z);
        let limit = self.frame * distance;
        Projected {
            pixel: across * (self.pixels_per_unit / distance.max(NEAR)),
            outside: across.cmpgt(limit).bitmask() | (across.cmplt(-limit).bitmask() << 2),
        }
    }

    fn minifies(&self, [a, b, c]: [Vec2; 3], [uv_a, uv_b, uv_c]: [Vec2; 3]) -> bool {
        let (first, second) = (b - a, c - a);
        let (cells_first, cells_second) = ((uv_b - uv_a) * self.cells, (uv_c - uv_a) * self.cells);
        // Both gradients are still multiplied by twice the triangle's area.
        let along_x = cells_first * second.y - cells_second * first.y;
        let along_y = cells_second * first.x - cells_first * second.x;
        let limit = MINIFIED_CELLS_PER_PIXEL * first.perp_dot(second);
        along_x.length_squared().max(along_y.length_squared()) > limit * limit
    }
}

impl Facets {
    /// Adds the fringe's vertices to `mesh`. A `closed` surface hides its own back.
    pub fn of(mesh: &mut Mesh, viewport: &Viewport, closed: bool) -> Self {
        let projected: Vec<_> =
            mesh.vertices.iter().map(|v| viewport.project(v.position)).collect();
        let triangles = mesh.grid.triangles();
        let side_of = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|at| mesh.vertices[at as usize].position);
            let outside = triangle.iter().fold(!0, |all, &at| all & projected[at as usize].outside);
            match (b - a).cross(c - a).dot(a) {
                _ if outside != 0 => Side::Unseen,
                ..0.0 => Side::Front,
                _ => Side::Back,
            }
        };
        let sides: Vec<Side> = triangles.iter().map(side_of).collect();

        let mut facets = Self::default();
        let is_drawn = |side: Side| side == Side::Front || (side == Side::Back && !closed);
        let depth = |at: u32| (mesh.vertices[at as usize].position.z * -2.0) as u8;
        let seen = triangles.iter().zip(&sides).filter(|(_, side)| is_drawn(**side));
        let mut drawn: Vec<_> = seen.map(|(&triangle, _)| (triangle, depth(triangle[0]))).collect();
        // Roughly nearest first, so that the depth test spares the shading of what is hidden.
        // Neighbours mostly stay together, and so still share their vertices' work.
        drawn.sort_by_key(|&(_, depth)| depth);
        for (triangle, _) in drawn {
            let pixels = triangle.map(|at| projected[at as usize].pixel);
            let corners = triangle.map(|at| &mesh.vertices[at as usize]);
            let phase = corners[0].phase;
            let uvs = corners.map(|at| if phase < 0.5 { at.uv } else { at.incoming_uv });
            let minified = viewport.minifies(pixels, uvs);
            if minified { &mut facets.minified } else { &mut facets.magnified }.extend(triangle);
        }
        let places = (0..mesh.grid.rows)
            .flat_map(|row| (0..2 * mesh.grid.columns).map(move |place| (row, place)));
        for ((index, triangle), (row, place)) in triangles.iter().enumerate().zip(places) {
            if !is_drawn(sides[index]) {
                continue;
            }
            for (edge, neighbour) in neighbours(mesh.grid, row, place).into_iter().enumerate() {
                let turns_away =
                    |other: usize| (sides[index], sides[other]) == (Side::Front, Side::Back);
                if neighbour.map_or(!closed, turns_away) {
                    let corners = [0, 1, 2].map(|step| triangle[(edge + step) % 3]);
                    let pixels = corners.map(|at| projected[at as usize].pixel);
                    facets.add_fringe(&mut mesh.vertices, viewport, corners, pixels);
                }
            }
        }
        facets
    }

    /// Extends the edge between a triangle's first two corners away from its third.
    fn add_fringe(
        &mut self,
        vertices: &mut Vec<Vertex>,
        viewport: &Viewport,
        [start, end, _]: [u32; 3],
        [from, to, inside]: [Vec2; 3],
    ) {
        let Some(across) = (to - from).perp().try_normalize() else { return };
        let outward = across * across.dot(from - inside).signum() / viewport.pixels_per_unit;
        let outer = vertices.len() as u32;
        for inner in [start, end].map(|at| vertices[at as usize]) {
            let position = inner.position + (outward * -inner.position.z).extend(0.0);
            vertices.push(Vertex { position, coverage: 0.0, ..inner });
        }
        self.fringe.extend([start, end, outer, outer, end, outer + 1]);
    }
}

/// The triangle across each edge of one from [`Grid::triangles`], if there is one.
fn neighbours(grid: Grid, row: usize, place: usize) -> [Option<usize>; 3] {
    let per_row = 2 * grid.columns;
    let triangle = row * per_row + place;
    if place.is_multiple_of(2) {
        [
            (place > 0).then(|| triangle - 1),
            Some(triangle + 1),
            (row > 0).then(|| triangle + 1 - per_row),
        ]
    } else {
        let below = (row + 1 < grid.rows).then(|| triangle + per_row - 1);
        [Some(triangle - 1), below, (place + 1 < per_row).then(|| triangle + 1)]
    }
}
