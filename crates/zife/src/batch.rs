//! Many boards of one size and one model: in stacks where that pays, else a universe each.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::crew::Tick;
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
        Ok(Self { plan: work.suits_stacks(&settings).then(|| Plan::new(&settings)), settings })
    }

    /// The most boards in a batch.
    pub(crate) fn size(&self) -> usize {
        self.plan.as_ref().map_or(1, |plan| plan.capacity())
    }

    /// A batch of the patterns that some seeds give.
    pub(crate) fn start_from(
        &self,
        seeds: Vec<u64>,
        pattern: impl Fn(u64) -> Pattern,
    ) -> Result<Batch, UniverseError> {
        let Some(plan) = &self.plan else {
            let settings = Settings { seed: seeds[0], ..self.settings.clone() };
            return Ok(Batch::Alone(Universe::new(pattern(seeds[0]), settings)?, None));
        };
        let boards: Vec<_> =
            seeds.iter().map(|&seed| whole_grid(&pattern(seed), &self.settings)).collect();
        Ok(Batch::Stacked(Stack::new(plan.clone(), &boards, seeds, &self.settings.generation)))
    }
}

/// Boards that advance together.
pub(crate) enum Batch {
    Stacked(Stack),
    /// With its board, if that has been read since it last advanced.
    Alone(Universe, Option<Bitmap>),
}

impl Batch {
    /// `tick` is told generations times boards.
    pub(crate) fn advance(&mut self, generations: u64, tick: Tick) -> Result<(), UniverseError> {
        match self {
            Self::Stacked(stack) => stack.advance(generations, tick),
            Self::Alone(..) if generations == 0 => Ok(()),
            Self::Alone(universe, board) => {
                *board = None;
                let mut tell =
                    |done| tick(done).is_continue().then_some(()).ok_or(UniverseError::Cancelled);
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
        let before = match self {
            Self::Stacked(_) => None,
            Self::Alone(universe, board) => board.take().or_else(|| Some(board_of(universe))),
        };
        self.advance(1, tick)?;
        Ok(match self {
            Self::Stacked(stack) => stack.changes(),
            Self::Alone(universe, board) => {
                let after = board.insert(board_of(universe));
                before.iter().map(|before| before.differences(after)).collect()
            }
        })
    }

    pub(crate) fn populations(&self) -> Vec<u64> {
        match self {
            Self::Stacked(stack) => stack.populations(),
            Self::Alone(universe, _) => vec![universe.population().try_into().unwrap_or(u64::MAX)],
        }
    }
}

fn board_of(universe: &Universe) -> Bitmap {
    whole_grid(&universe.pattern(), universe.settings())
}

fn whole_grid(pattern: &Pattern, Settings { grid, rule, .. }: &Settings) -> Bitmap {
    let ((left, top), (width, height)) = (grid.top_left(), grid.size().expect("it is bounded"));
    pattern.window(left, top, width, height).with_planes(rule.planes())
}
