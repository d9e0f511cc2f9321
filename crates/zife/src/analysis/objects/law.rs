//! A rule as it acts on a list of cells, where starting an engine would cost more than the work.

use hashbrown::HashMap;

use super::cells::{Cell, cells_of};
use crate::rule::{States, Table, Transition};
use crate::{BigInt, Rule, Universe};

/// Where a cell's new x and y come from: each is a sum of multiples of the old two.
pub(crate) type Symmetry = [[i64; 2]; 2];

/// A rule under which empty space stays empty.
///
/// Under B0, cells are a difference from the background. If that blinks, they are in state 1 in
/// even generations and 2 in odd ones, so that they say which table comes next.
#[derive(Clone)]
pub(crate) struct Law {
    rule: Rule,
    /// For even and odd generations, if it has range 1 and two states.
    tables: Option<[Table; 2]>,
    /// Where each neighbour is, and what it adds to a cell's sum if it is alive.
    neighbours: Vec<([i64; 2], u32)>,
    sums: HashMap<(i64, i64), (u32, u8)>,
    /// The cells stepped so far, times the [`cost`](Self::cost) of each.
    pub(crate) work: u64,
}

impl Law {
    /// There is none for History rules, nor for B0 with a longer range or more states.
    pub(crate) fn new(rule: &Rule) -> Option<Self> {
        let tables = match (&rule.transition, rule.states) {
            (Transition::Nearest(table), States::Two) => Some(table.against_background()),
            _ if rule.has_b0() || rule.states == States::History => return None,
            _ => None,
        };
        let (neighbours, sums) = (neighbours(rule), HashMap::new());
        Some(Self { rule: rule.clone(), tables, neighbours, sums, work: 0 })
    }

    /// Whether its objects have apgcodes.
    pub(crate) fn has_codes(&self) -> bool {
        self.rule.states() == 2 && !self.rule.has_b0()
    }

    fn blinks(&self) -> bool {
        self.tables.is_some_and(|[even, odd]| even != odd)
    }

    /// A universe's cells as seen from `origin`, unless they are too many or too far apart.
    pub(crate) fn cells(
        &self,
        universe: &Universe,
        origin: &(BigInt, BigInt),
    ) -> Option<Vec<Cell>> {
        let mut cells = cells_of(&universe.pattern(), origin)?;
        if self.blinks() && universe.generation().bit(0) {
            cells.iter_mut().for_each(|cell| cell.state = 2);
        }
        Some(cells)
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    pub(crate) fn range(&self) -> i64 {
        self.rule.range() as i64
    }

    /// The work of stepping one cell.
    pub(crate) fn cost(&self) -> usize {
        self.neighbours.len().max(1)
    }

    /// The next generation.
    pub(crate) fn step(&mut self, cells: &[Cell]) -> Vec<Cell> {
        self.work += (cells.len() * self.cost()) as u64;
        if let Some(tables) = &self.tables {
            let is_odd = cells.first().is_some_and(|cell| cell.state == 2);
            let state = if self.blinks() && !is_odd { 2 } else { 1 };
            return step_in_order(&tables[usize::from(is_odd)], cells, state);
        }
        // Emptying the table takes as long as it is large.
        if self.sums.capacity() > 8 * (cells.len() + 1) * self.cost() {
            self.sums = HashMap::new();
        }
        for &Cell { x, y, state } in cells {
            self.sums.entry((x, y)).or_default().1 = state;
            for &([across, down], weight) in self.neighbours.iter().filter(|_| state == 1) {
                self.sums.entry((x - across, y - down)).or_default().0 += weight;
            }
        }
        let next = |((x, y), (sum, state)): (_, (u32, u8))| {
            let lives = match &self.rule.transition {
                Transition::Nearest(table) => {
                    table.lives(sum as usize | if state == 1 { Table::CENTRE } else { 0 })
                }
                Transition::Ranged(ranged) => ranged.lives(state == 1, sum),
            };
            Cell { x, y, state: self.rule.states.next(state, lives, false) }
        };
        let mut cells: Vec<_> = self.sums.drain().map(next).filter(|cell| cell.state > 0).collect();
        cells.sort_unstable();
        cells
    }
}

/// The next generation under a table with two states, in reading order, so that nothing is sorted.
fn step_in_order(table: &Table, cells: &[Cell], state: u8) -> Vec<Cell> {
    let (mut next, mut rest, mut y) = (Vec::with_capacity(2 * cells.len()), cells, i64::MIN);
    while let Some(first) = rest.first() {
        y = y.max(first.y - 1);
        let mut later = rest;
        let mut rows = [y - 1, y, y + 1].map(|y| {
            let row;
            (row, later) = later.split_at(later.iter().take_while(|cell| cell.y == y).count());
            row
        });
        rest = &rest[rows[0].len()..];
        // The index slides along the row, taking in the column at `right`, and leaps over gaps.
        while let Some(mut right) = rows.iter().filter_map(|row| Some(row.first()?.x)).min() {
            let mut index = 0;
            loop {
                for (row, bit) in rows.iter_mut().zip([6, 3, 0]) {
                    let is_alive = usize::from(row.first().is_some_and(|cell| cell.x == right));
                    (index, *row) = (index | is_alive << bit, &row[is_alive..]);
                }
                if table.lives(index) {
                    next.push(Cell { x: right - 1, y, state });
                }
                (index, right) = (index << 1 & 0b110_110_110, right + 1);
                if index == 0 {
                    break;
                }
            }
        }
        y += 1;
    }
    next
}

fn neighbours(rule: &Rule) -> Vec<([i64; 2], u32)> {
    match &rule.transition {
        Transition::Nearest(table) => {
            let counted = table.neighbours();
            let bits = (0..9).filter(|bit| counted >> bit & 1 == 1);
            bits.map(|bit| ([1 - bit % 3, 1 - bit / 3], 1 << bit)).collect()
        }
        Transition::Ranged(ranged) => {
            ranged.shape.offsets(ranged.range).map(|(x, y)| ([x, y], 1)).collect()
        }
    }
}

pub(crate) fn turned(symmetry: Symmetry, [x, y]: [i64; 2]) -> [i64; 2] {
    symmetry.map(|[of_x, of_y]| of_x * x + of_y * y)
}

/// The turns and reflections that leave a rule as it is: eight for Life, twelve on hexagons.
pub(crate) fn symmetries(rule: &Rule) -> Vec<Symmetry> {
    let weights: HashMap<_, _> = neighbours(rule).into_iter().collect();
    let keeps_rule = |&symmetry: &Symmetry| {
        let moved = |(&place, &weight)| Some((weight, *weights.get(&turned(symmetry, place))?));
        let Some(moves) = weights.iter().map(moved).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let Transition::Nearest(table) = &rule.transition else { return true };
        (0..512).all(|index| {
            let alive = moves.iter().filter(|&(from, _)| index & from != 0);
            let image = alive.map(|&(_, to)| to as usize).sum::<usize>();
            table.lives(index as usize) == table.lives(image | index as usize & Table::CENTRE)
        })
    };
    let matrices = (0..81).map(|n| [[n % 3 - 1, n / 3 % 3 - 1], [n / 9 % 3 - 1, n / 27 - 1]]);
    matrices
        .filter(|&[[a, b], [c, d]]: &Symmetry| (a * d - b * c).abs() == 1)
        .filter(keeps_rule)
        .collect()
}
