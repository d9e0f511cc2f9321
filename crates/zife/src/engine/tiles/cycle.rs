//! Notices when all the tiles repeat, as a glider does once it has gone round a torus.
//!
//! By Brent's method, each step is compared with a copy that is renewed at doubling intervals.

use super::map::Map;
use super::tile::{self, Place, Rows};

/// The visits for each tile that must pass between two copies, which keeps their cost small.
const VISITS_PER_COPY: usize = 64;

#[derive(Default)]
pub(super) struct Cycle {
    /// The tiles that held cells, their planes, and the visits in the step that led to them.
    places: Vec<Place>,
    planes: Vec<Rows>,
    busy: usize,
    /// The tile that differed last time. It is tried first, and nearly always differs again.
    witness: usize,
    /// The work since the copy, and the steps before it.
    steps: u64,
    visits: usize,
    earlier_steps: u64,
    period: Option<u64>,
}

impl Cycle {
    /// A number of steps after which the cells repeat, once one is known.
    pub(super) fn period(&self) -> Option<u64> {
        self.period
    }

    /// Looks at the map after a step that visited `busy` tiles.
    pub(super) fn watch(&mut self, map: &Map, busy: usize) {
        (self.steps, self.visits) = (self.steps + 1, self.visits + busy);
        if self.period.is_some() {
            return;
        }
        if busy == self.busy && self.matches(map) {
            *self = Self { period: Some(self.steps), ..Self::default() };
        } else if self.steps > self.earlier_steps && self.visits >= VISITS_PER_COPY * map.len() {
            *self = Self { earlier_steps: self.earlier_steps + self.steps, ..Self::default() };
            // The copy of a tile takes less than half of what the tile does.
            if map.check_room(map.len() as u64 / 2).is_ok() {
                self.copy(map, busy);
            }
        }
    }

    fn copy(&mut self, map: &Map, busy: usize) {
        self.busy = busy;
        for (place, planes) in occupied(map) {
            self.places.push(place);
            self.planes.extend(planes);
        }
    }

    fn matches(&mut self, map: &Map) -> bool {
        let differs = |&index: &usize| {
            map.tile(map.find(self.places[index]))
                != &self.planes[index * map.planes..][..map.planes]
        };
        let differing = (self.witness..self.places.len()).chain(0..self.witness).find(differs);
        self.witness = differing.unwrap_or(0);
        differing.is_none() && occupied(map).count() == self.places.len()
    }
}

fn occupied(map: &Map) -> impl Iterator<Item = (Place, &[Rows])> {
    let tiles = map.ids().map(|id| (map.places[id as usize], map.tile(id)));
    tiles.filter(|(_, planes)| !tile::is_empty(planes.as_flattened()))
}
