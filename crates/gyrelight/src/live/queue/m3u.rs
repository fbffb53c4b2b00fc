//! M3U: a file's name or address on each line, and comments after `#`.

use std::path::PathBuf;

use percent_encoding::percent_decode;

pub struct Entry<'a> {
    /// Counted from 1.
    pub line: usize,
    written: &'a [u8],
    /// The paths that the line may mean, the likeliest first. An address on the web has none.
    pub spellings: Vec<PathBuf>,
}

impl Entry<'_> {
    /// Says why none of the spellings is a file.
    pub fn not_found(&self) -> String {
        let why = match str::from_utf8(self.written) {
            _ if self.spellings.is_empty() => "is not a file on this machine; download it first",
            Ok(_) => "does not exist",
            Err(_) => "does not exist, and is not UTF-8; save the list as UTF-8",
        };
        format!("line {}: {:.300} {why}", self.line, String::from_utf8_lossy(self.written))
    }
}

pub fn entries(list: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    let lines = list.split(|&byte| byte == b'\n');
    let lines = lines.flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'));
    (1..)
        .zip(lines.map(<[u8]>::trim_ascii))
        .filter(|(_, written)| !written.is_empty() && !written.starts_with(b"#"))
        .map(|(line, written)| Entry { line, written, spellings: spellings(written) })
}

fn spellings(written: &[u8]) -> Vec<PathBuf> {
    let scheme = written.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let (scheme, rest) = written.split_at(scheme);
    let names = match rest.strip_prefix(b"://") {
        Some(address) if scheme.eq_ignore_ascii_case(b"file") => {
            let path = address.strip_prefix(b"localhost").unwrap_or(address);
            // On Windows the slash before the drive is not part of the path.
            let path = path.strip_prefix(b"/").filter(|_| cfg!(windows)).unwrap_or(path);
            vec![percent_decode(path).collect(), path.to_vec()]
        }
        Some(_) => Vec::new(),
        // Lists made on Windows have backslashes and quoted paths, and VLC's have escapes.
        None => {
            let bare = written.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\""));
            let slashed = bare.unwrap_or(written).iter();
            let slashed = slashed.map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect();
            vec![written.to_vec(), slashed, percent_decode(written).collect()]
        }
    };
    // An empty name would stand for the list's whole folder.
    names.into_iter().filter(|name| !name.is_empty()).map(path_of).collect()
}

#[cfg(unix)]
fn path_of(name: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(name).into()
}

#[cfg(not(unix))]
fn path_of(name: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&name).into_owned().into()
}

#[cfg(all(test, unix))]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_name_is_found_as_it_is_and_as_an_address(
            bytes in prop::collection::vec(b'!'.., 1..30),
            ending in "\n|\r\n|\r",
        ) {
            let name = [b"/", &bytes[..]].concat();
            let address = format!("file://{}", percent_encode(&name, NON_ALPHANUMERIC));
            let lines = [b"#EXTM3U", &name[..], b" ", address.as_bytes(), b"https://radio.invalid"];
            let list = lines.join(ending.as_bytes());
            let found: Vec<_> =
                entries(&list).map(|it| (it.line, it.spellings.first().cloned())).collect();
            let path = Some(path_of(name));
            prop_assert_eq!(found, [(2, path.clone()), (4, path), (5, None)]);
        }
    }
}
