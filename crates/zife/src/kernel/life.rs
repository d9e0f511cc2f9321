//! Life in 8 three-input gates a cell, or 16½ two-input ones.
//!
//! Two cells, one below the other, share the sum of their two common rows. The gates that follow
//! were found by simulated annealing, and have no meaning one by one. Like every circuit, this
//! one is proved on all 512 neighbourhoods before it is used.

use super::adders::{Around, Place, row_sums};
use super::code::Block;
use super::gate::{Gates, Wire};

pub(super) fn lives(block: &mut Block, around: Around, place: Place) -> Wire {
    let sums = row_sums(block, around, place);
    match block.gates() {
        Gates::ThreeInput => with_three_inputs(block, sums, around[1][1]),
        Gates::TwoInput => with_two_inputs(block, sums, around[1][1]),
    }
}

fn with_three_inputs(block: &mut Block, sums: [[Wire; 2]; 3], cell: Wire) -> Wire {
    let [upper, lower, [ones, twos]] = sums;
    // The shared sum, from 0 to "5 or more", in a three-bit code that suits the last four gates.
    let carry = block.table_gate(162, [upper[0], lower[0], lower[0]]);
    let first = block.table_gate(23, [upper[1], lower[1], carry]);
    let third = block.table_gate(62, [lower[1], upper[1], carry]);
    let second = block.table_gate(110, [third, upper[0], lower[0]]);

    let mixed = block.table_gate(25, [cell, ones, second]);
    let left = block.table_gate(39, [first, cell, mixed]);
    let right = block.table_gate(56, [mixed, first, third]);
    block.table_gate(20, [twos, right, left])
}

fn with_two_inputs(block: &mut Block, sums: [[Wire; 2]; 3], cell: Wire) -> Wire {
    let [upper, lower, [ones, twos]] = sums;
    let [shared_ones, carry] = block.full_adder([upper[0], lower[0], Wire::ZERO]);
    let [shared_twos, shared_fours] = block.full_adder([upper[1], lower[1], carry]);

    let (some_ones, odd) = (block.or(ones, shared_ones), block.xor(ones, shared_ones));
    let (odd_twos, some) = (block.xor(twos, shared_twos), block.or(twos, some_ones));
    let conditions =
        [!block.xor(odd_twos, some_ones), block.xor(shared_fours, some), block.or(cell, odd)];
    let both = block.and(conditions[0], conditions[1]);
    block.and(both, conditions[2])
}
