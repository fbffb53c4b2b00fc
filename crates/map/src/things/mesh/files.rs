//! Reads a model and the files that it names, which must lie in its folder and share one limit.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gltf::{buffer, image};
use gyrelight_gpu::BoxError;

const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Files {
    /// Without links or `..`, so that paths can be compared with it.
    folder: PathBuf,
    bytes_left: u64,
}

impl Files {
    /// Also gives the contents of the model's own file.
    pub fn open(model: &Path) -> Result<(Self, Vec<u8>), BoxError> {
        let model = std::path::absolute(model)?;
        let folder = model.parent().unwrap_or(&model).canonicalize()?;
        let mut files = Self { folder, bytes_left: MAX_BYTES };
        let contents = files.read(&model)?;
        Ok((files, contents))
    }

    /// `blob` is the buffer inside a `.glb` file.
    pub fn buffers(
        &mut self,
        document: &gltf::Document,
        mut blob: Option<Vec<u8>>,
    ) -> Result<Vec<Vec<u8>>, BoxError> {
        let read = |buffer: gltf::Buffer<'_>| {
            let bytes = match buffer.source() {
                buffer::Source::Uri(uri) => self.named(uri),
                buffer::Source::Bin => blob.take().ok_or_else(|| "it has no data".into()),
            };
            let (index, length) = (buffer.index(), buffer.length());
            match bytes.map_err(|cause| format!("buffer {index}: {cause}"))? {
                bytes if bytes.len() >= length => Ok(bytes),
                bytes => Err(format!(
                    "buffer {index} is cut short, at {} of {length} bytes",
                    bytes.len()
                )
                .into()),
            }
        };
        document.buffers().map(read).collect()
    }

    /// An image, still encoded.
    pub fn image<'a>(
        &mut self,
        image: &gltf::Image<'_>,
        buffers: &'a [Vec<u8>],
    ) -> Result<Cow<'a, [u8]>, BoxError> {
        match image.source() {
            image::Source::Uri { uri, .. } => self.named(uri).map(Cow::Owned),
            image::Source::View { view, .. } => {
                let range = view.offset()..view.offset().saturating_add(view.length());
                let bytes = buffers[view.buffer().index()].get(range);
                Ok(bytes.ok_or("it lies outside its buffer")?.into())
            }
        }
    }

    pub fn image_files(&self, document: &gltf::Document) -> Vec<PathBuf> {
        let file = |image: gltf::Image<'_>| match image.source() {
            image::Source::Uri { uri, .. } => self.locate(&name_in(uri)).ok(),
            image::Source::View { .. } => None,
        };
        document.images().filter_map(file).collect()
    }

    fn named(&mut self, uri: &str) -> Result<Vec<u8>, BoxError> {
        if uri.starts_with("data:") {
            return Ok(buffer::Data::from_source(buffer::Source::Uri(uri), None)?.0);
        }
        let name = name_in(uri);
        let read = self.locate(&name).and_then(|path| self.read(&path));
        read.map_err(|cause| format!("{name:.80}: {cause}").into())
    }

    fn locate(&self, name: &str) -> Result<PathBuf, BoxError> {
        // Even resolving a path that starts at a root or a drive may reach another machine.
        let is_relative = !name.starts_with('/') && !name.contains(':');
        match is_relative.then(|| self.folder.join(name).canonicalize()).transpose()? {
            Some(path) if path.starts_with(&self.folder) => Ok(path),
            _ => Err("it is outside the model's folder; move it there, or export a .glb".into()),
        }
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>, BoxError> {
        // Asked before opening, because opening a pipe waits for a writer.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err("it is not a plain file".into());
        }
        self.bytes_left = self.bytes_left.checked_sub(metadata.len()).ok_or_else(|| {
            format!("the model's files have more than {MAX_BYTES} bytes; simplify it")
        })?;
        let mut bytes = Vec::new();
        File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Exporters on Windows write backslashes.
fn name_in(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri.trim()).decode_utf8_lossy().replace('\\', "/")
}
