//! What do random soups leave behind?
//!
//! The `incubator` finishes nearly every soup of a rule like Life. It hands each other one over
//! as cells, and that `straggler` is finished as `identify` would. Both ways are exact, and what becomes of a
//! soup depends on nothing but the soup.

mod incubator;
mod ships;
mod sieve;
mod straggler;
mod tally;

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use incubator::{Incubator, Remains};
pub use tally::{Census, Tally};

use super::AnalysisError;
use super::objects::{Catalogue, Cell, Law};
use crate::crew::{self, Tick};
use crate::pattern::census_soup;
use crate::{EngineChoice, Grid, Order, Pattern, Settings, Universe, UniverseError};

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
    let law = Law::new(&settings.rule).filter(|law| law.has_codes() && is_plain);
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
                    Remains::Cells(cells, generation) => {
                        self.finish(soup, &cells, generation, catalogue)
                    }
                });
            }
        }
        while !self.is_stopped
            && let Some((soup, rows)) = soups()
        {
            let live = (0..256).filter(|&cell| rows[cell as usize / 16] >> (cell % 16) & 1 == 1);
            let cells = live.map(|cell| Cell { x: cell % 16, y: cell / 16, state: 1 });
            self.finish(soup, &cells.collect::<Vec<_>>(), 0, &mut catalogue);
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

    fn finish(&mut self, soup: u64, cells: &[Cell], generation: usize, catalogue: &mut Catalogue) {
        let settings = Settings { generation: generation.into(), ..self.settings.clone() };
        match straggler::finish(cells, settings, catalogue, &mut || (self.tick)(0)) {
            Ok(objects) => self.count(soup, &objects, catalogue),
            Err(UniverseError::Cancelled) => {
                self.is_stopped = true;
                self.dropped.push(soup);
            }
            Err(_) => self.count(soup, &[catalogue.number(tally::EXPLODES.into())], catalogue),
        }
    }
}
