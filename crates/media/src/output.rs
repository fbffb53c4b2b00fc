//! Output files that appear only when they are finished.
//!
//! The work happens in a hidden folder beside the output, so the last step is a rename. The
//! folder's name follows from the output's, and a lock inside it keeps a second render out. The next
//! render to that name takes up the segments that are left there, and clears the rest.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use crate::text::check_rewritable;
use crate::{Cache, MediaError, Result};

pub(crate) const SEGMENT_EXTENSION: &str = "segment";

/// The hidden folder beside an output.
#[derive(Clone, Debug, PartialEq)]
struct Workplace {
    folder: PathBuf,
    /// Whether an earlier render left segments in it.
    is_inherited: bool,
}

/// Those of this process's claims.
fn claimed() -> MutexGuard<'static, Vec<Workplace>> {
    static WORKPLACES: Mutex<Vec<Workplace>> = Mutex::new(Vec::new());
    WORKPLACES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn is_segment(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == SEGMENT_EXTENSION)
}

impl Workplace {
    /// Whether it has segments that the cache may not: hours of work, which a typo must not cost.
    fn is_worth_keeping(&self) -> bool {
        let segments = files_in(&self.folder).filter(|file| is_segment(file));
        let bytes: u64 = segments.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
        self.is_inherited || bytes > Cache::segments().limit_bytes
    }

    fn clear(&self, is_finished: bool) {
        if !is_finished && self.is_worth_keeping() {
            let others = files_in(&self.folder).filter(|file| !is_segment(file));
            others.for_each(|file| drop(fs::remove_file(file)));
        } else {
            fs::remove_dir_all(&self.folder).ok();
        }
    }
}

/// What an output may replace.
#[derive(Clone, Debug, Default)]
pub struct Overwrite {
    pub force: bool,
    /// Files that even `force` does not replace.
    pub inputs: Vec<PathBuf>,
}

/// A claim on an output's name. Dropping it leaves nothing behind, but see [`Self::leftover`].
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    force: bool,
    workplace: Workplace,
    is_finished: AtomicBool,
    _lock: File,
}

impl OutputFile {
    /// Fails now, before any work is done, if the file could not be put in place later.
    pub fn claim(path: &Path, overwrite: &Overwrite) -> Result<Self> {
        let name = path.file_name().ok_or_else(|| MediaError::NotAFile { path: path.into() })?;
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => {
                return Err(MediaError::NotAFile { path: path.into() });
            }
            Ok(_) if overwrite.inputs.iter().any(|input| same_file(input, path)) => {
                return Err(MediaError::IsInput { path: path.into() });
            }
            Err(cause) if cause.kind() != ErrorKind::NotFound => {
                return Err(MediaError::writing(path)(cause));
            }
            _ if !overwrite.force && path.symlink_metadata().is_ok() => {
                return Err(MediaError::Exists { path: path.into() });
            }
            _ => {}
        }

        // A hash, because the name itself may already be as long as a name can be.
        let hash = blake3::hash(name.as_encoded_bytes()).to_hex();
        let folder = path.with_file_name(format!(".gyrelight-{}.partial", &hash[..16]));
        match fs::create_dir(&folder) {
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
                return Err(MediaError::writing(path)(cause));
            }
            _ => {}
        }
        let lock_path = folder.join("lock");
        let lock = File::create(&lock_path).map_err(MediaError::writing(path))?;
        // The last holder may have removed the file between our opening it and locking it.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) || !lock_path.exists() {
            return Err(MediaError::Busy { path: path.into() });
        }
        // A killed render's ffmpeg may still be writing its file, so ours must be a new one.
        for leftover in files_in(&folder).filter(|it| *it != lock_path && !is_segment(it)) {
            fs::remove_file(leftover).map_err(MediaError::writing(path))?;
        }
        let workplace =
            Workplace { is_inherited: files_in(&folder).any(|it| is_segment(&it)), folder };
        claimed().push(workplace.clone());
        let (force, is_finished) = (overwrite.force, AtomicBool::new(false));
        Ok(Self { path: path.into(), force, workplace, is_finished, _lock: lock })
    }

    /// Claims a text file, which need not exist yet, to save a changed version of it. If the name
    /// is a link, the change goes to the file that it leads to.
    pub fn claim_to_edit(path: &Path) -> Result<Self> {
        const MOST_LINKS: usize = 40;
        let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
        let target = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last();
        let overwrite = Overwrite { force: true, inputs: Vec::new() };
        let file = Self::claim(target.as_deref().unwrap_or(path), &overwrite)?;
        path.exists().then(|| check_rewritable(path)).transpose()?;
        Ok(file)
    }

    /// Clears up for a process that is about to end without dropping its claims.
    pub fn abandon_all() {
        claimed().drain(..).for_each(|workplace| workplace.clear(false));
    }

    /// The folder in which segments would stay if the work ended now.
    pub fn leftover(&self) -> Option<&Path> {
        self.workplace.is_worth_keeping().then_some(&self.workplace.folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A place for an intermediate file, on the same disk as the output.
    pub(crate) fn scratch(&self, name: &str) -> PathBuf {
        self.workplace.folder.join(format!("{name}.part"))
    }

    /// Where to write what [`Self::commit`] puts in place.
    pub(crate) fn draft(&self) -> PathBuf {
        self.scratch("draft")
    }

    /// Writes the whole file and puts it in place.
    pub fn write(self, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.draft(), contents).map_err(MediaError::writing(&self.path))?;
        self.commit()
    }

    pub(crate) fn commit(&self) -> Result<()> {
        let draft = self.draft();
        // Without the sync, a power cut could leave the new name on an empty file.
        let synced = File::options().write(true).open(&draft).and_then(|file| file.sync_all());
        let moved = synced.and_then(|()| TempPath::try_from_path(draft)).and_then(|draft| {
            Ok(if self.force {
                draft.persist(&self.path)
            } else {
                draft.persist_noclobber(&self.path)
            }?)
        });
        self.is_finished.store(moved.is_ok(), Ordering::Relaxed);
        moved.map_err(|cause| match cause.kind() {
            ErrorKind::AlreadyExists => MediaError::Exists { path: self.path.clone() },
            _ => MediaError::writing(&self.path)(cause),
        })
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        self.workplace.clear(*self.is_finished.get_mut());
        claimed().retain(|workplace| *workplace != self.workplace);
    }
}

/// Whether both paths lead to one existing file, through whatever links.
pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
