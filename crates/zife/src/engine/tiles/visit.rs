//! Advances some awake tiles one step, and wakes those that see a change.

use super::batch::{self, Batch, Kernel};
use super::edge::Region;
use super::map::{self, Id, Map};
use super::tile::{Changes, MARGIN, Place, Rows};

/// What one thread needs for its share of a step.
pub(super) struct Visitor {
    batch: Batch,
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
    pub(super) fn new(kernel: &Kernel) -> Self {
        Self { batch: kernel.batch(), wanted: Vec::new() }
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
            let planes = map.tile(id).iter().zip(new);
            let changes =
                planes.fold(Changes::default(), |all, (old, new)| all.and_between(old, new));
            map.wake_all_around(id, changes, &mut self.wanted);
            next.cells[(id - next.first) as usize * map.planes..][..map.planes]
                .copy_from_slice(new);
        }
    }

    fn visit_inner(&mut self, tiles: &[Id], map: &Map, kernel: &Kernel, next: &mut Next) {
        // A known number of planes spares the loops and products.
        match map.planes {
            1 => self.visit_batches(tiles, map, kernel, next, 1),
            planes => self.visit_batches(tiles, map, kernel, next, planes),
        }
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
        for tiles in tiles.chunks(kernel.slots()) {
            gather(tiles, map, &mut self.batch, planes);
            kernel.run(&mut self.batch);
            let windows = &self.batch.windows()[..planes];
            let mut changed = 0u32;
            for (slot, &id) in tiles.iter().enumerate() {
                let tile = &mut next.cells[(id - next.first) as usize * planes..][..planes];
                for (rows, windows) in tile.iter_mut().zip(windows) {
                    *rows = batch::take_tile(windows, slot);
                }
                changed |= u32::from(batch::changes(&windows[0], slot).anywhere != 0) << slot;
            }
            while changed != 0 {
                let slot = changed.trailing_zeros() as usize;
                map.wake_around(tiles[slot], batch::changes(&windows[0], slot), &mut self.wanted);
                changed &= changed - 1;
            }
        }
    }
}

/// Fills a batch with the windows of some tiles.
#[inline(always)]
pub(super) fn gather(tiles: &[Id], map: &Map, batch: &mut Batch, planes: usize) {
    let (cells, links, windows) = (&map.cells[..], &map.links[..], &mut batch.windows()[..planes]);
    for (slot, &id) in tiles.iter().enumerate() {
        for (plane, windows) in windows.iter_mut().enumerate() {
            batch::put_window(
                windows,
                slot,
                map::window(cells, planes, plane, id, &links[id as usize]),
            );
        }
    }
}
