//! The proof that a pattern has settled: it is made of objects that repeat and never meet.

use std::ops::ControlFlow;

use hashbrown::HashMap;
use num_integer::Integer;

use super::Watch;
use super::cells::{Cell, Extent, clusters};
use super::law::Law;
use super::orbit::{Orbit, Track};
use crate::UniverseError;

/// Objects that go on for ever as each would alone.
pub(crate) struct Ash {
    pub(crate) orbits: Vec<Orbit>,
}

/// Why some cells are not known to be ash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unsettled {
    /// Some part did not repeat. It may have a longer period.
    Changing,
    /// Every part repeats, but a spaceship may run into something.
    Converging,
    /// The watcher stopped the search.
    Cancelled,
}

impl Ash {
    /// Looks for objects with periods up to `horizon`.
    ///
    /// Parts whose cells stay out of each other's reach for that long evolve as they would alone.
    /// If each also repeats in that time, only parts with different velocities can ever meet.
    pub(crate) fn of(
        law: &mut Law,
        cells: &[Cell],
        horizon: usize,
        watch: Watch,
    ) -> Result<Self, Unsettled> {
        let reach = 2 * law.range();
        let mut orbits = Vec::new();
        for cluster in clusters(cells, &envelope(law, cells, horizon, watch)?, reach) {
            orbits.push(Orbit::of(law, cluster, horizon).ok_or(Unsettled::Changing)?);
            go_on(watch)?;
        }
        let ash = Self { orbits };
        if ash.converges(reach, horizon) { Err(Unsettled::Converging) } else { Ok(ash) }
    }

    /// As [`Self::of`], with the first of some horizons that is long enough.
    pub(crate) fn within(
        law: &mut Law,
        cells: &[Cell],
        horizons: impl IntoIterator<Item = u64>,
        watch: Watch,
    ) -> Result<Option<Self>, UniverseError> {
        for horizon in horizons {
            match Self::of(law, cells, horizon as usize, watch) {
                Ok(ash) => return Ok(Some(ash)),
                Err(Unsettled::Cancelled) => return Err(UniverseError::Cancelled),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    /// The parts of some cells that repeat within `horizon`, whatever becomes of them later.
    pub(crate) fn among(law: &mut Law, cells: &[Cell], horizon: usize) -> Self {
        let envelope =
            envelope(law, cells, horizon, &mut || ControlFlow::Continue(())).unwrap_or_default();
        let clusters = clusters(cells, &envelope, 2 * law.range()).into_iter();
        Self { orbits: clusters.filter_map(|cluster| Orbit::of(law, cluster, horizon)).collect() }
    }

    fn converges(&self, reach: i64, horizon: usize) -> bool {
        let (still, ships): (Vec<_>, Vec<_>) =
            self.orbits.iter().partition(|orbit| orbit.shift == [0, 0]);
        let tracks =
            |orbits: &[&Orbit]| orbits.iter().map(|orbit| orbit.track()).collect::<Vec<_>>();
        let (still_tracks, ship_tracks) = (tracks(&still), tracks(&ships));
        let still_cells = still.iter().flat_map(|orbit| orbit.phases.iter().flatten());
        let all_still = Track::new(Extent::of(still_cells), [0, 0], 1);
        ship_tracks.iter().enumerate().any(|(index, ship)| {
            let meets = |other: &Track| ship.meets(other, reach);
            let meets_ship = |(other, orbit): (&Track, &&Orbit)| {
                let was_watched = || ships[index].period().lcm(&orbit.period()) <= horizon;
                meets(other) && !(ship.keeps_pace_with(other) && was_watched())
            };
            meets(&all_still) && still_tracks.iter().any(meets)
                || ship_tracks[..index].iter().zip(&ships).any(meets_ship)
        })
    }

    /// The generations after which every object is in the same phase, if a `u64` holds that.
    pub(crate) fn period(&self) -> Option<u64> {
        let mut periods = self.orbits.iter().map(|orbit| orbit.period() as u64);
        periods.try_fold(1, |all: u64, one| all.checked_mul(one / one.gcd(&all)))
    }

    /// The population that the objects give for a generation, which may be before their first.
    pub(crate) fn population(&self, generation: i64) -> u64 {
        let phase = |orbit: &Orbit| generation.rem_euclid(orbit.period() as i64) as usize;
        self.orbits.iter().map(|orbit| orbit.phases[phase(orbit)].len() as u64).sum()
    }
}

/// Every place that holds a cell in the next `horizon` generations.
fn envelope(
    law: &mut Law,
    cells: &[Cell],
    horizon: usize,
    watch: Watch,
) -> Result<Vec<Cell>, Unsettled> {
    // Squares of 8×8 places, a byte a row.
    let (mut squares, mut phase) = (HashMap::<_, u64>::new(), cells.to_vec());
    for _ in 0..=horizon {
        // Few oscillators swell this much, and an explosion would take long to follow.
        if phase.len() > 8 * cells.len() + 1000 {
            return Err(Unsettled::Changing);
        }
        for cell in &phase {
            *squares.entry((cell.x >> 3, cell.y >> 3)).or_default() |=
                1 << (8 * (cell.y & 7) + (cell.x & 7));
        }
        phase = law.step(&phase);
        go_on(watch)?;
    }
    let mut envelope = Vec::new();
    for ((x, y), mut places) in squares {
        while places != 0 {
            let bit = i64::from(places.trailing_zeros());
            envelope.push(Cell { x: 8 * x + bit % 8, y: 8 * y + bit / 8, state: 1 });
            places &= places - 1;
        }
    }
    envelope.sort_unstable();
    Ok(envelope)
}

fn go_on(watch: Watch) -> Result<(), Unsettled> {
    watch().continue_value().ok_or(Unsettled::Cancelled)
}
