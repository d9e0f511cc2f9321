//! How the tiles of all dishes are numbered.
//!
//! A dish is a fixed field of tiles, slanted so that each neighbour is a fixed number away. That
//! needs no map and no links.

use super::{HEIGHT, WIDTH};

/// Odd numbers keep the tiles in use from crowding into the same sets of the cache.
pub(super) const COLUMNS: usize = 33;
const ROWS: usize = 47;
pub(super) const TILES: usize = COLUMNS * ROWS;
pub(crate) const DISHES: usize = 16;
/// A power of two, so that looking up a tile needs no check of the bounds.
pub(super) const NUMBERS: usize = (DISHES * TILES).next_power_of_two();
/// Every cell of a dish is less far than this from its middle, across and down.
pub(crate) const RADIUS: [usize; 2] =
    [(COLUMNS + ROWS / 2) * WIDTH / 2 + WIDTH, (ROWS / 2 + 1) * HEIGHT];

/// A tile of one dish.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Tile(pub(super) u16);

impl Tile {
    /// The tile whose top left cell is (0, 0).
    pub(crate) fn middle(dish: usize) -> Self {
        Self((dish * TILES + ROWS / 2 * COLUMNS + COLUMNS / 2) as u16)
    }

    /// The tile of a cell, unless that would overflow.
    pub(crate) fn of_cell(dish: usize, x: i32, y: i32) -> Option<Self> {
        let row = y.div_euclid(HEIGHT as i32);
        let column = (x - row * WIDTH as i32 / 2).div_euclid(WIDTH as i32);
        let number = i32::from(Self::middle(dish).0) + row * COLUMNS as i32 + column;
        is_inside(column, row).then_some(Self(number as u16))
    }

    pub(crate) fn dish(self) -> usize {
        self.index() / TILES
    }

    /// Its top left cell.
    pub(crate) fn corner(self) -> [i32; 2] {
        let (column, row) = self.column_and_row();
        [(2 * column + row) * WIDTH as i32 / 2, row * HEIGHT as i32]
    }

    pub(crate) fn overflows(self) -> bool {
        let (column, row) = self.column_and_row();
        !is_inside(column, row)
    }

    fn column_and_row(self) -> (i32, i32) {
        let number = (self.index() % TILES) as i32;
        (number % COLUMNS as i32 - COLUMNS as i32 / 2, number / COLUMNS as i32 - ROWS as i32 / 2)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        usize::from(self.0) % NUMBERS
    }

    #[inline(always)]
    pub(super) fn neighbour(self, side: usize) -> Self {
        const ROW: i16 = COLUMNS as i16;
        Self(self.0.wrapping_add_signed([-ROW, 1 - ROW, -1, 1, ROW - 1, ROW][side]))
    }
}

/// The outermost ring is only read, and the next is stepped only while it is empty.
fn is_inside(column: i32, row: i32) -> bool {
    column.abs() < COLUMNS as i32 / 2 - 1 && row.abs() < ROWS as i32 / 2 - 1
}

/// Something for each tile.
pub(super) type Each<T> = [T; NUMBERS];

pub(super) fn each<T: Clone>(value: T) -> Box<Each<T>> {
    vec![value; NUMBERS].try_into().ok().expect("the length is right")
}
