//! Plaintext, a picture of `.` and `O` under `!` comments, and dblife, which adds counts to it.

use std::io::Write;

use super::canvas::Canvas;
use super::document::one_cell;
use super::draft::{Draft, Placement};
use super::text::{Fault, after, leading_number, lines};
use super::{Document, Format, WriteError, header, matrix};

pub(super) const CELLS: &str = "a cell is '.' if dead, and 'O' or '*' if alive";

pub(super) fn read(text: &str, mut canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let mut draft = Draft::new(Format::Cells);
    let (mut width, mut height, mut y) = (0, 0, 0);
    let mut indents = Indents::default();
    for line in lines(text).skip_while(|line| line.trim().is_empty()) {
        let row = line.trim();
        if let Some(comment) = row.strip_prefix(['!', '#']) {
            let starts_pattern = row == Format::Cells.separator().trim()
                || draft.notes.name.is_some() && after(comment.trim_start(), "Name:").is_some();
            if starts_pattern && height > 0 {
                return Err(Fault::second_pattern(row));
            }
            draft.add_described(comment.trim_start());
        } else if is_command(row) {
            draft.format = Format::Rle;
        } else {
            indents.check(line)?;
            read_row(row, 0, y, &mut canvas)?;
            y += 1;
            if !row.is_empty() {
                (width, height) = (width.max(canvas.place().0), y);
            }
        }
    }
    let placement = Placement::Centred(width as u64, height as u64);
    Ok(Draft { pattern: canvas.into_pattern(), placement, ..draft })
}

/// Whether a line is dblife's commands to move the cursor, such as `1k28h@!`.
pub(super) fn is_command(line: &str) -> bool {
    let moves = line.strip_suffix("@!");
    moves.is_some_and(|moves| moves.bytes().all(|sign| b"0123456789hjkl".contains(&sign)))
}

/// Tells a pasted picture's indent from spaces that stand for dead cells.
#[derive(Default)]
struct Indents {
    last: Option<usize>,
}

impl Indents {
    fn check<'a>(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        let row = line.trim_start();
        let indent = line.len() - row.len();
        if !row.is_empty() && self.last.replace(indent).is_some_and(|last| last != indent) {
            // A paste often loses the first line's indent, and a row with a dot spells its gaps.
            if !row.contains('.') {
                return Err(Fault::new(line, "the indent changes; write '.' for each dead cell"));
            }
        }
        Ok(())
    }
}

/// Reads one row of a picture, whose first cell is at (`x`, `y`).
pub(super) fn read_row<'a>(
    row: &'a str,
    x: i64,
    y: i64,
    canvas: &mut Canvas,
) -> Result<(), Fault<'a>> {
    canvas.move_to(x, y).map_err(|refusal| Fault::new(row, refusal))?;
    let (mut rest, mut live) = (row, b'O');
    loop {
        rest = canvas.try_signs(rest, b'.', live);
        let (count, digits) = leading_number(rest.as_bytes());
        let state = match rest.as_bytes().get(digits) {
            None if digits == 0 => return Ok(()),
            // A zero typed for an O would otherwise be a count, and drop the cell after it.
            _ if digits == rest.len() || rest.starts_with('0') => {
                return Err(Fault::unexpected(rest, CELLS));
            }
            Some(b'.') => 0,
            Some(&sign @ (b'O' | b'o' | b'*')) => {
                live = sign;
                1
            }
            _ => return Err(Fault::unexpected(&rest[digits..], CELLS)),
        };
        let count = if digits == 0 { 1 } else { count };
        canvas.run(state, count).map_err(|refusal| Fault::new(rest, refusal))?;
        rest = &rest[digits + 1..];
    }
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<(), WriteError> {
    let mut heading = header::notes(&document.notes, ["!Name: ", "!Author: ", "!"]);
    let frame = document.pattern.bounds().unwrap_or_else(one_cell);
    if heading.is_empty() && document.pattern.bounds().is_none() {
        // Without a comment, nothing but dots would be a board.
        heading.push_str("!\n");
    }
    matrix::write(&document.pattern, &frame, Format::Cells, &heading, output)
}
