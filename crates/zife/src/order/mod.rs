//! Who updates when.

pub(crate) mod draws;
mod path;

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

pub(crate) use path::{Path, Place};

use crate::spelling::{Cursor, SpellingError};

/// Who updates when. It reads and prints as `sync`, `zigzag`, `alpha=0.5` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// Every cell at once.
    #[default]
    Sync,
    /// One cell at a time, along a fixed path.
    Sweep(Sweep),
    /// All at once, each cell taking part with this probability.
    Alpha(f64),
    /// One cell at a time, in one random order that every round reuses.
    ShuffleOnce,
    /// One cell at a time, in a new random order each round.
    Shuffle,
    /// One cell at a time, as many draws as cells, with replacement.
    Uniform,
}

/// A fixed path over a bounded grid, from its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// Down column 0, up column 1, and so on.
    Zigzag,
    /// Right along row 0, left along row 1, and so on.
    ZigzagRows,
    /// Down each column.
    Columns,
    /// Right along each row.
    Rows,
}

const NAMED: [(&str, Order); 8] = [
    ("sync", Order::Sync),
    ("zigzag", Order::Sweep(Sweep::Zigzag)),
    ("zigzag-rows", Order::Sweep(Sweep::ZigzagRows)),
    ("columns", Order::Sweep(Sweep::Columns)),
    ("rows", Order::Sweep(Sweep::Rows)),
    ("shuffle-once", Order::ShuffleOnce),
    ("shuffle", Order::Shuffle),
    ("uniform", Order::Uniform),
];

impl Order {
    /// The cells that update on the way from `generation` to the next, as x and y from the top left.
    ///
    /// They come in turn, or row by row if they update together.
    pub fn cells(
        self,
        width: usize,
        height: usize,
        seed: u64,
        generation: u64,
    ) -> Vec<(usize, usize)> {
        let mut cells = Vec::new();
        let Ok(()) = Path::new(self, width, height, seed).try_for_each(generation, |places| {
            cells.extend(places.iter().map(|&(x, y)| (x as usize, y as usize)));
            Ok::<_, Infallible>(())
        });
        cells
    }
}

impl FromStr for Order {
    type Err = SpellingError;

    fn from_str(text: &str) -> Result<Self, SpellingError> {
        let mut cursor = Cursor::new(text);
        if cursor.eat("alpha") {
            let hint = "alpha takes a probability from 0 to 1, as in alpha=0.5";
            cursor.expect("=", hint)?;
            let chance = cursor.rest().parse().ok().filter(|chance| (0.0..=1.0).contains(chance));
            return chance.map(Self::Alpha).ok_or_else(|| cursor.error(hint));
        }
        let letters = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
        let named = NAMED.iter().find(|(name, _)| letters(name) == letters(cursor.rest()));
        named.map(|&(_, order)| order).ok_or_else(|| {
            let names = NAMED.map(|(name, _)| name).join(", ");
            cursor.error(format!("unknown order; the orders are {names} and alpha=P"))
        })
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Alpha(chance) => write!(f, "alpha={chance}"),
            _ => f.write_str(NAMED.iter().find(|(_, order)| order == self).ok_or(fmt::Error)?.0),
        }
    }
}
