//! From the folded layout to rows of cells: [`fold`](super::fold) the other way round.

use fearless_simd::dispatch;

use super::board::Band;
use super::fold::{SQUARES, transposed};
use super::layout::Layout;
use crate::pattern::{Bitmap, Rect, bits};

/// A copy of a window's cells.
pub(super) fn window(layout: &Layout, bands: &[Band], window: Rect) -> Bitmap {
    if let Some(layout) = layout.detour().filter(|_| window.height >= 32) {
        return self::window(&layout, bands, transposed(window)).transposed();
    }
    let mut bitmap = Bitmap::new(window.width, window.height, layout.state_planes);
    match layout.lanes() {
        2 => unfold::<2>(layout, bands, window, &mut bitmap),
        4 => unfold::<4>(layout, bands, window, &mut bitmap),
        _ => unfold::<8>(layout, bands, window, &mut bitmap),
    }
    bitmap.clear_padding();
    bitmap
}

fn unfold<const LANES: usize>(layout: &Layout, bands: &[Band], window: Rect, bitmap: &mut Bitmap) {
    let (x_axis, y_axis) = layout.axes();
    let (columns, rows) = (window.x..window.x + window.width, window.y..window.y + window.height);
    let (x_step, y_step) = layout.swap((layout.planes, layout.stride()));
    let first_y_index = y_axis.locate(window.y as isize).1;
    let y_indices =
        (0..window.height.min(y_axis.length)).map(|y| (first_y_index + y) % y_axis.length);
    let mut squares = vec![[[0; LANES]; 64]; SQUARES.min(x_axis.length.div_ceil(64))];
    dispatch!(layout.instructions.level(), _ => for band in bands {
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
