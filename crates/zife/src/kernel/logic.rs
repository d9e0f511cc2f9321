//! A nearest-neighbour rule as gates: from the planes of nine cells to those of the next state.

use std::sync::Arc;

use super::adders::Place;
use super::circuit::Circuit;
use super::code::Block;
use super::gate::{Gates, Wire};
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
        match self.states {
            States::Two => vec![lives],
            States::Generations(states) => next_generation(block, cells[1][1], lives, states),
            States::History => next_history(block, cells, lives, self.neighbours),
        }
    }

    pub(crate) fn is_alive(&self, block: &mut Block, cell: &[Wire]) -> Wire {
        match self.states {
            States::Two | States::History => cell[0],
            // State 3 does not exist.
            States::Generations(3) => cell[0],
            States::Generations(_) => is_state(block, cell, 1),
        }
    }
}

fn is_state(block: &mut Block, cell: &[Wire], state: u16) -> Wire {
    let agrees = |(plane, wire): (usize, &Wire)| wire.inverted_if(state >> plane & 1 == 0);
    block.all(&cell.iter().enumerate().rev().map(agrees).collect::<Vec<_>>())
}

fn next_generation(block: &mut Block, cell: &[Wire], lives: Wire, states: u16) -> Planes {
    if let &[low, high] = cell {
        // Two planes and the outcome are one gate's inputs.
        let wraps = if states == 3 { 0 } else { !0 };
        let inputs = [low, high, lives];
        return vec![
            block.gate(inputs, |low, high, lives| !high & lives | high & !low & wraps),
            block.gate(inputs, |low, high, lives| !high & low & !lives | high & !low & wraps),
        ];
    }
    // A state of 0 or 1 whose outcome is itself stays; any other counts up, and the last wraps.
    let high: Planes = cell[1..].iter().rev().map(|&wire| !wire).collect();
    let young = block.all(&high);
    let mut carry = block.gate([young, cell[0], lives], |young, low, lives| !young | low ^ lives);
    // No higher state exists, so only the set bits of the last one need a look.
    let set_bits = (0..cell.len()).filter(|plane| (states - 1) >> plane & 1 == 1);
    let is_last = block.all(&set_bits.map(|plane| cell[plane]).collect::<Vec<_>>());
    let wraps = if states.is_power_of_two() { Wire::ZERO } else { is_last };
    let mut next = Planes::new();
    for &plane in cell {
        next.push(
            block.gate([plane, carry, wraps], |plane, carry, wraps| (plane ^ carry) & !wraps),
        );
        carry = block.and(carry, plane);
    }
    next
}

/// 1 and 2 become 1 or 2, as does 0 at its birth; 3 to 5 become 3 or 4, but a surviving 5 stays.
fn next_history(
    block: &mut Block,
    cells: [[&[Wire]; 3]; 3],
    lives: Wire,
    neighbours: usize,
) -> Planes {
    let clear_rows = [0, 1, 2].map(|row| {
        let counts =
            |column: &usize| (neighbours | Table::CENTRE) >> (8 - 3 * row - column) & 1 == 1;
        let cells = (0..3).filter(counts).map(|column| cells[row][column]);
        let clear: Planes = cells.map(|cell| !block.and(cell[1], cell[2])).collect();
        block.all(&clear)
    });
    let &[alive, twos, fours] = cells[1][1] else { unreachable!("History has three planes") };
    let (wall, no_wall_near) = (block.and(twos, fours), block.all(&clear_rows));
    let spared =
        block.gate([alive, no_wall_near, wall], |alive, clear, wall| clear | !alive & !wall);
    let lives = block.and(lives, spared);
    let marked = block.gate([alive, twos, fours], |alive, twos, fours| fours | alive & twos);
    let is_five = block.and(alive, fours);
    let leaves_trace =
        block.gate([alive, twos, marked], |alive, twos, marked| (alive | twos) & !marked);
    let (dead_twos, live_twos) = (block.or(leaves_trace, wall), block.and(marked, !is_five));
    vec![lives, block.select(lives, live_twos, dead_twos), block.select(lives, is_five, marked)]
}
