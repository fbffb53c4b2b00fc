//! The files that `render` writes.

use gyrelight_media::{Cache, Cancel, Probe};

use crate::desk::{Desk, SECONDS, TINY, difference, succeeds};

#[test]
fn an_mp4_holds_the_frames_the_sound_and_the_colour_tags() {
    let desk = Desk::new();
    let output = desk.run(&format!("render song.wav {TINY} --fps 29.97 --artist Ada"));
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "song.mp4");
    assert!(String::from_utf8_lossy(&output.stderr).contains("frame 1/370"));
    assert_eq!(desk.names(), ["song.mp4", "song.playlist.toml", "song.wav"]);

    let decoded = desk.ffmpeg("-i song.mp4 -fps_mode passthrough -f rawvideo -");
    let log = String::from_utf8_lossy(&decoded.stderr);
    for expected in
        ["h264 (High)", "yuv420p(tv, bt709, progressive)", "29.97 fps", "aac (LC)", ": Ada"]
    {
        assert!(log.contains(expected), "{expected} is not in {log}");
    }
    let drawn = desk.frames("--fps 29.97 --artist Ada --reuse-playlist").concat();
    assert_eq!(decoded.stdout.len(), drawn.len());
    assert!(difference(&decoded.stdout, &drawn) < 6.0);

    let (sound, _) = Probe::open(&desk.path("song.mp4"), &Cancel::default())
        .unwrap()
        .decode(&Cache { folder: desk.cache().into(), limit_bytes: 0 }, &Cancel::default(), |_| {})
        .unwrap();
    assert!((SECONDS..SECONDS + 0.06).contains(&sound.seconds()), "{} s", sound.seconds());
}

#[test]
fn a_stretch_has_the_sound_of_that_stretch() {
    let desk = Desk::new();
    desk.run(&format!("render song.wav {TINY} --fps 10 --from 2.3 --to 3.3"));
    let heard = |input| desk.ffmpeg(&format!("{input} -t 0.9 -ac 1 -f u8 -")).stdout;
    assert!(difference(&heard("-i song.mp4"), &heard("-i song.wav -ss 2.3")) < 1.0);
}

#[test]
fn of_several_songs_a_bad_one_costs_only_its_own_video() {
    let desk = Desk::new();
    let awkward = if cfg!(unix) { "-夜: 100%d" } else { "-夜 100%d" };
    std::fs::copy(desk.path("song.wav"), desk.path(format!("{awkward}.wav"))).unwrap();
    desk.write("bad.mp3", "");
    let mut command =
        desk.command(&format!("render {TINY} --fps 1 --format square -- song.wav bad.mp3"));
    let output = command.arg(format!("{awkward}.wav")).output().unwrap();
    assert!(
        !output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("1 of 3 songs failed")
    );
    let videos: Vec<_> = desk.names().into_iter().filter(|name| name.ends_with(".mp4")).collect();
    assert_eq!(videos, [format!("{awkward}.square.mp4"), "song.square.mp4".into()]);
}

#[test]
fn a_song_that_is_cut_short_is_rendered_with_a_warning() {
    let desk = Desk::new();
    desk.write("song.wav", &std::fs::read(desk.path("song.wav")).unwrap()[..200_000]);
    let output = succeeds(&mut desk.command(&format!("render song.wav {TINY} --fps 1")));
    assert!(String::from_utf8_lossy(&output.stderr).contains("warning: song.wav is cut short"));
}

#[test]
fn analyze_finds_the_songs_beat_and_the_cache_changes_nothing() {
    let desk = Desk::new();
    let [fresh, cached] = [(); 2].map(|()| desk.run("analyze song.wav --json").stdout);
    assert_eq!(fresh, cached);
    let json: serde_json::Value = serde_json::from_slice(&fresh).unwrap();
    assert_eq!(json["duration"], SECONDS);
    assert!((json["tempo"].as_f64().unwrap() - 120.0).abs() < 1.0, "{json}");
    for list in ["beats", "downbeats", "sections"] {
        assert!(!json[list].as_array().unwrap().is_empty(), "{list}");
    }
    let live = desk.run("analyze song.wav --json --live").stdout;
    let live: serde_json::Value = serde_json::from_slice(&live).unwrap();
    assert!(live != json && (live["tempo"].as_f64().unwrap() - 120.0).abs() < 2.0, "{live}");
}
