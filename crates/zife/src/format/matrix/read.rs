//! Finding the rows of a matrix or board, in brackets or in lines.

use memchr::memchr2_iter;

use super::row::{self, Separator};
use crate::format::Format;
use crate::format::canvas::Canvas;
use crate::format::draft::{Draft, Placement};
use crate::format::text::{Fault, end_of, lines, onwards};

/// How many lines of titles and headings may stand above the cells.
const MAX_TITLES: usize = 8;

/// Whether the first line below any titles opens a bracket or is mostly cells.
pub(in crate::format) fn is_matrix(text: &str) -> bool {
    let is_row = |line: &str| {
        let is_packed = |field: &str| field.starts_with(['0', '1']) || is_board_row(field);
        let cells = fields(line).filter(|field| is_packed(field) || row::state_of(field).is_some());
        2 * cells.count() >= fields(line).count()
    };
    let mut lines = lines(text).filter(|line| !is_empty(line) && !is_comment(line));
    let first = lines.by_ref().take(MAX_TITLES + 1).find(|line| !is_title(line));
    first.is_some_and(|line| opening_bracket(line).is_some() || is_row(line))
}

pub(in crate::format) fn read(text: &str, canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let mut draft = Draft::new(Format::Matrix);
    let mut rows = Rows { canvas, width: 0, height: 0 };
    for line in lines(text).filter(|line| !is_empty(line)) {
        if is_comment(line) || is_title(line) {
            draft.add_comment(line.trim_matches(['#', ',', ';', '"', ' ', '\t']));
            continue;
        }
        draft.format = match opening_bracket(line) {
            Some(bracket) => read_brackets(onwards(text, bracket), &mut rows)?,
            None => read_lines(onwards(text, line), &mut rows)?,
        };
        break;
    }
    if rows.width == 0 {
        return Err(Fault::new(text, "the matrix has no cells"));
    }
    let placement = Placement::Centred(rows.width as u64, rows.height as u64);
    Ok(Draft { pattern: rows.canvas.into_pattern(), placement, ..draft })
}

/// A spreadsheet saves an empty row as its separators.
fn is_empty(line: &str) -> bool {
    line.chars().all(|sign| sign.is_whitespace() || matches!(sign, ',' | ';' | '"'))
}

/// A spreadsheet's `#DIV/0!` is no comment.
fn is_comment(line: &str) -> bool {
    line.trim_start().strip_prefix('#').is_some_and(|rest| rest.starts_with(' ') || is_title(rest))
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '"']).filter(|field| !field.is_empty())
}

fn is_board_row(field: &str) -> bool {
    field.bytes().all(|sign| b"B.".contains(&sign))
}

/// Whether a line is mostly words. A row with a mistyped cell is not, and so is never dropped.
fn is_title(line: &str) -> bool {
    let is_word = |field: &str| {
        let letters = field.chars().filter(|&sign| sign.is_alphabetic() && sign != 'B').count();
        let is_value = ["true", "false", "nan", "na", "n/a", "null", "none", "div/0!"]
            .iter()
            .any(|value| field.trim_start_matches('#').eq_ignore_ascii_case(value));
        letters > 0 && letters >= field.matches(['0', '1', 'B']).count() && !is_value
    };
    let is_cell =
        |field: &&str| !is_word(field) && row::state_of(field).is_none_or(|state| state < 2);
    let is_picture =
        line.trim().len() > 1 && line.trim().bytes().all(|sign| b".*BbOoXx".contains(&sign));
    !is_picture && fields(line).next().is_none_or(is_word) && opening_bracket(line).is_none() && {
        let cells = fields(line).filter(is_cell).count();
        cells == 0 || 2 * cells < fields(line).count()
    }
}

/// The line from its `[`, if only something like `board = np.array(` comes before.
fn opening_bracket(line: &str) -> Option<&str> {
    let (before, rest) = line.split_at(line.find('[')?);
    let before = before.trim();
    (before.is_empty() || before.ends_with(['=', '('])).then_some(rest)
}

struct Rows {
    canvas: Canvas,
    width: i64,
    height: i64,
}

impl Rows {
    fn add<'a>(&mut self, row: &'a str, separator: Separator) -> Result<(), Fault<'a>> {
        if !row.is_empty() {
            row::read(row, separator, &mut self.canvas)?;
        }
        let (length, number) = (self.canvas.place().0, self.height + 1);
        if self.height > 0 && length != self.width {
            let message = format!(
                "row {number} has {length} cells and row 1 has {}; make them equally long",
                self.width
            );
            return Err(Fault::new(row, message));
        }
        (self.width, self.height) = (length, number);
        self.canvas.move_to(0, number).map_err(|refusal| Fault::new(row, refusal))
    }
}

/// Reads JSON, or an array as Python prints it.
fn read_brackets<'a>(text: &'a str, rows: &mut Rows) -> Result<Format, Fault<'a>> {
    const FORM: &str = "a matrix is a list of rows, such as [[0,1],[1,0]]";
    let (mut depth, mut last, mut commas) = (0, 0, false);
    let mut has_line_ends = false;
    for at in memchr2_iter(b'[', b']', text.as_bytes()) {
        let between = text[last..at].trim();
        let (opens, after_opening) = (text[at..].starts_with('['), text[..last].ends_with('['));
        has_line_ends |= rows.width <= 1 && text[last..at].contains(['\n', '\r']);
        commas = commas || between.contains(',');
        if after_opening && !opens {
            let separator = if commas { Separator::Sign(',') } else { Separator::Spaces };
            rows.add(between.strip_suffix(',').unwrap_or(between), separator)?;
        } else if between.starts_with("...") || between.ends_with("...,") {
            let message = "NumPy has left rows out; save the array with numpy.savetxt";
            return Err(Fault::new(between, message));
        } else if !matches!(between, "" | ",") {
            return Err(Fault::unexpected(between, FORM));
        }
        depth += if opens { 1 } else { -1 };
        last = at + 1;
        if depth > 2 {
            return Err(Fault::unexpected(&text[at..], FORM));
        }
        if depth == 0 {
            // Python's `array([[0]], dtype=uint8)` goes on to a parenthesis.
            let rest = text[last..].trim().trim_end_matches(';');
            if !rest.is_empty() && (!rest.ends_with(')') || rest.contains('[')) {
                return Err(Fault::unexpected(rest, "the matrix has ended; give only one"));
            }
            let is_json = commas || rows.width == 1 && !has_line_ends;
            return Ok(if is_json { Format::Json } else { Format::Numpy });
        }
    }
    Err(Fault::new(end_of(text), "the file is truncated: a ']' is missing"))
}

fn read_lines<'a>(text: &'a str, rows: &mut Rows) -> Result<Format, Fault<'a>> {
    let mut filled = lines(text).filter(|line| !is_empty(line) && !is_comment(line));
    let first = filled.next().expect("the text starts with a row");
    let second = filled.next();
    let size = second.and_then(|second| stated_size(first, second));
    let first = second.filter(|_| size.is_some()).unwrap_or(first);
    let separator = Separator::of(first);
    // A spreadsheet's table may start some columns in.
    let margin = match separator {
        Separator::Sign(sign) => &first[..first.len() - first.trim_start_matches(sign).len()],
        _ => "",
    };
    let margin = if second.is_none_or(|second| second.starts_with(margin)) { margin } else { "" };

    // The number of rows above each gap of empty lines, and the row below it.
    let (mut gaps, mut after_gap) = (Vec::new(), false);
    for line in lines(onwards(text, first)).filter(|line| !is_comment(line)) {
        if is_empty(line) {
            after_gap = true;
            continue;
        }
        if std::mem::take(&mut after_gap) {
            gaps.push((rows.height, line));
        }
        let row = line.strip_prefix(margin).unwrap_or(line).trim();
        rows.add(row.trim_end_matches([',', ';']), separator)?;
    }
    if let Some(line) = blanks_for_dead(text) {
        let message =
            "the table has blank cells and no 0, so its size is unclear; write 0 for a dead cell";
        return Err(Fault::new(line, message));
    }
    if let Some(&(height @ 2.., line)) = gaps.first()
        && gaps.iter().map(|gap| gap.0).eq((height..rows.height).step_by(height as usize))
        && rows.height % height == 0
    {
        let message = "a second matrix seems to start here; give one, with no empty line in it";
        return Err(Fault::new(line, message));
    }
    if let Some((height, width)) = size.filter(|&size| size != (rows.height, rows.width)) {
        let message = format!(
            "this line promises {height} rows and {width} columns, but there are {} and {}",
            rows.height, rows.width
        );
        return Err(Fault::new(text, message));
    }
    Ok(match separator {
        _ if first.trim_start().starts_with(['B', '.']) => {
            if size.is_some() {
                Format::SizedBoard
            } else {
                Format::Board
            }
        }
        Separator::Nothing => Format::Digits,
        Separator::Spaces => Format::Matrix,
        Separator::Sign(';') => Format::Semicolons,
        Separator::Sign('\t') => Format::Tsv,
        Separator::Sign(_) => Format::Csv,
    })
}

/// A line with a blank cell, in a table that spells no dead cell. Blanks may then be no margin.
fn blanks_for_dead(text: &str) -> Option<&str> {
    let rows = || lines(text).filter(|line| !is_comment(line));
    let is_dead = |field| row::state_of(field).is_none_or(|state| state == 0);
    let has_blank = |line: &&str| line.starts_with([',', ';']) || line.ends_with([',', ';']);
    if rows().flat_map(fields).any(is_dead) { None } else { rows().find(has_blank) }
}

/// The numbers in a `rows columns` line, where it cannot be the first row above `second`.
fn stated_size(first: &str, second: &str) -> Option<(i64, i64)> {
    let (rows, columns) = first.trim().split_once([' ', '\t'])?;
    let size = (rows.parse().ok()?, columns.trim().parse().ok()?);
    let is_board = second.trim_start().starts_with(['B', '.']);
    (is_board || size.0 > 1 && second.split_whitespace().count() != 2).then_some(size)
}
