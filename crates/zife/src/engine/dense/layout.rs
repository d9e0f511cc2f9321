//! Where each cell of a folded board lies.

use std::ops::Range;

use crate::Instructions;

/// One bit of a vector for each segment, in as many lanes as the vectors have.
pub(super) type Mask = [u64; 8];

/// One direction of the board, cut into segments that lie on top of one another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// The grid's cells.
    pub(super) cells: usize,
    /// The extra cells at each end, which the engine sets itself.
    pub(super) margin: usize,
    /// The cells in a segment. The last segment may use fewer.
    pub(super) length: usize,
    pub(super) segments: usize,
    /// How far apart two neighbouring segments are in a vector's numbering.
    pub(super) pitch: usize,
}

impl Axis {
    /// At most `segments` segments, whose length is a multiple of `unit`.
    pub(super) fn new(cells: usize, margin: usize, segments: usize, unit: usize) -> Self {
        let length = (cells + 2 * margin).div_ceil(segments).next_multiple_of(unit);
        Self { cells, margin, length, segments: (cells + 2 * margin).div_ceil(length), pitch: 1 }
    }

    /// Whether every segment starts on a word of a row.
    pub(super) fn is_aligned(&self) -> bool {
        self.margin == 0 && (self.segments == 1 || self.length.is_multiple_of(64))
    }

    /// The cells that the last segment uses, margin included.
    pub(super) fn last_length(&self) -> usize {
        self.cells + 2 * self.margin - (self.segments - 1) * self.length
    }

    /// The segment of a cell of the grid or the margin, and its index there.
    pub(super) fn locate(&self, cell: isize) -> (usize, usize) {
        let stored = self.margin.wrapping_add_signed(cell);
        (stored / self.length, stored % self.length)
    }

    /// The cell at an index of a segment, which may be off the grid.
    #[inline(always)]
    pub(super) fn cell(&self, segment: usize, index: usize) -> isize {
        (segment * self.length + index) as isize - self.margin as isize
    }

    /// The cells of the grid from the first to the last that some segments have at `indices`.
    pub(super) fn cells_at(&self, segments: Range<usize>, indices: &Range<usize>) -> Range<usize> {
        let on_grid = |cell: isize| cell.clamp(0, self.cells as isize) as usize;
        on_grid(self.cell(segments.start, indices.start))
            ..on_grid(self.cell(segments.end - 1, indices.end))
    }

    /// The segments that have one of `cells` at one of `indices`.
    pub(super) fn segments_with(
        &self,
        cells: &Range<usize>,
        indices: Range<usize>,
    ) -> Range<usize> {
        let first_from = |cell: usize, index: usize| {
            (cell + self.margin).saturating_sub(index).div_ceil(self.length)
        };
        first_from(cells.start, indices.end - 1)..first_from(cells.end, indices.start)
    }

    /// The indices, cut where the segments that hold cells of the grid change.
    fn pieces(&self) -> impl Iterator<Item = Range<usize>> {
        let mut cuts = [0, self.locate(0).1, self.locate(self.cells as isize).1, self.length];
        cuts.sort_unstable();
        (0..3).map(move |cut| cuts[cut]..cuts[cut + 1]).filter(|piece| !piece.is_empty())
    }
}

/// A board as lines of vectors. A vector holds the cell at one index of every pair of segments.
///
/// A line is `along.length` positions with a ghost at each end, and a position is a vector for
/// each plane.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) instructions: Instructions,
    pub(super) along: Axis,
    pub(super) across: Axis,
    /// Whether lines are the grid's columns.
    pub(super) transposed: bool,
    /// The planes of a state, which come first.
    pub(super) state_planes: usize,
    pub(super) planes: usize,
}

/// Lines and positions at which the same bits are cells of the grid. The other bits are junk.
#[derive(Clone)]
pub(super) struct Region {
    pub(super) lines: Range<usize>,
    pub(super) positions: Range<usize>,
    pub(super) cells: Mask,
}

impl Layout {
    pub(super) fn lanes(&self) -> usize {
        self.instructions.lanes()
    }

    /// The vectors from one line to the next.
    pub(super) fn stride(&self) -> usize {
        (self.along.length + 2) * self.planes
    }

    /// The vectors from the first position of line 0 to the first plane of a place.
    pub(super) fn offset(&self, line: isize, position: isize) -> isize {
        line * self.stride() as isize + position * self.planes as isize
    }

    pub(super) fn line_bytes(&self) -> usize {
        8 * self.lanes() * self.stride()
    }

    /// A pair for along and across as one for x and y, or the other way round.
    #[inline(always)]
    pub(super) fn swap<T>(&self, (first, second): (T, T)) -> (T, T) {
        if self.transposed { (second, first) } else { (first, second) }
    }

    /// The same layout for the transposed grid, if that folds so much faster as to pay for it.
    ///
    /// Cells are folded 64 indices of x at a time, which a sweep's short segments do not have.
    pub(super) fn detour(&self) -> Option<Self> {
        let Self { along, across, transposed, .. } = *self;
        let pays = !transposed && across.segments == 1 && 3 * along.length < across.length.min(96);
        pays.then(|| Self { transposed: true, ..self.clone() })
    }

    /// The x and y axes.
    pub(super) fn axes(&self) -> (Axis, Axis) {
        self.swap((self.along, self.across))
    }

    /// The lane and bit of a pair of segments.
    ///
    /// Numbers go round the lanes, so that adding to all of them is one rotation and one shift.
    #[inline(always)]
    fn lane_and_bit(&self, along: usize, across: usize) -> (usize, usize) {
        let number = along * self.along.pitch + across * self.across.pitch;
        (number & (self.lanes() - 1), number >> self.lanes().trailing_zeros())
    }

    /// The line of a cell of the grid or the margin, and its bit from the line's first position on.
    pub(super) fn locate(&self, x: isize, y: isize) -> (usize, usize) {
        let (along, across) = self.swap((x, y));
        let (along, position) = self.along.locate(along);
        let (across, line) = self.across.locate(across);
        let (lane, bit) = self.lane_and_bit(along, across);
        (line, 64 * (position * self.planes * self.lanes() + lane) + bit)
    }

    pub(super) fn mask(&self, along: Range<usize>, across: Range<usize>) -> Mask {
        let mut mask = Mask::default();
        for (along, across) in along.flat_map(|one| across.clone().map(move |other| (one, other))) {
            let (lane, bit) = self.lane_and_bit(along, across);
            mask[lane] |= 1 << bit;
        }
        mask
    }

    pub(super) fn regions(&self) -> Vec<Region> {
        let on_grid = |axis: &Axis, indices: &Range<usize>| {
            axis.segments_with(&(0..axis.cells), indices.clone())
        };
        let mut regions = Vec::new();
        for lines in self.across.pieces() {
            for positions in self.along.pieces() {
                let cells =
                    self.mask(on_grid(&self.along, &positions), on_grid(&self.across, &lines));
                regions.push(Region { lines: lines.clone(), positions, cells });
            }
        }
        regions
    }
}
