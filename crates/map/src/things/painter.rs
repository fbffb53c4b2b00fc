//! Draws things into the map's last render pass.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gyrelight_geo::View;
use gyrelight_gpu::{Raster, Size, StreamBuffer, depth_test};
use gyrelight_tiles::mesh::mip_levels;
use image::RgbaImage;
use wgpu::CompareFunction::{Always, Greater, LessEqual};
use wgpu::{BufferUsages, RenderPass, VertexBufferLayout, VertexStepMode};

use super::mesh::{self, Mesh};
use super::model::Stance;
use super::pictures::Pictures;
use super::stamp::{self, Stamp, Stamps};
use super::{Things, avatar, marker};
use crate::pipelines::{DEPTH_FORMAT, Pipelines};

const SHADER: &str = include_str!("things.wgsl");
/// A route stays this visible behind a building, so that it can be followed.
const HIDDEN_OPACITY: f64 = 0.3;

pub(crate) struct ThingPainter {
    /// For the stretches that lie behind buildings, and for the rest.
    route_pipelines: [wgpu::RenderPipeline; 2],
    stamp_pipeline: wgpu::RenderPipeline,
    model_pipeline: wgpu::RenderPipeline,
    white: wgpu::BindGroup,
    pictures: Pictures,
    /// By the address of the mesh, which each holds on to.
    meshes: HashMap<usize, ResidentMesh>,
    stamps: StreamBuffer,
    stances: StreamBuffer,
    frame: Frame,
}

#[derive(Default)]
struct Frame {
    /// Routes come first and go under the models.
    route_stamps: u32,
    all_stamps: u32,
    pictures: Vec<(u32, wgpu::BindGroup)>,
    /// The mesh of each stance.
    meshes: Vec<usize>,
}

struct ResidentMesh {
    mesh: Arc<Mesh>,
    vertices: StreamBuffer,
    textures: Vec<wgpu::BindGroup>,
}

impl ThingPainter {
    pub fn new(pipelines: &Pipelines) -> Self {
        let gpu = pipelines.gpu();
        let module = gyrelight_gpu::shader(gpu, "things", &[SHADER]);
        let buffer = |stride: usize, step_mode, attributes| {
            Some(VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let stance = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4];
        let vertex = wgpu::vertex_attr_array![5 => Float32x3, 6 => Float32x3, 7 => Float32x4, 8 => Float32x4];
        let stamp_buffers =
            [buffer(size_of::<Stamp>(), VertexStepMode::Instance, &stamp::ATTRIBUTES[..])];
        let model_buffers = [
            buffer(size_of::<Stance>(), VertexStepMode::Instance, &stance),
            buffer(size_of::<mesh::Vertex>(), VertexStepMode::Vertex, &vertex),
        ];
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&pipelines.picture_layout)],
            ..Default::default()
        });
        let topology = wgpu::PrimitiveTopology::TriangleStrip;
        let stamps = |passes, opacity| {
            gpu.render_pipeline(Raster {
                layout: Some(&layout),
                vertex: Some("stamp_vertex"),
                fragment: Some("stamp_fragment"),
                constants: &[("OPACITY", opacity)],
                buffers: &stamp_buffers,
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth: Some(depth_test(DEPTH_FORMAT, passes, false)),
                ..Raster::of("stamps", &module)
            })
        };
        Self {
            route_pipelines: [stamps(Greater, HIDDEN_OPACITY), stamps(LessEqual, 1.0)],
            stamp_pipeline: stamps(Always, 1.0),
            model_pipeline: gpu.render_pipeline(Raster {
                layout: Some(&layout),
                vertex: Some("model_vertex"),
                fragment: Some("model_fragment"),
                buffers: &model_buffers,
                depth: Some(depth_test(DEPTH_FORMAT, LessEqual, true)),
                ..Raster::of("models", &module)
            }),
            white: pipelines.upload_picture(&[mesh::white()], true),
            pictures: Pictures::default(),
            meshes: HashMap::new(),
            stamps: StreamBuffer::new(gpu, BufferUsages::VERTEX),
            stances: StreamBuffer::new(gpu, BufferUsages::VERTEX),
            frame: Frame::default(),
        }
    }

    pub fn prepare(&mut self, pipelines: &Pipelines, things: &Things, view: &View, canvas: Size) {
        let mut brush =
            self.pictures.brush(pipelines, Stamps::new(view, canvas), view.pixel_ratio());
        things.routes.iter().for_each(|route| route.stamp(view, &mut brush.stamps));
        let route_stamps = brush.stamps.instances.len() as u32;
        marker::stamp_all(&things.markers, things.seconds, view, &mut brush);
        avatar::stamp_all(&things.avatars, things.seconds, view, &mut brush);
        let Stamps { instances, pictures, .. } = brush.stamps;
        self.stamps.write(pipelines.gpu(), &instances);

        let in_use: HashSet<_> =
            things.models.iter().map(|model| Arc::as_ptr(&model.mesh).addr()).collect();
        self.meshes.retain(|address, _| in_use.contains(address));
        let (mut meshes, mut stances) = (Vec::new(), Vec::new());
        for model in &things.models {
            for stance in model.stances(view) {
                let address = Arc::as_ptr(&model.mesh).addr();
                self.meshes
                    .entry(address)
                    .or_insert_with(|| ResidentMesh::new(pipelines, &model.mesh));
                meshes.push(address);
                stances.push(stance);
            }
        }
        self.stances.write(pipelines.gpu(), &stances);
        self.frame = Frame { route_stamps, all_stamps: instances.len() as u32, pictures, meshes };
    }

    pub fn draw(&self, pass: &mut RenderPass<'_>) {
        pass.set_vertex_buffer(0, self.stamps.slice());
        pass.set_bind_group(0, &self.white, &[]);
        for pipeline in self.route_pipelines.iter().filter(|_| self.frame.route_stamps > 0) {
            pass.set_pipeline(pipeline);
            pass.draw(0..4, 0..self.frame.route_stamps);
        }
        self.draw_models(pass);
        self.draw_markers(pass);
    }

    fn draw_markers(&self, pass: &mut RenderPass<'_>) {
        pass.set_pipeline(&self.stamp_pipeline);
        pass.set_vertex_buffer(0, self.stamps.slice());
        pass.set_bind_group(0, &self.white, &[]);
        let mut first = self.frame.route_stamps;
        for (start, picture) in &self.frame.pictures {
            pass.draw(0..4, std::mem::replace(&mut first, *start)..*start);
            pass.set_bind_group(0, picture, &[]);
        }
        pass.draw(0..4, first..self.frame.all_stamps);
    }

    fn draw_models(&self, pass: &mut RenderPass<'_>) {
        pass.set_pipeline(&self.model_pipeline);
        pass.set_vertex_buffer(0, self.stances.slice());
        let mut first = 0;
        for alike in self.frame.meshes.chunk_by(|a, b| a == b) {
            let (resident, end) = (&self.meshes[&alike[0]], first + alike.len() as u32);
            pass.set_vertex_buffer(1, resident.vertices.slice());
            for (vertices, texture) in &resident.mesh.parts {
                let texture = texture.and_then(|index| resident.textures.get(index));
                pass.set_bind_group(0, texture.unwrap_or(&self.white), &[]);
                pass.draw(vertices.clone(), first..end);
            }
            first = end;
        }
    }
}

impl ResidentMesh {
    fn new(pipelines: &Pipelines, mesh: &Arc<Mesh>) -> Self {
        let mut vertices = StreamBuffer::new(pipelines.gpu(), BufferUsages::VERTEX);
        vertices.write(pipelines.gpu(), &mesh.vertices);
        let upload = |texture: &RgbaImage| {
            let levels: Vec<_> = mip_levels(texture.clone()).collect();
            pipelines.upload_picture(&levels, true)
        };
        Self { mesh: mesh.clone(), vertices, textures: mesh.textures.iter().map(upload).collect() }
    }
}
