//! A pattern as a tree whose root is centred on a given place.
//!
//! A node of the moved tree lies across four nodes of the old one, of its own level. Each distinct
//! group of four is solved once, so regular patterns stay small and nothing is expanded.

use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::intern::Interner;
use super::tree::{EMPTY, LEAF_LEVEL, NodeId, Tree};
use super::{Blocks, Body, Pattern};

/// Four nodes of one level, in a square: north-west, north-east, south-west, south-east.
type Group = [NodeId; 4];

impl Pattern {
    /// The pattern as a tree of level 4 or more, whose root's south-east child starts at (`x`, `y`).
    pub(crate) fn to_tree_around(&self, x: i64, y: i64) -> Tree {
        // A tree that starts on a multiple of a high power of two has only its top to move.
        let margin = |first: BigInt, side: u64| {
            (first & BigInt::from(side.next_power_of_two() - 1)).to_i64().expect("it is under 2^58")
        };
        let on_whole_blocks = self.clone().translated(-x, -y).on_whole_blocks();
        let (tree, (left, top)) = on_whole_blocks.to_tree_with_margin(margin);
        drop(on_whole_blocks);
        let (old_root, mut interner) =
            (tree.root(), Interner::extending(Arc::unwrap_or_clone(tree)));
        if old_root == EMPTY {
            return interner.finish(EMPTY);
        }
        // The new root must reach the old one's farthest corner.
        let old_level = interner.tree().level(old_root);
        let last = (BigInt::from(1) << old_level) - 1;
        let reach = |start: &BigInt| (-start - 1i8).max(start + &last).bits() as u32;
        let level = (reach(&left).max(reach(&top)) + 1).max(LEAF_LEVEL + 1);

        // Put the old root at the top left of a south-east node of that level, and look across.
        let mut padded = old_root;
        for _ in old_level..level {
            padded = interner.branch([padded, EMPTY, EMPTY, EMPTY]);
        }
        let offset = |start: BigInt| ((BigInt::from(1) << (level - 1)) - start).into_parts().1;
        let (across, down) = (offset(left), offset(top));
        // An offset of the whole side is no offset into the next node.
        let corner =
            usize::from(!across.bit(level.into())) + 2 * usize::from(!down.bit(level.into()));
        let mut group = [EMPTY; 4];
        group[corner] = padded;
        let mut root = moved(&mut interner, group, level, &across, &down);
        while let Some(centre) = centre_if_all(interner.tree(), root) {
            root = interner.branch(centre);
        }
        interner.finish(root)
    }

    /// The same cells, with the origin on a multiple of 64 unless they are a tree already.
    /// Moving words is much quicker than moving nodes.
    fn on_whole_blocks(self) -> Self {
        let excess = |place: &BigInt| (place & BigInt::from(63)).to_i64().expect("it is under 64");
        let (right, down) = (excess(&self.x), excess(&self.y));
        if matches!(self.body, Body::Tree(_)) || (right, down) == (0, 0) {
            return self;
        }
        let mut blocks = Blocks::new(self.planes());
        self.blocks().expect("only a tree can be too wide").for_each(|x, y, words| {
            blocks.or_block_at(64 * x + right, 64 * y + down, words);
        });
        Self::from_blocks(blocks).translated(self.x - right, self.y - down)
    }
}

/// The four innermost grandchildren of a node above level 4, if the other twelve are empty.
fn centre_if_all(tree: &Tree, id: NodeId) -> Option<Group> {
    if tree.level(id) <= LEAF_LEVEL + 1 {
        return None;
    }
    let grandchildren = tree.children(id).map(|child| tree.children(child));
    let centre: Group = std::array::from_fn(|quarter| grandchildren[quarter][3 - quarter]);
    let filled = |nodes: &[NodeId]| nodes.iter().filter(|&&id| id != EMPTY).count();
    (filled(&centre) == filled(grandchildren.as_flattened())).then_some(centre)
}

/// The node of `level` that starts `across` and `down` cells into a group of that level.
/// Only the offsets' bits below `level` count.
fn moved(
    interner: &mut Interner,
    group: Group,
    mut level: u32,
    across: &BigUint,
    down: &BigUint,
) -> NodeId {
    // From this level down, each wanted node is its group's north-west one.
    let aligned = (across | down).trailing_zeros().unwrap_or(u64::MAX);
    let (mut groups, mut layers) = (vec![group], Vec::new());
    while u64::from(level) > aligned && level > LEAF_LEVEL {
        level -= 1;
        let start = [across, down].map(|offset| usize::from(offset.bit(level.into())));
        let (mut indices, mut below) = (HashMap::new(), Vec::new());
        let mut index_of = |group: Group| {
            *indices.entry(group).or_insert_with(|| {
                below.push(group);
                below.len() as u32 - 1
            })
        };
        let quarters = |&group: &Group| quarter_groups(interner.tree(), group, start);
        layers.push(groups.iter().map(quarters).map(|four| four.map(&mut index_of)).collect());
        groups = below;
    }
    let [x, y] = [across, down].map(|offset| offset.iter_u32_digits().next().unwrap_or(0) % 8);
    let lowest = |group: Group| match u64::from(level) <= aligned {
        true => group[0],
        false => moved_leaf(interner, group, x, y),
    };
    let lowest: Vec<NodeId> = groups.into_iter().map(lowest).collect();
    let top = layers.into_iter().rfold(lowest, |nodes, layer: Vec<[u32; 4]>| {
        let parent =
            |indices: [u32; 4]| interner.branch(indices.map(|index| nodes[index as usize]));
        layer.into_iter().map(parent).collect()
    });
    top[0]
}

/// The groups for the four quarters of a node that starts in column `x` and row `y` of the 4×4
/// children of `group`.
fn quarter_groups(tree: &Tree, group: Group, [x, y]: [usize; 2]) -> [Group; 4] {
    let children = group.map(|id| tree.children(id));
    let child = |x: usize, y: usize| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
    let group_at = |x, y| [child(x, y), child(x + 1, y), child(x, y + 1), child(x + 1, y + 1)];
    [group_at(x, y), group_at(x + 1, y), group_at(x, y + 1), group_at(x + 1, y + 1)]
}

fn moved_leaf(interner: &mut Interner, group: Group, x: u32, y: u32) -> NodeId {
    let (tree, mut words) = (interner.tree(), [0; 8]);
    let planes = tree.planes();
    let kept = u64::MAX / 255 * (0xff >> x);
    let row = |west: u64, east: u64| u128::from(west >> x & kept | east << (8 - x) & !kept);
    for (plane, word) in words[..planes].iter_mut().enumerate() {
        let [nw, ne, sw, se] = group.map(|id| tree.leaf(id)[plane]);
        *word = ((row(sw, se) << 64 | row(nw, ne)) >> (8 * y)) as u64;
    }
    interner.leaf(&words[..planes])
}
