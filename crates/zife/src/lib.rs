//! A fast, exact Game of Life engine for any rule, grid and update order.

pub mod grid;
pub mod order;
pub mod pattern;
pub mod rule;

mod engine;
mod splitmix;

pub use grid::Grid;
pub use num_bigint::{BigInt, BigUint};
pub use order::Order;
pub use pattern::{Bounds, Pattern};
pub use rule::Rule;
