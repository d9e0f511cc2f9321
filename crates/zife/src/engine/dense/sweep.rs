//! The fixed sweeps: a line at a time, and on a box several rounds at a time.
//!
//! On a box, a round can sweep a line as soon as the round before has swept the next one. A pass
//! takes several rounds through the board together, each two lines behind the last, so that they
//! share the cache and the processor can overlap them. Threads work on different parts of
//! different passes. On a torus the first line waits for the last, so rounds cannot overlap.

use std::ops::Range;

use rayon::prelude::*;

use super::board::Folded;
use super::layout::{Axis, Layout};
use super::oriented;
use super::step_kernel::Direction;
use super::sweep_kernel::{Scratch, SweepKernel};
use crate::engine::bounded::{Bounded, Updater};
use crate::engine::{Engine, Progress, threads};
use crate::grid::Surface;
use crate::order::Sweep;
use crate::rule::{States, Table};
use crate::{Pattern, Settings, UniverseError};

/// A shorter line would leave vectors nearly empty.
const SHORTEST_LINE: usize = 8;
/// The most rounds in a pass.
const DEPTH: usize = 4;
/// The lines between one round of a pass and the next.
const LAG: usize = 2;
/// The least of the board that is worth a thread.
const BYTES_PER_THREAD: usize = 1 << 18;

fn is_by_columns(sweep: Sweep) -> bool {
    matches!(sweep, Sweep::Zigzag | Sweep::Columns)
}

pub(super) fn runs(settings: &Settings, sweep: Sweep) -> bool {
    let (width, height) = settings.grid.size().expect("the grid is bounded");
    let (lines, length) = if is_by_columns(sweep) { (width, height) } else { (height, width) };
    // The only line of a torus would be its own neighbour.
    let fits = settings.grid.surface == Surface::Box
        || settings.grid.surface == Surface::Torus && lines > 1;
    fits && length >= SHORTEST_LINE && settings.rule.states == States::Two
}

pub(super) fn start(
    pattern: &Pattern,
    settings: &Settings,
    table: &Table,
    sweep: Sweep,
) -> Result<Box<dyn Engine>, UniverseError> {
    let (width, height) = settings.grid.size().expect("the grid is bounded");
    let (transposed, wraps) = (is_by_columns(sweep), settings.grid.surface == Surface::Torus);
    let (lines, length) = if transposed { (width, height) } else { (height, width) };
    let layout = Layout {
        instructions: settings.instructions,
        along: Axis::new(length, wraps.into(), 64 * settings.instructions.lanes(), 1),
        across: Axis::new(lines, 0, 1, 1),
        transposed,
        state_planes: 1,
        planes: 1,
    };
    let bytes = (lines as u128 + 2) * layout.line_bytes() as u128;
    Bounded::start(pattern, settings, bytes, || {
        let directions = match sweep {
            Sweep::Zigzag | Sweep::ZigzagRows => &[Direction::Forward, Direction::Backward][..],
            Sweep::Columns | Sweep::Rows => &[Direction::Forward],
        };
        let table = oriented(table, &layout);
        let kernels =
            directions.iter().map(|&way| SweepKernel::new(&layout, &table, way)).collect();
        let worth = (bytes as usize / BYTES_PER_THREAD).min(lines / (8 * LAG * DEPTH));
        let scratch = vec![Scratch::new(&layout); worth.clamp(1, settings.thread_limit())];
        let board = Folded::new(layout.clone(), 1, scratch.len(), 1);
        (board, Sweeper { lines: Lines { layout, kernels }, scratch, wraps })
    })
}

struct Sweeper {
    lines: Lines,
    /// One for each thread.
    scratch: Vec<Scratch>,
    wraps: bool,
}

struct Lines {
    layout: Layout,
    /// Lines take them in turn.
    kernels: Vec<SweepKernel>,
}

impl Updater for Sweeper {
    type Board = Folded;

    fn step(
        &mut self,
        board: &mut Folded,
        most: u64,
        _: &mut Progress,
    ) -> Result<u64, UniverseError> {
        let (Self { lines, scratch, wraps }, rounds) = (self, most as usize);
        let (words, count) = (&mut board.bands[0].words[..], lines.layout.across.length);
        if !std::mem::replace(&mut board.ghosts_are_fresh, true) {
            let refresher = lines.kernels[0].refresher();
            for line in 0..count {
                refresher.run([(words, lines.start(line + 1))], &mut scratch[0].spills);
            }
        }
        if *wraps {
            (0..rounds).for_each(|_| lines.round_on_torus(words, &mut scratch[0]));
        } else if scratch.len() > 1
            && rounds > 1
            && let Some(pool) = threads::pool_for(scratch.len())
        {
            pool.install(|| lines.pipeline(words, rounds, scratch));
        } else {
            for done in (0..rounds).step_by(DEPTH) {
                let fronts = 0..count + LAG * DEPTH;
                lines.pass(words, 0, fronts, DEPTH.min(rounds - done), &mut scratch[0]);
            }
        }
        Ok(most)
    }
}

/// The board's words are rows of one line each: a ghost line, the lines, and another ghost.
impl Lines {
    /// The vector at which a row's first position is.
    fn start(&self, row: usize) -> usize {
        row * self.layout.stride() + 1
    }

    fn row_words(&self) -> usize {
        self.layout.line_bytes() / 8
    }

    /// Sweeps a line of `words`, which leave out the board's first `skipped` rows.
    #[inline]
    fn sweep(&self, words: &mut [u64], skipped: usize, line: usize, scratch: &mut Scratch) {
        let kernel = &self.kernels[line & (self.kernels.len() - 1)];
        kernel.sweep(words, self.start(line + 1 - skipped), scratch);
    }

    fn round_on_torus(&self, words: &mut [u64], scratch: &mut Scratch) {
        let (count, row) = (self.layout.across.length, self.row_words());
        words.copy_within(count * row..(count + 1) * row, 0);
        self.sweep(words, 0, 0, scratch);
        words.copy_within(row..2 * row, (count + 1) * row);
        (1..count).for_each(|line| self.sweep(words, 0, line, scratch));
    }

    /// Part of a pass. Its front is the line that its first round has reached.
    fn pass(
        &self,
        words: &mut [u64],
        skipped: usize,
        fronts: Range<usize>,
        rounds: usize,
        scratch: &mut Scratch,
    ) {
        for front in fronts {
            for line in (0..rounds).map(|round| front.wrapping_sub(LAG * round)) {
                if line < self.layout.across.length {
                    self.sweep(words, skipped, line, scratch);
                }
            }
        }
    }

    /// Each thread has two parts of the board, and all work on their first or on their second, so
    /// that an idle part always lies between them. A part is a pass ahead of the next but one.
    fn pipeline(&self, words: &mut [u64], rounds: usize, scratch: &mut [Scratch]) {
        let (parts, row) = (2 * scratch.len(), self.row_words());
        // Some threads idle at the start and end, so there should be many passes.
        let depth = (rounds / (8 * parts)).clamp(1, DEPTH);
        let first_front = |part: usize| (self.layout.across.length + LAG * depth) * part / parts;
        let passes = rounds.div_ceil(depth);
        for tick in 0..2 * (passes - 1) + parts {
            let (mut rest, mut jobs) = (&mut *words, Vec::new());
            for (thread, scratch) in scratch.iter_mut().enumerate().rev() {
                let part = 2 * thread + tick % 2;
                let fronts = first_front(part)..first_front(part + 1);
                let skipped = fronts.start.saturating_sub(LAG * depth);
                let words = rest.split_off_mut(skipped * row..).expect("parts are in order");
                if let Some(pass) =
                    tick.checked_sub(part).map(|ticks| ticks / 2).filter(|&pass| pass < passes)
                {
                    jobs.push((words, skipped, fronts, depth.min(rounds - pass * depth), scratch));
                }
            }
            jobs.into_par_iter().for_each(|(words, skipped, fronts, rounds, scratch)| {
                self.pass(words, skipped, fronts, rounds, scratch);
            });
        }
    }
}
