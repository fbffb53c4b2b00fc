//! Users' text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{MediaError, Result};

const LIMIT_MIB: u64 = 256;

/// Reads UTF-8, or whatever a byte-order mark announces.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bounded(path)?).0.into_owned())
}

/// Reads a list of files. Their names need not be text, so bytes that are none are kept.
pub fn read_names(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_bounded(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    Ok(if malformed { bytes } else { text.into_owned().into_bytes() })
}

/// Fails if writing back what [`read_text`] gives would lose letters.
pub(crate) fn check_rewritable(path: &Path) -> Result<()> {
    let malformed = encoding_rs::UTF_8.decode(&read_bounded(path)?).2;
    if malformed { Err(MediaError::NotUtf8 { path: path.into() }) } else { Ok(()) }
}

/// Reads a text file undecoded, for a format that names its own encoding.
pub fn read_bounded(path: &Path) -> Result<Vec<u8>> {
    let limit = LIMIT_MIB << 20;
    let too_large = || MediaError::TextTooLarge { path: path.into(), limit_mib: LIMIT_MIB };
    let file = File::open(path).map_err(MediaError::reading(path))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > limit) {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    if file.take(limit + 1).read_to_end(&mut bytes).map_err(MediaError::reading(path))? as u64
        > limit
    {
        return Err(too_large());
    }
    Ok(bytes)
}
