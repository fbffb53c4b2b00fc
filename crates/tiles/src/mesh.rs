//! Tessellation: everything that a style draws in one tile, as triangles.
//!
//! Every tile on screen gets a mesh of its own, also where the source has no data that deep: the
//! part of the ancestor that falls in the tile is cut out in double precision. So coordinates stay
//! small at any zoom, and nothing far out of view reaches the GPU.

mod area;
mod build;
mod chunk;
mod clip;
mod dash;
mod ink;
mod raster;
mod solid;
mod stroke;
mod window;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

pub use chunk::Chunk;
pub use clip::clip_to_tile;
pub use ink::{Ink, Paint, PaintClass, Trim, Wash};
pub use raster::{mip_levels, premultiplied};
pub use stroke::LONGEST_MITRE;

/// A tile's side, in the units of its mesh.
const SIDE: f64 = crate::EXTENT as f64;
/// Mesh units to a pixel, when a tile is shown at its own zoom.
const UNITS_PER_PIXEL: f64 = SIDE / gyrelight_geo::TILE_PIXELS;

/// What a 1 is stored as in a [`Vertex`]'s integer fields.
const FIXED_ONE: f64 = 4096.0;

/// One layout serves every shape.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 2],
    /// Lines and circles: the way to push the vertex, in half-widths. Walls: the way they face.
    pub push: [i16; 2],
    /// Lines: where the vertex is in the stroke, along a cap and across. Buildings: y is 1 at the
    /// top. Areas: x is 1 in a polar cap, and y is the share of the way to the pole, north negative.
    pub edge: [i16; 2],
    /// Lines: the way that `line-offset` moves the vertex.
    pub sideways: [i16; 2],
    /// The distance along the line, or round the walls.
    pub along: f32,
    /// Which of its batch's paint classes colours it.
    pub class: u32,
}

fn fixed(value: DVec2) -> [i16; 2] {
    (value * FIXED_ONE).round().as_i16vec2().to_array()
}

/// Triangles that run clockwise as seen from the front. Those of lines run either way.
#[derive(Debug, Default)]
pub struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Triangles {
    fn add(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// Fills a convex outline.
    fn fan(&mut self, corners: &[u32]) {
        for pair in corners.windows(2).skip(1) {
            self.indices.extend([corners[0], pair[0], pair[1]]);
        }
    }

    fn end(&self) -> u32 {
        self.indices.len() as u32
    }
}

/// The way that a batch is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brush {
    Fill,
    PatternFill,
    Raster,
    Line,
    DashedLine,
    /// Coloured by a gradient or a pattern, and perhaps dashed as well.
    TexturedLine,
    Circle,
    Extrusion,
    PatternExtrusion,
}

/// The triangles of one layer that are drawn together.
#[derive(Debug)]
pub struct Batch {
    /// The layer's index in the style.
    pub layer: usize,
    /// Whether this is the edge of a fill, which goes on after the fill itself.
    pub outline: bool,
    pub brush: Brush,
    pub chunks: Vec<Chunk>,
    pub classes: Vec<PaintClass>,
}

/// The picture that a batch is coloured from: a raster tile, or the ramp of a gradient.
#[derive(Debug)]
pub struct BatchImage {
    /// The index of the batch.
    pub batch: usize,
    /// Premultiplied, each half the size of the one before.
    pub levels: Vec<image::RgbaImage>,
    pub smooth: bool,
}

/// One tile, ready for the GPU.
#[derive(Debug, Default)]
pub struct TileMesh {
    pub triangles: Triangles,
    /// The tile's whole square, with a thin border that closes cracks.
    pub ground: Vec<Chunk>,
    /// In the order of their layers.
    pub batches: Vec<Batch>,
    pub images: Vec<BatchImage>,
}

#[cfg(test)]
mod tests;
