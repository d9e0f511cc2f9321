//! Advancing under watch: the progress bar, the time limit, signals and checkpoints.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use num_traits::ToPrimitive;
use zife::format::Notes;
use zife::{BigUint, Document, Format, Universe, UniverseError};

use super::save::Checkpoint;
use crate::interrupt;
use crate::progress::Progress;

/// Why a run was told to stop early.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("interrupted")]
    Interrupted,
    #[error("the time limit was reached")]
    TimeLimit,
}

pub struct Runner {
    universe: Universe,
    notes: Notes,
    start: BigUint,
    progress: Progress,
    deadline: Option<Instant>,
    checkpoint: Option<Checkpoint>,
    time_advancing: Duration,
}

impl Runner {
    pub fn new(
        universe: Universe,
        notes: Notes,
        end: &BigUint,
        time_limit: Option<Duration>,
        checkpoint: Option<Checkpoint>,
    ) -> Self {
        let start = universe.generation().clone();
        let progress = Progress::new(distance(&start, end), "generations");
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let time_advancing = Duration::ZERO;
        Self { universe, notes, start, progress, deadline, checkpoint, time_advancing }
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    pub fn document(&self) -> Document {
        Document::of(&self.universe, self.notes.clone(), Format::default())
    }

    pub fn checkpoint(&self) -> Option<&Checkpoint> {
        self.checkpoint.as_ref()
    }

    pub fn time_advancing(&self) -> Duration {
        self.time_advancing
    }

    pub fn hide_progress(&mut self) {
        self.progress.hide();
    }

    pub fn advance_to(&mut self, end: &BigUint) -> Result<()> {
        while self.universe.generation() < end {
            let from = self.universe.generation().clone();
            self.progress.update(distance(&self.start, &from));
            if let Some(stop) = stop(self.deadline) {
                return Err(stop.into());
            }
            if from > self.start && self.checkpoint.as_ref().is_some_and(Checkpoint::is_due) {
                let (document, engine) = (self.document(), self.universe.engine());
                self.checkpoint.as_mut().expect("it is due").save(&document, engine)?;
            }
            let mut watch = |generation: &BigUint| {
                self.progress.update(distance(&self.start, generation));
                // Breaking off a step with nothing new to save might never let it finish.
                let due = self.checkpoint.as_ref().is_some_and(Checkpoint::is_due);
                match stop(self.deadline).is_some() || due && *generation > from {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            };
            let began = Instant::now();
            let result = self.universe.advance_watched(end - &from, &mut watch);
            self.time_advancing += began.elapsed();
            if result != Err(UniverseError::Cancelled) {
                result?;
            }
        }
        Ok(())
    }
}

fn stop(deadline: Option<Instant>) -> Option<Stop> {
    if interrupt::is_requested() {
        return Some(Stop::Interrupted);
    }
    deadline.filter(|&deadline| Instant::now() >= deadline).map(|_| Stop::TimeLimit)
}

fn distance(from: &BigUint, to: &BigUint) -> f64 {
    (to - from).to_f64().unwrap_or(f64::INFINITY)
}
