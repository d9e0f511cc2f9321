//! What the parsers of rules, grids and orders share: a cursor, and an error that marks its place.

use std::ops::RangeInclusive;

/// A rule, grid or order that is misspelt or not supported.
///
/// It prints as three lines: the problem, the text, and a mark under the offending character.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}\n    {excerpt}\n    {:mark$}^", "")]
pub struct SpellingError {
    problem: String,
    offset: usize,
    excerpt: String,
    mark: usize,
}

impl SpellingError {
    /// What is wrong and how to mend it, on one line.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// The offset in bytes of the offending character.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

/// The unread part of a text. White space between tokens and the case of letters are ignored.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, start: 0, end: text.trim_end().len() };
        cursor.skip(0);
        cursor
    }

    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    pub(crate) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(crate) fn at_digit(&self) -> bool {
        self.peek().is_some_and(|next| next.is_ascii_digit())
    }

    pub(crate) fn skip(&mut self, bytes: usize) {
        self.start = self.end - self.rest()[bytes..].trim_start().len();
    }

    /// Skips `word` if it comes next.
    pub(crate) fn eat(&mut self, word: &str) -> bool {
        let found = self.rest().get(..word.len()).is_some_and(|s| s.eq_ignore_ascii_case(word));
        self.skip(if found { word.len() } else { 0 });
        found
    }

    /// Drops `word` if the text ends with it.
    pub(crate) fn eat_last(&mut self, word: &str) -> bool {
        let before = self.rest().len().saturating_sub(word.len());
        let found = self.rest().get(before..).is_some_and(|s| s.eq_ignore_ascii_case(word));
        if found {
            self.end = self.start + self.rest()[..before].trim_end().len();
        }
        found
    }

    /// Ends the cursor before the first `separator`, and returns one for what follows it.
    pub(crate) fn split_off(&mut self, separator: char) -> Option<Self> {
        let (before, after) = self.rest().split_once(separator)?;
        let after = Self { start: self.end - after.trim_start().len(), ..*self };
        self.end = self.start + before.trim_end().len();
        Some(after)
    }

    pub(crate) fn expect(&mut self, word: &str, hint: &str) -> Result<(), SpellingError> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(hint)) }
    }

    pub(crate) fn expect_end(&self, hint: &str) -> Result<(), SpellingError> {
        if self.rest().is_empty() { Ok(()) } else { Err(self.unexpected(hint)) }
    }

    /// Reads a number. `what` names it in messages.
    pub(crate) fn number(
        &mut self,
        what: &str,
        allowed: RangeInclusive<u32>,
    ) -> Result<u32, SpellingError> {
        let hint = || format!("{what} is a number from {} to {}", allowed.start(), allowed.end());
        let length = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        match self.rest()[..length].parse() {
            Ok(number) if allowed.contains(&number) => {
                self.skip(length);
                Ok(number)
            }
            _ if length == 0 => Err(self.unexpected(&hint())),
            _ => Err(self.error(hint())),
        }
    }

    pub(crate) fn unexpected(&self, hint: &str) -> SpellingError {
        match self.peek() {
            Some(next) => self.error(format!("unexpected {next:?}; {hint}")),
            None => self.error(format!("something is missing; {hint}")),
        }
    }

    /// An error that marks the next character.
    pub(crate) fn error(&self, problem: impl Into<String>) -> SpellingError {
        /// Characters shown on each side of the mark: a damaged file's rule can be any length.
        const CONTEXT: usize = 100;
        let before = self.text[..self.start].chars().count();
        let mark = before.min(CONTEXT);
        let shown = self.text.chars().skip(before - mark).take(mark + CONTEXT);
        let excerpt = shown.map(|sign| if sign.is_control() { ' ' } else { sign }).collect();
        SpellingError { problem: problem.into(), offset: self.start, excerpt, mark }
    }
}
