//! Bits in, bits out: a rule as a circuit, and circuits as machine code.

pub(crate) mod code;
pub(crate) mod gate;
mod instructions;
mod vectors;

pub(crate) use code::{Block, Routine, Spills, Step};
pub(crate) use gate::{Gates, Wire};
pub use instructions::Instructions;
pub(crate) use vectors::Vectors;
