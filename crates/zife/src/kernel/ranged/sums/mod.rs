//! Counting by running sums, for the other shapes with straight sides, at any range alike.
//!
//! The tables of [`taps`] keep each phase of the [`lanes`] in a row of its own. A cell some columns
//! away is then an unaligned load from another phase.
//!
//! A table is a ring of the last few rows. Its sums wrap, and only differences along a line are
//! used, so whatever the ring held before cancels and it is never cleared.

mod rows;
mod taps;

use super::lanes::{self, GROUP};
use super::{Counter, STRIP, VECTOR};
use crate::rule::Shape;
use taps::{ALONE, Direction};

/// The bytes that a vector at a `u16` offset can reach. Checking for that many, once for a group
/// of phases, spares each load a check of its own.
const REACH: usize = (1 << 16) + VECTOR;

pub(super) struct Sums {
    range: usize,
    shape: Shape,
    /// The bits in a lane.
    phases: usize,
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

impl Sums {
    pub(super) fn new(shape: Shape, range: usize, neighbours: u32) -> Self {
        let phases = lanes::phases(neighbours);
        // A phase has the margins, and room for a lane more on each side.
        let phase_bytes = (STRIP + Counter::margin(range) / 4).next_multiple_of(VECTOR) + VECTOR;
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
                look(table, tap.x + Counter::margin(range) as i64, range as i64 - tap.y)
            })
            .collect()
        };
        let terms =
            |(table, &(x, y))| (look(table, 0, 0), ((x, y) != ALONE).then(|| look(table, -x, y)));
        let tables = directions.iter().enumerate().map(terms).collect();
        let (added, subtracted) = (looks(true), looks(false));
        Self { range, shape, phases, row_bytes, ring_bytes, tables, added, subtracted }
    }

    pub(super) fn cost(&self) -> usize {
        (self.added.len() + self.subtracted.len() + 12) * self.phases / 48
    }

    pub(super) fn scratch_bytes(&self) -> usize {
        self.tables.len() * self.ring_bytes + REACH + VECTOR
    }
}
