//! Macrocell: Golly's quadtree, a node a line, children first. It is never expanded.
//!
//! The root is centred so that its south-east child starts at (0, 1).

mod read;
mod write;

pub(super) use read::read;
pub(super) use write::write;

/// The level of the largest root. Exact counts take memory in proportion to its square.
const MAX_LEVEL: u32 = 1 << 14;
