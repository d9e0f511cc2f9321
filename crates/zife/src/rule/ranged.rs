//! The notations for Larger than Life: MCell's, HROT, Kellie Evans's and lifelib's.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Ranged, Rule, Shape, States, Table, Transition};
use crate::spelling::{Cursor, SpellingError};

const MAX_RANGE: u32 = 500;

const SHAPES: [(&str, Shape); 6] = [
    ("M", Shape::Square),
    ("N", Shape::Diamond),
    ("C", Shape::Circle),
    ("B", Shape::Checkerboard),
    ("+", Shape::Cross),
    ("H", Shape::Hexagon),
];

const UNSUPPORTED_SHAPES: [(&str, &str); 11] = [
    ("2", "Euclidean"),
    ("D", "aligned checkerboard"),
    ("X", "saltire"),
    ("*", "star"),
    ("#", "hash"),
    ("A", "asterisk"),
    ("3", "tripod"),
    ("L", "triangular"),
    ("W", "weighted"),
    ("G", "Gaussian"),
    ("@", "custom"),
];

/// Counts from `least` to `most`, and where `most` is written.
struct Span<'a> {
    least: u32,
    most: u32,
    place: Cursor<'a>,
}

/// A rule as written, before its counts are checked against its neighbourhood.
struct Written<'a> {
    range: u32,
    states: u32,
    shape: Shape,
    counts_itself: bool,
    birth: Vec<Span<'a>>,
    survival: Vec<Span<'a>>,
}

/// Reads `R5,C0,M1,S34..58,B34..45,NM` or `R5,C2,S33-57,B34-45`, with the parts in any order.
pub(super) fn read(mut cursor: Cursor) -> Result<Rule, SpellingError> {
    let hint = "a Larger than Life rule looks like R5,C2,S33-57,B34-45,NM, with each part once";
    cursor.expect("R", hint)?;
    let mut rule = Written::new(&mut cursor)?;
    let mut missing = vec!["C", "M", "S", "B", "N"];
    while cursor.eat(",") {
        let part = missing.iter().position(|part| cursor.eat(part));
        match missing.remove(part.ok_or_else(|| cursor.unexpected(hint))?) {
            "C" => rule.states = cursor.number("the number of states", 0..=256)?,
            "M" => rule.counts_itself = cursor.number("M", 0..=1)? == 1,
            "S" => rule.survival = read_list(&mut cursor)?,
            "B" => rule.birth = read_list(&mut cursor)?,
            _ => rule.shape = read_shape(&mut cursor)?,
        }
    }
    cursor.expect_end(hint)?;
    if missing.contains(&"S") || missing.contains(&"B") {
        return Err(cursor.unexpected(hint));
    }
    rule.checked()
}

/// Reads `5,34,45,34,58`: the range, then the limits for birth and survival.
pub(super) fn read_evans(cursor: Cursor) -> Result<Rule, SpellingError> {
    read_limits(cursor, [",", ",", ",", ","], "this notation looks like 5,34,45,34,58")
}

/// Reads `r5b34t45s34t58`.
pub(super) fn read_lifelib(mut cursor: Cursor) -> Result<Rule, SpellingError> {
    let hint = "a Larger than Life rule looks like R5,C2,S33-57,B34-45 or r5b34t45s34t58";
    cursor.expect("r", hint)?;
    read_limits(cursor, ["b", "t", "s", "t"], hint)
}

/// Reads five numbers with these separators between them. The counts include the cell itself.
fn read_limits(
    mut cursor: Cursor,
    separators: [&str; 4],
    hint: &str,
) -> Result<Rule, SpellingError> {
    let mut rule = Written { counts_itself: true, ..Written::new(&mut cursor)? };
    for (list, separators) in
        [&mut rule.birth, &mut rule.survival].into_iter().zip(separators.chunks(2))
    {
        cursor.expect(separators[0], hint)?;
        list.push(read_span(&mut cursor, &separators[1..])?);
    }
    cursor.expect_end(hint)?;
    rule.checked()
}

fn read_list<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Span<'a>>, SpellingError> {
    let mut list = Vec::new();
    while cursor.at_digit() {
        list.push(read_span(cursor, &["..", "-"])?);
        let mut ahead = *cursor;
        if !(ahead.eat(",") && ahead.at_digit()) {
            break;
        }
        *cursor = ahead;
    }
    Ok(list)
}

fn read_span<'a>(cursor: &mut Cursor<'a>, dashes: &[&str]) -> Result<Span<'a>, SpellingError> {
    let limit = (2 * MAX_RANGE + 1).pow(2);
    let (place, least) = (*cursor, cursor.number("a count", 0..=limit)?);
    if !dashes.iter().any(|dash| cursor.eat(dash)) {
        return Ok(Span { least, most: least, place });
    }
    let (place, most) = (*cursor, cursor.number("a count", 0..=limit)?);
    if most < least {
        return Err(place.error(format!("{most} is less than {least}; put the lower count first")));
    }
    Ok(Span { least, most, place })
}

fn read_shape(cursor: &mut Cursor) -> Result<Shape, SpellingError> {
    let (place, hint) = (*cursor, "the neighbourhoods are NM, NN, NC, NB, N+ and NH");
    if let Some((_, name)) = UNSUPPORTED_SHAPES.iter().find(|(letter, _)| cursor.eat(letter)) {
        return Err(place.error(format!("the {name} neighbourhood is not supported; {hint}")));
    }
    let shape = SHAPES.iter().find(|(letter, _)| cursor.eat(letter));
    shape.map(|&(_, shape)| shape).ok_or_else(|| place.unexpected(hint))
}

impl Written<'_> {
    /// Reads the range, and leaves everything else at its default.
    fn new(cursor: &mut Cursor) -> Result<Self, SpellingError> {
        let range = cursor.number("the range", 1..=MAX_RANGE)?;
        let (birth, survival) = (Vec::new(), Vec::new());
        Ok(Self { range, states: 2, shape: Shape::Square, counts_itself: false, birth, survival })
    }

    fn checked(self) -> Result<Rule, SpellingError> {
        let (range, shape) = (self.range as usize, self.shape);
        let neighbours = shape.offsets(range).count() as u32;
        // Golly lets a count include the cell itself even where the rule never counts it.
        let mut spans = self.birth.iter().chain(&self.survival);
        if let Some(span) = spans.find(|span| span.most > neighbours + 1) {
            return Err(span.place.error(format!("a cell has only {neighbours} neighbours")));
        }
        let birth = merged(&self.birth, 0, neighbours);
        let survival = merged(&self.survival, u32::from(self.counts_itself), neighbours);
        let ranged = Ranged { range, shape, birth, survival };
        let transition = if range > 1 {
            Transition::Ranged(ranged)
        } else {
            let cells: usize = shape.offsets(1).map(|(x, y)| 1 << (4 - 3 * y - x)).sum();
            let lives = |i: usize| ranged.lives(i & Table::CENTRE != 0, (i & cells).count_ones());
            Transition::Nearest(Table::from_fn(lives))
        };
        Ok(Rule { transition, states: States::counted(self.states) })
    }
}

/// The counts that can occur, less `itself`, sorted and in as few runs as possible.
fn merged(spans: &[Span], itself: u32, neighbours: u32) -> Vec<RangeInclusive<u32>> {
    let mut spans: Vec<_> = (spans.iter().filter(|span| span.most >= itself))
        .map(|span| (span.least.saturating_sub(itself), neighbours.min(span.most - itself)))
        .filter(|(least, most)| least <= most)
        .collect();
    spans.sort_unstable();
    spans.dedup_by(|next, run| {
        let touches = next.0 <= run.1 + 1;
        run.1 = if touches { run.1.max(next.1) } else { run.1 };
        touches
    });
    spans.into_iter().map(|(least, most)| least..=most).collect()
}

/// Writes HROT, which can say every such rule.
pub(super) fn write(f: &mut fmt::Formatter, ranged: &Ranged, states: u16) -> fmt::Result {
    let run = |counts: &RangeInclusive<u32>| match (counts.start(), counts.end()) {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}-{most}"),
    };
    let list = |runs: &[_]| runs.iter().map(run).collect::<Vec<_>>().join(",");
    write!(f, "R{},C{states},S{},B{}", ranged.range, list(&ranged.survival), list(&ranged.birth))?;
    match SHAPES[1..].iter().find(|&&(_, shape)| shape == ranged.shape) {
        Some((letter, _)) => write!(f, ",N{letter}"),
        None => Ok(()),
    }
}
