//! A cell's next state, given its neighbourhood.

use std::ops::RangeInclusive;

/// A cell's next state, given its neighbourhood.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub(crate) transition: Transition,
    pub(crate) states: States,
}

/// Whether a cell is born or survives, given which cells around it are alive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transition {
    Nearest(Table),
    Ranged(Ranged),
}

/// What the states are, and what a cell becomes when it fails to survive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum States {
    Two,
    /// 3 to 256 states. Only 1 is alive and only 0 can be born; the others count up to 0.
    Generations(u16),
    /// Seven states, of which the odd ones are alive.
    History,
}

/// The outcome for each 3×3 neighbourhood.
///
/// An index has a bit a cell, row by row: 8 is north-west, 4 the cell itself, 0 south-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The index bit of the cell itself.
    pub(crate) const CENTRE: usize = 1 << 4;

    pub(crate) fn from_fn(mut lives: impl FnMut(usize) -> bool) -> Self {
        let mut word =
            |word: usize| (0..64).map(|bit| u64::from(lives(word * 64 + bit)) << bit).sum();
        Self(std::array::from_fn(&mut word))
    }

    pub(crate) fn lives(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }
}

/// A Larger than Life rule. Counts leave out the cell itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ranged {
    pub(crate) range: usize,
    pub(crate) shape: Shape,
    /// Sorted, and neither overlapping nor touching.
    pub(crate) birth: Vec<RangeInclusive<u32>>,
    pub(crate) survival: Vec<RangeInclusive<u32>>,
}

/// Which cells within range are neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Square,
    Diamond,
    Circle,
    Checkerboard,
    Cross,
    Hexagon,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub fn life() -> Self {
        let table = Table::from_fn(|index| {
            let neighbours = (index & !Table::CENTRE).count_ones();
            neighbours == 3 || neighbours == 2 && index & Table::CENTRE != 0
        });
        Self { transition: Transition::Nearest(table), states: States::Two }
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        match self.states {
            States::Two => 2,
            States::Generations(states) => states,
            States::History => 7,
        }
    }

    /// The number of bits in a state.
    pub fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    /// How far away a neighbour can be.
    pub fn range(&self) -> usize {
        match &self.transition {
            Transition::Nearest(_) => 1,
            Transition::Ranged(ranged) => ranged.range,
        }
    }

    /// Whether a dead cell with no live neighbour is born.
    pub fn has_b0(&self) -> bool {
        match &self.transition {
            Transition::Nearest(table) => table.lives(0),
            Transition::Ranged(ranged) => ranged.birth.iter().any(|counts| counts.contains(&0)),
        }
    }
}
