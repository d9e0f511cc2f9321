//! The shape of a tile, and how tiles lie.
//!
//! Rows of tiles are offset like bricks, so each has six neighbours. A tile's window is the tile
//! and a margin of its neighbours' cells, which decides the tile for as many generations.

use std::array::from_fn;

/// The side of a tile.
pub(super) const SIDE: usize = 24;
/// The width of the margin, and the generations in one step.
pub(super) const MARGIN: usize = 4;
/// The side of a window.
pub(super) const WINDOW: usize = SIDE + 2 * MARGIN;

/// The bits of a row that are the tile's own. The lowest is leftmost.
pub(super) const OWN: u32 = columns(0, SIDE);

const fn columns(first: usize, count: usize) -> u32 {
    ((1 << count) - 1) << (MARGIN + first)
}

/// Four rows.
pub(super) type Quad = [u32; 4];

/// One plane of one tile. Rows lie as they do in the window, with zeros for the margin.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(16))]
pub(super) struct Rows(pub(super) [u32; SIDE]);

impl Rows {
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, row| all | row) == 0
    }

    #[inline(always)]
    pub(super) fn quad(&self, index: usize) -> Quad {
        self.0.as_chunks().0[index]
    }
}

/// One plane of a tile's window, from that plane of the tile and of its neighbours.
#[inline(always)]
pub(super) fn window(own: &Rows, [nw, ne, w, e, sw, se]: [&Rows; 6]) -> [Quad; WINDOW / 4] {
    let straddling =
        |left: Quad, right: Quad| from_fn(|i| left[i] >> (SIDE / 2) | right[i] << (SIDE / 2));
    let middle =
        |quad| from_fn(|i| w.quad(quad)[i] >> SIDE | own.quad(quad)[i] | e.quad(quad)[i] << SIDE);
    let (top, bottom) = (straddling(nw.quad(5), ne.quad(5)), straddling(sw.quad(0), se.quad(0)));
    [top, middle(0), middle(1), middle(2), middle(3), middle(4), middle(5), bottom]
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
        const SPAN: i64 = SIDE as i64;
        let offset = (y.div_euclid(SPAN) & 1) * SPAN / 2;
        Self { x: x - (x - offset).rem_euclid(SPAN), y: y - y.rem_euclid(SPAN) }
    }

    /// The tiles that a rectangle of cells touches, row by row.
    pub(super) fn covering(x: i64, y: i64, width: i64, height: i64) -> impl Iterator<Item = Self> {
        (Self::of_cell(x, y).y..y + height).step_by(SIDE).flat_map(move |y| {
            (Self::of_cell(x, y).x..x + width).step_by(SIDE).map(move |x| Self { x, y })
        })
    }

    /// North-west, north-east, west, east, south-west and south-east: `i` is opposite `5 - i`.
    pub(super) fn neighbours(self) -> [Self; 6] {
        let (half, side) = (SIDE as i64 / 2, SIDE as i64);
        [(-half, -side), (half, -side), (-side, 0), (side, 0), (-half, side), (half, side)]
            .map(|(x, y)| Self { x: self.x + x, y: self.y + y })
    }
}

/// The columns in which a tile changed: in its top rows, anywhere, and in its bottom rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub(super) top: u32,
    pub(super) anywhere: u32,
    pub(super) bottom: u32,
}

impl Changes {
    /// Adds the differences between two states of one plane.
    pub(super) fn and_between(self, old: &Rows, new: &Rows) -> Self {
        let of = |rows: std::ops::Range<usize>| rows.fold(0, |all, y| all | old.0[y] ^ new.0[y]);
        Self {
            top: self.top | of(0..MARGIN),
            anywhere: self.anywhere | of(0..SIDE),
            bottom: self.bottom | of(SIDE - MARGIN..SIDE),
        }
    }

    /// Which neighbours have a change in their windows.
    #[inline(always)]
    pub(super) fn seen_by(self) -> [bool; 6] {
        let left = columns(0, SIDE / 2 + MARGIN);
        let right = columns(SIDE / 2 - MARGIN, SIDE / 2 + MARGIN);
        let (west, east) = (columns(0, MARGIN), columns(SIDE - MARGIN, MARGIN));
        let Self { top, anywhere, bottom } = self;
        [top & left, top & right, anywhere & west, anywhere & east, bottom & left, bottom & right]
            .map(|columns| columns != 0)
    }
}
