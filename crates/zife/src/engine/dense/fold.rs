//! From rows of cells to the folded layout.
//!
//! A word of a row is 64 indices of one segment, and a lane of a vector is one index of 64
//! segments, so either becomes the other by transposing a *square* of 64×64 bits.

use std::ops::Range;

use fearless_simd::dispatch;

use super::board::Folded;
use super::layout::{Axis, Layout};
use crate::UniverseError;
use crate::engine::{Progress, threads};
use crate::pattern::{Bitmap, Raster, Rect, bits};

/// What a thread fills between two chances to cancel.
const SHARE_BYTES: usize = 1 << 23;
/// The bytes of rows to hold at once.
const STRIP_BYTES: usize = 1 << 18;
/// The squares that are transposed together: they fill a cache line of each row.
pub(super) const SQUARES: usize = 8;

/// Gives the cells in a window of the grid.
type Source<'a> = &'a (dyn Fn(Rect) -> Bitmap + Sync);

/// Some planes of some lines, for one thread to fill.
struct Share<'a> {
    planes: Range<usize>,
    lines: Range<usize>,
    /// From the first line's ghost on.
    words: &'a mut [u64],
    is_blank: bool,
}

/// Fills some planes of a board from a source that has as many.
pub(super) fn fill(
    board: &mut Folded,
    planes: Range<usize>,
    source: Source,
    progress: &mut Progress,
) -> Result<(), UniverseError> {
    let is_blank = std::mem::take(&mut board.is_blank);
    let (layout, least) = (&board.layout, board.threads / board.bands.len());
    let mut shares = Vec::new();
    for band in &mut board.bands {
        let Range { start, end } = band.lines;
        let count = match layout.transposed && layout.across.segments > 1 {
            // Each share would read nearly the whole of every row.
            true => 1,
            false => {
                ((end - start) * layout.line_bytes() / SHARE_BYTES).max(1).next_multiple_of(least)
            }
        };
        let length = (end - start).div_ceil(count).next_multiple_of(64);
        let first = band.line_words(layout, start as isize);
        let words = band.words[first.start..].chunks_mut(length * first.len());
        shares.extend((start..end).step_by(length).zip(words).map(|(line, words)| Share {
            planes: planes.clone(),
            lines: line..end.min(line + length),
            words,
            is_blank,
        }));
    }
    let (detour, turned) = (layout.detour(), |window| source(transposed(window)).transposed());
    let (layout, source) = detour.as_ref().map_or((layout, source), |layout| (layout, &turned));
    for (turn, shares) in shares.chunks_mut(board.threads).enumerate() {
        if turn > 0 {
            progress.poll()?;
        }
        threads::each(shares.iter_mut().collect(), |share| share.fill(layout, source));
    }
    Ok(())
}

pub(super) fn transposed(Rect { x, y, width, height }: Rect) -> Rect {
    Rect { x: y, y: x, width: height, height: width }
}

/// The cells at some indices of every segment.
struct Tile {
    x_indices: Range<usize>,
    y_indices: Range<usize>,
    /// The first column of each strip.
    left: usize,
    /// A top row and the rows from there on: one for each segment of y, or one for all.
    strips: Vec<(usize, Bitmap)>,
}

impl Share<'_> {
    fn fill(&mut self, layout: &Layout, source: Source) {
        let (x_axis, y_axis) = layout.axes();
        let (x_indices, y_indices) = layout.swap((0..layout.along.length, self.lines.clone()));
        let is_cut = layout.transposed && x_axis.segments == 1;
        for x_indices in pieces(x_indices, if is_cut { 64 * SQUARES } else { x_axis.length }) {
            let columns = x_axis.cells_at(0..x_axis.segments, &x_indices);
            let row_bytes = columns.len().div_ceil(64).max(1) * 8 * self.planes.len();
            let height =
                (STRIP_BYTES / (row_bytes * y_axis.segments)).max(if is_cut { 256 } else { 64 });
            for y_indices in pieces(y_indices.clone(), height) {
                let strip = |segments| {
                    let rows = y_axis.cells_at(segments, &y_indices);
                    let (x, y) = (columns.start, rows.start);
                    (y, source(Rect { x, y, width: columns.len(), height: rows.len() }))
                };
                let together = if y_indices.len() == y_axis.length { y_axis.segments } else { 1 };
                let strips: Vec<_> = pieces(0..y_axis.segments, together).map(strip).collect();
                // Memory that is never written costs nothing.
                if self.is_blank && strips.iter().all(|(_, rows)| is_empty(rows)) {
                    continue;
                }
                let tile =
                    Tile { x_indices: x_indices.clone(), y_indices, left: columns.start, strips };
                match layout.lanes() {
                    2 => self.fold::<2>(layout, &tile),
                    4 => self.fold::<4>(layout, &tile),
                    _ => self.fold::<8>(layout, &tile),
                }
            }
        }
    }

    fn fold<const LANES: usize>(&mut self, layout: &Layout, tile: &Tile) {
        let (x_axis, y_axis) = layout.axes();
        let (x_step, y_step) = layout.swap((layout.planes, layout.stride()));
        let origin = layout.planes.wrapping_sub(self.lines.start * layout.stride());
        let vectors = self.words.as_chunks_mut::<LANES>().0;
        let mut squares = vec![[[0; LANES]; 64]; SQUARES.min(tile.x_indices.len().div_ceil(64))];
        dispatch!(layout.instructions.level(), _ => for y_index in tile.y_indices.clone() {
            let y_segments = y_axis.segments_with(&(0..y_axis.cells), y_index..y_index + 1);
            for (given_plane, plane) in self.planes.clone().enumerate() {
                for x_indices in pieces(tile.x_indices.clone(), 64 * SQUARES) {
                    let squares = &mut squares[..x_indices.len().div_ceil(64)];
                    squares.fill([[0; LANES]; 64]);
                    let x = x_axis.cell(0, x_indices.start) - tile.left as isize;
                    for y_segment in y_segments.clone() {
                        let (top, rows) = tile.strips.get(y_segment).unwrap_or(&tile.strips[0]);
                        let row = rows.row(given_plane, y_axis.cell(y_segment, y_index) as usize - top);
                        gather(row, x, &x_axis, squares, y_segment * y_axis.pitch);
                    }
                    for square in squares.iter_mut() {
                        bits::transpose(square);
                    }
                    let first = origin.wrapping_add(y_index * y_step + plane);
                    for (x_index, vector) in x_indices.zip(squares.as_flattened()) {
                        vectors[first.wrapping_add(x_index * x_step)] = *vector;
                    }
                }
            }
        });
    }
}

/// Gives each segment's cells, from `x` in the first one on, their own word in each square.
#[inline(always)]
fn gather<const LANES: usize>(
    row: &[u64],
    x: isize,
    axis: &Axis,
    squares: &mut [[[u64; LANES]; 64]],
    first_word: usize,
) {
    for segment in 0..axis.segments {
        let (x, word) = (x + (segment * axis.length) as isize, first_word + segment * axis.pitch);
        let words = squares.iter_mut().map(|square| &mut square.as_flattened_mut()[word]);
        match row.get((x >> 6) as usize..) {
            Some(rest) if x % 64 == 0 => words.zip(rest).for_each(|(word, cells)| *word = *cells),
            _ => (0..).zip(words).for_each(|(square, word)| {
                *word = bits::word_at(row, x as i64 + 64 * square);
            }),
        }
    }
}

fn pieces(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    whole.clone().step_by(length).map(move |start| start..whole.end.min(start + length))
}

fn is_empty(bitmap: &Bitmap) -> bool {
    (0..bitmap.planes()).all(|plane| bits::are_clear(bitmap.plane(plane)))
}
