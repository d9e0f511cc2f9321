//! Finishes a soup that the incubator could not, in a universe of its own.

use super::tally::{EXPLODES, GROWS, NEVER_SETTLES};
use crate::analysis::objects::{Ash, Catalogue, Cell, Populations, Prover, Watch, advance, listed};
use crate::{Pattern, Settings, Universe, UniverseError};

/// A soup is given up on at this generation, or with this many cells.
const LAST_GENERATION: u64 = 120_000;
const MOST_CELLS: u64 = 20_000;
/// Of a soup that grows, apgsearch counts what it has left by about this generation.
const GROWN: u64 = 36_000;
/// Cells that leave a dish are mostly ash already, if there are no more than this.
const FEW_CELLS: usize = 2_000;
/// The longest period that is looked for without a hint from the population.
const SHORT: usize = 16;
/// The generations between two populations. Tiles count these without further work.
const STRIDE: u64 = 4;

/// The objects that some cells become. `settings` has the soup's generation.
pub(super) fn finish(
    cells: &[Cell],
    settings: Settings,
    catalogue: &mut Catalogue,
    watch: Watch,
) -> Result<Vec<usize>, UniverseError> {
    let is_worth_a_look = cells.len() <= FEW_CELLS && settings.generation.bits() > 0;
    let horizons = [4, SHORT as u64].into_iter().filter(|_| is_worth_a_look);
    if let Some(ash) = Ash::within(&mut catalogue.law, cells, horizons, watch)? {
        return Ok(catalogue.objects(&ash));
    }
    let first = u64::try_from(&settings.generation).unwrap_or(LAST_GENERATION);
    let pattern = Pattern::from_cells(cells.iter().map(|it| (it.x, it.y, 1)));
    let mut universe = Universe::new(pattern, settings)?;
    let (mut populations, mut prover) =
        (Populations::new(&universe), Prover::new(catalogue.law.clone()));
    for generation in (first + STRIDE..=LAST_GENERATION).step_by(STRIDE as usize) {
        advance(&mut universe, STRIDE, watch)?;
        let is_worth_a_proof = populations.push(&universe);
        if populations.last() > MOST_CELLS {
            return Ok(vec![catalogue.number(EXPLODES.into())]);
        } else if !is_worth_a_proof {
            continue;
        }
        if let Some(period) = populations.recent_period()
            && let Some(ash) = prover.ash(&universe, STRIDE * period, generation - first, watch)?
        {
            return Ok(catalogue.objects(&ash));
        } else if let Some(step) = populations.period_of_growth()
            && let Some(growth) = prover.growth(&universe, STRIDE * step, u64::MAX, watch)?
        {
            advance(&mut universe, GROWN.saturating_sub(generation), watch)?;
            let (cells, _) = listed(&universe.pattern()).unwrap_or_default();
            let debris = Ash::among(&mut catalogue.law, &cells, SHORT);
            let source = catalogue.number(format!("{GROWS}{}", growth.period));
            return Ok([catalogue.objects(&debris), vec![source]].concat());
        }
    }
    Ok(vec![catalogue.number(NEVER_SETTLES.into())])
}
