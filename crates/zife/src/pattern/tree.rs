//! Cells as a quadtree in which equal squares may share a node.
//!
//! A node of level k is a square of side 2^k. Children come before their parents, so a pass over
//! the ids in order replaces recursion, and depth costs no stack.

use std::ops::RangeInclusive;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::{Bounds, bits};

/// A node of a [`Tree`].
pub(crate) type NodeId = u32;

/// The empty square of every level. No other node is empty.
pub(crate) const EMPTY: NodeId = 0;

/// The level of a leaf: 8×8 cells, a word a plane, with cell (x, y) at bit `8 * y + x`.
pub(crate) const LEAF_LEVEL: u32 = 3;

/// Cells as a quadtree. The root's top left cell is (0, 0).
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    planes: usize,
    nodes: Vec<Node>,
    leaves: Vec<u64>,
    root: NodeId,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    level: u32,
    /// North-west, north-east, south-west, south-east. A leaf has its number first instead.
    children: [NodeId; 4],
}

impl Tree {
    /// An empty tree. Add nodes, children first, and then name the root.
    pub(crate) fn new(planes: usize) -> Self {
        let empty = Node { level: LEAF_LEVEL, children: [EMPTY; 4] };
        Self { planes, nodes: vec![empty], leaves: vec![0; planes], root: EMPTY }
    }

    /// Adds a leaf, unless it is empty. Equal nodes are not merged.
    #[inline]
    pub(crate) fn add_leaf(&mut self, words: &[u64]) -> NodeId {
        debug_assert_eq!(words.len(), self.planes);
        if words.iter().all(|&word| word == 0) {
            return EMPTY;
        }
        let number = (self.leaves.len() / self.planes) as NodeId;
        self.leaves.extend(words.iter().copied());
        self.add(Node { level: LEAF_LEVEL, children: [number, 0, 0, 0] })
    }

    /// Adds the parent of four nodes of one level, unless all are empty.
    #[inline]
    pub(crate) fn add_branch(&mut self, children: [NodeId; 4]) -> NodeId {
        match children.into_iter().max() {
            Some(EMPTY) | None => EMPTY,
            Some(child) => self.add(Node { level: self.level(child) + 1, children }),
        }
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::try_from(self.nodes.len() - 1).expect("a tree has fewer than 2^32 nodes")
    }

    pub(crate) fn with_root(self, root: NodeId) -> Self {
        Self { root, ..self }
    }

    pub(super) fn set_root(&mut self, root: NodeId) {
        self.root = root;
    }

    /// Adds empty planes until there are at least `planes`.
    pub(crate) fn widen(&mut self, planes: usize) {
        if planes > self.planes {
            self.leaves = bits::padded(&self.leaves, self.planes, planes);
            self.planes = planes;
        }
    }

    pub(crate) fn root(&self) -> NodeId {
        self.root
    }

    pub(crate) fn planes(&self) -> usize {
        self.planes
    }

    /// The nodes from 1 to the root, children first. Some may not be under the root.
    pub(crate) fn ids(&self) -> RangeInclusive<NodeId> {
        1..=self.root
    }

    /// A node's level. That of [`EMPTY`] is a leaf's.
    #[inline]
    pub(crate) fn level(&self, id: NodeId) -> u32 {
        self.nodes[id as usize].level
    }

    /// The north-west, north-east, south-west and south-east quarters of a branch or of [`EMPTY`].
    #[inline]
    pub(crate) fn children(&self, id: NodeId) -> [NodeId; 4] {
        self.nodes[id as usize].children
    }

    /// The word in each plane of a leaf or of [`EMPTY`].
    #[inline]
    pub(crate) fn leaf(&self, id: NodeId) -> &[u64] {
        &self.leaves[self.children(id)[0] as usize * self.planes..][..self.planes]
    }

    fn occupied(&self, leaf: NodeId) -> u64 {
        self.leaf(leaf).iter().fold(0, |cells, word| cells | word)
    }

    /// A value for every node, by id, made from those of its children.
    fn fold<T: Copy + Default>(
        &self,
        leaf: impl Fn(NodeId) -> T,
        branch: impl Fn(NodeId, [T; 4]) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.root as usize + 1];
        for id in self.ids() {
            values[id as usize] = match self.level(id) {
                LEAF_LEVEL => leaf(id),
                _ => branch(id, self.children(id).map(|child| values[child as usize])),
            };
        }
        values
    }

    pub(super) fn highest_state(&self) -> u8 {
        let leaf = |id| bits::highest_state(self.planes, |plane| self.leaf(id)[plane]);
        self.fold(leaf, |_, states| states.into_iter().fold(0, u8::max))[self.root as usize]
    }

    /// The number of 64×64 blocks with cells in them, or `u64::MAX` if that is more.
    pub(super) fn block_count(&self) -> u64 {
        let branch = |id, counts| if self.level(id) <= 6 { 1 } else { saturating_sum(counts) };
        self.fold(|_| 1, branch)[self.root as usize]
    }

    /// The share of each node's cells that are not in state 0, by id. Only [`EMPTY`] has 0.
    pub(crate) fn densities(&self) -> Vec<f32> {
        let leaf = |id| self.occupied(id).count_ones() as f32 / 64.0;
        self.fold(leaf, |_, [nw, ne, sw, se]| ((nw + ne + sw + se) / 4.0).max(1e-30))
    }

    pub(super) fn population(&self) -> BigUint {
        let leaf = |id| u64::from(self.occupied(id).count_ones());
        let small = self.fold(leaf, |_, counts| saturating_sum(counts));
        let mut large = HashMap::<NodeId, BigUint>::new();
        let count = |large: &HashMap<_, BigUint>, id: NodeId| {
            large.get(&id).cloned().unwrap_or_else(|| small[id as usize].into())
        };
        for id in self.ids().filter(|&id| small[id as usize] == u64::MAX) {
            let sum = self.children(id).into_iter().map(|child| count(&large, child)).sum();
            large.insert(id, sum);
        }
        count(&large, self.root)
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        const WEST: [usize; 2] = [0, 2];
        const NORTH: [usize; 2] = [0, 1];
        const EAST: [usize; 2] = [1, 3];
        const SOUTH: [usize; 2] = [2, 3];
        let column = |x: u32| 0x0101_0101_0101_0101 << x;
        let row = |y: u32| 0xff << (8 * y);
        (self.root != EMPTY).then(|| {
            let last = (BigInt::from(1) << self.level(self.root)) - 1;
            Bounds::from_edges([
                self.margin(WEST, EAST, column),
                self.margin(NORTH, SOUTH, row),
                &last - self.margin(EAST, WEST, |x| column(7 - x)),
                &last - self.margin(SOUTH, NORTH, |y| row(7 - y)),
            ])
        })
    }

    /// The number of empty lines along one side of the root.
    ///
    /// `near` are the children on that side. `line` masks a leaf's lines, counted from that side.
    fn margin(&self, near: [usize; 2], far: [usize; 2], line: impl Fn(u32) -> u64) -> BigInt {
        let mut margin = BigInt::ZERO;
        let mut outermost = vec![self.root];
        for level in (LEAF_LEVEL..self.level(self.root)).rev() {
            let halves = |side: [usize; 2]| -> Vec<NodeId> {
                let children = outermost.iter().flat_map(|&id| side.map(|i| self.children(id)[i]));
                children.filter(|&child| child != EMPTY).collect()
            };
            let mut next = halves(near);
            if next.is_empty() {
                margin.set_bit(level.into(), true);
                next = halves(far);
            }
            next.sort_unstable();
            next.dedup();
            outermost = next;
        }
        let cells = outermost.iter().fold(0, |cells, &id| cells | self.occupied(id));
        margin + (0..8).take_while(|&index| cells & line(index) == 0).count()
    }
}

fn saturating_sum(counts: [u64; 4]) -> u64 {
    counts.into_iter().fold(0, u64::saturating_add)
}
