//! Draws shots of a map into canvases.

use gyrelight_geo::{OutOfRange, View};
use gyrelight_gpu::{Canvas, Gpu, GpuError, Size, StreamBuffer};
use gyrelight_tiles::TileError;
use gyrelight_tiles::mesh::premultiplied;
use wgpu::{BindingResource, BufferUsages};

use crate::label::{self, LabelPainter};
use crate::map::Gathered;
use crate::paints::PaintTable;
use crate::pipelines::Pipelines;
use crate::plan::Plan;
use crate::record::{Recorder, Relay};
use crate::targets::{Targets, shadow_map};
use crate::things::{ThingPainter, Things};
use crate::uniforms::Frame;
use crate::{Map, Shot};

/// Why a frame of the map could not be drawn.
#[derive(Debug, thiserror::Error)]
pub enum MapError {
    #[error(transparent)]
    Shot(#[from] OutOfRange),
    #[error(transparent)]
    Tile(#[from] TileError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
}

/// Draws a [`Map`], and the things on it, with one device.
pub struct MapRenderer {
    /// What is drawn over the basemap. Change it freely between frames.
    pub things: Things,
    /// Leaves out the labels that the picture's edge would cut, as suits a still.
    pub only_whole_labels: bool,
    /// Made when there is first a thing to draw.
    painter: Option<ThingPainter>,
    map: Map,
    pipelines: Pipelines,
    targets: Option<Targets>,
    frame: wgpu::Buffer,
    paints: PaintTable,
    relay: Relay,
    instances: StreamBuffer,
    sprites: wgpu::BindGroup,
    no_shadows: wgpu::BindGroup,
    labels: LabelPainter,
}

impl MapRenderer {
    /// A host that has its own device passes [`Gpu::from_host`].
    pub fn new(gpu: &Gpu, map: Map) -> Self {
        let pipelines = Pipelines::new(gpu, map.settings().shadows);
        Self {
            things: Things::default(),
            only_whole_labels: false,
            painter: None,
            targets: None,
            frame: gpu.uniform_buffer::<Frame>("map frame"),
            paints: PaintTable::new(gpu, 1),
            relay: Relay::new(gpu),
            instances: StreamBuffer::new(gpu, BufferUsages::VERTEX),
            sprites: pipelines
                .upload_picture(&[premultiplied(map.basemap().sprites().image().clone())], true),
            no_shadows: shadow_map(&pipelines, Size::new(1, 1)).binding,
            labels: LabelPainter::new(gpu, map.labels().clone()),
            pipelines,
            map,
        }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// `map` must have the sprites and settings of the one that it replaces.
    pub(crate) fn set_map(&mut self, map: Map) {
        self.labels = LabelPainter::new(self.pipelines.gpu(), map.labels().clone());
        self.map = map;
    }

    /// Records the whole of `canvas`, once every tile in the shot is ready. Submit `encoder`
    /// before drawing again.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        shot: &Shot,
    ) -> Result<(), MapError> {
        self.draw_with(encoder, canvas, shot, None)
    }

    /// The same, with labels that were chosen beforehand, if there are any.
    pub(crate) fn draw_with(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        shot: &Shot,
        labels: Option<label::Placement>,
    ) -> Result<(), MapError> {
        shot.validate()?;
        let view = self.map.settings().view(shot, canvas.size);
        let gathered = self.map.gather(&view, shot, labels.is_none())?;
        // Tiles for later frames wait on the card, where they take none of the host's memory.
        for tile in self.map.prepared_tiles() {
            tile.resident(&self.pipelines);
        }
        self.draw_gathered(encoder, canvas, &view, shot, &gathered, labels)
    }

    pub(crate) fn draw_gathered(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        view: &View,
        shot: &Shot,
        gathered: &Gathered,
        labels: Option<label::Placement>,
    ) -> Result<(), MapError> {
        let gpu = self.pipelines.gpu().clone();
        gpu.check_size(canvas.size)?;
        let placement = labels.unwrap_or_else(|| {
            let taken = self.things.room_taken(self.things.seconds, view);
            let room = label::Room { taken, only_whole: self.only_whole_labels };
            label::place(self.map.basemap().style(), view, &gathered.labels, &room)
        });
        self.labels.prepare(view, &placement);
        let (style, sunlit) = (self.map.basemap().style(), self.map.settings().shadows);
        let mut plan = Plan::new(style, view, shot, gathered, &placement, sunlit);
        self.pipelines.prepare(plan.jobs(), plan.mode);
        if self.painter.is_some() || !self.things.is_empty() {
            let painter = self.painter.get_or_insert_with(|| ThingPainter::new(&self.pipelines));
            painter.prepare(&self.pipelines, &self.things, view, canvas.size);
        }

        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&plan.frame));
        self.paints.write(&gpu, std::mem::take(&mut plan.paints));
        self.instances.write(&gpu, &plan.instances);
        let frame = [self.frame.as_entire_binding(), BindingResource::TextureView(&self.paints.0)];
        self.targets.take_if(|targets| targets.size != canvas.size);
        Recorder {
            frame: gpu.bind(&self.pipelines.frame_layout, frame),
            pipelines: &self.pipelines,
            targets: self.targets.get_or_insert_with(|| Targets::new(&gpu, canvas.size)),
            instances: self.instances.slice(),
            sprites: &self.sprites,
            shadows: &self.no_shadows,
            mode: plan.mode,
            relay: &mut self.relay,
            labels: &self.labels,
            things: self.painter.as_ref(),
        }
        .record(encoder, canvas, &plan);
        Ok(())
    }
}
