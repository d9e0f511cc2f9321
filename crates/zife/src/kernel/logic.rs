//! A nearest-neighbour rule as gates: from the planes of nine cells to those of the next state.

use std::sync::Arc;

use super::adders::Place;
use super::circuit::Circuit;
use super::code::Block;
use super::gate::{Gates, Wire};
use super::states::{self, Counted};
use super::truth::Truth;
use crate::rule::{States, Table};

/// The planes of some cells' states, lowest bit first.
pub(crate) type Planes = Vec<Wire>;

/// A nearest-neighbour rule as gates.
#[derive(Clone)]
pub(crate) struct Logic {
    lives: Arc<Circuit>,
    states: States,
    /// The index bits of the neighbours from which History's state 6 kills.
    neighbours: usize,
}

impl Logic {
    pub(crate) fn new(table: &Table, states: States, gates: Gates) -> Self {
        let lives = Circuit::new(&[Truth::from_fn(|index| table.lives(index))], gates);
        Self { lives, states, neighbours: table.neighbours() }
    }

    /// About how many gates a cell takes.
    pub(crate) fn gates(&self) -> usize {
        self.lives.gates()
            + match self.states {
                States::Two => 0,
                States::Generations(states) => 6 * states.ilog2() as usize,
                States::History => 24,
            }
    }

    /// The next state of the middle one of nine cells, given row by row.
    ///
    /// Equal work in a block is done once, so cells one below another share their rows' sums.
    pub(crate) fn next(&self, block: &mut Block, cells: [[&[Wire]; 3]; 3], place: Place) -> Planes {
        let alive = cells.map(|row| row.map(|cell| self.is_alive(block, cell)));
        let lives = self.lives.apply(block, alive, place)[0];
        self.next_given(block, cells, lives)
    }

    /// As [`Self::next`], given the outcome of the rule's table.
    pub(crate) fn next_given(
        &self,
        block: &mut Block,
        cells: [[&[Wire]; 3]; 3],
        lives: Wire,
    ) -> Planes {
        let beside_six =
            if self.states == States::History { self.beside_six(block, cells) } else { Wire::ZERO };
        let mut planes = cells[1][1].to_vec();
        states::advance(block, self.states, &mut planes, lives, beside_six);
        planes
    }

    pub(crate) fn is_alive(&self, block: &mut Block, cell: &[Wire]) -> Wire {
        Counted::alive(self.states).wire(block, cell)
    }

    /// A 6 never changes, so the cell itself may count too. Whole rows are then shared.
    fn beside_six(&self, block: &mut Block, cells: [[&[Wire]; 3]; 3]) -> Wire {
        let clear_rows = [0, 1, 2].map(|row| {
            let counts = |column: &usize| {
                (self.neighbours | Table::CENTRE) >> (8 - 3 * row - column) & 1 == 1
            };
            let cells = (0..3).filter(counts).map(|column| cells[row][column]);
            let clear: Planes = cells.map(|cell| !Counted::SIXES.wire(block, cell)).collect();
            block.all(&clear)
        });
        !block.all(&clear_rows)
    }
}
