//! Reading and writing patterns.
//!
//! ```
//! use zife::format::{Document, Format, Overrides};
//!
//! let document = Document::parse("[[0,1,0],[0,1,0],[0,1,0]]", &Overrides::default())?;
//! let mut universe = document.to_universe()?;
//! universe.advance(1u8)?;
//! let result = Document::of(&universe, document.notes, document.format);
//! assert_eq!(result.to_text(Format::Board)?, "...\nBBB\n...\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A text is recognised by `detect`, and its format's reader puts its cells on a `canvas`.
//! That gives a `draft` of what the text itself says, which `settle` joins with the caller's
//! overrides into a [`Document`].

pub mod judge;
pub mod names;

mod apgcode;
mod background;
mod bytes;
mod canvas;
mod detect;
mod document;
mod draft;
mod error;
mod extent;
mod header;
mod input;
mod kind;
mod life105;
mod life106;
mod macrocell;
mod matrix;
mod npy;
mod plaintext;
mod rle;
mod settle;
mod signs;
mod sink;
mod target;
mod text;

pub use document::{Document, Notes};
pub use error::{ReadError, WriteError};
pub use kind::Format;
pub use settle::Overrides;
pub use target::Target;
