//! Between rows of cells and the folded layout.
//!
//! A word of a row is 64 indices of one segment, and a lane of a vector is one index of 64
//! segments, so either becomes the other by transposing 64×64 bits.

use std::ops::Range;

use fearless_simd::dispatch;

use super::board::{Band, Folded};
use super::layout::{Axis, Layout};
use crate::pattern::{Bitmap, Raster, Rect, bits};

/// The bytes of rows to hold at once.
const STRIP_BYTES: usize = 1 << 18;

/// The squares that are unfolded together: they fill a cache line of each row.
const SQUARES: usize = 8;

/// Fills some planes of a band. `rows` gives whole rows of the grid, with as many planes or fewer.
pub(super) fn fold(
    layout: &Layout,
    band: &mut Band,
    planes: Range<usize>,
    rows: impl Fn(Range<usize>) -> Bitmap,
) {
    let (x_axis, y_axis) = layout.axes();
    let (x_indices, y_indices) = layout.swap((0..layout.along.length, band.lines.clone()));
    let row_bytes = x_axis.cells.div_ceil(64) * 8 * planes.len();
    let strip_height = (STRIP_BYTES / (row_bytes * y_axis.segments)).max(64);
    for first in y_indices.clone().step_by(strip_height) {
        let y_indices = first..y_indices.end.min(first + strip_height);
        let strip = |segment| {
            let on_grid =
                |index| y_axis.cell(segment, index).clamp(0, y_axis.cells as isize) as usize;
            let top = on_grid(y_indices.start);
            (top, rows(top..on_grid(y_indices.end)))
        };
        let strips: Vec<_> = (0..y_axis.segments).map(strip).collect();
        let (planes, indices) = (planes.clone(), (x_indices.clone(), y_indices));
        match layout.lanes() {
            2 => fold_strips::<2>(layout, band, planes, indices, &strips),
            4 => fold_strips::<4>(layout, band, planes, indices, &strips),
            _ => fold_strips::<8>(layout, band, planes, indices, &strips),
        }
    }
}

/// `strips` has, for each segment of y, a top row and the rows from there on.
fn fold_strips<const LANES: usize>(
    layout: &Layout,
    band: &mut Band,
    planes: Range<usize>,
    (x_indices, y_indices): (Range<usize>, Range<usize>),
    strips: &[(usize, Bitmap)],
) {
    let (x_axis, y_axis) = layout.axes();
    let (x_step, y_step) = layout.swap((layout.planes, layout.stride()));
    let origin = band.origin.wrapping_sub(band.lines.start * layout.stride());
    let vectors = band.words.as_chunks_mut::<LANES>().0;
    let planes = planes.take(strips[0].1.planes()).enumerate();
    dispatch!(layout.instructions.level(), _ => for (given_plane, plane) in planes {
        for y_index in y_indices.clone() {
            for x_index in x_indices.clone().step_by(64) {
                let mut square = [[0; LANES]; 64];
                let words = square.as_flattened_mut();
                for y_segment in y_axis.segments_with(&(0..y_axis.cells), y_index..y_index + 1) {
                    let (top, strip) = &strips[y_segment];
                    let row = strip.row(given_plane, y_axis.cell(y_segment, y_index) as usize - top);
                    gather(row, &x_axis, x_index, &mut words[y_segment * y_axis.pitch..]);
                }
                bits::transpose(&mut square);
                let first = origin.wrapping_add(y_index * y_step + plane);
                for (x_index, vector) in (x_index..x_indices.end).zip(&square) {
                    vectors[first.wrapping_add(x_index * x_step)] = *vector;
                }
            }
        }
    });
}

/// Puts each segment's 64 cells from `index` on into its own word.
#[inline(always)]
fn gather(row: &[u64], axis: &Axis, index: usize, words: &mut [u64]) {
    let first = axis.cell(0, index);
    if axis.is_aligned() && first % 64 == 0 {
        let (mut from, mut to) = (first as usize / 64, 0);
        while let Some(&word) = row.get(from) {
            words[to] = word;
            (from, to) = (from + axis.length / 64, to + axis.pitch);
        }
    } else {
        for segment in 0..axis.segments {
            words[segment * axis.pitch] = bits::word_at(row, axis.cell(segment, index) as i64);
        }
    }
}

/// A copy of a window's cells.
pub(super) fn unfold(board: &Folded, window: Rect) -> Bitmap {
    let mut bitmap = Bitmap::new(window.width, window.height, board.layout.state_planes);
    match board.layout.lanes() {
        2 => unfold_lanes::<2>(board, window, &mut bitmap),
        4 => unfold_lanes::<4>(board, window, &mut bitmap),
        _ => unfold_lanes::<8>(board, window, &mut bitmap),
    }
    bitmap.clear_padding();
    bitmap
}

fn unfold_lanes<const LANES: usize>(board: &Folded, window: Rect, bitmap: &mut Bitmap) {
    let layout = &board.layout;
    let (x_axis, y_axis) = layout.axes();
    let (columns, rows) = (window.x..window.x + window.width, window.y..window.y + window.height);
    let (x_step, y_step) = layout.swap((layout.planes, layout.stride()));
    let first_y_index = y_axis.locate(window.y as isize).1;
    let y_indices =
        (0..window.height.min(y_axis.length)).map(|y| (first_y_index + y) % y_axis.length);
    let mut squares = vec![[[0; LANES]; 64]; SQUARES.min(x_axis.length.div_ceil(64))];
    dispatch!(layout.instructions.level(), _ => for band in &board.bands {
        let (band_x, band_y) = layout.swap((0..layout.along.length, band.lines.clone()));
        let origin = band.origin.wrapping_sub(band.lines.start * layout.stride());
        let vectors = band.words.as_chunks::<LANES>().0;
        for y_index in y_indices.clone().filter(|index| band_y.contains(index)) {
            let y_segments = y_axis.segments_with(&rows, y_index..y_index + 1);
            for x_index in band_x.clone().step_by(64 * SQUARES) {
                let x_indices = x_index..band_x.end.min(x_index + 64 * SQUARES);
                let x_segments = x_axis.segments_with(&columns, x_indices.clone());
                let squares = &mut squares[..x_indices.len().div_ceil(64)];
                for plane in (0..layout.state_planes).filter(|_| !x_segments.is_empty()) {
                    let first = origin.wrapping_add(y_index * y_step + plane);
                    let (used, unused) = squares.as_flattened_mut().split_at_mut(x_indices.len());
                    for (x_index, vector) in x_indices.clone().zip(used) {
                        *vector = vectors[first.wrapping_add(x_index * x_step)];
                    }
                    unused.fill([0; LANES]);
                    for square in squares.iter_mut() {
                        bits::transpose(square);
                    }
                    for y_segment in y_segments.clone() {
                        let y = y_axis.cell(y_segment, y_index) as usize - window.y;
                        let row = bitmap.row_mut(plane, y);
                        for x_segment in x_segments.clone() {
                            let x = x_axis.cell(x_segment, x_index) - window.x as isize;
                            let at = x_segment * x_axis.pitch + y_segment * y_axis.pitch;
                            let words = squares.iter().map(|square| square.as_flattened()[at]);
                            bits::or_words_at(row, x as i64, words);
                        }
                    }
                }
            }
        }
    });
}
