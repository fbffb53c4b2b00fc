//! What a media file says about itself: its length, channels, tags and pictures.
//!
//! Some builds of ffmpeg come without ffprobe, so this reads ffmpeg's own summary of its input.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbaImage};

use crate::ffmpeg::Ffmpeg;
use crate::process::Process;
use crate::report::{Summary, Tags};
use crate::{Cancel, MediaError, Result};

const COVER_SIDE: u32 = 2048;
/// More than usually lies between two key frames.
const RUN_UP_SECONDS: f64 = 15.0;

#[derive(Debug)]
pub struct Probe {
    pub(crate) path: PathBuf,
    pub tags: Tags,
    pub(crate) summary: Summary,
}

impl Probe {
    pub fn open(path: &Path, cancel: &Cancel) -> Result<Self> {
        let metadata = fs::metadata(path).map_err(MediaError::reading(path))?;
        if !metadata.is_file() {
            return Err(MediaError::NotAFile { path: path.into() });
        } else if metadata.len() == 0 {
            return Err(MediaError::Empty { path: path.into() });
        }
        let mut magic = [0; 4];
        File::open(path)
            .and_then(|mut file| file.read(&mut magic))
            .map_err(MediaError::reading(path))?;

        // Ogg keeps a song's tags on its first stream. Elsewhere a stream's title is like "Stereo".
        let command = Ffmpeg::new()
            .input(path)
            .option("-map_metadata", if &magic == b"OggS" { "0:s:0" } else { "0" })
            .words("-map_chapters -1 -f ffmetadata pipe:1");
        let (tags, log) =
            Process::output(command, "reading tags", cancel).map_err(|error| match error {
                MediaError::Ffmpeg { cause, .. } => {
                    let refused = cause.contains("not on whitelist");
                    let cause = if refused {
                        "only the usual containers are opened, and no playlist, picture or text"
                    } else {
                        &cause
                    };
                    MediaError::NotMedia {
                        path: path.into(),
                        cause: without_file_name(cause).into(),
                    }
                }
                other => other,
            })?;
        let tags = Tags::from_ffmetadata(&String::from_utf8_lossy(&tags));
        Ok(Self { path: path.into(), tags, summary: Summary::from_log(&log) })
    }

    /// The length that the container gives, in seconds.
    pub fn duration(&self) -> Option<f64> {
        self.summary.seconds
    }

    pub fn has_video(&self) -> bool {
        self.summary.has_video
    }

    /// The embedded cover art, if there is any that can be decoded.
    pub fn cover(&self, cancel: &Cancel) -> Result<Option<RgbaImage>> {
        let Some(stream) = self.summary.cover_stream else { return Ok(None) };
        let command = Ffmpeg::new().input(&self.path).option("-map", format!("0:{stream}"));
        match first_picture(command, "null", COVER_SIDE, cancel) {
            // A damaged picture does not stop the song, but an ffmpeg that dies or stalls does.
            Err(MediaError::Ffmpeg { .. }) => Ok(None),
            other => other,
        }
    }

    /// The video's first frame at or after `seconds`, if there is one, made to fit a square of `side`
    /// square pixels.
    pub fn picture_at(
        &self,
        seconds: f64,
        side: u32,
        cancel: &Cancel,
    ) -> Result<Option<RgbaImage>> {
        // These have no index, so a seek finds the next key frame instead of the one before.
        let is_unindexed = matches!(self.summary.container.as_str(), "mpegts" | "mpeg");
        let run_up = if is_unindexed { RUN_UP_SECONDS } else { 0.0 };
        // Times count from the file's start, since ffmpeg 7.0 miscounts them from a seek in MPEG-TS.
        let mut command = Ffmpeg::new().words("-copyts -start_at_zero");
        if seconds > run_up {
            command = command.option("-ss", format!("{:.4}", seconds - run_up));
        }
        let filter = format!("trim=start={seconds:.4},scale=iw*sar:ih");
        first_picture(command.input(&self.path).words("-map 0:V:0"), &filter, side, cancel)
    }
}

fn first_picture(
    command: Ffmpeg,
    filter: &str,
    side: u32,
    cancel: &Cancel,
) -> Result<Option<RgbaImage>> {
    let fit =
        format!("scale='min({side},iw)':'min({side},ih)':force_original_aspect_ratio=decrease");
    let command = command
        .option("-vf", format!("{filter},{fit}"))
        .words("-frames:v 1 -pix_fmt rgba -c:v png -compression_level 0 -f image2pipe pipe:1");
    let (png, _) = Process::output(command, "reading a picture", cancel)?;
    Ok(image::load_from_memory_with_format(&png, ImageFormat::Png).ok().map(Into::into))
}

/// ffmpeg puts the file's name before the reason or after it, and our message has it already.
fn without_file_name(message: &str) -> &str {
    let message = message.split("; Error opening input").next().unwrap_or(message);
    message.rsplit(": ").next().unwrap_or(message)
}
