//! Cuts a video's frames into segments.

use std::ops::Range;

/// A segment costs an ffmpeg's start and a key frame, so seams nearer than this are left out.
const SHORTEST: u64 = 24;
/// What a crash can cost: twice x264's own distance between key frames.
const LONGEST: u64 = 500;
/// A short video is cut finer for lanes to share, but a shorter segment is mostly x264's delay.
const LEAST_SHARE: u64 = 100;
/// With this many segments each, lanes that have harder pictures can hand some over.
const SEGMENTS_PER_LANE: u64 = 3;

/// Cuts at the `seams`, which are in order, so that an edit touches as few frames as can be.
pub fn segments(
    frames: Range<u64>,
    seams: impl Iterator<Item = u64>,
    lanes: usize,
) -> Vec<Range<u64>> {
    let share = (frames.end - frames.start).div_ceil(lanes as u64);
    let longest = match lanes {
        1 => LONGEST,
        _ => share.div_ceil((share / LEAST_SHARE).clamp(1, SEGMENTS_PER_LANE)),
    };
    let longest = longest.clamp(LEAST_SHARE, LONGEST);
    let (mut segments, mut start) = (Vec::new(), frames.start);
    for end in seams.filter(|seam| seam + SHORTEST <= frames.end).chain([frames.end]) {
        if end < start + SHORTEST && end != frames.end {
            continue;
        }
        while start < end {
            let length = (end - start) / (end - start).div_ceil(longest);
            segments.push(start..start + length);
            start += length;
        }
    }
    segments
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn segments_cover_every_frame_once_and_end_at_lone_seams(
            start in 0..2000_u64,
            count in 1..9000_u64,
            seams in prop::collection::btree_set(0..12_000_u64, 0..60),
            lanes in 1..9_usize,
        ) {
            let frames = start..start + count;
            let segments = segments(frames.clone(), seams.iter().copied(), lanes);
            prop_assert!(segments.iter().cloned().flatten().eq(frames.clone()));
            for Range { start, end } in &segments {
                prop_assert!((SHORTEST.min(count)..=LONGEST).contains(&(end - start)));
            }
            for &seam in seams.iter().filter(|&&it| it >= start + SHORTEST && it + SHORTEST <= frames.end) {
                let is_lone = seams.range(seam - SHORTEST..seam).next().is_none();
                prop_assert!(!is_lone || segments.iter().any(|segment| segment.start == seam));
            }
        }
    }
}
