//! Reading RLE.

use super::short_runs::ShortRuns;
use crate::format::Format;
use crate::format::canvas::Canvas;
use crate::format::draft::{Draft, Placement};
use crate::format::text::{
    Fault, after, end_of, leading_number, lines, onwards, split_line, through,
};

const CELLS: &str = "a cell is 'b' or 'o', or with more states '.' or 'A' to 'X'";

pub(in crate::format) fn read(text: &str, mut canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let mut draft = Draft::new(Format::Rle);
    let (mut body, mut size) = (text.trim_start(), None);
    loop {
        let (mut line, mut rest) = split_line(body);
        if line.starts_with('#') {
            draft.read_tagged_line(line)?;
        } else if is_header(line) && size.is_none() {
            while continues_header(line, split_line(rest).0) {
                let next;
                (next, rest) = split_line(rest);
                line = through(body, next);
            }
            let runs;
            (size, runs) = read_header(line, &mut draft).map(|(size, runs)| (Some(size), runs))?;
            if !runs.is_empty() {
                body = onwards(text, runs);
                break;
            }
        } else {
            break;
        }
        body = rest.trim_start();
    }
    let (width, height) = size.unwrap_or((0, 0));
    match read_body(body, &mut canvas)? {
        Some(trailer) => {
            for line in lines(trailer.trim()) {
                if line == Format::Rle.separator().trim() {
                    return Err(Fault::second_pattern(line));
                }
                draft.add_comment(after(line, "#C ").unwrap_or(line));
            }
        }
        None => {
            let (x, y) = canvas.place();
            let rows = y as u64 + u64::from(x > 0);
            if rows < height {
                let message = format!(
                    "the file is truncated: it stops after {rows} of {height} rows, with no '!'"
                );
                return Err(Fault::new(end_of(text), message));
            }
        }
    }
    if let Placement::Centred(..) = draft.placement {
        draft.placement = Placement::Centred(width, height);
    }
    Ok(Draft { pattern: canvas.into_pattern(), ..draft })
}

/// Whether a line starts with `x =`. A line of the body may start with a bare `x`.
pub(in crate::format) fn is_header(line: &str) -> bool {
    value_of(line, "x").is_some()
}

/// Whether `next` holds more of a header that a mail program or a narrow window has wrapped.
fn continues_header(header: &str, next: &str) -> bool {
    let is_rule = next.contains('/') && !next.contains(['#', '$', '!']);
    value_of(next, "y").or(value_of(next, "rule")).is_some()
        || is_rule && header.trim_end().ends_with('=')
}

/// What follows `key =`.
fn value_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let text = text.trim_start_matches(|sign: char| sign == ',' || sign.is_whitespace());
    Some(after(text, key)?.trim_start().strip_prefix('=')?.trim_start())
}

/// The size in a header, and any runs that a paste has joined to its line.
fn read_header<'a>(
    line: &'a str,
    draft: &mut Draft<'a>,
) -> Result<((u64, u64), &'a str), Fault<'a>> {
    const FORM: &str = "a header reads 'x = 3, y = 3, rule = B3/S23'";
    let side = |text: &'a str, key| {
        let value = value_of(text, key).ok_or_else(|| Fault::unexpected(text, FORM))?;
        match leading_number(value.as_bytes()) {
            (_, 0) => Err(Fault::unexpected(value, FORM)),
            (side, digits) => Ok((side, &value[digits..])),
        }
    };
    let (width, rest) = side(line, "x")?;
    let (height, mut rest) = side(rest, "y")?;
    if let Some(value) = value_of(rest, "rule") {
        let joined = value.split_once(' ').filter(|(_, runs)| runs.contains(['$', '!']));
        let rule;
        (rule, rest) = joined.unwrap_or((value, end_of(value)));
        draft.set_rule(rule);
    }
    match rest.trim_start_matches([' ', '\t', ',']) {
        runs if runs.is_empty() || runs.contains(['$', '!']) => Ok(((width, height), runs)),
        other => Err(Fault::unexpected(other, FORM)),
    }
}

/// Reads runs, and returns what follows their `!`, if there is one.
fn read_body<'a>(body: &'a str, canvas: &mut Canvas) -> Result<Option<&'a str>, Fault<'a>> {
    let bytes = body.as_bytes();
    // The quick way cannot tell which run crossed a fence.
    let mut short_runs = (!canvas.is_fenced()).then(ShortRuns::new);
    let mut at = 0;
    loop {
        if let Some(short_runs) = &mut short_runs {
            let read = short_runs.read(bytes, at, canvas);
            at = read.map_err(|refusal| Fault::new(&body[at..], refusal))?;
        }
        let start = at;
        let (mut count, digits) = leading_number(&bytes[at..]);
        at += digits;
        if digits > 0 && !bytes.get(at).is_some_and(u8::is_ascii_alphabetic) {
            (count, at) = rest_of_count(bytes, start);
        }
        let count = if digits == 0 { 1 } else { count };
        let refused = |refusal| Fault::new(&body[start..], refusal);
        let (state, letters) = match bytes[at..] {
            _ if count == 0 => return Err(Fault::new(&body[start..], "a run has a count of 0")),
            [b'b' | b'.', ..] => (0, 1),
            [letter @ b'A'..=b'X', ..] => (letter - b'A' + 1, 1),
            [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
                let state = (24 * (prefix - b'p' + 1)).checked_add(letter - b'A' + 1);
                let too_high = || Fault::new(&body[at..], "the highest state is 'yO', 255");
                (state.ok_or_else(too_high)?, 2)
            }
            [b'o'..=b'y', ..] => (1, 1),
            [b'$', ..] => {
                let y = canvas.place().1.saturating_add_unsigned(count);
                canvas.move_to(0, y).map_err(refused)?;
                at += 1;
                continue;
            }
            [b'!', ..] => return Ok(Some(&body[at + 1..])),
            [] if digits == 0 => return Ok(None),
            [] => {
                let message = "the file is truncated: it stops inside a run";
                return Err(Fault::new(&body[start..], message));
            }
            _ if digits > 0 => return Err(Fault::unexpected(&body[at..], CELLS)),
            _ => {
                at += ignored_length(body, at)?;
                continue;
            }
        };
        canvas.run(state, count).map_err(refused)?;
        at += letters;
    }
}

/// A count that a mail program or a forum may have broken across lines, and where it ends.
fn rest_of_count(bytes: &[u8], mut at: usize) -> (u64, usize) {
    let mut count = 0u64;
    while let Some(byte) = bytes.get(at).filter(|byte| byte.is_ascii_digit() || **byte <= b' ') {
        if byte.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add(u64::from(byte - b'0'));
        }
        at += 1;
    }
    (count, at)
}

/// The length of the white space or the comment line at `at`.
fn ignored_length(body: &str, at: usize) -> Result<usize, Fault<'_>> {
    let (before, rest) = body.split_at(at);
    match rest.chars().next() {
        Some(sign) if sign.is_whitespace() => Ok(sign.len_utf8()),
        Some('#') if before.trim_end_matches([' ', '\t']).ends_with(['\r', '\n']) => {
            Ok(split_line(rest).0.len())
        }
        _ => Err(Fault::unexpected(rest, CELLS)),
    }
}
