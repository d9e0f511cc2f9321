//! Rules as text: telling the notations apart, and the suffixes that all of them take.

use std::fmt;
use std::str::FromStr;

use super::{Rule, States, Transition, names, nearest, ranged};
use crate::Grid;
use crate::spelling::{Cursor, SpellingError};

/// A rule string with Golly's optional grid suffix, such as `B3/S23:T30,20`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleAndGrid {
    /// What comes before the colon.
    pub rule: Rule,
    /// What comes after it, if there is one.
    pub grid: Option<Grid>,
}

impl FromStr for RuleAndGrid {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let mut cursor = Cursor::new(text);
        let suffix = cursor.split_off(':');
        Ok(Self { rule: read(cursor)?, grid: suffix.map(Grid::read_suffix).transpose()? })
    }
}

impl fmt::Display for RuleAndGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.grid.unwrap_or(Grid::PLANE).suffix())
    }
}

impl FromStr for Rule {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let mut cursor = Cursor::new(text);
        match cursor.split_off(':') {
            Some(suffix) => {
                Err(suffix.error("a grid is not part of this rule; give it separately"))
            }
            None => read(cursor),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let history = self.states == States::History;
        let states = if history { 2 } else { self.states() };
        match &self.transition {
            life if history && *life == Self::life().transition => f.write_str("Life")?,
            Transition::Nearest(table) => nearest::write(f, table, states)?,
            Transition::Ranged(ranged) => ranged::write(f, ranged, states)?,
        }
        f.write_str(if history { "History" } else { "" })
    }
}

fn read(mut cursor: Cursor) -> Result<Rule, SpellingError> {
    if let Some(family) = ["Super", "Investigator"].iter().find(|name| cursor.eat_last(name)) {
        return Err(cursor.error(format!("{family} rules are not supported")));
    }
    if !cursor.eat_last("History") {
        return read_plain(cursor);
    }
    match read_plain(cursor)? {
        rule @ Rule { states: States::Two, .. } => Ok(Rule { states: States::History, ..rule }),
        _ => Err(cursor.error("History needs a two-state rule before it")),
    }
}

fn read_plain(mut cursor: Cursor) -> Result<Rule, SpellingError> {
    if let Some(spelling) = names::spelling(cursor.rest()) {
        return read_plain(Cursor::new(spelling));
    }
    let text = cursor.rest().to_ascii_lowercase();
    let (word, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let numbered = after.starts_with(|next: char| next.is_ascii_digit());
    match word {
        "" if after.is_empty() => Err(cursor.unexpected("a rule looks like B3/S23")),
        "" if numbered && text.matches(',').count() == 4 => ranged::read_evans(cursor),
        "" | "b" | "s" | "bs" | "sb" => nearest::read_counts(cursor),
        "r" if numbered && text.contains(',') => ranged::read(cursor),
        "r" if numbered => ranged::read_lifelib(cursor),
        "w" if numbered => Err(cursor.error("Wolfram's one-dimensional rules are not supported")),
        "g" if numbered => {
            cursor.skip(1);
            let states = States::counted(cursor.number("the number of states", 2..=256)?);
            let rule = match cursor.peek() {
                Some('r' | 'R') => ranged::read_lifelib(cursor)?,
                _ => nearest::read_counts(cursor)?,
            };
            match rule.states {
                States::Two => Ok(Rule { states, ..rule }),
                _ => Err(cursor.error("the number of states is given twice")),
            }
        }
        _ if word.starts_with("map") => nearest::read_map(cursor),
        _ => Err(unknown_name(cursor)),
    }
}

fn unknown_name(cursor: Cursor) -> SpellingError {
    let name: String = cursor.rest().chars().take(40).flat_map(char::escape_debug).collect();
    cursor.error(match names::closest(cursor.rest()) {
        Some(known) => format!("unknown rule '{name}'; did you mean '{known}'?"),
        None => format!(
            "unknown rule '{name}'; rule tables (.rule files) are not supported, \
             so give a rule string such as B3/S23 or a name such as highlife"
        ),
    })
}
