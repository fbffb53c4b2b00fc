//! Reads a glTF file's scene into plain triangles.

mod files;
mod pose;
mod texturing;

use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;
use gyrelight_gpu::BoxError;
use image::RgbaImage;

use files::Files;
use texturing::Mapping;

const MAX_TEXTURES: usize = 64;
const MAX_TRIANGLES: usize = 1_000_000;
/// `things.wgsl` cuts holes where the alpha is under this.
const SHADER_CUTOFF: f32 = 0.25;

#[derive(Debug, thiserror::Error)]
#[error("cannot read {} as a glTF model: {:.300}", path.display(), cause.to_string())]
pub struct MeshError {
    path: PathBuf,
    cause: BoxError,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    wrap: Vec2,
    color: [f32; 4],
}

/// A model's triangles, base colours and textures, in metres, with y up and its front towards +z.
#[derive(Default)]
pub struct Mesh {
    /// Three to a triangle.
    pub(super) vertices: Vec<Vertex>,
    /// Runs of vertices, and the index of each one's texture.
    pub(super) parts: Vec<(Range<u32>, Option<usize>)>,
    pub(super) textures: Vec<RgbaImage>,
    /// From the origin to the farthest vertex.
    pub(super) radius: f32,
    /// Every picture that it names, drawn or not.
    pub(super) image_files: Vec<PathBuf>,
}

impl Mesh {
    /// Reads the default scene of a `.gltf` or `.glb` file, in its rest pose.
    pub fn open(path: &Path) -> Result<Self, MeshError> {
        // The `gltf` crate indexes by numbers from the file that its validation does not all check.
        let read = std::panic::catch_unwind(|| Self::read(path));
        read.unwrap_or_else(|_| Err("its data is damaged; export it again".into()))
            .map_err(|cause| MeshError { path: path.into(), cause })
    }

    fn read(path: &Path) -> Result<Self, BoxError> {
        let (mut files, file) = Files::open(path)?;
        let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file);
        let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(file)?;
        let unknown = |name: &&str| *name != "KHR_texture_transform";
        if let Some(extension) = document.extensions_required().find(unknown) {
            return Err(format!("it needs {extension:.60}; export it again without that").into());
        }
        let document = gltf::Document::from_json(document.into_json())?;
        let buffers = files.buffers(&document, blob)?;
        let mut mesh = Self { image_files: files.image_files(&document), ..Self::default() };
        let nodes = pose::nodes(&document)?;
        let skins = pose::skins(&document, &nodes, &buffers);
        for (node, model_from_node) in &nodes {
            let joints = node.skin().map_or(&[][..], |skin| &skins[skin.index()]);
            for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
                mesh.add(&primitive, &buffers, *model_from_node, joints)?;
            }
        }
        if !mesh.radius.is_normal() {
            return Err("its scene has no triangles, or some that lie at infinity".into());
        }
        // Most of a model's images are maps of normals or roughness, which are never decoded.
        let mut used: Vec<_> = mesh.parts.iter().filter_map(|(_, image)| *image).collect();
        used.sort_unstable();
        used.dedup();
        if used.len() > MAX_TEXTURES {
            return Err(format!("it has more than {MAX_TEXTURES} colour textures").into());
        }
        for (_, image) in &mut mesh.parts {
            *image = image.and_then(|index| used.binary_search(&index).ok());
        }
        for image in document.images().filter(|image| used.contains(&image.index())) {
            let picture = files.image(&image, &buffers).and_then(|bytes| texturing::decode(&bytes));
            mesh.textures
                .push(picture.map_err(|cause| format!("image {}: {cause}", image.index()))?);
        }
        Ok(mesh)
    }

    fn add(
        &mut self,
        primitive: &gltf::Primitive<'_>,
        buffers: &[Vec<u8>],
        model_from_node: Mat4,
        joints: &[Mat4],
    ) -> Result<(), BoxError> {
        let Some(positions) = primitive.get(&gltf::Semantic::Positions) else { return Ok(()) };
        let listed = primitive.indices().map_or(positions.count(), |indices| indices.count());
        let corners = match primitive.mode() {
            Mode::Triangles => listed,
            Mode::TriangleStrip | Mode::TriangleFan => listed.saturating_mul(3),
            _ => return Ok(()),
        };
        if corners.max(positions.count()).saturating_add(self.vertices.len()) > 3 * MAX_TRIANGLES {
            return Err(format!("it has more than {MAX_TRIANGLES} triangles; simplify it").into());
        }
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
        let material = primitive.material();
        let surface = material.pbr_metallic_roughness();
        let texture = surface.base_color_texture();
        let positions: Vec<_> = reader.read_positions().into_iter().flatten().collect();
        let count = positions.len();
        let normals: Vec<_> = reader.read_normals().into_iter().flatten().take(count).collect();
        let mapping = texture.as_ref().map(Mapping::of).unwrap_or_default();
        let uvs = reader.read_tex_coords(mapping.uv_set);
        let uvs: Vec<_> = uvs.into_iter().flat_map(|uvs| uvs.into_f32()).take(count).collect();
        let colors = reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32());
        let colors: Vec<_> = colors.take(count).collect();
        let indices: Vec<_> = match reader.read_indices() {
            Some(indices) => indices.into_u32().map(|index| index as usize).collect(),
            None => (0..count).collect(),
        };
        if let Some(index) = indices.iter().find(|index| **index >= count) {
            return Err(format!("a triangle uses vertex {index}, but there are {count}").into());
        }
        let skinned = pose::skinned_vertices(primitive, buffers, joints, count);
        let first = self.vertices.len() as u32;
        let alpha_scale = match material.alpha_mode() {
            AlphaMode::Mask => SHADER_CUTOFF / material.alpha_cutoff().unwrap_or(0.5).max(1e-4),
            _ => 1.0,
        };
        for triangle in triangles(primitive.mode(), &indices) {
            let [a, b, c] = triangle.map(|index| Vec3::from(positions[index]));
            for index in triangle {
                let normal =
                    normals.get(index).map_or((b - a).cross(c - a), |normal| (*normal).into());
                let tint = colors.get(index).map_or(Vec4::ONE, |color| (*color).into());
                let mut color = (tint * Vec4::from(surface.base_color_factor())).to_array();
                color[3] *= alpha_scale;
                if material.alpha_mode() == AlphaMode::Opaque {
                    // So large that no texel's alpha can cut a hole.
                    color[3] = f32::from(u16::MAX);
                }
                let model_from_vertex = skinned.get(index).copied().unwrap_or(model_from_node);
                let turn_normal = Mat3::from_mat4(model_from_vertex).inverse().transpose();
                let uv = uvs.get(index).copied().unwrap_or_default();
                let position = model_from_vertex.transform_point3(positions[index].into());
                self.radius = self.radius.max(position.length());
                self.vertices.push(Vertex {
                    position,
                    normal: (turn_normal * normal).normalize_or_zero(),
                    uv: mapping.transform.transform_point2(uv.into()),
                    wrap: mapping.wrap,
                    color,
                });
            }
        }
        let texture = texture.map(|texture| texture.texture().source().index());
        let vertices = first..self.vertices.len() as u32;
        self.parts.extend((!vertices.is_empty()).then_some((vertices, texture)));
        Ok(())
    }
}

fn triangles(mode: Mode, indices: &[usize]) -> Vec<[usize; 3]> {
    let runs = indices.array_windows();
    match mode {
        // Every other triangle of a strip is wound the other way.
        Mode::TriangleStrip => runs
            .zip(0..)
            .map(|(&[a, b, c], at)| if at % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => runs.map(|&[_, b, c]| [b, c, indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

pub(super) fn white() -> RgbaImage {
    RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into())
}
