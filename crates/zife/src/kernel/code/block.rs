//! Straight-line vector code, as a graph in which equal work is done once.

use hashbrown::HashMap;

use crate::kernel::Instructions;
use crate::kernel::gate::{self, Gates, INPUTS, Wire};

/// The most slices that a routine works on.
pub(crate) const STREAMS: usize = 3;

/// A place in memory, in whole vectors from a base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) base: Base,
    pub(crate) offset: isize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Base {
    Stream(usize),
    Constants,
    Spills,
}

/// An operation on two vectors, in lanes of 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    And,
    /// The second operand without the first.
    AndNot,
    Or,
    Xor,
    /// Each lane of the first operand by that lane of the second, which is at most 64.
    ShiftUp,
    ShiftDown,
    /// In each 128 bits, the operands' low or high halves, interleaved 32 or 64 bits at a time.
    Zip {
        high: bool,
        whole_lanes: bool,
    },
}

/// An operation on one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    /// Each lane towards its higher bits, by less than 64.
    ShiftUp(u8),
    ShiftDown(u8),
    /// Lane `i` moves to lane `i + n`, wrapping round.
    RotateLanes(u8),
}

/// A value. Operands are the indices of earlier nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(Vec<u64>),
    Load(Address),
    Unary(Unary, [usize; 1]),
    Binary(Binary, [usize; 2]),
    Ternary(u8, [usize; 3]),
}

impl Node {
    pub(crate) fn operands(&self) -> &[usize] {
        match self {
            Self::Constant(_) | Self::Load(_) => &[],
            Self::Unary(_, operands) => operands,
            Self::Binary(_, operands) => operands,
            Self::Ternary(_, operands) => operands,
        }
    }
}

/// Straight-line vector code. It runs store by store, and work that no store needs is dropped.
///
/// A load sees the stores that were added before it.
#[derive(Clone)]
pub(crate) struct Block {
    instructions: Instructions,
    pub(crate) nodes: Vec<Node>,
    indices: HashMap<Node, usize>,
    /// In order. Of two stores to one address, only the later counts.
    stores: Vec<(Address, usize)>,
    last_stores: HashMap<Address, usize>,
}

impl Block {
    pub(crate) fn new(instructions: Instructions) -> Self {
        let (nodes, indices, stores, last_stores) = Default::default();
        let mut block = Self { instructions, nodes, indices, stores, last_stores };
        block.constant(vec![0; instructions.lanes()]);
        block
    }

    /// A block that will not become machine code, so that only its kind of gates matters.
    pub(crate) fn with_gates(gates: Gates) -> Self {
        Self::new(match gates {
            Gates::TwoInput => Instructions::Portable,
            Gates::ThreeInput => Instructions::Avx512,
        })
    }

    pub(crate) fn gates(&self) -> Gates {
        self.instructions.gates()
    }

    pub(crate) fn lanes(&self) -> usize {
        self.instructions.lanes()
    }

    /// Each address that is written, with the node that it ends up holding.
    pub(crate) fn stores(&self) -> impl Iterator<Item = (Address, usize)> {
        let counts = |&(index, (address, _)): &(usize, &(Address, usize))| {
            self.last_stores[address] == index
        };
        self.stores.iter().enumerate().filter(counts).map(|(_, &store)| store)
    }

    fn add(&mut self, node: Node) -> Wire {
        Wire::new(*self.indices.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.nodes.len() - 1
        }))
    }

    /// A vector given lane by lane.
    pub(crate) fn constant(&mut self, lanes: Vec<u64>) -> Wire {
        assert_eq!(lanes.len(), self.lanes());
        if lanes.iter().all(|&lane| lane == !0) {
            Wire::ONES
        } else {
            self.add(Node::Constant(lanes))
        }
    }

    pub(crate) fn load(&mut self, stream: usize, offset: isize) -> Wire {
        let address = Address { base: Base::Stream(stream), offset };
        match self.last_stores.get(&address) {
            Some(&index) => Wire::new(self.stores[index].1),
            None => self.add(Node::Load(address)),
        }
    }

    pub(crate) fn store(&mut self, stream: usize, offset: isize, value: Wire) {
        let (address, node) = (Address { base: Base::Stream(stream), offset }, self.node_of(value));
        self.last_stores.insert(address, self.stores.len());
        self.stores.push((address, node));
    }

    /// A node that holds the wire's value, for a use that cannot absorb a complement.
    fn node_of(&mut self, wire: Wire) -> usize {
        let node = wire.node();
        let inverse = match self.nodes[node] {
            _ if !wire.is_inverted() => return node,
            Node::Constant(ref lanes) => Node::Constant(lanes.iter().map(|lane| !lane).collect()),
            Node::Ternary(table, operands) => Node::Ternary(!table, operands),
            _ => Node::Binary(Binary::Xor, [node, self.node_of(Wire::ONES)]),
        };
        self.add(inverse).node()
    }

    /// Any function of three bits, given as a formula of bitwise operators.
    pub(crate) fn gate(&mut self, inputs: [Wire; 3], formula: impl Fn(u8, u8, u8) -> u8) -> Wire {
        self.table_gate(formula(INPUTS[0], INPUTS[1], INPUTS[2]), inputs)
    }

    pub(crate) fn table_gate(&mut self, table: u8, inputs: [Wire; 3]) -> Wire {
        // One spelling for each gate: nodes in falling order, and an output of 0 for inputs of 0.
        let mut nodes = inputs.map(Wire::node);
        nodes.sort_unstable_by(|one, other| other.cmp(one));
        let table = gate::compose(
            table,
            inputs.map(|wire| {
                let place = nodes.iter().position(|&node| node == wire.node() && node != 0);
                let plain = place.map_or(0, |place| INPUTS[place]);
                if wire.is_inverted() { !plain } else { plain }
            }),
        );
        let inverted = table & 1 == 1;
        self.plain_gate(if inverted { !table } else { table }, nodes).inverted_if(inverted)
    }

    fn plain_gate(&mut self, table: u8, nodes: [usize; 3]) -> Wire {
        let mut used = (0..3).filter(|&input| gate::depends_on(table, input));
        match (used.next(), used.next(), used.next()) {
            (None, ..) => Wire::ZERO,
            (Some(only), None, _) => Wire::new(nodes[only]),
            (Some(first), Some(second), None) => {
                let (left, right) = (INPUTS[first], INPUTS[second]);
                let (first, second) = (nodes[first], nodes[second]);
                self.add(match table {
                    _ if table == left & right => Node::Binary(Binary::And, [first, second]),
                    _ if table == left | right => Node::Binary(Binary::Or, [first, second]),
                    _ if table == left ^ right => Node::Binary(Binary::Xor, [first, second]),
                    _ if table == !left & right => Node::Binary(Binary::AndNot, [first, second]),
                    _ => Node::Binary(Binary::AndNot, [second, first]),
                })
            }
            _ if self.gates() == Gates::ThreeInput => self.add(Node::Ternary(table, nodes)),
            _ => gate::of_two_input_gates(table, nodes.map(Wire::new), &mut |table, inputs| {
                self.table_gate(table, inputs)
            }),
        }
    }

    pub(crate) fn and(&mut self, left: Wire, right: Wire) -> Wire {
        self.gate([left, right, Wire::ZERO], |left, right, _| left & right)
    }

    pub(crate) fn or(&mut self, left: Wire, right: Wire) -> Wire {
        !self.and(!left, !right)
    }

    pub(crate) fn xor(&mut self, left: Wire, right: Wire) -> Wire {
        self.gate([left, right, Wire::ZERO], |left, right, _| left ^ right)
    }

    /// `set` where `mask` has a 1, and `clear` elsewhere.
    pub(crate) fn select(&mut self, mask: Wire, set: Wire, clear: Wire) -> Wire {
        self.gate([mask, set, clear], |mask, set, clear| mask & set | !mask & clear)
    }

    /// The bits that every wire has.
    pub(crate) fn all(&mut self, wires: &[Wire]) -> Wire {
        let (&first, rest) = wires.split_first().unwrap_or((&Wire::ONES, &[]));
        rest.chunks(2).fold(first, |all, pair| {
            self.gate([all, pair[0], pair[pair.len() - 1]], |all, one, other| all & one & other)
        })
    }

    /// The ones and twos of a sum of three bits. Sums with the same first two bits share work.
    pub(crate) fn full_adder(&mut self, [first, second, third]: [Wire; 3]) -> [Wire; 2] {
        if self.gates() == Gates::ThreeInput {
            let ones = self.gate([first, second, third], |a, b, c| a ^ b ^ c);
            // Reading `ones` instead of `third` lets the instruction before overwrite `third`.
            return [ones, self.gate([first, second, ones], |a, b, ones| a & b | (a | b) & !ones)];
        }
        let (one, both) = (self.xor(first, second), self.and(first, second));
        let carry = self.and(one, third);
        [self.xor(one, third), self.or(both, carry)]
    }

    /// Each lane moved towards its higher bits, or its lower ones if `by` is negative.
    pub(crate) fn shift(&mut self, value: Wire, by: i32) -> Wire {
        let distance = by.unsigned_abs() as u8;
        match by {
            0 => value,
            1..64 => self.unary(Unary::ShiftUp(distance), value),
            -63..0 => self.unary(Unary::ShiftDown(distance), value),
            _ => Wire::ZERO,
        }
    }

    /// As [`Self::shift`], by a distance for each lane. All go the same way.
    pub(crate) fn shift_each(&mut self, value: Wire, by: &[i32]) -> Wire {
        if value == Wire::ZERO || by.iter().all(|&distance| distance == by[0]) {
            return self.shift(value, by[0]);
        }
        let up = by.iter().all(|&distance| distance >= 0);
        assert!(up || by.iter().all(|&distance| distance <= 0), "shifts go both ways");
        let distances = by.iter().map(|distance| distance.unsigned_abs().min(64).into()).collect();
        let operands = [self.node_of(value), self.constant(distances).node()];
        self.add(Node::Binary(if up { Binary::ShiftUp } else { Binary::ShiftDown }, operands))
    }

    /// Moves lane `i` to lane `i + by`, wrapping round.
    pub(crate) fn rotate_lanes(&mut self, value: Wire, by: isize) -> Wire {
        match by.rem_euclid(self.lanes() as isize) {
            0 => value,
            by => self.unary(Unary::RotateLanes(by as u8), value),
        }
    }

    /// Transposes each 4×4 square of 32-bit numbers that lies in the same 128 bits of the rows.
    pub(crate) fn transpose(&mut self, rows: [Wire; 4]) -> [Wire; 4] {
        let [first, second, third, fourth] = rows.map(|row| self.node_of(row));
        let mut zip = |operands, whole_lanes| {
            let half = |high| Node::Binary(Binary::Zip { high, whole_lanes }, operands);
            [false, true].map(|high| self.add(half(high)).node())
        };
        let (upper, lower) = (zip([first, second], false), zip([third, fourth], false));
        let (left, right) = (zip([upper[0], lower[0]], true), zip([upper[1], lower[1]], true));
        [left[0], left[1], right[0], right[1]].map(Wire::new)
    }

    fn unary(&mut self, operation: Unary, value: Wire) -> Wire {
        match self.node_of(value) {
            0 => Wire::ZERO,
            node => self.add(Node::Unary(operation, [node])),
        }
    }
}
