//! One step, on a thread of its own, so that a slow one never holds up the controls.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use num_traits::ToPrimitive;
use zife::{BigUint, EngineChoice, Order, Settings, Universe, UniverseError};

/// The largest grid that can be stepped a cell at a time.
const MOST_CELLS: usize = 1 << 20;

/// A universe at rest, to be looked at.
#[derive(Clone)]
pub struct Moment {
    pub universe: Universe,
    pub population: BigUint,
    pub engine: EngineChoice,
    /// How many cells of this round have had their turn.
    pub turns: usize,
}

impl Moment {
    pub fn of(universe: &Universe, turns: usize) -> Self {
        let (engine, universe) = (universe.engine(), universe.clone());
        Self { population: universe.population(), universe, engine, turns }
    }
}

/// Whether the cells of a universe take turns, and are few enough to follow.
pub fn has_turns(settings: &Settings) -> bool {
    !matches!(settings.order, Order::Sync | Order::Alpha(_))
        && settings.grid.size().is_some_and(|(width, height)| width * height <= MOST_CELLS)
}

/// The cells of the present round, in turn, where there [are turns](has_turns).
pub fn round(settings: &Settings) -> Vec<(i64, i64)> {
    let ((width, height), (left, top)) =
        (settings.grid.size().expect("it has turns"), settings.grid.top_left());
    let generation = settings.generation.iter_u64_digits().next().unwrap_or(0);
    let cells = settings.order.cells(width, height, settings.seed, generation);
    cells.into_iter().map(|(x, y)| (left + x as i64, top + y as i64)).collect()
}

pub enum Step {
    Generations(BigUint),
    /// Single cells, up to the end of the round.
    Turns(BigUint),
}

/// A step in progress. Dropping it cancels it.
pub struct Job {
    pub began: Instant,
    watched: Arc<Watched>,
    /// The universe with its engine still warm, and its moment.
    outcome: Receiver<Result<(Universe, Moment), UniverseError>>,
}

#[derive(Default)]
struct Watched {
    is_cancelled: AtomicBool,
    generation: Mutex<BigUint>,
}

impl Job {
    pub fn start(mut universe: Universe, turns: usize, step: Step) -> Self {
        let generation = Mutex::new(universe.generation().clone());
        let watched = Arc::new(Watched { generation, ..Watched::default() });
        let ((sender, outcome), shared) = (mpsc::channel(), Arc::clone(&watched));
        thread::spawn(move || {
            let turns = advance(&mut universe, turns, step, &shared);
            let moment = turns.map(|turns| Moment::of(&universe, turns));
            // Nobody is listening if the job was dropped.
            let _ = sender.send(moment.map(|moment| (universe, moment)));
        });
        Self { began: Instant::now(), watched, outcome }
    }

    /// The generation reached so far.
    pub fn generation(&self) -> BigUint {
        self.watched.generation.lock().expect("a copy cannot panic").clone()
    }

    /// Asks it to end, at the generation that it has reached.
    pub fn cancel(&self) {
        self.watched.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn wait(&self, patience: Duration) -> Option<Result<(Universe, Moment)>> {
        match self.outcome.recv_timeout(patience) {
            Ok(outcome) => Some(outcome.map_err(Into::into)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(anyhow!("the engine failed"))),
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Takes a step from so many turns into a round, and returns how far into one it ends.
fn advance(
    universe: &mut Universe,
    turns: usize,
    step: Step,
    watched: &Watched,
) -> Result<usize, UniverseError> {
    let generations = match step {
        Step::Turns(more) => return take_turns(universe, turns, more.to_usize()),
        Step::Generations(generations) if turns == 0 => generations,
        Step::Generations(generations) => {
            take_turns(universe, turns, None)?;
            generations - 1u8
        }
    };
    let result = universe.advance_watched(generations, &mut |generation| {
        watched.generation.lock().expect("a copy cannot panic").clone_from(generation);
        match watched.is_cancelled.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    match result {
        Ok(()) | Err(UniverseError::Cancelled) => Ok(0),
        Err(error) => Err(error),
    }
}

/// Gives some `more` cells their turn, or all that are left of the round.
fn take_turns(
    universe: &mut Universe,
    turns: usize,
    more: Option<usize>,
) -> Result<usize, UniverseError> {
    let settings = universe.settings().clone();
    let cells = round(&settings);
    let end = more.map_or(cells.len(), |more| turns.saturating_add(more).min(cells.len()));
    universe.advance_along(&cells[turns..end], 1u8, &mut |_| ControlFlow::Continue(()))?;
    if end < cells.len() {
        // Part of a round is no generation.
        *universe = Universe::new(universe.pattern(), settings)?;
    }
    Ok(end % cells.len())
}
