//! Building a tree in which equal squares share a node.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::bits;
use super::tree::{EMPTY, NodeId, Tree};

/// A tree under construction, which stores each distinct square once.
pub(crate) struct Interner {
    tree: Tree,
    hasher: RandomState,
    /// Entries keep their hash, so that a growing table need not read the nodes.
    leaves: HashTable<(u32, NodeId)>,
    branches: HashTable<(u32, NodeId)>,
}

impl Interner {
    pub(crate) fn new(planes: usize) -> Self {
        Self::extending(Tree::new(planes))
    }

    /// Adds to a tree. New nodes are merged with one another, but not with its own.
    pub(super) fn extending(tree: Tree) -> Self {
        let (leaves, branches) = (HashTable::new(), HashTable::new());
        Self { tree, hasher: RandomState::default(), leaves, branches }
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn leaf(&mut self, words: &[u64]) -> NodeId {
        if words.iter().all(|&word| word == 0) {
            return EMPTY;
        }
        let hash = self.hasher.hash_one(words) as u32;
        let same = |&(other, id): &_| other == hash && self.tree.leaf(id) == words;
        let entry = self.leaves.entry(spread(hash), same, |&(hash, _)| spread(hash));
        entry.or_insert_with(|| (hash, self.tree.add_leaf(words))).get().1
    }

    pub(crate) fn branch(&mut self, children: [NodeId; 4]) -> NodeId {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let hash = self.hasher.hash_one(bytemuck::cast::<_, u128>(children)) as u32;
        let same = |&(other, id): &_| other == hash && self.tree.children(id) == children;
        let entry = self.branches.entry(spread(hash), same, |&(hash, _)| spread(hash));
        entry.or_insert_with(|| (hash, self.tree.add_branch(children))).get().1
    }

    /// The node of a 64×64 block.
    pub(super) fn block(&mut self, words: &[u64]) -> NodeId {
        let mut strips = [0; 8];
        for (index, rows) in words.chunks_exact(8).enumerate() {
            strips[index % 8] |= rows.iter().fold(0, |columns, row| columns | row);
        }
        self.square(words, &strips, (0, 0), 64)
    }

    /// `strips` has the columns with cells in each eight rows, which spares a look at empty squares.
    fn square(
        &mut self,
        words: &[u64],
        strips: &[u64; 8],
        (x, y): (usize, usize),
        side: usize,
    ) -> NodeId {
        let columns = strips[y / 8..(y + side) / 8].iter().fold(0, |all, strip| all | strip);
        if columns >> x & bits::low_bits(side) == 0 {
            return EMPTY;
        }
        if side > 8 {
            let half = side / 2;
            let corner = |i: usize| (x + i % 2 * half, y + i / 2 * half);
            let quarter = |i: usize| self.square(words, strips, corner(i), half);
            let children = std::array::from_fn(quarter);
            return self.branch(children);
        }
        let mut leaf = [0; 8];
        for (word, rows) in leaf.iter_mut().zip(words.chunks_exact(64)) {
            *word = u64::from_le_bytes(std::array::from_fn(|row| (rows[y + row] >> x) as u8));
        }
        self.leaf(&leaf[..words.len() / 64])
    }

    /// Joins nodes of one level, each at its own column and row, into the node at (0, 0) above all.
    pub(super) fn join(&mut self, mut nodes: Vec<(u64, u64, NodeId)>) -> NodeId {
        // In Z-order, which the highest bit that differs decides, siblings adjoin at every level.
        nodes.sort_unstable_by(|one, other| {
            match (one.0 ^ other.0).leading_zeros() < (one.1 ^ other.1).leading_zeros() {
                true => one.0.cmp(&other.0),
                false => one.1.cmp(&other.1),
            }
        });
        while nodes.iter().any(|&(x, y, _)| x | y != 0) {
            let families = nodes.chunk_by(|one, other| (one.0 ^ other.0) | (one.1 ^ other.1) < 2);
            let parent = |family: &[(u64, u64, NodeId)]| {
                let mut children = [EMPTY; 4];
                family.iter().for_each(|&(x, y, id)| children[(y % 2 * 2 + x % 2) as usize] = id);
                (family[0].0 / 2, family[0].1 / 2, self.branch(children))
            };
            nodes = families.map(parent).collect();
        }
        nodes.first().map_or(EMPTY, |&(_, _, id)| id)
    }

    pub(crate) fn finish(self, root: NodeId) -> Tree {
        self.tree.with_root(root)
    }
}

/// The table takes its tags from the top bits of a hash, and its buckets from the bottom ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
