//! Decoded sound, kept on disk so that memory does not grow with its length.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::{Cache, MediaError, Result, cache, seal};

pub const SAMPLE_RATE: u32 = 48_000;
pub const MAX_HOURS: u32 = 12;

const MAX_FRAMES: u64 = MAX_HOURS as u64 * 3600 * SAMPLE_RATE as u64;
const FRAME_BYTES: u64 = size_of::<[f32; 2]>() as u64;
pub(crate) const BLOCK_FRAMES: usize = 1 << 15;

/// Float files may pass full scale and are kept as they are, up to this absurd level (+24 dB).
const PEAK_LIMIT: f32 = 16.0;

/// Stereo at [`SAMPLE_RATE`]. Clones share the samples.
#[derive(Clone, Debug)]
pub struct Sound {
    spill: Arc<Mutex<File>>,
    frames: u64,
    digest: [u8; 32],
}

impl Sound {
    pub fn from_samples(samples: &[[f32; 2]]) -> Result<Self> {
        let mut writer = SoundWriter::new()?;
        samples.chunks(BLOCK_FRAMES).try_for_each(|block| writer.push(block).map(drop))?;
        Ok(writer.finish())
    }

    /// The sound that [`SoundWriter::keep`] stored under `key`, if it is there and whole.
    pub(crate) fn recall(cache: &Cache, key: &[u8]) -> Option<Self> {
        let spill = File::open(cache.find(key)).ok()?;
        let label = seal::label_of(&spill).ok()??;
        let (frames, digest) = label.split_once(' ')?;
        let (frames, digest) = (frames.parse().ok()?, blake3::Hash::from_hex(digest).ok()?.into());
        Some(Self { spill: Arc::new(Mutex::new(spill)), frames, digest })
    }

    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(SAMPLE_RATE)
    }

    /// A hash of the samples alone: renaming or retagging a file leaves it unchanged.
    pub fn digest(&self) -> [u8; 32] {
        self.digest
    }

    /// Fills `out` from the frame `first` on, with silence wherever that is outside the sound.
    pub fn read(&self, first: i64, out: &mut [[f32; 2]]) -> io::Result<()> {
        out.fill([0.0; 2]);
        let start = first.max(0);
        let end = first.saturating_add(out.len() as i64).min(self.frames as i64);
        if start >= end {
            return Ok(());
        }
        let inside = &mut out[(start - first) as usize..(end - first) as usize];
        let mut spill = self.spill();
        spill.seek(SeekFrom::Start(start as u64 * FRAME_BYTES))?;
        spill.read_exact(bytemuck::cast_slice_mut(inside))
    }

    fn spill(&self) -> MutexGuard<'_, File> {
        self.spill.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands a stretch of the sound to `take`, a block at a time.
    pub fn stream(
        &self,
        frames: std::ops::Range<u64>,
        mut take: impl FnMut(&[[f32; 2]]) -> Result<()>,
    ) -> Result<()> {
        let mut block = vec![[0.0; 2]; BLOCK_FRAMES];
        for first in frames.clone().step_by(BLOCK_FRAMES) {
            let block = &mut block[..(frames.end - first).min(BLOCK_FRAMES as u64) as usize];
            self.read(first as i64, block)
                .map_err(MediaError::reading("the decoded sound".as_ref()))?;
            take(block)?;
        }
        Ok(())
    }
}

/// Collects samples as they are decoded or recorded.
pub struct SoundWriter {
    /// It has no digest until the end.
    pub(crate) sound: Sound,
    folder: PathBuf,
    /// The spill file's name in the cache, if it has one.
    draft: Option<NamedTempFile>,
    hasher: blake3::Hasher,
    cleaned: Vec<f32>,
}

impl SoundWriter {
    /// The spill file has no name, so it goes when the process does, however that ends. The cache's
    /// folder is preferred because the temporary one is often in memory.
    pub fn new() -> Result<Self> {
        let open_in = |folder: PathBuf| {
            let spill = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
            Ok((spill.map_err(MediaError::writing(&folder))?, folder))
        };
        let opened: Result<_> = open_in(cache::folder());
        let (spill, folder) = opened.or_else(|_| open_in(std::env::temp_dir()))?;
        Ok(Self::on(spill, folder, None))
    }

    /// One whose sound can be kept, unless the cache cannot be written to.
    pub(crate) fn in_cache(cache: &Cache) -> Result<Self> {
        match cache.draft().and_then(|draft| Ok((draft.reopen()?, draft))) {
            Ok((spill, draft)) => Ok(Self::on(spill, cache.folder.clone(), Some(draft))),
            Err(_) => Self::new(),
        }
    }

    fn on(spill: File, folder: PathBuf, draft: Option<NamedTempFile>) -> Self {
        let sound = Sound { spill: Arc::new(Mutex::new(spill)), frames: 0, digest: [0; 32] };
        Self { sound, folder, draft, hasher: blake3::Hasher::new(), cleaned: Vec::new() }
    }

    /// Returns the samples as they are stored.
    pub fn push(&mut self, samples: &[[f32; 2]]) -> Result<&[[f32; 2]]> {
        if self.sound.frames + samples.len() as u64 > MAX_FRAMES {
            return Err(MediaError::TooLong);
        }
        let clean = |&sample: &f32| {
            if sample.is_nan() { 0.0 } else { sample.clamp(-PEAK_LIMIT, PEAK_LIMIT) }
        };
        self.cleaned.clear();
        self.cleaned.extend(samples.as_flattened().iter().map(clean));
        let bytes = bytemuck::cast_slice(&self.cleaned);
        self.sound.spill().write_all(bytes).map_err(MediaError::writing(&self.folder))?;
        self.hasher.update(bytes);
        self.sound.frames += samples.len() as u64;
        Ok(self.cleaned.as_chunks().0)
    }

    pub(crate) fn keep(&mut self, cache: &Cache, key: &[u8]) -> io::Result<()> {
        let fits = self.sound.frames * FRAME_BYTES < cache.limit_bytes;
        let Some(draft) = self.draft.take().filter(|_| fits) else { return Ok(()) };
        let label = format!("{} {}", self.sound.frames, self.hasher.finalize());
        seal::seal_hashed(draft.path(), &label, &mut self.hasher.clone())?;
        cache.adopt(key, draft)
    }

    pub fn finish(self) -> Sound {
        Sound { digest: self.hasher.finalize().into(), ..self.sound }
    }
}
