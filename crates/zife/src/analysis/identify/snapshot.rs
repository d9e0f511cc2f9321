//! A generation's cells, kept to see whether they come back.

use num_traits::ToPrimitive;

use crate::analysis::objects::listed;
use crate::rule::Transition;
use crate::{Bounds, Pattern, Settings, Universe};

pub(super) struct Snapshot {
    pub(super) age: u64,
    population: u64,
    pattern: Pattern,
    pub(super) bounds: Option<Bounds>,
    is_odd: bool,
}

impl Snapshot {
    pub(super) fn new(universe: &Universe, age: u64, population: u64) -> Self {
        let (pattern, is_odd) = (universe.pattern(), universe.generation().bit(0));
        Self { age, population, bounds: pattern.bounds(), pattern, is_odd }
    }

    /// How far the cells have moved, if they are the same. A bounded axis allows no move.
    pub(super) fn shift_to(&self, universe: &Universe, population: u64) -> Option<[i64; 2]> {
        let settings = universe.settings();
        if population != self.population
            || self.is_odd != universe.generation().bit(0) && background_blinks(settings)
        {
            return None;
        }
        let (old, new) = match (&self.bounds, universe.bounds()) {
            (Some(old), Some(new)) => (old, new),
            (old, new) => return (*old == new).then_some([0, 0]),
        };
        let shift = [(&new.x - &old.x).to_i64()?, (&new.y - &old.y).to_i64()?];
        let is_allowed = |moved, side: Option<_>| moved == 0 || side.is_none();
        let is_same = (&old.width, &old.height) == (&new.width, &new.height)
            && is_allowed(shift[0], settings.grid.width())
            && is_allowed(shift[1], settings.grid.height())
            && self.has_cells(&universe.pattern(), shift);
        is_same.then_some(shift)
    }

    /// Lists are quicker to make than trees, which have no limit.
    fn has_cells(&self, pattern: &Pattern, [x, y]: [i64; 2]) -> bool {
        match listed(&self.pattern).zip(listed(pattern)) {
            Some((old, new)) => old.0 == new.0,
            None => self.pattern.clone().translated(x, y) == *pattern,
        }
    }
}

fn background_blinks(Settings { rule, grid, .. }: &Settings) -> bool {
    let stays_full = matches!(&rule.transition, Transition::Nearest(table) if table.lives(511));
    rule.has_b0() && grid.size().is_none() && !stays_full
}
