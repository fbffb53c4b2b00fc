//! The window's surface, through every way that it can be resized, hidden or lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use gyrelight_gpu::{Finish, Gpu, Presenter, Size};
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::{App, Controls, governor::Governor, interface::Interface};

/// A software adapter draws no faster than this, to leave the processor some time for the rest.
const SOFTWARE_FRAME: Duration = Duration::from_millis(20);
/// A still picture is redrawn this rarely once the user has left it alone.
const IDLE_FRAME: Duration = Duration::from_millis(200);
const IDLE_AFTER: Duration = Duration::from_millis(700);

pub struct Screen {
    window: Arc<Window>,
    instance: wgpu::Instance,
    gpu: Gpu,
    /// `None` once lost, until it can be created again.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    presenter: Presenter,
    interface: Interface,
    governor: Option<Governor>,
    shortest_frame: Duration,
    last_shown: Option<Instant>,
    last_input: Instant,
    asked_at: Option<Instant>,
}

impl Screen {
    pub fn new(window: Arc<Window>, event_loop: &ActiveEventLoop, adapts: bool) -> Result<Self> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance
            .create_surface(window.clone())
            .map_err(|_| gyrelight_gpu::GpuError::NoAdapter)?;
        let (gpu, adapter) = Gpu::for_surface(&instance, &surface)?;
        let mut config = (surface.get_default_config(&adapter, 1, 1))
            .context("the graphics adapter cannot draw to this window; update its driver")?;
        // Both the picture and egui hold sRGB values already.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&adapter).formats;
        config.format = plain.into_iter().find(|it| offered.contains(it)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        // Where presenting waits for the display this limit is never met; elsewhere it stands in.
        let millihertz = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        let shortest_frame = match gpu.adapter_info().device_type {
            wgpu::DeviceType::Cpu => SOFTWARE_FRAME,
            _ => Duration::from_secs(900) / millihertz.unwrap_or(0).max(60_000),
        };
        Ok(Self {
            presenter: rehearsed_presenter(&gpu, config.format)?,
            interface: Interface::new(&gpu, &window, config.format),
            governor: adapts.then(Governor::default),
            surface: Some(surface),
            configured: false,
            last_shown: None,
            last_input: Instant::now(),
            asked_at: None,
            window,
            instance,
            gpu,
            config,
            shortest_frame,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn shortest_frame(&self, is_still: bool) -> Duration {
        let is_idle = is_still && self.last_input.elapsed() > IDLE_AFTER;
        if is_idle { IDLE_FRAME } else { self.shortest_frame }
    }

    /// Whether the last input is some time ago, and a frame has been shown since.
    pub fn is_left_alone(&self) -> bool {
        self.last_shown.is_some_and(|shown| shown > self.last_input + IDLE_AFTER)
    }

    pub fn handle(&mut self, event: &WindowEvent) {
        if *event != WindowEvent::RedrawRequested {
            self.last_input = Instant::now();
        }
        self.interface.handle(&self.window, event);
    }

    /// Asks the system for a turn to draw, and says how long that has been waited for.
    pub fn ask_to_draw(&mut self) -> Duration {
        self.window.request_redraw();
        self.asked_at.get_or_insert_with(Instant::now).elapsed()
    }

    /// Shows a frame, if there is anywhere to show it just now.
    pub fn draw(&mut self, app: &mut impl App, controls: &mut Controls) -> Result<()> {
        self.asked_at = None;
        let Some(target) = self.acquire() else {
            self.last_shown = None;
            return Ok(self.gpu.check()?);
        };
        let size = Size::new(self.config.width, self.config.height);
        let overlay = self.interface.run(&self.window, |context| app.interface(context, controls));
        let governor = self.governor.as_mut().filter(|_| !app.is_still());
        controls.resolution = governor.as_deref().map_or(1.0, Governor::resolution);
        let scaled = |side: u32| ((side as f32 * controls.resolution).round() as u32).max(1);
        let drawn_size = Size::new(scaled(size.width), scaled(size.height));

        let view = target.texture.create_view(&Default::default());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (picture, time) = app.picture();
        (self.presenter.present(&mut encoder, picture, time, drawn_size, &view))
            .map_err(|error| anyhow!(error))?;
        let uploads = self.interface.paint(&mut encoder, &view, size, &overlay);
        self.gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        self.gpu.queue.present(target);

        controls.frames += 1;
        let before = self.last_shown.replace(Instant::now());
        if let (Some(governor), Some(before)) = (governor, before) {
            governor.observe(before.elapsed());
        }
        Ok(self.gpu.check()?)
    }

    fn acquire(&mut self) -> Option<wgpu::SurfaceTexture> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = self.window.inner_size();
        let (width, height) = (size.width.min(limit), size.height.min(limit));
        if width == 0 || height == 0 {
            return None;
        }
        if self.surface.is_none() {
            self.surface = self.instance.create_surface(self.window.clone()).ok();
        }
        let surface = self.surface.as_ref()?;
        // A window can change or vanish under these two calls. That is no fault of the device's.
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        if !self.configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            surface.configure(&self.gpu.device, &self.config);
        }
        let acquired = surface.get_current_texture();
        drop(scope);
        self.configured =
            matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
        match acquired {
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Some(texture),
            Acquired::Lost | Acquired::Validation => self.surface = None,
            Acquired::Outdated | Acquired::Timeout | Acquired::Occluded => {}
        }
        None
    }
}

/// Drivers compile a shader when it is first drawn with, so each finish is drawn once, unseen.
fn rehearsed_presenter(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Presenter> {
    let (mut presenter, size) = (Presenter::new(gpu, format), Size::new(16, 16));
    let unseen = gpu.texture("rehearsal", size, format, wgpu::TextureUsages::RENDER_ATTACHMENT, 1);
    let (unseen, mut encoder) = (
        unseen.create_view(&Default::default()),
        gpu.device.create_command_encoder(&Default::default()),
    );
    for mut finish in [Finish::EXACT, Finish { bloom: 1.0, ..Finish::EXACT }] {
        (presenter.present(&mut encoder, &mut finish, 0.0, size, &unseen))
            .map_err(|error| anyhow!(error))?;
    }
    gpu.queue.submit([encoder.finish()]);
    Ok(presenter)
}
