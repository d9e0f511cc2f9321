//! Reading one row of a matrix or board.

use crate::format::canvas::Canvas;
use crate::format::text::{Fault, leading_cells, quoted};

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Nothing,
    Spaces,
    /// A comma, semicolon or tab. Two together enclose an empty field.
    Sign(char),
}

impl Separator {
    pub(super) fn of(row: &str) -> Self {
        let row = row.trim();
        let packed = |is_cell: fn(u8) -> bool| row.bytes().all(is_cell);
        match [';', ',', '\t'].into_iter().find(|&sign| row.contains(sign)) {
            Some(sign) => Self::Sign(sign),
            None if packed(|sign| sign.is_ascii_digit()) => Self::Nothing,
            None if packed(|sign| b"B.".contains(&sign)) => Self::Nothing,
            None => Self::Spaces,
        }
    }
}

pub(super) fn read<'a>(
    row: &'a str,
    separator: Separator,
    canvas: &mut Canvas,
) -> Result<(), Fault<'a>> {
    match separator {
        Separator::Nothing => {
            let (dead, live) =
                if row.starts_with(['B', '.']) { (b'.', b'B') } else { (b'0', b'1') };
            let rest = canvas.try_signs(row, dead, live);
            add_fields(rest.split_inclusive(|_| true), canvas)
        }
        Separator::Spaces => add_fields(try_spaced(row, *b" ", canvas).split_whitespace(), canvas),
        Separator::Sign(sign) => {
            let rest = try_spaced(row, [sign as u8], canvas);
            let rest = try_spaced(rest, [sign as u8, b' '], canvas);
            // A sign just after a cell is quicker to find than by `split`'s search for a `char`.
            add_fields(rest.split([sign]), canvas)
        }
    }
}

/// Adds 0s and 1s that each have `gap` after them, eight at a time. Returns the rest of the row.
fn try_spaced<'a, const GAP: usize>(row: &'a str, gap: [u8; GAP], canvas: &mut Canvas) -> &'a str {
    let mut at = 0;
    for eight in row.as_bytes().chunks_exact(8 * (1 + GAP)) {
        let (mut signs, mut regular) = (0, true);
        for (index, field) in eight.chunks_exact(1 + GAP).enumerate() {
            signs |= u64::from(field[0]) << (8 * index);
            regular &= field[1..] == gap;
        }
        let (cells, count) = leading_cells(signs, b'0', b'1');
        if !regular || count < 8 || !canvas.try_word(cells, 8) {
            break;
        }
        at += eight.len();
    }
    &row[at..]
}

fn add_fields<'a>(
    fields: impl Iterator<Item = &'a str>,
    canvas: &mut Canvas,
) -> Result<(), Fault<'a>> {
    for field in fields {
        let state = state_of(field).ok_or_else(|| not_a_cell(field.trim()))?;
        // Whether a cell is alive is hard to predict, and a word takes either without a branch.
        if state > 1 || !canvas.try_word(state.into(), 1) {
            canvas.run(state, 1).map_err(|refusal| Fault::new(field.trim(), refusal))?;
        }
    }
    Ok(())
}

/// A cell as programs and spreadsheets spell it: `1`, `"1"`, `1.`, `1,0`, `1.0e+00`, `True`, `B`.
#[inline]
pub(super) fn state_of(field: &str) -> Option<u8> {
    if let &[digit @ b'0'..=b'9'] = field.as_bytes() {
        return Some(digit - b'0');
    }
    match field.trim().trim_matches(['"', '\'']).trim() {
        "B" => Some(1),
        "." => Some(0),
        word if word.eq_ignore_ascii_case("true") => Some(1),
        word if word.eq_ignore_ascii_case("false") => Some(0),
        // A row of packed digits, which is no number.
        digits if matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) => None,
        number => {
            let value: f64 = number.parse().or_else(|_| number.replace(',', ".").parse()).ok()?;
            (f64::from(value as u8) == value).then_some(value as u8)
        }
    }
}

fn not_a_cell(field: &str) -> Fault<'_> {
    let message = match field {
        "" => "a cell is empty; write 0 for a dead cell".into(),
        "..." => "NumPy has left cells out; save the array with numpy.savetxt".into(),
        _ => format!("{} is not a cell; a cell is 0 or 1, or on a board 'B' or '.'", quoted(field)),
    };
    Fault::new(field, message)
}
