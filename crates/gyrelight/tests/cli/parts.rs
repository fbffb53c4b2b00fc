//! Videos that are made in segments and parts: side by side, after an edit or a crash, and on
//! several machines.

use std::fs;
use std::process::{Output, Stdio};

use crate::desk::{Desk, TINY, difference, frames_of, succeeds, unequal};
use crate::rig::{Owned, until};

/// Lossless, so that a video's frames can be compared with those that were drawn.
const EXACT: &str = "--playlist p.toml --classic --quality 0";
const FRAMES: usize = 741;

fn render(desk: &Desk, options: &str) -> Output {
    desk.run(&format!("render song.wav {TINY} {EXACT} --force {options}"))
}

fn decoded(desk: &Desk, video: &str) -> Vec<Vec<u8>> {
    frames_of(&desk.ffmpeg(&format!("-i {video} -fps_mode passthrough -f yuv4mpegpipe -")).stdout)
}

fn sound(desk: &Desk, video: &str) -> Vec<u8> {
    desk.ffmpeg(&format!("-i {video} -map 0:a -f f32le -")).stdout
}

/// The times at which the frames are shown, in the stream's own units.
fn times(desk: &Desk, video: &str) -> Vec<i64> {
    let listing = desk.ffmpeg(&format!("-i {video} -map 0:v -c copy -f framecrc -")).stdout;
    let listing = String::from_utf8_lossy(&listing);
    let packets = listing.lines().filter(|line| !line.starts_with('#'));
    let mut times: Vec<_> =
        packets.filter_map(|line| line.split(',').nth(2)?.trim().parse().ok()).collect();
    times.sort_unstable();
    times
}

fn assert_steady(times: &[i64], count: usize) {
    assert!(times.iter().copied().eq((0..count as i64).map(|frame| frame * times[1])), "{times:?}");
}

fn reused(output: &Output) -> usize {
    let log = String::from_utf8_lossy(&output.stderr);
    let rest = log.split_once("reusing ").map_or("0", |(_, rest)| rest);
    rest.split(' ').next().and_then(|count| count.parse().ok()).expect("a count of frames")
}

#[test]
fn segments_from_several_encoders_hold_every_frame_once_and_on_time() {
    let desk = Desk::with_playlist("p.toml");
    render(&desk, "-o a.mp4 --jobs 3");
    assert_eq!(unequal(&decoded(&desk, "a.mp4"), &desk.frames(EXACT)), [0; 0]);
    // Lossy frames are stored out of order, and these times are no whole milliseconds.
    render(&desk, "-o b.mp4 --jobs 3 --quality 18 --fps 29.97");
    assert_steady(&times(&desk, "b.mp4"), 370);
    let drawn = desk.frames(&format!("{EXACT} --fps 29.97"));
    for (index, frame) in decoded(&desk, "b.mp4").iter().enumerate() {
        assert!(difference(frame, &drawn[index]) < 12.0, "frame {index}");
    }
}

#[test]
fn an_edit_redraws_just_the_frames_that_it_changes() {
    let desk = Desk::with_playlist("p.toml");
    desk.write("a.srt", "1\n00:00:10,500 --> 00:00:11,500\nfirst words\n");
    let check = |options: &str, expected: usize| {
        let options = format!("{EXACT} --lyrics a.srt {options}");
        assert_eq!(reused(&render(&desk, &format!("-o a.mp4 -j 1 {options}"))), expected);
        assert_eq!(unequal(&decoded(&desk, "a.mp4"), &desk.frames(&options)), [0; 0]);
    };
    check("", 0);
    check("", FRAMES);
    // The second scene is on stage from 3 s to 7 s.
    desk.write("p.toml", desk.text("p.toml").replace("seed = 2", "seed = 22"));
    check("", FRAMES - 4 * 60);
    desk.write("a.srt", desk.text("a.srt").replace("first", "other"));
    check("", 10 * 60);
    check("--title Another", 0);
    check("--fresh", 0);
}

#[test]
fn a_warp_that_is_edited_is_not_taken_for_the_old_one() {
    let desk = Desk::new();
    for (speed, expected) in [("0.1", 0), ("0.1", 30), ("0.3", 0)] {
        let look = "version = 1\n[look.mine]\nflame = 'smoke'\nwave = 'strata'\nwarp = 'own'";
        desk.write("l.toml", format!("{look}\n[warp.own]\ndx = '{speed}'\n"));
        let command = format!("render song.wav {TINY} --to 0.5 --looks l.toml --look mine --force");
        assert_eq!(reused(&desk.run(&command)), expected);
    }
}

#[test]
fn after_a_crash_the_finished_segments_are_reused_even_without_the_cache() {
    let desk = Desk::with_playlist("p.toml");
    // The second encoder never gets going, so the render cannot finish before it is killed.
    let hold = "case \"$*\" in *libx264*) mkdir \"$0.first\" || exec sleep 60;; esac";
    desk.write("slow", format!("#!/bin/sh\n{hold}\nexec ffmpeg \"$@\""));
    succeeds(&mut desk.program("chmod", "+x slow"));
    let mut command = desk.command(&format!("render song.wav {TINY} {EXACT} -o a.mp4 -j 1"));
    command.env("GYRELIGHT_FFMPEG", "./slow").env("GYRELIGHT_CACHE", desk.path("lost"));
    let mut first = Owned::start(command.stderr(Stdio::null())).unwrap();
    let kept = || Some(desk.path("lost/segments").read_dir().ok()?.count());
    until("the sound and a segment", || kept().filter(|&count| count == 2)).unwrap();
    first.0.kill().unwrap();
    first.0.wait().unwrap();
    assert!(!desk.path("a.mp4").exists());
    desk.refuses(&mut desk.command("render song.wav --playlist typo.toml -o a.mp4"), "typo.toml");

    assert_eq!(reused(&render(&desk, "-o a.mp4 -j 1")), 3 * 60);
    assert_eq!(unequal(&decoded(&desk, "a.mp4"), &desk.frames(EXACT)), [0; 0]);
    assert!(!desk.names().iter().any(|name| name.starts_with('.')));
}

#[test]
fn a_damaged_song_or_segment_in_the_cache_is_made_again() {
    let desk = Desk::with_playlist("p.toml");
    let render = |video: &str| {
        let mut command =
            desk.command(&format!("render song.wav {TINY} {EXACT} --to 4 -o {video}"));
        reused(&succeeds(command.env("GYRELIGHT_CACHE", desk.path("cache"))))
    };
    render("a.mp4");
    let entries = ["cache/sounds", "cache/segments"].map(|it| desk.path(it).read_dir().unwrap());
    for entry in entries.into_iter().flatten().map(|it| it.unwrap().path()) {
        let mut bytes = fs::read(&entry).unwrap();
        bytes[2000] ^= 1;
        fs::write(entry, bytes).unwrap();
    }
    assert_eq!([render("b.mp4"), render("c.mp4")], [0, 240]);
    assert!(fs::read(desk.path("a.mp4")).unwrap() == fs::read(desk.path("b.mp4")).unwrap());
}

#[test]
fn gnu_parallel_spreads_a_render_and_join_gives_the_whole_video() {
    let desk = Desk::with_playlist("song.playlist.toml");
    let options = format!("song.wav {TINY} --classic --quality 0 --reuse-playlist --title Ours");
    let mut parallel = desk.program("parallel", "--will-cite --halt now,fail=1 --quote");
    // A cache each, as on three machines.
    parallel.args(["env", "GYRELIGHT_CACHE=cache{}", env!("CARGO_BIN_EXE_gyrelight"), "render"]);
    parallel.args(options.split(' ')).args("--part {}/3 ::: 1 2 3".split(' '));
    succeeds(parallel.env("PARALLEL_HOME", desk.path("")));
    let [one, two, three] = [1, 2, 3].map(|number| format!("song.part-{number}-of-3.mp4"));
    let edited = desk.text("song.playlist.toml");
    desk.run(&format!("join {three} {one} {two} -o song.mp4"));
    assert_eq!(desk.text("song.playlist.toml"), edited);
    desk.run(&format!("join {one} {two} {three} -o a?#%d'.mp4"));
    assert!(desk.path("a?#%d'.playlist.toml").exists());

    desk.run(
        &format!("render {options} --playlist song.playlist.toml -o whole.mp4")
            .replace("--reuse-playlist", ""),
    );
    assert_eq!(unequal(&decoded(&desk, "song.mp4"), &decoded(&desk, "whole.mp4")), [0; 0]);
    assert_steady(&times(&desk, "song.mp4"), FRAMES);
    assert!(sound(&desk, "song.mp4") == sound(&desk, "whole.mp4"));
    let tags = desk.ffmpeg("-i song.mp4 -f ffmetadata -").stdout;
    assert!(String::from_utf8_lossy(&tags).contains("title=Ours"));

    desk.run(&format!("render {options} --title Theirs --part 2/3 -o other.mp4"));
    let bytes = fs::read(desk.path(&two)).unwrap();
    desk.write("cut.mp4", &bytes[..bytes.len() - 900]);
    for (parts, cause) in [
        (format!("{one} {three}"), "part 2/3 is missing"),
        (format!("{one} {two}"), "part 3/3 is missing"),
        (format!("{one} {two} {two} {three}"), "both part 2/3"),
        (format!("{one} other.mp4 {three}"), "parts of different videos"),
        (format!("{one} cut.mp4 {three}"), "cut.mp4 is not a whole part"),
        ("whole.mp4".into(), "no MP4 made with --part"),
    ] {
        desk.refuses(&mut desk.command(&format!("join {parts} -o bad.mp4")), cause);
    }
    let onto_a_part = format!("join {one} {two} {three} --force -o {two}");
    desk.refuses(&mut desk.command(&onto_a_part), "one of the inputs");
    let onto_another = format!("render {options} --part 3/3 --force -o {two}");
    desk.refuses(&mut desk.command(&onto_another), "is part 2/3 of a video");
    for (part, cause) in [("0/3", "counting from 1"), ("4/3", "as in 2/8"), ("1/300", "too few")] {
        desk.refuses(&mut desk.command(&format!("render {options} --part {part}")), cause);
    }
}

#[cfg(feature = "map")]
#[test]
fn a_flight_in_lanes_and_parts_has_the_frames_of_one_in_a_piece() {
    let (desk, flight) =
        (Desk::new(), format!("map fly --place Lisbon --seconds 8 --fps 30 {TINY}"));
    let fly = |options: &str| desk.run(&format!("{flight} --quality 0 --force {options}"));
    let drawn = frames_of(&fly("-o -").stdout);
    fly("-o lanes.mp4 --jobs 2");
    assert_eq!(unequal(&decoded(&desk, "lanes.mp4"), &drawn), [0; 0]);
    fly("--part 1/2");
    assert_eq!(
        ["--part 2/2", "--part 2/2", "--part 2/2 --resume"].map(|it| reused(&fly(it))),
        [0, 0, 120]
    );
    desk.run("join Lisbon.part-1-of-2.mp4 Lisbon.part-2-of-2.mp4 -o joined.mp4");
    assert_eq!(unequal(&decoded(&desk, "joined.mp4"), &drawn), [0; 0]);
}
