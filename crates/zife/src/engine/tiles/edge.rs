//! Tiles whose windows reach off the grid. Along a bounded axis, the grid starts at 0.
//!
//! Where edges are joined, such a window is filled in with the cells that show there, and then
//! advances like any other. Beyond the wall of a box, the kernel clears each generation.

use std::ops::Range;

use super::tile::{HEIGHT, MARGIN, Place, Rows, WIDTH, WINDOW_HEIGHT, WINDOW_WIDTH, Window};
use crate::Grid;
use crate::grid::Surface;

/// How a tile meets the edges of the grid.
pub(super) struct Edge {
    /// The window's cells that are on the grid.
    pub(super) inside: Window,
    pub(super) seams: Vec<Seam>,
}

/// A tile that a window sees across a join.
pub(super) struct Seam {
    pub(super) place: Place,
    strips: Vec<Strip>,
}

/// Cells side by side in a row of a window, which show some in a row of the other tile.
struct Strip {
    columns: u32,
    row: u8,
    from_row: u8,
    /// The columns by which the cells move right, modulo 32.
    turn: u8,
}

impl Edge {
    /// About the memory that one takes.
    pub(super) const BYTES: usize = 600;

    pub(super) fn touches_grid(Place { x, y }: Place, grid: &Grid) -> bool {
        !on_grid(x, WIDTH, grid.width).is_empty() && !on_grid(y, HEIGHT, grid.height).is_empty()
    }

    /// There is none for a tile whose window lies on the grid.
    pub(super) fn at(place: Place, grid: &Grid) -> Option<Box<Self>> {
        let (left, top) = (place.x - MARGIN as i64, place.y - MARGIN as i64);
        let columns = on_grid(left, WINDOW_WIDTH, grid.width);
        let rows = on_grid(top, WINDOW_HEIGHT, grid.height);
        if (columns.len(), rows.len()) == (WINDOW_WIDTH, WINDOW_HEIGHT) {
            return None;
        }
        let mut edge = Box::new(Self { inside: [0; WINDOW_HEIGHT], seams: Vec::new() });
        edge.inside[rows.clone()].fill(u32::MAX >> (WINDOW_WIDTH - columns.len()) << columns.start);
        if grid.surface != Surface::Box {
            // Farther from the grid, nothing has time to reach it.
            let near = |span: Range<usize>, side: usize| {
                span.start.saturating_sub(MARGIN)..side.min(span.end + MARGIN)
            };
            for y in near(rows, WINDOW_HEIGHT) {
                let inside = edge.inside[y];
                for x in near(columns.clone(), WINDOW_WIDTH).filter(|x| inside >> x & 1 == 0) {
                    edge.show(x, y, cell_at(grid, left + x as i64, top + y as i64));
                }
            }
        }
        Some(edge)
    }

    /// Notes that a place in the window shows a cell of the grid.
    fn show(&mut self, column: usize, row: usize, (x, y): (i64, i64)) {
        let place = Place::of_cell(x, y);
        let index = self.seams.iter().position(|seam| seam.place == place).unwrap_or_else(|| {
            self.seams.push(Seam { place, strips: Vec::new() });
            self.seams.len() - 1
        });
        let turn = (column as i64 - (x - place.x) - MARGIN as i64).rem_euclid(32) as u8;
        let (strips, row, from_row) =
            (&mut self.seams[index].strips, row as u8, (y - place.y) as u8);
        match strips.last_mut() {
            Some(last) if (last.row, last.from_row, last.turn) == (row, from_row, turn) => {
                last.columns |= 1 << column;
            }
            _ => strips.push(Strip { columns: 1 << column, row, from_row, turn }),
        }
    }

    /// Clears the cells of a tile that are off the grid.
    pub(super) fn trim(&self, rows: &mut Rows) {
        rows.iter_mut().zip(&self.inside[MARGIN..]).for_each(|(row, inside)| *row &= inside);
    }
}

impl Seam {
    /// The rows of the window that see a plane of the other tile, and the cells that each sees.
    pub(super) fn cells(&self, other: &Rows) -> impl Iterator<Item = (usize, u32)> {
        self.strips.iter().map(|&Strip { columns, row, from_row, turn }| {
            (row.into(), other[usize::from(from_row)].rotate_left(turn.into()) & columns)
        })
    }
}

/// Which of some cells in a line are on the grid, counted from the first.
fn on_grid(first: i64, count: usize, side: Option<usize>) -> Range<usize> {
    let index = |place: i64| (place - first).clamp(0, count as i64) as usize;
    side.map_or(0..count, |side| index(0)..index(side as i64))
}

/// The cell that shows at a place off a grid with joined edges, which may be a tube.
fn cell_at(grid: &Grid, x: i64, y: i64) -> (i64, i64) {
    let wrapped =
        |place: i64, side: Option<usize>| side.map_or(place, |side| place.rem_euclid(side as i64));
    match grid.cell_at(x, y) {
        Some((x, y)) => (x as i64, y as i64),
        None => (wrapped(x, grid.width), wrapped(y, grid.height)),
    }
}
