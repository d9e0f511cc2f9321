//! Each tile's population in each generation of a step, kept so that a caller who asks after
//! every generation pays only for the tiles that are awake.

use fearless_simd::{Level, dispatch};

use super::kernel::Kernel;
use super::map::{Id, Map};
use super::set::TileSet;
use super::tile::{MARGIN, population};
use super::visit;

pub(super) struct Populations {
    of_tile: Vec<[u16; MARGIN]>,
    totals: [u64; MARGIN],
    /// The tiles whose windows have changed since they were counted, unless they are still woken.
    stale: TileSet,
    is_fresh: bool,
}

impl Populations {
    pub(super) fn new(map: &Map) -> Self {
        let (of_tile, totals, stale) = (Vec::new(), [0; MARGIN], TileSet::new());
        let mut populations = Self { of_tile, totals, stale, is_fresh: false };
        map.ids().for_each(|id| populations.stale.insert(id));
        populations
    }

    /// Notes that cells have changed, and that some tiles are no longer among the map's woken ones.
    pub(super) fn outdate(&mut self, taken: &[Id]) {
        self.is_fresh = false;
        taken.iter().for_each(|&id| self.stale.insert(id));
    }

    pub(super) fn refresh(&mut self, map: &Map, kernel: &Kernel, level: Level) {
        if std::mem::replace(&mut self.is_fresh, true) {
            return;
        }
        let Self { of_tile, totals, stale, .. } = self;
        let mut ids = Vec::new();
        map.woken.iter().for_each(|id| stale.insert(id));
        stale.take(&mut ids, level);
        of_tile.resize(map.places.len(), [0; MARGIN]);
        for &id in &ids {
            let old = std::mem::take(&mut of_tile[id as usize]);
            totals.iter_mut().zip(old).for_each(|(total, old)| *total -= u64::from(old));
        }
        ids.retain(|&id| map.exists(id));
        dispatch!(level, simd => {
            visit::foresee(simd, &ids, 0..kernel.step(), map, kernel, #[inline(always)] |id, generation, planes| {
                let count = population(planes);
                of_tile[id as usize][generation] = count as u16;
                totals[generation] += u64::from(count);
            })
        });
    }

    pub(super) fn total(&self, generation: usize) -> u64 {
        self.totals[generation]
    }

    /// The tiles that hold cells in some generation of the step.
    pub(super) fn occupied(&self, generation: usize) -> impl Iterator<Item = Id> {
        (0..).zip(&self.of_tile).filter(move |(_, counts)| counts[generation] > 0).map(|(id, _)| id)
    }
}
