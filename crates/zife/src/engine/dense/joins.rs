//! Twisted and shifted grids, which run as a box whose margin is set before each step.

use super::board::{Folded, set_bit};
use super::layout::Layout;
use crate::Grid;

/// Each cell of the margin and the cell that it shows, as bits from the first line's start.
pub(super) struct Joins(Vec<[usize; 2]>);

impl Joins {
    /// `None` if the layout has no margin.
    pub(super) fn new(layout: &Layout, grid: &Grid) -> Option<Self> {
        let (x_axis, y_axis) = Some(layout.axes()).filter(|(x_axis, _)| x_axis.margin > 0)?;
        let (width, height) = (x_axis.cells as isize, y_axis.cells as isize);
        let rows = [-1, height].into_iter().flat_map(|y| (-1..=width).map(move |x| (x, y)));
        let columns = (0..height).flat_map(|y| [(-1, y), (width, y)]);
        let join = |(x, y)| {
            let (from_x, from_y) = grid.cell_at(x as i64, y as i64).expect("it has no edge");
            let places = [layout.locate(x, y), layout.locate(from_x as isize, from_y as isize)];
            places.map(|(line, bit)| 8 * line * layout.line_bytes() + bit)
        };
        Some(Self(rows.chain(columns).map(join).collect()))
    }

    /// For a board of one band.
    pub(super) fn fill_margin(&self, board: &mut Folded) {
        let (band, lanes) = (&mut board.bands[0], board.layout.lanes());
        for plane in 0..board.layout.state_planes {
            let words = &mut band.words[(band.origin + plane) * lanes..];
            for &[to, from] in &self.0 {
                set_bit(words, to, words[from / 64] >> (from % 64) & 1);
            }
        }
        board.ghosts_are_fresh = false;
    }
}
