//! The fast way to run soups: many at once, each until it stops changing.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::ships::{Fleet, Ships};
use super::sieve::Sieve;
use crate::Settings;
use crate::analysis::objects::{Catalogue, Cell};
use crate::engine::tiles::dishes::{DISHES, Dishes, MARGIN, Tile};

/// The generations between two looks for spaceships and for long periods.
const LOOK: usize = 64;
/// The most generations that a soup stays.
const OLDEST: usize = 40_000;

/// What became of a soup.
pub(super) enum Remains<'a> {
    Objects(&'a [usize]),
    /// It has a long period, or outgrew its dish. These are its cells at some generation.
    Cells(Vec<Cell>, usize),
}

/// The soup in one dish.
#[derive(Default)]
struct Culture {
    index: Option<u64>,
    generation: usize,
    fleet: Fleet,
    /// A hash of the changing tiles at each look.
    hashes: Vec<u64>,
    must_leave: bool,
}

pub(super) struct Incubator {
    dishes: Dishes,
    cultures: [Culture; DISHES],
    ships: Ships,
    sieve: Sieve,
    changed: Vec<Tile>,
    found: Vec<usize>,
}

impl Incubator {
    pub(super) fn new(settings: &Settings) -> Self {
        let (cultures, ships, changed, found) = Default::default();
        Self { dishes: Dishes::new(settings), cultures, ships, sieve: Sieve::new(), changed, found }
    }

    /// Fills the free dishes from `soups`. It is false if all are still empty.
    pub(super) fn fill(&mut self, mut soups: impl FnMut() -> Option<(u64, [u16; 16])>) -> bool {
        let free = self.cultures.iter_mut().enumerate().filter(|(_, it)| it.index.is_none());
        for (dish, culture) in free {
            let Some((index, rows)) = soups() else { break };
            self.dishes.flip(Tile::middle(dish), &rows.map(|row| u32::from(row) << 8));
            (culture.index, culture.generation, culture.must_leave) = (Some(index), 0, false);
            culture.fleet.0.clear();
            culture.hashes.clear();
        }
        self.cultures.iter().any(|culture| culture.index.is_some())
    }

    /// Runs until some soups are over, and gives `take` the index and the remains of each.
    pub(super) fn run(
        &mut self,
        catalogue: &mut Catalogue,
        mut take: impl FnMut(u64, Remains, &mut Catalogue),
    ) {
        let mut is_any_over = false;
        while !is_any_over {
            self.dishes.step();
            self.cultures.iter_mut().for_each(|culture| culture.generation += MARGIN);
            self.protect_ships();
            for dish in 0..DISHES {
                let Culture { index: Some(index), generation, .. } = self.cultures[dish] else {
                    continue;
                };
                let is_still = self.dishes.is_still(dish);
                if !is_still && generation % LOOK == 0 && !self.cultures[dish].must_leave {
                    self.look(dish, catalogue);
                }
                if is_still || self.cultures[dish].must_leave {
                    take(index, self.remains(dish, catalogue), catalogue);
                    self.dishes.clear(dish);
                    (self.cultures[dish].index, is_any_over) = (None, true);
                }
            }
        }
    }

    fn protect_ships(&mut self) {
        while let Some(tile) = self.dishes.newly_marked.pop() {
            let Culture { fleet, generation, must_leave, .. } = &mut self.cultures[tile.dish()];
            *must_leave |= tile.overflows() || !fleet.avoid(&mut self.dishes, tile, *generation);
        }
    }

    fn look(&mut self, dish: usize, catalogue: &mut Catalogue) {
        let Self { dishes, changed, ships, .. } = self;
        let Culture { generation, fleet, hashes, must_leave, .. } = &mut self.cultures[dish];
        changed.clear();
        changed.extend(dishes.marked(dish).iter().filter(|&&tile| dishes.has_changed(tile)));
        let hash = |&tile: &Tile| FixedState::default().hash_one((tile, dishes.rows(tile)));
        let hash = changed.iter().map(hash).fold(0, u64::wrapping_add);
        *must_leave = hashes.contains(&hash)
            || *generation >= OLDEST
            || !fleet.lift((dishes, dish), *generation, changed, (ships, catalogue));
        hashes.push(hash);
        self.protect_ships();
    }

    fn remains(&mut self, dish: usize, catalogue: &mut Catalogue) -> Remains<'_> {
        let Self { dishes, sieve, found, .. } = self;
        let Culture { generation, fleet, must_leave, .. } = &self.cultures[dish];
        found.clear();
        if !must_leave && sieve.sort((dishes, dish), catalogue, found).is_some() {
            found.extend(fleet.0.iter().flat_map(|lifted| &lifted.ship.objects));
            return Remains::Objects(found);
        }
        let mut cells: Vec<_> = fleet.0.iter().flat_map(|ship| ship.cells(*generation)).collect();
        for &tile in dishes.marked(dish) {
            for (y, &row) in (0..).zip(dishes.rows(tile)).filter(|&(_, &row)| row != 0) {
                let live = (0..32).filter(|x| row >> MARGIN >> x & 1 == 1);
                cells.extend(
                    live.map(|x| Cell { x, y, state: 1 }.moved(tile.corner().map(i64::from))),
                );
            }
        }
        cells.sort_unstable();
        Remains::Cells(cells, *generation)
    }
}
