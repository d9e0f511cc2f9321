//! Larger than Life: from a sheet of live cells, which cells are born or survive.
//!
//! There are three ways to count: [`square`], [`sums`] for the other shapes with straight sides,
//! and [`rim`] for the circle.

mod lanes;
mod rim;
mod square;
mod sums;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::pattern::Bitmap;
use crate::rule::{Ranged, Shape};
use rim::Rim;
use square::Square;
use sums::Sums;

/// The bytes in the widest vector.
const VECTOR: usize = 64;
/// The bytes of a row of cells that one pass down the sheet covers.
const STRIP: usize = 512;

/// The counts at which a dead cell and a live one are alive next: runs, as start and length.
pub(crate) struct Outcome([Vec<(u32, u32)>; 2]);

/// Counts the cells of one neighbourhood.
pub(crate) struct Counter {
    range: usize,
    shape: Shape,
    neighbours: u32,
    /// In order, the counts at which an outcome may change, from 0 to one past the highest.
    breaks: Vec<u32>,
    level: Level,
    method: Method,
}

enum Method {
    Square(Square),
    Sums(Sums),
    Rim(Rim),
}

/// The tables of one thread.
#[derive(Default)]
pub(crate) struct Scratch(Vec<u8>);

impl Counter {
    pub(crate) fn new(rule: &Ranged, level: Level) -> Self {
        let &Ranged { range, shape, .. } = rule;
        let neighbours = shape.offsets(range).count() as u32;
        let method = match shape {
            Shape::Square => Method::Square(Square::new(range, neighbours)),
            Shape::Circle => Method::Rim(Rim::new(range, neighbours)),
            _ => Method::Sums(Sums::new(shape, range, neighbours)),
        };
        let ends =
            rule.birth.iter().chain(&rule.survival).flat_map(|run| [*run.start(), run.end() + 1]);
        let ends = ends.chain([0]).filter(|&end| end <= neighbours + 1);
        let mut breaks: Vec<_> = ends.flat_map(|end| [end, neighbours + 1 - end]).collect();
        breaks.sort_unstable();
        breaks.dedup();
        Self { range, shape, neighbours, breaks, level, method }
    }

    /// The outcome that `lives` gives for whether a cell is alive and its live neighbours.
    ///
    /// It may ask the rule only about that count, or about the number of dead neighbours.
    pub(crate) fn outcome(&self, lives: impl Fn(bool, u32) -> bool) -> Outcome {
        Outcome([false, true].map(|alive| {
            // Every method counts the cell itself, where it lies between its neighbours.
            let itself = u32::from(alive && self.shape != Shape::Checkerboard);
            let mut runs: Vec<(u32, u32)> = Vec::new();
            for pair in self.breaks.windows(2).filter(|pair| lives(alive, pair[0])) {
                let (first, count) = (pair[0] + itself, pair[1] - pair[0]);
                match runs.last_mut() {
                    Some((start, length)) if *start + *length == first => *length += count,
                    _ => runs.push((first, count)),
                }
            }
            runs
        }))
    }

    /// The outcome that is true of the dead cells that have a live neighbour.
    pub(crate) fn any_neighbour(&self) -> Outcome {
        Outcome([vec![(1, self.neighbours)], Vec::new()])
    }

    pub(crate) fn neighbours(&self) -> u32 {
        self.neighbours
    }

    /// Roughly the time that a cell takes, where a small square takes 1.
    pub(crate) fn cost(&self) -> usize {
        match &self.method {
            Method::Square(square) => square.cost(),
            Method::Sums(sums) => sums.cost(),
            Method::Rim(_) => 2 + self.range / 2,
        }
    }

    /// The most bytes that a [`Scratch`] takes.
    pub(crate) fn scratch_bytes(&self) -> usize {
        match &self.method {
            Method::Sums(sums) => sums.scratch_bytes(),
            Method::Square(_) | Method::Rim(_) => 0,
        }
    }

    /// The columns to the left of a sheet's cells. Above them it has as many rows as the range.
    pub(crate) fn margin(range: usize) -> usize {
        (range + 2).next_multiple_of(64)
    }

    /// The columns of a sheet for `width` cells, with its margins and room to read whole vectors.
    pub(crate) fn sheet_width(range: usize, width: usize) -> usize {
        (width + 2 * Self::margin(range)).next_multiple_of(8 * VECTOR) + 8 * VECTOR
    }

    /// An empty sheet for a rectangle of cells and their neighbours.
    pub(crate) fn sheet(&self, width: usize, height: usize) -> Bitmap {
        Bitmap::new(Self::sheet_width(self.range, width), height + 2 * self.range, 1)
    }

    /// Cuts some rows of a sheet into pieces that take about so much work each, in cells times
    /// [`cost`](Self::cost).
    pub(crate) fn pieces(&self, rows: Range<usize>, words: usize, work: usize) -> Vec<Piece> {
        let piece_words = work / self.cost() / 64;
        // Each piece also adds up the rows around it, so it should be much higher than they are.
        let least_height = (piece_words / words).max(8 * self.range);
        let height = rows.len().div_ceil(1.max(rows.len() / least_height));
        let width = (piece_words / height + 1).next_multiple_of(VECTOR / 8);
        let cut = |all: Range<usize>, length| {
            all.clone().step_by(length).map(move |first| first..all.end.min(first + length))
        };
        let across = |rows: Range<usize>| {
            cut(0..words, width).map(move |words| Piece { rows: rows.clone(), words })
        };
        cut(rows, height).flat_map(across).collect()
    }

    /// Sets the cells of a piece that are alive next. `lives` is its rows, in their whole width.
    pub(crate) fn apply(
        &self,
        outcome: &Outcome,
        sheet: &Bitmap,
        Piece { rows, words }: &Piece,
        lives: &mut [u64],
        scratch: &mut Scratch,
    ) {
        const { assert!(cfg!(target_endian = "little"), "a row's words are read as lanes") };
        for left in (8 * words.start..8 * words.end).step_by(STRIP) {
            let (rows, strip) = (rows.clone(), left..(8 * words.end).min(left + STRIP));
            let job = Job { outcome, sheet, rows, strip, lives: bytemuck::cast_slice_mut(lives) };
            match &self.method {
                Method::Square(square) => dispatch!(self.level, simd => square.run(simd, job)),
                Method::Sums(sums) => {
                    dispatch!(self.level, simd => sums.run(simd, job, &mut scratch.0))
                }
                Method::Rim(rim) => dispatch!(self.level, simd => rim.run(simd, job)),
            }
        }
    }
}

/// A rectangle of a sheet's cells. It starts on a whole vector.
pub(crate) struct Piece {
    pub(crate) rows: Range<usize>,
    pub(crate) words: Range<usize>,
}

struct Job<'a> {
    outcome: &'a Outcome,
    sheet: &'a Bitmap,
    rows: Range<usize>,
    /// The bytes of each row.
    strip: Range<usize>,
    lives: &'a mut [u8],
}
