//! Encodes a program for NEON, as a function in the standard 64-bit Arm convention.
//!
//! Its arguments, in `x0` to `x4`, are the three streams, the constants and the spills. It
//! touches only registers that the caller saves.

use super::block::{Address, Base, Binary, STREAMS, Unary};
use super::program::{DEPTH, Instruction, Register, Source};

const VECTOR_BYTES: isize = 16;
/// `x9` to `x11`.
const FIRST_COUNTER: u32 = 9;
/// `x12`, for a number too large for its instruction.
const NUMBER: u32 = 12;
/// `v31`, for an operand from memory.
const OPERAND: u32 = 31;

/// `v8` to `v15` belong to the caller.
fn vector(register: Register) -> u32 {
    u32::from(if register < 8 { register } else { register + 8 })
}

struct Encoder(Vec<u32>);

pub(super) fn encode(program: &[Instruction]) -> Vec<u8> {
    let (mut encoder, mut loop_starts) = (Encoder(Vec::new()), [0; DEPTH]);
    for &instruction in program {
        encoder.instruction(instruction, &mut loop_starts);
    }
    encoder.0.push(0xd65f_03c0); // ret
    encoder.0.into_iter().flat_map(u32::to_le_bytes).collect()
}

impl Encoder {
    fn instruction(&mut self, instruction: Instruction, loop_starts: &mut [usize; DEPTH]) {
        match instruction {
            Instruction::Copy { to, from: Source::Memory(from) } => {
                self.transfer(true, vector(to), from);
            }
            Instruction::Copy { to, from: from @ Source::Register(register) } => {
                self.binary(Binary::Or, vector(to), vector(register), from);
            }
            Instruction::Store { to, from } => self.transfer(false, vector(from), to),
            Instruction::Unary { operation, to, from } => {
                let (opcode, field) = match operation {
                    Unary::ShiftUp(by) => (0x4f00_5400, 64 + u32::from(by)), // shl
                    Unary::ShiftDown(by) => (0x6f00_0400, 128 - u32::from(by)), // ushr
                    Unary::RotateLanes(_) => (0x6e00_4000, vector(from)),    // ext #8
                };
                self.push(opcode, vector(to), vector(from), field);
            }
            Instruction::Binary { operation, to, left, right } => {
                self.binary(operation, vector(to), vector(left), right);
            }
            Instruction::Ternary { .. } => unreachable!("NEON code has two-input gates"),
            Instruction::Advance(vectors) => {
                for (stream, vectors) in (0..).zip(vectors).filter(|&(_, vectors)| vectors != 0) {
                    self.set(NUMBER, vectors * VECTOR_BYTES);
                    self.push(0x8b00_0000, stream, stream, NUMBER); // add
                }
            }
            Instruction::Repeat { depth, times } => {
                self.set(FIRST_COUNTER + depth as u32, times as isize);
                loop_starts[depth] = self.0.len();
            }
            Instruction::EndRepeat { depth } => {
                let counter = FIRST_COUNTER + depth as u32;
                self.push(0xf100_0400, counter, counter, 0); // subs #1
                let back = self.0.len() - loop_starts[depth];
                assert!(back <= 1 << 18, "a loop's body is too long for a branch");
                self.0.push(0x5400_0001 | ((back as u32).wrapping_neg() & 0x7_ffff) << 5); // b.ne
            }
        }
    }

    fn binary(&mut self, operation: Binary, to: u32, left: u32, right: Source) {
        let right = match right {
            Source::Register(register) => vector(register),
            Source::Memory(address) => {
                self.transfer(true, OPERAND, address);
                OPERAND
            }
        };
        match operation {
            Binary::And => self.push(0x4e20_1c00, to, left, right),
            Binary::AndNot => self.push(0x4e60_1c00, to, right, left), // bic
            Binary::Or => self.push(0x4ea0_1c00, to, left, right),
            Binary::Xor => self.push(0x6e20_1c00, to, left, right),
            Binary::ShiftUp => self.push(0x6ee0_4400, to, left, right), // ushl
            Binary::Zip { high, whole_lanes } => {
                let variant = u32::from(whole_lanes) << 22 | u32::from(high) << 14;
                self.push(0x4e80_3800 | variant, to, left, right); // zip1, zip2
            }
            Binary::ShiftDown => {
                self.push(0x6ee0_b800, OPERAND, right, 0); // neg
                self.push(0x6ee0_4400, to, left, OPERAND);
            }
        }
    }

    /// A load or a store.
    fn transfer(&mut self, load: bool, register: u32, Address { base, offset }: Address) {
        let base = match base {
            Base::Stream(stream) => stream,
            Base::Constants => STREAMS,
            Base::Spills => STREAMS + 1,
        };
        let (opcode, field) = match offset {
            0..4096 => (0x3d80_0000 | (offset as u32) << 10, 0),
            _ => {
                self.set(NUMBER, offset * VECTOR_BYTES);
                (0x3ca0_6800, NUMBER)
            }
        };
        self.push(opcode | u32::from(load) << 22, register, base as u32, field);
    }

    /// Puts a number in a general register, 16 bits at a time.
    fn set(&mut self, register: u32, number: isize) {
        let part = |index: u32| (number as i64 >> (16 * index)) as u32 & 0xffff;
        let (opcode, filler) = if number < 0 { (0x9280_0000, 0xffff) } else { (0xd280_0000, 0) };
        self.0.push(opcode | (part(0) ^ filler) << 5 | register); // movn or movz
        for index in (1..4).filter(|&index| part(index) != filler) {
            self.0.push(0xf280_0000 | index << 21 | part(index) << 5 | register); // movk
        }
    }

    fn push(&mut self, opcode: u32, to: u32, first: u32, second: u32) {
        self.0.push(opcode | second << 16 | first << 5 | to);
    }
}
