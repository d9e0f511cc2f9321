//! Sparse cells in tall tiles, on a plane whose axes may each end or wrap.

use std::ops::Range;

use hashbrown::HashMap;

use crate::grid::Surface;
use crate::kernel::ranged::states::Counted;
use crate::pattern::Blocks;
use crate::{Grid, Rule};

/// The columns of a tile, which are the bits of a `u32`.
pub(super) const WIDTH: i64 = 32;

/// One direction of the space. If it is bounded, its cells count from 0.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) side: Option<i64>,
    wraps: bool,
    /// A tile's length, as a power of two.
    shift: u32,
}

/// Part of a span of cells that lies in one tile.
pub(super) struct Piece {
    pub(super) tile: i64,
    in_tile: usize,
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
            let (tile, in_span) = (cell >> self.shift, (next - span.start) as usize);
            let length = (self.cells_in(tile).end - cell).min(end - next);
            next += length;
            Some(Piece {
                tile,
                in_tile: (cell - (tile << self.shift)) as usize,
                in_span,
                length: length as usize,
            })
        })
    }

    /// The cells of a tile that are on the grid.
    #[inline(always)]
    pub(super) fn cells_in(self, tile: i64) -> Range<i64> {
        tile << self.shift..((tile + 1) << self.shift).min(self.side.unwrap_or(i64::MAX))
    }
}

/// The tiles that are not empty. A tile is its planes, one after another, of a `u32` a row.
pub(super) struct Tiles {
    pub(super) across: Axis,
    pub(super) down: Axis,
    pub(super) planes: usize,
    pub(super) stored: HashMap<(i64, i64), Box<[u32]>>,
}

impl Tiles {
    /// No cells, on a box or torus that may be unbounded either way.
    pub(super) fn new(grid: &Grid, rule: &Rule) -> Self {
        let axis = |side: Option<usize>, length: usize| Axis {
            side: side.map(|side| side as i64),
            wraps: grid.surface == Surface::Torus,
            shift: length.next_power_of_two().ilog2(),
        };
        // Taller tiles spend less on the rows around them, and lower ones less on empty rows.
        let height = (2 * rule.range()).min(grid.height.unwrap_or(usize::MAX)).max(32);
        let (across, down) = (axis(grid.width, WIDTH as usize), axis(grid.height, height));
        Self { across, down, planes: rule.planes(), stored: HashMap::new() }
    }

    /// The rows of a tile.
    pub(super) fn height(&self) -> usize {
        1 << self.down.shift
    }

    /// The bytes that a stored tile takes.
    pub(super) fn tile_bytes(&self) -> u64 {
        (4 * self.height() * self.planes + 80) as u64
    }

    /// The row of each plane that holds a cell, in a tile that is added if it is new.
    fn rows_mut(&mut self, x: i64, y: i64) -> impl Iterator<Item = &mut u32> {
        let (height, planes) = (self.height(), self.planes);
        let tile = self.stored.entry((x >> self.across.shift, y >> self.down.shift));
        let words = tile.or_insert_with(|| vec![0; height * planes].into());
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

    /// Adds the counted cells of a rectangle to `column`, a word a row, from bit `first_bit` on.
    ///
    /// `spare` is as long as `column`.
    #[inline(always)]
    pub(super) fn read(
        &self,
        counted: &Counted,
        (xs, top): (Range<i64>, i64),
        first_bit: usize,
        column: &mut [u32],
        spare: &mut [u32],
    ) {
        for across in self.across.pieces(xs) {
            let mask = u32::MAX >> (WIDTH as usize - across.length);
            for down in self.down.pieces(top..top + column.len() as i64) {
                let Some(words) = self.stored.get(&(across.tile, down.tile)) else { continue };
                let plane =
                    |plane: usize| &words[plane * self.height() + down.in_tile..][..down.length];
                let rows = if self.planes == 1 {
                    plane(0)
                } else {
                    counted.select(&mut spare[..down.length], plane);
                    &spare[..down.length]
                };
                for (word, row) in column[down.in_span..].iter_mut().zip(rows) {
                    *word |= (row >> across.in_tile & mask) << (first_bit + across.in_span);
                }
            }
        }
    }
}
