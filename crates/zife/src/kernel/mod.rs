//! Bits in, bits out: a rule as a circuit, and circuits as machine code.

mod adders;
mod circuit;
pub(crate) mod code;
mod gate;
mod instructions;
mod life;
mod logic;
pub(crate) mod ranged;
mod search;
pub(crate) mod states;
mod truth;
mod vectors;

pub(crate) use adders::{Around, Place};
pub(crate) use circuit::Circuit;
pub(crate) use code::{Block, Routine, Spills, Step};
pub(crate) use gate::{Gates, Wire};
pub use instructions::Instructions;
pub(crate) use logic::{Logic, Planes};
pub(crate) use truth::Truth;
pub(crate) use vectors::Vectors;
