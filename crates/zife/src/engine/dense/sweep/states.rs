//! Sweeping a long line under a rule of more than two states.
//!
//! All that a cell learns from the one before it is whether that is alive. So one more plane says
//! who is alive, and is swept as under two states. The states then follow from it, all at once.

use std::array::from_fn;

use crate::engine::dense::layout::Layout;
use crate::engine::dense::writer::Writer;
use crate::kernel::{Block, Logic, Planes, Wire};

#[derive(Clone)]
pub(super) struct ExtraStates {
    pub(super) layout: Layout,
    pub(super) logic: Logic,
}

impl ExtraStates {
    /// The cells at a position that their states allow to be alive next.
    pub(super) fn may_live(&self, block: &mut Block, position: isize) -> Wire {
        let next = self.next(block, position, Wire::ONES);
        self.logic.is_alive(block, &next)
    }

    /// Sets the plane of live cells from the states.
    pub(super) fn write_alive(&self, writer: &mut Writer) {
        self.each_position(writer, |block, position| {
            let cell = self.cell(block, 0, position);
            let alive = self.logic.is_alive(block, &cell);
            block.store(0, self.layout.offset(0, position) + cell.len() as isize, alive);
        });
    }

    /// Advances the states to match the plane of live cells.
    pub(super) fn write_states(&self, writer: &mut Writer) {
        self.each_position(writer, |block, position| {
            let first = self.layout.offset(0, position);
            let lives = block.load(0, first + self.layout.state_planes as isize);
            let next = self.next(block, position, lives);
            (first..).zip(next).for_each(|(offset, plane)| block.store(0, offset, plane));
        });
    }

    fn each_position(&self, writer: &mut Writer, work: impl Fn(&mut Block, isize)) {
        let (positions, stride) = (0..self.layout.along.length, [self.layout.offset(0, 1), 0, 0]);
        writer.each(positions, 4, stride, |block, position| work(block, position as isize));
    }

    fn cell(&self, block: &mut Block, line: isize, position: isize) -> Planes {
        let offsets = self.layout.offset(line, position)..;
        offsets.take(self.layout.state_planes).map(|offset| block.load(0, offset)).collect()
    }

    /// Of the neighbours' states only History's 6 counts, which never changes.
    fn next(&self, block: &mut Block, position: isize, lives: Wire) -> Planes {
        let cells: [[Planes; 3]; 3] = from_fn(|row| {
            from_fn(|column| self.cell(block, column as isize - 1, position + row as isize - 1))
        });
        self.logic.next_given(
            block,
            from_fn(|row| from_fn(|column| &cells[row][column][..])),
            lives,
        )
    }
}
