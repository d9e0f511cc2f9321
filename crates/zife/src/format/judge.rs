//! The input and output of Jutge.org's problem X13387, a zig-zag sweep on a box.
//!
//! The input is a side n, a number of rounds, and then a row and a column for each occupied cell.

use std::io::{self, Read, Write};

use super::bytes::Bytes;
use super::input::memory_limit;
use super::sink::Sink;
use super::text::{Fault, end_of, leading_number, quoted};
use super::{Document, Format, Overrides, ReadError, matrix};
use crate::order::Sweep;
use crate::pattern::Bitmap;
use crate::{Grid, Order, Pattern, Settings};

/// Born with exactly three neighbours, and surviving with two or more.
const RULE: &str = "B3/S2345678";

/// The input board, the engine's, and the last two that were printed.
const BOARDS_HELD: u64 = 4;

/// Reads the first board, with the problem's rule and order, and the number of rounds.
///
/// Only the overrides of speed count. Messages call the stream `name`.
pub fn read(
    name: &str,
    stream: impl Read,
    overrides: &Overrides,
) -> Result<(Document, u64), ReadError> {
    let memory = memory_limit(overrides);
    let bytes = Bytes::read(name, stream, 0, memory)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let (cells, rounds) =
        parse(&text, memory).map_err(|fault| ReadError::at(name, &text, fault))?;
    let grid = Grid::boxed(cells.width(), cells.height());
    let (left, top) = grid.top_left();
    let pattern = Pattern::from_raster(cells).translated(left, top);
    let (rule, order) = (RULE.parse().expect("it is a rule"), Order::Sweep(Sweep::Zigzag));
    let settings = Settings { rule, grid, order, ..overrides.settings() };
    Ok((Document { pattern, settings, format: Format::Board, ..Document::default() }, rounds))
}

fn parse(text: &str, memory: u64) -> Result<(Bitmap, u64), Fault<'_>> {
    let mut tokens = text.split_whitespace();
    let mut next = |what: &str| match tokens.next() {
        Some(token) => whole_number(token, what).map(|number| Some((number, token))),
        None => Ok(None),
    };
    let missing = |what| Fault::new(end_of(text), format!("the input ends without {what}"));
    let (side, token) = next("the side n")?.ok_or_else(|| missing("the side n of the board"))?;
    if side == 0 {
        return Err(Fault::new(token, "the side n is 0; it must be 1 or more"));
    }
    if side.saturating_mul(side) / 8 > memory / BOARDS_HELD {
        let message = format!("a board of side {token} needs more than {} MiB", memory >> 20);
        return Err(Fault::new(token, message));
    }
    let rounds = next("the number of rounds")?.ok_or_else(|| missing("the number of rounds"))?.0;
    let on_board = |(place, token): (u64, _), what| match place < side {
        true => Ok(place as usize),
        false => {
            let message =
                format!("{what} {token} is off the board, which runs from 0 to {}", side - 1);
            Err(Fault::new(token, message))
        }
    };
    let mut cells = Bitmap::new(side as usize, side as usize, 1);
    while let Some(row) = next("a row")? {
        let alone = || Fault::new(row.1, format!("row {} has no column; give pairs", row.1));
        let column = next("a column")?.ok_or_else(alone)?;
        let (y, x) = (on_board(row, "row")?, on_board(column, "column")?);
        cells.set(x, y, 1);
    }
    Ok((cells, rounds))
}

fn whole_number<'a>(token: &'a str, what: &str) -> Result<u64, Fault<'a>> {
    let digits = token.strip_prefix('+').unwrap_or(token);
    match leading_number(digits.as_bytes()) {
        (number, length @ 1..) if length == digits.len() => Ok(number),
        _ => {
            let message = format!("{} cannot be {what}; give a whole number from 0", quoted(token));
            Err(Fault::new(token, message))
        }
    }
}

/// Writes boards one after another, through one buffer.
pub struct Boards<'a>(Sink<'a>);

impl<'a> Boards<'a> {
    /// Boards for `output`, which needs no buffer of its own.
    pub fn new(output: &'a mut dyn Write) -> Self {
        Self(Sink::new(output))
    }

    /// Adds a board as rows of `B` and `.`, and an empty line.
    pub fn write(&mut self, cells: &Bitmap) -> io::Result<()> {
        matrix::write_bitmap(cells, Format::Board, &mut self.0)?;
        self.0.bytes(b"\n");
        Ok(())
    }

    /// Writes what is still in the buffer.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.drain()
    }
}
