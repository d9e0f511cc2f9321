//! Writing a file so that a failure, or a kill at any moment, leaves the old one whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

/// A file being written. It replaces the old one only at [`finish`](Self::finish).
///
/// A link is followed. A device or a pipe is written directly. A name that ends in `.gz` is gzipped.
pub struct Target {
    stream: BufWriter<Stream>,
    /// The new file, which is deleted if dropped, and the path that it is to take.
    replacement: Option<(TempPath, PathBuf)>,
}

enum Stream {
    Plain(File),
    Gzipped(Box<GzEncoder<File>>),
}

impl Target {
    /// Starts the file, and so finds out whether it can be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let (file, replacement) = if Self::is_stream(path) {
            (OpenOptions::new().append(true).open(path)?, None)
        } else {
            let destination = beyond_links(path)?;
            let (file, temporary) = start_beside(&destination)?;
            (file, Some((temporary, destination)))
        };
        let stream = match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("gz") => {
                Stream::Gzipped(Box::new(GzEncoder::new(file, Compression::new(2))))
            }
            _ => Stream::Plain(file),
        };
        Ok(Self { stream: BufWriter::new(stream), replacement })
    }

    /// Whether `path` is written in place, as a device, a pipe or an open descriptor is.
    pub fn is_stream(path: &Path) -> bool {
        ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|open| path.starts_with(open))
            || fs::metadata(path).is_ok_and(|target| !target.is_file())
    }

    /// Puts the new file in the place of the old.
    pub fn finish(self) -> io::Result<()> {
        let file = match self.stream.into_inner()? {
            Stream::Plain(file) => file,
            Stream::Gzipped(encoder) => encoder.finish()?,
        };
        let Some((temporary, destination)) = self.replacement else { return Ok(()) };
        // Otherwise a power cut could keep the renaming and lose the content. A new file risks nothing.
        if destination.exists() {
            file.sync_data()?;
        }
        Ok(temporary.persist(destination)?)
    }

    /// Keeps what has been written under another name in the same folder, and the old file too.
    pub fn finish_as(mut self, path: impl Into<PathBuf>) -> io::Result<()> {
        if let Some((_, destination)) = &mut self.replacement {
            *destination = path.into();
        }
        self.finish()
    }
}

/// The file that a path leads to, which need not exist yet.
fn beyond_links(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(link)) if error.kind() == io::ErrorKind::NotFound => {
            beyond_links(&path.with_file_name(link))
        }
        (Err(error), Err(_)) if error.kind() == io::ErrorKind::NotFound => Ok(path.into()),
        (result, _) => result,
    }
}

/// A hidden file in the same folder, with the permissions that `destination` has or would get.
fn start_beside(destination: &Path) -> io::Result<(File, TempPath)> {
    let old = match OpenOptions::new().write(true).open(destination) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        old => Some(old?.metadata()?.permissions()),
    };
    if destination.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let folder = destination.parent().ok_or(io::ErrorKind::NotFound)?;
    let new =
        tempfile::Builder::new().prefix(".zife-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = old {
        new.as_file().set_permissions(permissions)?;
    }
    Ok(new.into_parts())
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzipped(encoder) => encoder.write(bytes),
        }
    }

    /// A file has no buffer, and a gzip stream is of no use until it is finished.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
