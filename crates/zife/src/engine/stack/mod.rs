//! Hundreds of small boards of one size, stepped together: a board to each bit of a vector.
//!
//! It needs no shifts and no seams, and a sweep is simply the cells in turn.

mod kernel;
mod words;

use std::array::from_fn;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::dispatch;

use self::kernel::Layout;
use self::words::Word;
use crate::crew::Tick;
use crate::grid::Surface;
use crate::kernel::{Routine, Spills, Vectors};
use crate::order::draws::{AlphaMask, Turns};
use crate::pattern::Bitmap;
use crate::rule::Transition;
use crate::{BigUint, EngineChoice, Order, Settings, UniverseError};

/// The longest side. Beyond it a stack outgrows the cache, and one board fills the vectors anyway.
const LONGEST: usize = 160;
/// What starting an engine costs, and reading its board, in steps of one vector.
const ENGINE_START: f64 = 200_000.0;
const ENGINE_LOOK: f64 = 3_000.0;

/// Runs a body that is generic over the number of lanes, with the vector instructions enabled.
macro_rules! with_lanes {
    ($instructions:expr, $lanes:ident => $body:expr) => {
        dispatch!($instructions.level(), _ => match $instructions.lanes() {
            2 => { const $lanes: usize = 2; $body }
            4 => { const $lanes: usize = 4; $body }
            _ => { const $lanes: usize = 8; $body }
        })
    };
}

/// How much is asked of some boards.
#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub(crate) boards: u64,
    pub(crate) generations: u64,
    /// The generations at which cells are counted.
    pub(crate) looks: u64,
}

impl Work {
    /// Whether stacks can run these settings, and faster than an engine for each board.
    pub(crate) fn suits_stacks(self, settings: &Settings) -> bool {
        let Some((width, height)) = settings.grid.size() else { return false };
        let can_run = matches!(settings.rule.transition, Transition::Nearest(_))
            && matches!(settings.grid.surface, Surface::Box | Surface::Torus)
            && !matches!(settings.order, Order::Shuffle | Order::Uniform)
            && matches!(settings.engine, EngineChoice::Auto | EngineChoice::Dense)
            && width.max(height) <= LONGEST;
        can_run && self.pays(settings, (width * height) as f64)
    }

    /// A stack costs the same however few of its bits are boards.
    fn pays(self, settings: &Settings, cells: f64) -> bool {
        let bits = 64 * settings.instructions.lanes() as u64;
        let [generations, looks] = [self.generations, self.looks].map(|count| count as f64);
        let stacked = self.boards.div_ceil(bits) as f64 * (generations + 2.0 * looks) * cells;
        let step = match settings.order {
            // On a small board these wait for one line after another.
            Order::Sweep(_) | Order::Alpha(_) => 10.0 * cells.sqrt(),
            _ => 30.0 + 2.0 * cells / bits as f64,
        };
        let alone = ENGINE_START + generations * step + looks * ENGINE_LOOK;
        // An engine skips the cycle that a small board falls into long before this.
        let would_cycle = generations > 1e5 + 100.0 * looks && settings.order == Order::Sync;
        !would_cycle && ENGINE_START + stacked < self.boards as f64 * alone
    }
}

/// What all stacks with the same settings share.
pub(crate) struct Plan {
    settings: Settings,
    layout: Layout,
    words: Vec<Word>,
    routine: Routine,
}

impl Plan {
    /// For settings that suit stacks.
    pub(crate) fn new(settings: &Settings) -> Arc<Self> {
        let Transition::Nearest(table) = &settings.rule.transition else {
            unreachable!("a longer range does not suit stacks")
        };
        let (layout, routine) = (Layout::new(settings), kernel::compile(settings, table));
        Arc::new(Self { settings: settings.clone(), layout, words: Word::all(&layout), routine })
    }

    /// The most boards in a stack.
    pub(crate) fn capacity(&self) -> usize {
        64 * self.settings.instructions.lanes()
    }

    fn cells(&self) -> usize {
        self.layout.width * self.layout.height
    }

    fn vectors(&self, planes: usize) -> Vectors {
        Vectors::zeroed(self.cells() * planes * self.settings.instructions.lanes())
    }

    /// Sets one of the `planes` of some vectors from that plane of each board.
    fn stack<'a>(
        &self,
        boards: impl Iterator<Item = &'a [u64]> + Clone,
        vectors: &mut [u64],
        (plane, planes): (usize, usize),
    ) {
        with_lanes!(self.settings.instructions, LANES => for word in &self.words {
            let vectors: &mut [[u64; LANES]] = cast_slice_mut(vectors);
            let words = boards.clone().map(|board| word.of(board));
            word.to_vectors(words, |cell, vector| vectors[cell * planes + plane] = vector);
        });
    }

    /// For `shuffle-once`, masks that give each cell its turn after all its earlier neighbours.
    fn turns(&self, seeds: &[u64]) -> Vec<Vectors> {
        let (Layout { width, height, .. }, grid) = (self.layout, self.settings.grid);
        let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let mut around = vec![[self.cells(); 9]; self.cells()];
        for (x, y) in places() {
            around[self.layout.cell(x, y)] = std::array::from_fn(|at| {
                let place = grid.cell_at((x + at % 3) as i64 - 1, (y + at / 3) as i64 - 1);
                place.map_or(self.cells(), |(x, y)| self.layout.cell(x, y))
            });
        }
        let mut masks: Vec<Vectors> = Vec::new();
        for (board, &seed) in seeds.iter().enumerate() {
            let turns = Turns::new(seed, width, height);
            let keyed = places().map(|(x, y)| (turns.key(x, y), self.layout.cell(x, y)));
            let mut cells: Vec<_> = keyed.collect();
            cells.sort_unstable_by_key(|&(key, _)| key);
            // The first mask after each cell's own, or 0 until its turn.
            let mut after = vec![0; self.cells() + 1];
            for (_, cell) in cells {
                let mask = around[cell].iter().fold(0, |latest, &other| after[other].max(latest));
                after[cell] = mask + 1;
                masks.resize_with(masks.len().max(mask + 1), || self.vectors(1));
                masks[mask][cell * self.capacity() / 64 + board / 64] |= 1 << (board % 64);
            }
        }
        masks
    }
}

/// Some boards and their seeds.
pub(crate) struct Stack {
    plan: Arc<Plan>,
    seeds: Vec<u64>,
    generation: u64,
    cells: Vectors,
    /// The generation before.
    earlier: Vectors,
    /// One for each masked step of a generation.
    masks: Vec<Vectors>,
    /// Room for a generation's draws, or for the cells in the middle of one.
    scratch: Vectors,
    spills: Spills,
}

impl Stack {
    /// The boards have the grid's size and the rule's planes.
    pub(crate) fn new(
        plan: Arc<Plan>,
        boards: &[Bitmap],
        seeds: Vec<u64>,
        generation: &BigUint,
    ) -> Self {
        let Layout { width, height, planes, .. } = plan.layout;
        let (mut cells, earlier) = (plan.vectors(planes), plan.vectors(planes));
        for plane in 0..planes {
            plan.stack(boards.iter().map(|board| board.plane(plane)), &mut cells, (plane, planes));
        }
        let (masks, scratch) = match plan.settings.order {
            Order::Alpha(_) => {
                (vec![plan.vectors(1)], Vectors::zeroed(seeds.len() * width.div_ceil(64) * height))
            }
            Order::ShuffleOnce => (plan.turns(&seeds), plan.vectors(planes)),
            _ => (vec![Vectors::default()], Vectors::default()),
        };
        let generation = generation.iter_u64_digits().next().unwrap_or(0);
        Self { plan, seeds, generation, cells, earlier, masks, scratch, spills: Spills::default() }
    }

    /// `tick` is told generations times boards.
    pub(crate) fn advance(&mut self, generations: u64, tick: Tick) -> Result<(), UniverseError> {
        for done in (0..generations).step_by(32) {
            let steps = (generations - done).min(32);
            (0..steps).for_each(|_| self.step());
            if tick(steps * self.seeds.len() as u64).is_break() {
                return Err(UniverseError::Cancelled);
            }
        }
        Ok(())
    }

    fn step(&mut self) {
        let Self { plan, cells, earlier, masks, scratch, spills, .. } = self;
        if let Order::Alpha(chance) = plan.settings.order {
            let length = scratch.len() / self.seeds.len();
            let level = plan.settings.instructions.level();
            for (&seed, words) in self.seeds.iter().zip(scratch.chunks_exact_mut(length)) {
                AlphaMask::new(chance, seed, self.generation).fill(level, 0, words);
            }
            plan.stack(scratch.chunks_exact(length), &mut masks[0], (0, 1));
        }
        for (index, mask) in masks.iter_mut().enumerate() {
            let before = if index == 0 { &mut *earlier } else { &mut *scratch };
            std::mem::swap(before, cells);
            plan.routine.run([(before, 0), (cells, 0), (mask, 0)], spills);
        }
        self.generation = self.generation.wrapping_add(1);
    }

    /// Writes the cells into boards like those that it was made from.
    pub(crate) fn read(&self, boards: &mut [Bitmap]) {
        let Plan { settings, layout: Layout { planes, .. }, words, .. } = &*self.plan;
        with_lanes!(settings.instructions, LANES => for word in words {
            let vectors: &[[u64; LANES]] = cast_slice(&self.cells);
            for plane in 0..*planes {
                let put = |board: &mut Bitmap, cells| word.put(cells, board.plane_mut(plane));
                word.to_boards(|cell| vectors[cell * planes + plane], boards, put);
            }
        });
    }

    /// For each board, the cells that are not in state 0.
    pub(crate) fn populations(&self) -> Vec<u64> {
        self.count(|new, _| new)
    }

    /// For each board, the cells that the last step changed.
    pub(crate) fn changes(&self) -> Vec<u64> {
        self.count(|new, old| new ^ old)
    }

    /// For each board, the cells that `picks` in any plane, given them and the generation before.
    fn count(&self, picks: impl Fn(u64, u64) -> u64) -> Vec<u64> {
        let Plan { settings, layout: Layout { planes, .. }, .. } = &*self.plan;
        let mut counts = with_lanes!(settings.instructions, LANES => {
            let new: &[[u64; LANES]] = cast_slice(&self.cells);
            let old: &[[u64; LANES]] = cast_slice(&self.earlier);
            let picked = |at: usize| from_fn(|lane| picks(new[at][lane], old[at][lane]));
            let either = |one: [u64; LANES], other: [u64; LANES]| from_fn(|lane| one[lane] | other[lane]);
            match planes {
                1 => words::count::<LANES>(new.len(), picked),
                _ => words::count(new.len() / planes, |cell| {
                    (cell * planes..(cell + 1) * planes).map(picked).fold([0; LANES], either)
                }),
            }
        });
        counts.truncate(self.seeds.len());
        counts
    }
}
