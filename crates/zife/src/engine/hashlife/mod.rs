//! HashLife: a quadtree that stores each distinct square once, and remembers its future.
//!
//! A node of level k is a square of side 2^k: a leaf of 16×16 cells, or a branch of four nodes.
//! Its cells decide those of its middle half for 2^(k-2) generations, its *full time*, and that
//! middle, so much later, is its *result*. A result is made of the results of smaller nodes, so a
//! pattern that repeats itself in space or time is solved once, however far it runs.
//!
//! A step that is no multiple of a node's full time asks a *question*: a record of the node and
//! the step, stored like a branch, whose result is the answer. So no result is ever out of date.
//!
//! Under a B0 rule whose background blinks, every full time starts at an even generation.

mod base;
mod collect;
mod convert;
mod index;
mod lookup;
mod pace;
mod root;
mod set;
mod solve;
mod span;
mod squares;
mod store;

use std::io;
use std::sync::OnceLock;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use self::base::Base;
use self::collect::Keep;
use self::pace::Pace;
use self::root::Root;
use self::solve::Solver;
use self::span::Span;
use self::store::Store;
use super::progress::BLOCKS_PER_POLL;
use super::{Engine, Progress};
use crate::pattern::Bitmap;
use crate::rule::Transition;
use crate::{EngineChoice, Pattern, Settings, UniverseError};

/// A node of a [`Store`].
type Id = u32;

/// The empty square of every level, which is its own result.
const EMPTY: Id = 0;

const LEAF_LEVEL: u32 = 4;
const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// The level of four leaves, where the kernel takes over from the recursion.
const BASE_LEVEL: u32 = 5;

/// The nodes that are loaded or marked between two polls.
const POLL_NODES: usize = 1 << 16;

/// Asks whether to go on.
type Poll<'a> = &'a mut dyn FnMut() -> Result<(), Stop>;

/// Why some work was left unfinished.
enum Stop {
    Cancelled,
    /// The memory limit is reached.
    Full,
    /// The step has used up its patience.
    TooLong,
}

/// The only thing that can fail is a request for memory.
impl From<io::Error> for Stop {
    fn from(_: io::Error) -> Self {
        Self::Full
    }
}

/// Starts on the plane, under a rule of range 1.
pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
    poll: super::Poll,
) -> Result<Box<dyn Engine>, UniverseError> {
    let Settings { rule, instructions, generation, .. } = settings;
    let Transition::Nearest(table) = &rule.transition else { unreachable!("it was refused") };
    let (tables, limit) = (table.against_background(), settings.memory_limit());
    let error = |stop| match stop {
        Stop::Cancelled => UniverseError::Cancelled,
        _ => UniverseError::OutOfMemory { generation: generation.clone(), limit },
    };
    let mut store = Store::new(rule.planes(), limit).map_err(error)?;
    let watch = |blocks| if blocks % BLOCKS_PER_POLL == 0 { poll() } else { Ok(()) };
    let (tree, (left, top)) = pattern.try_to_tree(|_, _| 0, watch)?;
    let poll = &mut || poll().map_err(|_| Stop::Cancelled);
    let root = convert::import(&tree, &mut store, poll).map_err(error)?;
    // A batch holds on to some thousands of bytes for each of its nodes, at each level.
    let batch = ((limit >> 16) / rule.planes() as u64).clamp(1, 128) as usize;
    Ok(Box::new(HashLife {
        solver: Solver::new(Base::new(tables, rule.states, rule.planes(), *instructions), batch),
        store,
        root,
        centre: [left + root.radius(), top + root.radius()],
        blinks: tables[0] != tables[1],
        pace: Pace::new(),
        names: HashMap::new(),
        snapshot: OnceLock::new(),
        generation: generation.clone(),
        limit,
    }))
}

struct HashLife {
    store: Store,
    solver: Solver,
    root: Root,
    /// The top left cell of the root's south-east quarter.
    centre: [BigInt; 2],
    /// Whether odd generations have a rule of their own.
    blinks: bool,
    pace: Pace,
    /// The name in questions of each step so far, by its length and the parity of its start.
    names: HashMap<(BigUint, bool), u32>,
    /// The root as a pattern, once that has been asked for.
    snapshot: OnceLock<Pattern>,
    /// For errors outside a run.
    generation: BigUint,
    limit: u64,
}

impl HashLife {
    fn run(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        self.pace.start_run();
        let mut is_swept = false;
        while !progress.is_done() {
            let is_odd = self.blinks && progress.generation().bit(0);
            let whole = BigUint::from(1u8) << self.pace.exponent();
            let generations = if is_odd { 1u8.into() } else { progress.left().min(&whole).clone() };
            let poll = &mut || progress.poll().map_err(|_| Stop::Cancelled);
            let stop = match self.step(&generations, is_odd, poll) {
                Ok(()) => {
                    if generations == whole {
                        self.pace.finished(self.solver.work);
                    }
                    is_swept = false;
                    progress.advanced(generations)?;
                    continue;
                }
                Err(stop) => stop,
            };
            let exponent = generations.bits() as u32 - 1;
            match stop {
                Stop::Cancelled => return Err(UniverseError::Cancelled),
                Stop::TooLong => self.pace.gave_up(exponent, self.solver.work),
                Stop::Full if is_swept && exponent == 0 => {
                    return Err(progress.out_of_memory(self.limit));
                }
                Stop::Full => {
                    self.pace.ran_out_of_memory(exponent);
                    if let Err(Stop::Cancelled) = self.sweep(poll) {
                        return Err(UniverseError::Cancelled);
                    }
                    is_swept = true;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, generations: &BigUint, is_odd: bool, poll: Poll) -> Result<(), Stop> {
        let unused = self.names.len() as u32;
        let name = *self.names.entry((generations.clone(), is_odd)).or_insert(unused);
        let span = Span::new(generations, is_odd.into(), name);
        // The result is half as wide, and must hold all that light can reach from the cells.
        let level = (self.root.level + 2).max((generations - 1u8).bits() as u32 + 3);
        let framed = self.root.widened(&mut self.store, level, poll)?;
        let (nodes, most) = ([framed.id, self.root.id], self.pace.most_work());
        let id = self.solver.solve(&mut self.store, nodes, level, &span, most, poll)?;
        self.root = Root { id, level: level - 1 }.trimmed(&mut self.store, poll)?;
        self.snapshot.take();
        Ok(())
    }

    /// Frees everything but the cells as they are now.
    fn sweep(&mut self, poll: Poll) -> Result<(), Stop> {
        self.store.collect(&[self.root.id], Keep::Nothing, poll)?;
        self.names.clear();
        Ok(())
    }

    fn offset(&self, x: &BigInt, y: &BigInt) -> [BigInt; 2] {
        [x - &self.centre[0], y - &self.centre[1]]
    }
}

impl Engine for HashLife {
    fn choice(&self) -> EngineChoice {
        EngineChoice::HashLife
    }

    fn advance(&mut self, progress: &mut Progress) -> Result<(), UniverseError> {
        let outcome = self.run(progress);
        self.generation.clone_from(progress.generation());
        outcome
    }

    fn pattern(&self) -> Pattern {
        let export = || {
            let [left, top] = self.centre.each_ref().map(|centre| centre - self.root.radius());
            Pattern::from_tree(convert::export(&self.store, self.root)).translated(left, top)
        };
        self.snapshot.get_or_init(export).clone()
    }

    fn set_cell(&mut self, x: &BigInt, y: &BigInt, state: u8) -> Result<(), UniverseError> {
        let place = self.offset(x, y);
        let root = self.root.with_cell(&mut self.store, place.clone(), state).or_else(|_| {
            self.sweep(&mut || Ok(()))?;
            self.root.with_cell(&mut self.store, place, state)
        });
        let (generation, limit) = (&self.generation, self.limit);
        self.root =
            root.map_err(|_| UniverseError::OutOfMemory { generation: generation.clone(), limit })?;
        self.snapshot.take();
        Ok(())
    }

    fn window(&self, x: &BigInt, y: &BigInt, width: usize, height: usize) -> Bitmap {
        let mut window = Bitmap::new(width, height, self.store.planes());
        self.root.paint(&self.store, &mut window, self.offset(x, y));
        window
    }
}
