//! The buffer with its colours already looked up, at ever smaller sizes.
//!
//! An average of indices is some unrelated entry, so whatever minifies must filter these instead.

use gyrelight_gpu::Size;

use crate::paint::{Paint, brightness};

/// Beyond this many halvings a surface is lost in haze or a pixel wide.
pub(crate) const LEVELS: u32 = 5;

/// RGBA bytes, packed.
#[derive(Clone)]
pub(crate) struct Colours {
    pub size: Size,
    pub texels: Vec<u32>,
}

impl Colours {
    /// [`LEVELS`] mip levels, of which the first is half the buffer's size.
    pub fn chain(indices: &[u8], size: Size, paint: &Paint) -> Vec<Self> {
        let paint = paint.map(|colour| spread(u32::from_ne_bytes(colour)));
        let first = Self::halve(indices, size, |index| paint[usize::from(index)]);
        let next = |level: &Self| Some(Self::halve(&level.texels, level.size, spread));
        std::iter::successors(Some(first), next).take(LEVELS as usize).collect()
    }

    pub fn halved(size: Size) -> Size {
        Size::new((size.width / 2).max(1), (size.height / 2).max(1))
    }

    fn halve<T: Copy>(source: &[T], size: Size, spread_of: impl Fn(T) -> u64) -> Self {
        let (width, half) = (size.width as usize, Self::halved(size));
        let mut texels =
            vec![gathered(4 * spread_of(source[0])); (half.width * half.height) as usize];
        for (row, pair) in
            texels.chunks_mut(half.width as usize).zip(source.chunks_exact(2 * width))
        {
            let (upper, lower) = pair.split_at(width);
            let blocks = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
            for (texel, (&[a, b], &[c, d])) in row.iter_mut().zip(blocks) {
                *texel = gathered(spread_of(a) + spread_of(b) + spread_of(c) + spread_of(d));
            }
        }
        Self { size: half, texels }
    }

    /// Each texel replaced by the tone for its brightness.
    pub fn toned(&self, tones: &Paint) -> Self {
        let tone = |texel: &u32| {
            let [red, green, blue, _] = texel.to_ne_bytes();
            u32::from_ne_bytes(tones[usize::from(brightness([red, green, blue]))])
        };
        Self { size: self.size, texels: self.texels.iter().map(tone).collect() }
    }

    /// Smooth enough to be magnified a dozen times with no sign of its texels.
    pub fn blurred(self, repeats: bool) -> Self {
        let width = self.size.width as usize;
        let mut texels = self.texels;
        let mut padded = Vec::new();
        for _ in 0..2 {
            for row in texels.chunks_mut(width) {
                blur_line(row, 1, repeats, &mut padded);
            }
            blur_line(&mut texels, width, repeats, &mut padded);
        }
        Self { size: self.size, texels }
    }
}

/// A 1-2-1 blur between texels that lie `step` apart.
fn blur_line(texels: &mut [u32], step: usize, repeats: bool, padded: &mut Vec<u32>) {
    let (first, last) = (&texels[..step], &texels[texels.len() - step..]);
    let (before, after) = if repeats { (last, first) } else { (first, last) };
    padded.clear();
    for run in [before, texels, after] {
        padded.extend_from_slice(run);
    }
    let taps = padded.iter().zip(&padded[step..]).zip(&padded[2 * step..]);
    for (texel, ((&before, &here), &after)) in texels.iter_mut().zip(taps) {
        *texel = gathered(spread(before) + 2 * spread(here) + spread(after));
    }
}

const LOW_BYTES: u64 = 0x00ff_00ff_00ff_00ff;

/// Gives each byte room for a sum of four, so that one addition adds whole colours.
fn spread(texel: u32) -> u64 {
    (u64::from(texel) | u64::from(texel >> 8) << 32) & LOW_BYTES
}

/// The rounded mean, from a sum of four spread texels.
fn gathered(sum: u64) -> u32 {
    let mean = ((sum + 0x0002_0002_0002_0002) >> 2) & LOW_BYTES;
    (mean | mean >> 24) as u32
}
