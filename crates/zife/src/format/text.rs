//! What readers share: lines, places in the text, and cells taken eight signs at a time.

use memchr::memchr2;

/// Something wrong with a text. `at` is a slice of it, which gives the line and column.
#[derive(Debug)]
pub(super) struct Fault<'a> {
    pub(super) at: &'a str,
    pub(super) message: String,
}

impl<'a> Fault<'a> {
    pub(super) fn new(at: &'a str, message: impl ToString) -> Self {
        Self { at, message: message.to_string() }
    }

    /// The first character of `at` does not belong there.
    pub(super) fn unexpected(at: &'a str, advice: &str) -> Self {
        match at.chars().next() {
            Some('\r' | '\n') | None => Self::new(at, format!("the line stops short; {advice}")),
            Some(sign) => Self::new(at, format!("unexpected {sign:?}; {advice}")),
        }
    }

    /// Reading on would mix two patterns' cells, and stopping would drop some.
    pub(super) fn second_pattern(at: &'a str) -> Self {
        Self::new(at, "a second pattern starts here; give only one")
    }

    /// A fault of the text as a whole.
    pub(super) fn nowhere(message: impl ToString) -> Self {
        Self::new("", message)
    }

    /// The line and column in `text`, both counted from 1.
    pub(super) fn position(&self, text: &str) -> Option<(usize, usize)> {
        let before = text.get(..offset(text, self.at))?;
        let line_start = before.rfind(['\r', '\n']).map_or(0, |end| end + 1);
        Some((lines(&before[..line_start]).count() + 1, before[line_start..].chars().count() + 1))
    }
}

/// Where `part`, a slice of `text`, starts.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}

/// All of `text` from the start of `part`, which is a slice of it.
pub(super) fn onwards<'a>(text: &'a str, part: &str) -> &'a str {
    &text[offset(text, part)..]
}

/// All of `text` to the end of `part`, which is a slice of it.
pub(super) fn through<'a>(text: &'a str, part: &str) -> &'a str {
    &text[..offset(text, part) + part.len()]
}

/// The empty slice just after the last sign in `text`.
pub(super) fn end_of(text: &str) -> &str {
    let length = text.trim_end().len();
    &text[length..length]
}

/// A user's token as it can be shown in a message: short, quoted and free of control characters.
pub(super) fn quoted(token: &str) -> String {
    let shown: String = token.chars().take(40).collect();
    let more = if shown.len() < token.len() { "..." } else { "" };
    format!("'{}{more}'", shown.escape_debug())
}

/// The first line and what follows it. A line ends in LF, CR, CRLF, or the CRCRLF of a file that
/// was converted twice.
pub(super) fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len()));
    let ending = match rest.as_bytes() {
        [] => 0,
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    };
    (line, &rest[ending..])
}

pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line = (!text.is_empty()).then(|| split_line(text))?;
        text = line.1;
        Some(line.0)
    })
}

/// What follows `prefix`, in either letter case.
pub(super) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The number at the start of `text`, or `u64::MAX` if it is more, and how many digits it has.
#[inline(always)]
pub(super) fn leading_number(text: &[u8]) -> (u64, usize) {
    let (mut number, mut digits) = (0u64, 0);
    while let Some(digit @ b'0'..=b'9') = text.get(digits) {
        number = number.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        digits += 1;
    }
    (number, digits)
}

/// A 1 in each byte.
pub(super) const EACH_BYTE: u64 = u64::MAX / 255;

/// The lowest bit of each of eight bytes. The product gathers them in its top byte.
#[inline(always)]
fn lowest_bits(bytes: u64) -> u64 {
    (bytes & EACH_BYTE).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// The first eight bytes of `text`, padded with zeros.
#[inline(always)]
pub(super) fn eight_bytes(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The cells that lead eight signs, lowest bit first, and how many they are.
#[inline(always)]
pub(super) fn leading_cells(signs: u64, dead: u8, live: u8) -> (u64, usize) {
    // The top bit of each byte that differs from `sign`.
    let unlike = |sign: u8| {
        let difference = signs ^ (EACH_BYTE * u64::from(sign));
        (((difference & (EACH_BYTE * 0x7f)) + EACH_BYTE * 0x7f) | difference) & (EACH_BYTE * 0x80)
    };
    let count = (unlike(dead) & unlike(live)).trailing_zeros() as usize / 8;
    (lowest_bits(unlike(dead) >> 7) & ((1 << count) - 1), count)
}
