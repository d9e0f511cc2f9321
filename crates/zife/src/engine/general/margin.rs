//! The margin around a board, and the ghosts in it of each cell near an edge.

use crate::Grid;
use crate::grid::Ghosts;
use crate::order::Place;
use crate::pattern::{Bitmap, Raster, Rect};

/// A margin as wide as a rule's range.
pub(super) struct Margin {
    pub(super) range: usize,
    width: usize,
    height: usize,
    /// For each cell near an edge, where its ghosts start in `ghosts`; then their end.
    starts: Vec<usize>,
    /// Places in the bitmap that has the margin.
    ghosts: Vec<Place>,
}

impl Margin {
    /// About the bytes that it takes to make.
    pub(super) fn bytes(grid: &Grid, range: usize) -> u128 {
        grid.margin_bytes(range) + 16 * grid.margin_places(range)
    }

    pub(super) fn new(grid: &Grid, range: usize) -> Self {
        let (width, height) = grid.size().expect("the grid is bounded");
        let mut margin = Self { range, width, height, starts: Vec::new(), ghosts: Vec::new() };
        let runs = grid.margin(range);
        if runs.is_empty() {
            return margin;
        }
        let pairs = runs.iter().flat_map(|&Ghosts { place, cell, length }| {
            let (x, y) = ((place.0 + range as i64) as u32, (place.1 + range as i64) as u32);
            (0..length).map(move |step| ((cell.0 + step, cell.1), (x + step as u32, y)))
        });
        // A counting sort: each cell's end, which moves down to its start as its ghosts go in.
        let mut starts = vec![0; margin.number((width - 1, height - 1)) + 2];
        pairs.clone().for_each(|(cell, _)| starts[margin.number(cell)] += 1);
        (1..starts.len()).for_each(|number| starts[number] += starts[number - 1]);
        let mut ghosts = vec![(0, 0); starts[starts.len() - 1]];
        for (cell, ghost) in pairs {
            let start = &mut starts[margin.number(cell)];
            *start -= 1;
            ghosts[*start] = ghost;
        }
        (margin.starts, margin.ghosts) = (starts, ghosts);
        margin
    }

    /// The board in the middle of a larger bitmap, with its ghosts.
    pub(super) fn around(&self, board: &Bitmap) -> Bitmap {
        let Self { range, width, height, .. } = *self;
        // A spare byte lets the last cell of a row read two.
        let mut cells = Bitmap::new(width + 2 * range + 8, height + 2 * range, board.planes());
        cells.paste(board, range as i64, range as i64);
        for y in (0..height).filter(|_| !self.ghosts.is_empty()) {
            let skipped = if self.is_near(y, height) { 0 } else { self.inner(width) };
            for x in (0..width - skipped).map(|x| if x < range { x } else { x + skipped }) {
                for &(ghost_x, ghost_y) in self.ghosts_of((x as u32, y as u32)) {
                    cells.set(ghost_x as usize, ghost_y as usize, board.get(x, y));
                }
            }
        }
        cells
    }

    pub(super) fn inside(&self, cells: &Bitmap) -> Bitmap {
        cells.window(Rect { x: self.range, y: self.range, width: self.width, height: self.height })
    }

    #[inline(always)]
    pub(super) fn has_ghosts(&self, (x, y): Place) -> bool {
        let is_near = self.is_near(x as usize, self.width) | self.is_near(y as usize, self.height);
        is_near & !self.ghosts.is_empty()
    }

    pub(super) fn ghosts_of(&self, cell: Place) -> &[Place] {
        if !self.has_ghosts(cell) {
            return &[];
        }
        let number = self.number((cell.0 as usize, cell.1 as usize));
        &self.ghosts[self.starts[number]..self.starts[number + 1]]
    }

    /// How many places along a side are near neither end.
    #[inline(always)]
    fn inner(&self, side: usize) -> usize {
        side.saturating_sub(2 * self.range)
    }

    #[inline(always)]
    fn is_near(&self, place: usize, side: usize) -> bool {
        place.wrapping_sub(self.range) >= self.inner(side)
    }

    /// Counts the cells near an edge, row by row.
    fn number(&self, (x, y): (usize, usize)) -> usize {
        let inner_rows_above = y.saturating_sub(self.range).min(self.inner(self.height));
        let is_past_inner_cells = !self.is_near(y, self.height) && x >= self.range;
        let inner_rows = inner_rows_above + usize::from(is_past_inner_cells);
        y * self.width + x - inner_rows * self.inner(self.width)
    }
}
