//! Cells that come back, and the space that they sweep.

use super::cells::{Cell, Extent, shift_between};
use super::law::Law;

/// Every phase of something that repeats when it is alone.
#[derive(Clone)]
pub(crate) struct Orbit {
    pub(crate) phases: Vec<Vec<Cell>>,
    /// How far it moves in a period.
    pub(crate) shift: [i32; 2],
}

impl Orbit {
    /// The orbit of some cells, if they come back within `longest` generations.
    pub(crate) fn of(law: &mut Law, cells: Vec<Cell>, longest: usize) -> Option<Self> {
        let mut phases = vec![cells];
        loop {
            let next = law.step(&phases[phases.len() - 1]);
            if let Some(shift) = shift_between(&phases[0], &next) {
                return Some(Self { phases, shift });
            } else if phases.len() >= longest || next.is_empty() {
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
        let shift = self.shift.map(|step| step * (generation / self.period()) as i32);
        self.phases[generation % self.period()].iter().map(move |cell| cell.moved(shift))
    }

    pub(crate) fn track(&self) -> Track {
        let period = self.period() as i64;
        let (mut low, mut high) = ([i64::MAX; 2], [i64::MIN; 2]);
        for (generation, phase) in (0..).zip(&self.phases) {
            let extent = Extent::of(phase);
            for axis in 0..2 {
                let travelled = generation * i64::from(self.shift[axis]);
                low[axis] = low[axis].min(i64::from(extent.low[axis]) * period - travelled);
                high[axis] = high[axis].max(i64::from(extent.high[axis]) * period - travelled);
            }
        }
        Track { low, high, shift: self.shift.map(i64::from), period }
    }
}

/// A rectangle that glides evenly, and always covers an object.
#[derive(Clone, Copy)]
pub(crate) struct Track {
    /// Its edges at generation 0, times the period.
    low: [i64; 2],
    high: [i64; 2],
    shift: [i64; 2],
    period: i64,
}

impl Track {
    pub(crate) fn new(extent: Extent, shift: [i32; 2], period: usize) -> Self {
        let period = period as i64;
        let [low, high] =
            [extent.low, extent.high].map(|edge| edge.map(|at| i64::from(at) * period));
        Self { low, high, shift: shift.map(i64::from), period }
    }

    pub(crate) fn keeps_pace_with(&self, other: &Self) -> bool {
        self.shift.map(|step| step * other.period) == other.shift.map(|step| step * self.period)
    }

    /// Whether the two are within `reach` both ways at some time from generation 0 on.
    pub(crate) fn meets(&self, other: &Self, reach: i32) -> bool {
        let scaled = |one: i64, of_other: i64| {
            i128::from(one) * i128::from(other.period)
                - i128::from(of_other) * i128::from(self.period)
        };
        let reach = i128::from(reach) * i128::from(self.period * other.period);
        let (mut first, mut last) = (0.0, f64::INFINITY);
        for axis in 0..2 {
            let speed = scaled(self.shift[axis], other.shift[axis]);
            let ahead = scaled(self.low[axis], other.high[axis]) - reach;
            let behind = -scaled(self.high[axis], other.low[axis]) - reach;
            // They are near while neither gap is positive.
            for (gap, growth) in [(ahead, speed), (behind, -speed)] {
                match growth {
                    0.. if gap > 0 => return false,
                    0 => {}
                    1.. => last = last.min(-gap as f64 / growth as f64),
                    _ => first = (-gap as f64 / growth as f64).max(first),
                }
            }
        }
        // Objects are near only at whole generations, so rounding cannot hide a meeting.
        first <= last + 0.25
    }
}
