//! Every cell of a bounded grid, in any order.

use crate::{Grid, Rule};

/// Every cell of a bounded grid. Places count from its top left cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    grid: Grid,
    /// The states, row by row.
    pub cells: Vec<u8>,
}

impl Board {
    /// A board with these states, row by row.
    pub fn new(grid: Grid, cells: Vec<u8>) -> Self {
        assert_eq!(cells.len() as i64, grid.width * grid.height);
        Self { grid, cells }
    }

    fn next(&self, rule: &Rule, x: usize, y: usize) -> u8 {
        rule.next(|dx, dy| match self.grid.cell(x as i64 + dx, y as i64 + dy) {
            Some((x, y)) => self.cells[(y * self.grid.width + x) as usize],
            None => 0,
        })
    }

    /// Updates every cell at once.
    pub fn step(&mut self, rule: &Rule) {
        self.update_together(rule, &self.sweep("rows"));
    }

    /// Updates these cells at once, and leaves the others.
    pub fn update_together(&mut self, rule: &Rule, cells: &[(usize, usize)]) {
        let before = self.clone();
        for &(x, y) in cells {
            self.cells[y * self.grid.width as usize + x] = before.next(rule, x, y);
        }
    }

    /// Updates these cells one at a time, each seeing the updates before it.
    pub fn update_in_turn(&mut self, rule: &Rule, cells: &[(usize, usize)]) {
        for &(x, y) in cells {
            self.cells[y * self.grid.width as usize + x] = self.next(rule, x, y);
        }
    }

    /// The cells along `zigzag`, `zigzag-rows`, `columns` or `rows`.
    pub fn sweep(&self, name: &str) -> Vec<(usize, usize)> {
        let (width, height) = (self.grid.width as usize, self.grid.height as usize);
        let cell = |step: usize| match name {
            "rows" => (step % width, step / width),
            "columns" => (step / height, step % height),
            "zigzag" if step / height % 2 == 1 => (step / height, height - 1 - step % height),
            "zigzag" => (step / height, step % height),
            "zigzag-rows" if step / width % 2 == 1 => (width - 1 - step % width, step / width),
            "zigzag-rows" => (step % width, step / width),
            _ => panic!("not a sweep: {name}"),
        };
        (0..width * height).map(cell).collect()
    }
}
