//! A fast, exact Game of Life engine for any rule, grid and update order.

pub mod analysis;
pub mod format;
pub mod grid;
pub mod in_place;
pub mod order;
pub mod pattern;
pub mod render;
pub mod rule;

mod engine;
mod kernel;
mod name;
mod spelling;
mod splitmix;
mod universe;

pub use format::{Document, Format, Overrides};
pub use grid::{Grid, GridChoice};
pub use kernel::Instructions;
pub use name::UnknownName;
pub use num_bigint::{BigInt, BigUint};
pub use order::Order;
pub use pattern::{Bounds, Pattern};
pub use rule::{Rule, RuleAndGrid};
pub use spelling::SpellingError;
pub use universe::{EngineChoice, GpuTile, Settings, Universe, UniverseError};
