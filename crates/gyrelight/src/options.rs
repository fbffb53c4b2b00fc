//! Options that mean the same to every command.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use gyrelight_gpu::Size;
use gyrelight_media::{Encoding, MediaError, Part, same_file};

use crate::export::Sharing;

/// No current adapter has larger textures.
const MAX_SIDE: u32 = 16_384;

/// Keeps `--force` off the inputs that other files name, which are not known when `output` is claimed.
pub fn spare(inputs: impl IntoIterator<Item = PathBuf>, output: &Path) -> Result<(), MediaError> {
    let is_input = inputs.into_iter().any(|input| same_file(&input, output));
    if is_input { Err(MediaError::IsInput { path: output.into() }) } else { Ok(()) }
}

pub fn parse_size(text: &str) -> Result<Size, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides
        .map(|(width, height)| Size::new(width, height))
        .ok_or_else(|| format!("write a size as in 1920x1080, with each side from 1 to {MAX_SIDE}"))
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Encoding")]
pub struct EncodingArgs {
    /// ffmpeg's name for the video encoder; `gyrelight doctor` lists those that work
    #[arg(long, value_name = "NAME", default_value_t = Encoding::default().encoder)]
    encoder: String,
    /// From 0 to 51, on x264's CRF scale: lower is better and larger
    #[arg(long, visible_alias = "crf", value_name = "N", default_value_t = Encoding::default().quality)]
    quality: u8,
    /// The encoder's speed preset [default: veryfast, for x264 and x265]
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
}

impl EncodingArgs {
    pub fn encoding(&self) -> Encoding {
        let Self { encoder, quality, preset } = self.clone();
        Encoding { encoder, quality, preset }
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Encoding")]
pub struct SharingArgs {
    /// Render only this share of the frames, as in 2/8, for `gyrelight join`
    #[arg(long, value_name = "K/N")]
    pub part: Option<Part>,
    /// How many encoders run side by side [default: one for every four cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: Option<u8>,
}

impl SharingArgs {
    pub fn sharing(&self, reuses: bool) -> Sharing {
        let jobs = self.jobs.and_then(|jobs| NonZero::new(jobs.into()));
        Sharing { part: self.part, jobs, reuses }
    }
}
