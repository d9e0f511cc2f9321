//! Puts a block's nodes in order and gives them registers.
//!
//! When registers run out, the value whose next use is farthest away gives up its own.

use hashbrown::HashMap;

use super::block::{Address, Base, Binary, Block, Node};
use super::program::{Instruction, Program, Register, Source};
use crate::kernel::gate::{self, INPUTS};

/// A value in memory is worth a register if it is used again within this many tasks.
const SOON: usize = 48;

#[derive(Clone, Copy)]
enum Task {
    Compute(usize),
    Store(Address, usize),
}

#[derive(Clone, Default)]
struct Value {
    /// The tasks that have yet to read it, last first.
    uses: Vec<usize>,
    register: Option<Register>,
    /// Where memory holds it.
    home: Option<Address>,
}

struct Allocator<'a> {
    program: &'a mut Program,
    values: Vec<Value>,
    holders: Vec<Option<usize>>,
    /// The value that each address of a stream holds.
    residents: HashMap<Address, usize>,
    free_spills: Vec<Address>,
    spills: usize,
    now: usize,
}

/// Appends the block's instructions to the program.
pub(super) fn append(block: &Block, registers: usize, program: &mut Program) {
    let tasks = tasks(block);
    let mut values = vec![Value::default(); block.nodes.len()];
    for (time, task) in tasks.iter().enumerate().rev() {
        operands(block, task).iter().for_each(|&operand| values[operand].uses.push(time));
    }
    let mut residents = HashMap::new();
    for (index, (node, value)) in block.nodes.iter().zip(&mut values).enumerate() {
        match node {
            Node::Constant(lanes) if !value.uses.is_empty() => {
                value.home = Some(program.constant(lanes));
            }
            &Node::Load(address) => {
                value.home = Some(address);
                residents.insert(address, index);
            }
            _ => {}
        }
    }
    let (holders, free_spills) = (vec![None; registers], Vec::new());
    let mut allocator =
        Allocator { program, values, holders, residents, free_spills, spills: 0, now: 0 };
    for task in &tasks {
        match *task {
            Task::Compute(node) => allocator.compute(node, &block.nodes[node]),
            Task::Store(address, node) => allocator.store(address, node),
        }
        allocator.now += 1;
    }
    allocator.program.spills = allocator.program.spills.max(allocator.spills);
}

/// Each store, straight after the work that it alone still needs, oldest node first.
fn tasks(block: &Block) -> Vec<Task> {
    let (mut tasks, mut seen) = (Vec::new(), vec![false; block.nodes.len()]);
    for (address, stored) in block.stores() {
        let (mut needed, mut stack) = (Vec::new(), vec![stored]);
        while let Some(node) = stack.pop() {
            let operands = block.nodes[node].operands();
            if !std::mem::replace(&mut seen[node], true) && !operands.is_empty() {
                needed.push(node);
                stack.extend(operands);
            }
        }
        needed.sort_unstable();
        tasks.extend(needed.into_iter().map(Task::Compute));
        tasks.push(Task::Store(address, stored));
    }
    tasks
}

fn operands<'a>(block: &'a Block, task: &'a Task) -> &'a [usize] {
    match task {
        Task::Compute(node) => block.nodes[*node].operands(),
        Task::Store(_, node) => std::slice::from_ref(node),
    }
}

impl Allocator<'_> {
    fn compute(&mut self, index: usize, node: &Node) {
        let to = match *node {
            Node::Unary(operation, [operand]) => {
                let from = self.in_register(operand);
                self.release(&[operand]);
                let to = self.free_register();
                self.program.push(Instruction::Unary { operation, to, from });
                to
            }
            Node::Binary(operation, operands) => self.binary(operation, operands),
            Node::Ternary(table, operands) => self.ternary(table, operands),
            Node::Constant(_) | Node::Load(_) => unreachable!("they are read where they are used"),
        };
        self.hold(index, to);
    }

    fn binary(&mut self, operation: Binary, mut operands: [usize; 2]) -> Register {
        let commutes = matches!(operation, Binary::And | Binary::Or | Binary::Xor);
        if commutes && self.values[operands[0]].register.is_none() {
            operands.swap(0, 1);
        }
        let (left, right) = (self.in_register(operands[0]), self.source(operands[1]));
        self.release(&operands);
        let to = self.free_register();
        self.program.push(Instruction::Binary { operation, to, left, right });
        to
    }

    /// The instruction overwrites its first operand, and only its last can be in memory.
    fn ternary(&mut self, table: u8, operands: [usize; 3]) -> Register {
        let mut ordered = operands;
        ordered.sort_by_key(|&operand| {
            let value = &self.values[operand];
            (value.uses.len() > 1, value.register.is_none())
        });
        if self.values[ordered[1]].register.is_none() {
            ordered.swap(1, 2);
        }
        let place = |operand| ordered.iter().position(|&other| other == operand).unwrap_or(0);
        let table = gate::compose(table, operands.map(|operand| INPUTS[place(operand)]));
        let (second, third) = (self.in_register(ordered[1]), self.source(ordered[2]));
        let to = match self.source(ordered[0]) {
            Source::Register(register) if self.values[ordered[0]].uses.len() == 1 => register,
            from => {
                let to = self.free_register();
                self.program.push(Instruction::Copy { to, from });
                to
            }
        };
        self.release(&operands);
        self.program.push(Instruction::Ternary { table, to, second, third });
        to
    }

    fn store(&mut self, address: Address, node: usize) {
        let from = self.in_register(node);
        if let Some(old) = self.residents.insert(address, node)
            && self.values[old].home == Some(address)
        {
            if !self.values[old].uses.is_empty() {
                self.in_register(old);
            }
            self.values[old].home = None;
        }
        self.program.push(Instruction::Store { to: address, from });
        self.values[node].home.get_or_insert(address);
        self.release(&[node]);
    }

    fn in_register(&mut self, node: usize) -> Register {
        self.values[node].register.unwrap_or_else(|| {
            let (to, home) = (self.free_register(), self.home(node));
            self.program.push(Instruction::Copy { to, from: Source::Memory(home) });
            self.hold(node, to);
            to
        })
    }

    fn source(&mut self, node: usize) -> Source {
        let value = &self.values[node];
        let again = value.uses.iter().rev().nth(1).is_some_and(|time| time - self.now < SOON);
        if value.register.is_some() || again && self.holders.contains(&None) {
            Source::Register(self.in_register(node))
        } else {
            Source::Memory(self.home(node))
        }
    }

    fn home(&self, node: usize) -> Address {
        self.values[node].home.expect("a value outside the registers is in memory")
    }

    fn hold(&mut self, node: usize, register: Register) {
        self.values[node].register = Some(register);
        self.holders[register as usize] = Some(node);
    }

    /// Notes that the present task has read these values, and frees what the last reader held.
    fn release(&mut self, operands: &[usize]) {
        for &operand in operands {
            let value = &mut self.values[operand];
            value.uses.pop();
            if value.uses.is_empty() {
                if let Some(register) = value.register.take() {
                    self.holders[register as usize] = None;
                }
                // Not reused at once: the instruction that reads it may be yet to be written.
                self.free_spills.splice(..0, value.home.filter(|home| home.base == Base::Spills));
            }
        }
    }

    fn free_register(&mut self) -> Register {
        if let Some(free) = self.holders.iter().position(Option::is_none) {
            return free as Register;
        }
        // A value that memory holds already leaves without a store, so it goes sooner.
        let distance = |&node: &usize| {
            let value = &self.values[node];
            (value.uses[value.uses.len() - 1] - self.now) << u8::from(value.home.is_some())
        };
        let node = self.holders.iter().flatten().copied().max_by_key(distance).expect("all held");
        let from = self.values[node].register.take().expect("it is held");
        self.holders[from as usize] = None;
        if self.values[node].home.is_none() {
            let to = self.spill_place();
            self.program.push(Instruction::Store { to, from });
            self.values[node].home = Some(to);
        }
        from
    }

    fn spill_place(&mut self) -> Address {
        if self.free_spills.len() > 3 {
            return self.free_spills.pop().expect("there are some");
        }
        self.spills += 1;
        Address { base: Base::Spills, offset: self.spills as isize - 1 }
    }
}
