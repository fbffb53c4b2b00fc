//! A song, decoded and analysed.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use gyrelight_media::{Cache, Cancel, FrameRate, Probe, Sound, Soundtrack, Tags};
use gyrelight_music::{Analysis, Analyzer};
use gyrelight_show::{Samples, Song};
use image::RgbaImage;

const _: () = assert!(gyrelight_media::SAMPLE_RATE == gyrelight_music::SAMPLE_RATE);

#[derive(Clone)]
pub struct Track {
    pub sound: Sound,
    pub analysis: Arc<Analysis>,
    pub tags: Tags,
    pub cover: Option<Arc<RgbaImage>>,
    /// For the user, when the file is cut short.
    pub warning: Option<String>,
}

impl Track {
    pub fn open(path: &Path, cancel: &Cancel) -> Result<Self> {
        let probe = Probe::open(path, cancel)?;
        // Analysing takes about as long as ffmpeg does, so the two run side by side.
        let mut analyzer = None;
        let hear = |block: &_| analyzer.get_or_insert_with(Analyzer::new).push(block);
        let (sound, cut_short) = probe.decode(&Cache::sounds(), cancel, hear)?;
        Ok(Self {
            cover: probe.cover(cancel)?.map(Arc::new),
            warning: cut_short.map(|cut| format!("{} {cut}", path.display())),
            ..Self::new(sound, analyzer, probe.tags, cancel)?
        })
    }

    /// The song that the program synthesises.
    pub fn demo(cancel: &Cancel) -> Result<Self> {
        let tags = Tags { title: Some("Demo".into()), artist: Some("Gyrelight".into()) };
        Self::new(Sound::from_samples(&gyrelight_music::demo::song())?, None, tags, cancel)
    }

    fn new(sound: Sound, heard: Option<Analyzer>, tags: Tags, cancel: &Cancel) -> Result<Self> {
        let analysis = Arc::new(analyse(&sound, heard, cancel)?);
        Ok(Self { sound, analysis, tags, cover: None, warning: None })
    }

    /// The seed of its playlist, when the user gives none. It is taken from the loudness along the
    /// song, coarsely, since the last bits of the samples differ from one ffmpeg to another.
    pub fn seed(&self) -> Result<u64> {
        const PLACES: u64 = 64;
        let (mut block, mut levels) = ([[0.0; 2]; 4096], Vec::new());
        for place in 0..PLACES {
            self.sound.read((place * self.sound.frames() / PLACES) as i64, &mut block)?;
            let power: f64 = block.as_flattened().iter().map(|&it| f64::from(it * it)).sum();
            levels.push((1.5 + 100.0 * power).log2() as u8);
        }
        Ok(blake3::hash(&levels).as_bytes().first_chunk().copied().map_or(0, u64::from_le_bytes))
    }

    /// The sound under some frames of a video.
    pub fn soundtrack(
        &self,
        rate: FrameRate,
        frames: &Range<u64>,
        fade_out_seconds: f64,
    ) -> Soundtrack {
        let samples = rate.sample_of(frames.start)..rate.sample_of(frames.end);
        Soundtrack { sound: self.sound.clone(), samples, fade_out_seconds, tags: self.tags.clone() }
    }

    pub fn song(&self) -> Song {
        Song {
            analysis: Arc::clone(&self.analysis),
            samples: Arc::new(Spilled(self.sound.clone())),
        }
    }
}

struct Spilled(Sound);

impl Samples for Spilled {
    fn read(&self, first: i64, out: &mut [[f32; 2]]) -> io::Result<()> {
        self.0.read(first, out)
    }
}

/// Part of a cache key, since another build of the program may give another result.
pub fn build_stamp() -> String {
    let file = std::env::current_exe().and_then(std::fs::metadata).ok();
    // Some package managers give every file the same date.
    let stamp = (env!("CARGO_PKG_VERSION"), file.map(|file| (file.len(), file.modified().ok())));
    format!("{stamp:?}")
}

/// `heard` has taken all of the sound already.
fn analyse(sound: &Sound, heard: Option<Analyzer>, cancel: &Cancel) -> Result<Analysis> {
    let key = format!("analysis of {:?} by {}", sound.digest(), build_stamp());
    let cache = Cache::user();
    if let Some(analysis) = cache.get(key.as_bytes()).and_then(|bytes| Analysis::from_bytes(&bytes))
    {
        return Ok(analysis);
    }
    let unheard = if heard.is_some() { 0..0 } else { 0..sound.frames() };
    let mut analyzer = heard.unwrap_or_default();
    sound.stream(unheard, |block| {
        analyzer.push(block);
        cancel.check()
    })?;
    let analysis = analyzer.finish();
    cache.put(key.as_bytes(), &analysis.to_bytes()).ok();
    Ok(analysis)
}
