//! A block as statements in the shading language WGSL, on 32-bit words.

use super::block::{Address, Base, Binary, Block, Node, Unary};
use crate::kernel::gate::{self, INPUTS, Wire};

impl Block {
    /// `name` spells the word at an offset in a stream. Every load comes before every store.
    ///
    /// The block may have gates and shifts, but nothing that tells lanes apart.
    pub(crate) fn wgsl(&self, name: impl Fn(usize, usize) -> String) -> String {
        let name = |address| match address {
            Address { base: Base::Stream(stream), offset } => name(stream, offset as usize),
            _ => unreachable!("only machine code has other bases"),
        };
        let values = self.nodes.iter().enumerate().map(|(index, node)| {
            let value = match *node {
                Node::Constant(ref lanes) => format!("{}u", lanes[0] as u32),
                Node::Load(address) => name(address),
                Node::Unary(Unary::ShiftUp(by), [node]) => format!("n{node} << {by}u"),
                Node::Unary(Unary::ShiftDown(by), [node]) => format!("n{node} >> {by}u"),
                Node::Binary(Binary::And, [left, right]) => format!("n{left} & n{right}"),
                Node::Binary(Binary::AndNot, [left, right]) => format!("~n{left} & n{right}"),
                Node::Binary(Binary::Or, [left, right]) => format!("n{left} | n{right}"),
                Node::Binary(Binary::Xor, [left, right]) => format!("n{left} ^ n{right}"),
                Node::Ternary(table, nodes) => formula(table, nodes),
                _ => unreachable!("a shader has no lanes"),
            };
            format!("let n{index} = {value};\n")
        });
        let stores = self.stores().map(|(address, node)| format!("{} = n{node};\n", name(address)));
        values.chain(stores).collect()
    }
}

/// WGSL has no three-input gate, so it is for the driver to make this one instruction again.
fn formula(table: u8, nodes: [usize; 3]) -> String {
    let spell = |terms: &[String], wire: Wire| {
        format!("{}{}", if wire.is_inverted() { "~" } else { "" }, terms[wire.node()])
    };
    let mut terms = nodes.map(|node| format!("n{node}")).to_vec();
    let inputs = [0, 1, 2].map(Wire::new);
    let output = gate::of_two_input_gates(table, inputs, &mut |table, [left, right, _]| {
        let operator = if table == INPUTS[0] & INPUTS[1] { '&' } else { '^' };
        terms.push(format!("({} {operator} {})", spell(&terms, left), spell(&terms, right)));
        Wire::new(terms.len() - 1)
    });
    spell(&terms, output)
}
