//! Truth tables over the 512 neighbourhoods, indexed as a rule's table is.

use std::array::from_fn;
use std::ops::{BitAnd, BitXor, Not};

use super::code::{Binary, Block, Node};
use super::gate::{self, Wire};

/// One bit for each neighbourhood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Truth([u64; 8]);

impl Truth {
    pub(super) const ZERO: Self = Self([0; 8]);

    pub(crate) fn from_fn(mut holds: impl FnMut(usize) -> bool) -> Self {
        Self(from_fn(|word| (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum()))
    }

    #[inline]
    pub(super) fn holds(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(super) fn count(self) -> u32 {
        self.0.iter().filter(|&&word| word != 0).map(|word| word.count_ones()).sum()
    }

    /// The neighbourhoods for which it holds.
    pub(super) fn indices(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let rests = rests.take_while(|&rest| rest != 0);
            rests.map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }

    /// Just the first neighbourhood for which it holds.
    pub(super) fn first(self) -> Self {
        let first = self.0.iter().position(|&word| word != 0);
        let lowest_bit = |word: usize| self.0[word] & self.0[word].wrapping_neg();
        Self(from_fn(|word| if Some(word) == first { lowest_bit(word) } else { 0 }))
    }

    /// One bit of the index.
    fn cell(bit: usize) -> Self {
        let in_word = |bit: usize| !(u64::MAX / ((1 << (1 << bit)) + 1));
        Self(from_fn(|word| {
            if bit < 6 { in_word(bit) } else { (word as u64 >> (bit - 6) & 1).wrapping_neg() }
        }))
    }

    pub(super) fn through_gate(table: u8, inputs: [Self; 3]) -> Self {
        Self(from_fn(|word| gate::evaluate(table, inputs.map(|input| input.0[word]))))
    }

    /// A wire's table, given those of all nodes.
    pub(super) fn of_wire(nodes: &[Self], wire: Wire) -> Self {
        if wire.is_inverted() { !nodes[wire.node()] } else { nodes[wire.node()] }
    }

    /// The table of each node of a block of gates, in which offset `i` holds bit `i` of the index.
    pub(super) fn of_nodes(block: &Block) -> Vec<Self> {
        let mut tables: Vec<Self> = Vec::new();
        for node in &block.nodes {
            tables.push(match *node {
                Node::Load(address) => Self::cell(address.offset as usize),
                Node::Ternary(table, inputs) => {
                    Self::through_gate(table, inputs.map(|i| tables[i]))
                }
                Node::Binary(Binary::And, [left, right]) => tables[left] & tables[right],
                Node::Binary(Binary::AndNot, [left, right]) => !tables[left] & tables[right],
                Node::Binary(Binary::Or, [left, right]) => !(!tables[left] & !tables[right]),
                Node::Binary(Binary::Xor, [left, right]) => tables[left] ^ tables[right],
                _ => Self::ZERO,
            });
        }
        tables
    }
}

impl BitAnd for Truth {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitXor for Truth {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
