//! The cells of a folded board, in bands that threads can work on side by side.

use std::ops::Range;

use fearless_simd::{Simd, dispatch, prelude::*, u64x2, u64x4, u64x8};

use super::layout::{Axis, Layout, Mask, Region};
use super::{fold, unfold};
use crate::engine::Progress;
use crate::engine::bounded::Board;
use crate::kernel::Vectors;
use crate::pattern::{Bitmap, Raster, Rect};
use crate::{Pattern, UniverseError};

/// Some of a board's lines, with spare ones above and below.
#[derive(Clone)]
pub(super) struct Band {
    pub(super) lines: Range<usize>,
    /// The vector at which the first line's first position is. It slides as the band is stepped.
    pub(super) origin: usize,
    pub(super) words: Vectors,
}

impl Band {
    /// The vector at which a line's first position is.
    #[inline]
    pub(super) fn start(&self, layout: &Layout, line: isize) -> usize {
        self.origin.wrapping_add_signed(layout.offset(line - self.lines.start as isize, 0))
    }

    /// The words of a line, ghosts included.
    pub(super) fn line_words(&self, layout: &Layout, line: isize) -> Range<usize> {
        let first = (self.start(layout, line) - layout.planes) * layout.lanes();
        first..first + layout.stride() * layout.lanes()
    }
}

/// Every cell of a bounded grid, folded.
#[derive(Clone)]
pub(crate) struct Folded {
    pub(super) layout: Layout,
    pub(super) bands: Vec<Band>,
    /// How many fill it.
    pub(super) threads: usize,
    regions: Vec<Region>,
    /// Whether nothing has been written yet.
    pub(super) is_blank: bool,
    /// Whether the ghosts at the ends of the lines show the cells as they are.
    pub(super) ghosts_are_fresh: bool,
}

impl Folded {
    /// An empty board. Each band has an even number of lines, if the board has.
    pub(super) fn new(layout: Layout, bands: usize, threads: usize, spare_lines: usize) -> Self {
        let length = layout.across.length;
        let first_line = |band: usize| (length.div_ceil(2) * band / bands * 2).min(length);
        let band = |band| {
            let lines = first_line(band)..first_line(band + 1);
            let vectors = (lines.len() + 2 * spare_lines) * layout.stride();
            let origin = spare_lines * layout.stride() + layout.planes;
            Band { lines, origin, words: Vectors::zeroed(vectors * layout.lanes()) }
        };
        let (bands, regions) = ((0..bands).map(band).collect(), layout.regions());
        Self { layout, bands, threads, regions, is_blank: true, ghosts_are_fresh: false }
    }

    /// The band that has a line. The outer bands have the lines beyond the board's.
    #[inline]
    pub(super) fn band_of(&self, line: isize) -> usize {
        self.bands[1..].partition_point(|band| band.lines.start as isize <= line)
    }

    /// The words of a line from its first position on.
    #[inline]
    fn line(&self, line: usize) -> &[u64] {
        let band = &self.bands[self.band_of(line as isize)];
        &band.words[band.start(&self.layout, line as isize) * self.layout.lanes()..]
    }

    /// Sets every bit of a plane.
    pub(super) fn fill(&mut self, plane: usize) {
        let (lanes, planes) = (self.layout.lanes(), self.layout.planes);
        for band in &mut self.bands {
            for position in band.words.chunks_exact_mut(planes * lanes) {
                position[plane * lanes..][..lanes].fill(!0);
            }
        }
        self.ghosts_are_fresh = false;
    }

    /// Tells `visit` each line and position, and which of its cells have a bit in `planes`.
    #[inline(always)]
    fn visit(&self, planes: Range<usize>, visit: impl FnMut(usize, usize, &[u64])) {
        dispatch!(self.layout.instructions.level(), simd => match self.layout.lanes() {
            2 => self.visit_vectors::<_, u64x2<_>>(simd, planes, visit),
            4 => self.visit_vectors::<_, u64x4<_>>(simd, planes, visit),
            _ => self.visit_vectors::<_, u64x8<_>>(simd, planes, visit),
        })
    }

    #[inline(always)]
    fn visit_vectors<S: Simd, V: SimdInt<S, Element = u64>>(
        &self,
        simd: S,
        planes: Range<usize>,
        mut visit: impl FnMut(usize, usize, &[u64]),
    ) {
        let words = planes.start * V::LEN..planes.end * V::LEN;
        for Region { lines, positions, cells } in &self.regions {
            let cells = V::from_slice(simd, &cells[..V::LEN]);
            for line in lines.clone() {
                let all_planes = self.line(line).chunks_exact(self.layout.planes * V::LEN);
                for (position, all_planes) in
                    positions.clone().zip(all_planes.skip(positions.start))
                {
                    let mut occupied = V::splat(simd, 0);
                    for vector in all_planes[words.clone()].chunks_exact(V::LEN) {
                        occupied |= V::from_slice(simd, vector);
                    }
                    visit(line, position, (occupied & cells).as_slice());
                }
            }
        }
    }

    /// The number of cells with a bit in one of some planes.
    pub(super) fn count(&self, planes: Range<usize>) -> u64 {
        let mut count = 0;
        self.visit(
            planes,
            #[inline(always)]
            |_, _, occupied| {
                count += occupied.iter().map(|lane| lane.count_ones() as u64).sum::<u64>()
            },
        );
        count
    }
}

/// The cells from the first to the last that are occupied, given the occupied bits at each index.
fn span(
    axis: &Axis,
    occupied: &[u64],
    lanes: usize,
    mask: impl Fn(usize) -> Mask,
) -> Option<Range<usize>> {
    let indices = |segment: usize| {
        let mask = mask(segment);
        let has_cells =
            move |bits: &[u64]| bits.iter().zip(mask).any(|(bits, mask)| bits & mask != 0);
        let indices =
            occupied.chunks_exact(lanes).enumerate().filter(move |(_, bits)| has_cells(bits));
        indices.map(move |(index, _)| axis.cell(segment, index) as usize)
    };
    let mut cells = (0..axis.segments).flat_map(indices);
    let first = cells.next()?;
    Some(first..cells.next_back().unwrap_or(first) + 1)
}

impl Raster for Folded {
    fn size(&self) -> (usize, usize) {
        self.layout.swap((self.layout.along.cells, self.layout.across.cells))
    }

    #[expect(clippy::misnamed_getters, reason = "the other planes are no part of a state")]
    fn planes(&self) -> usize {
        self.layout.state_planes
    }

    fn window(&self, window: Rect) -> Bitmap {
        unfold::window(&self.layout, &self.bands, window)
    }

    fn population(&self) -> u64 {
        self.count(0..self.planes())
    }

    fn bounds(&self) -> Option<Rect> {
        let (layout @ Layout { along, across, .. }, lanes) = (&self.layout, self.layout.lanes());
        let mut by_line = vec![0; across.length * lanes];
        let mut by_position = vec![0; along.length * lanes];
        self.visit(
            0..self.planes(),
            #[inline(always)]
            |line, position, occupied| {
                for (merged, index) in [(&mut by_line, line), (&mut by_position, position)] {
                    let merged = &mut merged[index * occupied.len()..][..occupied.len()];
                    merged.iter_mut().zip(occupied).for_each(|(merged, bits)| *merged |= bits);
                }
            },
        );
        let (x, y) = layout.swap((
            span(along, &by_position, lanes, |one| layout.mask(one..one + 1, 0..across.segments))?,
            span(across, &by_line, lanes, |one| layout.mask(0..along.segments, one..one + 1))?,
        ));
        Some(Rect { x: x.start, y: y.start, width: x.len(), height: y.len() })
    }
}

impl Board for Folded {
    fn load(&mut self, pattern: &Pattern, progress: &mut Progress) -> Result<(), UniverseError> {
        let planes = self.planes();
        let window =
            |Rect { x, y, width, height }| pattern.window(x, y, width, height).with_planes(planes);
        self.ghosts_are_fresh = false;
        fold::fill(self, 0..planes, &window, progress)
    }

    fn set(&mut self, x: usize, y: usize, state: u8) {
        let (line, bit) = self.layout.locate(x as isize, y as isize);
        let (band, lanes) = (self.band_of(line as isize), self.layout.lanes());
        let start = self.bands[band].start(&self.layout, line as isize);
        let words = &mut self.bands[band].words[start * lanes..];
        for plane in 0..self.layout.state_planes {
            set_bit(&mut words[plane * lanes..], bit, u64::from(state >> plane & 1));
        }
        self.ghosts_are_fresh = false;
    }
}

#[inline(always)]
pub(super) fn set_bit(words: &mut [u64], bit: usize, value: u64) {
    words[bit / 64] = words[bit / 64] & !(1 << (bit % 64)) | value << (bit % 64);
}

/// For boards of one layout.
impl PartialEq for Folded {
    fn eq(&self, other: &Self) -> bool {
        let (lanes, state_planes) = (self.layout.lanes(), self.layout.state_planes);
        let size = lanes * self.layout.planes;
        self.regions.iter().all(|Region { lines, positions, cells }| {
            lines.clone().all(|line| {
                let words = size * positions.start..size * positions.end;
                let [one, other] = [self, other].map(|board| &board.line(line)[words.clone()]);
                one.chunks_exact(size).zip(other.chunks_exact(size)).all(|(one, other)| {
                    let differs =
                        |word: usize| (one[word] ^ other[word]) & cells[word & (lanes - 1)];
                    (0..state_planes * lanes).all(|word| differs(word) == 0)
                })
            })
        })
    }
}
