//! An export that runs while the window goes on playing.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use anyhow::{Result, anyhow};
use gyrelight_gpu::Gpu;
use gyrelight_media::{Cancel, Destination, Encoding, Overwrite, VideoFormat};
use gyrelight_show::Scene;

use super::draft;
use crate::export::{Export, Progress, Sharing};
use crate::format::Cut;
use crate::song_film::SongFilm;
use crate::studio::Studio;
use crate::track::Track;

#[derive(Clone)]
pub struct ExportSettings {
    pub format: VideoFormat,
    pub encoding: Encoding,
}

pub struct Exporting {
    pub path: PathBuf,
    progress: Arc<Mutex<Progress>>,
    started: Instant,
    cancel: Cancel,
    thread: JoinHandle<Result<()>>,
}

impl Exporting {
    pub fn start(
        song: &Path,
        track: Track,
        scenes: Vec<Scene>,
        studio: Studio,
        ExportSettings { format, encoding }: ExportSettings,
    ) -> Result<Self> {
        let path = draft::first_free(|copy| draft::video_name(song, copy));
        let destination = Destination::claim(&path, &Overwrite::default())?;
        let cut = Cut::whole(track.analysis.duration);
        let frames = format.rate().frames_in(cut.shown.clone());
        let sound = track.soundtrack(format.rate(), &frames, 0.0);
        // One encoder leaves the window some of the processor.
        let sharing = Sharing { part: None, jobs: Some(NonZero::<usize>::MIN), reuses: true };
        let export = Export { format, encoding, frames, sound: Some(sound), sharing };
        let (progress, cancel) = (Arc::<Mutex<Progress>>::default(), Cancel::default());
        let (told, cancelled) = (progress.clone(), cancel.clone());
        let thread = thread::spawn(move || {
            // A device of its own, so that the window's frames do not queue behind the video's.
            let (gpu, film) = (Gpu::headless()?, SongFilm::new(&studio, &track, &scenes, &cut)?);
            let tell = |now| *told.lock().unwrap_or_else(PoisonError::into_inner) = now;
            export.run(&gpu, &film, destination, &cancelled, tell).map(drop)
        });
        Ok(Self { path, progress, started: Instant::now(), cancel, thread })
    }

    /// The share that is done, and the seconds that the rest should take.
    pub fn progress(&self) -> (f32, Option<f64>) {
        let Progress { drawn, to_draw, .. } =
            *self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let share = drawn as f64 / to_draw.max(1) as f64;
        let spent = self.started.elapsed().as_secs_f64();
        (share as f32, (share > 0.0 && spent > 3.0).then(|| spent * (1.0 - share) / share))
    }

    pub fn cancel(&self) {
        self.cancel.cancel();
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the end, and says how it went.
    pub fn finish(self) -> Result<String> {
        match self.thread.join().map_err(|_| anyhow!("the export failed"))? {
            Ok(()) => Ok(format!("Exported {}", self.path.display())),
            Err(_) if self.cancel.is_cancelled() => Ok("The export was cancelled".to_owned()),
            Err(error) => Err(error.context(format!("cannot export {}", self.path.display()))),
        }
    }
}
