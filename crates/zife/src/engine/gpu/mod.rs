//! Every cell of a box or torus, on a graphics device.
//!
//! The cells stay on the device, laid out as [`layout`] says. A workgroup loads a tile into its
//! threads' registers, advances it many generations, and stores what its halo has kept right.
//!
//! A device can be lost with all that it holds. So the host keeps the last cells that it saw, from
//! which the processor can find the present ones again.

mod board;
mod device;
mod layout;
mod pipelines;
mod shader;
#[cfg(test)]
mod tests;

use std::sync::{Mutex, MutexGuard, PoisonError};

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use self::board::{Board, Cells, Survey};
use self::device::{Device, Fault};
use self::layout::Layout;
use super::paced::{self, Paced};
use super::{Engine, Progress};
use crate::grid::Surface;
use crate::kernel::Logic;
use crate::pattern::{Bounds, Pattern, Rect};
use crate::rule::Transition;
use crate::{EngineChoice, Order, Settings, UniverseError};

/// Refuses what the engine cannot run, or the device cannot take.
pub(crate) fn check(settings: &Settings) -> Result<(), UniverseError> {
    let Settings { rule, grid, order, .. } = settings;
    let reason = if grid.size().is_none() || !matches!(grid.surface, Surface::Box | Surface::Torus)
    {
        "it needs a box or a plain torus; use --grid box, --grid torus or --engine auto"
    } else if *order != Order::Sync {
        "it runs only the sync order; use --engine auto"
    } else if !matches!(rule.transition, Transition::Nearest(_)) {
        "it runs no Larger than Life rule; use --engine auto"
    } else {
        return Layout::new(settings, &Device::shared()?.limits).map(drop).map_err(refusal);
    };
    Err(refusal(reason.into()))
}

pub(crate) fn start(pattern: &Pattern, settings: &Settings) -> Box<dyn Engine> {
    Box::new(Mutex::new(Gpu::new(pattern, settings)))
}

struct Gpu {
    settings: Settings,
    /// The last cells that the host saw.
    seen: Pattern,
    /// The generations since then.
    ahead: BigUint,
    /// There is none before the first generation, nor after a fault.
    board: Option<Board>,
    /// Whether the board has the present cells, which it lacks after an edit.
    is_loaded: bool,
    /// Whether the memory limit leaves room for a copy to find cycles by.
    may_copy: bool,
    pace: u64,
}

impl Gpu {
    fn new(pattern: &Pattern, settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            seen: pattern.clone(),
            ahead: BigUint::ZERO,
            board: None,
            is_loaded: false,
            may_copy: false,
            pace: 1,
        }
    }

    fn make_board(&mut self, device: Device, generation: &BigUint) -> Result<(), UniverseError> {
        let Transition::Nearest(table) = &self.settings.rule.transition else {
            unreachable!("the rule was checked")
        };
        let layout = Layout::new(&self.settings, &device.limits).map_err(refusal)?;
        let limit = self.settings.memory_limit();
        let copies = limit / (layout.bands * layout.band_bytes()) as u64;
        // Two copies are on the device, and the host may ask for a third.
        if copies < 3 {
            return Err(UniverseError::OutOfMemory { generation: generation.clone(), limit });
        }
        let logic = Logic::new(table, self.settings.rule.states, device.gates);
        self.board = Some(Board::new(device, layout, &logic)?);
        (self.is_loaded, self.may_copy) = (false, copies > 3);
        Ok(())
    }

    fn load(&mut self) -> Result<(), Fault> {
        let (pattern, (left, top)) = (self.pattern(), self.settings.grid.top_left());
        let window =
            |rows: Rect| pattern.window(left, top + rows.y as i64, rows.width, rows.height);
        self.on_board(|board| board.load(window))?;
        self.is_loaded = true;
        Ok(())
    }

    /// After a fault, the board's cells are not to be trusted.
    fn on_board<T>(
        &mut self,
        work: impl FnOnce(&mut Board) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let result = work(self.board.as_mut().expect("the board was made"));
        if result.is_err() {
            (self.board, self.is_loaded) = (None, false);
        }
        result
    }

    /// What the device says of the present cells, if it has them.
    fn ask<T>(&mut self, question: impl FnOnce(&mut Board) -> Result<T, Fault>) -> Option<T> {
        self.is_loaded.then(|| self.on_board(question).ok()).flatten()
    }

    fn survey(&mut self) -> Option<Survey> {
        self.ask(|board| board.survey(None))
    }

    fn pattern(&mut self) -> Pattern {
        if !self.ahead.is_zero() {
            let (left, top) = self.settings.grid.top_left();
            self.seen = match self.ask(Board::unload) {
                Some(bitmap) => Pattern::from_raster(bitmap).translated(left, top),
                None => self.recompute(),
            };
            self.ahead = BigUint::ZERO;
        }
        self.seen.clone()
    }

    /// Finds the cells that a fault has taken.
    fn recompute(&self) -> Pattern {
        let (engine, max_memory) = (EngineChoice::Dense, Some(u64::MAX));
        let settings = Settings { engine, max_memory, ..self.settings.clone() };
        let mut dense =
            super::choice::start(&self.seen, &settings, &mut || Ok(())).expect("it runs any board");
        let (mut generation, mut watch) = (BigUint::ZERO, |_: &_| ControlFlow::Continue(()));
        let mut progress = Progress::new(&mut generation, self.ahead.clone(), &mut watch);
        dense.advance(&mut progress).expect("it has no limit and never stops");
        dense.pattern()
    }
}

impl Paced for Gpu {
    /// Each look waits for the device, so they are far apart.
    const STRIDE: u64 = 16 * paced::PERIODS;

    type Saved = Cells;

    fn step(&mut self, most: u64, _: &mut Progress) -> Result<u64, UniverseError> {
        let done = self.on_board(|board| board.step(most))?;
        self.ahead += done;
        Ok(done)
    }

    fn pace(&mut self) -> &mut u64 {
        &mut self.pace
    }

    fn save(&mut self) -> Option<Cells> {
        self.board.as_ref().filter(|_| self.may_copy)?.copy().ok()
    }

    fn equals(&mut self, saved: &Cells) -> Result<bool, UniverseError> {
        Ok(self.on_board(|board| board.survey(Some(saved)))?.count == 0)
    }
}

impl Engine for Mutex<Gpu> {
    fn choice(&self) -> EngineChoice {
        EngineChoice::Gpu
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let mut gpu = lock(self);
        if gpu.board.is_none() {
            gpu.make_board(Device::shared()?, progress.generation())?;
        }
        if !gpu.is_loaded {
            gpu.load()?;
        }
        paced::advance(&mut *gpu, progress)
    }

    fn pattern(&self) -> Pattern {
        lock(self).pattern()
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        let mut gpu = lock(self);
        gpu.pattern();
        gpu.seen.set_cell(x.clone(), y.clone(), state);
        gpu.is_loaded = false;
        Ok(())
    }

    fn restart(&mut self, pattern: &Pattern, _: &Settings) -> bool {
        let mut gpu = lock(self);
        (gpu.seen, gpu.ahead, gpu.is_loaded) = (pattern.clone(), BigUint::ZERO, false);
        true
    }

    fn population(&self) -> BigUint {
        let mut gpu = lock(self);
        gpu.survey().map_or_else(|| gpu.pattern().population(), |survey| survey.count.into())
    }

    fn bounds(&self) -> Option<Bounds> {
        let mut gpu = lock(self);
        let Some(survey) = gpu.survey() else { return gpu.pattern().bounds() };
        let (bounds, (left, top)) = (Bounds::from(survey.bounds?), gpu.settings.grid.top_left());
        Some(Bounds { x: bounds.x + left, y: bounds.y + top, ..bounds })
    }
}

fn lock(gpu: &Mutex<Gpu>) -> MutexGuard<'_, Gpu> {
    gpu.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refusal(reason: String) -> UniverseError {
    UniverseError::Engine { engine: EngineChoice::Gpu, reason }
}

impl From<Fault> for UniverseError {
    fn from(fault: Fault) -> Self {
        refusal(fault.to_string())
    }
}
