//! A few cells in a space too large to list: the plane, a tube or a huge grid.

use foldhash::{HashMap, HashSet};

use crate::{Grid, Rule};

/// The cells that differ from the background, which only a B0 rule brings to life.
#[derive(Clone, Debug)]
pub struct Sparse {
    grid: Grid,
    cells: HashMap<(i64, i64), u8>,
    generation: u64,
}

impl Sparse {
    /// Cells as x, y and state, in Golly's coordinates. Under B0, the generation matters.
    pub fn new(
        grid: Grid,
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        generation: u64,
    ) -> Self {
        let from_top_left = |(x, y, state)| ((x + grid.width / 2, y + grid.height / 2), state);
        Self { grid, cells: cells.into_iter().map(from_top_left).collect(), generation }
    }

    /// The cells not in state 0 as x, y and state, row by row, in Golly's coordinates.
    pub fn cells(&self) -> Vec<(i64, i64, u8)> {
        let (left, top) = (self.grid.width / 2, self.grid.height / 2);
        let occupied = self.cells.iter().filter(|&(_, &state)| state != 0);
        let mut cells: Vec<_> =
            occupied.map(|(&(x, y), &state)| (x - left, y - top, state)).collect();
        cells.sort_by_key(|&(x, y, _)| (y, x));
        cells
    }

    /// Updates every cell at once.
    pub fn step(&mut self, rule: &Rule) {
        // Under B0 the background is alive: always if it survives, else on odd generations.
        let (born, survives) = (rule.next(|_, _| 0) == 1, rule.next(|_, _| 1) == 1);
        let background = |generation: u64| u8::from(born && (survives || generation % 2 == 1));
        let (before, after) = (background(self.generation), background(self.generation + 1));

        let mut near = HashSet::default();
        let range = rule.range();
        for &(x, y) in self.cells.keys() {
            for dy in -range..=range {
                near.extend((-range..=range).filter_map(|dx| self.grid.cell(x + dx, y + dy)));
            }
        }
        let state = |x, y| {
            let difference = self.grid.cell(x, y).and_then(|cell| self.cells.get(&cell));
            difference.unwrap_or(&0) ^ before
        };
        let next = |(x, y)| ((x, y), rule.next(|dx, dy| state(x + dx, y + dy)) ^ after);
        self.cells = near.into_iter().map(next).filter(|&(_, state)| state != 0).collect();
        self.generation += 1;
    }
}
