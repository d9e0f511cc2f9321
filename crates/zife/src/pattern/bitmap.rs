//! A rectangle of cells, one bit a cell and plane.

use fearless_simd::{Level, dispatch};

use super::bits::{self, low_bits};

/// A rectangle inside a [`Raster`], counted from its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The leftmost column.
    pub x: usize,
    /// The top row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

/// A rectangle of cells that can be read a window at a time, however it is stored or made.
pub trait Raster: Send + Sync {
    /// Width and height.
    fn size(&self) -> (usize, usize);

    /// The number of bits in a cell's state.
    fn planes(&self) -> usize;

    /// A copy of the cells in `window`, which lies inside the raster.
    ///
    /// A call may cost a pass over the whole raster, so ask for few, large windows.
    fn window(&self, window: Rect) -> Bitmap;

    /// The number of cells that are not in state 0.
    fn population(&self) -> u64;

    /// The smallest rectangle that holds every cell not in state 0.
    fn bounds(&self) -> Option<Rect>;
}

/// A rectangle of cells. Plane `p` holds bit `p` of each cell's state.
///
/// A row is a whole number of words, lowest bit leftmost. Bits past the width are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    width: usize,
    height: usize,
    planes: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// A bitmap with every cell in state 0.
    pub fn new(width: usize, height: usize, planes: usize) -> Self {
        let words = vec![0; width.div_ceil(64) * height * planes];
        Self { width, height, planes, words }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of words in a row.
    pub(crate) fn row_words(&self) -> usize {
        self.width.div_ceil(64)
    }

    /// One plane of row `y`.
    pub fn row(&self, plane: usize, y: usize) -> &[u64] {
        &self.words[(plane * self.height + y) * self.row_words()..][..self.row_words()]
    }

    pub(crate) fn row_mut(&mut self, plane: usize, y: usize) -> &mut [u64] {
        let length = self.row_words();
        &mut self.words[(plane * self.height + y) * length..][..length]
    }

    /// All rows of one plane, top first.
    pub(crate) fn plane(&self, plane: usize) -> &[u64] {
        let length = self.row_words() * self.height;
        &self.words[plane * length..][..length]
    }

    pub(crate) fn plane_mut(&mut self, plane: usize) -> &mut [u64] {
        let length = self.row_words() * self.height;
        &mut self.words[plane * length..][..length]
    }

    /// Every plane, one after another.
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Every plane, lowest first.
    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        let length = self.row_words() * self.height;
        self.words.chunks_exact_mut(length.max(1))
    }

    /// The state of a cell.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        assert!(x < self.width && y < self.height, "cell outside the bitmap");
        let bit = |plane| (self.row(plane, y)[x / 64] >> (x % 64)) as u8 & 1;
        (0..self.planes).map(|plane| bit(plane) << plane).sum()
    }

    /// Sets a cell to a state that the planes can hold.
    pub fn set(&mut self, x: usize, y: usize, state: u8) {
        assert!(x < self.width && y < self.height, "cell outside the bitmap");
        assert!(u32::from(state) >> self.planes == 0, "state {state} needs more planes");
        for plane in 0..self.planes {
            let word = &mut self.row_mut(plane, y)[x / 64];
            *word = *word & !(1 << (x % 64)) | u64::from(state >> plane & 1) << (x % 64);
        }
    }

    /// One plane of the 64 cells from (`x`, `y`) on. Cells beyond the row's ends are dead.
    #[inline(always)]
    pub(crate) fn word_at(&self, plane: usize, x: i64, y: usize) -> u64 {
        bits::word_at(self.row(plane, y), x)
    }

    /// Adds to one plane of the 64 cells from (`x`, `y`) on, dropping those outside the bitmap.
    #[inline(always)]
    pub(crate) fn or_word_at(&mut self, plane: usize, x: i64, y: i64, cells: u64) {
        if (0..self.height as i64).contains(&y) && x < self.width as i64 {
            let cells = cells & low_bits((self.width as i64 - x) as usize);
            bits::or_word_at(self.row_mut(plane, y as usize), x, cells);
        }
    }

    /// Adds the cells of `other`, with its top left at (`x`, `y`).
    pub(crate) fn paste(&mut self, other: &Bitmap, x: i64, y: i64) {
        for plane in 0..other.planes {
            for row in 0..other.height {
                for (column, &cells) in other.row(plane, row).iter().enumerate() {
                    self.or_word_at(plane, x + 64 * column as i64, y + row as i64, cells);
                }
            }
        }
    }

    /// Clears the bits past the width, after whole words have been written.
    pub(crate) fn clear_padding(&mut self) {
        if !self.width.is_multiple_of(64) {
            let (length, cells) = (self.row_words(), low_bits(self.width % 64));
            self.words.chunks_exact_mut(length).for_each(|row| row[length - 1] &= cells);
        }
    }

    /// The same cells in another number of planes. Planes that are left out are lost.
    pub(crate) fn with_planes(mut self, planes: usize) -> Self {
        self.words.resize(self.row_words() * self.height * planes, 0);
        Self { planes, ..self }
    }

    /// The number of cells that differ from those of a bitmap with the same size and planes.
    pub(crate) fn differences(&self, other: &Self) -> u64 {
        let differ = |index: usize| {
            let planes = 0..self.planes;
            planes.fold(0, |all, plane| all | self.plane(plane)[index] ^ other.plane(plane)[index])
        };
        bits::count_ones((0..self.plane(0).len()).map(differ))
    }

    /// The bitmap with rows and columns swapped.
    pub(crate) fn transposed(&self) -> Self {
        /// Blocks side by side, which together fill a cache line.
        const LANES: usize = 8;
        let mut result = Self::new(self.height, self.width, self.planes);
        let (length, result_length) = (self.row_words(), result.row_words());
        dispatch!(Level::new(), _ => for plane in 0..self.planes {
            let (from, to) = (self.plane(plane), result.plane_mut(plane));
            for left in (0..length).step_by(LANES) {
                let lanes = LANES.min(length - left);
                for (strip, rows) in from.chunks(64 * length).enumerate() {
                    let mut blocks = [[0; LANES]; 64];
                    for (words, row) in blocks.iter_mut().zip(rows.chunks_exact(length)) {
                        words[..lanes].copy_from_slice(&row[left..][..lanes]);
                    }
                    bits::transpose(&mut blocks);
                    for x in 0..(64 * LANES).min(self.width - 64 * left) {
                        to[(64 * left + x) * result_length + strip] = blocks[x % 64][x / 64];
                    }
                }
            }
        });
        result
    }

    /// Which cells of one word, counted through the whole bitmap, are not in state 0.
    #[inline(always)]
    fn occupied(&self, index: usize) -> u64 {
        (0..self.planes).fold(0, |cells, plane| cells | self.plane(plane)[index])
    }
}

impl Raster for Bitmap {
    fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    fn planes(&self) -> usize {
        self.planes
    }

    fn window(&self, window: Rect) -> Bitmap {
        let mut result = Self::new(window.width, window.height, self.planes);
        for plane in 0..self.planes {
            for y in 0..window.height {
                let row = self.row(plane, window.y + y);
                for (column, word) in result.row_mut(plane, y).iter_mut().enumerate() {
                    *word = bits::word_at(row, (window.x + 64 * column) as i64);
                }
            }
        }
        result.clear_padding();
        result
    }

    fn population(&self) -> u64 {
        match self.planes {
            1 => bits::count_ones(self.words.iter().copied()),
            _ => bits::count_ones((0..self.plane(0).len()).map(|index| self.occupied(index))),
        }
    }

    fn bounds(&self) -> Option<Rect> {
        let length = self.row_words();
        bounds_of(length, self.height, |column, y| self.occupied(y * length + column))
    }
}

/// The bounds of a rectangle of words, found from the edges inwards.
pub(crate) fn bounds_of(
    row_words: usize,
    height: usize,
    occupied: impl Fn(usize, usize) -> u64,
) -> Option<Rect> {
    let has_cells = |&y: &usize| (0..row_words).any(|column| occupied(column, y) != 0);
    let (top, bottom) = ((0..height).find(has_cells)?, (0..height).rfind(has_cells)?);
    let merged = |column| (column, (top..=bottom).fold(0, |cells, y| cells | occupied(column, y)));
    let (first, first_cells) = (0..row_words).map(merged).find(|&(_, cells)| cells != 0)?;
    let (last, last_cells) = (0..row_words).map(merged).rfind(|&(_, cells)| cells != 0)?;
    let left = 64 * first + first_cells.trailing_zeros() as usize;
    let right = 64 * last + last_cells.ilog2() as usize;
    Some(Rect { x: left, y: top, width: right - left + 1, height: bottom - top + 1 })
}
