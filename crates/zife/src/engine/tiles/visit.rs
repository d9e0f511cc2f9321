//! Advances some awake tiles one step, and wakes those that see a change.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::kernel::{self, Batch, Kernel, SLOTS};
use super::map::{self, Id, MISSING, Map};
use super::tile::{Changes, EMPTY, HEIGHT, Place, Rows, WINDOW_HEIGHT};
use crate::pages::prefetch;

/// From this many planes of tiles on, a core's cache no longer holds them.
const CACHED: usize = 4096;

/// What one thread needs for its share of a step.
pub(super) struct Visitor {
    batch: Batch,
    level: Level,
    /// Room for the tiles that are inside the grid, and for those at its edge.
    sorted: [Vec<Id>; 2],
    /// Tiles that must be woken, and may have to be made first.
    pub(super) wanted: Vec<Place>,
}

/// The part of the next state that one visitor writes.
pub(super) struct Next<'a> {
    pub(super) cells: &'a mut [Rows],
    /// The tile that `cells` starts with.
    pub(super) first: Id,
}

impl Visitor {
    pub(super) fn new(kernel: &Kernel, level: Level) -> Self {
        Self { batch: kernel.batch(), level, sorted: Default::default(), wanted: Vec::new() }
    }

    pub(super) fn visit(&mut self, tiles: &[Id], map: &Map, kernel: &Kernel, mut next: Next) {
        if !map.has_edges() {
            return self.visit_inner(tiles, map, kernel, &mut next);
        }
        let [mut inner, mut edges] = std::mem::take(&mut self.sorted);
        for &id in tiles {
            if map.edge(id).is_some() { edges.push(id) } else { inner.push(id) }
        }
        self.visit_inner(&inner, map, kernel, &mut next);
        for tiles in edges.chunks(kernel.width()) {
            dispatch!(self.level, simd => run_anywhere(simd, tiles, map, kernel, &mut self.batch));
            for (slot, &id) in tiles.iter().enumerate() {
                let new = &mut next.cells[(id - next.first) as usize * map.planes..][..map.planes];
                for (rows, windows) in new.iter_mut().zip(self.batch.windows()) {
                    kernel::take_tile(windows, slot, rows);
                    map.edge(id).inspect(|edge| edge.trim(rows));
                }
                let changes = Changes::between(map.tile(id), new);
                map.waker().wake_all_around(id, changes, &mut self.wanted);
            }
        }
        self.sorted = [inner, edges];
        self.sorted.iter_mut().for_each(Vec::clear);
    }

    fn visit_inner(&mut self, tiles: &[Id], map: &Map, kernel: &Kernel, next: &mut Next) {
        // A known number of planes spares the loops and products.
        dispatch!(self.level, simd => match map.planes {
            1 => self.visit_batches(simd, tiles, map, kernel, next, 1),
            2 => self.visit_batches(simd, tiles, map, kernel, next, 2),
            planes => self.visit_batches(simd, tiles, map, kernel, next, planes),
        })
    }

    #[inline(always)]
    fn visit_batches<S: Simd>(
        &mut self,
        simd: S,
        mut rest: &[Id],
        map: &Map,
        kernel: &Kernel,
        next: &mut Next,
        planes: usize,
    ) {
        let is_large = map.len() * planes > CACHED;
        while !rest.is_empty() {
            let tiles;
            (tiles, rest) = rest.split_at(rest.len().min(SLOTS));
            gather(simd, tiles, map, &mut self.batch, planes);
            let mut slot = 0;
            while slot < tiles.len() {
                if is_large {
                    fetch_ahead(
                        rest.get(slot..).unwrap_or_default(),
                        kernel.width(),
                        map,
                        next,
                        planes,
                    );
                }
                kernel.run(&mut self.batch, slot);
                slot += kernel.width();
            }
            self.scatter(tiles, map, next, planes);
        }
    }

    /// Stores the tiles of a batch that has run, and wakes around those that changed.
    #[inline(always)]
    fn scatter(&mut self, tiles: &[Id], map: &Map, next: &mut Next, planes: usize) {
        let (waker, first, next) = (map.waker(), next.first, &mut *next.cells);
        let windows = &self.batch.windows()[..planes];
        // Noting the changed ones as bits spares an unpredictable branch for each tile.
        let mut changed = 0u64;
        for slot in (0..tiles.len().min(SLOTS)).rev() {
            for (plane, windows) in windows.iter().enumerate() {
                let rows = &mut next[(tiles[slot] - first) as usize * planes + plane];
                kernel::take_tile(windows, slot, rows);
            }
            changed = 2 * changed + u64::from(kernel::changes(&windows[0], slot).anywhere != 0);
        }
        while changed != 0 {
            let slot = changed.trailing_zeros() as usize;
            waker.wake_around(tiles[slot], kernel::changes(&windows[0], slot), &mut self.wanted);
            changed &= changed - 1;
        }
    }
}

/// Visits the planes that some tiles will have in some generations of the next step.
#[inline(always)]
pub(super) fn foresee<S: Simd>(
    simd: S,
    ids: &[Id],
    generations: Range<usize>,
    map: &Map,
    kernel: &Kernel,
    mut visit: impl FnMut(Id, usize, &[Rows]),
) {
    let (mut batch, mut planes) = (kernel.batch(), vec![EMPTY; map.planes]);
    for tiles in ids.chunks(kernel.width()) {
        run_anywhere(simd, tiles, map, kernel, &mut batch);
        for (slot, &id) in tiles.iter().enumerate() {
            for generation in generations.clone() {
                for (plane, rows) in planes.iter_mut().enumerate() {
                    *rows = kernel.midway(&batch, slot, plane, generation);
                    map.edge(id).inspect(|edge| edge.trim(rows));
                }
                visit(id, generation, &planes);
            }
        }
    }
}

/// Runs the kernel once, on tiles that may lie at the edge of the grid.
#[inline(always)]
fn run_anywhere<S: Simd>(simd: S, tiles: &[Id], map: &Map, kernel: &Kernel, batch: &mut Batch) {
    gather(simd, tiles, map, batch, map.planes);
    for (slot, &id) in tiles.iter().enumerate() {
        for seam in map.edge(id).into_iter().flat_map(|edge| &edge.seams) {
            let other = map.find(seam.place);
            if other != MISSING {
                for (windows, rows) in batch.windows().iter_mut().zip(map.tile(other)) {
                    seam.cells(rows)
                        .for_each(|(y, cells)| kernel::add_to_row(windows, slot, y, cells));
                }
            }
        }
    }
    let inside = |&id: &Id| map.edge(id).map_or(&[u32::MAX; WINDOW_HEIGHT], |edge| &edge.inside);
    kernel.run_at_edge(batch, tiles.iter().map(inside));
}

/// Fills a batch with the windows of some tiles.
#[inline(always)]
fn gather<S: Simd>(simd: S, tiles: &[Id], map: &Map, batch: &mut Batch, planes: usize) {
    let (cells, windows) =
        (&map.cells.all()[..map.links.len() * planes], &mut batch.windows()[..planes]);
    let links = &map.links[..];
    for (slot, &id) in (0..SLOTS).zip(tiles) {
        for (plane, windows) in windows.iter_mut().enumerate() {
            let window = map::window_with(simd, cells, planes, plane, id, &links[id as usize]);
            kernel::put_window(windows, slot, &window);
        }
    }
}

/// Starts to fetch the cells for `count` upcoming visits, and the links for those a batch later.
#[inline(always)]
fn fetch_ahead(upcoming: &[Id], count: usize, map: &Map, next: &Next, planes: usize) {
    let (cells, links) = (map.cells.all().as_flattened(), map.links.as_flattened());
    for &id in upcoming.iter().skip(SLOTS).take(count) {
        prefetch(links, 6 * id as usize);
    }
    for &id in upcoming.iter().take(count) {
        // An earlier visit has most likely fetched the others.
        let [_, ne, _, e, sw, se] = map.links[id as usize];
        for plane in 0..planes {
            let at = |id: Id| (id as usize * planes + plane) * HEIGHT;
            for id in [ne, e, sw, se] {
                prefetch(cells, at(id));
            }
            prefetch(next.cells.as_flattened(), at(id - next.first));
        }
    }
}
