//! Contact sheets: small frames in a grid, each with a caption beneath it.

use gyrelight_gpu::text::{TextStyle, Typesetter};
use gyrelight_gpu::{BoxError, Gpu, Picture, Pixels, Size, render_frames};
use image::{Rgba, RgbaImage, imageops};

const PAPER: Rgba<u8> = Rgba([14, 14, 17, 255]);
const GAP: u32 = 6;
const CAPTION_HEIGHT: u32 = 22;
const CAPTION_SIZE_PX: f32 = 13.0;

pub struct ContactSheet {
    pub picture: RgbaImage,
    cell: Size,
    columns: u32,
    added: u32,
    typesetter: Typesetter,
}

impl ContactSheet {
    /// The size of frames like `frame` when `columns` of them share `sheet_width`. It never enlarges.
    pub fn cell_for(frame: Size, columns: u32, sheet_width: u32) -> Size {
        let width =
            (sheet_width.saturating_sub(GAP) / columns).saturating_sub(GAP).clamp(1, frame.width);
        Size::new(width, (f64::from(width) / frame.aspect()).round().max(1.0) as u32)
    }

    pub fn new(cell: Size, columns: u32, count: u32) -> anyhow::Result<Self> {
        const MAX_PIXELS: u64 = 1 << 28;
        let width = GAP + columns.min(count) * (cell.width + GAP);
        let height = GAP + count.div_ceil(columns) * (cell.height + CAPTION_HEIGHT + GAP);
        anyhow::ensure!(
            u64::from(width) * u64::from(height) <= MAX_PIXELS,
            "a sheet of {width}x{height} is past the limit of {MAX_PIXELS} pixels; ask for fewer or smaller frames"
        );
        let picture = RgbaImage::from_pixel(width, height, PAPER);
        Ok(Self { picture, cell, columns, added: 0, typesetter: Typesetter::new() })
    }

    /// Draws `picture` at `size` for each of `times`, and scales it into the next cell. `caption`
    /// is given each cell's index, and may stop the work.
    pub fn film(
        &mut self,
        gpu: &Gpu,
        picture: &mut dyn Picture,
        size: Size,
        times: &[f64],
        mut caption: impl FnMut(usize) -> Result<String, BoxError> + Send,
    ) -> anyhow::Result<()> {
        render_frames(gpu, picture, size, Pixels::Rgba, times, |pixels| {
            let frame = RgbaImage::from_raw(size.width, size.height, pixels.to_vec());
            let mut frame = frame.ok_or("a frame came back short")?;
            if size != self.cell {
                frame = imageops::thumbnail(&frame, self.cell.width, self.cell.height);
            }
            self.add(&frame, &caption(self.added as usize)?);
            Ok(())
        })
        .map_err(|error| anyhow::anyhow!(error))
    }

    /// Fills the next cell, in reading order. A frame that is smaller than the cell is centred.
    pub fn add(&mut self, frame: &RgbaImage, caption: &str) {
        let Size { width, height } = self.cell;
        let left = GAP + self.added % self.columns * (width + GAP);
        let top = GAP + self.added / self.columns * (height + CAPTION_HEIGHT + GAP);
        self.added += 1;

        let x = left + width.saturating_sub(frame.width()) / 2;
        let y = top + height.saturating_sub(frame.height()) / 2;
        imageops::replace(&mut self.picture, frame, x.into(), y.into());
        let style = TextStyle {
            max_width_px: Some(width as f32),
            max_lines: Some(1),
            ..TextStyle::new(CAPTION_SIZE_PX)
        };
        let lettering = self.typesetter.picture(caption, &style);
        let y = top + height + CAPTION_HEIGHT.saturating_sub(lettering.height()) / 2;
        imageops::overlay(&mut self.picture, &lettering, left.into(), y.into());
    }
}

/// The middles of `count` equal parts of `span`. Where there is room they lie on tenths of a
/// second, so that a caption is the exact time to ask `still` for.
pub fn spread(span: std::ops::Range<f64>, count: u32) -> Vec<f64> {
    let step = (span.end - span.start) / f64::from(count);
    let middles = (0..count).map(|index| span.start + (f64::from(index) + 0.5) * step);
    middles.map(|time| if step >= 0.2 { (time * 10.0).round() / 10.0 } else { time }).collect()
}
