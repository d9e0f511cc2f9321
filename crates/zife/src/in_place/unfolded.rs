//! A few synchronous steps on plain rows of bits.
//!
//! A step here has to shift each row both ways, which the dense engine's folded layout spares it.
//! But for a board that is handed back after a step or two, folding costs more than it saves.

use std::array::from_fn;

use crate::Settings;
use crate::grid::Ghosts;
use crate::kernel::{Block, Logic, Place, Planes, Routine, Spills, Step, Vectors, Wire};
use crate::pattern::{Bitmap, Raster, bits};
use crate::rule::Table;

/// The streams: the old cells, the new ones, and which bits of a row are on the grid.
const OLD: usize = 0;
const NEW: usize = 1;
const ON_GRID: usize = 2;

/// The rows in one block, which share their sums.
const STRIP: usize = 8;

pub(super) struct Unfolded {
    shape: Shape,
    routine: Routine,
    /// The old cells and room for the new.
    sheets: [Vectors; 2],
    on_grid: Vectors,
    margin: Vec<Join>,
    spills: Spills,
}

/// Some places of the margin, all in the word `to`, show the same bits of the word at bit `from`.
struct Join {
    from: i64,
    to: usize,
    places: u64,
}

/// A sheet has, for each plane, the grid's rows and one more above and below.
///
/// A row ends in at least two spare bits: the place east of it, and the place west of the next.
#[derive(Clone, Copy)]
struct Shape {
    lanes: usize,
    planes: usize,
    /// The vectors from one row to the next, and from one plane to the next.
    row: usize,
    plane: usize,
}

impl Shape {
    /// The vector at which a row starts.
    fn start(&self, plane: usize, y: isize) -> usize {
        plane * self.plane + 1 + (y + 1) as usize * self.row
    }

    /// The word that has a place of the grid or its margin.
    fn word(&self, plane: usize, x: isize, y: isize) -> usize {
        (self.start(plane, y) * self.lanes).wrapping_add_signed(x >> 6)
    }

    fn joins(
        self,
        &Ghosts { place: (x, y), cell, length }: &Ghosts,
    ) -> impl Iterator<Item = Join> + use<> {
        (0..self.planes).map(move |plane| Join {
            from: (64 * self.word(plane, 0, cell.1 as isize) + cell.0) as i64 - (x & 63),
            to: self.word(plane, x as isize, y as isize),
            places: bits::low_bits(length) << (x & 63),
        })
    }
}

impl Unfolded {
    pub(super) fn new(settings: &Settings, table: &Table) -> Self {
        let Settings { rule, grid, instructions, .. } = settings;
        let (width, height) = grid.size().expect("the grid is bounded");
        let lanes = instructions.lanes();
        let (columns, row) = (width.div_ceil(64 * lanes), (width + 2).div_ceil(64 * lanes));
        let shape = Shape { lanes, planes: rule.planes(), row, plane: (height + 2) * row + 2 };

        let logic = Logic::new(table, rule.states, instructions.gates());
        let strips = |times: usize, top: usize, rows: usize| {
            let mut block = Block::new(*instructions);
            if times > 0 {
                (top..top + rows).for_each(|y| step_vector(&mut block, &logic, shape, y));
            }
            let body = vec![Step::Block(block)];
            let strip = Step::Repeat { times: columns, stride: [1; 3], body };
            let down = (rows * row) as isize;
            Step::Repeat { times, stride: [down, down, 0], body: vec![strip] }
        };
        let rest = height % STRIP;
        let steps = [strips(height / STRIP, 0, STRIP), strips(1, height - rest, rest)];

        let mut on_grid = Vectors::zeroed(columns * lanes);
        for (index, word) in on_grid.iter_mut().enumerate() {
            *word = bits::low_bits(width.saturating_sub(64 * index));
        }
        Self {
            shape,
            routine: Routine::compile(*instructions, &steps),
            sheets: from_fn(|_| Vectors::zeroed(shape.planes * shape.plane * lanes)),
            on_grid,
            margin: grid.margin(1).iter().flat_map(|ghosts| shape.joins(ghosts)).collect(),
            spills: Spills::default(),
        }
    }

    pub(super) fn advance(&mut self, board: &mut Bitmap, generations: u64) {
        let Self { shape, routine, sheets: [old, new], on_grid, margin, spills } = self;
        let (row_words, stride) = (board.row_words(), shape.row * shape.lanes);
        for plane in 0..board.planes() {
            let rows = old[shape.word(plane, 0, 0)..].chunks_mut(stride);
            for (to, from) in rows.zip(board.plane(plane).chunks_exact(row_words)) {
                copy(from, to);
            }
        }
        for _ in 0..generations {
            let words = &mut old[..];
            for &Join { from, to, places } in &*margin {
                words[to] = words[to] & !places | bits::word_at(words, from) & places;
            }
            routine.run([(old, 0), (new, 0), (on_grid, 0)], spills);
            std::mem::swap(old, new);
        }
        for (plane, words) in board.planes_mut().enumerate() {
            let rows = old[shape.word(plane, 0, 0)..].chunks(stride);
            for (to, from) in words.chunks_exact_mut(row_words).zip(rows) {
                copy(&from[..row_words], to);
            }
        }
    }
}

/// A call to `memcpy` would be most of the cost of a narrow row.
#[inline(always)]
fn copy(from: &[u64], to: &mut [u64]) {
    match from {
        &[word] => to[0] = word,
        _ => to[..from.len()].copy_from_slice(from),
    }
}

/// Steps the first vector of row `y`.
fn step_vector(block: &mut Block, logic: &Logic, shape: Shape, y: usize) {
    let rows: [[Planes; 3]; 3] = from_fn(|row| {
        from_fn(|column| {
            let starts = (0..shape.planes).map(|plane| shape.start(plane, (y + row) as isize - 1));
            starts.map(|start| beside(block, start as isize, column as isize - 1)).collect()
        })
    });
    let cells = from_fn(|row| from_fn(|column| &rows[row][column][..]));
    let on_grid = block.load(ON_GRID, 0);
    for (plane, next) in
        logic.next(block, cells, Place { row: y, column: 0 }).into_iter().enumerate()
    {
        let next = block.and(next, on_grid);
        block.store(NEW, shape.start(plane, y as isize) as isize, next);
    }
}

/// The cells that are west (-1) or east (1) of a vector's, or its own (0).
fn beside(block: &mut Block, vector: isize, side: isize) -> Wire {
    let own = block.load(OLD, vector);
    if side == 0 {
        return own;
    }
    // Each lane takes a bit from the word beside it, which for one lane is in another vector.
    let (other, lanes) = (block.load(OLD, vector + side), block.lanes());
    let far_lane = if side < 0 { lanes - 1 } else { 0 };
    let far =
        block.constant((0..lanes).map(|lane| if lane == far_lane { !0 } else { 0 }).collect());
    let words = block.select(far, other, own);
    let words = block.rotate_lanes(words, -side);
    let (moved, carried) = (block.shift(own, -side as i32), block.shift(words, 63 * side as i32));
    block.or(moved, carried)
}
