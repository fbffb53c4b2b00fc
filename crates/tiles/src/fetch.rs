//! Reads files and web addresses, whole or in ranges, within size limits.

mod disk_cache;
mod http;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value as Json;

use crate::TileError;
use crate::decode::{inflate, parse_json, read_bounded};
use crate::error::fail;
use crate::location::Location;
use http::Request;

const MIB: u64 = 1 << 20;
/// The most that a tile, a sprite sheet or a range of glyphs may hold, decompressed. Large real tiles are 2 MiB.
pub(crate) const MAX_TILE_BYTES: u64 = 64 * MIB;
/// The most that a style, a TileJSON or a GeoJSON file may hold.
const MAX_JSON_BYTES: u64 = 256 * MIB;
/// How long a tile is kept when its server does not say.
const TILE_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// How web addresses are fetched.
#[derive(Clone)]
pub struct Network {
    /// Where replies are kept between runs; `None` keeps nothing.
    pub cache_dir: Option<PathBuf>,
    pub cache_limit_bytes: u64,
    /// How long a server may be silent, or trickle. A reply that keeps arriving may take longer.
    pub timeout: Duration,
    /// The wait before the second attempt. Each later one waits twice as long.
    pub retry_delay: Duration,
    /// Asked while waiting for a server. Once it says so, requests fail at once.
    pub is_cancelled: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Network").field("cache_dir", &self.cache_dir).finish_non_exhaustive()
    }
}

impl Default for Network {
    fn default() -> Self {
        Self {
            cache_dir: dirs::cache_dir().map(|cache| cache.join("gyrelight").join("tiles")),
            cache_limit_bytes: 512 * MIB,
            timeout: Duration::from_secs(15),
            retry_delay: Duration::from_millis(250),
            is_cancelled: Arc::new(|| false),
        }
    }
}

/// Part of an archive.
#[derive(Clone, Copy)]
pub(crate) struct ByteRange<'a> {
    pub offset: u64,
    pub length: u64,
    /// The edition that an earlier read saw. Without one, the read bypasses the cache.
    pub edition: Option<&'a Edition>,
}

/// Tells one state of a remote archive from a later one at the same address.
pub(crate) struct Edition {
    pub etag: Option<String>,
    pub digest: blake3::Hash,
}

pub(crate) struct Reply {
    pub bytes: Vec<u8>,
    pub etag: Option<String>,
    /// Where the reply came from, if that is not the address that was asked.
    pub moved_to: Option<String>,
}

impl From<Vec<u8>> for Reply {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, etag: None, moved_to: None }
    }
}

/// Errors from here give only their cause; the caller names the place.
pub(crate) struct Fetcher {
    client: http::Client,
    files_read: Mutex<HashSet<PathBuf>>,
}

impl Fetcher {
    pub fn new(network: &Network) -> Self {
        Self { client: http::Client::new(network), files_read: Mutex::default() }
    }

    /// Those that have been read whole.
    pub fn files_read(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.files_read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The decompressed contents, or `None` where there is no such file or address.
    pub fn read(&self, location: &Location) -> Result<Option<Vec<u8>>, TileError> {
        Ok(self.read_up_to(location, MAX_TILE_BYTES, TILE_LIFETIME)?.map(|reply| reply.bytes))
    }

    /// A document, and the place that its references start from: where any redirects ended.
    /// People edit these and look again, so one is kept only if its server asks for that.
    pub fn read_json(&self, location: &Location) -> Result<(Json, Location), TileError> {
        let reply = self.read_up_to(location, MAX_JSON_BYTES, Duration::ZERO)?;
        let Reply { bytes, moved_to, .. } = reply.ok_or_else(|| missing(location))?;
        let json = parse_json(&bytes).inspect_err(|_| self.forget(location))?;
        Ok((json, moved_to.map_or_else(|| location.clone(), Location::Url)))
    }

    /// Drops a reply that has turned out to be wrong, such as a hotel's sign-in page, from the cache.
    pub fn forget(&self, location: &Location) {
        if let Location::Url(url) = location {
            self.client.forget(url);
        }
    }

    /// Gives fewer bytes than asked for at the end of the file.
    pub fn read_range(
        &self,
        location: &Location,
        range: ByteRange<'_>,
    ) -> Result<Reply, TileError> {
        let limit_bytes = range.length;
        if limit_bytes > MAX_TILE_BYTES {
            fail!("an entry has {limit_bytes} bytes, and the limit is {MAX_TILE_BYTES}");
        }
        let reply = match location {
            Location::Url(url) => {
                let range = Some(range);
                self.client.get(&Request { url, range, limit_bytes, lifetime: TILE_LIFETIME })?
            }
            Location::File(path) => read_file(path, |mut file| {
                file.seek(SeekFrom::Start(range.offset))?;
                read_bounded(file.take(limit_bytes), None, limit_bytes)
            })?,
        };
        reply.ok_or_else(|| missing(location))
    }

    fn read_up_to(
        &self,
        location: &Location,
        limit_bytes: u64,
        lifetime: Duration,
    ) -> Result<Option<Reply>, TileError> {
        let reply = match location {
            Location::Url(url) => {
                self.client.get(&Request { url, range: None, limit_bytes, lifetime })?
            }
            Location::File(path) => read_file(path, |file| {
                self.files_read().insert(path.clone());
                read_bounded(&file, Some(file.metadata()?.len()), limit_bytes)
            })?,
        };
        let inflated =
            |reply: Reply| Ok(Reply { bytes: inflate(reply.bytes, limit_bytes)?, ..reply });
        reply.map(inflated).transpose().inspect_err(|_| self.forget(location))
    }
}

pub(crate) fn missing(location: &Location) -> TileError {
    TileError::new(match location {
        Location::File(_) => "there is no such file",
        Location::Url(_) => "the server has nothing at this address",
    })
}

fn read_file(
    path: &Path,
    read: impl FnOnce(File) -> io::Result<Vec<u8>>,
) -> Result<Option<Reply>, TileError> {
    match File::open(path).and_then(read) {
        Ok(bytes) => Ok(Some(bytes.into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(TileError::new(error)),
    }
}
