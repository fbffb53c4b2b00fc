//! The three runs of ffmpeg that make an MP4 file.
//!
//! The picture and the sound are encoded into files of their own, and then joined without
//! re-encoding. So each ffmpeg has one pipe to read, and the sound never holds up a frame.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::encoding::COLOUR_TAGS;
use crate::ffmpeg::Ffmpeg;
use crate::process::Process;
use crate::{
    Cancel, Encoding, FrameRate, MediaError, OutputFile, Result, SAMPLE_RATE, Sound, Tags,
    VideoFormat, index, report,
};

const SOUND_CODEC: &str = "-c:a aac -b:a 256k";
const AAC_PACKET_SAMPLES: u64 = 1024;
const TAG_CHARACTERS: usize = 500;
/// The most that an MP4's index takes: for its headers and tags, and for each frame or sound packet.
const INDEX_BYTES: (u64, u64) = (8192, 48);
const WRITE_ERRORS: [&str; 4] =
    ["Error writing", "Error closing", "Error muxing", "av_interleaved_write_frame"];

/// A stretch of sound to go with a video, from its first frame on.
#[derive(Clone, Debug)]
pub struct Soundtrack {
    pub sound: Sound,
    pub samples: Range<u64>,
    /// For a stretch that stops in mid-song.
    pub fade_out_seconds: f64,
    pub tags: Tags,
}

impl Soundtrack {
    /// Stands for everything in the encoded sound.
    pub fn key(&self) -> blake3::Hash {
        let Self { sound, samples, fade_out_seconds, tags } = self;
        let all = (SOUND_CODEC, sound.digest(), samples, fade_out_seconds, tags);
        blake3::hash(format!("{all:?}").as_bytes())
    }

    pub(crate) fn encode(self, path: &Path, cancel: &Cancel) -> Result<()> {
        let Self { sound, samples, fade_out_seconds, tags } = self;
        let mut command =
            Ffmpeg::new().words("-f f32le -ac 2").option("-ar", SAMPLE_RATE).words("-i pipe:0");
        if fade_out_seconds > 0.0 {
            let seconds = (samples.end - samples.start) as f64 / f64::from(SAMPLE_RATE);
            let fade = fade_out_seconds.min(seconds);
            command =
                command.option("-af", format!("afade=t=out:st={:.4}:d={fade:.4}", seconds - fade));
        }
        for (name, value) in [("title", tags.title), ("artist", tags.artist)] {
            if let Some(value) = value {
                command = command.option("-metadata", format!("{name}={value:.TAG_CHARACTERS$}"));
            }
        }
        // MP4 records the encoder's delay in an edit list. A bare AAC stream would play 21 ms late.
        let command = command.words(SOUND_CODEC).words("-f mp4").output(path);
        let mut process = Process::start(command, "encoding the sound", Some(path), cancel)?;
        let packets = (samples.end - samples.start) / AAC_PACKET_SAMPLES;
        sound.stream(samples, |block| process.send(bytemuck::cast_slice(block)))?;
        finish_writing(&mut process, path, packets)
    }
}

/// Encodes frames into a file with no sound.
pub(crate) struct PictureEncoder {
    process: Process,
    encoder: String,
    format: VideoFormat,
    path: PathBuf,
    pub frames: u64,
}

impl PictureEncoder {
    /// It is one of `encoders` that share the processor.
    pub fn start(
        path: PathBuf,
        format: VideoFormat,
        encoding: &Encoding,
        encoders: usize,
        cancel: &Cancel,
    ) -> Result<Self> {
        let command = Ffmpeg::new()
            .words("-f rawvideo -pixel_format yuv420p")
            .option("-video_size", format!("{}x{}", format.width(), format.height()))
            .option("-framerate", format.rate())
            .words(COLOUR_TAGS)
            .words("-i pipe:0");
        // Unflushed, the file would not grow for a long time, and that would look like a stall.
        let command =
            encoding.apply(command, encoders)?.words("-flush_packets 1 -f mp4").output(&path);
        let process = Process::start(command, "encoding the picture", Some(&path), cancel)?;
        Ok(Self { process, encoder: encoding.encoder.clone(), format, path, frames: 0 })
    }

    pub fn write(&mut self, frame: &[u8]) -> Result<()> {
        self.format.check_frame(frame)?;
        self.frames += 1;
        self.process.send(frame).map_err(|error| self.explain(error))
    }

    pub fn finish(&mut self) -> Result<()> {
        finish_writing(&mut self.process, &self.path, self.frames)
            .map_err(|error| self.explain(error))
    }

    /// ffmpeg writes a header as soon as the encoder has started, so no header means that it did not.
    fn explain(&self, error: MediaError) -> MediaError {
        let started = fs::metadata(&self.path).is_ok_and(|file| file.len() > 0);
        match error {
            MediaError::Ffmpeg { cause, .. } if !started => {
                // ffmpeg knows an encoder's options only if it has the encoder, and checks them first.
                let is_missing =
                    ["Unrecognized option", "Unknown encoder"].iter().any(|it| cause.contains(it));
                let cause =
                    if is_missing { "this ffmpeg was built without it".into() } else { cause };
                MediaError::Encoder { encoder: self.encoder.clone(), cause }
            }
            other => other,
        }
    }
}

/// Encoded frames, in a file among the output's scratch files.
pub(crate) struct Stretch {
    pub file: PathBuf,
    pub frames: u64,
}

/// Writes the draft of `output`. `sound` is a scratch file that has the tags too, if it has any
/// sound, and the frames that it lasts.
pub(crate) fn join(
    stretches: &[Stretch],
    rate: FrameRate,
    sound: Option<(&Path, u64)>,
    output: &OutputFile,
    cancel: &Cancel,
) -> Result<()> {
    // The list's syntax and URLs cannot carry every folder's name, so ffmpeg runs in that folder.
    let name = |path: &Path| PathBuf::from(path.file_name().unwrap_or_default());
    let microseconds = |frame| (rate.time_of(frame) * 1e6).round();
    // Only the picture is taken: a first part's sound starts early, and would delay the frames.
    let (mut list, mut frames) = (String::from("stream\nexact_stream_id 1\n"), 0);
    for stretch in stretches {
        // A file's own length is rounded to a millisecond, which would jolt the frames after it.
        let length = microseconds(frames + stretch.frames) - microseconds(frames);
        list += &format!("file {}\nduration {length}us\n", name(&stretch.file).display());
        frames += stretch.frames;
    }
    let (list_file, draft) = (output.scratch("list"), output.draft());
    fs::write(&list_file, list).map_err(MediaError::writing(output.path()))?;

    let mut command = Ffmpeg::within(draft.parent().unwrap_or(&draft))
        .words("-protocol_whitelist file -format_whitelist concat,mov -f concat");
    // ffmpeg would spend most of its time decoding each file's first frame, to learn what H.264's
    // headers say anyway.
    if stretches.iter().all(|stretch| index::is_h264(&stretch.file)) {
        command = command.words("-codec_whitelist none");
    }
    command = command.option("-i", name(&list_file).display());
    let mut packets = frames;
    if let Some((file, frames)) = sound {
        command = command.input(&name(file)).words("-map 0:v -map 1:a? -map_metadata 1");
        packets += rate.sample_of(frames) / AAC_PACKET_SAMPLES;
    }
    // With its index in front, a video plays while it downloads. Leaving room for the index saves
    // the second pass over the file that `faststart` takes.
    let command = (command.words("-c copy -f mp4"))
        .option("-moov_size", INDEX_BYTES.0 + INDEX_BYTES.1 * packets)
        .output(&name(&draft));
    let mut process = Process::start(command, "writing the video", Some(&draft), cancel)?;
    finish_writing(&mut process, &draft, frames)
}

/// Waits for ffmpeg, and checks that its file holds at least `packets`.
fn finish_writing(process: &mut Process, file: &Path, packets: u64) -> Result<()> {
    // ffmpeg 5 can log a failed write and still exit with success. Other errors are then harmless:
    // drivers and hardware encoders log them about settings that they can do without.
    let is_of_file = |error: &&str| WRITE_ERRORS.iter().any(|start| error.starts_with(start));
    if let Some(error) = report::errors(&process.finish()?).find(is_of_file) {
        return Err(process.failed(error.into()));
    }
    match index::packet_count(file).unwrap_or(0) {
        found if found >= packets => Ok(()),
        found => Err(process.failed(format!("it ended early, with {found} of {packets} frames"))),
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn after_a_successful_exit_only_an_error_about_the_file_counts() {
        let finish = |log: &str| {
            let mut command = Command::new("sh");
            command.args(["-c", "echo \"$0\" >&2", log]);
            let mut process = Process::start(Ffmpeg(command), "testing", None, &Cancel::default())?;
            finish_writing(&mut process, Path::new(""), 0)
        };
        let harmless = "[AVHWDeviceContext @ 0x1] [error] libva: init failed\n\
            [h264_videotoolbox @ 0x2] [error] Error setting profile/level property: -12900\n";
        finish(harmless).unwrap();
        let error =
            finish(&format!("{harmless}[error] Error writing trailer of a: Input/output error"));
        assert!(error.unwrap_err().to_string().contains("Input/output error"));
    }
}
