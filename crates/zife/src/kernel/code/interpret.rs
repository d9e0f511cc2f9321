//! Runs a program an instruction at a time, on any processor.

use std::array::from_fn;

use super::block::{Address, Base, Binary, STREAMS, Unary};
use super::program::{DEPTH, Instruction, Source};
use crate::kernel::gate;

/// Each stream is a slice and the word that its offsets count from.
pub(super) fn run(
    instructions: &[Instruction],
    lanes: usize,
    streams: [(&mut [u64], usize); STREAMS],
    constants: &[u64],
    spills: &mut [u64],
) {
    let memory = Memory { streams, constants, spills };
    match lanes {
        2 => run_lanes::<2>(instructions, memory),
        4 => run_lanes::<4>(instructions, memory),
        8 => run_lanes::<8>(instructions, memory),
        _ => unreachable!("no instruction set has {lanes} lanes"),
    }
}

struct Memory<'a, 'b> {
    streams: [(&'a mut [u64], usize); STREAMS],
    constants: &'b [u64],
    spills: &'b mut [u64],
}

impl Memory<'_, '_> {
    #[inline(always)]
    fn read<const LANES: usize>(&self, address: Address) -> [u64; LANES] {
        let (words, start) = match address.base {
            Base::Stream(stream) => (&*self.streams[stream].0, self.streams[stream].1),
            Base::Constants => (self.constants, 0),
            Base::Spills => (&*self.spills, 0),
        };
        let vector = &words[start.wrapping_add_signed(address.offset * LANES as isize)..][..LANES];
        from_fn(|lane| vector[lane])
    }

    #[inline(always)]
    fn write<const LANES: usize>(&mut self, address: Address, vector: [u64; LANES]) {
        let (words, start) = match address.base {
            Base::Stream(stream) => {
                let (words, start) = &mut self.streams[stream];
                (&mut **words, *start)
            }
            _ => (&mut *self.spills, 0),
        };
        let first = start.wrapping_add_signed(address.offset * LANES as isize);
        words[first..][..LANES].copy_from_slice(&vector);
    }
}

fn run_lanes<const LANES: usize>(instructions: &[Instruction], mut memory: Memory) {
    let mut registers = [[0; LANES]; 32];
    // For each depth, the turns left and where a turn starts.
    let mut loops = [(0, 0); DEPTH];
    let mut next = 0;
    while let Some(instruction) = instructions.get(next) {
        next += 1;
        let register = |register: u8| registers[register as usize];
        let read = |source| match source {
            Source::Register(index) => register(index),
            Source::Memory(address) => memory.read(address),
        };
        match *instruction {
            Instruction::Copy { to, from } => registers[to as usize] = read(from),
            Instruction::Store { to, from } => memory.write(to, register(from)),
            Instruction::Unary { operation, to, from } => {
                registers[to as usize] = unary(operation, register(from));
            }
            Instruction::Binary { operation, to, left, right } => {
                registers[to as usize] = binary(operation, register(left), read(right));
            }
            Instruction::Ternary { table, to, second, third } => {
                let inputs = [register(to), register(second), read(third)];
                let lane = |lane: usize| gate::evaluate(table, inputs.map(|input| input[lane]));
                registers[to as usize] = from_fn(lane);
            }
            Instruction::Advance(vectors) => {
                for ((_, start), vectors) in memory.streams.iter_mut().zip(vectors) {
                    *start = start.wrapping_add_signed(vectors * LANES as isize);
                }
            }
            Instruction::Repeat { depth, times } => loops[depth] = (times, next),
            Instruction::EndRepeat { depth } => {
                loops[depth].0 -= 1;
                if loops[depth].0 > 0 {
                    next = loops[depth].1;
                }
            }
        }
    }
}

#[inline(always)]
fn unary<const LANES: usize>(operation: Unary, vector: [u64; LANES]) -> [u64; LANES] {
    match operation {
        Unary::ShiftUp(by) => vector.map(|lane| lane << by),
        Unary::ShiftDown(by) => vector.map(|lane| lane >> by),
        Unary::RotateLanes(by) => from_fn(|lane| vector[(lane + LANES - by as usize) % LANES]),
    }
}

#[inline(always)]
fn binary<const LANES: usize>(
    operation: Binary,
    left: [u64; LANES],
    right: [u64; LANES],
) -> [u64; LANES] {
    match operation {
        Binary::And => from_fn(|lane| left[lane] & right[lane]),
        Binary::AndNot => from_fn(|lane| !left[lane] & right[lane]),
        Binary::Or => from_fn(|lane| left[lane] | right[lane]),
        Binary::Xor => from_fn(|lane| left[lane] ^ right[lane]),
        Binary::ShiftUp => from_fn(|lane| left[lane].unbounded_shl(right[lane] as u32)),
        Binary::ShiftDown => from_fn(|lane| left[lane].unbounded_shr(right[lane] as u32)),
        Binary::Zip { high, whole_lanes } => from_fn(|lane| {
            let pair = [left, right].map(|vector| vector[lane & !1 | usize::from(high)]);
            let half = |word: u64| word >> (32 * (lane & 1)) & 0xffff_ffff;
            if whole_lanes { pair[lane & 1] } else { half(pair[0]) | half(pair[1]) << 32 }
        }),
    }
}
