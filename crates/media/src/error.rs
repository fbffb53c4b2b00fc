//! What can go wrong, each with its cause and its remedy.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use crate::ffmpeg::{PROGRAM_VARIABLE, STALL_VARIABLE};
use crate::sound::MAX_HOURS;

pub type Result<T> = std::result::Result<T, MediaError>;

#[derive(Debug, thiserror::Error)]
pub enum MediaError {
    #[error("interrupted")]
    Cancelled,
    #[error("cannot run {program}: {cause}. Install ffmpeg, or set {PROGRAM_VARIABLE} to its path")]
    NoFfmpeg { program: PathBuf, cause: io::Error },
    #[error("ffmpeg failed while {task}: {cause}")]
    Ffmpeg { task: &'static str, cause: String },
    #[error("ffmpeg ended with {status} while {task}, and gave no reason")]
    Died { task: &'static str, status: ExitStatus },
    #[error(
        "ffmpeg stalled for {seconds} s while {task} and was stopped. If it is only slow, raise {STALL_VARIABLE}"
    )]
    Stalled { task: &'static str, seconds: u32 },
    #[error(
        "the encoder {encoder} would not start: {cause}. `gyrelight doctor` lists the encoders that work here"
    )]
    Encoder { encoder: String, cause: String },
    #[error("quality {quality} is past the limit of {encoder}, {worst}; lower is better")]
    Quality { encoder: String, quality: u8, worst: u8 },
    #[error("{encoder} has no constant-quality setting; leave out --quality, or use libx264")]
    NoQuality { encoder: String },
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    #[error("the disk is full at {path}; a video needs twice its size free while it is written")]
    DiskFull { path: PathBuf },
    #[error("{path} is not a regular file; name a file, not a folder, a pipe or a device")]
    NotAFile { path: PathBuf },
    #[error("{path} is empty")]
    Empty { path: PathBuf },
    #[error("{path} is not a sound or video file that ffmpeg can read ({cause})")]
    NotMedia { path: PathBuf, cause: String },
    #[error("{path} holds no sound; name a song, such as an MP3, FLAC, WAV, Ogg or M4A file")]
    NoSound { path: PathBuf },
    #[error("the sound lasts longer than the limit of {MAX_HOURS} hours; cut it into parts")]
    TooLong,
    #[error("{path} is larger than the limit of {limit_mib} MiB for a text file")]
    TextTooLarge { path: PathBuf, limit_mib: u64 },
    #[error("{path} is not UTF-8, so a change would spoil its other letters; save it as UTF-8")]
    NotUtf8 { path: PathBuf },
    #[error("{path} already exists; pass --force to replace it, or choose another name with -o")]
    Exists { path: PathBuf },
    #[error("{path} is one of the inputs and is never replaced; choose another name with -o")]
    IsInput { path: PathBuf },
    #[error("another render is writing {path}; wait for it, or choose another name with -o")]
    Busy { path: PathBuf },
    #[error("cannot tell which kind of video {path} should be; end its name in .mp4, .mov or .y4m")]
    Container { path: PathBuf },
    #[error("a video's width and height must be even, not {width}x{height}; try {}x{}", width + width % 2, height + height % 2)]
    OddSize { width: u32, height: u32 },
    #[error("{width}x{height} is smaller than the smallest video, 64x36 or 36x64")]
    TooSmall { width: u32, height: u32 },
    #[error(transparent)]
    Part(#[from] crate::PartError),
    #[error("a frame of this video has {expected} bytes, not {found}")]
    FrameLength { expected: usize, found: usize },
    #[error("{text:?} is not a frame rate from 1 to {highest}, such as 60, 29.97 or 30000/1001")]
    Rate { text: String, highest: u32 },
}

impl MediaError {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::StorageFull => Self::DiskFull { path: path.to_owned() },
            _ => Self::Write { path: path.to_owned(), cause },
        }
    }
}
