//! Sound in, video out and safe output files, through ffmpeg.
//!
//! ffmpeg runs as a child process and is the one decoder and the one encoder. Every run of it can
//! be cancelled, is watched for stalls, and is killed when its owner is dropped.

mod assembly;
mod cache;
mod cancel;
mod decode;
mod encoding;
mod error;
mod ffmpeg;
#[cfg(target_os = "linux")]
mod handover;
mod index;
mod mp4;
mod output;
mod parts;
mod probe;
mod process;
mod rate;
mod report;
mod seal;
mod sound;
mod tether;
mod text;
mod video;
mod y4m;

pub use assembly::{Assembly, Segment, SegmentWriter};
pub use cache::Cache;
pub use cancel::Cancel;
pub use decode::CutShort;
pub use encoding::Encoding;
pub use error::{MediaError, Result};
pub use ffmpeg::ffmpeg_version;
pub use mp4::Soundtrack;
pub use output::{OutputFile, Overwrite, same_file};
pub use parts::{Part, PartError, PartLabel, Parts};
pub use probe::Probe;
pub use rate::FrameRate;
pub use report::Tags;
pub use sound::{MAX_HOURS, SAMPLE_RATE, Sound, SoundWriter};
pub use text::{read_bounded, read_names, read_text};
pub use video::{Destination, VideoFormat, VideoWriter};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
