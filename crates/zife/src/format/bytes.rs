//! All the bytes of a stream, up to a limit.

use std::io::{self, Read};
use std::ops::Deref;

use memmap2::MmapMut;

use super::ReadError;

/// Bytes on huge pages, where there are any. With small ones, faults cost as much as parsing.
pub(super) struct Bytes {
    pages: MmapMut,
    length: usize,
}

impl Bytes {
    /// Reads a stream that is expected to have `size` bytes, and may have up to `limit`.
    pub(super) fn read(
        name: &str,
        mut stream: impl Read,
        size: u64,
        limit: u64,
    ) -> Result<Self, ReadError> {
        let failed = |cause| ReadError::Io { input: name.into(), cause };
        let room = |size: u64| pages(size.min(limit).saturating_add(1)).map_err(failed);
        let mut bytes = Self { pages: room(size.max(1 << 20))?, length: 0 };
        while size.max(bytes.length as u64) <= limit {
            if bytes.length == bytes.pages.len() {
                let mut larger = room(3 * bytes.length as u64)?;
                larger[..bytes.length].copy_from_slice(&bytes);
                bytes.pages = larger;
            }
            match stream.read(&mut bytes.pages[bytes.length..]) {
                Ok(0) => return Ok(bytes),
                Ok(count) => bytes.length += count,
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(ReadError::invalid(name, "the gzip file is truncated"));
                }
                Err(cause) => return Err(failed(cause)),
            }
        }
        let message = format!("the text is over {} MiB, the limit for this input", limit >> 20);
        Err(ReadError::invalid(name, message))
    }
}

fn pages(size: u64) -> io::Result<MmapMut> {
    let pages = MmapMut::map_anon(size.try_into().map_err(|_| io::ErrorKind::OutOfMemory)?)?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.pages[..self.length]
    }
}
