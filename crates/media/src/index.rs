//! What an MP4 file's index says of its first track. ffmpeg's exit status alone does not show that
//! it wrote all that it was given.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

/// The boxes that lead to a track's tables.
const WAY: [&[u8; 4]; 5] = [b"moov", b"trak", b"mdia", b"minf", b"stbl"];

pub(crate) fn packet_count(path: &Path) -> io::Result<u64> {
    // The count follows the table's version and its common size.
    Ok(word_in(path, b"stsz", 8)?.map_or(0, u32::from_be_bytes).into())
}

pub(crate) fn is_h264(path: &Path) -> bool {
    // The format follows the table's version, its count and its first entry's length.
    word_in(path, b"stsd", 12).is_ok_and(|format| format == Some(*b"avc1"))
}

fn word_in(path: &Path, table: &[u8; 4], offset: u64) -> io::Result<Option<[u8; 4]>> {
    let mut file = File::open(path)?;
    let mut inside = 0..file.metadata()?.len();
    for kind in WAY.into_iter().chain([table]) {
        let Some(contents) = find(&mut file, inside, kind)? else { return Ok(None) };
        inside = contents;
    }
    read_at(&mut file, inside.start + offset).map(Some)
}

fn find(file: &mut File, mut rest: Range<u64>, kind: &[u8; 4]) -> io::Result<Option<Range<u64>>> {
    while rest.start.saturating_add(8) <= rest.end {
        let (header, length) = match u32::from_be_bytes(read_at(file, rest.start)?) {
            0 => (8, rest.end - rest.start),
            1 => (16, u64::from_be_bytes(read_at(file, rest.start + 8)?)),
            length => (8, length.into()),
        };
        let end = rest.start.saturating_add(length.max(header));
        if read_at(file, rest.start + 4)? == *kind {
            return Ok(Some(rest.start + header..end.min(rest.end)));
        }
        rest.start = end;
    }
    Ok(None)
}

fn read_at<const N: usize>(file: &mut File, place: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(place))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    fn boxed(kind: &[u8; 4], contents: &[u8], is_long: bool) -> Vec<u8> {
        let length = contents.len() as u32 + 8;
        match is_long {
            true => {
                [&[0, 0, 0, 1], kind, &u64::from(length + 8).to_be_bytes()[..], contents].concat()
            }
            false => [&length.to_be_bytes(), kind, contents].concat(),
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_count_is_found_past_other_boxes_and_damage_never_hangs_the_search(
            count: u32,
            levels in prop::array::uniform6((prop::collection::vec(any::<u8>(), 0..20), any::<bool>())),
            (place, byte) in (any::<Index>(), any::<u8>()),
        ) {
            let mut bytes = [0, 0, count].map(u32::to_be_bytes).concat();
            for (kind, (other, is_long)) in WAY.into_iter().chain([b"stsz"]).rev().zip(levels) {
                bytes = [boxed(b"mdat", &other, is_long), boxed(kind, &bytes, !is_long)].concat();
            }
            let path = tempfile::NamedTempFile::new()?.into_temp_path();
            std::fs::write(&path, &bytes)?;
            prop_assert_eq!(packet_count(&path)?, u64::from(count));
            let place = place.index(bytes.len());
            std::fs::write(&path, &bytes[..place])?;
            prop_assert_eq!(packet_count(&path).unwrap_or(0), 0);
            bytes[place] = byte;
            std::fs::write(&path, &bytes)?;
            packet_count(&path).ok();
        }
    }
}
