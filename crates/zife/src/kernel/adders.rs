//! Counting neighbours, in ways that let cells next to one another share the work.

use super::code::Block;
use super::gate::Wire;

/// Which cells are alive, row by row from the north-west.
pub(crate) type Around = [[Wire; 3]; 3];

/// Where a cell lies among those of one block. Cells share work in pairs, the even one first.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub(crate) row: usize,
    pub(crate) column: usize,
}

/// The ones and twos of each row. The two rows that the pair's other cell also sees come first.
pub(super) fn row_sums(block: &mut Block, around: Around, place: Place) -> [[Wire; 2]; 3] {
    shared_first(around.map(|row| block.full_adder(shared_first(row, place.column))), place.row)
}

/// Three in a line, the two that the other cell of the pair also sees coming first.
pub(super) fn shared_first<T>([before, middle, after]: [T; 3], place: usize) -> [T; 3] {
    if place.is_multiple_of(2) { [middle, after, before] } else { [before, middle, after] }
}

/// The ones, twos and fours of seven bits.
pub(super) fn add_up(block: &mut Block, triples: [[Wire; 3]; 2], last: Wire) -> [Wire; 3] {
    let [one, other] = triples.map(|triple| block.full_adder(triple));
    let [ones, carry] = block.full_adder([one[0], other[0], last]);
    let [twos, fours] = block.full_adder([one[1], other[1], carry]);
    [ones, twos, fours]
}
