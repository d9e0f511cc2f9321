//! The cells that an order updates in one generation, one by one.

use fearless_simd::Level;

use super::draws::{AlphaMask, Turns, stream};
use super::{Order, Sweep};
use crate::splitmix::splitmix;

/// A cell's x and y from the top left. A grid's sides fit 32 bits, and a list of cells is long.
pub(crate) type Place = (u32, u32);

/// An order on a board of some size.
pub(crate) struct Path {
    order: Order,
    seed: u64,
    width: usize,
    height: usize,
    /// The shuffles' cells, in turn.
    list: Vec<Place>,
}

impl Path {
    /// The most cells in a batch.
    pub(crate) const BATCH: usize = 256;

    pub(crate) fn new(order: Order, width: usize, height: usize, seed: u64) -> Self {
        let mut list = Vec::new();
        if order == Order::ShuffleOnce {
            let turns = Turns::new(seed, width, height);
            list.reserve_exact(width * height);
            (0..height as u32).for_each(|y| list.extend((0..width as u32).map(|x| (x, y))));
            list.sort_unstable_by_key(|&(x, y)| turns.key(x as usize, y as usize));
        }
        Self { order, seed, width, height, list }
    }

    /// A caller's own list of cells, which like `shuffle-once` is the same in every round.
    pub(crate) fn along(list: Vec<Place>) -> Self {
        Self { list, ..Self::new(Order::ShuffleOnce, 0, 0, 0) }
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        if seed != self.seed {
            *self = Self::new(self.order, self.width, self.height, seed);
        }
    }

    /// The bytes that an order's path takes for each cell.
    pub(crate) fn bytes_per_cell(order: Order) -> usize {
        if matches!(order, Order::ShuffleOnce | Order::Shuffle) { size_of::<Place>() } else { 0 }
    }

    /// At least the number of updates in a generation.
    pub(crate) fn len(&self) -> usize {
        self.list.len().max(self.width * self.height)
    }

    /// Hands `visit` the generation's cells in turn, a batch at a time.
    ///
    /// Short loops over a batch let the processor overlap many cache misses. While it shuffles
    /// it hands over empty batches, so that `visit` can stop that too.
    pub(crate) fn try_for_each<E>(
        &mut self,
        generation: u64,
        mut visit: impl FnMut(&[Place]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (width, height) = (self.width as u32, self.height as u32);
        let stream = stream(self.seed, generation);
        match self.order {
            Order::Sync | Order::Sweep(Sweep::Rows) => {
                in_batches(lines(height, width, false).map(|(y, x)| (x, y)), visit)
            }
            Order::Sweep(Sweep::ZigzagRows) => {
                in_batches(lines(height, width, true).map(|(y, x)| (x, y)), visit)
            }
            Order::Sweep(sweep) => in_batches(lines(width, height, sweep == Sweep::Zigzag), visit),
            Order::Alpha(chance) => {
                let row_words = self.width.div_ceil(64);
                let mut mask = vec![0; row_words * self.height];
                AlphaMask::new(chance, self.seed, generation).fill(Level::new(), 0, &mut mask);
                let takes_part = |&(x, y): &Place| {
                    mask[y as usize * row_words + x as usize / 64] >> (x % 64) & 1 == 1
                };
                in_batches(
                    lines(height, width, false).map(|(y, x)| (x, y)).filter(takes_part),
                    visit,
                )
            }
            Order::ShuffleOnce => self.list.chunks(Self::BATCH).try_for_each(visit),
            Order::Shuffle => {
                self.shuffle(stream, || visit(&[]))?;
                self.list.chunks(Self::BATCH).try_for_each(visit)
            }
            Order::Uniform => {
                let place = |draw| {
                    let (y, rest) = scaled(splitmix(stream, draw), height.into());
                    (scaled(rest, width.into()).0 as u32, y as u32)
                };
                in_batches((0..self.len() as u64).map(place), visit)
            }
        }
    }

    /// Fisher and Yates's shuffle, inside out, so that the last round's list does not matter.
    fn shuffle<E>(
        &mut self,
        stream: u64,
        mut pause: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        // The memory stays untouched until its turn.
        if self.list.is_empty() {
            self.list = vec![(0, 0); self.width * self.height];
        }
        let (list, mut cell) = (&mut self.list[..], 0);
        for y in 0..self.height as u32 {
            for x in 0..self.width as u32 {
                let turn = scaled(splitmix(stream, cell as u64), cell as u64 + 1).0 as usize;
                list[cell] = list[turn];
                list[turn] = (x, y);
                cell += 1;
                if cell % Self::BATCH == 0 {
                    pause()?;
                }
            }
        }
        Ok(())
    }
}

/// Each line's number with each place along it, going back along odd lines if the path `turns`.
fn lines(count: u32, length: u32, turns: bool) -> impl Iterator<Item = (u32, u32)> {
    let place = move |line, step| if turns && line % 2 == 1 { length - 1 - step } else { step };
    (0..count).flat_map(move |line| (0..length).map(move |step| (line, place(line, step))))
}

fn in_batches<E>(
    mut places: impl Iterator<Item = Place>,
    mut visit: impl FnMut(&[Place]) -> Result<(), E>,
) -> Result<(), E> {
    let mut batch = [(0, 0); Path::BATCH];
    let filled = places.try_fold(0, |filled, place| {
        batch[filled] = place;
        if filled + 1 == batch.len() {
            visit(&batch)?;
        }
        Ok((filled + 1) % batch.len())
    })?;
    visit(&batch[..filled])
}

/// A random word as a number below `count`, and the random digits that are left over.
fn scaled(random: u64, count: u64) -> (u64, u64) {
    let product = u128::from(random) * u128::from(count);
    ((product >> 64) as u64, product as u64)
}
