//! Larger than Life: from a sheet of live cells, which cells are born or survive.
//!
//! Neighbours are counted in the narrowest lanes that hold a count: 8, 16 or 32 bits. A row of
//! bits is loaded into lanes of the same size, so a lane holds that many cells, and shifting it
//! gives them up one *phase* at a time. The tables of [`taps`] keep each phase in a row of its
//! own. A cell some columns away is then an unaligned load from another phase, and neither bits
//! nor counts are ever shuffled.
//!
//! A table is a ring of the last few rows. Its sums wrap, and only differences along a line are
//! used, so whatever the ring held before cancels and it is never cleared.

mod lanes;
pub(crate) mod states;
mod taps;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use crate::pattern::Bitmap;
use crate::rule::{Ranged, Shape};
use taps::{ALONE, Direction};

/// The bytes in the widest vector.
const VECTOR: usize = 64;

/// The bytes that a vector at a `u16` offset can reach. Checking for that many, once for a group
/// of phases, spares each load a check of its own.
const REACH: usize = (1 << 16) + VECTOR;

/// The phases that are worked on together, in registers.
const GROUP: usize = 8;

/// The counts at which a dead cell and a live one are alive next: runs, as start and length.
pub(crate) struct Outcome([Vec<(u32, u32)>; 2]);

/// Counts the cells of one neighbourhood.
pub(crate) struct Counter {
    range: usize,
    shape: Shape,
    neighbours: u32,
    level: Level,
    /// The bits in a lane.
    phases: usize,
    /// The bytes of a row of cells that one pass down the sheet covers.
    strip: usize,
    /// The bytes of a row of a table, and of a whole table.
    row_bytes: usize,
    ring_bytes: usize,
    /// For each table, its newest entry and the term before that, unless the table is H itself.
    tables: Vec<(Look, Option<Look>)>,
    added: Vec<Look>,
    subtracted: Vec<Look>,
}

/// Where an entry lies from a cell in the newest row, in bytes.
struct Look {
    table: usize,
    back: usize,
    /// For each phase of the cell, from the start of the table's row.
    offsets: [[u16; GROUP]; 32 / GROUP],
}

/// The tables of one thread.
#[derive(Default)]
pub(crate) struct Scratch(Vec<u8>);

impl Counter {
    pub(crate) fn new(rule: &Ranged, level: Level) -> Self {
        let &Ranged { range, shape, .. } = rule;
        let neighbours = shape.offsets(range).count() as u32;
        // A lane holds the length of a run of all counts, with the cell itself.
        let phases = [8, 16].into_iter().find(|bits| neighbours + 2 < 1 << bits).unwrap_or(32);
        let strip = range.next_multiple_of(256);
        // A phase has the margins, and room for a lane more on each side.
        let phase_bytes = (strip + Self::margin(range) / 4).next_multiple_of(VECTOR) + VECTOR;
        let row_bytes = phases * phase_bytes;
        let ring_bytes = (2 * range + 3) * row_bytes;
        let look = |table: usize, x: i64, rows_back: i64| {
            let offset = |phase: usize| {
                let (place, bits) = (phase as i64 + x, phases as i64);
                let lane = place.div_euclid(bits) * (bits / 8);
                (VECTOR as i64 + place.rem_euclid(bits) * phase_bytes as i64 + lane) as u16
            };
            let group = |group| std::array::from_fn(|phase| offset(group * GROUP + phase));
            let offsets = std::array::from_fn(group);
            Look { table: table * ring_bytes, back: rows_back as usize * row_bytes, offsets }
        };

        let taps = taps::taps(shape, range);
        let mut directions: Vec<Direction> = taps.iter().map(|tap| tap.direction).collect();
        directions.sort_unstable();
        directions.dedup();
        let looks = |adds| {
            let taps = taps.iter().filter(|tap| tap.adds == adds);
            taps.map(|tap| {
                let table = directions.partition_point(|&other| other < tap.direction);
                look(table, tap.x + Self::margin(range) as i64, range as i64 - tap.y)
            })
            .collect()
        };
        let terms =
            |(table, &(x, y))| (look(table, 0, 0), ((x, y) != ALONE).then(|| look(table, -x, y)));
        let tables = directions.iter().enumerate().map(terms).collect();
        let (added, subtracted) = (looks(true), looks(false));
        Self {
            range,
            shape,
            neighbours,
            level,
            phases,
            strip,
            row_bytes,
            ring_bytes,
            tables,
            added,
            subtracted,
        }
    }

    /// The outcome that `lives` gives for whether a cell is alive and its live neighbours.
    pub(crate) fn outcome(&self, lives: impl Fn(bool, u32) -> bool) -> Outcome {
        Outcome([false, true].map(|alive| {
            let itself = u32::from(alive && taps::counts_itself(self.shape));
            let mut runs: Vec<(u32, u32)> = Vec::new();
            for count in (0..=self.neighbours).filter(|&count| lives(alive, count)) {
                match runs.last_mut() {
                    Some((start, length)) if *start + *length == count + itself => *length += 1,
                    _ => runs.push((count + itself, 1)),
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
        (self.added.len() + self.subtracted.len() + 12) * self.phases / 128
    }

    /// The most bytes that a [`Scratch`] takes.
    pub(crate) fn scratch_bytes(&self) -> usize {
        self.tables.len() * self.ring_bytes + REACH + VECTOR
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

    /// Sets in `lives`, row by row, the cells in some rows of a sheet that are alive next.
    pub(crate) fn apply(
        &self,
        outcome: &Outcome,
        sheet: &Bitmap,
        rows: Range<usize>,
        lives: &mut [u64],
        scratch: &mut Scratch,
    ) {
        const { assert!(cfg!(target_endian = "little"), "a row's words are read as lanes") };
        scratch.0.resize(self.scratch_bytes(), 0);
        let aligned = scratch.0.as_ptr().align_offset(VECTOR).min(VECTOR);
        let job = Job { outcome, sheet, rows, lives, tables: &mut scratch.0[aligned..] };
        dispatch!(self.level, simd => self.run(simd, job));
    }
}

struct Job<'a> {
    outcome: &'a Outcome,
    sheet: &'a Bitmap,
    rows: Range<usize>,
    lives: &'a mut [u64],
    tables: &'a mut [u8],
}
