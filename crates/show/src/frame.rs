//! A shot worked out for one size: everything that the GPU is sent, made on any thread.

mod backdrop;
mod colours;
mod facets;
mod lighting;
mod mesh;
mod motes;
mod veil;

use std::{ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4, vec2};
use gyrelight_gpu::{Finish, Size};

use crate::paint::Paint;
use crate::shot::{Part, Shot, Snapshot};
use crate::surface::{earth, frame_for};
pub(crate) use backdrop::backdrop;
pub(crate) use colours::{Colours, LEVELS};
pub(crate) use facets::NEAR;
use facets::{Facets, Viewport};
pub(crate) use mesh::{Mesh, Vertex};

/// The mip level that the backdrop is blurred from.
const BACKDROP_LEVEL: usize = 1;

/// How a batch of triangles finds its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    Exact,
    Magnified,
    Minified,
    Backdrop,
    Fringe,
    Motes,
    Veil,
}

impl Layer {
    pub fn has_depth(self) -> bool {
        !matches!(self, Self::Exact | Self::Backdrop | Self::Veil)
    }
}

/// Whose picture a batch reads. Most of a morph is wholly on one side of the wave, and that is
/// drawn as cheaply as a scene alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// Or the only scene.
    Outgoing,
    Incoming,
    Both,
}

impl Source {
    fn sort(indices: Vec<u32>, vertices: &[Vertex], shot: &Shot) -> [(Self, Vec<u32>); 3] {
        let (mut outgoing, mut incoming, mut both) = (Vec::new(), Vec::new(), Vec::new());
        if shot.parts.len() == 1 {
            outgoing = indices;
        } else {
            for &[a, b, c] in indices.as_chunks().0 {
                let phase = |at: u32| vertices[at as usize].phase;
                let run = match (phase(a), phase(b), phase(c)) {
                    (0.0, 0.0, 0.0) => &mut outgoing,
                    (1.0, 1.0, 1.0) => &mut incoming,
                    _ => &mut both,
                };
                run.extend([a, b, c]);
            }
        }
        [(Self::Outgoing, outgoing), (Self::Incoming, incoming), (Self::Both, both)]
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct View {
    /// The outgoing scene's, or the only one's.
    pub own: Side,
    pub incoming: Side,
    /// Half the frame at a distance of one.
    pub frame: Vec2,
    /// 1 rolls highlights off, and 0 leaves a screen's colours alone.
    pub shoulder: f32,
    pub near: f32,
}

/// What the shader knows of one scene.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Side {
    pub haze: Vec3,
    /// 1 where there is no sea.
    pub all_land: f32,
    pub sea: Vec4,
    pub coast: Vec4,
    pub chart_scale: Vec2,
    pub chart_offset: Vec2,
}

impl Side {
    fn of(part: &Part, frame: Vec2) -> Self {
        let (tones, [chart_scale, chart_offset]) =
            (&part.snapshot.tones, earth::chart_from_buffer(frame));
        Self {
            haze: tones.haze,
            all_land: f32::from(part.scene().continents().is_none()),
            sea: tones.sea.extend(0.0),
            coast: tones.coast.extend(0.0),
            chart_scale,
            chart_offset,
        }
    }
}

/// One scene's textures. Those that no batch reads are left out.
pub(crate) struct Skin {
    pub snapshot: Arc<Snapshot>,
    pub paint: Paint,
    pub colours: Vec<Colours>,
    pub backdrop: Option<Colours>,
}

pub struct Frame {
    pub(crate) skins: Vec<Skin>,
    pub(crate) view: View,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    /// Runs of `indices`, in drawing order.
    pub(crate) batches: Vec<(Layer, Source, Range<u32>)>,
    pub(crate) finish: Finish,
}

impl Frame {
    pub fn compose(shot: &Shot, size: Size) -> Self {
        let half_frame = frame_for(size.aspect());
        let mut mesh = Mesh::surface(shot, half_frame, Mesh::grid_for(shot));
        let has_backdrop = shot.has_backdrop();
        let mut layers: Vec<(Layer, Vec<u32>)> = Vec::new();
        if shot.is_exact() {
            layers.push((Layer::Exact, mesh.grid.triangles().into_flattened()));
        } else {
            let cells = shot.parts[0].snapshot.stage.cells();
            let viewport = Viewport {
                frame: half_frame,
                pixels_per_unit: size.height as f32 / 2.0 / half_frame.y,
                cells: vec2(cells.width as f32, cells.height as f32),
            };
            let facets = Facets::of(&mut mesh, &viewport, shot.is_closed());
            layers
                .extend([(Layer::Magnified, facets.magnified), (Layer::Minified, facets.minified)]);
            if has_backdrop {
                let (sky, first) = (backdrop::mesh(shot, half_frame), mesh.vertices.len() as u32);
                let indices = sky.grid.triangles().into_iter().flatten().map(|index| first + index);
                layers.push((Layer::Backdrop, indices.collect()));
                mesh.vertices.extend(sky.vertices);
            }
            let motes =
                motes::add_motes(&mut mesh.vertices, shot, half_frame, viewport.pixels_per_unit);
            layers.extend([(Layer::Fringe, facets.fringe), (Layer::Motes, motes)]);
        }
        layers.push((Layer::Veil, veil::add_veil(&mut mesh.vertices, &shot.veil(), half_frame)));

        let (mut indices, mut batches) = (Vec::new(), Vec::new());
        for (layer, triangles) in layers {
            for (source, triangles) in Source::sort(triangles, &mesh.vertices, shot) {
                let first = indices.len() as u32;
                indices.extend(triangles);
                let run = first..indices.len() as u32;
                batches.extend((!run.is_empty()).then_some((layer, source, run)));
            }
        }
        let skin = |(part, paint)| Skin::new(part, paint, !shot.is_exact(), has_backdrop);
        let reactive = |part: &Part| f32::from(!part.scene().is_exact());
        Self {
            skins: shot.parts.iter().zip(shot.paints()).map(skin).collect(),
            view: View {
                own: Side::of(&shot.parts[0], half_frame),
                incoming: Side::of(&shot.parts[shot.parts.len() - 1], half_frame),
                frame: half_frame,
                shoulder: shot.blend(reactive),
                near: NEAR,
            },
            vertices: mesh.vertices,
            indices,
            batches,
            finish: Finish {
                bloom: shot.blend(|part| reactive(part) * bloom(part)),
                dither: !shot.is_exact(),
                backdrop: None,
            },
        }
    }
}

/// The share of its bright light that a part spreads around.
pub(crate) fn bloom(part: &Part) -> f32 {
    0.2 + 0.16 * part.snapshot.motion.energy
}

impl Skin {
    fn new(part: &Part, paint: Paint, minifies: bool, has_backdrop: bool) -> Self {
        let snapshot = part.snapshot.clone();
        let chain = || Colours::chain(&snapshot.indices, snapshot.stage.cells(), &paint);
        let colours = if minifies { chain() } else { Vec::new() };
        let backdrop = has_backdrop.then(|| {
            colours[BACKDROP_LEVEL].toned(&snapshot.tones.deep).blurred(part.scene().repeats())
        });
        Self { snapshot, paint, colours, backdrop }
    }
}
