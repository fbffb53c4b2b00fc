//! A tile's mesh, on its way from a worker thread to the GPU.

use std::sync::{Mutex, OnceLock, PoisonError};

use gyrelight_tiles::mesh::{Batch, BatchImage, Chunk, TileMesh, Triangles};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::pipelines::Pipelines;

pub(crate) struct PreparedTile {
    pub ground: Vec<Chunk>,
    pub batches: Vec<Batch>,
    bytes: usize,
    /// Given up when the tile is uploaded, so that it is held only once.
    waiting: Mutex<(Triangles, Vec<BatchImage>)>,
    resident: OnceLock<ResidentTile>,
}

pub(crate) struct ResidentTile {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    /// The pictures of those batches that have one, by the batch's index.
    pictures: Vec<(usize, wgpu::BindGroup)>,
}

impl PreparedTile {
    pub fn new(TileMesh { triangles, ground, batches, images }: TileMesh) -> Self {
        let bytes = size_of_val(&triangles.vertices[..])
            + size_of_val(&triangles.indices[..])
            + batches
                .iter()
                .map(|batch| size_of_val(&batch.classes[..]) + size_of::<Batch>())
                .sum::<usize>()
            + images.iter().flat_map(|image| &image.levels).map(|level| level.len()).sum::<usize>();
        Self {
            ground,
            batches,
            bytes,
            waiting: Mutex::new((triangles, images)),
            resident: OnceLock::new(),
        }
    }

    /// Roughly the memory that the tile holds. Even an empty one has two buffers.
    pub fn bytes(&self) -> usize {
        self.bytes + (16 << 10)
    }

    pub fn resident(&self, pipelines: &Pipelines) -> &ResidentTile {
        self.resident.get_or_init(|| {
            let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            let (triangles, images) = std::mem::take(&mut *waiting);
            // A buffer that can be mapped is filled in place, with no copy through another.
            let mut mappable = BufferUsages::empty();
            mappable.set(BufferUsages::MAP_WRITE, pipelines.gpu().has_software_features());
            let buffer = |contents, usage: BufferUsages| {
                let usage = usage | mappable;
                let descriptor = BufferInitDescriptor { label: Some("tile"), contents, usage };
                pipelines.gpu().device.create_buffer_init(&descriptor)
            };
            ResidentTile {
                vertices: buffer(bytemuck::cast_slice(&triangles.vertices), BufferUsages::VERTEX),
                indices: buffer(bytemuck::cast_slice(&triangles.indices), BufferUsages::INDEX),
                pictures: (images.iter())
                    .map(|image| {
                        (image.batch, pipelines.upload_picture(&image.levels, image.smooth))
                    })
                    .collect(),
            }
        })
    }
}

impl ResidentTile {
    pub fn picture(&self, batch: usize) -> Option<&wgpu::BindGroup> {
        self.pictures.iter().find(|(owner, _)| *owner == batch).map(|(_, picture)| picture)
    }
}
