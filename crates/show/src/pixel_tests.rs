//! Tests on rendered pixels, with index buffers drawn by hand so that each defect stands out.

mod earth;
mod framing;
mod mapping;
mod material;
mod playback;
mod transitions;

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use glam::{Vec2, Vec3, vec2};
use gyrelight_gpu::{BoxError, Canvas, Finish, Gpu, Picture, Size, render_image};
use gyrelight_sim::Palette;
use image::RgbaImage;

use crate::frame::{Layer, Mesh};
use crate::surface::frame_for;
use crate::{Frame, Join, Library, Renderer, Scene, Shot, Snapshot, Stage, Surface};
use crate::{field::Field, motion::Motion, tones::Tones};

const SIZE: Size = Size::new(640, 360);

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
/// Shared, so that each pipeline is compiled once.
static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Renderer::new(&GPU).into());

fn palette(entry: impl Fn(u8) -> [u8; 3]) -> Palette {
    Palette::new(std::array::from_fn(|index| entry(index as u8)))
}

fn greys() -> Palette {
    palette(|index| [index; 3])
}

fn objects() -> impl Iterator<Item = Surface> {
    Surface::ALL.iter().copied().filter(|&surface| surface != Surface::Screen)
}

fn scene(surface: Surface, palette: Palette) -> Scene {
    let library = Library::built_in();
    let look = library.looks().iter().find(|look| !look.recipe.is_periodic()).unwrap();
    let recipe = look.recipe.clone();
    Scene {
        start: 0.0,
        transition: 0.0,
        surface,
        recipe,
        palette,
        cycle: 0.0,
        seed: 7,
        cover: None,
        land: None,
    }
}

/// A tick of `scene` whose buffer holds `index_at(uv)`.
fn snapshot(scene: Scene, stage: Stage, travel: f64, index_at: impl Fn(Vec2) -> f32) -> Snapshot {
    let shape = stage.shape();
    let extent = vec2(shape.width as f32, shape.height as f32);
    let centre = |at: u32| vec2((at % shape.width) as f32, (at / shape.width) as f32) + 0.5;
    let cells = 0..shape.width * shape.height;
    let indices: Vec<u8> = cells.map(|at| index_at(centre(at) / extent) as u8).collect();
    let heights = std::array::from_fn(|index| index as f32 / 255.0);
    let motion = Motion { travel, punch: 0.0, swell: 0.5, energy: 0.5 };
    Snapshot {
        relief: Some(Field::reduce(&indices, shape.width as usize, &heights, 880, false)),
        tones: Arc::new(Tones::of(&scene)),
        scene: Arc::new(scene),
        stage,
        indices,
        motion,
        motion_before: motion,
        guard: Default::default(),
    }
}

fn shot(surface: Surface, palette: Palette, travel: f64, index_at: impl Fn(Vec2) -> f32) -> Shot {
    Shot::of(snapshot(scene(surface, palette), Stage::new(SIZE, false), travel, index_at).into())
}

struct Composed(Frame);

impl Picture for Composed {
    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        _: f64,
    ) -> Result<Finish, BoxError> {
        Ok(RENDERER.lock().unwrap_or_else(PoisonError::into_inner).draw(encoder, canvas, &self.0))
    }
}

fn draw_frame(frame: Frame, size: Size) -> RgbaImage {
    // Another test's uploads must not come between this frame's uploads and its submission.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    render_image(&GPU, &mut Composed(frame), size, 0.0).unwrap()
}

fn draw(shot: &Shot, size: Size) -> RgbaImage {
    draw_frame(Frame::compose(shot, size), size)
}

/// The surface's paint alone, on black: no light, haze, backdrop, smooth edge or bloom.
fn draw_unlit(shot: &Shot, size: Size) -> RgbaImage {
    let mut frame = Frame::compose(shot, size);
    frame.vertices.iter_mut().for_each(|vertex| vertex.shade = Vec3::X);
    frame.batches.retain(|(layer, ..)| matches!(layer, Layer::Magnified | Layer::Minified));
    (frame.view.shoulder, frame.finish) = (0.0, Finish::EXACT);
    draw_frame(frame, size)
}

/// The mean difference of two pictures, in steps of a byte.
fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    let sum: u32 = a.iter().zip(b.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    sum as f32 / (a.len() * 3 / 4) as f32
}

/// The relative luminance of each of the flash limit's regions, a sixth of the frame each way.
fn region_luminances(image: &RgbaImage) -> Vec<f32> {
    let linear = |byte: u8| ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
    let (width, height) = (image.width() / 6, image.height() / 6);
    let region = |at: u32| {
        let (left, top) = (at % 11 * width / 2, at / 11 * height / 2);
        let pixels = (0..width * height).map(|at| image[(left + at % width, top + at / width)]);
        let luminances =
            pixels.map(|p| 0.2126 * linear(p[0]) + 0.7152 * linear(p[1]) + 0.0722 * linear(p[2]));
        luminances.sum::<f32>() / (width * height) as f32
    };
    (0..121).map(region).collect()
}

/// The grey drawn at the middle of each grid cell, where the cell is in clear view.
struct Probe {
    columns: usize,
    rows: usize,
    greys: Vec<Option<f32>>,
    uvs: Vec<Vec2>,
    /// The length of each cell's shorter side, in pixels.
    sizes: Vec<f32>,
}

impl Probe {
    fn new(shot: &Shot) -> Self {
        let (image, frame) = (draw_unlit(shot, SIZE), frame_for(SIZE.aspect()));
        let mesh = Mesh::surface(shot, frame, Mesh::grid_for(shot));
        let extent = vec2(SIZE.width as f32, SIZE.height as f32);
        let pixel_of = |at: Vec3| (at.truncate() / -at.z / frame * vec2(0.5, -0.5) + 0.5) * extent;
        let corners = |triangle: [u32; 3]| triangle.map(|at| mesh.vertices[at as usize]);
        let triangles: Vec<_> = mesh.grid.triangles().into_iter().map(corners).collect();

        // A depth buffer of its own, so as not to trust the renderer's.
        let mut nearest = vec![f32::MAX; image.len() / 4];
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|vertex| pixel_of(vertex.position));
            let distances = Vec3::from(triangle.map(|vertex| -vertex.position.z));
            let (first, end) =
                (a.min(b).min(c).as_uvec2(), (a.max(b).max(c) + 1.0).min(extent).as_uvec2());
            for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
                let [a, b, c] = [a, b, c].map(|corner| corner - vec2(x as f32, y as f32) - 0.5);
                let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                let weights = areas / areas.element_sum();
                if weights.cmpge(Vec3::ZERO).all() {
                    let slot = &mut nearest[(y * SIZE.width + x) as usize];
                    *slot = slot.min(weights.dot(distances));
                }
            }
        }
        let cell = |[a, b, c]: &[crate::frame::Vertex; 3]| {
            let middle = b.position.midpoint(c.position);
            let normal = (b.position - a.position).cross(c.position - a.position);
            let head_on = normal.normalize_or_zero().dot(middle.normalize()).abs() > 0.35;
            let pixel = pixel_of(middle);
            let in_frame = pixel.cmpgt(Vec2::ZERO).all() && pixel.cmplt(extent).all();
            let (x, y) = pixel.as_uvec2().into();
            let seen =
                in_frame && head_on && -middle.z < nearest[(y * SIZE.width + x) as usize] + 0.06;
            (seen.then(|| f32::from(image[(x, y)][1])), b.uv.midpoint(c.uv))
        };
        let size = |triangle: &[crate::frame::Vertex; 3]| {
            let [a, b, c] = triangle.map(|vertex| pixel_of(vertex.position));
            a.distance(b).min(a.distance(c))
        };
        let sizes = triangles.iter().step_by(2).map(size).collect();
        let (greys, uvs) = triangles.iter().step_by(2).map(cell).unzip();
        Self { columns: mesh.grid.columns, rows: mesh.grid.rows, greys, uvs, sizes }
    }

    fn at(&self, column: usize, row: usize) -> Option<f32> {
        self.greys[row * self.columns + column]
    }
}

/// The gap between the least and the greatest of `values`, if there are any.
fn range(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (least, greatest) = values.map(|v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(greatest - least)
}
