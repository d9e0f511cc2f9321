//! The notations for rules of range 1: birth and survival counts with Hensel's letters, and MAP.

use std::collections::BTreeSet;
use std::fmt;

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;

use super::{Rule, States, Table, Transition, hensel};
use crate::spelling::{Cursor, SpellingError};

/// Each neighbourhood and the suffix that names it.
const SUFFIXES: [(usize, &str); 3] =
    [(Table::VON_NEUMANN, "V"), (Table::HEXAGONAL, "H"), (Table::MOORE, "")];

/// Some programs leave stray bits in a MAP's last character.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// One count in a list, as written: `3`, `2ce` or `2-a`.
struct Term<'a> {
    place: Cursor<'a>,
    count: u32,
    letters: String,
    inverted: bool,
}

impl Term<'_> {
    fn covers(&self, neighbours: usize) -> bool {
        let named = || hensel::letter(neighbours).is_some_and(|one| self.letters.contains(one));
        neighbours.count_ones() == self.count
            && (self.letters.is_empty() || named() != self.inverted)
    }
}

/// Reads `B3/S23`, `23/3`, `b2-as12`, `B2/S34H`, `345/2/4` and their like.
pub(super) fn read_counts(mut cursor: Cursor) -> Result<Rule, SpellingError> {
    let hint = "a rule looks like B3/S23, or B2/S345/C4 with more states";
    let label = |cursor: &mut Cursor| ["B", "S"].into_iter().find(|label| cursor.eat(label));
    let slash = |cursor: &mut Cursor| cursor.eat("/") || cursor.eat("_");
    let suffix = |cursor: &mut Cursor| SUFFIXES[..2].iter().find(|(_, name)| cursor.eat(name));

    let (first_label, first) = (label(&mut cursor), read_terms(&mut cursor)?);
    let divided = slash(&mut cursor);
    let (middle, second_label) = (cursor, label(&mut cursor));
    let second = read_terms(&mut cursor)?;
    let (birth, survival) = match (first_label, second_label) {
        (None, None) if !divided => return Err(middle.unexpected(hint)),
        (Some(first), Some(second)) if first == second => return Err(middle.unexpected(hint)),
        (Some("B"), _) | (_, Some("S")) => (first, second),
        _ => (second, first),
    };
    let mut neighbourhood = suffix(&mut cursor);
    let mut states = States::Two;
    if slash(&mut cursor) {
        let _ = cursor.eat("C") || cursor.eat("G");
        states = States::counted(cursor.number("the number of states", 2..=256)?);
        neighbourhood = neighbourhood.or_else(|| suffix(&mut cursor));
    }
    if cursor.peek().is_some_and(|next| next.eq_ignore_ascii_case(&'L')) {
        return Err(cursor.error("triangular neighbourhoods are not supported"));
    }
    cursor.expect_end(hint)?;

    let &(neighbours, name) = neighbourhood.unwrap_or(&SUFFIXES[2]);
    let most = neighbours.count_ones();
    for term in birth.iter().chain(&survival) {
        if term.count > most {
            return Err(term
                .place
                .unexpected(&format!("with {name} a cell has {most} neighbours")));
        } else if neighbourhood.is_some() && !term.letters.is_empty() {
            return Err(term
                .place
                .error(format!("letters are not supported together with {name}")));
        }
    }
    let table = Table::from_fn(|index| {
        let terms = if index & Table::CENTRE == 0 { &birth } else { &survival };
        terms.iter().any(|term| term.covers(index & neighbours))
    });
    Ok(Rule { transition: Transition::Nearest(table), states })
}

fn read_terms<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<Term<'a>>, SpellingError> {
    let mut terms = Vec::new();
    while let Some(count) = cursor.peek().and_then(|digit| digit.to_digit(10)) {
        if count > 8 {
            return Err(cursor.unexpected("a cell has 8 neighbours"));
        }
        let place = *cursor;
        cursor.skip(1);
        let mut term = Term { place, count, letters: String::new(), inverted: cursor.eat("-") };
        while let Some(next) = cursor.peek().filter(char::is_ascii_alphabetic) {
            let letter = next.to_ascii_lowercase();
            let hint = match letter {
                'b' | 's' | 'v' | 'h' | 'l' => break,
                _ if next == 'C' => "write c for the letter, or /C for a number of states".into(),
                _ if hensel::letters(count).any(|valid| valid == letter) => {
                    term.letters.push(letter);
                    cursor.skip(1);
                    continue;
                }
                'o' | 'm' | 'p' => "isotropic hexagonal rules are not supported".into(),
                _ if count % 8 == 0 => format!("{count} takes no letters"),
                _ => format!(
                    "{count} takes the letters {}",
                    String::from_iter(hensel::letters(count))
                ),
            };
            return Err(cursor.unexpected(&hint));
        }
        // Golly reads `2-3` as `23`, but `S2-4` was meant as a range, and would lose its 3.
        let skips_a_count = cursor.peek().and_then(|next| next.to_digit(10)) > Some(count + 1);
        if term.inverted && term.letters.is_empty() && skips_a_count {
            return Err(cursor.unexpected("letters follow a '-'; for a range, list each count"));
        }
        terms.push(term);
    }
    Ok(terms)
}

/// The bits of a MAP over these neighbours, as table indices in the order written.
fn map_indices(neighbours: usize) -> impl Iterator<Item = usize> {
    (0..512).filter(move |index| index & !(neighbours | Table::CENTRE) == 0)
}

/// Reads `MAP`, base64, and perhaps a number of states.
pub(super) fn read_map(mut cursor: Cursor) -> Result<Rule, SpellingError> {
    let hint = "MAP takes 86, 22 or 6 characters of base64";
    cursor.skip("MAP".len());
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let found = cursor.rest().bytes().take_while(is_digit).count();
    // A slash is a base64 digit too, so only the length tells where `/256` could start.
    let sizes = [(86, Table::MOORE), (22, Table::HEXAGONAL), (6, Table::VON_NEUMANN)];
    let Some((length, neighbours)) = sizes.into_iter().find(|&(n, _)| (n..=n + 4).contains(&found))
    else {
        cursor.skip(found);
        return Err(cursor.error(format!("{hint}, not {found}")));
    };
    let bytes = BASE64.decode(&cursor.rest()[..length]).map_err(|_| cursor.error(hint))?;
    cursor.skip(length);
    cursor.eat("==");
    let states = if cursor.eat("/") { cursor.number("the number of states", 2..=256)? } else { 2 };
    cursor.expect_end(hint)?;

    let mut lives = [false; 512];
    for (bit, index) in map_indices(neighbours).enumerate() {
        lives[index] = bytes[bit / 8] << (bit % 8) & 0x80 != 0;
    }
    let table = Table::from_fn(|index| lives[index & (neighbours | Table::CENTRE)]);
    Ok(Rule { transition: Transition::Nearest(table), states: States::counted(states) })
}

/// Writes counts where they can say it, and a MAP otherwise.
pub(super) fn write(f: &mut fmt::Formatter, table: &Table, states: u16) -> fmt::Result {
    let smallest = table.neighbours();
    for (neighbours, suffix) in SUFFIXES {
        if neighbours & smallest == smallest
            && let Some(birth) = list(table, 0, neighbours)
            && let Some(survival) = list(table, Table::CENTRE, neighbours)
        {
            return match states {
                2 => write!(f, "B{birth}/S{survival}{suffix}"),
                _ => write!(f, "{survival}/{birth}/{states}{suffix}"),
            };
        }
    }
    let bits: Vec<_> = map_indices(smallest).map(|index| u8::from(table.lives(index))).collect();
    let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit);
    write!(f, "MAP{}", BASE64.encode(bits.chunks(8).map(byte).collect::<Vec<u8>>()))?;
    if states > 2 { write!(f, "/{states}") } else { Ok(()) }
}

/// The shortest list for a dead or a live cell, if counts and letters can express it.
fn list(table: &Table, centre: usize, neighbours: usize) -> Option<String> {
    let mut outcomes = [[false; 2]; 9];
    for cells in (0..512usize).filter(|cells| cells & !neighbours == 0) {
        outcomes[cells.count_ones() as usize][usize::from(table.lives(cells | centre))] = true;
    }
    let mut list = String::new();
    for (count, [some_die, _]) in (0..).zip(outcomes).filter(|(_, [_, some_live])| *some_live) {
        list += &count.to_string();
        if !some_die {
            continue;
        }
        let letters_that = |lives| {
            let cases = (0..512usize).filter(|&cells| {
                cells & !neighbours == 0
                    && cells.count_ones() == count
                    && table.lives(cells | centre) == lives
            });
            cases.map(hensel::letter).collect::<BTreeSet<_>>()
        };
        let (live, dead) = (letters_that(true), letters_that(false));
        if neighbours != Table::MOORE || !live.is_disjoint(&dead) {
            return None;
        } else if dead.len() + 1 < live.len() {
            list.push('-');
            list.extend(dead.iter().flatten());
        } else {
            list.extend(live.iter().flatten());
        }
    }
    Some(list)
}
