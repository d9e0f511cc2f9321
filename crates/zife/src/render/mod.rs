//! A universe as pixels: pictures, animations and plots.
//!
//! ```
//! use zife::render::{Animation, AnimationFormat, Options, Picture};
//! use zife::{Document, Overrides};
//!
//! let pulsar = Document::open("pulsar", &Overrides::default())?.to_universe()?;
//! let (mut png, mut gif) = (Vec::new(), Vec::new());
//! Picture::of(&pulsar, &Options::default())?.write_png(&mut png)?;
//!
//! let mut go_on = |_| std::ops::ControlFlow::Continue(());
//! let animation = Animation::plan(&pulsar, &Options::default(), &mut go_on)?;
//! assert_eq!(animation.frames(), 3);
//! animation.write(AnimationFormat::Gif, &mut gif, &mut go_on)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Everything draws through [`Picture::draw`], which turns the part of a universe that is in a
//! [`View`] into pixels. [`Options`] choose a view for those who have none in mind.

mod animation;
mod density;
mod encode;
mod lzw;
mod options;
mod palette;
mod picture;
mod plot;
mod survey;
mod view;

pub use animation::{Animation, AnimationFormat};
pub use options::Options;
pub use palette::{Colour, Style, Theme};
pub use picture::Picture;
pub use plot::Plot;
pub use view::{View, Zoom};

use std::ops::ControlFlow;

use crate::UniverseError;

/// Hears, many times a second, how many frames are done, and may cancel.
pub type Watch<'a> = &'a mut dyn FnMut(u32) -> ControlFlow<()>;

/// Why a picture or an animation cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    /// The picture would be past a limit, or have no pixels.
    #[error(
        "the picture would be {0} pixels, but a side must be from 1 to {side} and the whole at \
         most {whole} million; choose a smaller cell size, window or size",
        side = View::MAX_SIDE,
        whole = View::MAX_PIXELS / 1_000_000
    )]
    Size(String),
    /// An option is out of its range.
    #[error("{0}")]
    Option(&'static str),
    /// The universe could not advance, or the watcher cancelled.
    #[error(transparent)]
    Universe(#[from] UniverseError),
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
