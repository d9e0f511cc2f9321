//! Sorts a dish that has stopped changing into objects, a word at a time.
//!
//! It finds the same clusters as `Ash` does, in a tenth of the time.

use hashbrown::HashMap;

use crate::analysis::objects::{Catalogue, Cell};
use crate::engine::tiles::dishes::{Dishes, MARGIN, RADIUS, Rows};

/// A cluster must fit in a square of this side, around its first cell.
const SIDE: usize = 56;
const ROW_BYTES: usize = 2 * (RADIUS[0] + SIDE).div_ceil(8) + 8;
const ROWS: usize = 2 * (RADIUS[1] + SIDE);
const REMEMBERED: usize = 1 << 18;

/// A dish as plain rows of bits. It is empty between uses.
struct Sheet(Vec<u8>);

impl Sheet {
    /// The [`SIDE`] cells from one on.
    #[inline(always)]
    fn get(&self, x: usize, y: usize) -> u64 {
        let bytes = self.0[y * ROW_BYTES + x / 8..].first_chunk().expect("a row has spare bytes");
        u64::from_le_bytes(*bytes) >> (x % 8) & ((1 << SIDE) - 1)
    }

    #[inline(always)]
    fn flip(&mut self, x: usize, y: usize, cells: u64) {
        let bytes = self.0[y * ROW_BYTES + x / 8..].first_chunk_mut().expect("it has spare bytes");
        *bytes = (u64::from_le_bytes(*bytes) ^ cells << (x % 8)).to_le_bytes();
    }
}

pub(super) struct Sieve {
    cells: Sheet,
    /// Where cells live in any phase.
    envelope: Sheet,
    /// Where each row of a tile that has cells starts.
    rows: Vec<(usize, usize, u32)>,
    /// The objects in each cluster, by its rows.
    shapes: HashMap<Box<[u64]>, Box<[usize]>>,
}

impl Sieve {
    pub(super) fn new() -> Self {
        let sheet = || Sheet(vec![0; ROWS * ROW_BYTES]);
        Self { cells: sheet(), envelope: sheet(), rows: Vec::new(), shapes: HashMap::new() }
    }

    /// Adds a dish's objects to `found`, unless a cluster is too large.
    pub(super) fn sort(
        &mut self,
        (dishes, dish): (&mut Dishes, usize),
        catalogue: &mut Catalogue,
        found: &mut Vec<usize>,
    ) -> Option<()> {
        self.rows.clear();
        dishes.envelope(dish, |tile, cells, envelope| self.add(tile.corner(), cells, envelope));
        for index in 0..self.rows.len() {
            let (x, y, own) = self.rows[index];
            while let left @ 1.. = self.cells.get(x, y) as u32 & own {
                let first = (x + left.trailing_zeros() as usize, y);
                if self.take_cluster(first, catalogue, found).is_none() {
                    self.cells.0.fill(0);
                    self.envelope.0.fill(0);
                    return None;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn add(&mut self, corner: [i32; 2], cells: &Rows, envelope: &Rows) {
        let [x, top] = [0, 1].map(|axis| (corner[axis] + (RADIUS[axis] + SIDE) as i32) as usize);
        let mut rows =
            (0..).zip(envelope).fold(0u32, |all, (y, &row)| all | u32::from(row != 0) << y);
        while rows != 0 {
            let y = rows.trailing_zeros() as usize;
            self.cells.flip(x - MARGIN, top + y, cells[y].into());
            self.envelope.flip(x - MARGIN, top + y, envelope[y].into());
            self.rows.push((x - MARGIN, top + y, cells[y]));
            rows &= rows - 1;
        }
    }

    fn take_cluster(
        &mut self,
        (x, y): (usize, usize),
        catalogue: &mut Catalogue,
        found: &mut Vec<usize>,
    ) -> Option<()> {
        let (left, top) = (x - SIDE / 2, y - SIDE / 2);
        let mut cluster = [0; SIDE];
        let (first, last) = flood(&mut cluster, |y| self.envelope.get(left, top + y))?;
        for (y, row) in (top + first..).zip(&mut cluster[first..=last]) {
            self.envelope.flip(left, y, *row);
            *row &= self.cells.get(left, y);
            self.cells.flip(left, y, *row);
        }
        let shape = &mut cluster[first..=last];
        let indent = shape.iter().fold(0, |columns, row| columns | row).trailing_zeros();
        shape.iter_mut().for_each(|row| *row >>= indent);
        if let Some(objects) = self.shapes.get(&*shape) {
            found.extend(objects);
            return Some(());
        }
        let places = (0..shape.len() as i32).flat_map(|y| (0..SIDE as i32).map(move |x| (x, y)));
        let live = places.filter(|&(x, y)| shape[y as usize] >> x & 1 == 1);
        let known = found.len();
        catalogue.look_up(
            &live.map(|(x, y)| Cell { x: x.into(), y: y.into(), state: 1 }).collect::<Vec<_>>(),
            found,
        );
        if self.shapes.len() == REMEMBERED {
            self.shapes.clear();
        }
        self.shapes.insert((&*shape).into(), found[known..].into());
        Some(())
    }
}

/// Fills a square with the cells that are joined to its middle one by steps of up to two cells.
///
/// It returns the first and last row that have any, unless they come too near an edge.
#[inline(always)]
fn flood(cluster: &mut [u64; SIDE], row: impl Fn(usize) -> u64) -> Option<(usize, usize)> {
    let spread = |cells: u64| {
        let near = cells | cells << 1 | cells >> 1;
        near | near << 1 | near >> 1
    };
    let (mut first, mut last) = (SIDE / 2, SIDE / 2);
    cluster[first] = 1 << (SIDE / 2);
    loop {
        let (mut y, mut grown, mut columns) = (first - 2, 0, 0);
        while y <= last + 2 {
            let near = cluster.get(y.checked_sub(2)?..y + 3)?.iter().fold(0, |all, row| all | row);
            let cells = row(y);
            let reached = cells & spread(cells & spread(near));
            (grown, columns) = (grown | reached ^ cluster[y], columns | reached);
            cluster[y] = reached;
            (first, last) = if reached != 0 { (first.min(y), last.max(y)) } else { (first, last) };
            y += 1;
        }
        if grown == 0 {
            return (columns & (3 | 3 << (SIDE - 2)) == 0).then_some((first, last));
        }
    }
}
