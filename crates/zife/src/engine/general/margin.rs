//! The margin around a board, and the ghosts in it of each cell near an edge.

use crate::Grid;
use crate::grid::Ghosts;
use crate::order::Place;
use crate::pattern::{Bitmap, Raster, Rect};

/// A margin as wide as a rule's range.
pub(super) struct Margin {
    pub(super) rim: Rim,
    /// For each cell of the rim, where its ghosts start in `ghosts`; then their end.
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
        let (rim, runs) = (Rim { range, width, height }, grid.margin(range));
        if runs.is_empty() {
            return Self { rim, starts: Vec::new(), ghosts: Vec::new() };
        }
        let pairs = runs.iter().flat_map(|&Ghosts { place, cell, length }| {
            let (x, y) = ((place.0 + range as i64) as u32, (place.1 + range as i64) as u32);
            (0..length).map(move |step| ((cell.0 + step, cell.1), (x + step as u32, y)))
        });
        // A counting sort: each cell's end, which moves down to its start as its ghosts go in.
        let mut starts = vec![0; rim.number((width - 1, height - 1)) + 2];
        pairs.clone().for_each(|(cell, _)| starts[rim.number(cell)] += 1);
        (1..starts.len()).for_each(|number| starts[number] += starts[number - 1]);
        let mut ghosts = vec![(0, 0); starts[starts.len() - 1]];
        for (cell, ghost) in pairs {
            let start = &mut starts[rim.number(cell)];
            *start -= 1;
            ghosts[*start] = ghost;
        }
        Self { rim, starts, ghosts }
    }

    /// The board in the middle of a larger bitmap, with its ghosts.
    pub(super) fn around(&self, board: &Bitmap) -> Bitmap {
        let rim @ Rim { range, width, height } = self.rim;
        // A spare byte lets the last cell of a row read two.
        let mut cells = Bitmap::new(width + 2 * range + 8, height + 2 * range, board.planes());
        cells.paste(board, range as i64, range as i64);
        for y in (0..height).filter(|_| !self.ghosts.is_empty()) {
            let skipped = if rim.is_near(y, height) { 0 } else { rim.inner(width) };
            for x in (0..width - skipped).map(|x| if x < range { x } else { x + skipped }) {
                for &(ghost_x, ghost_y) in self.ghosts_of((x as u32, y as u32)) {
                    cells.set(ghost_x as usize, ghost_y as usize, board.get(x, y));
                }
            }
        }
        cells
    }

    pub(super) fn inside(&self, cells: &Bitmap) -> Bitmap {
        let Rim { range, width, height } = self.rim;
        cells.window(Rect { x: range, y: range, width, height })
    }

    pub(super) fn ghosts_of(&self, cell: Place) -> &[Place] {
        if self.ghosts.is_empty() || !self.rim.contains(cell) {
            return &[];
        }
        let number = self.rim.number((cell.0 as usize, cell.1 as usize));
        &self.ghosts[self.starts[number]..self.starts[number + 1]]
    }
}

/// The cells of a board that are within range of an edge.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub(super) range: usize,
    width: usize,
    height: usize,
}

impl Rim {
    #[inline(always)]
    pub(super) fn contains(&self, (x, y): Place) -> bool {
        self.is_near(x as usize, self.width) | self.is_near(y as usize, self.height)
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

    /// Counts its cells, row by row.
    fn number(&self, (x, y): (usize, usize)) -> usize {
        let inner_rows_above = y.saturating_sub(self.range).min(self.inner(self.height));
        let is_past_inner_cells = !self.is_near(y, self.height) && x >= self.range;
        let inner_rows = inner_rows_above + usize::from(is_past_inner_cells);
        y * self.width + x - inner_rows * self.inner(self.width)
    }
}
