//! What do random soups leave behind?
//!
//! The `incubator` finishes nearly every soup of a rule like Life. It hands the others over as
//! cells, and they are finished as `identify` would. Both ways are exact, and what becomes of a
//! soup depends on nothing but the soup.

mod incubator;
mod ships;
mod sieve;
mod tally;

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use incubator::{Incubator, Remains};
pub use tally::{Census, Tally};

use super::AnalysisError;
use super::crew::{self, Tick};
use super::identify::{Kind, fate};
use super::objects::{Ash, Catalogue, Cell, Law};
use crate::format::census_soup;
use crate::{EngineChoice, Grid, Order, Pattern, Settings, Universe, UniverseError};

/// A soup is given up on after this many generations outside a dish, or with this many cells.
const MOST_GENERATIONS: u64 = 100_000;
const MOST_CELLS: u64 = 20_000;
/// Cells that leave a dish are mostly ash already, if there are no more than this.
const FEW_CELLS: usize = 2_000;

/// Counts what the 16×16 soups of a seed with these indices leave behind, on every core.
///
/// `watch` is told the soups counted so far. If it breaks, the result holds those.
///
/// ```
/// use std::ops::ControlFlow::Continue;
///
/// let census = zife::analysis::census(&Default::default(), "test", 0..100, &mut |_| Continue(()))?;
/// assert_eq!(census.objects[2].name(), Some("beehive"));
/// # Ok::<(), zife::analysis::AnalysisError>(())
/// ```
pub fn census(
    settings: &Settings,
    seed: &str,
    soups: Range<u64>,
    watch: &mut dyn FnMut(u64) -> ControlFlow<()>,
) -> Result<Census, AnalysisError> {
    let is_plain = settings.grid == Grid::PLANE && settings.order == Order::Sync;
    let law = Law::new(&settings.rule).filter(|law| law.rule().states() == 2 && is_plain);
    let law = law.ok_or(AnalysisError::CensusModel)?;
    Universe::new(Pattern::default(), settings.clone())?;
    let next = AtomicU64::new(soups.start);
    let take = || next.fetch_update(Relaxed, Relaxed, |at| (at < soups.end).then(|| at + 1)).ok();
    let worth = soups.end.saturating_sub(soups.start).div_ceil(16).try_into().unwrap_or(usize::MAX);
    let searches = crew::together(settings.thread_limit().min(worth), watch, |tick| {
        let (threads, engine) = (NonZeroUsize::new(1), EngineChoice::Tiles);
        let settings = Settings { threads, engine, ..settings.clone() };
        let mut search =
            Search { settings, tick, tallies: Vec::new(), dropped: Vec::new(), is_stopped: false };
        search.run(Catalogue::new(law.clone()), || take().map(|at| (at, census_soup(seed, at))));
        (search.tallies, search.dropped)
    });
    let (tallies, dropped): (Vec<_>, Vec<_>) = searches.into_iter().unzip();
    let mut dropped = dropped.concat();
    dropped.sort_unstable();
    let starts = [soups.start].into_iter().chain(dropped.iter().map(|index| index + 1));
    let ends = dropped.iter().copied().chain([next.into_inner()]);
    let ranges = starts.zip(ends).map(|(start, end)| start..end).collect();
    let (rule, seed) = (settings.rule.clone(), seed.into());
    Census::merge([Census { rule, seed, ranges, objects: tallies.concat() }])
}

/// Part number `part`, from 0, of a range that is cut into `parts` nearly equal ones.
pub fn shard(whole: Range<u64>, part: u64, parts: NonZeroU64) -> Range<u64> {
    let (length, parts) = (u128::from(whole.end.saturating_sub(whole.start)), parts.get().into());
    let cut = |part: u128| whole.start + (length * part.min(parts) / parts) as u64;
    cut(part.into())..cut(u128::from(part) + 1)
}

/// One thread's share of a census.
struct Search<'a> {
    settings: Settings,
    tick: Tick<'a>,
    /// By the catalogue's numbers.
    tallies: Vec<Tally>,
    /// The soups that a stop cut short.
    dropped: Vec<u64>,
    is_stopped: bool,
}

impl Search<'_> {
    fn run(&mut self, mut catalogue: Catalogue, soups: impl Fn() -> Option<(u64, [u16; 16])>) {
        if self.settings.rule.range() == 1 {
            let mut incubator = Incubator::new(&self.settings);
            while incubator.fill(|| if self.is_stopped { None } else { soups() }) {
                incubator.run(&mut catalogue, |soup, remains, catalogue| match remains {
                    Remains::Objects(objects) => self.count(soup, objects, catalogue),
                    Remains::Cells(cells) => self.finish(soup, &cells, catalogue),
                });
            }
        }
        while !self.is_stopped
            && let Some((soup, rows)) = soups()
        {
            let live = (0..256).filter(|&cell| rows[cell as usize / 16] >> (cell % 16) & 1 == 1);
            let cells = live.map(|cell| Cell { x: cell % 16, y: cell / 16, state: 1 });
            self.finish(soup, &cells.collect::<Vec<_>>(), &mut catalogue);
        }
    }

    fn count(&mut self, soup: u64, objects: &[usize], catalogue: &Catalogue) {
        for &object in objects {
            while self.tallies.len() <= object {
                let apgcode = catalogue.code(self.tallies.len()).into();
                self.tallies.push(Tally { apgcode, ..Tally::default() });
            }
            self.tallies[object].add(soup);
        }
        self.is_stopped |= (self.tick)(1).is_break();
    }

    fn finish(&mut self, soup: u64, cells: &[Cell], catalogue: &mut Catalogue) {
        let is_small = cells.len() <= FEW_CELLS && self.settings.rule.range() == 1;
        let mut horizons = [4, 16].into_iter().filter(|_| is_small);
        let mut objects = Vec::new();
        match horizons.find_map(|horizon| Ash::of(&mut catalogue.law, cells, horizon).ok()) {
            Some(ash) => catalogue.look_up_all(&ash, &mut objects),
            None => match self.run_on(cells) {
                Some(codes) => {
                    for (code, count) in codes {
                        objects.extend(vec![catalogue.number(code); count as usize]);
                    }
                }
                None => {
                    self.is_stopped = true;
                    return self.dropped.push(soup);
                }
            },
        }
        self.count(soup, &objects, catalogue);
    }

    /// The codes and counts of what some cells become, unless the search is stopped first.
    fn run_on(&mut self, cells: &[Cell]) -> Option<Vec<(String, u64)>> {
        let pattern = Pattern::from_cells(cells.iter().map(|it| (it.x.into(), it.y.into(), 1)));
        let identity = Universe::new(pattern, self.settings.clone()).and_then(|universe| {
            fate(universe, MOST_GENERATIONS, MOST_CELLS, &mut |_| (self.tick)(0))
        });
        let code = match identity {
            Err(UniverseError::Cancelled) => return None,
            Err(_) => tally::EXPLODES.into(),
            Ok(identity) => match (identity.kind, identity.period) {
                (Kind::Grows, Some(period)) => format!("{}{period}", tally::GROWS),
                (Kind::Unknown, _) if identity.generations < MOST_GENERATIONS => {
                    tally::EXPLODES.into()
                }
                (kind, _) if kind == Kind::Dies || !identity.objects.is_empty() => {
                    return Some(identity.objects);
                }
                _ => tally::NEVER_SETTLES.into(),
            },
        };
        Some(vec![(code, 1)])
    }
}
