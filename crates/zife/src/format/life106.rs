//! Life 1.06: the coordinates of one live cell on each line.

use std::io::Write;

use super::canvas::Canvas;
use super::draft::{Draft, Placement};
use super::extent::Extent;
use super::sink::{Piece, Sink};
use super::text::{Fault, after, leading_number, quoted, split_line};
use super::{Document, Format, WriteError};

const MAX_CELLS: u64 = 1 << 32;

pub(super) fn read(text: &str, mut canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let mut draft = Draft::new(Format::Life106);
    let (mut rest, mut has_cells) = (text, false);
    while !rest.is_empty() {
        let start = rest;
        let (x, y) = if let Some((place, length)) = plain_line(rest.as_bytes()) {
            rest = &rest[length..];
            place
        } else {
            let line;
            (line, rest) = split_line(rest);
            match line.trim() {
                "" => continue,
                line if line.starts_with('#') => {
                    refuse_second_pattern(line, has_cells)?;
                    draft.read_tagged_line(line)?;
                    continue;
                }
                line => read_place(line)?,
            }
        };
        let added = canvas.move_to(x, y).and_then(|()| canvas.run(1, 1));
        added.map_err(|refusal| Fault::new(start, refusal))?;
        has_cells = true;
    }
    Ok(Draft { pattern: canvas.into_pattern(), placement: Placement::at(0, 0), ..draft })
}

pub(super) fn refuse_second_pattern(line: &str, has_cells: bool) -> Result<(), Fault<'_>> {
    if has_cells && after(line, "#Life 1.0").is_some() {
        return Err(Fault::second_pattern(line));
    }
    Ok(())
}

/// The place on a line that is exactly `x y`, and the line's length with its end.
#[inline(always)]
fn plain_line(text: &[u8]) -> Option<((i64, i64), usize)> {
    let number = |start: usize| {
        let minus = usize::from(text.get(start) == Some(&b'-'));
        let (size, digits) = leading_number(&text[start + minus..]);
        let number = i64::try_from(size).ok().filter(|_| digits > 0)?;
        Some((if minus == 1 { -number } else { number }, start + minus + digits))
    };
    let (x, end) = number(0).filter(|&(_, end)| text.get(end) == Some(&b' '))?;
    let (y, end) = number(end + 1)?;
    match text[end..] {
        [b'\n', ..] => Some(((x, y), end + 1)),
        [b'\r', b'\n', ..] => Some(((x, y), end + 2)),
        _ => None,
    }
}

/// Reads `x y`.
pub(super) fn read_place(text: &str) -> Result<(i64, i64), Fault<'_>> {
    let fault = |at| Fault::new(at, format!("{} is not a place such as '12 -7'", quoted(text)));
    let fields = text.split(|sign: char| sign.is_whitespace() || sign == ',');
    let mut fields = fields.filter(|field| !field.is_empty());
    let mut coordinate = || {
        let field = fields.next().ok_or_else(|| fault(text))?;
        field.parse().map_err(|_| fault(field))
    };
    let place = (coordinate()?, coordinate()?);
    fields.next().map_or(Ok(place), |extra| Err(fault(extra)))
}

pub(super) fn write(document: &Document, output: &mut dyn Write) -> Result<(), WriteError> {
    let extent = Extent::of(&document.pattern)?;
    let (left, top) = extent.corner_within_reach()?;
    if document.pattern.population() > MAX_CELLS.into() {
        return Err(WriteError::TooLarge("it has more than 2^32 live cells"));
    }
    let mut sink = Sink::new(output);
    sink.bytes(b"#Life 1.06\n");
    extent.for_each_row(|y, row| {
        let mut line_end = Piece::<24>::EMPTY;
        format!(" {}\n", top + y).bytes().for_each(|byte| line_end.push(byte));
        for (x, planes) in row.words() {
            let mut cells = planes[0];
            while cells != 0 {
                sink.number(left + x + i64::from(cells.trailing_zeros()));
                sink.piece(&line_end);
                cells &= cells - 1;
            }
            sink.drain_if_full()?;
        }
        Ok(())
    })?;
    Ok(sink.drain()?)
}
