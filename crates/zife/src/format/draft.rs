//! What a text itself says, before defaults and overrides, and the `#` lines that say it.

use std::str::FromStr;

use num_bigint::{BigInt, BigUint};

use super::text::{Fault, after, quoted};
use super::{Format, Notes};
use crate::{Grid, Order, Pattern};

/// Longer than any coordinate or generation that can be reached, and still quick to convert.
const MAX_VALUE_LENGTH: usize = 100_000;

#[derive(Default)]
pub(super) struct Draft<'a> {
    /// The cells, in the text's own coordinates.
    pub(super) pattern: Pattern,
    pub(super) placement: Placement,
    pub(super) format: Format,
    pub(super) notes: Notes,
    /// Not yet parsed, because a rule that we lack can be overridden.
    pub(super) rule: Option<&'a str>,
    pub(super) grid: Option<Grid>,
    pub(super) order: Option<Order>,
    pub(super) seed: Option<u64>,
    pub(super) generation: BigUint,
}

/// Where the text's cell (0, 0) lies.
pub(super) enum Placement {
    At(BigInt, BigInt),
    /// The text's width and height. That rectangle is centred where the grid is bounded, and
    /// starts at 0 where it is not. A side of 0 is unknown, and starts at the grid's edge.
    Centred(u64, u64),
}

impl Placement {
    pub(super) fn at(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self::At(x.into(), y.into())
    }
}

impl Default for Placement {
    fn default() -> Self {
        Self::Centred(0, 0)
    }
}

impl<'a> Draft<'a> {
    pub(super) fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Reads a line that starts with `#`.
    pub(super) fn read_tagged_line(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        if let Some(fields) = after(line, "#CXRLE").or(after(line, "#CZIFE")) {
            return self.read_fields(fields);
        }
        let (tag, rest) = match line.as_bytes()[1..] {
            [tag] if tag.is_ascii() => (tag, ""),
            [tag, b' ' | b'\t', ..] if tag.is_ascii() => (tag, &line[3..]),
            _ if after(line, "#Life 1.0").is_some() => return Ok(()),
            [tag @ (b'C' | b'D'), ..] => (tag, &line[2..]),
            _ => (b'C', line[1..].trim_start()),
        };
        match (tag.to_ascii_uppercase(), self.format) {
            (b'N', Format::Life105 | Format::Life106) if rest.trim().is_empty() => {}
            (b'N', _) if self.notes.name.is_none() => self.set_name(rest),
            (b'O', _) if self.notes.author.is_none() => self.set_author(rest),
            // In RLE these are positions, which Golly ignores.
            (b'P' | b'R', Format::Rle) if tag != b'r' => {}
            (b'R', _) => self.set_rule(rest),
            (b'G', Format::Macrocell) => self.generation = value(rest.trim(), "a generation")?,
            (b'D', _) => self.add_described(rest),
            (b'C' | b'N' | b'O', _) => self.add_comment(rest),
            _ => self.add_comment(line[1..].trim_start()),
        }
        Ok(())
    }

    /// Reads fields such as `Pos=-5,7 Gen=3`.
    fn read_fields(&mut self, mut fields: &'a str) -> Result<(), Fault<'a>> {
        while let Some((key, rest)) = fields.split_once('=') {
            let text;
            (text, fields) = first_word(rest);
            match key.trim().to_ascii_lowercase().as_str() {
                "pos" => {
                    let (x, mut y) = text.split_once(',').unwrap_or((text, &text[text.len()..]));
                    if y.is_empty() {
                        (y, fields) = first_word(fields);
                    }
                    let coordinate = |text| value(text, "a coordinate");
                    self.placement = Placement::At(coordinate(x)?, coordinate(y)?);
                }
                "gen" => self.generation = value(text, "a generation")?,
                "order" => self.order = Some(value(text, "an order")?),
                "seed" => self.seed = Some(value(text, "a seed")?),
                "grid" => self.grid = Some(value(text, "a grid")?),
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds a comment of a format that has no tags for the name and author.
    pub(super) fn add_described(&mut self, comment: &str) {
        match (after(comment, "Name:"), after(comment, "Author:")) {
            (Some(name), _) if self.notes.name.is_none() => self.set_name(name),
            (_, Some(author)) if self.notes.author.is_none() => self.set_author(author),
            _ => self.add_comment(comment),
        }
    }

    pub(super) fn add_comment(&mut self, comment: &str) {
        self.notes.comments.push(comment.trim_end().into());
    }

    pub(super) fn set_name(&mut self, name: &str) {
        self.notes.name = filled(name).map(Into::into);
    }

    fn set_author(&mut self, author: &str) {
        self.notes.author = filled(author).map(Into::into);
    }

    pub(super) fn set_rule(&mut self, rule: &'a str) {
        self.rule = filled(rule.trim_end().trim_end_matches(','));
    }
}

fn filled(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()))
}

fn value<'a, T: FromStr>(text: &'a str, what: &str) -> Result<T, Fault<'a>> {
    let value = (text.len() <= MAX_VALUE_LENGTH).then(|| text.parse().ok()).flatten();
    value.ok_or_else(|| Fault::new(text, format!("{} is not {what}", quoted(text))))
}
