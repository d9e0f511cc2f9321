//! Larger than Life on every cell of a bounded grid, all at once or under `alpha=P`.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u64x8};

use super::WORK_PER_THREAD;
use super::framed::Framed;
use crate::engine::bounded::{Bounded, Updater};
use crate::engine::threads;
use crate::engine::{Engine, Progress};
use crate::kernel::ranged::{Counter, Outcome, Piece, Scratch};
use crate::kernel::states::{self, Counted, Direct};
use crate::order::draws::AlphaMask;
use crate::pattern::Bitmap;
use crate::rule::{Ranged, States};
use crate::{Order, Pattern, Settings, UniverseError};

/// Cells times the counter's cost that take some ten milliseconds.
const WORK_PER_STEP: usize = 1 << 27;

pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
    rule: &Ranged,
) -> Result<Box<dyn Engine>, UniverseError> {
    let (width, height) = settings.grid.size().expect("the grid is bounded");
    let (range, planes, states) = (rule.range, settings.rule.planes(), settings.rule.states);
    let (level, threads) = (settings.instructions.level(), settings.thread_limit());
    let counter = Counter::new(rule, level);
    let work = width.next_multiple_of(64).saturating_mul(height).saturating_mul(counter.cost());
    // A band also adds up the rows around it, so it should not be much lower than they are.
    let bands = threads.min(work / WORK_PER_THREAD).min(height / range).max(1);
    let band_height = height.div_ceil(bands);

    let board_bytes = width.div_ceil(64) as u128 * height as u128 * 8;
    let sheet_bytes = Counter::sheet_width(range, width) as u128 * (height + 2 * range) as u128 / 8;
    let bytes = board_bytes * (planes as u128 + 2)
        + sheet_bytes
        + settings.grid.margin_bytes(range)
        + (bands * counter.scratch_bytes()) as u128;
    Bounded::start(pattern, settings, bytes, || {
        let band = |top: usize| {
            let rows = top..height.min(top + band_height);
            let words = (rows.len() * width.div_ceil(64)).next_multiple_of(8);
            let beside_six = vec![0; if states == States::History { words } else { 0 }];
            let pieces = counter.pieces(rows.clone(), width.div_ceil(64), WORK_PER_STEP);
            Band { rows, pieces, lives: vec![0; words], beside_six, scratch: Scratch::default() }
        };
        let whole = Whole {
            outcome: counter.outcome(|alive, count| rule.lives(alive, count)),
            sheet: Framed::new(&counter, &settings.grid, range),
            bands: (0..height).step_by(band_height).map(band).collect(),
            alpha: if let Order::Alpha(chance) = settings.order {
                Some((chance, settings.seed))
            } else {
                None
            },
            generations_per_step: (WORK_PER_STEP / work.max(1 << 14)).max(1) as u64,
            counter,
            states,
            level,
        };
        (Bitmap::new(width, height, planes), whole)
    })
}

struct Whole {
    counter: Counter,
    outcome: Outcome,
    states: States,
    /// The chance of taking part, and the seed.
    alpha: Option<(f64, u64)>,
    sheet: Framed,
    bands: Vec<Band>,
    generations_per_step: u64,
    level: Level,
}

/// The rows that one thread advances.
struct Band {
    rows: Range<usize>,
    /// It counts these in turn, and the run can be cancelled in between.
    pieces: Vec<Piece>,
    /// Laid out as the rows of a plane, and padded to whole vectors.
    lives: Vec<u64>,
    beside_six: Vec<u64>,
    scratch: Scratch,
}

impl Updater for Whole {
    type Board = Bitmap;

    fn reseed(&mut self, seed: u64) {
        self.alpha = self.alpha.map(|(chance, _)| (chance, seed));
    }

    fn step(
        &mut self,
        board: &mut Bitmap,
        most: u64,
        progress: &mut Progress,
    ) -> Result<u64, UniverseError> {
        let generations = most.min(self.generations_per_step);
        // No generation makes or moves a 6.
        let is_six = |(two, four): (&u64, &u64)| two & four != 0;
        let walled =
            self.states == States::History && board.plane(1).iter().zip(board.plane(2)).any(is_six);
        if walled {
            self.count(board, true, progress)?;
        }
        for done in 0..generations {
            self.count(board, false, progress)?;
            let generation = progress.generation_u64().wrapping_add(done);
            let mask = self.alpha.map(|(chance, seed)| AlphaMask::new(chance, seed, generation));
            self.advance(board, walled, mask);
        }
        Ok(generations)
    }
}

impl Whole {
    /// Finds the cells that live, or those beside a 6.
    ///
    /// Only a band of several pieces polls, and a step is then a single generation.
    fn count(
        &mut self,
        board: &Bitmap,
        sixes: bool,
        progress: &mut Progress,
    ) -> Result<(), UniverseError> {
        let any_neighbour = self.counter.any_neighbour();
        let (counted, outcome) = match sixes {
            true => (Counted::SIXES, &any_neighbour),
            false => (Counted::alive(self.states), &self.outcome),
        };
        self.sheet.fill(board, &counted, self.bands[0].rows.len(), self.level);
        let rounds = self.bands.iter().map(|band| band.pieces.len()).max().unwrap_or(0);
        for round in 0..rounds {
            if round > 0 {
                progress.poll()?;
            }
            threads::each(self.bands.iter_mut().collect(), |band| {
                let Some(piece) = band.pieces.get(round) else { return };
                let cells = if sixes { &mut band.beside_six } else { &mut band.lives };
                let word = |y| (y - band.rows.start) * board.row_words();
                let cells = &mut cells[word(piece.rows.start)..word(piece.rows.end)];
                self.counter.apply(outcome, &self.sheet.cells, piece, cells, &mut band.scratch);
            });
        }
        Ok(())
    }

    fn advance(&self, board: &mut Bitmap, walled: bool, mask: Option<AlphaMask>) {
        let row_words = board.row_words();
        let mut jobs: Vec<_> = self.bands.iter().map(|band| (band, Vec::new())).collect();
        for plane in board.planes_mut() {
            let bands = plane.chunks_mut(self.bands[0].rows.len() * row_words);
            jobs.iter_mut().zip(bands).for_each(|(job, words)| job.1.push(words));
        }
        threads::each(jobs, |(band, mut planes)| {
            let mask = mask.map(|mask| (mask, (band.rows.start * row_words) as u64));
            // A known number of planes spares the loops.
            dispatch!(self.level, simd => match &mut planes[..] {
                planes @ [_, _] => band.advance(simd, self.states, planes, walled, mask),
                planes => band.advance(simd, self.states, planes, walled, mask),
            });
        });
        board.clear_padding();
    }
}

impl Band {
    /// Advances the band's states. A mask comes with the number of the band's first word.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        states: States,
        planes: &mut [&mut [u64]],
        walled: bool,
        mask: Option<(AlphaMask, u64)>,
    ) {
        if let (States::Two, None, [cells]) = (states, mask, &mut *planes) {
            return cells.copy_from_slice(&self.lives[..cells.len()]);
        }
        let none = u64x8::splat(simd, 0);
        let (mut old, mut new) = ([none; 8], [none; 8]);
        for at in (0..self.lives.len()).step_by(8) {
            for (plane, words) in planes.iter().enumerate() {
                old[plane] = match words[at..].first_chunk() {
                    Some(words) => u64x8::load_array_ref(simd, words),
                    None => u64x8::from_fn(simd, |lane| *words.get(at + lane).unwrap_or(&0)),
                };
                new[plane] = old[plane];
            }
            let lives = u64x8::from_slice(simd, &self.lives[at..at + 8]);
            let beside_six =
                if walled { u64x8::from_slice(simd, &self.beside_six[at..at + 8]) } else { none };
            states::advance(
                &mut Direct::new(none),
                states,
                &mut new[..planes.len()],
                lives,
                beside_six,
            );
            let takes_part = match mask {
                Some((mask, first)) => {
                    mask.words(u64x8::from_fn(simd, |lane| lane as u64) + (first + at as u64))
                }
                None => !none,
            };
            for (plane, words) in planes.iter_mut().enumerate() {
                let next = old[plane] ^ (old[plane] ^ new[plane]) & takes_part;
                match words[at..].first_chunk_mut() {
                    Some(words) => next.store_array(words),
                    None => words[at..].iter_mut().zip(*next).for_each(|(word, next)| *word = next),
                }
            }
        }
    }
}
