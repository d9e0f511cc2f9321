//! Takes steps: shares the awake tiles among threads, in slices that can be cancelled.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Tiles;
use super::cycle::Cycle;
use super::map::TooMany;
use super::visit::{Next, Visitor};
use crate::UniverseError;
use crate::engine::{Progress, threads};

/// How long threads work between two reports of progress, which cost them a pause.
const SLICE: Duration = Duration::from_millis(8);
/// The tiles that a thread visits between two chances to report.
const LOOK: usize = 4096;
/// The fewest tiles that are worth handing to another thread.
const SHARE: usize = 256;

impl Tiles {
    pub(super) fn run(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let step = self.kernel.step();
        loop {
            if let Some(steps) = self.cycle.as_ref().and_then(Cycle::period) {
                progress.advanced(progress.left() - progress.left() % (steps * step as u64))?;
            }
            let most = progress.left_u64().saturating_add(self.ahead as u64) / step as u64;
            if most == 0 || !self.begin_step() {
                let left = progress.left().clone();
                let lowest = left.iter_u32_digits().next().unwrap_or(0) as usize;
                self.ahead = (self.ahead + lowest % step) % step;
                return progress.advanced(left);
            }
            let threads = self.settings.thread_limit();
            let is_large = threads > 1 && self.awake.len() >= 4 * SHARE;
            let (steps, outcome) = match is_large.then(|| threads::pool(threads)).flatten() {
                Some(pool) => pool.install(|| self.take_steps(most, threads, SLICE)),
                None => self.take_steps(most, 1, Duration::ZERO),
            };
            let past = if steps > 0 { std::mem::take(&mut self.ahead) } else { 0 };
            progress.advanced(steps * step as u64 - past as u64)?;
            outcome.map_err(|TooMany| progress.out_of_memory(self.settings.memory_limit()))?;
        }
    }

    /// Begins a step unless one is in progress. There is none to take if everything sleeps.
    fn begin_step(&mut self) -> bool {
        if self.awake.is_empty() {
            self.map.woken.take(&mut self.awake, self.level);
            self.outdate_populations();
        }
        !self.awake.is_empty()
    }

    pub(super) fn outdate_populations(&mut self) {
        if let Ok(Some(populations)) = self.populations.get_mut() {
            populations.outdate(&self.awake);
        }
    }

    /// Works for about some time or until it has taken `most` steps, and returns how many.
    fn take_steps(
        &mut self,
        most: u64,
        threads: usize,
        time: Duration,
    ) -> (u64, Result<(), TooMany>) {
        let (mut start, mut steps, mut unwatched) = (None, 0, 0);
        while steps < most && self.begin_step() {
            let count = (self.awake.len() - self.visited).min(LOOK * threads);
            match self.continue_step(count, threads.min(count / SHARE)) {
                Ok(is_finished) => steps += u64::from(is_finished),
                Err(too_many) => return (steps, Err(too_many)),
            }
            unwatched += count + self.kernel.width();
            if unwatched >= LOOK {
                unwatched = 0;
                if start.get_or_insert_with(Instant::now).elapsed() >= time {
                    break;
                }
            }
        }
        (steps, Ok(()))
    }

    /// Visits some more of the awake tiles, and tells whether that finished the step.
    fn continue_step(&mut self, count: usize, threads: usize) -> Result<bool, TooMany> {
        self.next.reserve(self.map.places.len() * self.map.planes)?;
        self.visit(count, threads);
        if self.visited < self.awake.len() {
            return Ok(false);
        }
        self.finish_step().map(|()| true)
    }

    /// Visits the next awake tiles.
    fn visit(&mut self, count: usize, threads: usize) {
        let (tiles, map, kernel) = (&self.awake[self.visited..][..count], &self.map, &self.kernel);
        self.visited += count;
        if threads < 2 {
            let next = Next { cells: self.next.all_mut(), first: 0 };
            return self.visitors[0].visit(tiles, map, kernel, next);
        }
        if self.visitors.len() < threads {
            self.visitors.resize_with(threads, || Visitor::new(kernel, self.level));
        }
        let mut rest = self.next.all_mut();
        let share = count.div_ceil(threads).next_multiple_of(kernel.width());
        let shares = tiles.chunks(share).zip(&mut self.visitors).rev().map(|(tiles, visitor)| {
            let cells =
                rest.split_off_mut(tiles[0] as usize * map.planes..).expect("tiles are in order");
            (tiles, visitor, Next { cells, first: tiles[0] })
        });
        let shares: Vec<_> = shares.collect();
        shares
            .into_par_iter()
            .for_each(|(tiles, visitor, next)| visitor.visit(tiles, map, kernel, next));
    }

    /// Makes the visited cells the present ones. If it fails, the step can be finished later.
    fn finish_step(&mut self) -> Result<(), TooMany> {
        self.map.woke_around(&self.awake);
        self.visitors.iter_mut().try_for_each(|visitor| self.map.wake_all(&mut visitor.wanted))?;
        self.next.reserve(self.map.places.len() * self.map.planes)?;
        std::mem::swap(&mut self.map.cells, &mut self.next);
        if self.map.len() >= self.crowd {
            self.map.free_empty(self.level);
            self.crowd = crowd(self.map.len());
        }
        self.busy = self.awake.len();
        self.awake.clear();
        self.outdate_populations();
        if let Some(cycle) = &mut self.cycle {
            cycle.watch(&self.map, self.busy);
        }
        self.visited = 0;
        Ok(())
    }
}

/// Empty tiles are freed whenever the number of tiles has grown by half.
pub(super) fn crowd(tiles: usize) -> usize {
    tiles * 3 / 2 + 128
}
