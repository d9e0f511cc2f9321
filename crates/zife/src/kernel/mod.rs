//! Bits in, bits out.

mod instructions;

pub use instructions::Instructions;
