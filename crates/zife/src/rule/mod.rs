//! A cell's next state, given its neighbourhood.

mod background;
mod hensel;
mod names;
mod nearest;
mod ranged;
mod spelling;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub use spelling::RuleAndGrid;

/// A cell's next state, given its neighbourhood.
///
/// It reads every common spelling and name, and prints as Golly does.
///
/// ```
/// let rule: zife::Rule = "g4b2s345".parse()?;
/// assert_eq!(rule, "star-wars".parse()?);
/// assert_eq!(rule.to_string(), "345/2/4");
/// # Ok::<(), zife::SpellingError>(())
/// ```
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

impl States {
    /// Golly's convention: a count below 3 means plain two states.
    fn counted(states: u32) -> Self {
        if states < 3 { Self::Two } else { Self::Generations(states as u16) }
    }

    /// A cell's next state, given the transition's outcome and whether a neighbour is in state 6.
    #[inline(always)]
    pub(crate) fn next(self, state: u8, lives: bool, beside_six: bool) -> u8 {
        match (self, state) {
            (Self::Two, _) | (Self::Generations(_), 0) => lives.into(),
            (Self::Generations(_), 1) if lives => 1,
            (Self::Generations(states), _) if u16::from(state) + 1 == states => 0,
            (Self::Generations(_), _) => state + 1,
            (Self::History, 0 | 2) if lives => 1,
            (Self::History, 4) if lives => 3,
            (Self::History, 1) if !lives || beside_six => 2,
            (Self::History, 3 | 5) if !lives || beside_six => 4,
            (Self::History, _) => state,
        }
    }
}

/// The outcome for each 3×3 neighbourhood.
///
/// An index has a bit a cell, row by row: 8 is north-west, 4 the cell itself, 0 south-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The index bit of the cell itself.
    pub(crate) const CENTRE: usize = 1 << 4;

    /// The index bits of the eight, six and four neighbours.
    pub(crate) const MOORE: usize = 0b111_101_111;
    pub(crate) const HEXAGONAL: usize = 0b110_101_011;
    pub(crate) const VON_NEUMANN: usize = 0b010_101_010;

    pub(crate) fn from_fn(mut lives: impl FnMut(usize) -> bool) -> Self {
        let mut word =
            |word: usize| (0..64).map(|bit| u64::from(lives(word * 64 + bit)) << bit).sum();
        Self(std::array::from_fn(&mut word))
    }

    pub(crate) fn lives(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    /// The table for a grid whose cell at each row and column is this one's at `place` of them.
    pub(crate) fn rearranged(&self, place: impl Fn(usize, usize) -> (usize, usize)) -> Self {
        let bit = |(row, column)| 8 - 3 * row - column;
        let moves: [_; 9] = std::array::from_fn(|cell| (8 - cell, bit(place(cell / 3, cell % 3))));
        Self::from_fn(|index| {
            self.lives(moves.iter().map(|(from, to)| (index >> from & 1) << to).sum())
        })
    }

    /// The smallest neighbourhood that decides the outcome; all eight if no neighbour matters.
    ///
    /// Under a History rule, these are the places from which state 6 kills.
    pub(crate) fn neighbours(&self) -> usize {
        let decides = |cells: &usize| {
            (0..512).all(|index| self.lives(index) == self.lives(index & (cells | Self::CENTRE)))
        };
        let smallest = [0, Self::VON_NEUMANN, Self::HEXAGONAL].into_iter().find(decides);
        smallest.filter(|&cells| cells != 0).unwrap_or(Self::MOORE)
    }
}

/// A Larger than Life rule of range 2 or more. Counts leave out the cell itself.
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

impl Shape {
    /// Whether the cell at this offset is a neighbour.
    pub(crate) fn contains(self, range: usize, x: i64, y: i64) -> bool {
        let range = range as i64;
        let inside = match self {
            Self::Square => true,
            Self::Diamond => x.abs() + y.abs() <= range,
            Self::Circle => x * x + y * y <= range * range + range,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::Cross => x == 0 || y == 0,
            Self::Hexagon => (x - y).abs() <= range,
        };
        inside && (1..=range).contains(&x.abs().max(y.abs()))
    }

    /// The offsets of all neighbours, row by row.
    pub(crate) fn offsets(self, range: usize) -> impl Iterator<Item = (i64, i64)> {
        let span = move || -(range as i64)..=range as i64;
        let square = span().flat_map(move |y| span().map(move |x| (x, y)));
        square.filter(move |&(x, y)| self.contains(range, x, y))
    }
}

impl Ranged {
    /// Whether a cell with `count` live neighbours is born or survives.
    pub(crate) fn lives(&self, alive: bool, count: u32) -> bool {
        let runs = if alive { &self.survival } else { &self.birth };
        let run = runs.get(runs.partition_point(|run| *run.end() < count));
        run.is_some_and(|run| run.contains(&count))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub fn life() -> Self {
        static TABLE: LazyLock<Table> = LazyLock::new(|| {
            Table::from_fn(|index| {
                let neighbours = (index & !Table::CENTRE).count_ones();
                neighbours == 3 || neighbours == 2 && index & Table::CENTRE != 0
            })
        });
        Self { transition: Transition::Nearest(*TABLE), states: States::Two }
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
            Transition::Ranged(ranged) => ranged.lives(false, 0),
        }
    }
}
