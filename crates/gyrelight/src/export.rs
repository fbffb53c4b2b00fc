//! The export: any film in, a video out.

mod heap;
mod lanes;
mod layout;
mod names;
mod shares;

use std::io::{self, Write};
use std::num::NonZero;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use blake3::Hasher;
use gyrelight_gpu::{Gpu, Picture, Pixels, Size, render_frames};
use gyrelight_media::{
    Assembly, Cache, Cancel, Destination, Encoding, OutputFile, Part, PartLabel, Segment,
    Soundtrack, VideoFormat, VideoWriter, ffmpeg_version,
};

use crate::console::{self, Meter};
use crate::track::build_stamp;
use lanes::Lanes;
pub use names::{claim, output_path};
use shares::Job;

/// Twelve hours at 240 frames a second.
const MAX_FRAMES: u64 = 12 * 3600 * 240;

/// Something whose frames can be drawn in any order, by several pictures at once.
pub trait Film: Sync {
    fn picture(&self, gpu: &Gpu) -> Result<Box<dyn Picture + '_>>;

    /// The times, in order, at which the frames start to depend on something else.
    fn seams(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Writes down what the frames at these times depend on, in the same way on every machine.
    fn describe(&self, seconds: &RangeInclusive<f64>, out: &mut Hasher) -> io::Result<()>;
}

/// How the work is shared out.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sharing {
    pub part: Option<Part>,
    /// How many encoders run side by side, if not as many as suit the machine.
    pub jobs: Option<NonZero<usize>>,
    /// Whether to take frames that an earlier render has encoded.
    pub reuses: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub drawn: u64,
    pub to_draw: u64,
    pub reused: u64,
}

/// Shows an export's progress in the terminal.
pub fn metered() -> impl FnMut(Progress) + Send {
    let mut meter = None;
    move |Progress { drawn, to_draw, reused }| match &mut meter {
        Some(meter) => Meter::update(meter, drawn),
        None => {
            if reused > 0 {
                let all = reused + to_draw;
                console::note(format_args!(
                    "reusing {reused} of {all} frames from an earlier render"
                ));
            }
            meter = Some(Meter::new(to_draw));
        }
    }
}

pub struct Export {
    pub format: VideoFormat,
    pub encoding: Encoding,
    /// The whole video's. Frame `n` shows the picture at `format.rate().time_of(n)`.
    pub frames: Range<u64>,
    pub sound: Option<Soundtrack>,
    pub sharing: Sharing,
}

impl Export {
    /// The frames that go into this file.
    pub fn own_frames(&self) -> Result<Range<u64>> {
        let count = self.frames.end.saturating_sub(self.frames.start);
        ensure!(
            count > 0,
            "there are no frames to render; choose a longer stretch or a higher rate"
        );
        ensure!(count <= MAX_FRAMES, "{count} frames are more than the limit of {MAX_FRAMES}");
        Ok(self.sharing.part.map_or(Ok(self.frames.clone()), |part| part.share(&self.frames))?)
    }

    /// Writes the video and returns its path, if it has one. `progress` hears of the start and of
    /// each frame. It prints nothing.
    pub fn run(
        self,
        gpu: &Gpu,
        film: &dyn Film,
        destination: Destination,
        cancel: &Cancel,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<Option<PathBuf>> {
        let frames = self.own_frames()?;
        gpu.check_size(self.size())?;
        if let Destination::Mp4(output) = destination {
            return self.encode(gpu, film, frames, output, cancel, &mut progress).map(Some);
        }
        let mut writer = VideoWriter::start(destination, self.format, &self.encoding, cancel)?;
        let mut state = Progress { to_draw: frames.end - frames.start, ..Progress::default() };
        progress(state);
        self.draw(gpu, &mut *film.picture(gpu)?, frames, |frame| {
            state.drawn += 1;
            progress(state);
            Ok(writer.write(frame)?)
        })?;
        Ok(writer.finish()?)
    }

    fn size(&self) -> Size {
        Size::new(self.format.width(), self.format.height())
    }

    fn draw(
        &self,
        gpu: &Gpu,
        picture: &mut dyn Picture,
        frames: impl Iterator<Item = u64>,
        mut sink: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let times: Vec<f64> = frames.map(|frame| self.format.rate().time_of(frame)).collect();
        render_frames(gpu, picture, self.size(), Pixels::Yuv420, &times, |frame| Ok(sink(frame)?))
            .map_err(|error| anyhow!(error))
    }

    fn encode(
        &self,
        gpu: &Gpu,
        film: &dyn Film,
        frames: Range<u64>,
        output: OutputFile,
        cancel: &Cancel,
        progress: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<PathBuf> {
        let Self { format, encoding, sound, sharing, .. } = self;
        sharing.part.map(|part| part.may_replace(output.path())).transpose()?;
        let stop = cancel.child();
        let mut assembly = Assembly::new(output, *format, encoding, Some(Cache::segments()), &stop);
        // AAC cannot be cut and joined without a click, so the first part carries all of the sound.
        let has_sound = sharing.part.is_none_or(|part| part.number == 1);
        sound
            .iter()
            .filter(|_| has_sound)
            .for_each(|sound| assembly.add_sound(sound.clone(), sharing.reuses));

        let count = sharing.jobs.map_or_else(|| encoding.side_by_side(), NonZero::get);
        let seams = film.seams().into_iter().map(|time| format.rate().frames_in(time..time).start);
        let gpu_name = gpu.adapter_info();
        let maker = (build_stamp(), gpu_name.name, gpu_name.driver_info, ffmpeg_version()?);
        let (mut segments, mut missing) = (Vec::new(), Vec::new());
        for frames in layout::segments(frames.clone(), seams, count) {
            stop.check()?;
            let key = self.digest(film, &frames, &maker)?;
            segments.push(Segment { key, frames: frames.end - frames.start });
            if !(sharing.reuses && assembly.recall(key)) {
                missing.push(Job { key, frames });
            }
        }
        let to_draw = missing.iter().map(Job::length).sum();
        let state = Progress { drawn: 0, to_draw, reused: frames.end - frames.start - to_draw };
        progress(state);
        Lanes { export: self, gpu, film, assembly: &assembly, count, stop: &stop }
            .run(&missing, state, progress)
            .map_err(|error| match assembly.output().leftover() {
                Some(folder) => {
                    anyhow!("{error:#}. {} keeps the finished frames", folder.display())
                }
                None => error,
            })?;

        let label = sharing.part.map(|part| self.label(film, part)).transpose()?;
        Ok(assembly.finish(&segments, label.as_ref())?)
    }

    fn label(&self, film: &dyn Film, part: Part) -> Result<PartLabel> {
        let rest = (env!("CARGO_PKG_VERSION"), self.sound.as_ref().map(Soundtrack::key));
        let (video, rate) = (self.digest(film, &self.frames, &rest)?, self.format.rate());
        Ok(PartLabel { part, all_frames: self.frames.end - self.frames.start, rate, video })
    }

    /// Stands for these frames as they are encoded, and for whatever `rest` adds.
    fn digest(
        &self,
        film: &dyn Film,
        frames: &Range<u64>,
        rest: &impl std::fmt::Debug,
    ) -> Result<blake3::Hash> {
        let (mut hasher, rate) = (Hasher::new(), self.format.rate());
        write!(hasher, "{:?}", (self.format, &self.encoding, frames, rest))?;
        film.describe(&(rate.time_of(frames.start)..=rate.time_of(frames.end - 1)), &mut hasher)?;
        Ok(hasher.finalize())
    }
}
