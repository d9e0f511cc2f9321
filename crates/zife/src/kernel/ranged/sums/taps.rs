//! A neighbourhood as a few look-ups in tables of running sums.
//!
//! Let H be the running sum of live cells along each row. One row of a neighbourhood is H at its
//! right end less H just before its left end. Where such ends lie on a straight line, their total
//! is in turn the difference of two running sums of H along that line. A diamond, hexagon,
//! checkerboard or cross thus takes 8 to 10 look-ups at any range.

use std::collections::BTreeSet;

use crate::rule::Shape;

/// The step from one term of a running sum to the next, as x and y.
pub(super) type Direction = (i64, i64);

/// The direction of the table that is H itself.
pub(super) const ALONE: Direction = (0, 0);

const DIRECTIONS: [Direction; 4] = [(0, 2), (-1, 1), (1, 1), (0, 1)];

/// One look-up, at an offset from the cell.
pub(super) struct Tap {
    pub(super) direction: Direction,
    pub(super) x: i64,
    pub(super) y: i64,
    pub(super) adds: bool,
}

/// The distance between the cells that H adds up.
pub(super) fn spacing(shape: Shape) -> usize {
    if shape == Shape::Checkerboard { 2 } else { 1 }
}

pub(super) fn taps(shape: Shape, range: usize) -> Vec<Tap> {
    let span = -(range as i64)..=range as i64;
    let mut ends = BTreeSet::new();
    for y in span.clone() {
        let row = span.clone().filter(|&x| shape.contains(range, x, y));
        let (left, right) =
            row.clone().next().zip(row.clone().next_back()).expect("no row is empty");
        ends.extend([(y, right, true), (y, left - spacing(shape) as i64, false)]);
    }

    let mut taps = Vec::new();
    while let Some((y, x, adds)) = ends.pop_first() {
        let along = |(dx, dy): Direction, steps| (y + steps * dy, x + steps * dx, adds);
        let steps =
            |direction| (1..).take_while(|&steps| ends.contains(&along(direction, steps))).count();
        let (steps, direction) = DIRECTIONS
            .map(|direction| (steps(direction) as i64, direction))
            .into_iter()
            .max_by_key(|&(steps, _)| steps)
            .expect("there are directions");
        if steps < 2 {
            taps.push(Tap { direction: ALONE, x, y, adds });
            continue;
        }
        for step in 1..=steps {
            ends.remove(&along(direction, step));
        }
        for (step, adds) in [(steps, adds), (-1, !adds)] {
            let (y, x, _) = along(direction, step);
            taps.push(Tap { direction, x, y, adds });
        }
    }
    taps
}

#[test]
fn the_longest_range_takes_few_look_ups() {
    use Shape::*;
    let count = |shape| taps(shape, 500).len();
    assert_eq!([Diamond, Hexagon, Checkerboard, Cross].map(count), [8, 8, 8, 10]);
}
