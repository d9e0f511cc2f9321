//! Engines for Larger than Life, whose neighbourhoods are too wide for a circuit.
//!
//! Both copy live cells onto a sheet with a margin, have the counter say which cells live, and
//! then advance the states: [`whole`] for every cell of a bounded grid, and [`regions`] for just
//! the places near a change.

mod framed;
pub(crate) mod regions;
mod sheets;
mod slabs;
pub(crate) mod whole;

/// The least work that is worth waking a thread for, in cells times the counter's cost.
const WORK_PER_THREAD: usize = 1 << 20;
