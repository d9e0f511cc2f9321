//! Encodes a program for AVX2 or AVX-512, as a System V function.
//!
//! Its arguments are the three streams, the constants and the spills. It touches only registers
//! that the caller saves.

use super::block::{Base, Binary, STREAMS, Unary};
use super::program::{DEPTH, Instruction, Register, Source};
use crate::kernel::Instructions;

/// `rdi`, `rsi`, `rdx`.
const STREAM_REGISTERS: [u8; STREAMS] = [7, 6, 2];
/// `rcx`.
const CONSTANTS_REGISTER: u8 = 1;
/// `r8`.
const SPILLS_REGISTER: u8 = 8;
/// `r9`, `r10`, `r11`, less 8.
const COUNTERS: [u8; DEPTH] = [1, 2, 3];

/// An instruction with the 66 prefix: its opcode map, its W bit and its opcode.
#[derive(Clone, Copy)]
struct Opcode(u8, bool, u8);

const LOAD: Opcode = Opcode(1, false, 0x10); // vmovupd
const STORE: Opcode = Opcode(1, false, 0x11);
const COPY: Opcode = Opcode(1, false, 0x6f); // vmovdqa
const SHIFT: Opcode = Opcode(1, false, 0x73); // vpsllq is /6, vpsrlq is /2
const PERMUTE: Opcode = Opcode(3, true, 0x00); // vpermq
const ALIGN: Opcode = Opcode(3, true, 0x03); // valignq
const TERNARY: Opcode = Opcode(3, true, 0x25); // vpternlogq
const ZIPS: [[Opcode; 2]; 2] = [
    [Opcode(1, false, 0x62), Opcode(1, false, 0x6a)], // vpunpckldq, vpunpckhdq
    [Opcode(1, false, 0x6c), Opcode(1, false, 0x6d)], // vpunpcklqdq, vpunpckhqdq
];

struct Encoder {
    bytes: Vec<u8>,
    avx512: bool,
    vector_bytes: isize,
}

pub(super) fn encode(program: &[Instruction], instructions: Instructions) -> Vec<u8> {
    let mut encoder = Encoder {
        bytes: Vec::new(),
        avx512: instructions == Instructions::Avx512,
        vector_bytes: 8 * instructions.lanes() as isize,
    };
    let mut loop_starts = [0; DEPTH];
    for &instruction in program {
        encoder.instruction(instruction, &mut loop_starts);
    }
    encoder.bytes.extend([0xc5, 0xf8, 0x77, 0xc3]); // vzeroupper; ret
    encoder.bytes
}

impl Encoder {
    fn instruction(&mut self, instruction: Instruction, loop_starts: &mut [usize; DEPTH]) {
        match instruction {
            Instruction::Copy { to, from: from @ Source::Register(_) } => {
                self.vector(COPY, to, 0, from);
            }
            Instruction::Copy { to, from } => self.vector(LOAD, to, 0, from),
            Instruction::Store { to, from } => self.vector(STORE, from, 0, Source::Memory(to)),
            Instruction::Unary { operation, to, from } => self.unary(operation, to, from),
            Instruction::Binary { operation, to, left, right } => {
                let opcode = match operation {
                    Binary::And => Opcode(1, false, 0xdb),
                    Binary::AndNot => Opcode(1, false, 0xdf),
                    Binary::Or => Opcode(1, false, 0xeb),
                    Binary::Xor => Opcode(1, false, 0xef),
                    Binary::ShiftUp => Opcode(2, true, 0x47),
                    Binary::ShiftDown => Opcode(2, true, 0x45),
                    Binary::Zip { high, whole_lanes } => {
                        ZIPS[usize::from(whole_lanes)][usize::from(high)]
                    }
                };
                self.vector(opcode, to, left, right);
            }
            Instruction::Ternary { table, to, second, third } => {
                self.vector(TERNARY, to, second, third);
                self.bytes.push(table);
            }
            Instruction::Advance(vectors) => {
                for (register, vectors) in STREAM_REGISTERS.into_iter().zip(vectors) {
                    self.add(register, vectors * self.vector_bytes);
                }
            }
            Instruction::Repeat { depth, times } => {
                self.bytes.extend([0x41, 0xb8 + COUNTERS[depth]]); // mov
                self.bytes.extend(times.to_le_bytes());
                loop_starts[depth] = self.bytes.len();
            }
            Instruction::EndRepeat { depth } => {
                self.bytes.extend([0x41, 0xff, 0xc8 + COUNTERS[depth], 0x0f, 0x85]); // dec; jnz
                let jump = loop_starts[depth] as isize - (self.bytes.len() + 4) as isize;
                self.bytes.extend(narrow(jump));
            }
        }
    }

    fn unary(&mut self, operation: Unary, to: Register, from: Register) {
        let source = Source::Register(from);
        let (opcode, first, second, immediate) = match operation {
            Unary::ShiftUp(by) => (SHIFT, 6, to, by),
            Unary::ShiftDown(by) => (SHIFT, 2, to, by),
            Unary::RotateLanes(by) if self.avx512 => (ALIGN, to, from, 8 - by),
            Unary::RotateLanes(by) => (PERMUTE, to, 0, 0b11_10_01_00u8.rotate_left(2 * by as u32)),
        };
        self.vector(opcode, first, second, source);
        self.bytes.push(immediate);
    }

    /// Adds to one of the first eight general registers.
    fn add(&mut self, register: u8, bytes: isize) {
        match i32::try_from(bytes) {
            Ok(0) => {}
            Ok(bytes) => {
                self.bytes.extend([0x48, 0x81, 0xc0 + register]);
                self.bytes.extend(bytes.to_le_bytes());
            }
            Err(_) => {
                self.bytes.extend([0x48, 0xb8]); // mov rax
                self.bytes.extend((bytes as i64).to_le_bytes());
                self.bytes.extend([0x48, 0x01, 0xc0 + register]);
            }
        }
    }

    /// A full-width instruction, with the operands that Intel calls reg, vvvv and r/m.
    fn vector(&mut self, Opcode(map, wide, opcode): Opcode, first: u8, second: u8, third: Source) {
        let last = match third {
            Source::Register(register) => register,
            Source::Memory(address) => match address.base {
                Base::Stream(stream) => STREAM_REGISTERS[stream],
                Base::Constants => CONSTANTS_REGISTER,
                Base::Spills => SPILLS_REGISTER,
            },
        };
        // A prefix holds the registers' high bits, and all of vvvv, inverted.
        let inverted = |register: u8, bit: u8| !register >> bit & 1;
        let high_bits = inverted(first, 3) << 7 | inverted(last, 4) << 6 | inverted(last, 3) << 5;
        let second_256_66 = (!second & 15) << 3 | 0b101;
        if self.avx512 {
            let first_and_map = inverted(first, 4) << 4 | map;
            let length = 0x40 | inverted(second, 4) << 3;
            // Here the W bit says that the elements have 64 bits.
            let wide = u8::from(ZIPS[0].iter().all(|zip| (zip.0, zip.2) != (map, opcode))) << 7;
            self.bytes.extend([0x62, high_bits | first_and_map, wide | second_256_66, length]);
        } else if map == 1 && last < 8 {
            self.bytes.extend([0xc5, inverted(first, 3) << 7 | second_256_66]);
        } else {
            self.bytes.extend([0xc4, high_bits | map, u8::from(wide) << 7 | second_256_66]);
        }
        let registers = (first & 7) << 3 | last & 7;
        let Source::Memory(address) = third else {
            return self.bytes.extend([opcode, 0xc0 | registers]);
        };
        // AVX-512 counts a one-byte displacement in vectors.
        let bytes = address.offset * self.vector_bytes;
        match i8::try_from(if self.avx512 { address.offset } else { bytes }) {
            Ok(short) => self.bytes.extend([opcode, 0x40 | registers, short as u8]),
            Err(_) => {
                self.bytes.extend([opcode, 0x80 | registers]);
                self.bytes.extend(narrow(bytes));
            }
        }
    }
}

fn narrow(bytes: isize) -> [u8; 4] {
    i32::try_from(bytes).expect("a block spans less than 2 GiB").to_le_bytes()
}
