//! The choice of video encoder, and its settings in ffmpeg's terms.

use std::num::NonZero;

use crate::ffmpeg::Ffmpeg;
use crate::{MediaError, Result};

/// The frames are converted already. These options only say how, and convert nothing.
pub(crate) const COLOUR_TAGS: &str = "-color_range tv -colorspace bt709 -color_primaries bt709 \
    -color_trc bt709 -chroma_sample_location center";

/// ffmpeg ignores `-crf` for any other, or refuses it if it has none of these.
const TAKE_CRF: [&str; 7] =
    ["libx264", "libx264rgb", "libx265", "libvpx-vp9", "libaom-av1", "libsvtav1", "libxeve"];

/// With more to each, cores stand idle: one thread reads and looks ahead for a whole x264.
const CORES_PER_ENCODER: usize = 3;
const MOST_ENCODERS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// ffmpeg's name for the encoder.
    pub encoder: String,
    /// On x264's CRF scale: lower is better and larger.
    pub quality: u8,
    /// The encoder's own name for a trade of speed against size.
    pub preset: Option<String>,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { encoder: "libx264".into(), quality: 18, preset: None }
    }
}

impl Encoding {
    /// The encoders that `doctor` tries. Any other that ffmpeg has may be named too.
    pub const KNOWN: [&str; 7] = [
        "libx264",
        "libx265",
        "h264_nvenc",
        "h264_qsv",
        "h264_vaapi",
        "h264_amf",
        "h264_videotoolbox",
    ];

    /// How many of these encoders it takes to fill this machine. A card allows only a few sessions,
    /// and one of them fills it.
    pub fn side_by_side(&self) -> usize {
        let is_software = self.encoder.starts_with("lib");
        if is_software { cores().div_ceil(CORES_PER_ENCODER).min(MOST_ENCODERS) } else { 1 }
    }

    /// `encoders` share the processor.
    pub(crate) fn apply(&self, command: Ffmpeg, encoders: usize) -> Result<Ffmpeg> {
        let (encoder, quality) = (self.encoder.as_str(), self.quality);
        let is_h264 = encoder == "libx264" || encoder.starts_with("h264");
        let is_hevc = encoder == "libx265" || encoder.starts_with("hevc");
        let worst = if is_h264 || is_hevc { 51 } else { 63 };
        if quality > worst {
            return Err(MediaError::Quality { encoder: encoder.into(), quality, worst });
        }

        let command = command.option("-c:v", encoder).words(COLOUR_TAGS);
        // Each family of hardware encoders has its own name for constant quality. Most take 0 for "unset".
        let mut command = match encoder.rsplit('_').next() {
            Some("nvenc") => command.words("-rc vbr -b:v 0").option("-cq", quality.max(1)),
            Some("qsv") => command.option("-global_quality", quality.max(1)),
            Some("vaapi") => command
                .words("-init_hw_device vaapi=gpu -filter_hw_device gpu -vf format=nv12,hwupload")
                .option("-qp", quality.max(1)),
            Some("amf") => {
                command.words("-rc cqp").option("-qp_i", quality).option("-qp_p", quality)
            }
            Some("videotoolbox") => {
                command.option("-q:v", 100 - 99 * u32::from(quality) / u32::from(worst))
            }
            _ if TAKE_CRF.contains(&encoder) => command.option("-crf", quality),
            _ if quality == Self::default().quality => command,
            _ => return Err(MediaError::NoQuality { encoder: encoder.into() }),
        };
        // The High profile has no lossless mode, and other encoders may have no name for it.
        let is_lossless = encoder == "libx264" && quality == 0;
        if is_h264 && Self::KNOWN.contains(&encoder) && !is_lossless {
            command = command.words("-profile:v high");
        } else if is_hevc {
            // Apple's players refuse HEVC under ffmpeg's default tag.
            command = command.words("-tag:v hvc1");
        }
        // Each thread holds frames. Twice a fair share of x264's default still fills the gaps.
        if encoder == "libx264" && encoders > 2 {
            command = command.option("-threads", (3 * cores()).div_ceil(encoders));
        }
        let usual_preset = matches!(encoder, "libx264" | "libx265").then_some("veryfast");
        Ok(match self.preset.as_deref().or(usual_preset) {
            Some(preset) => command.option("-preset", preset),
            None => command,
        })
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoder_gets_only_settings_that_it_understands() {
        let arguments = |encoder: &str, quality| {
            let encoding = Encoding { encoder: encoder.into(), quality, preset: None };
            encoding
                .apply(Ffmpeg::new(), 1)
                .map(|command| format!("{:?}", command.0).replace('"', ""))
        };
        for (encoder, quality, ending) in [
            ("libx264", 0, "-crf 0 -preset veryfast"),
            ("h264_nvenc", 0, "-cq 1 -profile:v high"),
            ("h264_qsv", 0, "-global_quality 1 -profile:v high"),
            ("h264_vaapi", 0, "-qp 1 -profile:v high"),
            ("h264_v4l2m2m", 18, "-chroma_sample_location center"),
        ] {
            let arguments = arguments(encoder, quality).unwrap();
            assert!(arguments.ends_with(ending), "{arguments}");
        }
        assert!(matches!(arguments("mpeg4", 10), Err(MediaError::NoQuality { .. })));
    }
}
