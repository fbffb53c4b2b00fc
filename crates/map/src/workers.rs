//! The threads that prepare tiles and labels.

use std::sync::LazyLock;

use gyrelight_tiles::{Basemap, Source, TileError};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A thread that waits for a server needs no core, so this many may wait however few cores there are.
const REQUESTS_AT_ONCE: usize = 8;

/// `None` stands for rayon's global pool.
fn pool(basemap: &Basemap) -> Option<&'static ThreadPool> {
    static WIDE: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().num_threads(REQUESTS_AT_ONCE).build().ok());
    let is_remote = basemap.sources().iter().any(Source::is_remote);
    (is_remote && rayon::current_num_threads() < REQUESTS_AT_ONCE).then(|| WIDE.as_ref())?
}

/// Queues work on a basemap's tiles, and returns at once.
pub(crate) fn spawn(basemap: &Basemap, job: impl FnOnce() + Send + 'static) {
    match pool(basemap) {
        Some(pool) => pool.spawn_fifo(job),
        None => rayon::spawn_fifo(job),
    }
}

/// Waits until `job` has been done for each of `items`, or has failed for one.
pub(crate) fn finish<T: Sync>(
    basemap: &Basemap,
    items: &[T],
    job: impl Fn(&T) -> Result<(), TileError> + Sync,
) -> Result<(), TileError> {
    let all = || items.par_iter().with_max_len(1).try_for_each(&job);
    match pool(basemap) {
        // The pool may be busy with later frames, so it is joined only if there is work.
        _ if items.is_empty() => Ok(()),
        Some(pool) => pool.install(all),
        None => all(),
    }
}
