//! From a tree to bitmaps and blocks.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Bitmap;
use super::tree::{EMPTY, LEAF_LEVEL, NodeId, Tree};

/// Up to a side of 2^this, places inside a square are `i64`s and recursion is shallow.
pub(super) const SMALL_LEVEL: u32 = 61;

/// A node and its top left cell.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub(crate) id: NodeId,
    pub(crate) x: i64,
    pub(crate) y: i64,
}

impl Tree {
    /// Fills `window`, whose top left is at cell (`left`, `top`).
    pub(super) fn paint(&self, window: &mut Bitmap, left: &BigInt, top: &BigInt) {
        for node in self.small_nodes(left, top, 0) {
            self.paint_node(window, node);
        }
    }

    /// The nodes that meet the square of side 2^[`SMALL_LEVEL`] at (`left`, `top`) and are no
    /// larger than it, placed from its top left, in row order.
    ///
    /// Lengths are in units of 2^`unit` cells.
    pub(crate) fn small_nodes(&self, left: &BigInt, top: &BigInt, unit: u32) -> Vec<Placed> {
        let mut level = self.level(self.root()).saturating_sub(unit);
        let mut nodes = vec![(self.root(), -left, -top)];
        loop {
            let reach = -(BigInt::from(1) << level) + 1..BigInt::from(1) << SMALL_LEVEL;
            nodes.retain(|(id, x, y)| *id != EMPTY && reach.contains(x) && reach.contains(y));
            if level <= SMALL_LEVEL {
                break;
            }
            level -= 1;
            let half = BigInt::from(1) << level;
            let quarters = |(id, x, y): (NodeId, BigInt, BigInt)| {
                [0, 1, 2, 3]
                    .map(|i| (self.children(id)[i], &x + &half * (i % 2), &y + &half * (i / 2)))
            };
            nodes = nodes.into_iter().flat_map(quarters).collect();
        }
        let place =
            |(id, x, y): (_, BigInt, BigInt)| Some(Placed { id, x: x.to_i64()?, y: y.to_i64()? });
        let mut nodes: Vec<_> = nodes.into_iter().filter_map(place).collect();
        nodes.sort_by_key(|node| (node.y, node.x));
        nodes
    }

    fn quarters(&self, node: Placed) -> [Placed; 4] {
        let (children, half) = (self.children(node.id), 1 << (self.level(node.id) - 1));
        [0, 1, 2, 3].map(|i| Placed {
            id: children[i as usize],
            x: node.x + half * (i % 2),
            y: node.y + half * (i / 2),
        })
    }

    fn paint_node(&self, window: &mut Bitmap, node: Placed) {
        let Placed { id, x, y } = node;
        let meets = |start: i64, length| start < length as i64 && start + (1 << self.level(id)) > 0;
        if id == EMPTY || !meets(x, window.width()) || !meets(y, window.height()) {
            return;
        }
        if self.level(id) > 6 {
            return self
                .quarters(node)
                .into_iter()
                .for_each(|child| self.paint_node(window, child));
        }
        let mut words = [0; 64 * 8];
        let words = &mut words[..64 * self.planes()];
        self.fill_block(words, Placed { id, x: 0, y: 0 });
        for (index, &cells) in words.iter().enumerate() {
            window.or_word_at(index / 64, x, y + index as i64 % 64, cells);
        }
    }

    fn fill_block(&self, words: &mut [u64], node: Placed) {
        if self.level(node.id) == LEAF_LEVEL {
            for (rows, leaf) in words.chunks_exact_mut(64).zip(self.leaf(node.id)) {
                for (row, cells) in rows[node.y as usize..].iter_mut().zip(leaf.to_le_bytes()) {
                    *row |= u64::from(cells) << node.x;
                }
            }
        } else {
            for child in self.quarters(node).into_iter().filter(|child| child.id != EMPTY) {
                self.fill_block(words, child);
            }
        }
    }

    /// Visits, in row order, the blocks of a tree whose cells all lie in the square of side
    /// 2^[`SMALL_LEVEL`] at (`left`, `top`), a corner of a block. They are counted from there.
    pub(super) fn visit_blocks<E>(
        &self,
        left: &BigInt,
        top: &BigInt,
        visit: &mut impl FnMut(i64, i64, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let nodes = self.small_nodes(left, top, 0);
        let mut words = vec![0; 64 * self.planes()];
        let mut rows = nodes.chunk_by(|one, other| one.y == other.y);
        rows.try_for_each(|row| self.visit_row(row, &mut words, visit))
    }

    fn visit_row<E>(
        &self,
        row: &[Placed],
        words: &mut [u64],
        visit: &mut impl FnMut(i64, i64, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        if row.first().is_none_or(|node| self.level(node.id) <= 6) {
            return row.iter().try_for_each(|node| {
                words.fill(0);
                self.fill_block(words, Placed { id: node.id, x: 0, y: 0 });
                visit(node.x >> 6, node.y >> 6, words)
            });
        }
        for half in [[0, 1], [2, 3]] {
            let children = row.iter().flat_map(|&node| half.map(|i| self.quarters(node)[i]));
            let children: Vec<_> = children.filter(|child| child.id != EMPTY).collect();
            self.visit_row(&children, words, visit)?;
        }
        Ok(())
    }
}
