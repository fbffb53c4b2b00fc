//! A label and a checksum at the end of a file. To an MP4 player they are a `free` box, and skipped.
//!
//! The box holds the label, its own length once more, and a hash of the file up to there.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

const KIND: &[u8; 4] = b"free";
const FIXED_BYTES: usize = 4 + KIND.len() + 4 + blake3::OUT_LEN;
const MOST_BYTES: u64 = 512;

pub(crate) fn seal(path: &Path, label: &str) -> io::Result<()> {
    seal_hashed(path, label, blake3::Hasher::new().update_reader(File::open(path)?)?)
}

/// `hasher` has had the whole file already.
pub(crate) fn seal_hashed(path: &Path, label: &str, hasher: &mut blake3::Hasher) -> io::Result<()> {
    let length = ((FIXED_BYTES + label.len()) as u32).to_be_bytes();
    let mut tail = [&length, KIND, label.as_bytes(), &length].concat();
    tail.extend(hasher.update(&tail).finalize().as_bytes());
    File::options().append(true).open(path)?.write_all(&tail)
}

/// The label of a file that is just as it was when it was sealed.
pub(crate) fn label_of(mut file: &File) -> io::Result<Option<String>> {
    let (length, mut tail) = (file.metadata()?.len(), Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(MOST_BYTES)))?;
    file.take(MOST_BYTES).read_to_end(&mut tail)?;
    let Some((label, hash)) = split(&tail) else { return Ok(None) };
    file.rewind()?;
    let hashed = file.take(length - hash.len() as u64);
    let is_whole = blake3::Hasher::new().update_reader(hashed)?.finalize() == *hash;
    Ok(is_whole.then(|| String::from_utf8_lossy(label).into_owned()))
}

fn split(tail: &[u8]) -> Option<(&[u8], &[u8; blake3::OUT_LEN])> {
    let (rest, hash) = tail.split_last_chunk()?;
    let (rest, length) = rest.split_last_chunk()?;
    let start = tail.len().checked_sub(u32::from_be_bytes(*length) as usize)?;
    Some((rest.get(start..)?.strip_prefix(length)?.strip_prefix(KIND)?, hash))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;
    use proptest::sample::Index;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_label_reads_back_only_from_the_file_as_it_was(
            contents in prop::collection::vec(any::<u8>(), 0..900),
            label in "[ -~]{0,120}",
            place: Index,
        ) {
            let path = tempfile::NamedTempFile::new()?.into_temp_path();
            let read = |bytes: &[u8]| fs::write(&path, bytes).and_then(|()| label_of(&File::open(&path)?));
            prop_assert_eq!(read(&contents)?, None);
            seal(&path, &label)?;
            let mut sealed = fs::read(&path)?;
            prop_assert_eq!(read(&sealed)?, Some(label));
            let place = place.index(sealed.len());
            prop_assert_eq!(read(&sealed[..place])?, None);
            sealed[place] ^= 0x80;
            prop_assert_eq!(read(&sealed)?, None);
        }
    }
}
