//! Reads what ffmpeg prints: its log, its summary of an input, and ffmetadata.
//!
//! A song's tags and its file's name are printed too, so a line counts only by how it starts. That
//! rules out accidents, and no more: a line end in a tag's key or in the name is printed as it is, so a
//! file can forge any line. Nothing read here may do worse than misdescribe that file.

use std::collections::BTreeMap;

const TAG_CHARACTERS: usize = 500;
/// The most that ffmpeg's `pan` filter takes.
const MOST_CHANNELS: usize = 64;
/// Two speakers at this gain are as loud as one.
const CENTRE_GAIN: f32 = 0.7;
/// These may give the time at which they end as their duration.
const COUNTED_FROM_ZERO: [&str; 4] = ["asf", "matroska", "mov", "nut"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    pub title: Option<String>,
    pub artist: Option<String>,
}

impl Tags {
    /// ffmetadata ends an entry at a line end, and puts a backslash before any character that is
    /// to be taken literally. Each tag comes out as one line.
    pub(crate) fn from_ffmetadata(text: &str) -> Self {
        let (mut plain, mut characters) = (String::new(), text.chars());
        while let Some(character) = characters.next() {
            let literal = if character == '\\' { characters.next() } else { Some(character) };
            let is_kept = |literal: &char| !literal.is_control() || character == '\n';
            plain.push(literal.filter(is_kept).unwrap_or(' '));
        }
        let tag = |name: &str| {
            let mut entries = plain.lines().filter_map(|entry| entry.split_once('='));
            let (_, value) = entries.find(|(key, _)| key.eq_ignore_ascii_case(name))?;
            Some(value.trim().chars().take(TAG_CHARACTERS).collect::<String>())
                .filter(|text| !text.is_empty())
        };
        Self { title: tag("title"), artist: tag("artist").or_else(|| tag("album_artist")) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Channels {
    MonoOrStereo,
    /// A layout that ffmpeg has a name for and can mix down, such as 5.1.
    Surround,
    /// The gain to the left and to the right of each of 1 to [`MOST_CHANNELS`]. Neither side is silent.
    Panned(Vec<[f32; 2]>),
}

impl Channels {
    /// From ffmpeg's name for them: `stereo`, `5.1(side)`, `9 channels`, `3 channels (FL+FC+SR)`.
    fn named(layout: &str) -> Self {
        let (count, speakers) = layout.split_once(" channels").unwrap_or_default();
        match (layout, count.parse()) {
            ("mono" | "stereo", _) => Self::MonoOrStereo,
            // ffmpeg cannot mix these down, but their first channel hears all directions alike.
            _ if layout.starts_with("ambisonic") => Self::Panned(vec![[1.0; 2]]),
            // ffmpeg refuses to mix channels that have no place, or a speaker with no mirror image.
            (_, Ok(count @ 1..=MOST_CHANNELS)) => {
                let mut speakers = speakers.trim_matches([' ', '(', ')']).split('+');
                let gains: Vec<_> = (0..count)
                    .map(|index| gains(speakers.next().unwrap_or_default(), index))
                    .collect();
                let is_heard = |side: usize| gains.iter().any(|gain| gain[side] > 0.0);
                Self::Panned(if is_heard(0) && is_heard(1) { gains } else { vec![[1.0; 2]; count] })
            }
            _ => Self::Surround,
        }
    }
}

/// A speaker's name ends in its side, and may have a label after it, as in `TFL@ceiling`.
fn gains(speaker: &str, index: usize) -> [f32; 2] {
    let (left, right) = ([1.0, 0.0], [0.0, 1.0]);
    match speaker.split('@').next().unwrap_or_default().as_bytes() {
        [.., b'L'] | b"FLC" => left,
        [.., b'R'] | b"FRC" => right,
        [.., b'C'] => [CENTRE_GAIN; 2],
        b"LFE" | b"LFE2" => [0.0; 2],
        // Channels with no place are dealt to left and right in turn.
        _ => [left, right][index % 2],
    }
}

/// What ffmpeg logs about its first input.
#[derive(Debug, PartialEq)]
pub(crate) struct Summary {
    /// The first of ffmpeg's names for it, such as `mov` or `mpegts`.
    pub container: String,
    /// The length of the longest stream.
    pub seconds: Option<f64>,
    /// The container has no length of its own, and `seconds` is a guess from the bit rate.
    pub estimated: bool,
    /// How many streams of sound, video and subtitles there are.
    pub tracks: usize,
    /// Those of the first sound stream.
    pub channels: Option<Channels>,
    pub has_video: bool,
    pub cover_stream: Option<usize>,
}

impl Summary {
    pub fn from_log(log: &str) -> Self {
        // The file's tags stand before its duration, and again in the summary of the output.
        let input = log.split("\n[info] Output #0").next().unwrap_or(log);
        let (head, body) = input.rsplit_once("[info]   Duration: ").unwrap_or_default();
        let container = field(head, "[info] Input #0, ").unwrap_or_default();
        let times = body.lines().next().unwrap_or_default();
        let end = field(times, "").and_then(clock_seconds);
        let start = field(times, "start: ").and_then(clock_seconds);
        let start =
            start.filter(|&start| COUNTED_FROM_ZERO.contains(&container) && Some(start) < end);

        // Streams in a group, such as a picture with a timecode, come first and are indented more.
        let streams: BTreeMap<usize, &str> = (body.lines())
            .filter_map(|line| {
                let line = line.strip_prefix("[info]   ")?;
                let stream = line.strip_prefix("  ").unwrap_or(line).strip_prefix("Stream #0:")?;
                Some((stream.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?, stream))
            })
            .collect();
        let is_cover = |stream: &str| stream.contains("(attached pic)");
        let tracks = |kind| streams.values().filter(move |it| it.contains(kind) && !is_cover(it));
        let (sound, video) = (": Audio: ", ": Video: ");
        Self {
            container: container.into(),
            seconds: end.map(|end| end - start.unwrap_or(0.0)),
            estimated: warns(log, "Estimating duration from bitrate"),
            tracks: [sound, video, ": Subtitle: "].into_iter().flat_map(tracks).count(),
            channels: (tracks(sound).next())
                .map(|stream| Channels::named(field(stream, " Hz, ").unwrap_or_default())),
            has_video: tracks(video).next().is_some(),
            cover_stream: streams.iter().find(|(_, it)| is_cover(it)).map(|(&index, _)| index),
        }
    }
}

/// The text between `label` and the next comma.
fn field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.split_once(label)?.1.split(',').next()
}

/// From `01:02:03.50` or `3.5`.
fn clock_seconds(text: &str) -> Option<f64> {
    let sum = |sum, part: &str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
    text.split(':').try_fold(0.0, sum).filter(|seconds| (0.0..f64::INFINITY).contains(seconds))
}

/// The messages at error level or worse, but for those about the decoders that a join withholds.
pub(crate) fn errors(log: &str) -> impl Iterator<Item = &str> {
    messages(log, &["error", "fatal", "panic"])
        .filter(|it| !it.ends_with("not on whitelist 'none'"))
}

pub(crate) fn warns(log: &str, words: &str) -> bool {
    messages(log, &["warning"]).any(|message| message.contains(words))
}

/// A line is `[level] message`, after a `[name @ address]` for each part of ffmpeg that spoke.
fn messages<'a>(log: &'a str, levels: &'static [&str]) -> impl Iterator<Item = &'a str> {
    log.lines().filter_map(|mut line| {
        loop {
            let (tag, rest) = line.strip_prefix('[')?.split_once("] ")?;
            if !tag.contains(" @ ") {
                return levels.contains(&tag).then(|| rest.trim().trim_end_matches('.'));
            }
            line = rest;
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_tag_inside_another_tags_value_is_only_text() {
        let text = ";FFMETADATA1\ncomment=one\\\ntitle\\=wrong\nTITLE=a\\=b\\;\\\\ \u{1b}c\\\nd\n";
        let expected = Tags { title: Some("a=b;\\  c d".into()), artist: None };
        assert_eq!(Tags::from_ffmetadata(text), expected);
    }

    #[test]
    fn ordinary_tags_in_the_log_are_neither_errors_nor_streams() {
        let log = "[mp3 @ 0x1] [warning] Estimating duration from bitrate, this may be inaccurate\n\
            [info] Input #0, mp3, from 'a.mp3':\n\
            [info]     title           : Packet corrupt\n\
            \x20                   : [error] No space left on device\n\
            [info]     Stream #0:7     : Audio: x, 1 Hz, mono\n\
            [info]   Duration: 01:02:03.50, start: 0.000000, bitrate: 128 kb/s\n\
            [info]   Stream #0:0: Audio: pcm_s16le, 44100 Hz, 3 channels, s16\n\
            [info]   Stream #0:1[0x0]: Video: png, rgb24(pc), 64x64, 90k tbr (attached pic)\n\
            [info] Output #0, ffmetadata, to 'pipe:1':\n\
            [info]     Stream #0:7     : Audio: x, 1 Hz, mono\n\
            [aist#0:0/mp3 @ 0x2] [dec:mp3float @ 0x3] [error] Header missing.\n";
        let expected = Summary {
            container: "mp3".into(),
            seconds: Some(3723.5),
            tracks: 1,
            estimated: true,
            channels: Some(Channels::Panned(vec![[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]])),
            has_video: false,
            cover_stream: Some(1),
        };
        assert_eq!(Summary::from_log(log), expected);
        assert_eq!(errors(log).collect::<Vec<_>>(), ["Header missing"]);
        assert!(!warns(log, "Packet corrupt"));
    }

    #[test]
    fn streams_in_a_group_are_found_and_the_first_is_the_lowest_numbered() {
        let log = "[info]   Duration: 00:00:04.00, start: 0.000000, bitrate: 48 kb/s\n\
            [info]   Stream group #0:0[0x4]: Track Reference:\n\
            [info]     Stream #0:0[0x1]: Video: h264, yuv420p, 64x64\n\
            [info]     Stream #0:2[0x3]: Audio: aac, 44100 Hz, 5.1, fltp\n\
            [info]   Stream #0:1[0x2]: Audio: aac, 44100 Hz, mono, fltp\n";
        let Summary { has_video, channels, tracks, .. } = Summary::from_log(log);
        assert_eq!((has_video, channels, tracks), (true, Some(Channels::MonoOrStereo), 3));
    }

    #[test]
    fn listed_speakers_go_to_their_own_sides_and_neither_side_is_silent() {
        let (left, right, both) = ([1.0, 0.0], [0.0, 1.0], [1.0; 2]);
        for (layout, gains) in [
            ("5 channels (FRC+TFL@up+BC+LFE+UNK)", vec![right, left, [0.7; 2], [0.0; 2], left]),
            ("1 channels (FL)", vec![both]),
            ("1 channels (LFE)", vec![both]),
            ("ambisonic 1", vec![both]),
        ] {
            assert_eq!(Channels::named(layout), Channels::Panned(gains), "{layout}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_title_reads_back_whatever_stands_before_it(
            comment in "(title=|[=;#\\\\\n a-z]){0,12}",
            title in "[a-zé夜][=;#\\\\\n a-z]{0,20}[a-z]",
        ) {
            let escaped = |text: &str| {
                let special = ["\\", "=", ";", "#", "\n"];
                special.iter().fold(text.to_owned(), |text, it| text.replace(it, &format!("\\{it}")))
            };
            let text = format!("comment={}\ntitle={}\n", escaped(&comment), escaped(&title));
            prop_assert_eq!(Tags::from_ffmetadata(&text).title, Some(title.replace('\n', " ")));
        }
    }
}
