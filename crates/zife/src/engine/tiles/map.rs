//! Which tiles exist, where they are, what they hold and which are awake.
//!
//! Invariant: a tile exists if its window holds a cell, and is woken if its window changed in
//! the last step. So a missing tile stays empty, and a sleeping one repeats itself.

use std::array::from_fn;
use std::hash::BuildHasher;
use std::io;
use std::sync::atomic::Ordering;

use fearless_simd::{Level, Simd, dispatch};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::edge::Edge;
use super::set::TileSet;
use super::tile::{self, HEIGHT, Place, Rows, Window};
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
        const UPKEEP: usize = size_of::<Place>() + size_of::<Links>() + 32;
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
        let mut links = [MISSING; 6];
        for (side, link) in links.iter_mut().enumerate() {
            *link = self.find(place.neighbour(side));
        }
        self.link_back(links, id);
        self.links[id as usize] = links;
        self.index.insert_unique(hash(place), id, |&id| hash(self.places[id as usize]));
        if let Some(edge) = Edge::at(place, &self.grid) {
            self.edges.resize_with(self.edges.len().max(id as usize + 1), || None);
            self.edges[id as usize] = Some(edge);
            self.edge_count += 1;
        }
        Ok(id)
    }

    /// Sets the links that lead from a tile's neighbours to its place.
    #[inline(always)]
    fn link_back(&mut self, links: Links, to: Id) {
        for (side, neighbour) in links.into_iter().enumerate() {
            self.links[neighbour as usize][5 - side] = to;
        }
    }

    /// The tiles that a tile's window sees across the grid's joined edges.
    pub(super) fn across(&self, id: Id) -> impl Iterator<Item = Place> {
        self.edge(id).into_iter().flat_map(|edge| &edge.seams).map(|seam| seam.place)
    }

    /// Frees the sleeping tiles whose windows are empty.
    pub(super) fn free_empty(&mut self, level: Level) {
        // Listing them first spares an unpredictable branch for each tile.
        let (mut ids, mut count) = (vec![MISSING; self.places.len()], 0);
        let (cells, flags) = (self.cells.all(), self.woken.flags());
        dispatch!(level, simd => for id in (1..self.places.len() as Id).rev() {
            let mut is_idle = self.exists(id) & (flags[id as usize].load(Ordering::Relaxed) == 0);
            for plane in 0..self.planes {
                let links = &self.links[id as usize];
                is_idle &= tile::is_empty(&window_with(simd, cells, self.planes, plane, id, links));
            }
            ids[count] = id;
            count += usize::from(is_idle);
        });
        let is_empty = |map: &Self, place| tile::is_empty(map.tile(map.find(place)).as_flattened());
        for &id in &ids[..count] {
            if self.across(id).all(|place| is_empty(self, place)) {
                self.free(id);
            }
        }
    }

    fn free(&mut self, id: Id) {
        self.link_back(self.links[id as usize], MISSING);
        let place = std::mem::replace(&mut self.places[id as usize], NOWHERE);
        self.index.find_entry(hash(place), |&found| found == id).expect("indexed").remove();
        let edge = self.edges.get_mut(id as usize).and_then(Option::take);
        self.edge_count -= usize::from(edge.is_some());
        self.free.push(id);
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
