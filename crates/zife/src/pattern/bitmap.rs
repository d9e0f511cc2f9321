//! A rectangle of cells, one bit a cell and plane.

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
    pub fn row_words(&self) -> usize {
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
}
