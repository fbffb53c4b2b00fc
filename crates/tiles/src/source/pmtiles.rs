//! PMTiles version 3: an archive read in ranges, from a file, a server or memory.

use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pmtiles::{
    AsyncBackend, AsyncPmTilesReader, BackendResponse, Compression, HashMapCache, PmtError,
    PmtResult, TileCoord, TileType,
};
use serde_json::json;

use super::metadata::Metadata;
use super::{Opened, Store};
use crate::decode::{inflate, parse_json};
use crate::error::fail;
use crate::fetch::{ByteRange, Edition, Fetcher, MAX_TILE_BYTES};
use crate::location::Location;
use crate::{TileError, TileId};

/// Where the header gives the offsets and lengths of the metadata, the leaf directories and the tiles.
const SECTION_FIELDS: Range<usize> = 24..72;

/// The library's reader is async, but these backends block, so its futures finish on their first poll.
struct Archive(AsyncPmTilesReader<Backend, HashMapCache>);

enum Backend {
    Embedded(&'static [u8]),
    Fetched { location: Location, fetcher: Arc<Fetcher>, first_read: OnceLock<FirstRead> },
}

struct FirstRead {
    edition: Edition,
    tiles: Range<u64>,
    /// The metadata's section, and the leaf directories'.
    tables: [Range<u64>; 2],
}

impl FirstRead {
    fn holds_tile_at(&self, offset: u64) -> bool {
        self.tiles.contains(&offset) && !self.tables.iter().any(|table| table.contains(&offset))
    }
}

pub(super) fn open(location: Location, fetcher: &Arc<Fetcher>) -> Result<Opened, TileError> {
    open_backend(Backend::Fetched {
        location,
        fetcher: fetcher.clone(),
        first_read: OnceLock::new(),
    })
}

pub(super) fn open_embedded(bytes: &'static [u8]) -> Result<Opened, TileError> {
    open_backend(Backend::Embedded(bytes))
}

fn open_backend(backend: Backend) -> Result<Opened, TileError> {
    let is_remote = matches!(backend, Backend::Fetched { location: Location::Url(_), .. });
    let reader = AsyncPmTilesReader::try_from_cached_source(backend, HashMapCache::default());
    let reader = pollster::block_on(reader).map_err(explain)?;
    let header = reader.get_header();
    let is_raster = match header.tile_type {
        TileType::Mvt => Some(false),
        TileType::Png | TileType::Jpeg | TileType::Webp => Some(true),
        TileType::Unknown => None,
        other => fail!("its tiles are {other:?}; only MVT, PNG, JPEG and WebP can be read"),
    };
    if let other @ (Compression::Brotli | Compression::Zstd) = header.tile_compression {
        return Err(explain(PmtError::UnsupportedCompression(other)));
    }
    let mut metadata = Metadata { is_raster, is_remote, ..Metadata::default() };
    let bounds =
        [header.min_longitude, header.min_latitude, header.max_longitude, header.max_latitude];
    metadata.read(
        &json!({ "minzoom": header.min_zoom, "maxzoom": header.max_zoom, "bounds": bounds }),
    )?;
    match pollster::block_on(reader.get_metadata()) {
        // This is how the library reports an archive without metadata.
        Err(PmtError::InvalidMetadata) => {}
        text => metadata.describe(&parse_json(text.map_err(explain)?.as_bytes())?),
    }
    Ok((Box::new(Archive(reader)), metadata))
}

fn explain(error: PmtError) -> TileError {
    TileError::new(match error {
        PmtError::Reading(cause) if cause.kind() == io::ErrorKind::Other => cause.to_string(),
        PmtError::InvalidMagicNumber => "it is not a PMTiles archive".into(),
        PmtError::UnsupportedPmTilesVersion => {
            "it is not PMTiles version 3; `pmtiles convert` updates it".into()
        }
        PmtError::UnsupportedCompression(kind) => {
            format!("it is compressed with {kind:?}, and only gzip can be read")
        }
        PmtError::UnexpectedNumberOfBytesReturned(..) => {
            "the archive is cut short; download it again".into()
        }
        other => format!("the archive is damaged ({other})"),
    })
}

impl Store for Archive {
    fn read(&self, TileId { z, x, y }: TileId) -> Result<Option<Vec<u8>>, TileError> {
        let coordinate = TileCoord::new(z, x, y).map_err(TileError::new)?;
        Ok(pollster::block_on(self.0.get_tile(coordinate)).map_err(explain)?.map(Vec::from))
    }
}

impl AsyncBackend for Backend {
    async fn read(&self, offset: u64, length: usize) -> PmtResult<BackendResponse> {
        Ok(BackendResponse::new(self.read_now(offset, length).map_err(io::Error::other)?.into()))
    }
}

impl Backend {
    fn read_now(&self, offset: u64, length: usize) -> Result<Vec<u8>, TileError> {
        let (location, fetcher, first_read) = match self {
            Self::Embedded(bytes) => {
                return Ok(bytes.iter().skip(offset as usize).take(length).copied().collect());
            }
            Self::Fetched { location, fetcher, first_read } => (location, fetcher, first_read),
        };
        let edition = first_read.get().map(|first| &first.edition);
        let reply =
            fetcher.read_range(location, ByteRange { offset, length: length as u64, edition })?;
        match first_read.get() {
            // The library inflates directories and metadata without a limit, so they are measured first.
            Some(first) if !first.holds_tile_at(offset) && reply.bytes.len() == length => {
                inflate(reply.bytes.clone(), MAX_TILE_BYTES)?;
            }
            Some(_) => {}
            None => {
                let fields = reply.bytes.get(SECTION_FIELDS).unwrap_or_default().as_chunks().0;
                let field = |index: usize| fields.get(index).copied().map_or(0, u64::from_le_bytes);
                let edition = Edition { etag: reply.etag, digest: blake3::hash(&reply.bytes) };
                let [metadata, leaves, tiles] =
                    [0, 2, 4].map(|at| field(at)..field(at).saturating_add(field(at + 1)));
                // The sections may come in any order.
                let sections = [&metadata, &leaves, &tiles].into_iter().filter(|it| !it.is_empty());
                let end = sections.map(|section| section.end).max().unwrap_or_default();
                // A download that stopped early would otherwise fail only when a flight gets that far.
                if let Location::File(path) = location
                    && let Ok(size) = path.metadata().map(|file| file.len())
                    && reply.bytes.starts_with(b"PMTiles\x03")
                    && size < end
                {
                    fail!("the archive is cut short, at {size} of {end} bytes; download it again");
                }
                first_read.get_or_init(|| FirstRead { edition, tiles, tables: [metadata, leaves] });
            }
        }
        Ok(reply.bytes)
    }
}
