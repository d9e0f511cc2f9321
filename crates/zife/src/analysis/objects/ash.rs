//! The proof that a pattern has settled: it is made of objects that repeat and never meet.

use num_integer::Integer;

use super::cells::{Cell, Extent, clusters};
use super::law::Law;
use super::orbit::{Orbit, Track};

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
}

impl Ash {
    /// Looks for objects with periods up to `horizon`.
    ///
    /// Parts whose cells stay out of each other's reach for that long evolve as they would alone.
    /// If each also repeats in that time, only parts with different velocities can ever meet.
    pub(crate) fn of(law: &mut Law, cells: &[Cell], horizon: usize) -> Result<Self, Unsettled> {
        let reach = 2 * law.range();
        let mut orbits = Vec::new();
        for cluster in clusters(cells, &envelope(law, cells, horizon)?, reach) {
            orbits.push(Orbit::of(law, cluster, horizon).ok_or(Unsettled::Changing)?);
        }
        let ash = Self { orbits };
        if ash.converges(reach, horizon) { Err(Unsettled::Converging) } else { Ok(ash) }
    }

    /// The parts of some cells that repeat within `horizon`, whatever becomes of them later.
    pub(crate) fn among(law: &mut Law, cells: &[Cell], horizon: usize) -> Self {
        let envelope = envelope(law, cells, horizon).unwrap_or_default();
        let clusters = clusters(cells, &envelope, 2 * law.range()).into_iter();
        Self { orbits: clusters.filter_map(|cluster| Orbit::of(law, cluster, horizon)).collect() }
    }

    fn converges(&self, reach: i32, horizon: usize) -> bool {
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
fn envelope(law: &mut Law, cells: &[Cell], horizon: usize) -> Result<Vec<Cell>, Unsettled> {
    let (mut envelope, mut phase) = (Vec::new(), cells.to_vec());
    for _ in 0..=horizon {
        // Few oscillators swell this much, and an explosion would take long to follow.
        if phase.len() > 8 * cells.len() + 1000 {
            return Err(Unsettled::Changing);
        }
        envelope.extend(phase.iter().map(|&cell| Cell { state: 1, ..cell }));
        // This sort merges two runs in one pass.
        envelope.sort();
        envelope.dedup();
        phase = law.step(&phase);
    }
    Ok(envelope)
}
