//! Many boards that lie one after another in a slice.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::{Cell, StepError, Stepper};
use crate::batch::run_seed;
use crate::crew::{self, Tick, Watch};
use crate::engine::stack::{Plan, Stack, Work};
use crate::engine::threads;
use crate::pattern::{Bitmap, Raster};
use crate::{Settings, UniverseError};

/// Fewer cells, or updates, are done before another thread would have woken.
const WORTH_THREADS: u64 = 1 << 20;
/// From this many boards, and up to this side, a board to each bit of a vector is worth compiling.
const MANY: usize = 64;
const SMALL: usize = 128;

impl Stepper {
    /// Advances boards that each fill the grid row after row, on every core.
    ///
    /// In a random order, board `i` draws from [`run_seed`]`(seed, i)`. `watch` is told the
    /// generations run so far, summed over the boards. After an error, every board is as it was.
    pub fn advance_stack<T: Cell + Send + Sync>(
        &mut self,
        cells: &mut [T],
        generations: u64,
        watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
    ) -> Result<(), StepError> {
        let (width, height) = self.size_for::<T>()?;
        if !cells.len().is_multiple_of(width * height) {
            return Err(StepError::Size(cells.len()));
        }
        let (rule, threads) = (&self.settings.rule, self.settings.thread_limit());
        let is_large = threads > 1 && cells.len() as u64 >= WORTH_THREADS;
        let (pool, size) = (is_large.then(|| threads::pool(threads)).flatten(), width * height);
        let pack = |(index, cells)| {
            let (mut board, states) = (Bitmap::new(width, height, rule.planes()), rule.states());
            let packed = board.set_states(cells, states).map(|()| board);
            packed.map_err(|cell| StepError::State {
                board: Some(index),
                row: cell / width,
                column: cell % width,
                states,
            })
        };
        let boards: Vec<_> = match pool {
            Some(pool) => pool.install(|| cells.par_chunks(size).enumerate().map(pack).collect()),
            None => cells.chunks(size).enumerate().map(pack).collect(),
        };
        let mut boards = boards.into_iter().collect::<Result<Vec<_>, _>>()?;

        self.advance_boards(&mut boards, generations, watch)?;
        self.settings.generation += generations;

        let unpack = |(cells, board): (&mut [T], Bitmap)| board.get_states(cells);
        match pool {
            Some(pool) => pool.install(|| cells.par_chunks_mut(size).zip(boards).for_each(unpack)),
            None => cells.chunks_mut(size).zip(boards).for_each(unpack),
        }
        Ok(())
    }

    /// Each thread takes one batch after another: a stack, or else a board.
    fn advance_boards(
        &mut self,
        boards: &mut [Bitmap],
        generations: u64,
        watch: Watch,
    ) -> Result<(), StepError> {
        let Self { settings, board, plan, crew, .. } = self;
        let (width, height) = board.size();
        let work = Work { boards: boards.len() as u64, generations, looks: 0 };
        let plan =
            (boards.len() >= MANY && width.max(height) <= SMALL && work.suits_stacks(settings))
                .then(|| &*plan.get_or_insert_with(|| Plan::new(settings)));
        let size = plan.map_or(1, |plan| plan.capacity());
        let updates = generations.saturating_mul((boards.len() * width * height) as u64);
        let threads = match updates {
            ..WORTH_THREADS => 1,
            _ => settings.thread_limit().min(boards.len().div_ceil(size)),
        };

        let share = NonZeroUsize::new(settings.thread_limit() / threads);
        crew.retain(|member| member.settings.threads == share);
        while crew.len() < threads {
            let max_memory = Some(settings.memory_limit() / threads as u64);
            crew.push(Self::new(Settings { threads: share, max_memory, ..settings.clone() })?);
        }
        let members = Mutex::new(crew.iter_mut());
        let batches = Mutex::new(boards.chunks_mut(size).zip((0..).step_by(size)));
        let results = crew::together(threads, watch, |tick| {
            let member = next(&members).expect("there is one for each thread");
            while let Some((boards, first)) = next(&batches) {
                let seed = |index| run_seed(settings.seed, index);
                if let Some(plan) = plan {
                    let seeds = (first..).take(boards.len()).map(seed).collect();
                    let mut stack = Stack::new(plan.clone(), boards, seeds, &settings.generation);
                    stack.advance(generations, tick)?;
                    stack.read(boards);
                } else {
                    member.settings.seed = seed(first);
                    member.settings.generation.clone_from(&settings.generation);
                    member.advance_borrowed(&mut boards[0], generations, tick)?;
                }
            }
            Ok(())
        });
        Ok(results.into_iter().collect::<Result<(), UniverseError>>()?)
    }

    fn advance_borrowed(
        &mut self,
        board: &mut Bitmap,
        generations: u64,
        tick: Tick,
    ) -> Result<(), UniverseError> {
        std::mem::swap(Arc::make_mut(&mut self.board), board);
        self.advance_board(generations.into(), &mut |_| tick(0))?;
        std::mem::swap(Arc::make_mut(&mut self.board), board);
        if tick(generations).is_break() { Err(UniverseError::Cancelled) } else { Ok(()) }
    }
}

fn next<T>(items: &Mutex<impl Iterator<Item = T>>) -> Option<T> {
    items.lock().unwrap_or_else(PoisonError::into_inner).next()
}
