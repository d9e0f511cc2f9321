//! The tiles of each dish that the next step must visit, as bits.

use std::ops::Range;

use super::layout::{COLUMNS, DISHES, Each, NUMBERS, TILES, Tile};
use crate::engine::tiles::tile::Changes;

pub(super) struct Woken {
    /// For each row of each dish, a bit for each of its tiles.
    columns: [[u64; 64]; DISHES],
    /// For each dish, a bit for each row that may have any.
    rows: [u64; DISHES],
}

impl Woken {
    pub(super) fn new() -> Self {
        Self { columns: [[0; 64]; DISHES], rows: [0; DISHES] }
    }

    pub(super) fn is_empty(&self, dish: usize) -> bool {
        self.rows[dish] == 0
    }

    /// Wakes a tile and the neighbours that see its changes.
    #[inline(always)]
    pub(super) fn wake_around(&mut self, tile: Tile, changes: Changes) {
        let (dish, number) = (tile.dish() % DISHES, tile.index() % TILES);
        let (above, left) = (number / COLUMNS - 1, number % COLUMNS - 1);
        let sees = |side| u64::from(changes.is_seen_from(side));
        let around = [2 * sees(0) + 4 * sees(1), sees(2) + 2 + 4 * sees(3), sees(4) + 2 * sees(5)];
        for (row, columns) in around.into_iter().enumerate() {
            self.columns[dish][(above + row) % 64] |= columns << left;
        }
        self.rows[dish] |= 0b111 << above;
    }

    /// Moves the tiles of some dishes to the start of a list, and returns how many.
    #[inline(always)]
    pub(super) fn take(&mut self, dishes: Range<usize>, list: &mut Each<Tile>) -> usize {
        let mut count = 0;
        for dish in dishes {
            let mut rows = std::mem::take(&mut self.rows[dish]);
            while rows != 0 {
                let row = rows.trailing_zeros() as usize;
                let mut columns = std::mem::take(&mut self.columns[dish][row % 64]);
                let (first, end) =
                    (dish * TILES + row * COLUMNS, count + columns.count_ones() as usize);
                // Four at a time, some of them spurious, is quicker than a loop of unknown length.
                loop {
                    for _ in 0..4 {
                        list[count % NUMBERS] =
                            Tile(first as u16 + columns.trailing_zeros() as u16);
                        (count, columns) = (count + 1, columns & columns.wrapping_sub(1));
                    }
                    if columns == 0 {
                        break;
                    }
                }
                (count, rows) = (end, rows & (rows - 1));
            }
        }
        count
    }
}
