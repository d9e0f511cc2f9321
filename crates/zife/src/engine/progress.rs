//! How far one call to advance has come, and whether it may go on.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::UniverseError;

/// Asks whether to go on, during work that advances nothing.
pub(crate) type Poll<'a> = &'a mut dyn FnMut() -> Result<(), UniverseError>;

/// The blocks of 64×64 cells that an engine loads in a few milliseconds.
pub(crate) const BLOCKS_PER_POLL: u64 = 1024;

/// A universe's generation count during one call to advance.
pub(crate) struct Progress<'a> {
    generation: &'a mut BigUint,
    left: BigUint,
    watch: &'a mut dyn FnMut(&BigUint) -> ControlFlow<()>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(
        generation: &'a mut BigUint,
        generations: BigUint,
        watch: &'a mut dyn FnMut(&BigUint) -> ControlFlow<()>,
    ) -> Self {
        Self { generation, left: generations, watch }
    }

    /// The generation of the engine's cells.
    pub(crate) fn generation(&self) -> &BigUint {
        self.generation
    }

    /// The generation modulo 2^64, which random orders draw from.
    pub(crate) fn generation_u64(&self) -> u64 {
        self.generation.iter_u64_digits().next().unwrap_or(0)
    }

    /// The generations still to go.
    pub(crate) fn left(&self) -> &BigUint {
        &self.left
    }

    /// The generations still to go, or `u64::MAX` if there are more.
    pub(crate) fn left_u64(&self) -> u64 {
        self.left.to_u64().unwrap_or(u64::MAX)
    }

    pub(crate) fn is_done(&self) -> bool {
        self.left.is_zero()
    }

    /// Records that the cells have advanced, and asks whether to go on if there is more to do.
    pub(crate) fn advanced(
        &mut self,
        generations: impl Into<BigUint>,
    ) -> Result<(), UniverseError> {
        let generations = generations.into();
        self.left -= &generations;
        *self.generation += generations;
        if self.is_done() { Ok(()) } else { self.poll() }
    }

    /// Asks whether to go on, in the middle of a long step.
    pub(crate) fn poll(&mut self) -> Result<(), UniverseError> {
        match (self.watch)(self.generation) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(UniverseError::Cancelled),
        }
    }

    /// Runs `work`, which stops early and without an error once `is_due` says so of a generation.
    pub(crate) fn until(
        &mut self,
        is_due: &mut dyn FnMut(&BigUint) -> bool,
        work: impl FnOnce(&mut Progress) -> Result<(), UniverseError>,
    ) -> Result<(), UniverseError> {
        let mut is_cancelled = false;
        let mut watch = |generation: &BigUint| {
            is_cancelled |= (self.watch)(generation).is_break();
            if is_cancelled || is_due(generation) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let mut part = Progress::new(self.generation, std::mem::take(&mut self.left), &mut watch);
        let result = work(&mut part);
        self.left = part.left;
        match result {
            Err(UniverseError::Cancelled) if !is_cancelled => Ok(()),
            result => result,
        }
    }

    /// Runs `work` on just the first of the generations that are left.
    pub(crate) fn first(
        &mut self,
        generations: BigUint,
        work: impl FnOnce(&mut Progress) -> Result<(), UniverseError>,
    ) -> Result<(), UniverseError> {
        self.left -= &generations;
        let mut part = Progress::new(self.generation, generations, self.watch);
        let result = work(&mut part);
        self.left += part.left;
        result
    }

    /// The error for cells that no longer fit in `limit` bytes.
    pub(crate) fn out_of_memory(&self, limit: u64) -> UniverseError {
        UniverseError::OutOfMemory { generation: self.generation.clone(), limit }
    }
}
