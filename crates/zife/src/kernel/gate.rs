//! Functions of three bits, as truth tables, and the cheapest way to make each of two-input gates.

use std::ops::Not;
use std::sync::LazyLock;

/// The truth tables of a gate's three inputs. A formula over them gives the formula's table.
pub(crate) const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// The most inputs that one instruction takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gates {
    TwoInput,
    ThreeInput,
}

/// A node's value or its complement. Complements are free: the next gate absorbs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wire(u32);

impl Wire {
    /// Node 0 is always zero.
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONES: Self = Self(1);

    pub(crate) const fn new(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub(crate) fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub(crate) fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    /// What this wire becomes when each node is replaced by one of `wires`.
    pub(crate) fn among(self, wires: &[Self]) -> Self {
        wires[self.node()].inverted_if(self.is_inverted())
    }

    pub(crate) fn inverted_if(self, invert: bool) -> Self {
        Self(self.0 ^ u32::from(invert))
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.inverted_if(true)
    }
}

/// The gate with this table, on 64 sets of inputs at once.
#[inline(always)]
pub(crate) fn evaluate(table: u8, [first, second, third]: [u64; 3]) -> u64 {
    let entry = |index: u8| u64::from(table >> index & 1).wrapping_neg();
    let select = |choice: u64, low: u64, high: u64| low ^ (choice & (low ^ high));
    let pair = |index: u8| select(third, entry(index), entry(index + 1));
    select(first, select(second, pair(0), pair(2)), select(second, pair(4), pair(6)))
}

/// The table of a gate whose inputs have these tables.
pub(crate) fn compose(table: u8, inputs: [u8; 3]) -> u8 {
    evaluate(table, inputs.map(u64::from)) as u8
}

pub(crate) fn depends_on(table: u8, input: usize) -> bool {
    (table & INPUTS[input]) >> (4 >> input) != table & !INPUTS[input]
}

/// The last step of a shortest formula, with the tables of its two halves.
#[derive(Clone, Copy)]
enum Formula {
    Wire,
    And { halves: [u8; 2], inverted: bool },
    Xor { halves: [u8; 2] },
}

/// For each table, the number of two-input gates in a shortest formula, and that formula.
static FORMULAS: LazyLock<[(u8, Formula); 256]> = LazyLock::new(|| {
    let mut found = [(u8::MAX, Formula::Wire); 256];
    let wires = [0, INPUTS[0], INPUTS[1], INPUTS[2]].into_iter().flat_map(|table| [table, !table]);
    let mut by_cost = vec![wires.collect::<Vec<u8>>()];
    by_cost[0].iter().for_each(|&table| found[table as usize].0 = 0);
    // No function of three bits takes more than four gates.
    for cost in 1..=4 {
        let mut tables = Vec::new();
        for cheaper in 0..=(cost - 1) / 2 {
            for &left in &by_cost[cheaper] {
                for &right in &by_cost[cost - 1 - cheaper] {
                    let halves = [left, right];
                    for (table, formula) in [
                        (left & right, Formula::And { halves, inverted: false }),
                        (!(left & right), Formula::And { halves, inverted: true }),
                        (left ^ right, Formula::Xor { halves }),
                    ] {
                        if found[table as usize].0 == u8::MAX {
                            found[table as usize] = (cost as u8, formula);
                            tables.push(table);
                        }
                    }
                }
            }
        }
        by_cost.push(tables);
    }
    found
});

impl Gates {
    /// The number of instructions that a gate with this table takes.
    pub(crate) fn cost(self, table: u8) -> u8 {
        let two_input = FORMULAS[table as usize].0;
        if self == Self::ThreeInput { two_input.min(1) } else { two_input }
    }
}

/// Makes any gate of two-input ones, each through `add`, which takes a table and its inputs.
pub(crate) fn of_two_input_gates(
    table: u8,
    inputs: [Wire; 3],
    add: &mut impl FnMut(u8, [Wire; 3]) -> Wire,
) -> Wire {
    let [first, second, _] = INPUTS;
    let (last, halves, inverted) = match FORMULAS[table as usize].1 {
        Formula::And { halves, inverted } => (first & second, halves, inverted),
        Formula::Xor { halves } => (first ^ second, halves, false),
        Formula::Wire => {
            let input = (0..3).find(|&input| depends_on(table, input));
            return input.map_or(Wire::ZERO, |input| inputs[input]).inverted_if(table & 1 == 1);
        }
    };
    let [left, right] = halves.map(|half| of_two_input_gates(half, inputs, add));
    add(last, [left, right, Wire::ZERO]).inverted_if(inverted)
}
