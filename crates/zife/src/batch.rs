//! Many boards of one size and one model: in stacks where that pays, else a universe each.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use crate::crew::{self, Tick};
use crate::engine::stack::{Plan, Stack, Work};
use crate::pattern::Bitmap;
use crate::splitmix::splitmix;
use crate::{Pattern, Settings, Universe, UniverseError};

/// The seed of one of the many runs that `seed` stands for.
///
/// It has at most 15 digits, so that spreadsheets and JavaScript keep it exact.
pub fn run_seed(seed: u64, run: u64) -> u64 {
    splitmix(splitmix(seed ^ u64::from_le_bytes(*b"many run"), 0), run) >> 15
}

/// Advances boards that each fill the grid of `settings` and have its rule's planes, on every core.
///
/// In a random order, board `i` draws from [`run_seed`]`(settings.seed, i)`. `watch` is told the
/// generations run so far, summed over the boards. After an error, some boards may be advanced.
pub(crate) fn advance_boards(
    boards: &mut [Bitmap],
    settings: &Settings,
    generations: u64,
    watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
) -> Result<(), UniverseError> {
    let work = Work { boards: boards.len() as u64, generations, looks: 0 };
    let batching = Batching::new(settings, work, work.boards)?;
    let batches = boards.chunks_mut(batching.size()).zip((0..).step_by(batching.size()));
    let threads = settings.thread_limit().min(batches.size_hint().0);
    let batches = Mutex::new(batches);
    let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
    let results = crew::together(threads, watch, |tick| {
        while let Some((boards, first)) = next() {
            let seeds = (first..).take(boards.len()).map(|run| run_seed(settings.seed, run));
            let mut batch = batching.start(boards, seeds.collect())?;
            batch.advance(generations, tick)?;
            match batch {
                Batch::Stacked(stack) => stack.read(boards),
                Batch::Alone(universe) => boards[0] = board_of(&universe),
            }
        }
        Ok(())
    });
    results.into_iter().collect()
}

/// How the boards of one model are run.
pub(crate) struct Batching {
    settings: Settings,
    plan: Option<Arc<Plan>>,
}

impl Batching {
    /// For some `work`, out of `all` boards that share the threads and the memory.
    pub(crate) fn new(settings: &Settings, work: Work, all: u64) -> Result<Self, UniverseError> {
        Universe::new(Pattern::default(), settings.clone())?;
        let mut settings = settings.clone();
        if all > 1 && settings.thread_limit() > 1 {
            let at_once = all.min(settings.thread_limit() as u64);
            settings.max_memory = Some(settings.memory_limit() / at_once);
            settings.threads = NonZeroUsize::new(1);
        }
        Ok(Self { plan: Plan::new(&settings, work), settings })
    }

    /// The most boards in a batch.
    pub(crate) fn size(&self) -> usize {
        self.plan.as_ref().map_or(1, |plan| plan.capacity())
    }

    fn start(&self, boards: &[Bitmap], seeds: Vec<u64>) -> Result<Batch, UniverseError> {
        let Some(plan) = &self.plan else {
            let settings = Settings { seed: seeds[0], ..self.settings.clone() };
            return Ok(Batch::Alone(universe_of(&boards[0], settings)?));
        };
        Ok(Batch::Stacked(Stack::new(plan.clone(), boards, seeds)))
    }

    /// A batch of the patterns that some seeds give.
    pub(crate) fn start_from(
        &self,
        seeds: Vec<u64>,
        pattern: impl Fn(u64) -> Pattern,
    ) -> Result<Batch, UniverseError> {
        if self.plan.is_none() {
            let settings = Settings { seed: seeds[0], ..self.settings.clone() };
            return Ok(Batch::Alone(Universe::new(pattern(seeds[0]), settings)?));
        }
        let boards = seeds.iter().map(|&seed| whole_grid(&pattern(seed), &self.settings));
        self.start(&boards.collect::<Vec<_>>(), seeds)
    }
}

/// Boards that advance together.
pub(crate) enum Batch {
    Stacked(Stack),
    Alone(Universe),
}

impl Batch {
    /// `tick` is told generations times boards.
    pub(crate) fn advance(&mut self, generations: u64, tick: Tick) -> Result<(), UniverseError> {
        let mut tell =
            |done| tick(done).is_continue().then_some(()).ok_or(UniverseError::Cancelled);
        match self {
            Self::Stacked(stack) => (0..generations).step_by(32).try_for_each(|done| {
                let steps = (generations - done).min(32);
                (0..steps).for_each(|_| stack.step());
                tell(steps * stack.boards() as u64)
            }),
            Self::Alone(universe) => {
                let (start, mut told) = (universe.generation().clone(), 0);
                universe.advance_watched(generations, &mut |generation| {
                    let done = u64::try_from(generation - &start).unwrap_or(generations);
                    let flow = tell(done - std::mem::replace(&mut told, done));
                    if flow.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?;
                tell(generations - told)
            }
        }
    }

    /// Advances one generation, and counts the cells of each board that change.
    pub(crate) fn step_counting(&mut self, tick: Tick) -> Result<Vec<u64>, UniverseError> {
        let before = if let Self::Alone(universe) = self { Some(board_of(universe)) } else { None };
        self.advance(1, tick)?;
        Ok(match self {
            Self::Stacked(stack) => stack.changes(),
            Self::Alone(universe) => {
                before.iter().map(|before| before.differences(&board_of(universe))).collect()
            }
        })
    }

    pub(crate) fn populations(&self) -> Vec<u64> {
        match self {
            Self::Stacked(stack) => stack.populations(),
            Self::Alone(universe) => vec![universe.population().try_into().unwrap_or(u64::MAX)],
        }
    }
}

fn universe_of(board: &Bitmap, settings: Settings) -> Result<Universe, UniverseError> {
    let (left, top) = settings.grid.top_left();
    Universe::new(Pattern::from_raster(board.clone()).translated(left, top), settings)
}

fn board_of(universe: &Universe) -> Bitmap {
    whole_grid(&universe.pattern(), universe.settings())
}

fn whole_grid(pattern: &Pattern, Settings { grid, rule, .. }: &Settings) -> Bitmap {
    let ((left, top), (width, height)) = (grid.top_left(), grid.size().expect("it is bounded"));
    pattern.window(left, top, width, height).with_planes(rule.planes())
}
