//! The seam between whatever draws and whatever shows or saves the result.

use std::fmt;

use crate::Gpu;

pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }

    /// The size of the same shape that has about this many pixels.
    pub fn with_area(self, pixels: u32) -> Self {
        let side =
            |aspect: f64| ((f64::from(pixels) * aspect).sqrt().round() as u32).clamp(1, 2048);
        Self::new(side(self.aspect()), side(1.0 / self.aspect()))
    }

    pub fn extent(self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.width, height: self.height, depth_or_array_layers: 1 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// What a [`Picture`] draws into: sRGB values with premultiplied alpha.
#[derive(Clone)]
pub struct Canvas {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    pub size: Size,
}

impl Canvas {
    /// Not an sRGB format, so that a colour comes back exactly as it was written.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, size: Size) -> Self {
        use wgpu::TextureUsages as Usage;
        let usage = Usage::RENDER_ATTACHMENT
            | Usage::TEXTURE_BINDING
            | Usage::STORAGE_BINDING
            | Usage::COPY_SRC;
        let texture = gpu.texture("canvas", size, Self::FORMAT, usage, 1);
        Self { view: texture.create_view(&Default::default()), texture, size }
    }
}

/// What the finishing pass adds to a drawn canvas.
#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    /// The share of the bright parts' light that spreads around them.
    pub bloom: f32,
    pub dither: bool,
    /// A small, smooth picture that is stretched behind the canvas. That costs far less than
    /// drawing it at full size.
    pub backdrop: Option<wgpu::TextureView>,
}

impl Finish {
    /// Leaves every pixel as it was drawn.
    pub const EXACT: Self = Self { bloom: 0.0, dither: false, backdrop: None };
}

/// Something that draws its picture for any given time. Exports, stills and windows all use this.
pub trait Picture {
    /// Announces the times that will be drawn next, in order, so that work can run ahead.
    fn expect(&mut self, _times: &[f64]) {}

    /// Says that this many pictures are drawn at once, so that each works less far ahead.
    fn share_processor(&mut self, _pictures: usize) {}

    /// Records the whole canvas for `time`, in seconds. The caller submits `encoder` before it
    /// draws again.
    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        time: f64,
    ) -> Result<Finish, BoxError>;
}

/// Draws nothing, so that the finishing pass can be warmed up or timed alone.
impl Picture for Finish {
    fn draw(&mut self, _: &mut wgpu::CommandEncoder, _: &Canvas, _: f64) -> Result<Self, BoxError> {
        Ok(self.clone())
    }
}
