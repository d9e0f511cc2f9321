//! Changing one cell of a pattern.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::tree::{EMPTY, LEAF_LEVEL, Tree};
use super::{Blocks, Body, Pattern, bits};

impl Pattern {
    /// Sets one cell. To set many, use [`from_cells`](Self::from_cells) or a bitmap.
    pub fn set_cell(&mut self, x: impl Into<BigInt>, y: impl Into<BigInt>, state: u8) {
        let (x, y) = (x.into(), y.into());
        if self.cell(x.clone(), y.clone()) == state {
            return;
        }
        if matches!(self.body, Body::Raster(_)) {
            let mut blocks = Blocks::new(self.planes());
            let view = self.blocks().expect("only a tree can be too wide");
            view.for_each(|x, y, words| blocks.block_mut(x, y).copy_from_slice(words));
            self.body = Body::Blocks(Arc::new(blocks));
        }
        if let Body::Blocks(blocks) = &mut self.body
            && let Some((x, y)) = (&x - &self.x).to_i64().zip((&y - &self.y).to_i64())
        {
            return Arc::make_mut(blocks).set(x, y, state);
        }
        let (mut shared, (mut left, mut top)) = self.to_tree();
        // Letting go of the old body first spares a copy of the tree.
        *self = Self::default();
        let tree = Arc::make_mut(&mut shared);
        tree.widen(bits::planes_for(state));
        tree.reach([&mut left, &mut top], [&x, &y]);
        tree.set(&(x - &left), &(y - &top), state);
        *self = Self { x: left, y: top, body: Body::Tree(shared) };
    }
}

impl Tree {
    /// Doubles the root, and moves its `corner`, until it covers `cell`.
    fn reach(&mut self, corner: [&mut BigInt; 2], cell: [&BigInt; 2]) {
        if self.root() == EMPTY {
            return corner.into_iter().zip(cell).for_each(|(corner, cell)| corner.clone_from(cell));
        }
        loop {
            let side = BigInt::from(1) << self.level(self.root());
            let offsets = [0, 1].map(|axis| cell[axis] - &*corner[axis]);
            if offsets.iter().all(|offset| !offset.is_negative() && *offset < side) {
                return;
            }
            let mut quarter = 0;
            for axis in (0..2).filter(|&axis| offsets[axis].is_negative()) {
                *corner[axis] -= &side;
                quarter |= 1 << axis;
            }
            let mut children = [EMPTY; 4];
            children[quarter] = self.root();
            let root = self.add_branch(children);
            self.set_root(root);
        }
    }

    /// Sets a cell under the root, with new nodes along the path to it.
    fn set(&mut self, x: &BigInt, y: &BigInt, state: u8) {
        let (mut id, mut path) = (self.root(), Vec::new());
        for level in (LEAF_LEVEL..self.level(id)).rev() {
            let quarter = 2 * usize::from(y.bit(level.into())) + usize::from(x.bit(level.into()));
            path.push((self.children(id), quarter));
            id = self.children(id)[quarter];
        }
        let in_leaf =
            |place: &BigInt| (0..3).map(|bit| u64::from(place.bit(bit)) << bit).sum::<u64>();
        let bit = 8 * in_leaf(y) + in_leaf(x);
        let mut words = self.leaf(id).to_vec();
        for (plane, word) in words.iter_mut().enumerate() {
            *word = *word & !(1 << bit) | u64::from(state >> plane & 1) << bit;
        }
        id = self.add_leaf(&words);
        for (mut children, quarter) in path.into_iter().rev() {
            children[quarter] = id;
            id = self.add_branch(children);
        }
        self.set_root(id);
    }
}
