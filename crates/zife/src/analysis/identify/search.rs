//! Runs a pattern a generation at a time, until there is an answer.
//!
//! Its populations only suggest where to look. Every answer is confirmed on the cells: by a
//! snapshot that comes back, by the proof that they are ash, or by the source of their growth.
//! The one exception says so: it has a [`Trend`].

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::snapshot::Snapshot;
use super::{Identity, Kind, Trend};
use crate::analysis::objects::{
    Ash, Catalogue, Growth, Law, Populations, Prover, Speller, advance, listed,
};
use crate::{BigUint, Grid, Settings, Universe, UniverseError};

/// A trend must last this long, and long enough for light to cross the first cells so often.
const TREND_AGE: u64 = 1024;
const TREND_CROSSINGS: u64 = 8;

pub(super) struct Search<'a> {
    start: Universe,
    now: Universe,
    populations: Populations,
    /// The start, and the latest generation that is a power of two: Brent's method.
    snapshots: Vec<Snapshot>,
    /// Set on the plane, where objects can be told apart.
    prover: Option<Prover>,
    watch: &'a mut dyn FnMut(u64) -> ControlFlow<()>,
}

impl<'a> Search<'a> {
    pub(super) fn new(start: Universe, watch: &'a mut dyn FnMut(u64) -> ControlFlow<()>) -> Self {
        let Settings { rule, grid, .. } = start.settings();
        let prover = Law::new(rule).filter(|_| *grid == Grid::PLANE).map(Prover::new);
        let (now, populations) = (start.clone(), Populations::new(&start));
        let snapshots = vec![Snapshot::new(&start, 0, populations.last())];
        Self { start, now, populations, snapshots, prover, watch }
    }

    fn age(&self) -> u64 {
        self.populations.age()
    }

    pub(super) fn run(
        &mut self,
        may_go_on: impl Fn(u64, u64) -> bool,
    ) -> Result<Identity, UniverseError> {
        let mut found = self.has_died();
        while found.is_none() && may_go_on(self.age(), self.populations.cells) {
            found = self.step()?;
        }
        let found = found.or_else(|| self.trend(Trend::Linear));
        Ok(Identity { generations: self.age(), ..found.unwrap_or_default() })
    }

    fn step(&mut self) -> Result<Option<Identity>, UniverseError> {
        let age = self.age() + 1;
        advance(&mut self.now, 1, &mut || (self.watch)(age))?;
        let is_worth_a_proof = self.populations.push(&self.now);
        let population = self.populations.last();
        if let Some(identity) = self.has_died() {
            return Ok(Some(identity));
        }
        let returned = |old: &Snapshot| Some((old.age, old.shift_to(&self.now, population)?));
        if let Some((since, shift)) = self.snapshots.iter().find_map(returned) {
            return self.in_cycle(since, shift).map(Some);
        }
        if age.is_power_of_two() {
            self.snapshots.truncate(1);
            self.snapshots.push(Snapshot::new(&self.now, age, population));
        }
        if !is_worth_a_proof {
            return Ok(None);
        } else if let Some(identity) = self.trend(Trend::Quadratic) {
            return Ok(Some(identity));
        } else if !self.prover.as_ref().is_some_and(|it| it.can_afford(self.populations.cells)) {
            return Ok(None);
        } else if let Some(identity) = self.is_ash()? {
            return Ok(Some(identity));
        }
        self.grows()
    }

    fn has_died(&self) -> Option<Identity> {
        let Settings { rule, grid, .. } = self.start.settings();
        let comes_back = rule.has_b0() && grid.size().is_some();
        (self.populations.last() == 0 && !comes_back).then(|| Identity {
            kind: Kind::Dies,
            settles_at: Some(self.age()),
            final_population: Some(0),
            ..Identity::default()
        })
    }

    /// The cells are those of generation `since` again.
    fn in_cycle(&mut self, since: u64, shift: [i64; 2]) -> Result<Identity, UniverseError> {
        let period = self.age() - since;
        let is_bounded = self.start.settings().grid.size().is_some();
        let mut identity = if since == 0 {
            let kind = match period {
                _ if shift != [0, 0] => Kind::Spaceship,
                1 => Kind::StillLife,
                _ => Kind::Oscillator,
            };
            Identity { kind, apgcode: self.apgcode(period, shift != [0, 0])?, ..Default::default() }
        } else {
            let age = self.age();
            let ash = match &mut self.prover {
                Some(prover) => prover.ash_within(&self.now, period, &mut || (self.watch)(age))?,
                None => None,
            };
            self.settled(self.populations.repeats_from(period), ash)
        };
        if is_bounded {
            identity.cycle_start =
                Some(self.cycle_start(identity.settles_at.unwrap_or(0), since, period)?);
        }
        Ok(Identity { period: Some(period), displacement: Some(shift), ..identity })
    }

    /// The first generation from `first` to `last` whose cells come back, as those of `last` do.
    fn cycle_start(&mut self, first: u64, last: u64, period: u64) -> Result<u64, UniverseError> {
        if first == last {
            return Ok(first);
        }
        let (age, mut early, mut late) = (self.age(), self.start.clone(), self.start.clone());
        let watch = &mut || (self.watch)(age);
        advance(&mut early, first, watch)?;
        advance(&mut late, first + period, watch)?;
        for generation in first..last {
            if Snapshot::new(&early, 0, 0).shift_to(&late, 0).is_some() {
                return Ok(generation);
            }
            advance(&mut early, 1, watch)?;
            advance(&mut late, 1, watch)?;
        }
        Ok(last)
    }

    fn apgcode(&mut self, period: u64, moves: bool) -> Result<Option<String>, UniverseError> {
        let Some(law) = self.law_with_codes() else { return Ok(None) };
        let (speller, age, mut best) = (Speller::new(law.rule()), self.age(), None);
        for _ in 0..period {
            let size = |side: BigUint| side.try_into().unwrap_or(u32::MAX) as usize;
            let fits =
                self.now.bounds().is_some_and(|it| Speller::fits([it.width, it.height].map(size)));
            if let Some((cells, _)) = fits.then(|| listed(&self.now.pattern())).flatten() {
                best = speller.improve(best, &cells);
            }
            advance(&mut self.now, 1, &mut || (self.watch)(age))?;
        }
        Ok(Some(Speller::code(best, period, moves, self.populations.last())))
    }

    fn law_with_codes(&self) -> Option<&Law> {
        self.prover.as_ref().map(|prover| &prover.law).filter(|law| law.has_codes())
    }

    fn is_ash(&mut self) -> Result<Option<Identity>, UniverseError> {
        let age = self.age();
        let Some(prover) = &mut self.prover else { return Ok(None) };
        let Some(period) = self.populations.recent_period() else { return Ok(None) };
        let ash = prover.ash(&self.now, period, age, &mut || (self.watch)(age))?;
        Ok(ash.map(|ash| {
            let from = self.populations.follows_from(|it| ash.population(it - age as i64));
            Identity { period: ash.period(), ..self.settled(from, Some(ash)) }
        }))
    }

    fn settled(&self, settles_at: u64, ash: Option<Ash>) -> Identity {
        let objects = self.law_with_codes().zip(ash).map(|(law, ash)| objects(law.clone(), &ash));
        Identity {
            kind: Kind::Settles,
            settles_at: Some(settles_at),
            final_population: Some(self.populations.at(settles_at)),
            objects: objects.unwrap_or_default(),
            ..Identity::default()
        }
    }

    fn grows(&mut self) -> Result<Option<Identity>, UniverseError> {
        let age = self.age();
        let Some(prover) = &mut self.prover else { return Ok(None) };
        let Some(step) = self.populations.period_of_growth() else { return Ok(None) };
        let growth =
            prover.growth(&self.now, step, self.populations.cells, &mut || (self.watch)(age))?;
        Ok(growth.map(|Growth { period, shift, gain }| Identity {
            kind: Kind::Grows,
            period: Some(period),
            displacement: Some(shift),
            growth: Some(gain),
            ..Identity::default()
        }))
    }

    /// Growth that only the populations show.
    fn trend(&self, trend: Trend) -> Option<Identity> {
        let (age, first) = (self.age(), self.snapshots[0].bounds.as_ref()?);
        let crossing = (&first.width).max(&first.height);
        let is_bounded = self.start.settings().grid.size().is_some();
        if is_bounded || age < TREND_AGE || crossing * TREND_CROSSINGS > age.into() {
            return None;
        }
        let period = match trend {
            Trend::Linear => self.populations.period_of_growth()?,
            Trend::Quadratic => self.populations.period_of_acceleration()?,
        };
        let gain = || self.populations.last() - self.populations.at(age - period);
        Some(Identity {
            kind: Kind::Grows,
            period: Some(period),
            growth: (trend == Trend::Linear).then(gain),
            trend: Some(trend),
            ..Identity::default()
        })
    }
}

fn objects(law: Law, ash: &Ash) -> Vec<(String, u64)> {
    let (mut catalogue, mut counts) = (Catalogue::new(law), BTreeMap::new());
    for object in catalogue.objects(ash) {
        *counts.entry(catalogue.code(object)).or_insert(0) += 1;
    }
    let mut objects: Vec<_> = counts.into_iter().map(|(code, n)| (code.into(), n)).collect();
    objects.sort_by_key(|&(_, count)| Reverse(count));
    objects
}
