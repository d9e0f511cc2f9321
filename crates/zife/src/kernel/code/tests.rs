//! Compiled code against a model of what each operation means.

use super::block::{Address, Unary};
use super::program::Source;
use super::*;
use crate::kernel::gate::{Wire, evaluate};
use crate::splitmix::splitmix;

/// A random block, and what it must leave in `memory`, which holds 16 vectors.
fn random_block(instructions: Instructions, seed: u64, memory: &mut [u64]) -> Block {
    let (lanes, mut block, mut draws) = (instructions.lanes(), Block::new(instructions), 0..);
    let mut draw = |below: usize| splitmix(seed, draws.next().unwrap()) as usize % below;
    let mut values = vec![(Wire::ZERO, vec![0; lanes])];
    for _ in 0..400 {
        let inputs = [(); 3].map(|()| match values[draw(values.len())].clone() {
            (wire, vector) if draw(4) == 0 => (!wire, vector.iter().map(|lane| !lane).collect()),
            plain => plain,
        });
        let (wire, vector) = inputs[0].clone();
        let (offset, by) = (draw(16), draw(131) as i32 - 65);
        let shifted = |lane: u64, by: i32| match by {
            0.. => lane.unbounded_shl(by as u32),
            _ => lane.unbounded_shr(by.unsigned_abs()),
        };
        values.push(match draw(16) {
            0..3 => {
                (block.load(0, offset as isize - 5), memory[offset * lanes..][..lanes].to_vec())
            }
            3 => (block.shift(wire, by), vector.iter().map(|&lane| shifted(lane, by)).collect()),
            4 => {
                let by: Vec<_> = (0..lanes).map(|_| by.signum() * draw(66) as i32).collect();
                let result = vector.iter().zip(&by).map(|(&lane, &by)| shifted(lane, by));
                (block.shift_each(wire, &by), result.collect())
            }
            5 => {
                let mut result = vector;
                result.rotate_right(offset % lanes);
                (block.rotate_lanes(wire, offset as isize), result)
            }
            6 => {
                block.store(0, offset as isize - 5, wire);
                memory[offset * lanes..][..lanes].copy_from_slice(&vector);
                continue;
            }
            _ => {
                let table = draw(256) as u8;
                let lane = |lane| evaluate(table, [0, 1, 2].map(|input| inputs[input].1[lane]));
                let wires = [0, 1, 2].map(|input| inputs[input].0);
                (block.table_gate(table, wires), (0..lanes).map(lane).collect())
            }
        });
    }
    // Every value counts, so that registers run out.
    let (mut wire, mut total) = (block.load(0, -5), memory[..lanes].to_vec());
    for (other, vector) in values.iter().rev() {
        wire = block.xor(wire, *other);
        total.iter_mut().zip(vector).for_each(|(total, lane)| *total ^= lane);
    }
    block.store(0, -5, wire);
    memory[..lanes].copy_from_slice(&total);
    block
}

#[test]
fn random_blocks_compute_what_they_say() {
    for instructions in Instructions::ALL {
        for seed in 0..100 {
            let words = 0..16 * instructions.lanes() as u64;
            let mut memory: Vec<_> = words.map(|word| splitmix(!seed, word)).collect();
            let mut expected = memory.clone();
            let block = random_block(instructions, seed, &mut expected);
            let routine = Routine::compile(instructions, &[Step::Block(block)]);
            routine.run([(&mut memory, 5)], &mut Spills::default());
            assert_eq!(memory, expected, "{instructions}, seed {seed}");
        }
    }
}

#[test]
fn squares_are_transposed() {
    for instructions in Instructions::ALL {
        let mut block = Block::new(instructions);
        let rows = [0, 1, 2, 3].map(|row| block.load(0, row));
        (0..).zip(block.transpose(rows)).for_each(|(row, wire)| block.store(0, row, wire));
        let width = 2 * instructions.lanes();
        let mut memory = vec![0; 2 * width];
        (0..).zip(bytemuck::cast_slice_mut(&mut memory)).for_each(|(i, to): (u32, _)| *to = i);
        let routine = Routine::compile(instructions, &[Step::Block(block)]);
        routine.run([(&mut memory, 0)], &mut Spills::default());
        for (index, &found) in bytemuck::cast_slice::<_, u32>(&memory).iter().enumerate() {
            let (row, column) = (index / width, index % width);
            assert_eq!(found as usize, column % 4 * width + column / 4 * 4 + row, "{instructions}");
        }
    }
}

/// Copies three rows of 4,500 vectors, reversing each, and then the first vector to the end.
fn reverse_rows(instructions: Instructions) -> Routine {
    let copy = |to| {
        let mut block = Block::new(instructions);
        let vector = block.load(0, 0);
        block.store(2, to, vector);
        Step::Block(block)
    };
    let row = Step::Repeat { times: 4500, stride: [1, 0, -1], body: vec![copy(4499)] };
    let rows = Step::Repeat { times: 3, stride: [4500, 0, 4500], body: vec![row] };
    Routine::compile(instructions, &[rows, copy(13_500)])
}

#[test]
fn loops_nest_and_put_their_streams_back() {
    for instructions in Instructions::ALL {
        let lanes = instructions.lanes();
        let mut from: Vec<u64> = (1..=13_500 * lanes as u64).collect();
        let mut to = vec![0; 13_501 * lanes];
        let streams = [(&mut from[..], 0), (&mut [][..], 0), (&mut to[..], 0)];
        reverse_rows(instructions).run(streams, &mut Spills::default());
        let rows = from.chunks(4500 * lanes).flat_map(|row| row.rchunks(lanes));
        assert!(rows.flatten().chain(&from[..lanes]).eq(&to), "{instructions}");
    }
}

#[test]
#[should_panic(expected = "reaches past its slice")]
fn a_short_slice_is_refused() {
    let instructions = Instructions::best();
    let [mut from, mut to] = [(); 2].map(|()| vec![0; 13_500 * instructions.lanes()]);
    let streams = [(&mut from[..], 0), (&mut [][..], 0), (&mut to[..], 0)];
    reverse_rows(instructions).run(streams, &mut Spills::default());
}

/// For processors that cannot run them. The bytes are what the GNU assembler makes.
#[test]
fn avx512_encodings_are_the_assemblers() {
    let at = |base, offset| Address { base, offset };
    let (register, memory) = (Source::Register, |base, offset| Source::Memory(at(base, offset)));
    let binary = |operation, to, left, right| Instruction::Binary { operation, to, left, right };
    let unary = |operation, to, from| Instruction::Unary { operation, to, from };
    let cases = [
        (Instruction::Copy { to: 25, from: register(14) }, "6241fd486fce"),
        (Instruction::Copy { to: 3, from: memory(Base::Stream(0), -128) }, "62f1fd48105f80"),
        (Instruction::Store { to: at(Base::Spills, 128), from: 31 }, "6241fd4811b800200000"),
        (unary(Unary::ShiftUp(5), 17, 9), "62d1f54073f105"),
        (unary(Unary::ShiftDown(63), 9, 26), "6291b54873d23f"),
        (unary(Unary::RotateLanes(3), 12, 20), "6233dd4003e405"),
        (binary(Binary::And, 1, 30, register(18)), "62b18d40dbca"),
        (binary(Binary::AndNot, 16, 8, memory(Base::Stream(1), 1)), "62e1bd48df4601"),
        (binary(Binary::Or, 8, 0, memory(Base::Stream(2), 0)), "6271fd48eb4200"),
        (binary(Binary::Xor, 7, 15, register(31)), "62918548efff"),
        (binary(Binary::ShiftUp, 2, 3, memory(Base::Constants, 2)), "62f2e548475102"),
        (binary(Binary::ShiftDown, 22, 23, register(24)), "6282c54045f0"),
        (
            binary(Binary::Zip { high: false, whole_lanes: false }, 1, 2, register(3)),
            "62f16d4862cb",
        ),
        (binary(Binary::Zip { high: true, whole_lanes: false }, 1, 2, register(3)), "62f16d486acb"),
        (binary(Binary::Zip { high: false, whole_lanes: true }, 1, 2, register(3)), "62f1ed486ccb"),
        (binary(Binary::Zip { high: true, whole_lanes: true }, 1, 2, register(3)), "62f1ed486dcb"),
        (
            Instruction::Ternary { table: 0xe8, to: 19, second: 27, third: register(10) },
            "62c3a54025dae8",
        ),
    ];
    for (instruction, expected) in cases {
        let bytes = x86::encode(&[instruction], Instructions::Avx512);
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hex, format!("{expected}c5f877c3"), "{instruction:?}");
    }
}
