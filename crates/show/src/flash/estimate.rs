//! Draws a shot's luminance on the CPU, very small, from the same meshes that the GPU is sent.

use std::ops::{Add, Mul};

use glam::{Vec2, Vec3, Vec4, vec2};

use super::shading::Shading;
use super::{CELLS, Cells};
use crate::frame::{Mesh, NEAR, Vertex, backdrop};
use crate::shot::Shot;
use crate::surface::{Grid, frame_for};

const WIDTH: usize = 72;
const HEIGHT: usize = 48;

/// The backdrop is dim and smooth, so it is read once for a patch of this many samples.
const PATCH: [usize; 2] = [3, 2];

/// A triangle in view. Samples lie on whole coordinates.
struct Facet {
    corners: [u32; 3],
    /// Each corner's weight at a sample, over its distance, is `origin + x * right + y * down`.
    origin: Vec3,
    right: Vec3,
    down: Vec3,
    /// The share of each part's buffer that one sample covers.
    footprints: [f32; 2],
}

/// Which facet is nearest at each sample.
struct Visible {
    facets: Vec<Facet>,
    /// One over the distance, or zero where there is nothing.
    nearness: Vec<f32>,
    nearest: Vec<u32>,
}

pub(crate) fn estimate(shot: &Shot) -> Cells {
    let frame = frame_for(shot.parts[0].snapshot.stage.aspect());
    let fine = Mesh::grid_for(shot);
    let coarse = Grid::new((fine.columns / 2).max(8), (fine.rows / 2).max(8));
    // A morph folds its surface too tightly for a coarser grid to follow.
    let mesh = Mesh::surface(shot, frame, if shot.parts.len() > 1 { fine } else { coarse });
    let visible = Visible::of(&mesh, frame, shot.is_closed());
    let parts = shot.parts.iter().zip(shot.paints());
    let shadings: Vec<_> = parts.map(|(part, paint)| Shading::new(part, &paint, frame)).collect();
    let sky = shot.has_backdrop().then(|| backdrop(shot, frame));

    let mut cells = [0.0; CELLS * CELLS];
    for top in (0..HEIGHT).step_by(PATCH[1]) {
        for left in (0..WIDTH).step_by(PATCH[0]) {
            let cell = &mut cells[top * CELLS / HEIGHT * CELLS + left * CELLS / WIDTH];
            let mut uncovered = 0.0;
            for y in top..top + PATCH[1] {
                for x in left..left + PATCH[0] {
                    match visible.at(x, y) {
                        Some(facet) => *cell += facet.luminance(&mesh, &shadings, x, y),
                        None => uncovered += 1.0,
                    }
                }
            }
            if let Some(sky) = sky.as_ref().filter(|_| uncovered > 0.0) {
                let across = (2 * left + PATCH[0]) as f32 / WIDTH as f32 - 1.0;
                let at = sky(vec2(across, 1.0 - (2 * top + PATCH[1]) as f32 / HEIGHT as f32));
                let seen = |side: usize| shadings[side].backdrop(uv(&at, side), at.shade, at.glint);
                *cell += uncovered * mixed(at.phase, seen);
            }
        }
    }
    shot.veil().over(&cells.map(|sum| sum / (WIDTH * HEIGHT / (CELLS * CELLS)) as f32))
}

fn uv(vertex: &Vertex, side: usize) -> Vec2 {
    if side == 0 { vertex.uv } else { vertex.incoming_uv }
}

/// Blends what is `seen` of the outgoing and the incoming part, and looks at no more than it must.
fn mixed(phase: f32, seen: impl Fn(usize) -> f32) -> f32 {
    let shares = [1.0 - phase, phase];
    (0..2).filter(|&side| shares[side] > 1e-4).map(|side| shares[side] * seen(side)).sum()
}

impl Visible {
    /// A `closed` surface hides its own back.
    fn of(mesh: &Mesh, frame: Vec2, closed: bool) -> Self {
        let size = vec2(WIDTH as f32, HEIGHT as f32);
        let scale = vec2(0.5, -0.5) * size / frame;
        let project = |vertex: &Vertex| {
            let nearness = -1.0 / vertex.position.z.min(-NEAR);
            let sample = vertex.position.truncate() * nearness * scale + (size - 1.0) / 2.0;
            // The first sample past it, as four lanes that one minimum turns into a bounding box.
            let next = (sample + 0.999).clamp(Vec2::ZERO, size).as_ivec2().as_vec2();
            (sample.extend(nearness), Vec4::from((next, -next)))
        };
        let projected: Vec<_> = mesh.vertices.iter().map(project).collect();
        let (nearness, nearest) = (vec![0.0; WIDTH * HEIGHT], vec![0; WIDTH * HEIGHT]);
        let mut visible = Self { facets: Vec::new(), nearness, nearest };
        for corners @ [a, b, c] in mesh.grid.triangles() {
            let [a, b, c] =
                [&projected[a as usize], &projected[b as usize], &projected[c as usize]];
            let [left, top, right, bottom] = a.1.min(b.1).min(c.1).abs().to_array();
            let area = (b.0 - a.0).truncate().perp_dot((c.0 - a.0).truncate());
            let is_seen = area < -1e-6 || (area > 1e-6 && !closed);
            if is_seen & (left < right) & (top < bottom) {
                let facet = Facet::new(mesh, corners, [a.0, b.0, c.0], area);
                visible.draw(facet, [left, top, right, bottom].map(|edge| usize::from(edge as u8)));
            }
        }
        visible
    }

    fn draw(&mut self, facet: Facet, [left, top, right, bottom]: [usize; 4]) {
        let number = self.facets.len() as u32;
        for y in top..bottom {
            let row = y * WIDTH + left..y * WIDTH + right;
            let mut weights = facet.weights(left, y);
            for (best, nearest) in self.nearness[row.clone()].iter_mut().zip(&mut self.nearest[row])
            {
                let nearness = weights.element_sum();
                let wins = (weights.min_element() >= -1e-4 * nearness) & (nearness > *best);
                (*best, *nearest) = if wins { (nearness, number) } else { (*best, *nearest) };
                weights += facet.right;
            }
        }
        self.facets.push(facet);
    }

    fn at(&self, x: usize, y: usize) -> Option<&Facet> {
        let sample = y * WIDTH + x;
        (self.nearness[sample] > 0.0).then(|| &self.facets[self.nearest[sample] as usize])
    }
}

impl Facet {
    /// Each point is a sample's coordinates and one over the distance. `area` is doubled.
    fn new(mesh: &Mesh, corners: [u32; 3], [a, b, c]: [Vec3; 3], area: f32) -> Self {
        let (xs, ys) = (Vec3::new(a.x, b.x, c.x), Vec3::new(a.y, b.y, c.y));
        let scale = Vec3::new(a.z, b.z, c.z) / area;
        let (right, down) = (ys.cross(Vec3::ONE) * scale, Vec3::ONE.cross(xs) * scale);
        let footprints = [0, 1].map(|side| {
            let [a, b, c] = corners.map(|at| uv(&mesh.vertices[at as usize], side));
            ((b - a).perp_dot(c - a) / area).abs()
        });
        Self { corners, origin: Vec3::X * a.z - right * a.x - down * a.y, right, down, footprints }
    }

    fn weights(&self, x: usize, y: usize) -> Vec3 {
        self.origin + self.right * f32::from(x as u8) + self.down * f32::from(y as u8)
    }

    fn luminance(&self, mesh: &Mesh, shadings: &[Shading], x: usize, y: usize) -> f32 {
        let weights = self.weights(x, y);
        let at = Sample(
            self.corners.map(|at| &mesh.vertices[at as usize]),
            weights / weights.element_sum(),
        );
        let (shade, off_axis) = (at.of(|vertex| vertex.shade), at.of(|vertex| vertex.glint));
        mixed(at.of(|vertex| vertex.phase), |side| {
            let uv = at.of(|vertex| uv(vertex, side));
            shadings[side].surface(uv, self.footprints[side], shade, off_axis)
        })
    }
}

/// A triangle's corners, and their weights at one sample.
struct Sample<'a>([&'a Vertex; 3], Vec3);

impl Sample<'_> {
    fn of<T: Mul<f32, Output = T> + Add<Output = T>>(&self, value: impl Fn(&Vertex) -> T) -> T {
        let Self([a, b, c], weights) = *self;
        value(a) * weights.x + value(b) * weights.y + value(c) * weights.z
    }
}
