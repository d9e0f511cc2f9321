//! A routine as a list of instructions on registers, ready to encode or interpret.

use super::block::{Address, Base, Binary, STREAMS, Unary};

pub(super) type Register = u8;

/// The deepest nesting of loops.
pub(super) const DEPTH: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    Register(Register),
    Memory(Address),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Instruction {
    Copy {
        to: Register,
        from: Source,
    },
    Store {
        to: Address,
        from: Register,
    },
    Unary {
        operation: Unary,
        to: Register,
        from: Register,
    },
    Binary {
        operation: Binary,
        to: Register,
        left: Register,
        right: Source,
    },
    /// `to` is also the gate's first input.
    Ternary {
        table: u8,
        to: Register,
        second: Register,
        third: Source,
    },
    /// Moves each stream's base by some vectors.
    Advance([isize; STREAMS]),
    /// Starts a loop of at least one turn, counted in the counter for its depth.
    Repeat {
        depth: usize,
        times: u32,
    },
    EndRepeat {
        depth: usize,
    },
}

#[derive(Default)]
pub(super) struct Program {
    pub(super) instructions: Vec<Instruction>,
    /// Whole vectors.
    pub(super) constants: Vec<u64>,
    /// The number of vectors that it keeps in memory for want of registers.
    pub(super) spills: usize,
}

impl Program {
    pub(super) fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }

    pub(super) fn constant(&mut self, lanes: &[u64]) -> Address {
        let known = self.constants.chunks(lanes.len()).position(|known| known == lanes);
        let index = known.unwrap_or_else(|| {
            self.constants.extend(lanes);
            self.constants.len() / lanes.len() - 1
        });
        Address { base: Base::Constants, offset: index as isize }
    }
}
