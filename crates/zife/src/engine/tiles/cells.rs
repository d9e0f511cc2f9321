//! Cells into tiles and out of them.

use std::sync::PoisonError;

use fearless_simd::dispatch;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::map::{Id, MISSING, TooMany};
use super::populations::Populations;
use super::tile::{self, Changes, EMPTY, HEIGHT, MARGIN, OWN, Place, Rows, WIDTH, occupied};
use super::{FARTHEST, Tiles, out_of_memory, visit};
use crate::UniverseError;
use crate::engine::progress::{BLOCKS_PER_POLL, Poll};
use crate::pattern::{Bitmap, Blocks, Body, Bounds, Pattern};

impl Tiles {
    /// Fills an empty map, and wakes every tile.
    pub(super) fn load(&mut self, pattern: &Pattern, poll: Poll) -> Result<(), UniverseError> {
        let error = out_of_memory(&self.settings);
        let full = |TooMany| error.clone();
        // A small tree can hold more blocks than there is time to visit.
        if matches!(pattern.body(), Body::Tree(_)) {
            self.map.check_room(pattern.block_count()).map_err(full)?;
        }
        let blocks = pattern.blocks().expect("the pattern fits");
        let offset = |from: &BigInt, to: &BigInt| (from - to).to_i128().unwrap_or_default();
        let (left, top) =
            (offset(&blocks.origin.0, &self.origin.0), offset(&blocks.origin.1, &self.origin.1));
        let mut loaded = 0u64;
        blocks.try_for_each(|x, y, words| {
            loaded += 1;
            if loaded.is_multiple_of(BLOCKS_PER_POLL) {
                poll()?;
            }
            let (x, y) = (left + 64 * i128::from(x), top + 64 * i128::from(y));
            self.add_block(x as i64, y as i64, words).map_err(full)
        })?;
        for id in 1..self.map.places.len() as Id {
            if u64::from(id).is_multiple_of(16 * BLOCKS_PER_POLL) {
                poll()?;
            }
            self.wake_around(id, &occupied(self.map.tile(id))).map_err(full)?;
        }
        Ok(())
    }

    /// Wakes the tiles that see some changed cells of a tile.
    fn wake_around(&mut self, id: Id, changed: &Rows) -> Result<(), TooMany> {
        let mut wanted = Vec::new();
        self.map.waker().wake_all_around(id, Changes::of(changed), &mut wanted);
        self.map.woke_around(&[id]);
        self.map.wake_all(&mut wanted)
    }

    fn add_block(&mut self, x: i64, y: i64, words: &[u64]) -> Result<(), TooMany> {
        for place in Place::covering(x, y, 64, 64) {
            let (first, end) = (place.y.max(y), (place.y + HEIGHT as i64).min(y + 64));
            let shift = place.x - MARGIN as i64 - x;
            let (up, down) = ((-shift).max(0), shift.max(0));
            for (plane, words) in words.chunks(64).take(self.map.planes).enumerate() {
                let mut rows = EMPTY;
                let words = &words[(first - y) as usize..(end - y) as usize];
                for (row, word) in rows[(first - place.y) as usize..].iter_mut().zip(words) {
                    *row = (word << up >> down) as u32 & OWN;
                }
                if !tile::is_empty(&rows) {
                    let id = self.map.wake_at(place)?;
                    let tile = &mut self.map.tile_mut(id)[plane];
                    tile.iter_mut().zip(rows).for_each(|(row, more)| *row |= more);
                }
            }
        }
        Ok(())
    }

    /// Sets a cell between two steps.
    pub(super) fn set(&mut self, x: i64, y: i64, state: u8) -> Result<(), TooMany> {
        let place = Place::of_cell(x, y);
        let (column, y) = ((x - place.x) as usize + MARGIN, (y - place.y) as usize);
        let (id, mut changed) = (self.map.wake_at(place)?, EMPTY);
        changed[y] = 1 << column;
        self.wake_around(id, &changed)?;
        for (plane, rows) in self.map.tile_mut(id).iter_mut().enumerate() {
            rows[y] = rows[y] & !changed[y] | u32::from(state >> plane & 1) << column;
        }
        Ok(())
    }

    /// Visits the place and planes of some tiles, as they are at the present generation.
    fn read(&self, ids: impl Iterator<Item = Id>, mut visit: impl FnMut(Place, &[Rows])) {
        let mut visit = |id: Id, _, planes: &[Rows]| visit(self.map.places[id as usize], planes);
        match self.ahead {
            0 => ids.for_each(|id| visit(id, 0, self.map.tile(id))),
            ahead => {
                let (ids, map): (Vec<_>, _) = (ids.collect(), &self.map);
                dispatch!(self.level, simd => {
                    visit::foresee(simd, &ids, ahead..ahead + 1, map, &self.kernel, visit)
                });
            }
        }
    }

    pub(super) fn read_pattern(&self) -> Pattern {
        let mut blocks = Blocks::new(self.map.planes);
        self.read(self.map.ids(), |place, planes| add_tile(&mut blocks, place, planes));
        Pattern::from_blocks(blocks).translated(self.origin.0.clone(), self.origin.1.clone())
    }

    /// Answers from the tiles' populations, which are kept from the first such question on.
    pub(super) fn with_populations<T>(&self, answer: impl FnOnce(&Populations) -> T) -> T {
        let mut kept = self.populations.lock().unwrap_or_else(PoisonError::into_inner);
        let populations = kept.get_or_insert_with(|| Populations::new(&self.map));
        populations.refresh(&self.map, &self.kernel, self.level);
        answer(populations)
    }

    /// The tiles that may hold the pattern's leftmost, top, rightmost or bottom cell.
    fn outermost(&self, populations: &Populations) -> Vec<Id> {
        let place = |id: Id| self.map.places[id as usize];
        let [mut left, mut top, mut right, mut bottom] = [i64::MAX, i64::MAX, i64::MIN, i64::MIN];
        for Place { x, y } in populations.occupied(self.ahead).map(place) {
            [left, top, right, bottom] = [left.min(x), top.min(y), right.max(x), bottom.max(y)];
        }
        let is_outer = |&id: &Id| {
            let Place { x, y } = place(id);
            (x - left).min(right - x) < WIDTH as i64 || y == top || y == bottom
        };
        populations.occupied(self.ahead).filter(is_outer).collect()
    }

    pub(super) fn read_bounds(&self) -> Option<Bounds> {
        let tiles = self.with_populations(|populations| self.outermost(populations));
        let [mut left, mut top, mut right, mut bottom] = [i64::MAX, i64::MAX, i64::MIN, i64::MIN];
        self.read(tiles.into_iter(), |Place { x, y }, planes| {
            let rows = occupied(planes);
            let columns = rows.iter().fold(0, |columns, row| columns | row) >> MARGIN;
            left = left.min(x + i64::from(columns.trailing_zeros()));
            right = right.max(x + i64::from(columns.ilog2()));
            top = top.min(y + rows.iter().take_while(|&&row| row == 0).count() as i64);
            let below = rows.iter().rev().take_while(|&&row| row == 0).count();
            bottom = bottom.max(y + (HEIGHT - 1 - below) as i64);
        });
        let (x, y) = &self.origin;
        (left <= right).then(|| Bounds::from_edges([x + left, y + top, x + right, y + bottom]))
    }

    pub(super) fn read_window(
        &self,
        x: &BigInt,
        y: &BigInt,
        width: usize,
        height: usize,
    ) -> Bitmap {
        let mut window = Bitmap::new(width, height, self.map.planes);
        let Some((left, top)) = self.local(x, y, 2 * FARTHEST) else { return window };
        let paint = |Place { x, y }, planes: &[Rows]| {
            for (plane, rows) in planes.iter().enumerate() {
                for (y, row) in (y - top..).zip(*rows).filter(|&(_, row)| row != 0) {
                    window.or_word_at(plane, x - left, y, (row >> MARGIN).into());
                }
            }
        };
        if (width / WIDTH + 2).saturating_mul(height / HEIGHT + 2) < self.map.len() {
            let places = Place::covering(left, top, width as i64, height as i64);
            self.read(places.map(|place| self.map.find(place)).filter(|&id| id != MISSING), paint);
        } else {
            let overlaps = |first: i64, length: usize| {
                first > -(WIDTH.max(HEIGHT) as i64) && first < length as i64
            };
            let is_seen = |&id: &Id| {
                let Place { x, y } = self.map.places[id as usize];
                overlaps(x - left, width) && overlaps(y - top, height)
            };
            self.read(self.map.ids().filter(is_seen), paint);
        }
        window
    }
}

fn add_tile(blocks: &mut Blocks, Place { x, y }: Place, planes: &[Rows]) {
    let occupied = occupied(planes);
    let split = (64 - (y & 63) as usize).min(HEIGHT);
    for (block_y, rows) in [(y >> 6, 0..split), ((y >> 6) + 1, split..HEIGHT)] {
        let columns = occupied[rows.clone()].iter().fold(0, |columns, row| columns | row);
        for half in 0..2 {
            let word = |row: u32| (u128::from(row >> MARGIN) << (x & 63) >> (64 * half)) as u64;
            if word(columns) != 0 {
                let words = blocks.block_mut((x >> 6) + half, block_y);
                for (words, plane) in words.chunks_mut(64).zip(planes) {
                    let words = &mut words[(y + rows.start as i64) as usize % 64..];
                    words
                        .iter_mut()
                        .zip(&plane[rows.clone()])
                        .for_each(|(to, &row)| *to |= word(row));
                }
            }
        }
    }
}
