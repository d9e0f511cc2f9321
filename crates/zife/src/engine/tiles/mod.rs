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
mod recipe;
mod set;
mod step;
mod tile;
mod visit;
mod waker;

use std::sync::{Arc, Mutex};

use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Engine, Poll, Progress};
use crate::pattern::{Bitmap, Body, Bounds, Pattern};
use crate::{EngineChoice, Grid, Rule, Settings, UniverseError};
use cycle::Cycle;
use kernel::Kernel;
use map::{Cells, Id, Map, TooMany};
use populations::Populations;
use tile::{HEIGHT, WIDTH};
pub(crate) use tile::{MARGIN, WINDOW_HEIGHT, WINDOW_WIDTH};
use visit::Visitor;

/// How far from the origin cells may be put. Beyond it there is room for centuries of growth.
const FARTHEST: i64 = 1 << 59;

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
        tiles.crowd = step::crowd(tiles.map.len());
        Ok(tiles)
    }

    /// A cell's place on the map, if it is within some distance of the origin.
    fn local(&self, x: &BigInt, y: &BigInt, within: i64) -> Option<(i64, i64)> {
        let near =
            |offset: BigInt| offset.to_i64().filter(|offset| (-within..=within).contains(offset));
        near(x - &self.origin.0).zip(near(y - &self.origin.1))
    }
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
