//! Advances a batch of windows by a step.

use std::array::from_fn;
use std::sync::{Arc, Mutex, PoisonError};

use super::recipe::Recipe;
use super::tile::{Changes, HEIGHT, MARGIN, OWN, Rows, WINDOW_HEIGHT, Window};
use crate::Settings;
use crate::kernel::{Routine, Spills, Vectors};

/// The windows in a batch: several vectors' worth, so that fetching them overlaps well.
pub(super) const SLOTS: usize = 64;
pub(super) const LINE_WORDS: usize = 2 * SLOTS;

/// The same four rows of each window in a batch. Four vectors of it transpose into rows.
type Line = [[u32; 4]; SLOTS];
/// One plane of each window. On the way out, the first line holds the changes.
pub(super) type Windows = [Line; WINDOW_HEIGHT / 4];

/// The routines that advance a batch.
pub(super) struct Kernel {
    recipe: Recipe,
    open: Routine,
    /// On a box, the routine for windows that reach past a wall.
    walled: Option<Routine>,
    /// The windows in a vector.
    width: usize,
}

/// The memory that a kernel works in.
#[derive(Default)]
pub(super) struct Batch {
    /// A `Windows` for each plane.
    windows: Vectors,
    /// The planes of each row of each generation, a vector each.
    generations: Vectors,
    /// For each row, the cells that are inside the walls.
    inside: Vectors,
    spills: Spills,
}

impl Kernel {
    /// The kernel for steps from the settings' generation on.
    pub(super) fn new(settings: &Settings) -> Arc<Self> {
        // Compiling takes longer than a small pattern's whole run, and programs repeat one rule.
        static LAST: Mutex<Option<Arc<Kernel>>> = Mutex::new(None);
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);

        let recipe = Recipe::new(settings);
        if let Some(kernel) = last().as_ref().filter(|kernel| kernel.recipe == recipe) {
            return kernel.clone();
        }
        let (open, walled) =
            (recipe.compile(false), recipe.has_walls.then(|| recipe.compile(true)));
        let width = 2 * recipe.instructions.lanes();
        last().insert(Arc::new(Self { recipe, open, walled, width })).clone()
    }

    /// The generations in a step.
    pub(super) fn step(&self) -> usize {
        self.recipe.step
    }

    /// The number of windows that one run advances.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn batch(&self) -> Batch {
        let (planes, lanes) = (self.recipe.planes, self.width / 2);
        Batch {
            windows: Vectors::zeroed(planes * WINDOW_HEIGHT / 4 * LINE_WORDS),
            generations: Vectors::zeroed((MARGIN + 1) * WINDOW_HEIGHT * planes * lanes),
            inside: Vectors::zeroed(WINDOW_HEIGHT * lanes),
            spills: Spills::default(),
        }
    }

    /// Replaces the windows of one run, from slot `first` on, with their tiles a step later.
    #[inline(always)]
    pub(super) fn run(&self, Batch { windows, generations, spills, .. }: &mut Batch, first: usize) {
        let start = (4 * first) >> self.width.trailing_zeros();
        self.open.run([(windows, start), (generations, 0)], spills);
    }

    /// As [`Self::run`] from slot 0, given which cells of each window are on the grid.
    pub(super) fn run_at_edge<'a>(
        &self,
        batch: &mut Batch,
        insides: impl Iterator<Item = &'a Window>,
    ) {
        let Some(walled) = &self.walled else { return self.run(batch, 0) };
        let Batch { windows, generations, inside, spills } = batch;
        for (slot, rows) in insides.enumerate() {
            let numbers = &mut bytemuck::cast_slice_mut(inside)[self.in_vector(slot)..];
            numbers.iter_mut().step_by(self.width).zip(rows).for_each(|(to, row)| *to = *row);
        }
        walled.run([(windows, 0), (generations, 0), (inside, 0)], spills);
    }

    /// Where a window lies among the numbers of a vector.
    fn in_vector(&self, slot: usize) -> usize {
        let squares = self.width / 4;
        (slot & (squares - 1)) * 4 + (slot >> squares.trailing_zeros())
    }

    /// One plane of a tile as it was some generations into the last run, which began at slot 0.
    #[inline(always)]
    pub(super) fn midway(
        &self,
        batch: &Batch,
        slot: usize,
        plane: usize,
        generation: usize,
    ) -> Rows {
        let numbers: &[u32] = bytemuck::cast_slice(&batch.generations);
        let (planes, in_vector) = (self.recipe.planes, self.in_vector(slot));
        let stride = planes * self.width;
        let first = (generation * WINDOW_HEIGHT + MARGIN) * stride + plane * self.width + in_vector;
        let numbers = &numbers[first..=first + (HEIGHT - 1) * stride];
        from_fn(|y| numbers[y * stride] & OWN)
    }
}

impl Batch {
    /// Each plane of the windows.
    #[inline(always)]
    pub(super) fn windows(&mut self) -> &mut [Windows] {
        bytemuck::cast_slice_mut(&mut self.windows)
    }
}

#[inline(always)]
pub(super) fn put_window(windows: &mut Windows, slot: usize, window: &Window) {
    for (line, rows) in windows.iter_mut().zip(window.as_chunks().0) {
        line[slot] = *rows;
    }
}

#[inline(always)]
pub(super) fn add_to_row(windows: &mut Windows, slot: usize, y: usize, cells: u32) {
    windows[y / 4][slot][y % 4] |= cells;
}

/// Copies out one plane of a tile after a run.
#[inline(always)]
pub(super) fn take_tile(windows: &Windows, slot: usize, tile: &mut Rows) {
    for (rows, line) in tile.as_chunks_mut().0.iter_mut().zip(&windows[1..]) {
        *rows = line[slot];
    }
}

/// How a run changed a tile, given the first plane.
#[inline(always)]
pub(super) fn changes(windows: &Windows, slot: usize) -> Changes {
    let [top, anywhere, bottom, _] = windows[0][slot];
    Changes { top, anywhere, bottom }
}
