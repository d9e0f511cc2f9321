//! A fast, exact Game of Life engine for any rule, grid and update order.

pub mod pattern;

pub use num_bigint::{BigInt, BigUint};
