//! Small tiles, of which only those near a change cost time.
//!
//! A step advances every awake tile four generations, from one copy of the cells into the
//! other. A tile whose window is as it was a step ago sleeps, which covers periods 1, 2 and 4;
//! its two copies are then equal. The generations between two steps are found when they are read.

mod cells;
mod cycle;
pub(crate) mod dishes;
mod edge;
mod kernel;
mod map;
mod populations;
mod set;
mod tile;
mod visit;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{Engine, Poll, Progress, threads};
use crate::pattern::{Bitmap, Body, Bounds, Pattern};
use crate::{EngineChoice, Grid, Rule, Settings, UniverseError};
use cycle::Cycle;
use kernel::Kernel;
use map::{Cells, Id, Map, TooMany};
use populations::Populations;
use tile::{HEIGHT, WIDTH};
pub(crate) use tile::{MARGIN, WINDOW_HEIGHT, WINDOW_WIDTH};
use visit::{Next, Visitor};

/// How far from the origin cells may be put. Beyond it there is room for centuries of growth.
const FARTHEST: i64 = 1 << 59;
/// How long threads work between two reports of progress, which cost them a pause.
const SLICE: Duration = Duration::from_millis(8);
/// The tiles that a thread visits between two chances to report.
const LOOK: usize = 4096;
/// The fewest tiles that are worth handing to another thread.
const SHARE: usize = 256;

pub(crate) struct Tiles {
    settings: Settings,
    level: Level,
    /// The universe's coordinates of the map's (0, 0).
    origin: (BigInt, BigInt),
    map: Map,
    /// The generations by which the universe is past the map: fewer than a step.
    ahead: usize,
    kernel: Arc<Kernel>,
    /// The cells after the step in progress.
    next: Cells,
    /// The tiles of the step in progress, in order, and how many of them have been visited.
    awake: Vec<Id>,
    visited: usize,
    visitors: Vec<Visitor>,
    /// The number of tiles at which the empty ones are next freed.
    crowd: usize,
    /// The number of tiles that the last whole step visited.
    busy: usize,
    populations: Mutex<Option<Populations>>,
    /// On the plane, few patterns repeat without sleeping, and HashLife is there for them.
    cycle: Option<Cycle>,
}

impl Tiles {
    /// Whether a pattern is narrow enough for 64-bit coordinates.
    pub(crate) fn reach(pattern: &Pattern) -> bool {
        matches!(pattern.body(), Body::Raster(_)) || pattern.bounds().as_ref().is_none_or(fits)
    }

    /// About the memory for a full block of 64×64 cells.
    pub(crate) fn block_bytes(rule: &Rule) -> u64 {
        Map::tile_bytes(rule.planes()) * (64 * 64usize).div_ceil(WIDTH * HEIGHT) as u64
    }

    /// The number of tiles.
    pub(crate) fn len(&self) -> usize {
        self.map.len()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.map.len() as u64 * Map::tile_bytes(self.map.planes)
    }

    /// The area of the tiles that the last step visited.
    pub(crate) fn awake_cells(&self) -> usize {
        self.busy * WIDTH * HEIGHT
    }

    /// The population up to three generations ago, which takes no stepping to find.
    pub(crate) fn recent_population(&self) -> u64 {
        self.map.ids().map(|id| u64::from(tile::population(self.map.tile(id)))).sum()
    }

    /// The rule must be of range 1, and have B0 only with two states on an unbounded grid.
    pub(crate) fn new(
        pattern: &Pattern,
        settings: &Settings,
        poll: Poll,
    ) -> Result<Self, UniverseError> {
        let (grid, bounds) = (settings.grid, pattern.bounds());
        if !bounds.as_ref().is_none_or(fits) {
            return Err(too_wide());
        }
        let (x, y) = bounds.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let ((left, top), level) = (grid.top_left(), settings.instructions.level());
        let (kernel, planes) = (Kernel::new(settings), settings.rule.planes());
        let full = |_| out_of_memory(settings);
        let mut tiles = Self {
            settings: settings.clone(),
            level,
            origin: (grid.width.map_or(x, |_| left.into()), grid.height.map_or(y, |_| top.into())),
            map: Map::new(grid, planes, settings.memory_limit()).map_err(full)?,
            ahead: 0,
            visitors: vec![Visitor::new(&kernel, level)],
            kernel,
            next: Cells::new(planes).map_err(full)?,
            awake: Vec::new(),
            visited: 0,
            crowd: 0,
            busy: 0,
            populations: Mutex::new(None),
            cycle: (grid != Grid::PLANE).then(Cycle::default),
        };
        tiles.load(pattern, poll)?;
        tiles.crowd = crowd(tiles.map.len());
        Ok(tiles)
    }

    /// A cell's place on the map, if it is within some distance of the origin.
    fn local(&self, x: &BigInt, y: &BigInt, within: i64) -> Option<(i64, i64)> {
        let near =
            |offset: BigInt| offset.to_i64().filter(|offset| (-within..=within).contains(offset));
        near(x - &self.origin.0).zip(near(y - &self.origin.1))
    }

    fn run(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let step = self.kernel.step();
        loop {
            if let Some(steps) = self.cycle.as_ref().and_then(Cycle::period) {
                progress.advanced(progress.left() - progress.left() % (steps * step as u64))?;
            }
            let most = progress.left_u64().saturating_add(self.ahead as u64) / step as u64;
            if most == 0 || !self.begin_step() {
                let left = progress.left().clone();
                let lowest = left.iter_u32_digits().next().unwrap_or(0) as usize;
                self.ahead = (self.ahead + lowest % step) % step;
                return progress.advanced(left);
            }
            let threads = self.settings.thread_limit();
            let is_large = threads > 1 && self.awake.len() >= 4 * SHARE;
            let (steps, outcome) = match is_large.then(|| threads::pool(threads)).flatten() {
                Some(pool) => pool.install(|| self.take_steps(most, threads, SLICE)),
                None => self.take_steps(most, 1, Duration::ZERO),
            };
            let past = if steps > 0 { std::mem::take(&mut self.ahead) } else { 0 };
            progress.advanced(steps * step as u64 - past as u64)?;
            outcome.map_err(|TooMany| progress.out_of_memory(self.settings.memory_limit()))?;
        }
    }

    /// Begins a step unless one is in progress. There is none to take if everything sleeps.
    fn begin_step(&mut self) -> bool {
        if self.awake.is_empty() {
            self.map.woken.take(&mut self.awake, self.level);
            self.outdate_populations();
        }
        !self.awake.is_empty()
    }

    fn outdate_populations(&mut self) {
        if let Ok(Some(populations)) = self.populations.get_mut() {
            populations.outdate(&self.awake);
        }
    }

    /// Works for about some time or until it has taken `most` steps, and returns how many.
    fn take_steps(
        &mut self,
        most: u64,
        threads: usize,
        time: Duration,
    ) -> (u64, Result<(), TooMany>) {
        let (mut start, mut steps, mut unwatched) = (None, 0, 0);
        while steps < most && self.begin_step() {
            let count = (self.awake.len() - self.visited).min(LOOK * threads);
            match self.continue_step(count, threads.min(count / SHARE)) {
                Ok(is_finished) => steps += u64::from(is_finished),
                Err(too_many) => return (steps, Err(too_many)),
            }
            unwatched += count + self.kernel.width();
            if unwatched >= LOOK {
                unwatched = 0;
                if start.get_or_insert_with(Instant::now).elapsed() >= time {
                    break;
                }
            }
        }
        (steps, Ok(()))
    }

    /// Visits some more of the awake tiles, and tells whether that finished the step.
    fn continue_step(&mut self, count: usize, threads: usize) -> Result<bool, TooMany> {
        self.next.reserve(self.map.places.len() * self.map.planes)?;
        self.visit(count, threads);
        if self.visited < self.awake.len() {
            return Ok(false);
        }
        self.finish_step().map(|()| true)
    }

    /// Visits the next awake tiles.
    fn visit(&mut self, count: usize, threads: usize) {
        let (tiles, map, kernel) = (&self.awake[self.visited..][..count], &self.map, &self.kernel);
        self.visited += count;
        if threads < 2 {
            let next = Next { cells: self.next.all_mut(), first: 0 };
            return self.visitors[0].visit(tiles, map, kernel, next);
        }
        if self.visitors.len() < threads {
            self.visitors.resize_with(threads, || Visitor::new(&kernel, self.level));
        }
        let mut rest = self.next.all_mut();
        let share = count.div_ceil(threads).next_multiple_of(kernel.width());
        let shares = tiles.chunks(share).zip(&mut self.visitors).rev().map(|(tiles, visitor)| {
            let cells =
                rest.split_off_mut(tiles[0] as usize * map.planes..).expect("tiles are in order");
            (tiles, visitor, Next { cells, first: tiles[0] })
        });
        let shares: Vec<_> = shares.collect();
        shares
            .into_par_iter()
            .for_each(|(tiles, visitor, next)| visitor.visit(tiles, map, kernel, next));
    }

    /// Makes the visited cells the present ones. If it fails, the step can be finished later.
    fn finish_step(&mut self) -> Result<(), TooMany> {
        self.map.woke_around(&self.awake);
        self.visitors.iter_mut().try_for_each(|visitor| self.map.wake_all(&mut visitor.wanted))?;
        self.next.reserve(self.map.places.len() * self.map.planes)?;
        std::mem::swap(&mut self.map.cells, &mut self.next);
        if self.map.len() >= self.crowd {
            self.map.free_empty();
            self.crowd = crowd(self.map.len());
        }
        self.busy = self.awake.len();
        self.awake.clear();
        self.outdate_populations();
        if let Some(cycle) = &mut self.cycle {
            cycle.watch(&self.map, self.busy);
        }
        self.visited = 0;
        Ok(())
    }
}

/// Empty tiles are freed whenever the number of tiles has grown by half.
fn crowd(tiles: usize) -> usize {
    tiles * 3 / 2 + 128
}

fn out_of_memory(settings: &Settings) -> UniverseError {
    let (generation, limit) = (settings.generation.clone(), settings.memory_limit());
    UniverseError::OutOfMemory { generation, limit }
}

fn fits(bounds: &Bounds) -> bool {
    (&bounds.width).max(&bounds.height) <= &BigUint::from(FARTHEST as u64)
}

fn too_wide() -> UniverseError {
    let reason = "the pattern is more than 2^59 cells across".into();
    UniverseError::Engine { engine: EngineChoice::Tiles, reason }
}

impl Engine for Tiles {
    fn choice(&self) -> EngineChoice {
        EngineChoice::Tiles
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let result = self.run(progress);
        self.settings.generation.clone_from(progress.generation());
        result
    }

    fn pattern(&self) -> Pattern {
        self.read_pattern()
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        match self.local(x, y, FARTHEST) {
            Some((x, y)) if self.ahead == 0 && self.awake.is_empty() => {
                self.outdate_populations();
                self.cycle.iter_mut().for_each(|cycle| *cycle = Cycle::default());
                self.set(x, y, state).map_err(|TooMany| out_of_memory(&self.settings))?;
            }
            _ => {
                let mut pattern = self.pattern();
                pattern.set_cell(x.clone(), y.clone(), state);
                *self = Self::new(&pattern, &self.settings, &mut || Ok(()))?;
            }
        }
        Ok(())
    }

    fn population(&self) -> BigUint {
        self.with_populations(|populations| populations.total(self.ahead)).into()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.read_bounds()
    }

    fn window(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Bitmap {
        self.read_window(x, y, width, height)
    }
}
