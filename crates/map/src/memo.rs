//! A cache of things that are costly to make, shared by threads that may want the same one at once.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use gyrelight_tiles::TileError;

type Slot<V> = Arc<OnceLock<Result<Arc<V>, TileError>>>;

pub(crate) struct Memo<K, V>(Mutex<HashMap<K, Entry<V>>>);

struct Entry<V> {
    slot: Slot<V>,
    /// The last frame that is known to need it.
    wanted_at: u64,
}

impl<V> Entry<V> {
    fn has_failed(&self) -> bool {
        self.slot.get().is_some_and(Result::is_err)
    }
}

impl<K: Copy + Eq + Hash, V> Memo<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Notes that `frame` needs `key`, and says whether nobody had asked for it before.
    pub fn reserve(&self, key: K, frame: u64) -> bool {
        let is_new = !self.entries().contains_key(&key);
        self.slot(key, frame);
        is_new
    }

    /// The value, if it has been made.
    pub fn ready(&self, key: K, frame: u64) -> Option<Result<Arc<V>, TileError>> {
        self.slot(key, frame).get().cloned()
    }

    /// Like [`ready`](Self::ready), but it leaves no trace of a key that nobody has asked for.
    pub fn peek(&self, key: K, frame: u64) -> Option<Result<Arc<V>, TileError>> {
        let mut entries = self.entries();
        let entry = entries.get_mut(&key)?;
        let made = entry.slot.get()?.clone();
        entry.wanted_at = entry.wanted_at.max(frame);
        Some(made)
    }

    /// Every value that has been made.
    pub fn values(&self) -> Vec<Arc<V>> {
        self.entries()
            .values()
            .filter_map(|entry| entry.slot.get()?.as_ref().ok().cloned())
            .collect()
    }

    pub fn clear(&self) {
        self.entries().clear();
    }

    pub fn holds(&self, key: K) -> bool {
        self.entries().contains_key(&key)
    }

    pub fn has_failures(&self) -> bool {
        self.entries().values().any(Entry::has_failed)
    }

    /// Has whatever failed made again when it is next asked for.
    pub fn forget_failures(&self) {
        self.entries().retain(|_, entry| !entry.has_failed());
    }

    /// The value: made here, or waited for if another thread is making it.
    pub fn get(
        &self,
        key: K,
        frame: u64,
        make: impl FnOnce() -> Result<V, TileError>,
    ) -> Result<Arc<V>, TileError> {
        self.slot(key, frame).get_or_init(|| make().map(Arc::new)).clone()
    }

    /// Of what no frame from `frame` on needs, drops failures, so that they are tried again, and
    /// keeps only the most recent values up to a total weight of `budget`.
    pub fn trim(&self, frame: u64, budget: usize, weigh: impl Fn(&V) -> usize) {
        let mut entries = self.entries();
        let mut past: Vec<_> =
            entries.iter().filter(|(_, entry)| entry.wanted_at < frame).collect();
        past.sort_unstable_by_key(|(_, entry)| std::cmp::Reverse(entry.wanted_at));
        let mut kept = 0;
        let mut dropped = Vec::new();
        for (key, entry) in past {
            let weight = entry.slot.get().and_then(|made| made.as_deref().ok()).map(&weigh);
            kept += weight.unwrap_or(0);
            if weight.is_none() || kept > budget {
                dropped.push(*key);
            }
        }
        for key in dropped {
            entries.remove(&key);
        }
    }

    fn slot(&self, key: K, frame: u64) -> Slot<V> {
        let mut entries = self.entries();
        let entry =
            entries.entry(key).or_insert_with(|| Entry { slot: Slot::default(), wanted_at: frame });
        entry.wanted_at = entry.wanted_at.max(frame);
        entry.slot.clone()
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<K, Entry<V>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
