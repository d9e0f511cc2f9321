//! From what a user names to a document: files, streams, text, names, apgcodes and soups.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::bytes::Bytes;
use super::canvas::{Canvas, Fence};
use super::draft::{Draft, Placement};
use super::settle::{Unsettled, settle};
use super::text::after;
use super::{Document, Format, Overrides, ReadError, apgcode, detect, names, npy};
use crate::Pattern;
use crate::pattern::{Bitmap, Raster, Soup, census_soup};

/// What any input may grow to, whether by unpacking or as cells. Larger ones go by their length.
const MIN_ALLOWANCE: u64 = 256 << 20;

impl Document {
    /// Opens a path, a built-in name, an apgcode, `soup:WxH[:DENSITY]` or `census:SEED:INDEX`.
    ///
    /// An existing file wins over the others.
    pub fn open(input: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, ReadError> {
        let (path, name) = (input.as_ref(), input.as_ref().to_string_lossy());
        if path.exists() && !path.is_dir() {
            Self::load(path, overrides)
        } else {
            match Self::built_in(&name, overrides) {
                Err(ReadError::NotFound { .. }) if path.try_exists().unwrap_or(true) => {
                    Self::load(path, overrides)
                }
                result => result,
            }
        }
    }

    /// As [`open`](Self::open), but it never touches a file.
    pub fn built_in(name: &str, overrides: &Overrides) -> Result<Self, ReadError> {
        if after(name, "soup:").is_some() {
            let soup: Soup = name.parse().map_err(|error| ReadError::invalid(name, error))?;
            let seed = overrides.seed.unwrap_or(soup.seed);
            from_raster(name, Soup { seed, ..soup }, Format::Rle, overrides)
        } else if let Some(rest) = after(name, "census:") {
            let parts = rest.rsplit_once(':').and_then(|(seed, at)| Some((seed, at.parse().ok()?)));
            let form = || ReadError::invalid(name, "a census soup is written census:SEED:INDEX");
            let (seed, index) = parts.ok_or_else(form)?;
            let mut cells = Bitmap::new(16, 16, 1);
            cells.plane_mut(0).copy_from_slice(&census_soup(seed, index).map(u64::from));
            from_raster(name, cells, Format::Rle, overrides)
        } else if let Some(text) = names::text_of(name) {
            from_text(name, &text, overrides)
        } else if apgcode::strips_of(name).is_some() && !name.contains('.') {
            from_text(name, name, overrides)
        } else {
            Err(ReadError::NotFound { input: name.into(), suggestion: names::nearest(name) })
        }
    }

    /// Reads a file in any format, gzipped or not.
    pub fn load(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self, ReadError> {
        let input = path.as_ref().display().to_string();
        let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
        match opened {
            Ok((size, file)) => from_stream(&input, file, size, overrides),
            Err(cause) => Err(ReadError::Io { input, cause }),
        }
    }

    /// Reads a stream in any format, gzipped or not. Messages call it `name`.
    pub fn read(name: &str, stream: impl Read, overrides: &Overrides) -> Result<Self, ReadError> {
        from_stream(name, stream, 0, overrides)
    }

    /// Reads a text in any format.
    pub fn parse(text: &str, overrides: &Overrides) -> Result<Self, ReadError> {
        from_text("<text>", text.trim_start_matches('\u{feff}'), overrides)
    }

    /// Takes a bitmap as a matrix is taken: as a box of its size, unless overridden.
    pub fn from_bitmap(cells: Bitmap, overrides: &Overrides) -> Result<Self, ReadError> {
        from_raster("<array>", cells, Format::Matrix, overrides)
    }

    /// Takes cells where they lie, on the plane unless overridden.
    pub fn from_pattern(pattern: Pattern, overrides: &Overrides) -> Result<Self, ReadError> {
        let placement = Placement::At(0.into(), 0.into());
        from_draft("<cells>", Draft { pattern, placement, ..Draft::new(Format::Rle) }, overrides)
    }
}

/// A tight limit is meant for the run, and should not keep an ordinary file from opening.
pub(super) fn memory_limit(overrides: &Overrides) -> u64 {
    overrides.settings().memory_limit().max(64 << 20)
}

fn from_stream(
    name: &str,
    stream: impl Read,
    size: u64,
    overrides: &Overrides,
) -> Result<Document, ReadError> {
    let memory = memory_limit(overrides);
    let mut bytes = Bytes::read(name, stream, size, memory)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let packed = bytes.len() as u64;
        let limit = memory.min(MIN_ALLOWANCE.max(100 * packed));
        bytes = Bytes::read(name, MultiGzDecoder::new(&bytes[..]), limit.min(8 * packed), limit)?;
    }
    if let Some(array) = bytes.strip_prefix(npy::MAGIC) {
        let cells = npy::read(array).map_err(|message| ReadError::invalid(name, message))?;
        return from_raster(name, cells, Format::Matrix, overrides);
    }
    from_text(name, &encoding_rs::UTF_8.decode(&bytes).0, overrides)
}

fn from_text(name: &str, text: &str, overrides: &Overrides) -> Result<Document, ReadError> {
    // The sparsest honest text spends three bytes on each block of 512.
    let max_bytes = memory_limit(overrides).min(MIN_ALLOWANCE.max(200 * text.len() as u64));
    let read = |fence| detect::read(text, Canvas::new(fence, max_bytes));
    let located = |fault| ReadError::at(name, text, fault);
    settle(read(Fence::WIDEST).map_err(located)?, overrides).map_err(|unsettled| match unsettled {
        Unsettled::Fault(fault) => located(fault),
        Unsettled::Misfit(fence, message) => {
            let position = read(fence).err().and_then(|fault| fault.position(text));
            ReadError::Invalid { input: name.into(), position, message }
        }
    })
}

fn from_raster(
    name: &str,
    raster: impl Raster + 'static,
    format: Format,
    overrides: &Overrides,
) -> Result<Document, ReadError> {
    let (width, height) = raster.size();
    let placement = Placement::Centred(width as u64, height as u64);
    let draft = Draft { pattern: Pattern::from_raster(raster), placement, ..Draft::new(format) };
    from_draft(name, draft, overrides)
}

fn from_draft(name: &str, draft: Draft, overrides: &Overrides) -> Result<Document, ReadError> {
    settle(draft, overrides).map_err(|unsettled| match unsettled {
        Unsettled::Fault(fault) => ReadError::invalid(name, fault.message),
        Unsettled::Misfit(_, message) => ReadError::invalid(name, message),
    })
}
