//! Many small two-state universes, stepped together so that their few awake tiles fill a batch.
//!
//! A *dish* is a fixed field of tiles, slanted so that each neighbour is a fixed number away. That
//! needs no map and no links. A tile is *marked* from when it first holds a cell until it is
//! found empty. A dish *overflows* when a tile near its rim is marked: it must then be cleared
//! before the next step.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::kernel::{self, Batch, Kernel, SLOTS};
use super::tile::{self, Changes, EMPTY, is_empty};
pub(crate) use super::tile::{HEIGHT, MARGIN, Rows, WIDTH, Window};
use crate::Settings;

/// Odd numbers keep the tiles in use from crowding into the same sets of the cache.
const COLUMNS: usize = 33;
const ROWS: usize = 47;
const TILES: usize = COLUMNS * ROWS;
pub(crate) const DISHES: usize = 16;
/// A power of two, so that looking up a tile needs no check of the bounds.
const NUMBERS: usize = (DISHES * TILES).next_power_of_two();
/// Every cell of a dish is less far than this from its middle, across and down.
pub(crate) const RADIUS: [usize; 2] =
    [(COLUMNS + ROWS / 2) * WIDTH / 2 + WIDTH, (ROWS / 2 + 1) * HEIGHT];

/// A tile of one dish.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Tile(u16);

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
    fn index(self) -> usize {
        usize::from(self.0) % NUMBERS
    }

    #[inline(always)]
    fn neighbour(self, side: usize) -> Self {
        const ROW: i16 = COLUMNS as i16;
        Self(self.0.wrapping_add_signed([-ROW, 1 - ROW, -1, 1, ROW - 1, ROW][side]))
    }
}

/// The outermost ring is only read, and the next is stepped only while it is empty.
fn is_inside(column: i32, row: i32) -> bool {
    column.abs() < COLUMNS as i32 / 2 - 1 && row.abs() < ROWS as i32 / 2 - 1
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(Rows);

/// Something for each tile.
type Each<T> = [T; NUMBERS];

fn each<T: Clone>(value: T) -> Box<Each<T>> {
    vec![value; NUMBERS].try_into().ok().expect("the length is right")
}

pub(crate) struct Dishes {
    kernel: Arc<Kernel>,
    batch: Batch,
    level: Level,
    cells: Box<Each<Line>>,
    /// The cells a step ago.
    earlier: Box<Each<Line>>,
    woken: Woken,
    /// Room for a list of any tiles.
    awake: Box<Each<Tile>>,
    is_marked: Box<Each<bool>>,
    marked: [Vec<Tile>; DISHES],
    /// The tiles that were marked since the caller last emptied this.
    pub(crate) newly_marked: Vec<Tile>,
}

impl Dishes {
    /// The rule must have range 1, two states and no B0.
    pub(crate) fn new(settings: &Settings) -> Self {
        let kernel = Kernel::new(settings);
        let (cells, flags) = (each(Line(EMPTY)), each(false));
        Self {
            batch: kernel.batch(),
            kernel,
            level: settings.instructions.level(),
            earlier: cells.clone(),
            cells,
            woken: Woken { columns: [[0; 64]; DISHES], rows: [0; DISHES] },
            awake: each(Tile(0)),
            is_marked: flags,
            marked: Default::default(),
            newly_marked: Vec::new(),
        }
    }

    /// Advances every dish by [`MARGIN`] generations.
    pub(crate) fn step(&mut self) {
        let Self { kernel, batch, cells, earlier, woken, awake, is_marked, .. } = self;
        let (cells, next, is_marked) = (&**cells, &mut **earlier, &mut **is_marked);
        dispatch!(self.level, simd => {
        let count = woken.take(0..DISHES, awake);
        for tiles in awake[..count].chunks(SLOTS) {
            gather(simd, cells, tiles, batch);
            (0..tiles.len()).step_by(kernel.width()).for_each(|slot| kernel.run(batch, slot));
            let windows = &batch.windows()[0];
            let mut changed = 0u64;
            for slot in (0..tiles.len().min(SLOTS)).rev() {
                kernel::take_tile(windows, slot, &mut next[tiles[slot].index()].0);
                changed = 2 * changed + u64::from(kernel::changes(windows, slot).anywhere != 0);
            }
            while changed != 0 {
                let slot = changed.trailing_zeros() as usize;
                let tile = tiles[slot];
                woken.wake_around(tile, kernel::changes(windows, slot));
                if !std::mem::replace(&mut is_marked[tile.index()], true) {
                    self.marked[tile.dish()].push(tile);
                    self.newly_marked.push(tile);
                }
                changed &= changed - 1;
            }
        }
        });
        std::mem::swap(&mut self.cells, &mut self.earlier);
    }

    /// Whether the last step left a dish as it was.
    pub(crate) fn is_still(&self, dish: usize) -> bool {
        self.woken.rows[dish] == 0
    }

    /// The tiles of a dish that may hold cells.
    pub(crate) fn marked(&self, dish: usize) -> &[Tile] {
        &self.marked[dish]
    }

    pub(crate) fn rows(&self, tile: Tile) -> &Rows {
        &self.cells[tile.index()].0
    }

    /// Whether the last step changed a tile.
    pub(crate) fn has_changed(&self, tile: Tile) -> bool {
        self.cells[tile.index()].0 != self.earlier[tile.index()].0
    }

    /// A tile with its margin, as it is now.
    pub(crate) fn window(&self, tile: Tile) -> Window {
        dispatch!(self.level, simd => window(simd, &self.cells, tile))
    }

    /// The same a step ago.
    pub(crate) fn earlier_window(&self, tile: Tile) -> Window {
        dispatch!(self.level, simd => window(simd, &self.earlier, tile))
    }

    /// Inverts some cells of a tile.
    pub(crate) fn flip(&mut self, tile: Tile, cells: &Rows) {
        let rows = &mut self.cells[tile.index()].0;
        *rows = from_fn(|y| rows[y] ^ cells[y]);
        self.woken.wake_around(tile, Changes::of(cells));
        if !std::mem::replace(&mut self.is_marked[tile.index()], true) {
            self.marked[tile.dish()].push(tile);
            self.newly_marked.push(tile);
        }
    }

    pub(crate) fn unmark_empty(&mut self, dish: usize) {
        self.marked[dish].retain(|tile| {
            self.is_marked[tile.index()] = !is_empty(&self.cells[tile.index()].0);
            if !self.is_marked[tile.index()] {
                self.earlier[tile.index()].0 = EMPTY;
            }
            self.is_marked[tile.index()]
        });
    }

    pub(crate) fn clear(&mut self, dish: usize) {
        self.marked[dish].iter().for_each(|tile| self.cells[tile.index()].0 = EMPTY);
        self.unmark_empty(dish);
        self.woken.take(dish..dish + 1, &mut self.awake);
    }

    /// Visits each tile of a still dish with its cells, and with all that live during the next step.
    pub(crate) fn envelope(&mut self, dish: usize, mut visit: impl FnMut(Tile, &Rows, &Rows)) {
        let Self { kernel, batch, cells, woken, awake, .. } = self;
        for &tile in self.marked[dish].iter().filter(|tile| !is_empty(&cells[tile.index()].0)) {
            woken.wake_around(tile, Changes::of(&cells[tile.index()].0));
        }
        let count = woken.take(dish..dish + 1, awake);
        let tiles = &awake[..count];
        dispatch!(self.level, simd => for tiles in tiles.chunks(kernel.width()) {
            gather(simd, cells, tiles, batch);
            kernel.run(batch, 0);
            for (slot, &tile) in tiles.iter().enumerate() {
                let now = &cells[tile.index()].0;
                let later = (1..MARGIN).map(|generation| kernel.midway(batch, slot, 0, generation));
                visit(tile, now, &later.fold(*now, |all, rows| from_fn(|y| all[y] | rows[y])));
            }
        });
    }
}

#[inline(always)]
fn window<S: Simd>(simd: S, cells: &Each<Line>, tile: Tile) -> Window {
    let rows = |side| &cells[tile.neighbour(side).index()].0;
    let around = [rows(0), rows(1), rows(2), rows(3), rows(4), rows(5)];
    tile::window(simd, &cells[tile.index()].0, around)
}

#[inline(always)]
fn gather<S: Simd>(simd: S, cells: &Each<Line>, tiles: &[Tile], batch: &mut Batch) {
    let windows = &mut batch.windows()[0];
    for (slot, &tile) in (0..SLOTS).zip(tiles) {
        kernel::put_window(windows, slot, &window(simd, cells, tile));
    }
}

/// The tiles for the next step.
struct Woken {
    /// For each row of each dish, a bit for each of its tiles.
    columns: [[u64; 64]; DISHES],
    /// For each dish, a bit for each row that may have any.
    rows: [u64; DISHES],
}

impl Woken {
    /// Wakes a tile and the neighbours that see its changes.
    #[inline(always)]
    fn wake_around(&mut self, tile: Tile, changes: Changes) {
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
    fn take(&mut self, dishes: Range<usize>, list: &mut Each<Tile>) -> usize {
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
