//! One generation of Life on a box, with no allocation.

use fearless_simd::{Level, dispatch};

use super::{BoardError, Cell};

/// The columns that are stepped together, top to bottom, with two rows of bytes on the stack.
const WIDE: usize = 2048;

/// The same for a narrow board, where clearing the wide rows would take longer than the step.
const NARROW: usize = 62;

/// Steps a board that is a list of rows, such as a `Vec<Vec<i32>>` or a `[[u8; 64]; 64]`.
pub fn step<T: Cell>(rows: &mut [impl AsMut<[T]>]) -> Result<(), BoardError> {
    let width = rows.first_mut().map_or(0, |row| row.as_mut().len());
    dispatch!(Level::new(), _ => {
        for (row, cells) in rows.iter_mut().map(AsMut::as_mut).enumerate() {
            if cells.len() != width {
                return Err(BoardError::Ragged { row, length: cells.len(), width });
            } else if let Some(column) = first_wrong(cells) {
                return Err(BoardError::Value { row, column });
            }
        }
        for left in (0..width).step_by(WIDE) {
            step_strip(rows.iter_mut().map(AsMut::as_mut), left, width);
        }
        Ok(())
    })
}

/// Steps a board that is one slice, row after row.
pub fn step_flat<T: Cell>(cells: &mut [T], width: usize) -> Result<(), BoardError> {
    if !cells.len().is_multiple_of(width) {
        let row = cells.len().checked_div(width).unwrap_or(0);
        return Err(BoardError::Ragged { row, length: cells.len() - row * width, width });
    }
    dispatch!(Level::new(), _ => {
        if let Some(cell) = first_wrong(cells) {
            return Err(BoardError::Value { row: cell / width, column: cell % width });
        }
        for left in (0..width.min(cells.len())).step_by(WIDE) {
            step_strip(cells.chunks_exact_mut(width), left, width);
        }
        Ok(())
    })
}

#[inline(always)]
fn first_wrong<T: Cell>(cells: &[T]) -> Option<usize> {
    // A search cannot be vectorised, so first see whether there is anything to find.
    let is_wrong = |cell: &T| !(*cell >> 1).is_zero();
    let mut all = T::zero();
    for &cell in cells {
        all = all | cell;
    }
    if is_wrong(&all) { cells.iter().position(is_wrong) } else { None }
}

#[inline(always)]
fn step_strip<'a, T: Cell>(rows: impl Iterator<Item = &'a mut [T]>, left: usize, width: usize) {
    if width <= NARROW {
        step_columns::<T, { NARROW + 2 }>(rows, left, width);
    } else {
        step_columns::<T, { WIDE + 2 }>(rows, left, width);
    }
}

/// Steps the columns from `left` on.
///
/// The next strip needs the old states of this one's last column. So that column keeps them,
/// with its new states in the second bit, until the next strip has passed.
#[inline(always)]
fn step_columns<'a, T: Cell, const BYTES: usize>(
    mut rows: impl Iterator<Item = &'a mut [T]>,
    left: usize,
    width: usize,
) {
    let right = width.min(left + BYTES - 2);
    // The strip with the column on each side of it, where there is one.
    let (first, end) = (left.saturating_sub(1), width.min(right + 1));
    // The old row above, and the sum of each column over three rows, from column `left - 1`.
    let (mut above, mut sums) = ([0; BYTES], [0; BYTES]);
    let old = |cell: &T| cell.as_() & 1;
    let mut next = rows.next();
    while let Some(row) = next {
        next = rows.next();
        let (below, exists) = next.as_deref().map_or((&*row, 0), |below| (below, 1));
        let cells = row[first..end].iter().zip(&below[first..end]);
        let columns = sums[first + 1 - left..].iter_mut().zip(&mut above);
        for ((sum, above), (cell, below)) in columns.zip(cells) {
            (*sum, *above) = (*above + old(cell) + (below.as_() & exists), old(cell));
        }

        let last = row[right - 1];
        let blocks = sums.iter().zip(&sums[1..]).zip(&sums[2..]);
        for (cell, ((west, middle), east)) in row[left..right].iter_mut().zip(blocks) {
            // Three neighbours, or two and the cell itself.
            *cell = ((west + middle + east - cell.as_()) | cell.as_() == 3).into();
        }
        if right < width {
            row[right - 1] = row[right - 1] << 1 | last;
        }
        if left > 0 {
            row[left - 1] = row[left - 1] >> 1;
        }
    }
}
