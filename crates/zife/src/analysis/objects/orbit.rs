//! Cells that come back, and the space that they sweep.

use super::cells::{Cell, Extent, shift_between};
use super::law::Law;

/// Every phase of something that repeats when it is alone.
#[derive(Clone)]
pub(crate) struct Orbit {
    pub(crate) phases: Vec<Vec<Cell>>,
    /// How far it moves in a period.
    pub(crate) shift: [i64; 2],
}

impl Orbit {
    /// The orbit of some cells, if they come back within `longest` generations.
    pub(crate) fn of(law: &mut Law, cells: Vec<Cell>, longest: usize) -> Option<Self> {
        Self::up_to(law, cells, longest, usize::MAX)
    }

    /// As [`Self::of`], unless a phase has more than `most` cells.
    pub(crate) fn up_to(
        law: &mut Law,
        cells: Vec<Cell>,
        longest: usize,
        most: usize,
    ) -> Option<Self> {
        let mut phases = vec![cells];
        loop {
            let next = law.step(&phases[phases.len() - 1]);
            if let Some(shift) = shift_between(&phases[0], &next) {
                return Some(Self { phases, shift });
            } else if phases.len() >= longest || !(1..=most).contains(&next.len()) {
                return None;
            }
            phases.push(next);
        }
    }

    pub(crate) fn period(&self) -> usize {
        self.phases.len()
    }

    /// Its cells at any generation, counted from its first phase.
    pub(crate) fn at(&self, generation: usize) -> impl Iterator<Item = Cell> {
        let shift = self.shift.map(|step| step * (generation / self.period()) as i64);
        self.phases[generation % self.period()].iter().map(move |cell| cell.moved(shift))
    }

    pub(crate) fn track(&self) -> Track {
        let at_start = |(generation, phase): (usize, &Vec<Cell>)| {
            Track::new(Extent::of(phase), self.shift, self.period()).after(-(generation as f64))
        };
        let cover = |one: Track, other: Track| Track {
            low: [0, 1].map(|axis| one.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| one.high[axis].max(other.high[axis])),
            ..one
        };
        self.phases.iter().enumerate().map(at_start).reduce(cover).expect("it has a phase")
    }
}

/// A rectangle that glides evenly, and always covers an object.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    /// Its edges at generation 0.
    low: [f64; 2],
    high: [f64; 2],
    /// Equal fractions round alike, so equal velocities compare equal.
    velocity: [f64; 2],
}

impl Track {
    pub(crate) fn new(Extent { low, high }: Extent, shift: [i64; 2], period: usize) -> Self {
        let velocity = shift.map(|step| step as f64 / period as f64);
        let [low, high] = [low, high].map(|corner| corner.map(|place| place as f64));
        Self { low, high, velocity }
    }

    pub(crate) fn moved(self, by: [f64; 2]) -> Self {
        let [low, high] = [self.low, self.high].map(|[x, y]| [x + by[0], y + by[1]]);
        Self { low, high, ..self }
    }

    /// The same track with a later generation 0.
    pub(crate) fn after(self, generations: f64) -> Self {
        self.moved(self.velocity.map(|speed| speed * generations))
    }

    pub(crate) fn keeps_pace_with(&self, other: &Self) -> bool {
        self.velocity == other.velocity
    }

    /// Whether the two are within `reach` both ways at some time from generation 0 on.
    pub(crate) fn meets(&self, other: &Self, reach: i64) -> bool {
        // A little more reach outweighs any rounding.
        let farness =
            self.low[0].abs() + self.low[1].abs() + other.low[0].abs() + other.low[1].abs();
        let reach = reach as f64 + 0.01 + 1e-12 * farness;
        let (mut first, mut last) = (0.0, f64::INFINITY);
        for axis in 0..2 {
            let speed = self.velocity[axis] - other.velocity[axis];
            let ahead = self.low[axis] - other.high[axis] - reach;
            let behind = other.low[axis] - self.high[axis] - reach;
            // They are near while neither gap is positive.
            for (gap, growth) in [(ahead, speed), (behind, -speed)] {
                if growth >= 0.0 && gap > 0.0 {
                    return false;
                } else if growth > 0.0 {
                    last = last.min(-gap / growth);
                } else if growth < 0.0 {
                    first = (-gap / growth).max(first);
                }
            }
        }
        first <= last
    }
}
