//! Wakes the tiles whose windows see a change.

use std::sync::atomic::{AtomicU8, Ordering};

use super::edge::Edge;
use super::map::{Id, Links, Map};
use super::tile::{Changes, Place};

impl Map {
    #[inline(always)]
    pub(super) fn waker(&self) -> Waker<'_> {
        Waker {
            map: self,
            links: &self.links[1..],
            flags: &self.woken.flags()[1..self.links.len()],
        }
    }

    /// Notes that a waker has been used on some tiles.
    pub(super) fn woke_around(&mut self, tiles: &[Id]) {
        let around = |&id: &Id| self.links[id as usize].into_iter().chain([id]);
        self.woken.suspect(7 * tiles.len(), tiles.iter().flat_map(around));
    }
}

/// Wakes tiles, from any thread.
#[derive(Clone, Copy)]
pub(super) struct Waker<'a> {
    map: &'a Map,
    /// Both start at tile 1, so that a bounds check also finds a missing neighbour.
    links: &'a [Links],
    flags: &'a [AtomicU8],
}

impl Waker<'_> {
    /// Wakes a tile that changed and the neighbours that see it, and lists those yet to be made.
    #[inline(always)]
    pub(super) fn wake_around(self, id: Id, changes: Changes, wanted: &mut Vec<Place>) {
        self.flags[id as usize - 1].store(1, Ordering::Relaxed);
        for (side, &link) in self.links[id as usize - 1].iter().enumerate() {
            let woken = std::hint::select_unpredictable(changes.is_seen_from(side), link, id);
            let index = (woken as usize).wrapping_sub(1);
            if index < self.flags.len() {
                self.flags[index].store(1, Ordering::Relaxed);
            } else {
                want(self.map, id, side, wanted);
            }
        }
    }

    /// As [`Self::wake_around`], for any changes, and listing the tiles across an edge as well.
    pub(super) fn wake_all_around(self, id: Id, changes: Changes, wanted: &mut Vec<Place>) {
        if changes.anywhere != 0 {
            self.wake_around(id, changes, wanted);
            wanted.extend(self.map.across(id));
        }
    }
}

#[cold]
fn want(map: &Map, id: Id, side: usize, wanted: &mut Vec<Place>) {
    let place = map.places[id as usize].neighbour(side);
    if Edge::touches_grid(place, &map.grid) {
        wanted.push(place);
    }
}
