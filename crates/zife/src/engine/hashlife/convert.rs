//! Between a store's nodes and a pattern's tree, whose leaves are smaller. Sharing is kept.

use hashbrown::HashMap;

use super::root::Root;
use super::set::LEAF;
use super::store::Store;
use super::{BASE_LEVEL, EMPTY, Id, LEAF_LEVEL, Stop};
use crate::pattern::tree::{self, NodeId};
use crate::pattern::{Interner, Tree};

/// Adds a tree's cells to a store. The two roots have the same top left cell.
pub(super) fn import(tree: &Tree, store: &mut Store) -> Result<Root, Stop> {
    let (root, level) = (tree.root(), tree.level(tree.root()));
    let mut ids = vec![EMPTY; root as usize + 1];
    let (mut rows, mut interned) = (vec![0; 32 * store.planes()], Vec::new());
    for node in tree.ids().filter(|&node| tree.level(node) >= LEAF_LEVEL || node == root) {
        store.grow(1, 1, &mut || Ok(()))?;
        if tree.level(node) <= LEAF_LEVEL {
            rows.fill(0);
            fill_leaf(tree, node, &mut rows, 0, 0);
            store.intern_leaves(&rows, &mut interned);
        } else {
            store.intern_branches(
                &[tree.children(node).map(|child| ids[child as usize])],
                &mut interned,
            );
        }
        ids[node as usize] = interned.pop().expect("one id for one key");
    }
    let id = ids[root as usize];
    if level >= BASE_LEVEL {
        return Ok(Root { id, level });
    }
    store.grow(0, 1, &mut || Ok(()))?;
    Ok(Root { id: store.branch([id, EMPTY, EMPTY, EMPTY]), level: BASE_LEVEL })
}

/// Draws a small node at (`x`, `y`). Planes that only the tree has are empty.
fn fill_leaf(tree: &Tree, node: NodeId, rows: &mut [u32], x: usize, y: usize) {
    if tree.level(node) == tree::LEAF_LEVEL {
        for (rows, word) in rows.chunks_exact_mut(32).zip(tree.leaf(node)) {
            for (row, cells) in rows[y..].iter_mut().zip(word.to_le_bytes()) {
                *row |= u32::from(cells) << x;
            }
        }
        return;
    }
    let half = 1 << (tree.level(node) - 1);
    for (i, child) in tree.children(node).into_iter().enumerate() {
        if child != tree::EMPTY {
            fill_leaf(tree, child, rows, x + i % 2 * half, y + i / 2 * half);
        }
    }
}

/// A root's cells as a tree with the same top left cell.
pub(super) fn export(store: &Store, root: Root) -> Tree {
    let mut interner = Interner::new(store.planes());
    let mut nodes = HashMap::<Id, NodeId>::from([(EMPTY, tree::EMPTY)]);
    let mut waiting = vec![root.id];
    while let Some(&id) = waiting.last() {
        if nodes.contains_key(&id) {
            waiting.pop();
        } else if id & LEAF != 0 {
            nodes.insert(id, split_leaf(&mut interner, store.leaf(id), 0, 0, 32));
        } else {
            let quarters = store.branches().quarters(id);
            if let [Some(&nw), Some(&ne), Some(&sw), Some(&se)] =
                quarters.map(|id: Id| nodes.get(&id))
            {
                nodes.insert(id, interner.branch([nw, ne, sw, se]));
            } else {
                waiting.extend(quarters);
            }
        }
    }
    interner.finish(nodes[&root.id])
}

/// The node for a square of a leaf.
fn split_leaf(interner: &mut Interner, rows: &[u32], x: usize, y: usize, side: usize) -> NodeId {
    if side > 8 {
        let half = side / 2;
        let quarter = |i| split_leaf(interner, rows, x + i % 2 * half, y + i / 2 * half, half);
        let children = std::array::from_fn(quarter);
        return interner.branch(children);
    }
    let mut words = [0; 8];
    for (word, rows) in words.iter_mut().zip(rows.chunks_exact(32)) {
        *word = u64::from_le_bytes(std::array::from_fn(|row| (rows[y + row] >> x) as u8));
    }
    interner.leaf(&words[..rows.len() / 32])
}
