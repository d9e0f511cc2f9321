//! Advances some awake tiles one step, and wakes those that see a change.

use fearless_simd::{Level, dispatch};

use super::batch::{self, Batch, Kernel, SLOTS};
use super::edge::Region;
use super::map::{self, Id, Map};
use super::tile::{Changes, HEIGHT, MARGIN, Place, Rows};
use crate::engine::pages::prefetch;

/// From this many planes of tiles on, a core's cache no longer holds them.
const CACHED: usize = 4096;

/// What one thread needs for its share of a step.
pub(super) struct Visitor {
    batch: Batch,
    level: Level,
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
        Self { batch: kernel.batch(), level, wanted: Vec::new() }
    }

    pub(super) fn visit(&mut self, tiles: &[Id], map: &Map, kernels: &[Kernel], mut next: Next) {
        if map.edges.is_empty() {
            return self.visit_inner(tiles, map, &kernels[0], &mut next);
        }
        let (edges, inner): (Vec<_>, Vec<_>) =
            tiles.iter().partition(|&id| map.edges.contains_key(id));
        self.visit_inner(&inner, map, &kernels[0], &mut next);
        let cells = Region::around(&edges, map).after(MARGIN, kernels, &mut self.batch);
        for (&id, new) in edges.iter().zip(cells.chunks(map.planes)) {
            map.waker().wake_all_around(id, Changes::between(map.tile(id), new), &mut self.wanted);
            next.cells[(id - next.first) as usize * map.planes..][..map.planes]
                .copy_from_slice(new);
        }
    }

    fn visit_inner(&mut self, tiles: &[Id], map: &Map, kernel: &Kernel, next: &mut Next) {
        // A known number of planes spares the loops and products.
        dispatch!(self.level, _ => match map.planes {
            1 => self.visit_batches(tiles, map, kernel, next, 1),
            2 => self.visit_batches(tiles, map, kernel, next, 2),
            planes => self.visit_batches(tiles, map, kernel, next, planes),
        })
    }

    #[inline(always)]
    fn visit_batches(
        &mut self,
        tiles: &[Id],
        map: &Map,
        kernel: &Kernel,
        next: &mut Next,
        planes: usize,
    ) {
        let (waker, first, next) = (map.waker(), next.first, &mut *next.cells);
        let is_large = map.len() * planes > CACHED;
        for (batch, upcoming) in (0..tiles.len()).step_by(SLOTS).zip((SLOTS..).step_by(SLOTS)) {
            let from = |start: usize, count| {
                let rest = tiles.get(start..).unwrap_or_default();
                &rest[..rest.len().min(count)]
            };
            let tiles = from(batch, SLOTS);
            gather(tiles, map, &mut self.batch, planes);
            for slot in (0..tiles.len()).step_by(kernel.width()) {
                if is_large {
                    let (cells, links) = (map.cells.all().as_flattened(), map.links.as_flattened());
                    for &id in from(upcoming + SLOTS + slot, kernel.width()) {
                        prefetch(links, 6 * id as usize);
                    }
                    for &id in from(upcoming + slot, kernel.width()) {
                        let [_, ne, _, e, sw, se] = map.links[id as usize];
                        for plane in 0..planes {
                            let at = |id: Id| (id as usize * planes + plane) * HEIGHT;
                            for id in [ne, e, sw, se] {
                                prefetch(cells, at(id));
                            }
                            prefetch(next.as_flattened(), at(id - first));
                        }
                    }
                }
                kernel.run(&mut self.batch, slot);
            }
            let windows = &self.batch.windows()[..planes];
            let mut changed = 0u64;
            for (slot, &id) in tiles.iter().enumerate() {
                let tile = &mut next[(id - first) as usize * planes..][..planes];
                for (rows, windows) in tile.iter_mut().zip(windows) {
                    batch::take_tile(windows, slot, rows);
                }
                changed |= u64::from(batch::changes(&windows[0], slot).anywhere != 0) << slot;
            }
            while changed != 0 {
                let slot = changed.trailing_zeros() as usize;
                waker.wake_around(tiles[slot], batch::changes(&windows[0], slot), &mut self.wanted);
                changed &= changed - 1;
            }
        }
    }
}

/// Fills a batch with the windows of some tiles.
#[inline(always)]
pub(super) fn gather(tiles: &[Id], map: &Map, batch: &mut Batch, planes: usize) {
    let (cells, links, windows) = (map.cells.all(), &map.links[..], &mut batch.windows()[..planes]);
    for (slot, &id) in tiles.iter().enumerate() {
        for (plane, windows) in windows.iter_mut().enumerate() {
            batch::put_window(
                windows,
                slot,
                &map::window(cells, planes, plane, id, &links[id as usize]),
            );
        }
    }
}
