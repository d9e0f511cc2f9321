//! Many small two-state universes, stepped together so that their few awake tiles fill a batch.
//!
//! Each is a *dish* of a fixed size. It *overflows* when a tile near its rim is marked, and must
//! then be cleared before the next step.

mod layout;
mod marks;
mod woken;

use std::array::from_fn;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use super::kernel::{self, Batch, Kernel, SLOTS};
use super::tile::{self, Changes, EMPTY, is_empty};
pub(crate) use super::tile::{HEIGHT, MARGIN, Rows, WIDTH, Window};
use crate::Settings;
pub(crate) use layout::{DISHES, RADIUS, Tile};
use layout::{Each, each};
use marks::Marks;
use woken::Woken;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(Rows);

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
    marks: Marks,
    /// The tiles that were marked since the caller last emptied this.
    pub(crate) newly_marked: Vec<Tile>,
}

impl Dishes {
    /// The rule must have range 1, two states and no B0.
    pub(crate) fn new(settings: &Settings) -> Self {
        let kernel = Kernel::new(settings);
        let cells = each(Line(EMPTY));
        Self {
            batch: kernel.batch(),
            kernel,
            level: settings.instructions.level(),
            earlier: cells.clone(),
            cells,
            woken: Woken::new(),
            awake: each(Tile(0)),
            marks: Marks::new(),
            newly_marked: Vec::new(),
        }
    }

    /// Advances every dish by [`MARGIN`] generations.
    pub(crate) fn step(&mut self) {
        let Self { kernel, batch, cells, earlier, woken, awake, marks, .. } = self;
        let (cells, next) = (&**cells, &mut **earlier);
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
                marks.mark(tile, &mut self.newly_marked);
                changed &= changed - 1;
            }
        }
        });
        std::mem::swap(&mut self.cells, &mut self.earlier);
    }

    /// Whether the last step left a dish as it was.
    pub(crate) fn is_still(&self, dish: usize) -> bool {
        self.woken.is_empty(dish)
    }

    /// The tiles of a dish that may hold cells.
    pub(crate) fn marked(&self, dish: usize) -> &[Tile] {
        self.marks.of_dish(dish)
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
        self.marks.mark(tile, &mut self.newly_marked);
    }

    pub(crate) fn unmark_empty(&mut self, dish: usize) {
        self.marks.retain(dish, |tile| {
            let has_cells = !is_empty(&self.cells[tile.index()].0);
            if !has_cells {
                self.earlier[tile.index()].0 = EMPTY;
            }
            has_cells
        });
    }

    pub(crate) fn clear(&mut self, dish: usize) {
        self.marks.of_dish(dish).iter().for_each(|tile| self.cells[tile.index()].0 = EMPTY);
        self.unmark_empty(dish);
        self.woken.take(dish..dish + 1, &mut self.awake);
    }

    /// Visits each tile of a still dish with its cells, and with all that live during the next step.
    pub(crate) fn envelope(&mut self, dish: usize, mut visit: impl FnMut(Tile, &Rows, &Rows)) {
        let Self { kernel, batch, cells, woken, awake, .. } = self;
        for &tile in
            self.marks.of_dish(dish).iter().filter(|tile| !is_empty(&cells[tile.index()].0))
        {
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
