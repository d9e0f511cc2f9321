//! Sweeping short lines: each bit of a vector takes its own run of lines, a cell at a time.
//!
//! A run starts on the guess that the line before it does not change. Then all start again from
//! that line as it came out, and go on only until they agree with their last attempt, mostly
//! within a few lines. Each attempt makes one more run certain, so a rule that never forgets is
//! about as slow as one cell at a time.

use std::array::from_fn;

use super::{Course, Direction, oriented};
use crate::engine::bounded::{Bounded, Updater};
use crate::engine::dense::board::Folded;
use crate::engine::dense::layout::{Axis, Layout};
use crate::engine::dense::seams::{self, Seam};
use crate::engine::dense::writer::Writer;
use crate::engine::{Engine, Progress};
use crate::kernel::{Block, Logic, Place, Planes, Routine, Spills, Vectors, Wire};
use crate::pattern::bits;
use crate::rule::Table;
use crate::{Pattern, Settings, UniverseError};

/// The streams: the cells before the round and after it, and a vector for the runs that differ
/// from their last attempt.
const OLD: usize = 0;
const NEW: usize = 1;
const DIFFERS: usize = 2;

/// With fewer lines, a run would mostly be swept again in full.
const SHORTEST_RUN: usize = 8;

pub(super) fn start(
    pattern: &Pattern,
    settings: &Settings,
    table: &Table,
    course: Course,
) -> Result<Box<dyn Engine>, UniverseError> {
    let Settings { rule, instructions, .. } = settings;
    let runs = (course.lines / SHORTEST_RUN).clamp(1, 64 * instructions.lanes());
    let (along, across) = (Axis::new(course.length, 0, 1, 1), Axis::new(course.lines, 0, runs, 2));
    let layout = course.layout(settings, along, across, rule.planes());
    let bytes = 2 * (across.length as u128 + 2) * layout.line_bytes() as u128;
    Bounded::start(pattern, settings, bytes, || {
        let logic = Logic::new(&oriented(table, &layout), rule.states, instructions.gates());
        let pair = Pair { layout: &layout, logic, course };
        let [before, first, last, after] = seams::across(&layout, course.wraps);
        let copy = |copies: &[(Seam, usize, usize)]| {
            Writer::compile(*instructions, |writer| {
                for &(seam, from, to) in copies {
                    seams::fill_lines(writer, &layout, &[seam], |seam| {
                        let lines = [(from, seam.from.unwrap_or(0)), (to, seam.to)];
                        lines.map(|(stream, line)| (stream, layout.offset(line, 0)))
                    });
                }
            })
        };
        let board = Folded::new(layout.clone(), 1, 1, 1);
        let short_lines = ShortLines {
            guess: copy(&[
                (before, OLD, NEW),
                (first, OLD, NEW),
                (last, OLD, OLD),
                (after, OLD, OLD),
            ]),
            close: course.wraps.then(|| copy(&[(last, NEW, OLD), (after, OLD, OLD)])),
            mend: copy(&[(before, NEW, NEW), (first, OLD, NEW)]),
            pair: Writer::compile(*instructions, |writer| pair.write(&mut writer.block)),
            old: Vectors::zeroed(board.bands[0].words.len()),
            differs: Vectors::zeroed(instructions.lanes()),
            spills: Spills::default(),
        };
        (board, short_lines)
    })
}

struct ShortLines {
    /// Fills the ghost lines from the old cells.
    guess: Routine,
    /// On a torus, shows the last line the new first one.
    close: Option<Routine>,
    /// Shows each run the line before it, as it came out.
    mend: Routine,
    /// Sweeps two lines.
    pair: Routine,
    old: Vectors,
    differs: Vectors,
    spills: Spills,
}

impl Updater for ShortLines {
    type Board = Folded;

    fn step(
        &mut self,
        board: &mut Folded,
        most: u64,
        _: &mut Progress,
    ) -> Result<u64, UniverseError> {
        let Self { guess, close, mend, pair, old, differs, spills } = self;
        let (layout, band) = (&board.layout, &mut board.bands[0]);
        let pairs = || (0..layout.across.length).step_by(2);
        for _ in 0..most {
            std::mem::swap(old, &mut band.words);
            let (old, new, differs) = (&mut old[..], &mut band.words[..], &mut differs[..]);
            let mut run = |routine: &Routine, line: usize| {
                let start = band.origin + line * layout.stride();
                routine.run([(old, start), (new, start), (differs, 0)], spills);
                !bits::are_clear(differs)
            };
            run(guess, 0);
            if let Some(close) = close {
                run(pair, 0);
                run(close, 0);
            }
            pairs().for_each(|line| _ = run(pair, line));
            for _ in 1..layout.across.segments {
                run(mend, 0);
                if !pairs().all(|line| run(pair, line)) {
                    break;
                }
            }
        }
        Ok(most)
    }
}

/// An even line and the next.
struct Pair<'a> {
    layout: &'a Layout,
    logic: Logic,
    course: Course,
}

impl Pair<'_> {
    fn write(&self, block: &mut Block) {
        let mut differs = Wire::ZERO;
        for (line, turn) in
            (0..2).flat_map(|line| (0..self.course.length).map(move |turn| (line, turn)))
        {
            let position = self.position(line, turn);
            let around: [[Planes; 3]; 3] = from_fn(|row| {
                from_fn(|column| {
                    let place = (line + column as isize - 1, (position + row) as isize - 1);
                    self.read(block, place, (line, turn))
                })
            });
            let cells = from_fn(|row| from_fn(|column| &around[row][column][..]));
            let next = self.logic.next(block, cells, Place { row: position, column: 0 });
            for (offset, plane) in (self.layout.offset(line, position as isize)..).zip(next) {
                // Later lines see only the second.
                if line == 1 {
                    let inputs = [differs, plane, block.load(NEW, offset)];
                    differs = block.gate(inputs, |differs, now, was| differs | now ^ was);
                    block.store(DIFFERS, 0, differs);
                }
                block.store(NEW, offset, plane);
            }
        }
    }

    /// The position whose turn this is, and also the turn of this position.
    fn position(&self, line: isize, turn: usize) -> usize {
        match self.course.directions[line.rem_euclid(2) as usize] {
            Direction::Forward => turn,
            Direction::Backward => self.course.length - 1 - turn,
        }
    }

    /// The cell at a line and position, as it is at some line and turn.
    fn read(
        &self,
        block: &mut Block,
        (line, position): (isize, isize),
        now: (isize, usize),
    ) -> Planes {
        let wrapped = position.rem_euclid(self.course.length as isize);
        if wrapped != position && !self.course.wraps {
            return vec![Wire::ZERO; self.layout.planes];
        }
        let is_past = (line, self.position(line, wrapped as usize)) < now;
        let offsets = (self.layout.offset(line, wrapped)..).take(self.layout.planes);
        offsets.map(|offset| block.load(if is_past { NEW } else { OLD }, offset)).collect()
    }
}
