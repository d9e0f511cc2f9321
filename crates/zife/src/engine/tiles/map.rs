//! Which tiles exist, where they are, what they hold and which are awake.
//!
//! Invariant: a tile exists if its window holds a cell, and is woken if its window changed in
//! the last step. So a missing tile stays empty, and a sleeping one repeats itself.

use std::array::from_fn;
use std::hash::BuildHasher;
use std::io;
use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::{Level, Simd, dispatch};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::edge::Edge;
use super::set::TileSet;
use super::tile::{self, Changes, HEIGHT, Place, Rows, Window};
use crate::Grid;
use crate::pages::Pages;

/// A tile's index.
pub(super) type Id = u32;

/// The tile that stands for every missing one. It is always empty.
pub(super) const MISSING: Id = 0;
/// The place of a tile that has been freed.
const NOWHERE: Place = Place { x: i64::MIN, y: i64::MIN };
/// The tiles that there is room for at first.
const FIRST_ROOM: usize = 1024;

/// A tile's neighbour on each side.
pub(super) type Links = [Id; 6];

/// The tiles do not fit in the memory limit.
pub(super) struct TooMany;

impl From<io::Error> for TooMany {
    fn from(_: io::Error) -> Self {
        Self
    }
}

/// The planes of each tile.
pub(super) struct Cells(Pages<u32>);

impl Cells {
    pub(super) fn new(planes: usize) -> io::Result<Self> {
        Pages::zeroed(FIRST_ROOM * planes * HEIGHT).map(Self)
    }

    /// Makes room for this many planes in all.
    pub(super) fn reserve(&mut self, count: usize) -> io::Result<()> {
        if count <= self.all().len() { Ok(()) } else { self.0.grow(2 * count * HEIGHT) }
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[Rows] {
        self.0.as_chunks().0
    }

    #[inline(always)]
    pub(super) fn all_mut(&mut self) -> &mut [Rows] {
        self.0.as_chunks_mut().0
    }
}

pub(super) struct Map {
    pub(super) grid: Grid,
    pub(super) planes: usize,
    pub(super) cells: Cells,
    pub(super) links: Vec<Links>,
    pub(super) places: Vec<Place>,
    /// As far as the last tile whose window reaches off the grid.
    edges: Vec<Option<Box<Edge>>>,
    edge_count: usize,
    pub(super) woken: TileSet,
    index: HashTable<Id>,
    free: Vec<Id>,
    /// In bytes.
    limit: u64,
}

fn hash(place: Place) -> u64 {
    FixedState::default().hash_one(place)
}

impl Map {
    pub(super) fn new(grid: Grid, planes: usize, limit: u64) -> io::Result<Self> {
        Ok(Self {
            grid,
            planes,
            cells: Cells::new(planes)?,
            links: vec![[MISSING; 6]],
            places: vec![NOWHERE],
            edges: Vec::new(),
            edge_count: 0,
            woken: TileSet::new(),
            index: HashTable::new(),
            free: Vec::new(),
            limit,
        })
    }

    /// The number of tiles.
    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// The memory for a tile, with a second copy of its cells.
    pub(super) fn tile_bytes(planes: usize) -> u64 {
        // A place, links, and entries in the index and in the lists of a step.
        const UPKEEP: usize = size_of::<Place>() + size_of::<Links>() + 24;
        (2 * planes * size_of::<Rows>() + UPKEEP) as u64
    }

    /// Whether some more tiles would fit.
    pub(super) fn check_room(&self, more: u64) -> Result<(), TooMany> {
        let (tiles, each) =
            ((self.len() as u64).saturating_add(more), Self::tile_bytes(self.planes));
        let edges = (self.edge_count * Edge::BYTES) as u64;
        (tiles < (Id::MAX / 2).into() && tiles * each + edges <= self.limit)
            .then_some(())
            .ok_or(TooMany)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = Id> {
        (1..self.places.len() as Id).filter(|&id| self.exists(id))
    }

    /// False for a tile that has been freed.
    pub(super) fn exists(&self, id: Id) -> bool {
        self.places[id as usize] != NOWHERE
    }

    pub(super) fn tile(&self, id: Id) -> &[Rows] {
        &self.cells.all()[id as usize * self.planes..][..self.planes]
    }

    pub(super) fn tile_mut(&mut self, id: Id) -> &mut [Rows] {
        &mut self.cells.all_mut()[id as usize * self.planes..][..self.planes]
    }

    pub(super) fn has_edges(&self) -> bool {
        self.edge_count > 0
    }

    pub(super) fn edge(&self, id: Id) -> Option<&Edge> {
        self.edges.get(id as usize)?.as_deref()
    }

    /// One plane of a tile's window, without what it sees across joins.
    fn window(&self, id: Id, plane: usize) -> Window {
        let (cells, links) = (self.cells.all(), &self.links[id as usize]);
        dispatch!(Level::baseline(), simd => window_with(simd, cells, self.planes, plane, id, links))
    }

    pub(super) fn find(&self, place: Place) -> Id {
        let found = self.index.find(hash(place), |&id| self.places[id as usize] == place);
        found.copied().unwrap_or(MISSING)
    }

    /// Wakes the tile at a place on the grid, making it if need be.
    pub(super) fn wake_at(&mut self, place: Place) -> Result<Id, TooMany> {
        let id = match self.find(place) {
            MISSING => self.make(place)?,
            found => found,
        };
        self.woken.insert(id);
        Ok(id)
    }

    /// Wakes the tiles at some places, taking each off the list once that is done.
    pub(super) fn wake_all(&mut self, places: &mut Vec<Place>) -> Result<(), TooMany> {
        while let Some(&place) = places.last() {
            self.wake_at(place)?;
            places.pop();
        }
        Ok(())
    }

    fn make(&mut self, place: Place) -> Result<Id, TooMany> {
        self.check_room(1)?;
        self.cells.reserve((self.places.len() + 1) * self.planes)?;
        let id = self.free.pop().unwrap_or_else(|| {
            self.links.push([MISSING; 6]);
            self.places.push(NOWHERE);
            self.places.len() as Id - 1
        });
        self.places[id as usize] = place;
        for side in 0..6 {
            self.links[id as usize][side] = self.find(place.neighbour(side));
        }
        self.link_back(id, id);
        self.index.insert_unique(hash(place), id, |&id| hash(self.places[id as usize]));
        if let Some(edge) = Edge::at(place, &self.grid) {
            self.edges.resize_with(self.edges.len().max(id as usize + 1), || None);
            self.edges[id as usize] = Some(edge);
            self.edge_count += 1;
        }
        Ok(id)
    }

    /// Sets the links that lead from a tile's neighbours to its place.
    fn link_back(&mut self, id: Id, to: Id) {
        for (side, neighbour) in self.links[id as usize].into_iter().enumerate() {
            self.links[neighbour as usize][5 - side] = to;
        }
    }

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

    /// The tiles that a tile's window sees across the grid's joined edges.
    pub(super) fn across(&self, id: Id) -> impl Iterator<Item = Place> {
        self.edge(id).into_iter().flat_map(|edge| &edge.seams).map(|seam| seam.place)
    }

    /// Frees the sleeping tiles whose windows are empty.
    pub(super) fn free_empty(&mut self) {
        for id in (1..self.places.len() as Id).rev() {
            let place = self.places[id as usize];
            if self.exists(id) && !self.woken.contains(id) && self.sees_nothing(id) {
                self.link_back(id, MISSING);
                self.places[id as usize] = NOWHERE;
                let edge = self.edges.get_mut(id as usize).and_then(Option::take);
                self.edge_count -= usize::from(edge.is_some());
                self.free.push(id);
                self.index.find_entry(hash(place), |&found| found == id).expect("indexed").remove();
            }
        }
    }

    fn sees_nothing(&self, id: Id) -> bool {
        let is_empty = |id| tile::is_empty(self.tile(id).as_flattened());
        is_empty(id)
            && (0..self.planes).all(|plane| tile::is_empty(&self.window(id, plane)))
            && self.across(id).all(|place| is_empty(self.find(place)))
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

/// One plane of a tile's window, given the planes of all tiles.
#[inline(always)]
pub(super) fn window_with<S: Simd>(
    simd: S,
    cells: &[Rows],
    planes: usize,
    plane: usize,
    id: Id,
    links: &Links,
) -> Window {
    let rows = |id: Id| &cells[id as usize * planes + plane];
    tile::window(simd, rows(id), from_fn(|side| rows(links[side])))
}
