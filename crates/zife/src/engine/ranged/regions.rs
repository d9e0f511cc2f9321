//! Larger than Life where only the places near a change cost time: the plane, tubes, huge grids.
//!
//! Slabs are narrow, and those that are awake side by side form a *run* that shares one margin,
//! so a region is as wide as its activity. Many runs are laid side by side on one sheet, which
//! fills the vectors however small each is. A generation first finds which cells live in every
//! run, on all threads and changing nothing; then it advances the slabs and wakes those in range
//! of a change. Under B0, cells are kept as their difference from the background.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::WORK_PER_THREAD;
use super::sheets::{Run, Sheets};
use super::slabs::{Slabs, WIDTH};
use crate::engine::progress::BLOCKS_PER_POLL;
use crate::engine::threads;
use crate::engine::{Engine, Poll, Progress};
use crate::kernel::ranged::{Counter, Outcome, Scratch};
use crate::kernel::states::Counted;
use crate::rule::{Ranged, States};
use crate::{EngineChoice, Pattern, Settings, UniverseError};

/// The most slabs on one sheet, which then stays in cache.
const SHEET_SLABS: usize = 128;

/// Cells times the counter's cost that a thread does between two looks for a cancellation.
const WORK_PER_POLL: usize = 1 << 27;

struct Regions {
    slabs: Slabs,
    /// Where the slabs' cell (0, 0) lies.
    origin: (BigInt, BigInt),
    /// The slabs that may change next, in any order and perhaps more than once.
    awake: Vec<Run>,
    counter: Counter,
    /// For even and odd generations.
    outcomes: [Outcome; 2],
    states: States,
    has_sixes: bool,
    range: i64,
    /// One for each thread.
    scratches: Vec<Scratch>,
    level: Level,
    memory_limit: u64,
}

pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
    rule: &Ranged,
    poll: Poll,
) -> Result<Box<dyn Engine>, UniverseError> {
    let (grid, level, limit) =
        (&settings.grid, settings.instructions.level(), settings.memory_limit());
    let counter = Counter::new(rule, level);
    let all = counter.neighbours();
    let (born, survives) = (rule.lives(false, 0), rule.lives(true, all));
    let mut slabs = Slabs::new(grid, &settings.rule, born && !survives);
    let out_of_memory =
        || UniverseError::OutOfMemory { generation: settings.generation.clone(), limit };
    if pattern.block_count().saturating_mul(512 * slabs.planes as u64) > limit {
        return Err(out_of_memory());
    }
    let blocks = pattern.blocks().map_err(|_| too_wide())?;
    let start =
        |side: Option<usize>, first: i64, own: &BigInt| side.map_or(own.clone(), |_| first.into());
    let (left, top) = grid.top_left();
    let origin =
        (start(grid.width, left, &blocks.origin.0), start(grid.height, top, &blocks.origin.1));
    let mut loaded = 0u64;
    blocks.try_for_each(|x, y, words| {
        loaded += 1;
        if loaded.is_multiple_of(BLOCKS_PER_POLL) {
            poll()?;
        }
        let left = near(&blocks.origin.0 + 64 * x - &origin.0)?;
        let top = near(&blocks.origin.1 + 64 * y - &origin.1)?;
        for (index, &cells) in words.iter().enumerate() {
            slabs.or_word_at(index / 64, left, top + index as i64 % 64, cells);
        }
        let fits = slabs.stored.len() as u64 * slabs.slab_bytes() <= limit;
        fits.then_some(()).ok_or_else(out_of_memory)
    })?;

    let background = |odd: bool| born && (survives || odd);
    let outcomes = [false, true].map(|odd| {
        let (before, after) = (background(odd), background(!odd));
        counter.outcome(|differs, count| {
            rule.lives(differs != before, if before { all - count } else { count }) != after
        })
    });
    let mut regions = Regions {
        has_sixes: settings.rule.states == States::History && pattern.highest_state() == 6,
        states: settings.rule.states,
        range: rule.range as i64,
        awake: Vec::new(),
        scratches: (0..settings.thread_limit()).map(|_| Scratch::default()).collect(),
        memory_limit: limit,
        slabs,
        origin,
        counter,
        outcomes,
        level,
    };
    let mut places: Vec<_> = regions.slabs.stored.keys().copied().collect();
    places.sort_unstable_by_key(|&(x, y)| (y, x));
    for (x, y) in places {
        regions.wake_near(regions.slabs.across.cells_in(x), regions.slabs.down.cells_in(y));
    }
    Ok(Box::new(regions))
}

/// A coordinate that leaves room for any amount of travel.
fn near(place: BigInt) -> Result<i64, UniverseError> {
    place.to_i64().filter(|place| place.unsigned_abs() < 1 << 62).ok_or_else(too_wide)
}

fn too_wide() -> UniverseError {
    UniverseError::Engine {
        engine: EngineChoice::Tiles,
        reason: "the cells lie more than 2^60 apart".into(),
    }
}

impl Engine for Regions {
    fn choice(&self) -> EngineChoice {
        EngineChoice::Tiles
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let (mut lives, mut beside_six) = (Vec::new(), Vec::new());
        while !progress.is_done() {
            self.tidy_awake();
            let awake: i64 = self.awake.iter().map(|run| run.xs.end - run.xs.start).sum();
            if awake == 0 {
                return progress.advanced(progress.left().clone());
            }
            // Each slab that is awake may be added, and has its plane of outcomes.
            let slabs = self.slabs.stored.len() as u64 + 2 * awake as u64;
            if slabs * self.slabs.slab_bytes() > self.memory_limit {
                return Err(progress.out_of_memory(self.memory_limit));
            }
            lives.resize(awake as usize * self.slabs.height(), 0);
            self.count(false, &mut lives, progress)?;
            if self.has_sixes {
                beside_six.resize(lives.len(), 0);
                self.count(true, &mut beside_six, progress)?;
            }
            // The common case gets code of its own, without the loops over planes.
            dispatch!(self.level, simd => match self.states {
                States::Two => self.update(simd, States::Two, &mut lives, &[]),
                states => self.update(simd, states, &mut lives, &beside_six),
            });
            progress.advanced(1u8)?;
        }
        Ok(())
    }

    fn pattern(&self) -> Pattern {
        Pattern::from_blocks(self.slabs.to_blocks())
            .translated(self.origin.0.clone(), self.origin.1.clone())
    }

    fn population(&self) -> BigUint {
        self.slabs.population().into()
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        let (x, y) = (near(x - &self.origin.0)?, near(y - &self.origin.1)?);
        self.slabs.set(x, y, state);
        self.has_sixes |= self.states == States::History && state == 6;
        self.wake_near(x..x + 1, y..y + 1);
        Ok(())
    }
}

impl Regions {
    /// Wakes the slabs within range of a rectangle of cells.
    #[inline(always)]
    fn wake_near(&mut self, xs: Range<i64>, ys: Range<i64>) {
        let widened = |span: Range<i64>, side: Option<i64>| {
            let (start, end) = (span.start - self.range, span.end + self.range);
            side.filter(|side| span.end - span.start + 2 * self.range >= 2 * side)
                .map_or(start..end, |side| 0..side)
        };
        let (across, down) = (self.slabs.across, self.slabs.down);
        let (xs, ys) = (widened(xs, across.side), widened(ys, down.side));
        for y in down.pieces(ys).map(|piece| piece.slab) {
            for x in across.pieces(xs.clone()).map(|piece| piece.slab) {
                // Slabs are woken mostly from left to right, in up to three rows.
                let mut latest = self.awake.iter_mut().rev().take(3);
                match latest.find(|run| run.y == y && (run.xs.start..=run.xs.end).contains(&x)) {
                    Some(run) => run.xs.end = run.xs.end.max(x + 1),
                    None => self.awake.push(Run { y, xs: x..x + 1 }),
                }
            }
        }
    }

    /// Sorts the runs and merges those that touch, but cuts any that would not fit on a sheet.
    fn tidy_awake(&mut self) {
        self.awake.sort_unstable_by_key(|run| (run.y, run.xs.start));
        self.awake.dedup_by(|next, run| {
            let touches = next.y == run.y && next.xs.start <= run.xs.end;
            run.xs.end = if touches { run.xs.end.max(next.xs.end) } else { run.xs.end };
            touches
        });
        let cut = |Run { y, xs }: Run| {
            xs.clone()
                .step_by(SHEET_SLABS)
                .map(move |x| Run { y, xs: x..xs.end.min(x + SHEET_SLABS as i64) })
        };
        self.awake = self.awake.drain(..).flat_map(cut).collect();
    }

    /// Writes a plane for each slab that is awake: the cells that live, or those beside a 6.
    fn count(
        &mut self,
        sixes: bool,
        mut planes: &mut [u32],
        progress: &mut Progress,
    ) -> Result<(), UniverseError> {
        let any_neighbour = self.counter.any_neighbour();
        let odd = usize::from(progress.generation().bit(0));
        let (counted, outcome) = match sixes {
            true => (Counted::SIXES, &any_neighbour),
            false => (Counted::alive(self.states), &self.outcomes[odd]),
        };
        let sheets = Sheets {
            slabs: &self.slabs,
            counter: &self.counter,
            range: self.range,
            counted,
            outcome,
        };

        let (mut jobs, mut runs) = (Vec::new(), &self.awake[..]);
        let work = planes.len() * WIDTH as usize * self.counter.cost();
        while !runs.is_empty() {
            let mut slabs = 0;
            let fits = |run: &&Run| {
                slabs < SHEET_SLABS && {
                    slabs += run.xs.clone().count();
                    true
                }
            };
            let sheet = runs.split_off(..runs.iter().take_while(fits).count());
            jobs.extend(sheet.zip(planes.split_off_mut(..slabs * self.slabs.height())));
        }
        let threads = self.scratches.len().min(work / WORK_PER_THREAD).max(1);
        let per_round =
            jobs.len().div_ceil(work.div_ceil(threads * WORK_PER_POLL)).next_multiple_of(threads);
        for (index, round) in jobs.chunks_mut(per_round).enumerate() {
            if index > 0 {
                progress.poll()?;
            }
            let share = round.len().div_ceil(threads);
            threads::each(
                round.chunks_mut(share).zip(&mut self.scratches).collect(),
                |(jobs, scratch)| {
                    for (runs, planes) in jobs {
                        dispatch!(self.level, simd => sheets.count(simd, runs, planes, scratch));
                    }
                },
            );
        }
        Ok(())
    }

    /// Advances the slabs that are awake, and wakes those that their changes reach.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, states: States, lives: &mut [u32], beside_six: &[u32]) {
        let (height, mut first) = (self.slabs.height(), 0);
        for Run { y, xs } in std::mem::take(&mut self.awake) {
            for x in xs {
                let (lives, beside_six) =
                    (&mut lives[first..first + height], beside_six.get(first..first + height));
                if let Some((xs, ys)) = self.slabs.advance(simd, states, (x, y), lives, beside_six)
                {
                    self.wake_near(xs, ys);
                }
                first += height;
            }
        }
    }
}
