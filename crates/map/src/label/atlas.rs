//! One texture for the glyphs and icons that have been drawn lately, packed on shelves.

use std::collections::HashMap;
use std::sync::Arc;

use gyrelight_gpu::{Gpu, Size};
use gyrelight_tiles::Sprites;
use gyrelight_tiles::mesh::premultiplied;
use image::imageops::crop_imm;

use super::face::Image;

const FIRST_SIDE: u32 = 1024;
/// Blank texels around each image, so that filtering never reaches a neighbour.
const GUTTER: u32 = 1;

pub(super) struct Atlas {
    pub texture: wgpu::Texture,
    /// Each image is kept, so that no other glyph can come to have its address.
    corners: HashMap<Key, ([u16; 2], Image)>,
    shelves: Vec<Shelf>,
    /// Whether an image has found no room.
    pub overflowed: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Glyph(usize),
    Sprite([u32; 4]),
}

struct Shelf {
    top: u32,
    height: u32,
    used: u32,
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_side(gpu, FIRST_SIDE)
    }

    /// An empty atlas of twice the side, or of the same once that is the most that is allowed.
    pub fn renewed(&self, gpu: &Gpu) -> Self {
        const LAST_SIDE: u32 = 4096;
        Self::with_side(
            gpu,
            (2 * self.texture.width())
                .min(LAST_SIDE)
                .min(gpu.device.limits().max_texture_dimension_2d),
        )
    }

    fn with_side(gpu: &Gpu, side: u32) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture =
            gpu.texture("labels", Size::new(side, side), wgpu::TextureFormat::Rgba8Unorm, usage, 1);
        Self { texture, corners: HashMap::new(), shelves: Vec::new(), overflowed: false }
    }

    /// The texel at which an image starts. It is uploaded if it is not there yet.
    pub fn corner(&mut self, gpu: &Gpu, image: &Image, sprites: &Sprites) -> Option<[u16; 2]> {
        let (key, [width, height]) = match image {
            Image::Glyph(glyph) => {
                (Key::Glyph(Arc::as_ptr(glyph).addr()), [glyph.width, glyph.height])
            }
            Image::Sprite { area, .. } => (Key::Sprite(*area), [area[2], area[3]]),
        };
        if let Some((corner, _)) = self.corners.get(&key) {
            return Some(*corner);
        }
        let room = self.allocate(width + 2 * GUTTER, height + 2 * GUTTER);
        self.overflowed |= room.is_none();
        let [x, y] = room?.map(|at| at + GUTTER);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..self.texture.as_image_copy()
            },
            &texels(image, sprites),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() },
            Size::new(width, height).extent(),
        );
        Some(self.corners.entry(key).or_insert(([x as u16, y as u16], image.clone())).0)
    }

    fn allocate(&mut self, width: u32, height: u32) -> Option<[u32; 2]> {
        let (side, height) = (self.texture.width(), height.next_multiple_of(8));
        let fits = |shelf: &Shelf| shelf.height == height && shelf.used + width <= side;
        if !self.shelves.iter().any(fits) {
            let top = self.shelves.last().map_or(0, |shelf| shelf.top + shelf.height);
            self.shelves.extend((top + height <= side && width <= side).then_some(Shelf {
                top,
                height,
                used: 0,
            }));
        }
        let shelf = self.shelves.iter_mut().find(|shelf| fits(shelf))?;
        shelf.used += width;
        Some([shelf.used - width, shelf.top])
    }
}

/// Premultiplied colours. Distances are in the alpha.
fn texels(image: &Image, sprites: &Sprites) -> Vec<u8> {
    match image {
        Image::Glyph(glyph) => glyph.bitmap.iter().flat_map(|distance| [*distance; 4]).collect(),
        Image::Sprite { area: [left, top, width, height], .. } => {
            premultiplied(crop_imm(sprites.image(), *left, *top, *width, *height).to_image())
                .into_raw()
        }
    }
}
