//! Finds results breadth first: a batch of nodes of one level at a time.
//!
//! A node is 4×4 grandchildren. The first phase advances the nine squares of 2×2 of them, which
//! leaves 3×3 results. The second advances the four squares of 2×2 of those, which leaves the
//! quarters of the node's own result. Each phase hands the squares that are not yet solved, from
//! the whole batch, to the level below.
//!
//! A shorter span gives the first phase all of its time or none, and the second what is left.

use std::ops::Range;

use super::base::{Base, GENERATIONS};
use super::span::Span;
use super::squares::{four, nine};
use super::store::{LeafPlane, PENDING, QUESTION, Quarters, Store, UNKNOWN};
use super::{BASE_LEVEL, EMPTY, Id, Poll, Stop};

/// The nodes to solve between two polls.
const POLL_WORK: u64 = 1024;

/// The unsolved nodes of one level.
struct Frame {
    level: u32,
    /// Whether they are to go on by their full time. If not, they are questions.
    is_full: bool,
    /// Where they are on the stack. The parts of the batch follow them.
    nodes: Range<usize>,
    /// Those that are being solved. The earlier ones are done.
    batch: Range<usize>,
    next: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    First,
    Second,
    Join,
}

/// The recursion, on a stack of its own, as a tree can be a million levels deep.
pub(super) struct Solver {
    base: Base,
    /// The most nodes in a batch.
    batch: usize,
    frames: Vec<Frame>,
    /// Every node that is in use, which is what a collection keeps.
    stack: Vec<Id>,
    keys: Vec<Quarters>,
    ids: Vec<Id>,
    leaves: Vec<LeafPlane>,
    /// The nodes solved in the last step.
    pub(super) work: u64,
}

impl Solver {
    pub(super) fn new(base: Base, batch: usize) -> Self {
        let (frames, stack, keys, ids, leaves) = Default::default();
        Self { base, batch, frames, stack, keys, ids, leaves, work: 0 }
    }

    /// The middle of `node`, a span later. It stops once it has solved more than `most` nodes.
    ///
    /// The results that were found before a stop are kept, and so is the node `keep`.
    pub(super) fn solve(
        &mut self,
        store: &mut Store,
        [node, keep]: [Id; 2],
        level: u32,
        span: &Span,
        most: u64,
        poll: Poll,
    ) -> Result<Id, Stop> {
        (self.stack, self.work) = (vec![keep, node], 0);
        let outcome = self.run(store, level, span, most, poll);
        let mut branches = store.branches_mut();
        for frame in self.frames.drain(..) {
            for &id in &self.stack[frame.batch.start..frame.nodes.end] {
                branches.set_result(id, UNKNOWN);
            }
        }
        outcome.map(|()| branches.result(self.stack[1]))
    }

    fn run(
        &mut self,
        store: &mut Store,
        level: u32,
        span: &Span,
        most: u64,
        poll: Poll,
    ) -> Result<(), Stop> {
        store.make_room(0, 1, &self.stack, poll)?;
        self.descend::<1>(store, 1, level, level <= span.full_level, span);
        let mut polled = 0;
        while let Some(frame) = self.frames.last_mut() {
            frame.batch.end = frame.nodes.end.min(frame.batch.start + self.batch);
            let (level, is_full, count) = (frame.level, frame.is_full, frame.batch.len());
            let (parts, stage) = (frame.nodes.end, frame.next);
            match stage {
                Stage::First if level == BASE_LEVEL => {
                    store.make_room(count, 0, &self.stack, poll)?;
                    self.read_batch(store);
                    let generations = if is_full { (GENERATIONS, 0) } else { span.base };
                    self.base.advance(store, &self.keys, generations, &mut self.leaves);
                    store.intern_leaves(&self.leaves, &mut self.stack);
                    self.finish_batch(store);
                }
                Stage::First if is_full || span.has_first_phase(level) => {
                    store.make_room(0, 5 * count, &self.stack, poll)?;
                    self.push_nine(store);
                    self.set_next(Stage::Second);
                    self.descend::<9>(store, parts, level - 1, true, span);
                }
                Stage::First => {
                    let leaves = if level == BASE_LEVEL + 1 { 9 * count } else { 0 };
                    store.make_room(leaves, 17 * count, &self.stack, poll)?;
                    self.find_centres(store, level);
                    self.keys.clear();
                    self.keys.extend(self.ids.as_chunks().0.iter().flat_map(|&nine| four(nine)));
                    store.intern_branches(&self.keys, &mut self.stack);
                    self.set_next(Stage::Join);
                    self.descend::<4>(store, parts, level - 1, level - 1 <= span.full_level, span);
                }
                Stage::Second => {
                    store.make_room(0, 8 * count, &self.stack, poll)?;
                    self.push_four(store);
                    self.set_next(Stage::Join);
                    let is_full = is_full || level - 1 <= span.full_level;
                    self.descend::<4>(store, parts, level - 1, is_full, span);
                }
                Stage::Join => {
                    // One more, for the caller to trim the last result.
                    store.make_room(0, count + 1, &self.stack, poll)?;
                    self.join(store);
                    self.finish_batch(store);
                }
            }
            if self.work > polled + POLL_WORK {
                polled = self.work;
                poll()?;
                if self.work > most {
                    return Err(Stop::TooLong);
                }
            }
        }
        Ok(())
    }

    fn frame(&self) -> &Frame {
        self.frames.last().expect("a frame is being solved")
    }

    fn set_next(&mut self, stage: Stage) {
        self.frames.last_mut().expect("a frame is being solved").next = stage;
    }

    /// Starts a frame for the unsolved ones among the nodes from `first` to the top of the stack.
    ///
    /// Their number is a multiple of `N`, by which the search is unrolled.
    #[inline(always)]
    fn descend<const N: usize>(
        &mut self,
        store: &mut Store,
        first: usize,
        level: u32,
        is_full: bool,
        span: &Span,
    ) {
        if !is_full {
            let question =
                |id| if id == EMPTY { [EMPTY; 4] } else { [id, span.name, QUESTION, QUESTION] };
            self.keys.clear();
            self.keys.extend(self.stack.drain(first..).map(question));
            store.intern_branches(&self.keys, &mut self.stack);
        }
        let (start, mut branches) = (self.stack.len(), store.branches_mut());
        for group in (first..start).step_by(64 / N * N) {
            // A mask, as a branch on each node would be a toss-up.
            let mut unknown = 0u64;
            for parts in
                self.stack[group..start.min(group + 64 / N * N)].as_chunks::<N>().0.iter().rev()
            {
                for &id in parts.iter().rev() {
                    unknown = 2 * unknown + u64::from(branches.result(id) == UNKNOWN);
                }
            }
            while unknown != 0 {
                let id = self.stack[group + unknown.trailing_zeros() as usize];
                unknown &= unknown - 1;
                // A node may come twice, and is listed once.
                let is_first = branches.result(id) == UNKNOWN;
                self.stack.push(id);
                self.stack.truncate(self.stack.len() - usize::from(!is_first));
                branches.set_result(id, PENDING);
                if is_full && level > BASE_LEVEL {
                    let branches = branches.shared();
                    branches.quarters(id).iter().for_each(|&id| branches.prefetch(id));
                }
            }
        }
        let (nodes, batch) = (start..self.stack.len(), start..start);
        if !nodes.is_empty() {
            self.frames.push(Frame { level, is_full, nodes, batch, next: Stage::First });
        }
    }

    /// Sets `keys` to the quarters of each node in the batch.
    fn read_batch(&mut self, store: &Store) {
        let (branches, is_full) = (store.branches(), self.frame().is_full);
        let batch = &self.stack[self.frame().batch.clone()];
        let node = |id| if is_full { id } else { branches.quarters(id)[0] };
        self.keys.clear();
        self.keys.extend(batch.iter().map(|&id| branches.quarters(node(id))));
    }

    /// Pushes the quarters of each node in the batch, and then the five other squares of each.
    fn push_nine(&mut self, store: &mut Store) {
        let (batch, is_full, parts) =
            (self.frame().batch.clone(), self.frame().is_full, self.stack.len());
        self.stack.resize(parts + 9 * batch.len(), EMPTY);
        let (nodes, parts) = self.stack.split_at_mut(parts);
        let (corners, between) = parts.split_at_mut(4 * batch.len());
        let nodes = nodes[batch].iter().zip(corners.as_chunks_mut().0);
        store.lookups.start(
            &store.branches,
            nodes,
            #[inline(always)]
            |branches, (&id, corners)| {
                *corners = branches.quarters(if is_full { id } else { branches.quarters(id)[0] });
                let [_, n, _, w, middle, e, _, s, _] = nine(branches.grandchildren(*corners));
                [n, w, middle, e, s]
            },
        );
        store.lookups.finish::<5>(&mut store.branches, between);
    }

    /// Replaces the nine squares of each node in the batch with four squares of their results.
    fn push_four(&mut self, store: &mut Store) {
        let (parts, count) = (self.frame().nodes.end, self.frame().batch.len());
        let (corners, between) = self.stack[parts..].split_at(4 * count);
        let nines = corners.as_chunks().0.iter().zip(between.as_chunks().0);
        store.lookups.start(
            &store.branches,
            nines,
            #[inline(always)]
            |branches, (corners, between)| {
                let [nw, ne, sw, se] = branches.results(corners);
                let [n, w, middle, e, s] = branches.results(between);
                four([nw, n, ne, w, middle, e, sw, s, se])
            },
        );
        self.stack.truncate(parts + 4 * count);
        store.lookups.finish::<4>(&mut store.branches, &mut self.stack[parts..]);
    }

    /// Replaces the four squares of each node in the batch with the square of their results.
    fn join(&mut self, store: &mut Store) {
        let (parts, count) = (self.frame().nodes.end, self.frame().batch.len());
        let fours = self.stack[parts..].as_chunks().0.iter();
        store.lookups.start(
            &store.branches,
            fours,
            #[inline(always)]
            |branches, four| [branches.results(four)],
        );
        self.stack.truncate(parts + count);
        store.lookups.finish::<1>(&mut store.branches, &mut self.stack[parts..]);
    }

    /// Sets `ids` to the centres of the nine squares of each node in the batch, as they are now.
    fn find_centres(&mut self, store: &mut Store, level: u32) {
        self.read_batch(store);
        let (count, branches) = (self.keys.len(), store.branches());
        for node in 0..count {
            self.keys.extend(nine(branches.grandchildren(self.keys[node])));
        }
        let squares = &mut self.keys[count..];
        self.ids.clear();
        if level == BASE_LEVEL + 1 {
            self.base.advance(store, squares, (0, 0), &mut self.leaves);
            store.intern_leaves(&self.leaves, &mut self.ids);
        } else {
            squares.iter_mut().for_each(|square| *square = branches.centre(*square));
            store.intern_branches(squares, &mut self.ids);
        }
    }

    /// Takes the top of the stack as the results of the batch.
    #[inline(always)]
    fn finish_batch(&mut self, store: &mut Store) {
        let frame = self.frames.last_mut().expect("a frame is being solved");
        let mut branches = store.branches_mut();
        for (&id, &result) in
            self.stack[frame.batch.clone()].iter().zip(&self.stack[frame.nodes.end..])
        {
            branches.set_result(id, result);
        }
        self.stack.truncate(frame.nodes.end);
        self.work += frame.batch.len() as u64;
        (frame.batch.start, frame.next) = (frame.batch.end, Stage::First);
        if frame.batch.start == frame.nodes.end {
            self.stack.truncate(frame.nodes.start);
            self.frames.pop();
        }
    }
}
