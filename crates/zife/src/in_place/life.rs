//! One generation of Life on a box, with no allocation: rows pass through the stack as bits.

use fearless_simd::{Level, Simd, dispatch};

use super::words::{all_bits, pack, unpack};
use super::{BoardError, Cell};

/// The words of each row that are stepped together, top to bottom.
const STRIP: usize = 64;

/// Steps a board that is a list of rows, such as a `Vec<Vec<i32>>` or a `[[u8; 64]; 64]`.
pub fn step<T: Cell>(rows: &mut [impl AsMut<[T]>]) -> Result<(), BoardError> {
    let width = rows.first_mut().map_or(0, |row| row.as_mut().len());
    dispatch!(Level::new(), simd => with_width(width, #[inline(always)] |width| {
        for (row, cells) in rows.iter_mut().map(AsMut::as_mut).enumerate() {
            if cells.len() != width {
                return Err(BoardError::Ragged { row, length: cells.len(), width });
            } else if let Some(column) = first_wrong(cells) {
                return Err(BoardError::Value { row, column });
            }
        }
        for left in (0..width).step_by(64 * STRIP) {
            step_strip(simd, rows.iter_mut().map(AsMut::as_mut), left, width);
        }
        Ok(())
    }))
}

/// Steps a board that is one slice, row after row.
pub fn step_flat<T: Cell>(cells: &mut [T], width: usize) -> Result<(), BoardError> {
    if !cells.len().is_multiple_of(width) {
        let row = cells.len().checked_div(width).unwrap_or(0);
        return Err(BoardError::Ragged { row, length: cells.len() - row * width, width });
    }
    dispatch!(Level::new(), simd => {
        if let Some(cell) = first_wrong(cells) {
            return Err(BoardError::Value { row: cell / width, column: cell % width });
        }
        // A single column steps as a single row does.
        let width = if width == 1 { cells.len() } else { width.min(cells.len()) };
        with_width(width, #[inline(always)] |width| for left in (0..width).step_by(64 * STRIP) {
            step_strip(simd, cells.chunks_exact_mut(width), left, width);
        });
        Ok(())
    })
}

/// Compiles `work` apart for each of the narrowest widths, which loops would dwarf.
#[inline(always)]
fn with_width<R>(width: usize, mut work: impl FnMut(usize) -> R) -> R {
    match width {
        1 => work(1),
        2 => work(2),
        3 => work(3),
        4 => work(4),
        _ => work(width),
    }
}

#[inline(always)]
fn first_wrong<T: Cell>(cells: &[T]) -> Option<usize> {
    // A search cannot be vectorised, so first see whether there is anything to find.
    let is_wrong = |cell: &T| !(*cell >> 1).is_zero();
    if is_wrong(&all_bits(cells)) { cells.iter().position(is_wrong) } else { None }
}

#[inline(always)]
fn step_strip<'a, T: Cell>(
    simd: impl Simd,
    rows: impl Iterator<Item = &'a mut [T]>,
    left: usize,
    width: usize,
) {
    if width <= 64 {
        step_word(simd, rows, width);
    } else {
        step_words(simd, rows, left, width);
    }
}

/// As [`step_words`] for rows of one word, which stay in registers.
#[inline(always)]
fn step_word<'a, T: Cell>(
    simd: impl Simd,
    mut rows: impl Iterator<Item = &'a mut [T]>,
    width: usize,
) {
    let mut around = [[0; 3]; 3];
    let mut last: Option<&mut [T]> = None;
    loop {
        let (next, mut word) = (rows.next(), [0]);
        if let Some(row) = &next {
            pack(simd, &row[..width], 0, &mut word);
        }
        around = [around[1], around[2], [0, word[0], 0]];
        if let Some(row) = last {
            unpack(simd, &[lives(around)], &mut row[..width], |_, bit| T::of_state(bit));
        }
        let Some(next) = next else { return };
        last = Some(next);
    }
}

/// Steps the columns from `left` on.
///
/// The next strip needs the old states of this one's last column. So that column keeps them,
/// with its new states in the second bit, until the next strip has passed.
#[inline(always)]
fn step_words<'a, T: Cell>(
    simd: impl Simd,
    mut rows: impl Iterator<Item = &'a mut [T]>,
    left: usize,
    width: usize,
) {
    let right = width.min(left + 64 * STRIP);
    let count = (right - left).div_ceil(64).min(STRIP);
    // Three old rows, with a word on each side for the column there.
    let (mut old, mut new) = ([[0; STRIP + 2]; 3], [0; STRIP]);
    let [mut above, mut middle, mut below] = old.each_mut();
    let mut last: Option<&mut [T]> = None;
    loop {
        let next = rows.next();
        (above, middle, below) = (middle, below, above);
        match &next {
            Some(row) => {
                below[0] = if left > 0 { u64::from(row[left - 1].as_()) << 63 } else { 0 };
                pack(simd, &row[left..width.min(right + 1)], 0, &mut below[1..]);
            }
            None => below[..count + 2].fill(0),
        }
        if let Some(row) = last {
            for at in 0..count {
                new[at] =
                    lives([&above, &middle, &below].map(|row| [row[at], row[at + 1], row[at + 2]]));
            }
            let kept = row[right - 1];
            unpack(simd, &new, &mut row[left..right], |_, bit| T::of_state(bit));
            if right < width {
                row[right - 1] = row[right - 1] << 1 | kept;
            }
            if left > 0 {
                row[left - 1] = row[left - 1] >> 1;
            }
        }
        let Some(next) = next else { return };
        last = Some(next);
    }
}

/// The next states of the middle one of nine words.
#[inline(always)]
fn lives(words: [[u64; 3]; 3]) -> u64 {
    let add = |a: u64, b: u64, c: u64| (a ^ b ^ c, a & b | (a ^ b) & c);
    let row = |[west, own, east]: [u64; 3]| add(own << 1 | west >> 63, own, own >> 1 | east << 63);
    let (above, middle, below) = (row(words[0]), row(words[1]), row(words[2]));
    let ((ones, carry), (twos, fours)) =
        (add(above.0, middle.0, below.0), add(above.1, middle.1, below.1));
    // The nine add up to three, or to four with the cell itself.
    let (three, four) = (ones & (carry ^ twos) & !fours, !ones & !(carry ^ twos) & (carry ^ fours));
    three | four & words[1][1]
}
