//! A fast, exact Game of Life engine for any rule, grid and update order.
//!
//! A [`Universe`] is a [`Pattern`] under a [`Rule`], on a [`Grid`], in an [`Order`]. It chooses
//! its own engine, and every engine gives the same cells.
//!
//! ```
//! use zife::{Grid, Pattern, Settings, Universe};
//!
//! let blinker = Pattern::from_cells([(0, -1, 1), (0, 0, 1), (0, 1, 1)]);
//! let (grid, order) = (Grid::torus(8, 8), "zigzag".parse()?);
//! let mut universe = Universe::new(blinker, Settings { grid, order, ..Settings::default() })?;
//! universe.advance(1_000_000_000u64)?;
//! println!("{} cells", universe.population());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`in_place`] steps your own array, [`mod@format`] reads and writes files, [`analysis`] identifies
//! patterns and surveys soups, and [`render`] draws.

pub mod analysis;
pub mod format;
pub mod grid;
pub mod in_place;
pub mod order;
pub mod pattern;
pub mod render;
pub mod rule;

mod batch;
mod crew;
mod engine;
mod error;
mod kernel;
mod name;
mod pages;
mod settings;
mod spelling;
mod splitmix;
mod universe;

pub use error::UniverseError;
pub use format::{Document, Format, Overrides};
pub use grid::{Grid, GridChoice};
pub use kernel::Instructions;
pub use name::UnknownName;
pub use num_bigint::{BigInt, BigUint};
pub use order::Order;
pub use pattern::{Bounds, Pattern};
pub use rule::{Rule, RuleAndGrid};
pub use settings::{EngineChoice, GpuTile, Settings};
pub use spelling::SpellingError;
pub use universe::Universe;
