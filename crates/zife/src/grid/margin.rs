//! What a bounded grid shows in the margin around it.

use super::{Grid, Surface};

/// Places side by side in the margin, which show cells that are side by side on the grid.
pub(crate) struct Ghosts {
    /// The leftmost place, counted from the grid's top left cell.
    pub(crate) place: (i64, i64),
    /// The cell that it shows.
    pub(crate) cell: (usize, usize),
    /// The number of places, which never cross a multiple of 64.
    pub(crate) length: usize,
}

impl Grid {
    /// The number of places within `range` of a bounded grid that show one of its cells.
    pub(crate) fn margin_places(&self, range: usize) -> u128 {
        let joined = self.size().filter(|_| self.surface != Surface::Box);
        joined.map_or(0, |(width, height)| 2 * range as u128 * (width + height + 2 * range) as u128)
    }

    /// About the bytes that [`margin`](Self::margin) takes. Only a torus never reverses a row.
    pub(crate) fn margin_bytes(&self, range: usize) -> u128 {
        let forwards = matches!(self.surface, Surface::Torus | Surface::ShiftedTorus { .. });
        let length = if forwards { range.min(self.width.unwrap_or(1)).min(32) } else { 1 };
        self.margin_places(range) / length as u128 * size_of::<Ghosts>() as u128
    }

    /// Every place within `range` of a bounded grid that shows one of its cells.
    pub(crate) fn margin(&self, range: usize) -> Vec<Ghosts> {
        let mut margin = Vec::new();
        let Some((width, height)) = self.size().filter(|_| self.surface != Surface::Box) else {
            return margin;
        };
        let (width, height, range) = (width as i64, height as i64, range as i64);
        for y in -range..height + range {
            let mut x = -range;
            while x < width + range {
                let cell = self.cell_at(x, y).expect("only a box has an outside");
                // Up to the next edge, cells go on as they start: forwards, backwards or down.
                let to_edge = (width - x.rem_euclid(width)).min(width - cell.0 as i64);
                let length = match self.cell_at(x + 1, y) == Some((cell.0 + 1, cell.1)) {
                    true => to_edge.min(64 - x.rem_euclid(64)).min(width + range - x),
                    false => 1,
                };
                margin.push(Ghosts { place: (x, y), cell, length: length as usize });
                x += length;
                if x == 0 && (0..height).contains(&y) {
                    x = width;
                }
            }
        }
        margin
    }
}
