//! Which tiles exist, where they are, what they hold and which are awake.
//!
//! Invariant: a tile exists if its window holds a cell, and is awake if its window changed in
//! the last step. So a missing tile stays empty, and a sleeping one repeats itself.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU8, Ordering};

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable};

use super::edge::Edge;
use super::tile::{self, Changes, Place, Quad, Rows, WINDOW};
use crate::Grid;

/// A tile's index.
pub(super) type Id = u32;

/// The tile that stands for every missing one. It is always empty.
pub(super) const MISSING: Id = 0;
/// The place of a tile that has been freed.
const NOWHERE: Place = Place { x: i64::MIN, y: i64::MIN };

/// A tile's neighbours, in the order of [`Place::neighbours`].
pub(super) type Links = [Id; 6];

pub(super) struct Map {
    pub(super) grid: Grid,
    pub(super) planes: usize,
    /// The planes of each tile.
    pub(super) cells: Vec<Rows>,
    pub(super) links: Vec<Links>,
    pub(super) places: Vec<Place>,
    /// The tiles whose windows reach off the grid.
    pub(super) edges: HashMap<Id, Edge>,
    /// 1 for each tile that has been woken for the next step.
    woken: Vec<AtomicU8>,
    index: HashTable<Id>,
    free: Vec<Id>,
}

fn hash(place: Place) -> u64 {
    FixedState::default().hash_one(place)
}

impl Map {
    pub(super) fn new(grid: Grid, planes: usize) -> Self {
        Self {
            grid,
            planes,
            cells: vec![Rows::default(); planes],
            links: vec![[MISSING; 6]],
            places: vec![NOWHERE],
            edges: HashMap::new(),
            woken: vec![AtomicU8::new(0)],
            index: HashTable::new(),
            free: Vec::new(),
        }
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// The bytes in use if some more tiles were made, with a second copy of their cells.
    pub(super) fn bytes_with(&self, more: u64) -> u64 {
        // A place, links, and entries in the index and in the lists of a step.
        const UPKEEP: usize = size_of::<Place>() + size_of::<Links>() + 24;
        let tiles = (self.len() as u64).saturating_add(more).max(self.places.len() as u64);
        if tiles > Id::MAX.into() {
            return u64::MAX;
        }
        let each = 2 * self.planes * size_of::<Rows>() + UPKEEP;
        tiles * each as u64 + (self.edges.len() * Edge::BYTES) as u64
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        (0..).zip(&self.places).filter(|&(_, &place)| place != NOWHERE).map(|(id, _)| id)
    }

    pub(super) fn tile(&self, id: Id) -> &[Rows] {
        &self.cells[id as usize * self.planes..][..self.planes]
    }

    pub(super) fn tile_mut(&mut self, id: Id) -> &mut [Rows] {
        &mut self.cells[id as usize * self.planes..][..self.planes]
    }

    pub(super) fn find(&self, place: Place) -> Id {
        let found = self.index.find(hash(place), |&id| self.places[id as usize] == place);
        found.copied().unwrap_or(MISSING)
    }

    /// Wakes the tile at a place on the grid, making it if need be.
    pub(super) fn wake_at(&mut self, place: Place) -> Id {
        let id = match self.find(place) {
            MISSING => self.make(place),
            found => found,
        };
        *self.woken[id as usize].get_mut() = 1;
        id
    }

    fn make(&mut self, place: Place) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.cells.extend((0..self.planes).map(|_| Rows::default()));
            self.links.push([MISSING; 6]);
            self.places.push(NOWHERE);
            self.woken.push(AtomicU8::new(0));
            self.places.len() as Id - 1
        });
        self.places[id as usize] = place;
        self.links[id as usize] = place.neighbours().map(|place| self.find(place));
        self.link_back(id, id);
        self.index.insert_unique(hash(place), id, |&id| hash(self.places[id as usize]));
        if let Some(edge) = Edge::at(place, &self.grid) {
            self.edges.insert(id, edge);
        }
        id
    }

    /// Sets the links that lead from a tile's neighbours to its place.
    fn link_back(&mut self, id: Id, to: Id) {
        for (side, neighbour) in self.links[id as usize].into_iter().enumerate() {
            self.links[neighbour as usize][5 - side] = to;
        }
    }

    /// Wakes a tile that changed and the neighbours that see it, and lists those yet to be made.
    #[inline(always)]
    pub(super) fn wake_around(&self, id: Id, changes: Changes, wanted: &mut Vec<Place>) {
        // Without the first flag, the bounds check also finds a missing neighbour.
        let flags = &self.woken[1..];
        flags[id as usize - 1].store(1, Ordering::Relaxed);
        let (links, seen) = (&self.links[id as usize], changes.seen_by());
        for side in 0..6 {
            let woken = std::hint::select_unpredictable(seen[side], links[side], id);
            match flags.get((woken as usize).wrapping_sub(1)) {
                Some(flag) => flag.store(1, Ordering::Relaxed),
                None => self.want(id, side, wanted),
            }
        }
    }

    #[cold]
    fn want(&self, id: Id, side: usize, wanted: &mut Vec<Place>) {
        let place = self.places[id as usize].neighbours()[side];
        if Edge::touches_grid(place, &self.grid) {
            wanted.push(place);
        }
    }

    /// As [`Self::wake_around`], for any tile and any changes. Tiles across an edge are listed.
    pub(super) fn wake_all_around(&self, id: Id, changes: Changes, wanted: &mut Vec<Place>) {
        if changes.anywhere != 0 {
            self.wake_around(id, changes, wanted);
            wanted.extend(self.across(id));
        }
    }

    /// The tiles that a tile's window sees across the grid's joined edges.
    pub(super) fn across(&self, id: Id) -> impl Iterator<Item = Place> {
        self.edges.get(&id).into_iter().flat_map(|edge| &edge.seams).map(|seam| seam.place)
    }

    /// Appends the woken tiles to a list, in order, and forgets them.
    pub(super) fn take_woken(&mut self, list: &mut Vec<Id>) {
        for (first, flags) in (0..).step_by(64).zip(self.woken.chunks_mut(64)) {
            let mut bytes = [0; 64];
            for (byte, flag) in bytes.iter_mut().zip(flags) {
                *byte = std::mem::take(flag.get_mut());
            }
            // The product gathers the lowest bit of each byte in its highest byte.
            let packed =
                |word: u64| (u64::from_le(word).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            let mut bits = u64::from_le_bytes(bytemuck::cast::<_, [u64; 8]>(bytes).map(packed));
            while bits != 0 {
                list.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }

    /// Frees the sleeping tiles whose windows are empty.
    pub(super) fn free_empty(&mut self) {
        for id in (1..self.places.len() as Id).rev() {
            let place = self.places[id as usize];
            if place != NOWHERE && *self.woken[id as usize].get_mut() == 0 && self.sees_nothing(id)
            {
                self.link_back(id, MISSING);
                self.places[id as usize] = NOWHERE;
                self.edges.remove(&id);
                self.free.push(id);
                self.index.find_entry(hash(place), |&found| found == id).expect("indexed").remove();
            }
        }
    }

    fn sees_nothing(&self, id: Id) -> bool {
        let is_empty = |id| self.tile(id).iter().all(Rows::is_empty);
        let window = |plane| window(&self.cells, self.planes, plane, id, &self.links[id as usize]);
        is_empty(id)
            && (0..self.planes).all(|plane| window(plane) == [[0; 4]; WINDOW / 4])
            && self.across(id).all(|place| is_empty(self.find(place)))
    }
}

/// One plane of a tile's window.
#[inline(always)]
pub(super) fn window(
    cells: &[Rows],
    planes: usize,
    plane: usize,
    id: Id,
    &[nw, ne, w, e, sw, se]: &Links,
) -> [Quad; WINDOW / 4] {
    let rows = |id: Id| &cells[id as usize * planes + plane];
    tile::window(rows(id), [rows(nw), rows(ne), rows(w), rows(e), rows(sw), rows(se)])
}
