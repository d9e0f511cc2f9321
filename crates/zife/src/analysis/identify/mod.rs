//! What is this pattern?

mod identity;
mod search;
mod snapshot;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

pub use identity::{Identity, Kind, Trend};
use search::Search;

use super::AnalysisError;
use super::objects::listed;
use crate::rule::States;
use crate::{Order, Pattern, Rule, Settings, Universe, UniverseError};

/// The generations that are run by default, or the cells summed over them if those come first.
/// A longer range makes each cell count for more.
const USUAL_GENERATIONS: u64 = 1_000_000;
const USUAL_CELLS: u64 = 1 << 32;

/// When to give up on a pattern. By default the answer does not depend on the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// The most generations to run. By default a million, or fewer for a large pattern.
    pub generations: Option<u64>,
    /// The longest time to search.
    pub time: Option<Duration>,
}

/// Finds out what a universe's cells do in the end. The universe stays as it is.
///
/// ```
/// use zife::analysis::{Budget, identify};
///
/// let universe = zife::Document::open("r-pentomino", &Default::default())?.to_universe()?;
/// let identity = identify(&universe, Budget::default())?;
/// assert_eq!((identity.settles_at, identity.final_population), (Some(1103), Some(116)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn identify(universe: &Universe, budget: Budget) -> Result<Identity, AnalysisError> {
    identify_watched(universe, budget, &mut |_| ControlFlow::Continue(()))
}

/// As [`identify`], telling `watch` the generations run so far, many times a second.
///
/// If it breaks, the result is [`UniverseError::Cancelled`].
pub fn identify_watched(
    universe: &Universe,
    budget: Budget,
    watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
) -> Result<Identity, AnalysisError> {
    match universe.settings().order {
        Order::Sync | Order::Sweep(_) | Order::ShuffleOnce | Order::Alpha(0.0 | 1.0) => {}
        order => return Err(AnalysisError::RandomOrder(order)),
    }
    let (mut search, began) = (Search::new(without_history(universe)?, watch), Instant::now());
    let usual_cells = USUAL_CELLS / universe.settings().rule.range() as u64;
    let may_go_on = |age, cells| {
        let is_usual = age < USUAL_GENERATIONS && cells < usual_cells;
        budget.generations.map_or(is_usual, |most| age < most)
            && budget.time.is_none_or(|time| began.elapsed() < time)
    };
    Ok(search.run(may_go_on)?)
}

/// The live cells of a History rule under its plain rule: marks and trails change nothing.
fn without_history(universe: &Universe) -> Result<Universe, UniverseError> {
    let (settings, pattern) = (universe.settings(), universe.pattern());
    let only_marks = settings.rule.states == States::History && pattern.highest_state() < 6;
    let Some((cells, (x, y))) = only_marks.then(|| listed(&pattern)).flatten() else {
        return Ok(universe.clone());
    };
    let live = cells.iter().map(|cell| (cell.x, cell.y, cell.state & 1));
    let rule = Rule { states: States::Two, ..settings.rule.clone() };
    Universe::new(Pattern::from_cells(live).translated(x, y), Settings { rule, ..settings.clone() })
}
