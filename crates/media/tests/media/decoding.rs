use std::fs;

use gyrelight_media::{Cache, Cancel, MediaError, Probe, Sound};
use tempfile::tempdir;

use crate::{decode, ffmpeg, samples};

const TONE: &str = "-f lavfi -i aevalsrc=0.5*sin(2000*t):d=2";

fn peaks(samples: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|side| samples.iter().fold(0.0, |peak: f32, frame| peak.max(frame[side].abs())))
}

#[test]
fn mono_keeps_its_level_and_stereo_keeps_its_sides() {
    let folder = tempdir().unwrap();
    let right_only = "-f lavfi -i aevalsrc=0|0.5*sin(2000*t):d=1";
    ffmpeg(
        folder.path(),
        &format!(
            "{TONE} {right_only} -map 0 mono.wav -map 0 mono.tta -map 1 right.wav -map 0 a.mp3 -map 1 b.mp3"
        ),
    );
    let peaks_of = |name| {
        peaks(&samples(&decode(&folder.path().join(name)).unwrap().0))
            .map(|peak| (peak * 10.0).round())
    };
    assert_eq!(peaks_of("mono.wav"), [5.0, 5.0]);
    assert_eq!(peaks_of("mono.tta"), [5.0, 5.0]);
    assert_eq!(peaks_of("right.wav"), [0.0, 5.0]);

    let joined =
        ["a.mp3", "b.mp3"].map(|name| fs::read(folder.path().join(name)).unwrap()).concat();
    fs::write(folder.path().join("joined.mp3"), joined).unwrap();
    let (sound, warning) = decode(&folder.path().join("joined.mp3")).unwrap();
    assert!((sound.seconds() - 3.0).abs() < 0.15 && warning.is_none(), "{sound:?} {warning:?}");
    let [left, right] = peaks(&samples(&sound)[115_000..130_000]);
    assert!(left < 0.01 && right > 0.4, "the stereo half of a file that begins in mono");
}

#[test]
fn every_channel_of_a_surround_or_unnamed_layout_is_heard() {
    let folder = tempdir().unwrap();
    for (channels, sounding) in [(6, 2), (6, 5), (9, 8), (9, 7)] {
        let tone = |channel| if channel == sounding { "sin(2000*t)" } else { "0" };
        let expression = (0..channels).map(tone).collect::<Vec<_>>().join("|");
        ffmpeg(folder.path(), &format!("-f lavfi -i aevalsrc={expression}:d=0.1 many.wav"));
        let [left, right] = peaks(&samples(&decode(&folder.path().join("many.wav")).unwrap().0));
        assert!((0.15..=1.0).contains(&left.max(right)), "channel {sounding} of {channels}");
    }
}

#[test]
fn the_centre_of_an_unusual_layout_stays_in_the_middle() {
    let folder = tempdir().unwrap();
    for (name, layout) in [("a.mov", "7.1"), ("a.wav", "FL+FR+FC+LFE+BL+BR+SL+FLC")] {
        let centre = format!("aevalsrc=0|0|sin(2000*t)|0|0|0|0|0:c={layout}:d=0.1");
        ffmpeg(folder.path(), &format!("-f lavfi -i {centre} -c:a pcm_s16le {name}"));
        let [left, right] = peaks(&samples(&decode(&folder.path().join(name)).unwrap().0));
        assert!(left > 0.08 && left == right, "{layout}: {left}, {right}");
    }
}

#[test]
fn a_sound_that_starts_late_or_ends_before_another_track_is_whole_until_it_is_cut() {
    let folder = tempdir().unwrap();
    let longer = "-f lavfi -i anoisesrc=d=4 -f lavfi -i testsrc=s=64x64:d=4";
    for (name, options) in [
        ("late.mka", "-map 0 -c:a pcm_s16le -output_ts_offset 5"),
        ("late.m4a", "-map 0 -output_ts_offset 5 -movflags faststart"),
        ("two.mka", "-map 0 -map 1 -c:a flac"),
        ("film.mkv", "-map 0 -map 2 -c:a pcm_s16le"),
        ("film.mp4", "-map 0 -map 2 -movflags faststart"),
    ] {
        ffmpeg(folder.path(), &format!("{TONE} {longer} {options} {name}"));
        let path = folder.path().join(name);
        assert_eq!(decode(&path).unwrap().1, None, "{name} is whole");
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        assert!(decode(&path).unwrap().1.is_some(), "{name} is cut");
    }
}

#[test]
fn the_name_of_a_track_is_not_the_title_of_the_song() {
    let folder = tempdir().unwrap();
    ffmpeg(folder.path(), &format!("{TONE} -metadata:s:0 title=Stereo a.mka"));
    let probe = Probe::open(&folder.path().join("a.mka"), &Cancel::default()).unwrap();
    assert_eq!(probe.tags.title, None);
}

#[test]
fn a_file_that_is_cut_short_gives_what_is_there_and_a_warning() {
    let folder = tempdir().unwrap();
    ffmpeg(folder.path(), &format!("{TONE} a.flac a.mp3 a.wav"));
    for name in ["a.flac", "a.mp3", "a.wav"] {
        let path = folder.path().join(name);
        assert_eq!(decode(&path).unwrap().1, None, "{name} is whole");
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() * 2 / 3]).unwrap();
        let (sound, warning) = decode(&path).unwrap();
        assert!((0.8..1.5).contains(&sound.seconds()) && warning.is_some(), "{name}: {sound:?}");
    }
}

#[test]
fn tags_and_cover_art_are_read_from_files_with_awkward_names() {
    let folder = tempdir().unwrap();
    let tags = "-metadata title=夜=a;b#\\ -metadata ARTIST=Björk";
    let cover =
        "-f lavfi -i color=red:32x16:d=0.04 -map 0 -map 1 -c:v png -disposition:v attached_pic";
    ffmpeg(folder.path(), &format!("{TONE} {cover} {tags} a.flac -map 0 {tags} a.ogg"));
    for (made, has_cover) in [("a.flac", true), ("a.ogg", false)] {
        let path = folder.path().join(format!("-http: 100%d ü{made}"));
        fs::rename(folder.path().join(made), &path).unwrap();
        let probe = Probe::open(&path, &Cancel::default()).unwrap();
        assert_eq!(probe.tags.title.as_deref(), Some("夜=a;b#\\"));
        assert_eq!(probe.tags.artist.as_deref(), Some("Björk"));
        let cover = probe.cover(&Cancel::default()).unwrap();
        assert_eq!(cover.map(|cover| cover.get_pixel(5, 5)[0] > 240), has_cover.then_some(true));
        assert_eq!(decode(&path).unwrap().1, None);
    }
}

#[test]
fn a_song_past_the_limit_is_refused_whether_or_not_its_header_says_so() {
    let folder = tempdir().unwrap();
    ffmpeg(folder.path(), "-f lavfi -i anullsrc=r=10:cl=mono -t 43300 -frame_size 600 a.flac");
    let (piped, _) = ffmpeg(folder.path(), "-i a.flac -frame_size 600 -f flac -");
    fs::write(folder.path().join("piped.flac"), piped).unwrap();
    for name in ["a.flac", "piped.flac"] {
        assert!(matches!(decode(&folder.path().join(name)), Err(MediaError::TooLong)), "{name}");
    }
}

#[test]
fn reading_outside_the_sound_gives_silence_and_broken_samples_are_tamed() {
    let sound = Sound::from_samples(&[[1.5, f32::NAN], [f32::INFINITY, -0.25]]).unwrap();
    let mut out = [[9.0; 2]; 4];
    sound.read(-1, &mut out).unwrap();
    assert_eq!(out, [[0.0; 2], [1.5, 0.0], [16.0, -0.25], [0.0; 2]]);
    for first in [i64::MIN, -4, 2, i64::MAX] {
        sound.read(first, &mut out).unwrap();
        assert_eq!(out, [[0.0; 2]; 4]);
    }
}

#[test]
fn a_song_is_decoded_once_until_its_bytes_change() {
    let (folder, cancel) = (tempdir().unwrap(), Cancel::default());
    let cache = Cache { folder: folder.path().join("cache"), limit_bytes: 1 << 20 };
    let open = || {
        let (probe, mut heard) = (Probe::open(&folder.path().join("a.wav"), &cancel), Vec::new());
        let decoded =
            probe.unwrap().decode(&cache, &cancel, |block| heard.extend_from_slice(block));
        let sound = decoded.unwrap().0;
        assert!(heard.is_empty() || samples(&sound).iter().eq(&heard));
        (samples(&sound), sound.digest(), heard.is_empty())
    };
    ffmpeg(folder.path(), &format!("{TONE} a.wav"));
    let (first, second) = (open(), open());
    assert!(first.0 == second.0 && first.1 == second.1 && !first.2 && second.2);
    ffmpeg(folder.path(), &format!("{TONE} -af volume=0.5 a.wav"));
    let changed = open();
    assert!(changed.0 != first.0 && !changed.2);
    assert_eq!(cache.folder.read_dir().unwrap().count(), 1, "the cache has room for one");
}
