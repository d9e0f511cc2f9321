//! Lists of cells, always in reading order.

use num_bigint::BigInt;

use crate::Pattern;

/// The longest list that is made.
const MOST_CELLS: u32 = 1 << 23;

/// A cell that is not in state 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) y: i64,
    pub(crate) x: i64,
    pub(crate) state: u8,
}

impl Cell {
    pub(crate) fn moved(self, [x, y]: [i64; 2]) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }
}

/// The least and the greatest x and y of some cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    pub(crate) low: [i64; 2],
    pub(crate) high: [i64; 2],
}

impl Extent {
    /// There must be at least one cell.
    pub(crate) fn of<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> Self {
        let (mut low, mut high) = ([i64::MAX; 2], [i64::MIN; 2]);
        for &Cell { x, y, .. } in cells {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        Self { low, high }
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        [0, 1].map(|axis| (self.high[axis] - self.low[axis]) as usize + 1)
    }
}

/// A pattern's cells as seen from `origin`, unless they are too many or too far apart.
pub(crate) fn cells_of(pattern: &Pattern, (x, y): &(BigInt, BigInt)) -> Option<Vec<Cell>> {
    if pattern.population() > MOST_CELLS.into() {
        return None;
    }
    let cells = pattern.clone().translated(-x, -y).to_cells()?;
    Some(cells.into_iter().map(|(x, y, state)| Cell { x, y, state }).collect())
}

/// A pattern's cells as seen from the corner of its bounds, and that corner.
pub(crate) fn listed(pattern: &Pattern) -> Option<(Vec<Cell>, (BigInt, BigInt))> {
    let corner = pattern.bounds().map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
    Some((cells_of(pattern, &corner)?, corner))
}

/// The cells moved so that the first is at (0, 0).
pub(crate) fn normalised(cells: &[Cell]) -> impl Iterator<Item = Cell> {
    cells.iter().map(|cell| cell.moved([-cells[0].x, -cells[0].y]))
}

/// How far `from` has moved, if `to` is the same shape.
pub(crate) fn shift_between(from: &[Cell], to: &[Cell]) -> Option<[i64; 2]> {
    let shift = [to.first()?.x - from.first()?.x, to[0].y - from[0].y];
    (from.len() == to.len() && normalised(from).eq(normalised(to))).then_some(shift)
}

/// Numbers that can be joined into sets.
pub(crate) struct Sets(Vec<usize>);

impl Sets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn least(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub(crate) fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.least(one), self.least(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// The set of each number, counted from 0 in order of appearance, and the number of sets.
    pub(crate) fn labels(mut self) -> (Vec<usize>, usize) {
        let mut count = 0;
        for member in 0..self.0.len() {
            // A parent is less than its child, and so holds its label by now.
            let is_least = self.0[member] == member;
            self.0[member] = if is_least { count } else { self.0[self.0[member]] };
            count += usize::from(is_least);
        }
        (self.0, count)
    }
}

/// Visits the indices of each cell of `ones` and of `others` that are within `reach` both ways.
pub(crate) fn for_each_near(
    ones: &[Cell],
    others: &[Cell],
    reach: i64,
    mut visit: impl FnMut(usize, usize),
) {
    for down in -reach..=reach {
        let mut first = 0;
        for (one, cell) in ones.iter().enumerate() {
            let is_before = |other: &Cell| (other.y, other.x) < (cell.y + down, cell.x - reach);
            while others.get(first).is_some_and(is_before) {
                first += 1;
            }
            let is_near = |other: &&Cell| (other.y, other.x) <= (cell.y + down, cell.x + reach);
            for (other, _) in (first..).zip(others[first..].iter().take_while(is_near)) {
                visit(one, other);
            }
        }
    }
}

/// Groups `cells` by which connected part of `envelope` they lie in. It must cover them all.
///
/// Places are connected if they are within `reach` both ways.
pub(crate) fn clusters(cells: &[Cell], envelope: &[Cell], reach: i64) -> Vec<Vec<Cell>> {
    let mut sets = Sets::new(envelope.len());
    for_each_near(envelope, envelope, reach, |one, other| {
        if one < other {
            sets.join(one, other);
        }
    });
    let (labels, count) = sets.labels();
    let mut clusters = vec![Vec::new(); count];
    for_each_near(cells, envelope, 0, |cell, place| clusters[labels[place]].push(cells[cell]));
    clusters.retain(|cluster| !cluster.is_empty());
    clusters
}
