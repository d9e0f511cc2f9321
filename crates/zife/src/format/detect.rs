//! Telling formats apart by their content.

use std::collections::HashSet;

use super::canvas::Canvas;
use super::draft::Draft;
use super::text::{Fault, after, lines, onwards, quoted};
use super::{apgcode, life105, life106, macrocell, matrix, plaintext, rle};

type Reader = fn(&str, Canvas) -> Result<Draft<'_>, Fault<'_>>;

/// Reads a text in whichever format it has.
pub(super) fn read(text: &str, canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let text = unwrapped(text);
    reader(text)?(text, canvas)
}

/// The text without what a paste from a forum or a chat puts around it, or DOS after it.
fn unwrapped(text: &str) -> &str {
    let mut inner = text.trim_end().trim_end_matches(['\x1a', '\0']);
    let wrappers = ["```", "Code: Select all", "[code]"];
    if let Some(first) = lines(inner).map(str::trim).find(|line| !line.is_empty())
        && let Some(rest) = wrappers.iter().find_map(|wrapper| after(first, wrapper))
    {
        // A fence may name a language.
        let rest = if first.starts_with('`') { &rest[rest.len()..] } else { rest };
        inner = onwards(inner, rest).trim_end_matches("```").trim_end_matches("[/code]");
    }
    inner
}

fn reader(text: &str) -> Result<Reader, Fault<'_>> {
    let filled = || lines(text).map(str::trim).filter(|line| !line.is_empty());
    let heading = || filled().take_while(|line| line.starts_with(['#', '!']));
    let heading_has = |tag| heading().any(|line| after(line, tag).is_some());
    let is_picture = |line: &str| line.bytes().all(|sign| b".O*o".contains(&sign));
    if filled().all(|line| line.bytes().all(|sign| b"#.".contains(&sign)))
        && let Some(at) = text.find('#')
    {
        // Its rows that start with a live cell would pass for comments.
        return Err(Fault::unexpected(&text[at..], plaintext::CELLS));
    }
    let Some(first) = filled().nth(heading().count()) else {
        return match () {
            () if heading_has("#Life 1.05") => Ok(life105::read),
            () if heading_has("#Life 1.06") => Ok(life106::read),
            () if text.trim().is_empty() => Err(Fault::new(text, "the input is empty")),
            () => Err(Fault::new(text, "there are comments but no cells")),
        };
    };
    if after(first, "[M2]").is_some() {
        Ok(macrocell::read)
    } else if rle::is_header(first) && !first.contains('[') {
        Ok(rle::read)
    } else if heading_has("#Life 1.06") && !is_picture(first) {
        Ok(life106::read)
    } else if is_picture(first) && (heading_has("#Life 1.0") || heading().any(is_place_line)) {
        Ok(if has_runs(onwards(text, first)) { rle::read } else { life105::read })
    } else if heading_has("!") || plaintext::is_command(first) {
        Ok(plaintext::read)
    } else if apgcode::strips_of(text).is_some() {
        Ok(apgcode::read)
    } else if first.starts_with('<') {
        Err(Fault::new(first, "this is a web page, not a pattern; download the raw file"))
    } else if first.bytes().all(is_rle_sign) && has_runs(onwards(text, first)) {
        Ok(rle::read)
    } else if is_picture(first) && filled().any(|line| line.contains(['O', '*', 'o'])) {
        Ok(plaintext::read)
    } else if matrix::is_matrix(text) {
        Ok(matrix::read)
    } else {
        Err(unknown(text, first))
    }
}

fn is_place_line(line: &str) -> bool {
    line == "#P" || line.starts_with("#P ")
}

fn is_rle_sign(sign: u8) -> bool {
    matches!(sign, b'0'..=b'9' | b'A'..=b'X' | b'o'..=b'y' | b'b' | b'.' | b'$' | b'!' | b' ')
}

/// Whether a body ends a row or itself as only RLE does: not at the start of a line, nor in a comment.
fn has_runs(body: &str) -> bool {
    memchr::memchr2(b'$', b'!', body.as_bytes()).is_some_and(|at| {
        let line = body[..at].rsplit(['\r', '\n']).next().unwrap_or_default();
        line.bytes().all(is_rle_sign) && (!line.trim().is_empty() || body[at..].starts_with('$'))
    })
}

fn unknown<'a>(text: &'a str, first: &'a str) -> Fault<'a> {
    let message = if text.bytes().take(1024).any(|byte| byte == 0 || byte < b'\t') {
        "this is not text, or is an archive or a spreadsheet; unpack it, or save it as CSV".into()
    } else if lines(text).any(|line| rle::is_header(line.trim())) {
        "text stands above the RLE header; remove it, or start each of its lines with #C".into()
    } else if first.chars().collect::<HashSet<_>>().len() <= 2 {
        format!("{} does not start a pattern; in a picture, {}", quoted(first), plaintext::CELLS)
    } else {
        format!(
            "{} does not start a pattern; zife reads RLE, plaintext, Life 1.05 and 1.06, \
             macrocell, apgcodes, matrices and boards",
            quoted(first)
        )
    };
    Fault::new(first, message)
}
