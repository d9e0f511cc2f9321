//! Sparse cells in *slabs*, which are narrow and tall, on a plane whose axes may each end or wrap.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u32x16};
use hashbrown::hash_map::{Entry, HashMap};

use crate::grid::Surface;
use crate::kernel::states::{self, Counted, Direct};
use crate::pattern::Blocks;
use crate::rule::States;
use crate::{Grid, Rule};

/// The columns of a slab, which are the bits of a `u32`.
pub(super) const WIDTH: i64 = 32;

/// One direction of the space. If it is bounded, its cells count from 0.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) side: Option<i64>,
    wraps: bool,
    /// A slab's length, as a power of two.
    shift: u32,
}

/// Part of a span of cells that lies in one slab.
pub(super) struct Piece {
    pub(super) slab: i64,
    in_slab: usize,
    in_span: usize,
    length: usize,
}

impl Axis {
    /// The pieces of a span, which may wrap many times. Beyond a box's ends there are none.
    #[inline(always)]
    pub(super) fn pieces(self, span: Range<i64>) -> impl Iterator<Item = Piece> {
        let (mut next, end) = match self.side {
            Some(side) if !self.wraps => (span.start.max(0), span.end.min(side)),
            _ => (span.start, span.end),
        };
        std::iter::from_fn(move || {
            if next >= end {
                return None;
            }
            let cell = self.side.map_or(next, |side| next.rem_euclid(side));
            let (slab, in_span) = (cell >> self.shift, (next - span.start) as usize);
            let length = (self.cells_in(slab).end - cell).min(end - next);
            next += length;
            Some(Piece {
                slab,
                in_slab: (cell - (slab << self.shift)) as usize,
                in_span,
                length: length as usize,
            })
        })
    }

    /// The cells of a slab that are on the grid.
    #[inline(always)]
    pub(super) fn cells_in(self, slab: i64) -> Range<i64> {
        slab << self.shift..((slab + 1) << self.shift).min(self.side.unwrap_or(i64::MAX))
    }
}

/// The slabs that are not empty. A slab is its planes, one after another, of a `u32` a row.
pub(super) struct Slabs {
    pub(super) across: Axis,
    pub(super) down: Axis,
    pub(super) planes: usize,
    /// Whether the background blinks, so that a cell that did not change still may.
    blinks: bool,
    pub(super) stored: HashMap<(i64, i64), Box<[u32]>>,
}

impl Slabs {
    /// No cells, on a box or torus that may be unbounded either way.
    pub(super) fn new(grid: &Grid, rule: &Rule, blinks: bool) -> Self {
        let axis = |side: Option<usize>, length: usize| Axis {
            side: side.map(|side| side as i64),
            wraps: grid.surface == Surface::Torus,
            shift: length.next_power_of_two().ilog2(),
        };
        // Taller slabs spend less on the rows around them, and lower ones less on empty rows.
        let height = (2 * rule.range()).min(grid.height.unwrap_or(usize::MAX)).max(32);
        let (across, down) = (axis(grid.width, WIDTH as usize), axis(grid.height, height));
        Self { across, down, planes: rule.planes(), blinks, stored: HashMap::new() }
    }

    /// The rows of a slab.
    pub(super) fn height(&self) -> usize {
        1 << self.down.shift
    }

    /// The bytes that a stored slab takes.
    pub(super) fn slab_bytes(&self) -> u64 {
        (4 * self.height() * self.planes + 80) as u64
    }

    /// The row of each plane that holds a cell, in a slab that is added if it is new.
    fn rows_mut(&mut self, x: i64, y: i64) -> impl Iterator<Item = &mut u32> {
        let (height, planes) = (self.height(), self.planes);
        let slab = self.stored.entry((x >> self.across.shift, y >> self.down.shift));
        let words = slab.or_insert_with(|| vec![0; height * planes].into());
        words[y as usize % height..].iter_mut().step_by(height)
    }

    pub(super) fn set(&mut self, x: i64, y: i64, state: u8) {
        let column = x.rem_euclid(WIDTH);
        for (plane, row) in self.rows_mut(x, y).enumerate() {
            *row = *row & !(1 << column) | u32::from(state >> plane & 1) << column;
        }
    }

    /// Adds to one plane of the 64 cells from (`x`, `y`) on.
    pub(super) fn or_word_at(&mut self, plane: usize, x: i64, y: i64, cells: u64) {
        let shifted = u128::from(cells) << x.rem_euclid(WIDTH);
        for offset in [0, WIDTH, 2 * WIDTH] {
            let cells = (shifted >> offset) as u32;
            if cells != 0 {
                *self.rows_mut(x + offset, y).nth(plane).expect("the rule has the plane") |= cells;
            }
        }
    }

    pub(super) fn population(&self) -> u64 {
        let height = self.height();
        let row =
            |words: &[u32], y| words[y..].iter().step_by(height).fold(0, |all, row| all | row);
        let rows = self.stored.values().flat_map(|words| (0..height).map(move |y| row(words, y)));
        rows.map(|cells| u64::from(cells.count_ones())).sum()
    }

    pub(super) fn to_blocks(&self) -> Blocks {
        let mut blocks = Blocks::new(self.planes);
        for (&(x, y), words) in &self.stored {
            for (plane, rows) in words.chunks(self.height()).enumerate() {
                for (y, &cells) in self.down.cells_in(y).zip(rows) {
                    blocks.or_word_at(plane, x * WIDTH, y, cells.into());
                }
            }
        }
        blocks
    }

    /// Adds the counted cells in some of a slab's columns to `column`, a word a row from `top` on.
    ///
    /// `spare` is as long as `column`.
    #[inline(always)]
    pub(super) fn read(
        &self,
        counted: &Counted,
        xs: Range<i64>,
        top: i64,
        column: &mut [u32],
        spare: &mut [u32],
    ) {
        let first_bit = xs.start.rem_euclid(WIDTH) as usize;
        for across in self.across.pieces(xs) {
            let mask = u32::MAX >> (WIDTH as usize - across.length);
            for down in self.down.pieces(top..top + column.len() as i64) {
                let Some(words) = self.stored.get(&(across.slab, down.slab)) else { continue };
                let plane =
                    |plane: usize| &words[plane * self.height() + down.in_slab..][..down.length];
                let rows = if self.planes == 1 {
                    plane(0)
                } else {
                    counted.select(&mut spare[..down.length], plane);
                    &spare[..down.length]
                };
                for (word, row) in column[down.in_span..].iter_mut().zip(rows) {
                    *word |= (row >> across.in_slab & mask) << (first_bit + across.in_span);
                }
            }
        }
    }

    /// Advances a slab's states, and returns the columns and rows of the cells that changed.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(
        &mut self,
        simd: S,
        states: States,
        (x, y): (i64, i64),
        lives: &mut [u32],
        beside_six: Option<&[u32]>,
    ) -> Option<(Range<i64>, Range<i64>)> {
        let (xs, ys, height) = (self.across.cells_in(x), self.down.cells_in(y), lives.len());
        if ys.end - ys.start < height as i64 {
            lives[(ys.end - ys.start) as usize..].fill(0);
        }
        let on_grid = u32::MAX >> (WIDTH - (xs.end - xs.start));
        let none = u32x16::splat(simd, 0);
        let mut slab = match self.stored.entry((x, y)) {
            Entry::Occupied(slab) => slab,
            Entry::Vacant(_) if lives.iter().fold(0, |all, row| all | row) & on_grid == 0 => {
                return None;
            }
            Entry::Vacant(place) => place.insert_entry(vec![0; height * self.planes].into()),
        };

        let (mut occupied, mut columns, mut top, mut bottom) = (none, none, height, 0);
        let planes = if states == States::Two { 1 } else { self.planes };
        let (words, cells) = (slab.get_mut(), &mut [none; 8][..planes]);
        for at in (0..height).step_by(16) {
            for (plane, cells) in cells.iter_mut().enumerate() {
                *cells = u32x16::from_slice(simd, &words[plane * height + at..][..16]);
            }
            let lives = u32x16::from_slice(simd, &lives[at..at + 16]) & on_grid;
            let beside_six =
                beside_six.map_or(none, |rows| u32x16::from_slice(simd, &rows[at..at + 16]));
            states::advance(&mut Direct::new(none), states, cells, lives, beside_six);
            let mut changed = none;
            for (plane, &new) in cells.iter().enumerate() {
                let rows = &mut words[plane * height + at..][..16];
                let old = u32x16::from_slice(simd, rows);
                changed |= if self.blinks { old | new } else { old ^ new };
                occupied |= new;
                new.store_slice(rows);
            }
            columns |= changed;
            let rows = !changed.simd_eq(none).to_bitmask() as u16;
            top = top.min(if rows == 0 { height } else { at + rows.trailing_zeros() as usize });
            bottom =
                bottom.max(if rows == 0 { 0 } else { at + 16 - rows.leading_zeros() as usize });
        }
        if occupied.simd_eq(none).all_true() {
            slab.remove();
        }
        let columns = columns.iter().fold(0, |all, row| all | row);
        let (left, right) = (columns.trailing_zeros(), columns.checked_ilog2()? + 1);
        let xs = xs.start + i64::from(left)..xs.start + i64::from(right);
        Some((xs, ys.start + top as i64..ys.start + bottom as i64))
    }
}
