//! Draws placed labels, and the credit line, into a render pass.

use std::ops::Range;

use gyrelight_geo::View;
use gyrelight_gpu::{Gpu, Raster, StreamBuffer};
use gyrelight_tiles::style::LayerKind;

use super::atlas::Atlas;
use super::face::Image;
use super::quads::{Credit, Mesh, Vertex};
use super::{Labels, Placed};

const SHADER: &str = include_str!("label.wgsl");
const ATTRIBUTES: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Uint16x2, 4 => Unorm8x4];

pub struct LabelPainter {
    gpu: Gpu,
    labels: Labels,
    credit: Option<Credit>,
    pipeline: wgpu::RenderPipeline,
    atlas: Atlas,
    bindings: wgpu::BindGroup,
    vertices: StreamBuffer,
    indices: StreamBuffer,
    indexed_quads: u32,
    /// Each layer that has labels in this frame, and its first quad. The credit's come after them all.
    layers: Vec<(usize, u32)>,
    credit_quads: Range<u32>,
}

impl LabelPainter {
    /// For passes onto a [`Canvas`](gyrelight_gpu::Canvas), with no depth attachment.
    pub fn new(gpu: &Gpu, labels: Labels) -> Self {
        let (pipeline, atlas) = (pipeline(gpu), Atlas::new(gpu));
        Self {
            gpu: gpu.clone(),
            credit: Credit::new(&labels.0.fonts),
            labels,
            bindings: bind(gpu, &pipeline, &atlas),
            pipeline,
            atlas,
            vertices: StreamBuffer::new(gpu, wgpu::BufferUsages::VERTEX),
            indices: StreamBuffer::new(gpu, wgpu::BufferUsages::INDEX),
            indexed_quads: 0,
            layers: Vec::new(),
            credit_quads: 0..0,
        }
    }

    /// Uploads one frame's labels, which must be in the order of their layers.
    pub fn prepare(&mut self, view: &View, placement: &[Placed]) {
        let mut vertices = self.build(view, placement);
        // Twice is enough to reach the largest atlas, with only this frame's images in it.
        for _ in 0..2 {
            if self.atlas.overflowed {
                self.atlas = self.atlas.renewed(&self.gpu);
                self.bindings = bind(&self.gpu, &self.pipeline, &self.atlas);
                vertices = self.build(view, placement);
            }
        }
        if self.atlas.overflowed {
            self.labels.0.fonts.basemap().warn(
                "one view has more icons and glyphs than fit in a texture; some are left out"
                    .into(),
            );
        }
        self.vertices.write(&self.gpu, &vertices);
        if self.credit_quads.end > self.indexed_quads {
            self.indexed_quads = self.credit_quads.end.next_power_of_two();
            let indices = (0..self.indexed_quads)
                .map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner));
            self.indices.write(&self.gpu, &indices.collect::<Vec<_>>());
        }
    }

    /// Draws the labels of the layers whose indices in the style are in a range.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, layers: Range<usize>) {
        let first_from = |index| {
            self.layers
                .iter()
                .find(|(layer, _)| *layer >= index)
                .map_or(self.credit_quads.start, |found| found.1)
        };
        self.draw_quads(pass, first_from(layers.start)..first_from(layers.end));
    }

    pub fn draw_credit(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_quads(pass, self.credit_quads.clone());
    }

    fn draw_quads(&self, pass: &mut wgpu::RenderPass<'_>, quads: Range<u32>) {
        if !quads.is_empty() {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.bindings, &[]);
            pass.set_vertex_buffer(0, self.vertices.slice());
            pass.set_index_buffer(self.indices.slice(), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(6 * quads.start..6 * quads.end, 0, 0..1);
        }
    }

    fn build(&mut self, view: &View, placement: &[Placed]) -> Vec<Vertex> {
        let basemap = self.labels.0.fonts.basemap();
        let mut vertices = Vec::new();
        let locate = |image: &Image| self.atlas.corner(&self.gpu, image, basemap.sprites());
        let mut mesh = Mesh { view, vertices: &mut vertices, locate };
        self.layers.clear();
        for labels in placement.chunk_by(|a, b| a.layer == b.layer) {
            if let LayerKind::Symbol(symbol) = &basemap.style().layers[labels[0].layer].kind {
                self.layers.push((labels[0].layer, mesh.vertices.len() as u32 / 4));
                mesh.add_layer(symbol, labels);
            }
        }
        let first = mesh.vertices.len() as u32 / 4;
        self.credit.iter().for_each(|credit| mesh.add_credit(credit));
        self.credit_quads = first..vertices.len() as u32 / 4;
        vertices
    }
}

fn bind(gpu: &Gpu, pipeline: &wgpu::RenderPipeline, atlas: &Atlas) -> wgpu::BindGroup {
    let view = atlas.texture.create_view(&Default::default());
    let sampler = gpu.sampler(wgpu::FilterMode::Linear, wgpu::AddressMode::ClampToEdge);
    gpu.bind(
        &pipeline.get_bind_group_layout(0),
        [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)],
    )
}

fn pipeline(gpu: &Gpu) -> wgpu::RenderPipeline {
    let module = &gyrelight_gpu::shader(gpu, "labels", &[SHADER]);
    let layout = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: Default::default(),
        attributes: &ATTRIBUTES,
    };
    gpu.render_pipeline(Raster { buffers: &[Some(layout)], ..Raster::of("labels", module) })
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use super::*;

    #[test]
    fn the_vertex_matches_the_shader_and_its_attributes() {
        let module = gyrelight_gpu::check::validate(&[SHADER]);
        let names: Vec<_> = gyrelight_gpu::check::layout(&module, "Vertex")
            .1
            .into_iter()
            .map(|(name, _)| name)
            .collect();
        assert_eq!(names, ["clip", "texel", "ramp", "image", "color"]);
        let offsets = [
            offset_of!(Vertex, clip),
            offset_of!(Vertex, texel),
            offset_of!(Vertex, ramp),
            offset_of!(Vertex, image),
            offset_of!(Vertex, color),
        ];
        assert_eq!(ATTRIBUTES.map(|attribute| attribute.offset as usize), offsets);
    }
}
