//! The shape of a tile, and how tiles lie.
//!
//! Rows of tiles are offset like bricks, so each has six neighbours. A tile's window is the tile
//! and a margin of its neighbours' cells, which decides the tile for as many generations.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u32x4, u32x16};

/// A row of a window fills 32 bits.
pub(crate) const WIDTH: usize = 24;
/// A tile fills a cache line. Taller ones gain on large soups about what they lose on gliders.
pub(crate) const HEIGHT: usize = 16;
/// The width of the margin, and the generations in one step.
pub(crate) const MARGIN: usize = 4;
pub(crate) const WINDOW_WIDTH: usize = WIDTH + 2 * MARGIN;
pub(crate) const WINDOW_HEIGHT: usize = HEIGHT + 2 * MARGIN;

/// The bits of a row that are the tile's own. The lowest is leftmost.
pub(super) const OWN: u32 = columns(0, WIDTH);

const fn columns(first: usize, count: usize) -> u32 {
    ((1 << count) - 1) << (MARGIN + first)
}

/// One plane of one tile. Rows lie as they do in the window, with zeros for the margin.
pub(crate) type Rows = [u32; HEIGHT];

pub(super) const EMPTY: Rows = [0; HEIGHT];

/// One plane of a tile's window.
pub(crate) type Window = [u32; WINDOW_HEIGHT];

/// Whether every row is 0.
#[inline(always)]
pub(super) fn is_empty(rows: &[u32]) -> bool {
    rows.iter().fold(0, |all, row| all | row) == 0
}

/// One plane of a tile's window, from that plane of the tile and of its neighbours.
#[inline(always)]
pub(super) fn window<S: Simd>(simd: S, own: &Rows, [nw, ne, w, e, sw, se]: [&Rows; 6]) -> Window {
    const SHIFT: u32 = WIDTH as u32;
    let all = |rows: &Rows| u32x16::from_slice(simd, rows);
    let four = |rows: &Rows, first: usize| u32x4::from_slice(simd, &rows[first..][..MARGIN]);
    let top = four(nw, HEIGHT - MARGIN) >> (SHIFT / 2) | four(ne, HEIGHT - MARGIN) << (SHIFT / 2);
    let bottom = four(sw, 0) >> (SHIFT / 2) | four(se, 0) << (SHIFT / 2);
    let mut window = [0; WINDOW_HEIGHT];
    top.store_slice(&mut window[..MARGIN]);
    (all(w) >> SHIFT | all(own) | all(e) << SHIFT).store_slice(&mut window[MARGIN..][..HEIGHT]);
    bottom.store_slice(&mut window[MARGIN + HEIGHT..]);
    window
}

/// Which cells of a tile are not in state 0.
#[inline(always)]
pub(super) fn occupied(planes: &[Rows]) -> Rows {
    planes.iter().fold(EMPTY, |all, rows| from_fn(|y| all[y] | rows[y]))
}

/// The number of a tile's cells that are not in state 0.
#[inline(always)]
pub(super) fn population(planes: &[Rows]) -> u32 {
    occupied(planes).iter().map(|row| row.count_ones()).sum()
}

/// A tile's top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) x: i64,
    pub(super) y: i64,
}

impl Place {
    /// The tile that holds a cell.
    pub(super) fn of_cell(x: i64, y: i64) -> Self {
        let (width, height) = (WIDTH as i64, HEIGHT as i64);
        let offset = (y.div_euclid(height) & 1) * width / 2;
        Self { x: x - (x - offset).rem_euclid(width), y: y - y.rem_euclid(height) }
    }

    /// The tiles that a rectangle of cells touches, row by row.
    pub(super) fn covering(x: i64, y: i64, width: i64, height: i64) -> impl Iterator<Item = Self> {
        (Self::of_cell(x, y).y..y + height).step_by(HEIGHT).flat_map(move |y| {
            (Self::of_cell(x, y).x..x + width).step_by(WIDTH).map(move |x| Self { x, y })
        })
    }

    /// Sides are north-west, north-east, west, east, south-west and south-east, so that `side`
    /// is opposite `5 - side`.
    #[inline(always)]
    pub(super) fn neighbour(self, side: usize) -> Self {
        const STEPS: [(i64, i64); 6] = [(-1, -1), (1, -1), (-2, 0), (2, 0), (-1, 1), (1, 1)];
        let (halves, rows) = STEPS[side];
        Self { x: self.x + halves * WIDTH as i64 / 2, y: self.y + rows * HEIGHT as i64 }
    }
}

/// The columns in which a tile changed: in its top rows, anywhere, and in its bottom rows.
#[derive(Clone, Copy)]
pub(super) struct Changes {
    pub(super) top: u32,
    pub(super) anywhere: u32,
    pub(super) bottom: u32,
}

impl Changes {
    /// The changes of a tile in which these cells changed.
    pub(super) fn of(cells: &Rows) -> Self {
        let of = |rows: Range<usize>| cells[rows].iter().fold(0, |all, row| all | row);
        Self { top: of(0..MARGIN), anywhere: of(0..HEIGHT), bottom: of(HEIGHT - MARGIN..HEIGHT) }
    }

    /// The changes between two states of a tile's planes.
    pub(super) fn between(old: &[Rows], new: &[Rows]) -> Self {
        let planes = old.iter().zip(new);
        Self::of(&planes.fold(EMPTY, |all, (old, new)| from_fn(|y| all[y] | old[y] ^ new[y])))
    }

    /// Whether the neighbour on some side has a change in its window.
    #[inline(always)]
    pub(super) fn is_seen_from(self, side: usize) -> bool {
        let left = columns(0, WIDTH / 2 + MARGIN);
        let right = columns(WIDTH / 2 - MARGIN, WIDTH / 2 + MARGIN);
        let (west, east) = (columns(0, MARGIN), columns(WIDTH - MARGIN, MARGIN));
        let Self { top, anywhere, bottom } = self;
        let seen = [
            top & left,
            top & right,
            anywhere & west,
            anywhere & east,
            bottom & left,
            bottom & right,
        ];
        seen[side] != 0
    }
}
