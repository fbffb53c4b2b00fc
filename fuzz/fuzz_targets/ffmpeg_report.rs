//! What ffmpeg prints about a file, much of which the file's own tags decide.

#![no_main]

#[path = "../../crates/media/src/report.rs"]
mod report;

use report::{Channels, Summary, Tags};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Tags { title, artist } = Tags::from_ffmetadata(text);
    for tag in [title, artist].into_iter().flatten() {
        assert!((1..=500).contains(&tag.chars().count()) && !tag.contains(char::is_control));
    }
    let summary = Summary::from_log(text);
    assert!(summary.seconds.is_none_or(|seconds| seconds.is_finite() && seconds >= 0.0));
    if let Some(Channels::Panned(gains)) = summary.channels {
        assert!(gains.len() <= 64);
        assert!([0, 1].iter().all(|&side| gains.iter().any(|gain| gain[side] > 0.0)));
    }
    assert!(report::errors(text).all(|error| !error.contains('\n')));
});
