//! A pattern as just its cells, however they are kept: listing and comparing them.

use hashbrown::HashSet;
use num_traits::ToPrimitive;

use super::tree::{EMPTY, LEAF_LEVEL};
use super::{Pattern, bits};

impl Pattern {
    /// The x, y and state of each cell that is not in state 0, row by row.
    ///
    /// `None` if they lie too far out or apart for an `i64`. Mind the population: a small tree can hold
    /// more cells than any memory.
    pub fn to_cells(&self) -> Option<Vec<(i64, i64, u8)>> {
        let (blocks, planes, mut cells) = (self.blocks().ok()?, self.planes(), Vec::new());
        let near = |place: &num_bigint::BigInt| place.to_i64().filter(|_| place.bits() < 63);
        let (left, top) = (near(&blocks.origin.0)?, near(&blocks.origin.1)?);
        blocks.for_each(|column, row, words| {
            for y in 0..64 {
                let word = |plane: usize| words[64 * plane + y];
                let mut occupied = (0..planes).fold(0, |cells, plane| cells | word(plane));
                while occupied != 0 {
                    let x = occupied.trailing_zeros();
                    let state = bits::highest_state(planes, |plane| word(plane) & 1 << x);
                    cells.push((
                        left + 64 * column + i64::from(x),
                        top + 64 * row + y as i64,
                        state,
                    ));
                    occupied &= occupied - 1;
                }
            }
        });
        cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
        Some(cells)
    }
}

/// The same cells in the same places. Trees are compared without being expanded.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        let bounds = self.bounds();
        if bounds != other.bounds() || self.population() != other.population() {
            return false;
        }
        let Some(bounds) = bounds else { return true };
        let [one, other] = [self, other]
            .map(|pattern| pattern.clone().translated(-&bounds.x, -&bounds.y).to_tree_around(0, 0));
        let (mut pending, mut seen) = (vec![(one.root(), other.root())], HashSet::new());
        while let Some(pair @ (left, right)) = pending.pop() {
            if left == EMPTY || right == EMPTY {
                if left != right {
                    return false;
                }
            } else if one.level(left) == LEAF_LEVEL {
                let word = |leaf: &[u64], plane: usize| leaf.get(plane).copied().unwrap_or(0);
                if (0..8).any(|plane| word(one.leaf(left), plane) != word(other.leaf(right), plane))
                {
                    return false;
                }
            } else if seen.insert(pair) {
                pending.extend(one.children(left).into_iter().zip(other.children(right)));
            }
        }
        true
    }
}

impl Eq for Pattern {}
