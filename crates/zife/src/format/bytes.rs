//! All the bytes of a stream, up to a limit.

use std::io::{self, Read};
use std::ops::Deref;

use super::ReadError;
use crate::pages::Pages;

/// Bytes on huge pages, where there are any. With small ones, faults cost as much as parsing.
pub(super) struct Bytes {
    pages: Pages<u8>,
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
        let room = |size: u64| size.min(limit).saturating_add(1).try_into().unwrap_or(usize::MAX);
        let pages = Pages::zeroed(room(size.max(1 << 16))).map_err(failed)?;
        let mut bytes = Self { pages, length: 0 };
        while size.max(bytes.length as u64) <= limit {
            if bytes.length == bytes.pages.len() {
                bytes.pages.grow(room(3 * bytes.length as u64)).map_err(failed)?;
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

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.pages[..self.length]
    }
}
