//! From any sound file to stereo at one rate.

use std::fmt;
use std::fs::File;
use std::io::Read;

use crate::ffmpeg::Ffmpeg;
use crate::process::Process;
use crate::report::{Channels, errors, warns};
use crate::sound::BLOCK_FRAMES;
use crate::{Cache, Cancel, MAX_HOURS, MediaError, Probe, Result, SAMPLE_RATE, Sound, SoundWriter};

/// Encoder delay and padding make a whole file look a little shorter than its header says.
const LENGTH_TOLERANCE_SECONDS: f64 = 0.25;

/// A warning: the file ends before it should, and the sound is the part that is there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CutShort {
    pub found_seconds: f64,
    pub declared_seconds: Option<f64>,
}

impl fmt::Display for CutShort {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "is cut short or damaged: using the {:.1} s that could be read",
            self.found_seconds
        )?;
        self.declared_seconds.map_or(Ok(()), |declared| write!(out, ", of {declared:.1} s"))
    }
}

impl Probe {
    /// Decodes the file's first sound stream from its start to its real end, whatever its header says.
    /// `hear` gets the samples as they come, unless the cache has this file's sound already.
    pub fn decode(
        &self,
        cache: &Cache,
        cancel: &Cancel,
        mut hear: impl FnMut(&[[f32; 2]]),
    ) -> Result<(Sound, Option<CutShort>)> {
        let no_sound = || MediaError::NoSound { path: self.path.clone() };
        let channels = self.summary.channels.as_ref().ok_or_else(no_sound)?;
        // A file's length is that of its longest track, and this one may stop sooner.
        let declared_seconds =
            self.duration().filter(|_| !self.summary.estimated && self.summary.tracks == 1);
        if self.is_too_long(cancel)? {
            return Err(MediaError::TooLong);
        }
        let (mut key, filter) = (blake3::Hasher::new(), downmix(channels));
        key.update(format!("sound by {} through {filter}", env!("CARGO_PKG_VERSION")).as_bytes());
        let key = File::open(&self.path).and_then(|file| Ok(key.update_reader(file)?.finalize()));
        let key = key.map_err(MediaError::reading(&self.path))?;
        if let Some(sound) = Sound::recall(cache, key.as_bytes()) {
            return Ok((sound, None));
        }
        let command = Ffmpeg::new()
            .input(&self.path)
            .words("-map 0:a:0 -ac 2")
            .option("-af", filter)
            .option("-ar", SAMPLE_RATE)
            .words("-flush_packets 0 -f f32le pipe:1");
        let mut process = Process::start(command, "decoding the sound", None, cancel)?;

        let mut writer = SoundWriter::in_cache(cache)?;
        let (mut bytes, mut block) = (Vec::new(), Vec::new());
        loop {
            bytes.clear();
            let wanted = (BLOCK_FRAMES * size_of::<[f32; 2]>()) as u64;
            let read = process.by_ref().take(wanted).read_to_end(&mut bytes);
            if read.map_err(|cause| process.broken(cause))? == 0 {
                break;
            }
            block.clear();
            block.extend(bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)));
            hear(writer.push(block.as_chunks().0)?);
        }
        let log = process.finish()?;
        let found_seconds = writer.sound.seconds();
        if found_seconds == 0.0 {
            return Err(no_sound());
        }

        let cut = match declared_seconds {
            Some(declared) => declared - found_seconds > LENGTH_TOLERANCE_SECONDS,
            None => ends_abruptly(&log),
        };
        // A file that is cut short is decoded each time, and so gets its warning each time.
        if !cut {
            writer.keep(cache, key.as_bytes()).ok();
        }
        Ok((writer.finish(), cut.then_some(CutShort { found_seconds, declared_seconds })))
    }

    fn is_too_long(&self, cancel: &Cancel) -> Result<bool> {
        let limit = MAX_HOURS * 3600;
        match self.duration().map(|seconds| seconds > f64::from(limit)) {
            Some(false) => return Ok(false),
            Some(true) if !self.summary.estimated => return Ok(true),
            _ => {}
        }
        // Looking for a packet past the limit is far quicker than decoding up to it.
        let command = Ffmpeg::new().input(&self.path).option("-ss", limit);
        let command = command.words("-map 0:a:0 -c copy -frames:a 1 -f data pipe:1");
        match Process::output(command, "measuring the sound", cancel) {
            Ok((packet, _)) => Ok(!packet.is_empty()),
            // The search is silent and may be slow. Decoding meets the limit, or the damage, too.
            Err(MediaError::Stalled { .. } | MediaError::Ffmpeg { .. }) => Ok(false),
            Err(other) => Err(other),
        }
    }
}

fn ends_abruptly(log: &str) -> bool {
    // A WAV that was written to a pipe also ends in mid-packet, but it never knew its size.
    (warns(log, "Packet corrupt") && !warns(log, "maximum wav data size"))
        || errors(log)
            .any(|it| it.starts_with("File ended prematurely") || it.ends_with("partial file"))
}

/// The filter that makes two channels of these. Sums are scaled so that they cannot clip.
fn downmix(channels: &Channels) -> String {
    match channels {
        // ffmpeg's own upmix lowers mono by 3 dB. Naming both kinds serves a file that changes midway.
        // Some decoders, such as TTA's, do not say that one channel is the centre until `aformat` asks.
        Channels::MonoOrStereo => {
            "aformat=channel_layouts=mono|stereo,pan=stereo|FL<FL+FC|FR<FR+FC".into()
        }
        // Both sides are scaled alike, which keeps the centre in the middle.
        Channels::Panned(gains) => {
            let sum = |side: usize| gains.iter().map(|gain| gain[side]).sum::<f32>();
            let [left, right] = [0, 1].map(|side| {
                let shares = gains.iter().map(|gain| gain[side] / sum(0).max(sum(1)));
                let terms = shares.enumerate().map(|(index, share)| format!("{share}*c{index}"));
                terms.collect::<Vec<_>>().join("+")
            });
            format!("pan=stereo|c0={left}|c1={right}")
        }
        Channels::Surround => "aresample=rematrix_maxval=1".into(),
    }
}
