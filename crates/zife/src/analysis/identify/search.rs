//! Runs a pattern a generation at a time, until there is an answer.
//!
//! Its populations only suggest where to look. Every answer is confirmed on the cells: by a
//! snapshot that comes back, by the proof that they are ash, or by the source of their growth.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use num_integer::Integer;

use super::populations::Populations;
use super::snapshot::{Snapshot, listed};
use super::{Identity, Kind, growth};
use crate::analysis::objects::{Ash, Catalogue, Law, Speller, Unsettled};
use crate::{BigUint, Grid, Settings, Universe, UniverseError};

/// The most cells times neighbours times generations to spend on one proof.
const PROOF_WORK: u64 = 1 << 27;

pub(super) struct Search<'a> {
    start: Universe,
    now: Universe,
    pub(super) populations: Populations,
    /// The start, and the latest generation that is a power of two: Brent's method.
    snapshots: Vec<Snapshot>,
    /// Set on the plane, where objects can be told apart.
    law: Option<Law>,
    next_proof: u64,
    /// How often the cells were not ash although the population repeated.
    doubts: u32,
    watch: &'a mut dyn FnMut(u64) -> ControlFlow<()>,
}

impl<'a> Search<'a> {
    pub(super) fn new(start: Universe, watch: &'a mut dyn FnMut(u64) -> ControlFlow<()>) -> Self {
        let Settings { rule, grid, .. } = start.settings();
        let law = Law::new(rule).filter(|_| *grid == Grid::PLANE);
        let (now, populations) = (start.clone(), Populations::new(&start));
        let snapshots = vec![Snapshot::new(&start, 0, populations.last())];
        Self { start, now, populations, snapshots, law, next_proof: 40, doubts: 0, watch }
    }

    pub(super) fn age(&self) -> u64 {
        self.populations.age()
    }

    pub(super) fn run(
        &mut self,
        may_go_on: impl Fn(&Self) -> bool,
    ) -> Result<Identity, UniverseError> {
        let mut found = self.has_died();
        while found.is_none() && may_go_on(self) {
            found = self.step()?;
        }
        Ok(Identity { generations: self.age(), ..found.unwrap_or_default() })
    }

    /// The objects that the cells are, if they are known to have this period.
    pub(super) fn objects_of_period(&mut self, period: u64) -> Vec<(String, u64)> {
        self.ash(period).and_then(Result::ok).map(|ash| self.objects(&ash)).unwrap_or_default()
    }

    fn step(&mut self) -> Result<Option<Identity>, UniverseError> {
        let age = self.age() + 1;
        advance(&mut self.now, 1, &mut || (self.watch)(age))?;
        self.populations.push(&self.now);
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
        if age < self.next_proof {
            return Ok(None);
        }
        // An odd step meets the objects in another phase.
        self.next_proof += (age / 8).max(16) | 1;
        if let Some(identity) = self.is_ash() {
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
            let objects = self.objects_of_period(period);
            self.settled(self.populations.repeats_from(period), objects)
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
        let Some(law) = self.law.as_ref().filter(|law| law.rule().states() == 2) else {
            return Ok(None);
        };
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

    /// The longest horizon at which a proof is affordable.
    fn longest_horizon(&self) -> Option<u64> {
        Some(PROOF_WORK / self.law.as_ref()?.cost() as u64 / self.populations.last())
    }

    fn ash(&mut self, horizon: u64) -> Option<Result<Ash, Unsettled>> {
        self.longest_horizon().filter(|&longest| horizon <= longest)?;
        Some(Ash::of(self.law.as_mut()?, &listed(&self.now.pattern())?.0, horizon as usize))
    }

    fn is_ash(&mut self) -> Option<Identity> {
        let longest = self.longest_horizon()?;
        let period = self.populations.recent_period()?;
        // An object's period may be a multiple of its population's, as a glider's is.
        let hidden = (period.lcm(&4) << self.doubts.min(20)).min(self.age() / 4).min(longest);
        let ash = match self.ash(hidden.max(period))? {
            Ok(ash) => ash,
            Err(unsettled) => {
                self.doubts = if unsettled == Unsettled::Changing { self.doubts + 1 } else { 0 };
                return None;
            }
        };
        let (age, period) = (self.age() as i64, ash.period());
        let from = self.populations.follows_from(|generation| ash.population(generation - age));
        Some(Identity { period, ..self.settled(from, self.objects(&ash)) })
    }

    fn settled(&self, settles_at: u64, objects: Vec<(String, u64)>) -> Identity {
        Identity {
            kind: Kind::Settles,
            settles_at: Some(settles_at),
            final_population: Some(self.populations.at(settles_at)),
            objects,
            ..Identity::default()
        }
    }

    fn objects(&self, ash: &Ash) -> Vec<(String, u64)> {
        let Some(law) = self.law.clone().filter(|law| law.rule().states() == 2) else {
            return Vec::new();
        };
        let (mut catalogue, mut found, mut counts) =
            (Catalogue::new(law), Vec::new(), BTreeMap::new());
        catalogue.look_up_all(ash, &mut found);
        found
            .into_iter()
            .for_each(|object| *counts.entry(catalogue.code(object)).or_insert(0) += 1);
        let mut objects: Vec<_> = counts.into_iter().map(|(code, n)| (code.into(), n)).collect();
        objects.sort_by_key(|&(_, count)| Reverse(count));
        objects
    }

    fn grows(&mut self) -> Result<Option<Identity>, UniverseError> {
        let (age, longest) = (self.age(), self.longest_horizon().unwrap_or(0));
        let (Some(law), Some(step)) = (&mut self.law, self.populations.period_of_growth()) else {
            return Ok(None);
        };
        let (before, mut later) = (self.now.pattern(), self.now.clone());
        // The source's period may be a multiple of the population's.
        for period in (1..=growth::MULTIPLES).map(|times| times * step) {
            advance(&mut later, step, &mut || (self.watch)(age))?;
            if let Some(shift) =
                growth::source_shift(law, &before, &later.pattern(), period, longest)
            {
                return Ok(Some(Identity {
                    kind: Kind::Grows,
                    period: Some(period),
                    displacement: Some(shift.map(i64::from)),
                    growth: (later.population() - self.populations.last()).try_into().ok(),
                    ..Identity::default()
                }));
            }
        }
        Ok(None)
    }
}

/// Advances, and asks `watch` even if that is done in one step.
fn advance(
    universe: &mut Universe,
    generations: u64,
    watch: &mut dyn FnMut() -> ControlFlow<()>,
) -> Result<(), UniverseError> {
    if watch().is_break() {
        return Err(UniverseError::Cancelled);
    }
    universe.advance_watched(generations, &mut |_| watch())
}
