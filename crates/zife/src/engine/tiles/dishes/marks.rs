//! The tiles of each dish that may hold cells, so that nobody has to search the whole dish.

use super::layout::{DISHES, Each, Tile, each};

/// A tile is *marked* from when it first changes until it is found empty.
pub(super) struct Marks {
    is_marked: Box<Each<bool>>,
    of_dish: [Vec<Tile>; DISHES],
}

impl Marks {
    pub(super) fn new() -> Self {
        Self { is_marked: each(false), of_dish: Default::default() }
    }

    pub(super) fn of_dish(&self, dish: usize) -> &[Tile] {
        &self.of_dish[dish]
    }

    /// Marks a tile, and lists it if that is new.
    #[inline(always)]
    pub(super) fn mark(&mut self, tile: Tile, new: &mut Vec<Tile>) {
        if !std::mem::replace(&mut self.is_marked[tile.index()], true) {
            self.of_dish[tile.dish()].push(tile);
            new.push(tile);
        }
    }

    pub(super) fn retain(&mut self, dish: usize, mut keeps: impl FnMut(Tile) -> bool) {
        self.of_dish[dish].retain(|&tile| {
            self.is_marked[tile.index()] = keeps(tile);
            self.is_marked[tile.index()]
        });
    }
}
