//! Lays out a routine, unrolling its loops.

use std::ops::Range;

use crate::Instructions;
use crate::kernel::code::STREAMS;
use crate::kernel::{Block, Routine, Step};

/// About the most gates in a loop, which should stay in the processor's cache of decoded code.
const LOOP_GATES: usize = 480;

/// How many turns of so many gates to put in one block.
pub(super) fn unroll(gates: usize) -> usize {
    1 << (LOOP_GATES / gates.max(1)).clamp(1, 16).ilog2()
}

/// A routine so far. Work goes into one block for as long as it can, where it is shared.
pub(super) struct Writer {
    instructions: Instructions,
    steps: Vec<Step>,
    pub(super) block: Block,
}

impl Writer {
    pub(super) fn new(instructions: Instructions) -> Self {
        Self { instructions, steps: Vec::new(), block: Block::new(instructions) }
    }

    /// Does `work` for each index, whose addresses must move by `stride` from one to the next.
    pub(super) fn each(
        &mut self,
        indices: Range<usize>,
        unroll: usize,
        stride: [isize; STREAMS],
        work: impl Fn(&mut Block, usize),
    ) {
        let mut rest = indices.clone();
        if indices.len() >= 2 * unroll {
            let times = indices.len() / unroll;
            self.repeat(times, stride.map(|stride| stride * unroll as isize), |writer| {
                indices.take(unroll).for_each(|index| work(&mut writer.block, index));
            });
            rest.start += times * unroll;
        }
        rest.for_each(|index| work(&mut self.block, index));
    }

    pub(super) fn repeat(
        &mut self,
        times: usize,
        stride: [isize; STREAMS],
        body: impl FnOnce(&mut Self),
    ) {
        let mut inner = Self::new(self.instructions);
        body(&mut inner);
        inner.end_block();
        self.end_block();
        self.steps.push(Step::Repeat { times, stride, body: inner.steps });
    }

    fn end_block(&mut self) {
        let block = std::mem::replace(&mut self.block, Block::new(self.instructions));
        self.steps.push(Step::Block(block));
    }

    pub(super) fn compile(instructions: Instructions, write: impl FnOnce(&mut Self)) -> Routine {
        let mut writer = Self::new(instructions);
        write(&mut writer);
        writer.end_block();
        Routine::compile(instructions, &writer.steps)
    }
}
