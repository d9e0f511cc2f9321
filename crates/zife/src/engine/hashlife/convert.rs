//! Between a store's nodes and a pattern's tree, whose leaves are smaller. Sharing is kept.

use hashbrown::HashMap;

use super::root::Root;
use super::set::LEAF;
use super::store::Store;
use super::{BASE_LEVEL, EMPTY, Id, LEAF_LEVEL, LEAF_SIDE, POLL_NODES, Poll, Stop};
use crate::pattern::tree::{self, NodeId};
use crate::pattern::{Interner, Tree};

/// Adds a tree's cells to a store. The two roots have the same top left cell.
pub(super) fn import(tree: &Tree, store: &mut Store, poll: Poll) -> Result<Root, Stop> {
    let (root, level) = (tree.root(), tree.level(tree.root()));
    let mut ids = vec![EMPTY; root as usize + 1];
    let mut rows = vec![0; LEAF_SIDE * store.planes()];
    let nodes = tree.ids().filter(|&node| tree.level(node) >= LEAF_LEVEL || node == root);
    for (node, count) in nodes.zip(1..) {
        if count % POLL_NODES == 0 {
            poll()?;
        }
        store.grow(1, 1, poll)?;
        ids[node as usize] = if tree.level(node) > LEAF_LEVEL {
            store.branch(tree.children(node).map(|child| ids[child as usize]))
        } else {
            let is_small = tree.level(node) == tree::LEAF_LEVEL;
            let quarters = if is_small {
                [node, tree::EMPTY, tree::EMPTY, tree::EMPTY]
            } else {
                tree.children(node)
            };
            join_leaf(tree, quarters, &mut rows);
            store.add_leaf(&rows)
        };
    }
    let id = ids[root as usize];
    if level >= BASE_LEVEL {
        return Ok(Root { id, level });
    }
    store.grow(0, 1, poll)?;
    Ok(Root { id: store.branch([id, EMPTY, EMPTY, EMPTY]), level: BASE_LEVEL })
}

/// Sets `rows` to four of a tree's leaves. Planes that only the tree has are empty.
fn join_leaf(tree: &Tree, quarters: [NodeId; 4], rows: &mut [u16]) {
    for (plane, rows) in rows.chunks_exact_mut(LEAF_SIDE).enumerate().take(tree.planes()) {
        let bytes = quarters.map(|leaf| tree.leaf(leaf)[plane].to_le_bytes());
        for (y, row) in rows.iter_mut().enumerate() {
            *row = u16::from_le_bytes([0, 1].map(|side| bytes[y / 8 * 2 + side][y % 8]));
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
            nodes.insert(id, split_leaf(&mut interner, store.leaf(id)));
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

/// The node of four small leaves that has these rows.
fn split_leaf(interner: &mut Interner, rows: &[u16]) -> NodeId {
    let quarters = [(0, 0), (8, 0), (0, 8), (8, 8)].map(|(x, y)| {
        let mut words = [0; 8];
        for (word, rows) in words.iter_mut().zip(rows.chunks_exact(LEAF_SIDE)) {
            *word = u64::from_le_bytes(std::array::from_fn(|row| (rows[y + row] >> x) as u8));
        }
        interner.leaf(&words[..rows.len() / LEAF_SIDE])
    });
    interner.branch(quarters)
}
