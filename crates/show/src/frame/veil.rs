//! The flash limit's veil, as triangles over the parts of the frame that it dims.

use glam::{Vec2, vec2};

use super::mesh::Vertex;
use crate::flash::{CELLS, Veil};
use crate::surface::Grid;

/// Luminance goes as this power of a stored value.
const GAMMA: f32 = 2.2;

/// Adds the veil's corners, and returns the indices of the triangles that dim anything.
pub(super) fn add_veil(vertices: &mut Vec<Vertex>, veil: &Veil, frame: Vec2) -> Vec<u32> {
    if veil.least() >= 1.0 {
        return Vec::new();
    }
    let (grid, first) = (Grid::new(CELLS, CELLS), vertices.len() as u32);
    let places = grid.sweep(|u| 2.0 * u - 1.0, |v| 1.0 - 2.0 * v, |&x, &y| vec2(x, y) * frame);
    vertices.extend(places.into_iter().zip(veil.0).map(|(place, share)| Vertex {
        position: place.extend(-1.0),
        coverage: 1.0 - libm::powf(share, 1.0 / GAMMA),
        ..Vertex::default()
    }));
    let dims = |triangle: &[u32; 3]| triangle.iter().any(|&at| veil.0[at as usize] < 1.0);
    grid.triangles().into_iter().filter(dims).flatten().map(|at| first + at).collect()
}
