//! Turns bytes into what they stand for, within size limits: compressed data, JSON and pictures.

use std::io::{self, Read};

use flate2::bufread::{GzDecoder, ZlibDecoder};
use image::RgbaImage;
use serde_json::Value as Json;

use crate::TileError;
use crate::error::{Within, fail};

/// A value takes many times its text in memory. A position in GeoJSON is three or four.
const MAX_JSON_VALUES: usize = 10_000_000;
/// An object takes most of a kilobyte. A feature in GeoJSON is three.
const MAX_JSON_OBJECTS: usize = 2_000_000;
const MAX_IMAGE_SIDE_PX: u32 = 8192;

/// What announces a `length` past the limit is refused unread.
pub(crate) fn read_bounded(
    reader: impl Read,
    length: Option<u64>,
    limit: u64,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if length > Some(limit) || reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

fn too_large(limit: u64) -> io::Error {
    let cause = format!("it holds more than the limit of {limit} bytes");
    io::Error::new(io::ErrorKind::FileTooLarge, cause)
}

/// Undoes gzip, and the zlib of older MBTiles files. Servers and archives often compress without saying so.
pub(crate) fn inflate(bytes: Vec<u8>, limit: u64) -> Result<Vec<u8>, TileError> {
    let inflated = match bytes[..] {
        [0x1f, 0x8b, ..] => read_bounded(GzDecoder::new(&bytes[..]), None, limit),
        [0x78, 0x01 | 0x5e | 0x9c | 0xda, ..] => {
            read_bounded(ZlibDecoder::new(&bytes[..]), None, limit)
        }
        _ if bytes.len() as u64 > limit => return Err(TileError::new(too_large(limit))),
        _ => return Ok(bytes),
    };
    inflated.within("cannot decompress it")
}

/// Reads a style, TileJSON or GeoJSON: UTF-8, or whatever a byte-order mark announces.
pub fn parse_json(bytes: &[u8]) -> Result<Json, TileError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        fail!("it is not text in UTF-8; if it is JSON, save it as that");
    }
    if text.bytes().filter(|byte| *byte == b'{').count() > MAX_JSON_OBJECTS {
        fail!("it holds more than {MAX_JSON_OBJECTS} objects; simplify it, or make tiles of it");
    }
    if text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > MAX_JSON_VALUES {
        fail!("it holds more than {MAX_JSON_VALUES} values; simplify it, or make tiles of it");
    }
    serde_json::from_str(&text).within("it is not valid JSON")
}

pub(crate) fn decode_image(bytes: &[u8]) -> Result<RgbaImage, TileError> {
    let mut reader = image::ImageReader::new(io::Cursor::new(bytes))
        .with_guessed_format()
        .map_err(TileError::new)?;
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(MAX_IMAGE_SIDE_PX), Some(MAX_IMAGE_SIDE_PX));
    reader.limits(limits);
    let image = reader.decode().within(format_args!(
        "it is not a PNG, JPEG or WebP of up to {MAX_IMAGE_SIDE_PX} pixels a side"
    ))?;
    Ok(image.into_rgba8())
}
