//! Takes escaping spaceships out of a dish, where they would cost work at every step.
//!
//! Nothing is guessed. A *lifted* ship's course is known, and it is put back as soon as a tile
//! near the rest of that course is marked, which is before any cell can have reached it.

use std::array::from_fn;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::analysis::objects::{Catalogue, Cell, Extent, Orbit, Track};
use crate::engine::tiles::dishes::{Dishes, HEIGHT, MARGIN, Tile, WIDTH, Window};

/// Cells spread by a margin in a step, and two cells further on they affect a ship.
const REACH: i64 = MARGIN as i64 + 2;
/// The longest period of a ship that is lifted.
const LONGEST: usize = 64;
/// This far from the middle, a window with so few cells is seldom chaos, and each shape is tried.
const FAR: i64 = 150;
/// A shape that swells past this many cells is taken for an explosion.
const MOST_CELLS: usize = 64;
const SPARSE: u32 = 30;
const REMEMBERED: usize = 1 << 16;

/// A spaceship in one phase, with its top left at (0, 0).
pub(super) struct Ship {
    orbit: Orbit,
    track: Track,
    pub(super) objects: Vec<usize>,
}

/// What each shape of up to 8×8 cells is, a byte a row.
#[derive(Default)]
pub(super) struct Ships(HashMap<u64, Option<Arc<Ship>>>);

impl Ships {
    /// The ship that has some shape, if any.
    fn of_shape(&mut self, shape: u64, catalogue: &mut Catalogue) -> Option<Arc<Ship>> {
        if self.0.len() == REMEMBERED {
            self.0.clear();
        }
        let ship = self.0.entry(shape).or_insert_with(|| {
            let bits = (0..64).filter(|bit| shape >> bit & 1 == 1);
            let cells = bits.map(|bit| Cell { x: bit % 8, y: bit / 8, state: 1 }).collect();
            let orbit = Orbit::up_to(&mut catalogue.law, cells, LONGEST, MOST_CELLS);
            let (orbit, mut objects) = (orbit.filter(|it| it.shift != [0, 0])?, Vec::new());
            catalogue.look_up(&orbit.phases[0], &mut objects);
            Some(Arc::new(Ship { track: orbit.track(), orbit, objects }))
        });
        ship.clone()
    }
}

/// The shapes in a tile's window that may be ships, and their places in it.
fn suspects(dishes: &Dishes, tile: Tile) -> Vec<(u64, [i64; 2])> {
    let mut window = dishes.window(tile);
    if corner(tile).iter().all(|at| at.abs() < FAR) {
        let Some((shape, place)) = small_shape(&window) else { return Vec::new() };
        let earlier = small_shape(&dishes.earlier_window(tile));
        let has_moved = earlier.is_some_and(|(old, at)| old == shape && at != place);
        return if has_moved { vec![(shape, place)] } else { Vec::new() };
    }
    let is_sparse = window.iter().map(|row| row.count_ones()).sum::<u32>() <= SPARSE;
    let clusters = std::iter::from_fn(|| is_sparse.then(|| take_cluster(&mut window))?);
    clusters.filter_map(|cluster| small_shape(&cluster)).collect()
}

/// Takes out the cells that are joined to the first by steps of up to two cells.
fn take_cluster(window: &mut Window) -> Option<Window> {
    let top = window.iter().position(|&row| row != 0)?;
    let mut cluster = Window::default();
    cluster[top] = 1 << window[top].trailing_zeros();
    loop {
        let grown = from_fn(|y| {
            let near = cluster.iter().take(y + 3).skip(y.saturating_sub(2));
            let near = near.fold(0, |all, row| all | row);
            window[y] & (near << 2 | near << 1 | near | near >> 1 | near >> 2)
        });
        if std::mem::replace(&mut cluster, grown) == grown {
            *window = from_fn(|y| window[y] ^ cluster[y]);
            return Some(cluster);
        }
    }
}

/// A window's cells, if they fit in 8×8, and where their top left is.
fn small_shape(window: &Window) -> Option<(u64, [i64; 2])> {
    let columns = window.iter().fold(0, |columns, row| columns | row);
    let left = columns.trailing_zeros();
    if columns.checked_shr(left)? > 0xff {
        return None;
    }
    let top = window.iter().position(|&row| row != 0)?;
    let rows = &window[top..=window.iter().rposition(|&row| row != 0)?];
    let shape = || rows.iter().rfold(0, |shape, row| shape << 8 | u64::from(row >> left));
    (rows.len() <= 8).then(|| (shape(), [left as i64, top as i64]))
}

/// A ship that was at some place at some generation.
pub(super) struct Lifted {
    pub(super) ship: Arc<Ship>,
    place: [i64; 2],
    since: usize,
}

impl Lifted {
    pub(super) fn cells(&self, generation: usize) -> impl Iterator<Item = Cell> {
        self.ship.orbit.at(generation - self.since).map(|cell| cell.moved(self.place))
    }

    fn track(&self, generation: usize) -> Track {
        self.ship
            .track
            .after((generation - self.since) as f64)
            .moved(self.place.map(|place| place as f64))
    }

    fn comes_near(&self, tile: Tile, generation: usize) -> bool {
        let low = corner(tile);
        let high = [low[0] + WIDTH as i64 - 1, low[1] + HEIGHT as i64 - 1];
        self.track(generation).meets(&Track::new(Extent { low, high }, [0, 0], 1), REACH)
    }

    /// Takes it out of the dish or puts it in, unless some of it is beyond the rim.
    fn flip(&self, dishes: &mut Dishes, dish: usize, generation: usize) -> bool {
        let mut tiles: Vec<(Tile, [u32; HEIGHT])> = Vec::new();
        for Cell { x, y, .. } in self.cells(generation) {
            let Some(tile) = Tile::of_cell(dish, x as i32, y as i32) else { return false };
            if tiles.last().is_none_or(|&(last, _)| last != tile) {
                tiles.push((tile, [0; HEIGHT]));
            }
            let ([left, top], last) = (corner(tile), tiles.len() - 1);
            tiles[last].1[(y - top) as usize] |= 1 << (x - left + MARGIN as i64);
        }
        tiles.iter().for_each(|(tile, cells)| dishes.flip(*tile, cells));
        true
    }
}

/// The ships that are lifted out of one dish.
#[derive(Default)]
pub(super) struct Fleet(pub(super) Vec<Lifted>);

impl Fleet {
    /// Lifts the ships that will meet nothing. It is false if the dish has overflowed.
    pub(super) fn lift(
        &mut self,
        (dishes, dish): (&mut Dishes, usize),
        generation: usize,
        changed: &[Tile],
        (ships, catalogue): (&mut Ships, &mut Catalogue),
    ) -> bool {
        let known = self.0.len();
        for &tile in changed {
            for (shape, at) in suspects(dishes, tile) {
                let Some(ship) = ships.of_shape(shape, catalogue) else { continue };
                let place = from_fn(|axis| corner(tile)[axis] - MARGIN as i64 + at[axis]);
                let lifted = Lifted { ship, place, since: generation };
                let track = lifted.track(generation);
                let meets = |other: &Lifted| track.meets(&other.track(generation), 2);
                if !self.0.iter().any(meets) && lifted.flip(dishes, dish, generation) {
                    self.0.push(lifted);
                }
            }
        }
        if self.0.len() == known {
            return true;
        }
        dishes.unmark_empty(dish);
        self.put_back(known, (dishes, dish), generation, |lifted, dishes| {
            dishes.marked(dish).iter().any(|&tile| lifted.comes_near(tile, generation))
        })
    }

    /// Puts back the ships that a newly marked tile may disturb. It is false on an overflow.
    pub(super) fn avoid(&mut self, dishes: &mut Dishes, tile: Tile, generation: usize) -> bool {
        let is_disturbed = |lifted: &Lifted, _: &Dishes| lifted.comes_near(tile, generation);
        self.put_back(0, (dishes, tile.dish()), generation, is_disturbed)
    }

    fn put_back(
        &mut self,
        first: usize,
        (dishes, dish): (&mut Dishes, usize),
        generation: usize,
        is_disturbed: impl Fn(&Lifted, &Dishes) -> bool,
    ) -> bool {
        for index in (first..self.0.len()).rev() {
            if is_disturbed(&self.0[index], dishes) {
                if !self.0[index].flip(dishes, dish, generation) {
                    return false;
                }
                self.0.swap_remove(index);
            }
        }
        true
    }
}

fn corner(tile: Tile) -> [i64; 2] {
    tile.corner().map(i64::from)
}
