//! The picture that a raster source gives one tile.

use glam::DVec2;
use gyrelight_geo::{TILE_PIXELS, TileId};
use image::{Rgba, RgbaImage, imageops};

use super::SIDE;
use crate::{Source, Tile, TileError};

/// Enough for a tile that is seen at a slant.
const MIP_LEVELS: usize = 4;

pub(super) struct RasterPatch {
    pub levels: Vec<RgbaImage>,
    /// The scale and shift from mesh units to texture coordinates.
    pub mapping: [f32; 4],
}

impl RasterPatch {
    /// Joins the source's tiles where they are smaller than ours, and crops one that is larger.
    pub fn new(source: &Source, tile: TileId) -> Result<Option<Self>, TileError> {
        let finer = (TILE_PIXELS / f64::from(source.tile_size())).log2().round().clamp(0.0, 2.0);
        let mut wanted = vec![tile];
        for _ in 0..finer as u8 {
            wanted = wanted.into_iter().flat_map(TileId::children).collect();
        }
        let mut ids: Vec<_> = wanted.into_iter().filter_map(|id| source.data_id(id)).collect();
        ids.dedup();
        let mut found = Vec::new();
        for id in ids {
            if let Tile::Raster(picture) = source.tile(id)? {
                found.push((id, picture));
            }
        }
        let Some((first, picture)) = found.first() else { return Ok(None) };
        let texels_per_world =
            DVec2::new(picture.width().into(), picture.height().into()) / first.side();
        let (low, high) =
            (tile.origin() * texels_per_world, (tile.origin() + tile.side()) * texels_per_world);
        // A cropped part keeps a texel of its surroundings, so that filtering leaves no seam.
        let (whole, margin) = (first.ancestor(tile.z), f64::from(first.z < tile.z));
        let corner = (low.floor() - margin).max(whole.origin() * texels_per_world);
        let size =
            (high.ceil() + margin).min((whole.origin() + whole.side()) * texels_per_world) - corner;
        let mut joined = RgbaImage::new(size.x.ceil() as u32, size.y.ceil() as u32);
        for (id, picture) in &found {
            let at = (id.origin() * texels_per_world - corner).round();
            imageops::replace(&mut joined, &**picture, at.x as i64, at.y as i64);
        }
        let (scale, shift) = ((high - low) / size / SIDE, (low - corner) / size);
        Ok(Some(Self {
            levels: mip_levels(premultiplied(joined)).take(MIP_LEVELS).collect(),
            mapping: [scale.x, scale.y, shift.x, shift.y].map(|value| value as f32),
        }))
    }
}

/// The picture, and then each half as large as the last.
pub fn mip_levels(picture: RgbaImage) -> impl Iterator<Item = RgbaImage> {
    let halve = |level: &RgbaImage| {
        let (width, height) = (level.width() / 2, level.height() / 2);
        (width.min(height) > 0).then(|| imageops::thumbnail(level, width, height))
    };
    std::iter::successors(Some(picture), halve)
}

/// Multiplies colours by their alpha, so that filtering does not bring out those of clear texels.
pub fn premultiplied(mut picture: RgbaImage) -> RgbaImage {
    for Rgba([red, green, blue, alpha]) in picture.pixels_mut() {
        for channel in [red, green, blue] {
            *channel = ((u16::from(*channel) * u16::from(*alpha) + 127) / 255) as u8;
        }
    }
    picture
}
