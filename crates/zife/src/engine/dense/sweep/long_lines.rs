//! Sweeping long lines: one at a time, and on a box several rounds at a time.
//!
//! On a box, a round can sweep a line as soon as the round before has swept the next one. A pass
//! takes several rounds through the board together, each two lines behind the last, so that they
//! share the cache and the processor can overlap them. Threads follow one another in the same way,
//! each with a pass of its own. On a torus the first line waits for the last, so rounds cannot
//! overlap.
//!
//! An empty line between two others is left out.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::line::{LineKernel, Scratch};
use super::states::ExtraStates;
use super::{Course, oriented};
use crate::engine::bounded::{Bounded, Updater};
use crate::engine::dense::board::Folded;
use crate::engine::dense::layout::Axis;
use crate::engine::{Engine, Progress, threads};
use crate::kernel::{Logic, Routine};
use crate::pattern::bits;
use crate::rule::{States, Table};
use crate::{Pattern, Settings, UniverseError};

/// The most rounds in a pass.
const DEPTH: usize = 4;
/// The lines between one round of a pass and the next.
const LAG: usize = 2;
/// The least of the board that is worth a thread.
const BYTES_PER_THREAD: usize = 1 << 18;
/// What a thread sweeps before it waits for the others, and the fewest lines in that.
const PART_BYTES: usize = 1 << 19;
const PART_LINES: usize = 4 * LAG * DEPTH;

pub(super) fn start(
    pattern: &Pattern,
    settings: &Settings,
    table: &Table,
    course: Course,
) -> Result<Box<dyn Engine>, UniverseError> {
    let Settings { rule, instructions, .. } = settings;
    let Course { lines: count, length, directions: [even, odd], wraps, .. } = course;
    let along = Axis::new(length, wraps.into(), 64 * instructions.lanes(), 1);
    let has_extra_states = rule.states != States::Two;
    let planes = rule.planes() + usize::from(has_extra_states);
    let layout = course.layout(settings, along, Axis::new(count, 0, 1, 1), planes);
    let bytes = (count as u128 + 2) * layout.line_bytes() as u128;
    Bounded::start(pattern, settings, bytes, || {
        let table = oriented(table, &layout);
        let extra = has_extra_states.then(|| ExtraStates {
            layout: layout.clone(),
            logic: Logic::new(&table, rule.states, instructions.gates()),
        });
        let kernel = |direction| LineKernel::new(&layout, &table, extra.clone(), direction);
        let lines = Lines {
            kernels: [Some(even), Some(odd).filter(|&odd| odd != even)]
                .into_iter()
                .flatten()
                .map(kernel)
                .collect(),
            is_busy: (0..count + 2).map(|_| rule.has_b0().into()).collect(),
            has_b0: rule.has_b0(),
            count,
            planes,
            stride: layout.stride(),
            row_words: layout.line_bytes() / 8,
        };
        let worth = (bytes as usize / BYTES_PER_THREAD).min(count / (2 * PART_LINES));
        let threads = worth.clamp(1, settings.thread_limit());
        let scratch = vec![Scratch::new(&layout); if wraps { 1 } else { threads }];
        let refresher = lines.kernels[0].refresher();
        (Folded::new(layout, 1, threads, 1), LongLines { lines, refresher, scratch, wraps })
    })
}

struct LongLines {
    lines: Lines,
    refresher: Routine,
    /// One for each thread.
    scratch: Vec<Scratch>,
    wraps: bool,
}

impl Updater for LongLines {
    type Board = Folded;

    fn grain(&self) -> u64 {
        self.scratch.len() as u64
    }

    fn step(
        &mut self,
        board: &mut Folded,
        most: u64,
        _: &mut Progress,
    ) -> Result<u64, UniverseError> {
        let (Self { lines, refresher, scratch, wraps }, rounds) = (self, most as usize);
        let words = &mut board.bands[0].words[..];
        if !std::mem::replace(&mut board.ghosts_are_fresh, true) {
            for row in 1..=lines.count {
                if lines.note_if_busy(words, 0, row) {
                    refresher.run([(words, lines.start(row))], &mut scratch[0].spills);
                }
            }
        }
        let threads = scratch.len().min(rounds);
        if *wraps {
            (0..rounds).for_each(|_| lines.round_on_torus(words, &mut scratch[0]));
        } else if threads > 1
            && let Some(pool) = threads::pool_for(scratch.len())
        {
            pool.install(|| lines.pipeline(words, rounds, &mut scratch[..threads]));
        } else {
            for done in (0..rounds).step_by(DEPTH) {
                let fronts = 0..lines.count + LAG * DEPTH;
                lines.pass(words, 0, fronts, DEPTH.min(rounds - done), &mut scratch[0]);
            }
        }
        Ok(most)
    }
}

/// The board's words are rows of one line each: a ghost line, the lines, and another ghost.
struct Lines {
    /// Lines take them in turn.
    kernels: Vec<LineKernel>,
    /// For each row, whether it could give birth.
    is_busy: Vec<AtomicBool>,
    has_b0: bool,
    count: usize,
    /// The vectors in a position and in a row, and the words in a row.
    planes: usize,
    stride: usize,
    row_words: usize,
}

/// Where a method takes `skipped`, its `words` leave out so many of the board's first rows.
impl Lines {
    /// The vector at which a row's first position is.
    fn start(&self, row: usize) -> usize {
        row * self.stride + self.planes
    }

    #[inline(always)]
    fn note_if_busy(&self, words: &[u64], skipped: usize, row: usize) -> bool {
        let cells = &words[(row - skipped) * self.row_words..][..self.row_words];
        let is_busy = self.has_b0 || !bits::are_clear(cells);
        self.is_busy[row].store(is_busy, Relaxed);
        is_busy
    }

    #[inline(always)]
    fn sweep(&self, words: &mut [u64], skipped: usize, line: usize, scratch: &mut Scratch) {
        if self.is_busy[line..line + 3].iter().any(|is_busy| is_busy.load(Relaxed)) {
            let kernel = &self.kernels[line & (self.kernels.len() - 1)];
            kernel.sweep(words, self.start(line + 1 - skipped), scratch);
            self.note_if_busy(words, skipped, line + 1);
        }
    }

    fn round_on_torus(&self, words: &mut [u64], scratch: &mut Scratch) {
        let copy_row = |words: &mut [u64], from: usize, to: usize| {
            words.copy_within(
                from * self.row_words..(from + 1) * self.row_words,
                to * self.row_words,
            );
            self.note_if_busy(words, 0, to);
        };
        copy_row(words, self.count, 0);
        self.sweep(words, 0, 0, scratch);
        copy_row(words, 1, self.count + 1);
        (1..self.count).for_each(|line| self.sweep(words, 0, line, scratch));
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
                if line < self.count {
                    self.sweep(words, skipped, line, scratch);
                }
            }
        }
    }

    /// In a tick each thread takes its pass through one part of the board, two parts behind the
    /// thread before, so that an idle part lies between them. Then it goes round to its next pass.
    fn pipeline(&self, words: &mut [u64], rounds: usize, scratch: &mut [Scratch]) {
        let threads = scratch.len();
        let parts = (8 * words.len() / PART_BYTES).min(self.count / PART_LINES).max(2 * threads);
        let first_front = |part: usize| (self.count + LAG * DEPTH) * part / parts;
        let laps = rounds.div_ceil(threads * DEPTH);
        for tick in 0..laps * parts + 2 * (threads - 1) {
            let job = |(thread, scratch)| {
                let done = tick.checked_sub(2 * thread).filter(|&done| done < laps * parts)?;
                let pass: usize = done / parts * threads + thread;
                // The passes' depths differ by at most one, and add up to the rounds.
                Some((done % parts, (rounds + pass) / (laps * threads), scratch))
            };
            let mut jobs: Vec<_> = scratch.iter_mut().enumerate().filter_map(job).collect();
            jobs.sort_unstable_by_key(|&(part, ..)| Reverse(part));
            let mut rest = &mut *words;
            let jobs = jobs.into_iter().map(|(part, depth, scratch)| {
                let fronts = first_front(part)..first_front(part + 1);
                let skipped = fronts.start.saturating_sub(LAG * DEPTH);
                let words =
                    rest.split_off_mut(skipped * self.row_words..).expect("last parts first");
                (words, skipped, fronts, depth, scratch)
            });
            jobs.collect::<Vec<_>>().into_par_iter().for_each(
                |(words, skipped, fronts, depth, scratch)| {
                    self.pass(words, skipped, fronts, depth, scratch);
                },
            );
        }
    }
}
