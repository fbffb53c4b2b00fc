use std::fs;
use std::path::Path;

use gyrelight_media::{
    Cancel, Destination, Encoding, MediaError, Overwrite, Probe, Result, Sound, Soundtrack, Tags,
    VideoFormat, VideoWriter,
};
use tempfile::tempdir;

use crate::{decode, ffmpeg, names_in, samples};

const CLICK_SAMPLE: usize = 60_000;
const FIRST_SAMPLE: u64 = 12_000;

/// Starts a video with a click in its sound, and writes `count` frames of BT.709 red.
fn red_video(
    path: &Path,
    encoding: &Encoding,
    count: usize,
    cancel: &Cancel,
) -> Result<VideoWriter> {
    let format = VideoFormat::new(64, 36, "29.97".parse()?)?;
    let mut writer = VideoWriter::start(
        Destination::claim(path, &Overwrite::default())?,
        format,
        encoding,
        cancel,
    )?;
    let mut click = vec![[0.0; 2]; 96_000];
    click[CLICK_SAMPLE] = [0.9; 2];
    writer.add_sound(Soundtrack {
        sound: Sound::from_samples(&click)?,
        samples: FIRST_SAMPLE..FIRST_SAMPLE + format.rate().sample_of(count as u64),
        fade_out_seconds: 0.1,
        tags: Tags { title: Some("-y = 'a' %d".into()), artist: None },
    });
    let red = [vec![63; 64 * 36], vec![102; 32 * 18], vec![240; 32 * 18]].concat();
    (0..count).try_for_each(|_| writer.write(&red))?;
    Ok(writer)
}

#[test]
fn a_format_whose_size_is_known_only_from_its_frames_is_joined_too() {
    let (folder, cancel) = (tempdir().unwrap(), Cancel::default());
    let encoding = Encoding { encoder: "mpeg4".into(), ..Encoding::default() };
    red_video(&folder.path().join("a.mp4"), &encoding, 5, &cancel).unwrap().finish().unwrap();
    let (frames, _) = ffmpeg(folder.path(), "-i a.mp4 -fps_mode passthrough -f rawvideo -");
    assert_eq!(frames.len(), 5 * 64 * 36 * 3 / 2);
}

#[test]
fn an_mp4_is_high_profile_bt709_in_sync_and_starts_fast() {
    let (folder, cancel) = (tempdir().unwrap(), Cancel::default());
    let path = folder.path().join("a.mp4");
    let writer = red_video(&path, &Encoding::default(), 45, &cancel).unwrap();
    assert!(!path.exists());
    writer.finish().unwrap();
    assert_eq!(names_in(folder.path()), ["a.mp4"]);

    let (frames, log) =
        ffmpeg(folder.path(), "-i a.mp4 -fps_mode passthrough -vf showinfo -f rawvideo -");
    assert_eq!(frames.len(), 45 * 64 * 36 * 3 / 2);
    assert_eq!(frames[0], 63, "the pixels are tagged, not converted");
    for expected in [
        "h264 (High)",
        "yuv420p(tv, bt709, progressive)",
        "29.97 fps",
        "aac (LC)",
        "48000 Hz, stereo",
    ] {
        assert!(log.contains(expected), "{expected} is not in {log}");
    }
    let probe = Probe::open(&path, &cancel).unwrap();
    let [red, green, blue, _] =
        probe.picture_at(0.5, 64, &cancel).unwrap().unwrap().get_pixel(9, 9).0;
    assert!(
        red > 251 && green < 4 && blue < 4,
        "BT.601 would show {red} {green} {blue} differently"
    );
    assert_eq!(probe.tags.title.as_deref(), Some("-y = 'a' %d"));

    let heard = samples(&decode(&path).unwrap().0);
    let loudest = (0..heard.len()).max_by(|&a, &b| heard[a][0].total_cmp(&heard[b][0]));
    assert_eq!(loudest, Some(CLICK_SAMPLE - FIRST_SAMPLE as usize));

    let bytes = fs::read(&path).unwrap();
    let place = |name: &[u8]| bytes.windows(4).position(|window| window == name).unwrap();
    assert!(place(b"moov") < place(b"mdat"));
}

#[test]
fn a_video_that_is_dropped_or_cancelled_leaves_nothing() {
    let (folder, cancel) = (tempdir().unwrap(), Cancel::default());
    drop(red_video(&folder.path().join("a.mp4"), &Encoding::default(), 5, &cancel).unwrap());
    let writer = red_video(&folder.path().join("b.mp4"), &Encoding::default(), 5, &cancel).unwrap();
    cancel.cancel();
    assert!(matches!(writer.finish(), Err(MediaError::Cancelled)));
    assert!(names_in(folder.path()).is_empty());
}

#[test]
fn an_encoder_that_will_not_start_is_named_with_the_reason() {
    let folder = tempdir().unwrap();
    let unknown = Encoding { encoder: "h264_abacus".into(), ..Encoding::default() };
    let misset = Encoding { preset: Some("brisk".into()), ..Encoding::default() };
    let with_options = Encoding { encoder: "abacus_amf".into(), ..Encoding::default() };
    let absent = "built without it";
    for (encoding, reason) in [(unknown, absent), (with_options, absent), (misset, "brisk")] {
        let video = red_video(&folder.path().join("a.mp4"), &encoding, 5, &Cancel::default());
        let message = video.and_then(VideoWriter::finish).unwrap_err().to_string();
        assert!(
            message.contains(&format!("{} would not start", encoding.encoder))
                && message.contains(reason),
            "{message}"
        );
    }
    assert!(names_in(folder.path()).is_empty());
}

#[test]
fn a_picture_is_the_one_at_its_time_in_its_true_shape_or_none_past_the_last() {
    let (folder, cancel) = (tempdir().unwrap(), Cancel::default());
    // Brightness tells the time, and key frames are 5 s apart.
    let picture = "color=s=32x32:r=25:d=20,geq=lum=16+10*T:cb=128:cr=128,setsar=2";
    // A static build of ffmpeg may crash on a service name in MPEG-TS that is not marked as UTF-8.
    let outputs = "-g 125 a.mp4 -g 125 -output_ts_offset 5 a.mkv -g 125 -timecode 01:00:00:00 a.mov \
        -g 125 -c:v libx264 -metadata service_name=é -metadata service_provider=é a.ts";
    ffmpeg(folder.path(), &format!("-f lavfi -i {picture} -f lavfi -i anullsrc=d=22 {outputs}"));
    for name in ["a.mp4", "a.ts", "a.mkv", "a.mov"] {
        let probe = Probe::open(&folder.path().join(name), &cancel).unwrap();
        assert!(probe.has_video() && (probe.duration().unwrap() - 22.0).abs() < 0.2, "{probe:?}");
        for seconds in [0.0, 2.0, 17.0] {
            let picture = probe.picture_at(seconds, 640, &cancel).unwrap().unwrap();
            let shown = f64::from(picture.get_pixel(9, 9)[1]) * 219.0 / 255.0 / 10.0;
            assert!((shown - seconds).abs() < 0.3, "{name} shows {shown} s at {seconds} s");
            assert_eq!(picture.dimensions(), (64, 32));
        }
        assert_eq!(probe.picture_at(21.0, 640, &cancel).unwrap(), None, "{name}");
    }
}
