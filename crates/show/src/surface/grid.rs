//! The (u, v) grid that every surface is laid out on.

use glam::{Vec2, Vec3};

/// Counts cells. On the flat screen u runs to the right and v runs down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub columns: usize,
    pub rows: usize,
}

/// A grid point on a surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    /// In view space: the eye is at the origin and looks along -z.
    pub position: Vec3,
    /// Where it reads the simulation. One unit is the whole buffer.
    pub uv: Vec2,
    /// From 0, clear, to 1, lost in the haze.
    pub fog: f32,
    /// The share of the light that reaches it past the rest of the surface.
    pub openness: f32,
}

impl Point {
    pub fn clear(position: Vec3, uv: Vec2) -> Self {
        Self { position, uv, fog: 0.0, openness: 1.0 }
    }
}

impl Grid {
    pub const fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows }
    }

    /// Fine enough for both.
    pub fn max(self, other: Self) -> Self {
        Self::new(self.columns.max(other.columns), self.rows.max(other.rows))
    }

    pub fn stride(self) -> usize {
        self.columns + 1
    }

    /// Calls `point` for every grid point, row by row, with what `column` made of its u and `row`
    /// of its v. Those two run once a line, so the trigonometry belongs in them.
    pub fn sweep<C, R, P>(
        self,
        column: impl Fn(f32) -> C,
        row: impl Fn(f32) -> R,
        point: impl Fn(&C, &R) -> P,
    ) -> Vec<P> {
        let steps = |count: usize| (0..=count).map(move |step| step as f32 / count as f32);
        let columns: Vec<C> = steps(self.columns).map(column).collect();
        let mut points = Vec::with_capacity(self.stride() * (self.rows + 1));
        for row in steps(self.rows).map(row) {
            points.extend(columns.iter().map(|column| point(column, &row)));
        }
        points
    }

    /// Each cell's upper-left and lower-right triangles, anticlockwise on the flat screen.
    pub fn triangles(self) -> Vec<[u32; 3]> {
        let stride = self.stride() as u32;
        let cell = |at| [[at, at + stride, at + 1], [at + 1, at + stride, at + stride + 1]];
        let mut cells = Vec::with_capacity(self.columns * self.rows);
        for row in 0..self.rows as u32 {
            cells.extend((row * stride..(row + 1) * stride - 1).map(cell));
        }
        cells.into_flattened()
    }
}
