//! A small compiler for vector logic.
//!
//! A rule is known only at run time, and interpreting its gates is many times slower than
//! running them. So a kernel describes its work as [`Block`]s and loops, once for every
//! instruction set, and gets a [`Routine`] of machine code.

mod allocate;
mod block;
mod executable;
mod interpret;
mod neon;
mod program;
#[cfg(test)]
mod tests;
#[cfg(feature = "gpu")]
mod wgsl;
mod x86;

use std::ops::Range;

pub(crate) use block::{Base, Binary, Block, Node, STREAMS};
use executable::Executable;
use program::{DEPTH, Instruction, Program};

use super::{Instructions, Vectors};

/// One part of a routine.
#[derive(Clone)]
pub(crate) enum Step {
    Block(Block),
    /// Runs `body` some times, moving each stream by some vectors after each turn.
    /// Afterwards the streams are back where they were.
    Repeat {
        times: usize,
        stride: [isize; STREAMS],
        body: Vec<Step>,
    },
}

/// Steps, compiled for one instruction set.
pub(crate) struct Routine {
    lanes: usize,
    /// The words that it touches in each stream, from where the stream starts.
    reach: [Range<isize>; STREAMS],
    constants: Vectors,
    spill_words: usize,
    code: Code,
}

enum Code {
    Machine(Executable),
    Interpreted(Vec<Instruction>),
}

/// Where a running routine keeps what its registers cannot. One serves all of a thread's routines.
#[derive(Clone, Default)]
pub(crate) struct Spills(Vectors);

impl Routine {
    /// Code for an instruction set that this processor lacks is interpreted, so any can be tested.
    pub(crate) fn compile(instructions: Instructions, steps: &[Step]) -> Self {
        let mut program = Program::default();
        append(steps, instructions, 0, &mut program);
        let lanes = instructions.lanes();
        let reach = std::array::from_fn(|stream| {
            let vectors = reach(steps, stream).unwrap_or(0..0);
            vectors.start * lanes as isize..vectors.end * lanes as isize
        });
        let mut constants = Vectors::zeroed(program.constants.len());
        constants.copy_from_slice(&program.constants);
        let machine_code = match instructions {
            Instructions::Portable => None,
            _ if !instructions.is_available() => None,
            Instructions::Neon => Some(neon::encode(&program.instructions)),
            _ => Some(x86::encode(&program.instructions, instructions)),
        };
        // A system may forbid generated code.
        let code = match machine_code.and_then(|bytes| Executable::new(&bytes).ok()) {
            Some(executable) => Code::Machine(executable),
            None => Code::Interpreted(program.instructions),
        };
        Self { lanes, reach, constants, spill_words: program.spills * lanes, code }
    }

    /// Runs on some streams, each a slice and the vector in it that offsets count from.
    ///
    /// It panics if the routine would reach outside a slice.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn run<const N: usize>(
        &self,
        streams: [(&mut [u64], usize); N],
        spills: &mut Spills,
    ) {
        if spills.0.len() < self.spill_words {
            spills.0 = Vectors::zeroed(self.spill_words);
        }
        let mut all: [(&mut [u64], usize); STREAMS] = Default::default();
        for (place, (words, start)) in all.iter_mut().zip(streams) {
            *place = (words, start.checked_mul(self.lanes).expect("a start inside the slice"));
        }
        for ((words, start), reach) in all.iter().zip(&self.reach) {
            let inside =
                |offset| start.checked_add_signed(offset).is_some_and(|i| i <= words.len());
            assert!(inside(reach.start) && inside(reach.end), "a routine reaches past its slice");
        }
        match &self.code {
            Code::Machine(executable) => {
                let starts = std::array::from_fn(|stream| {
                    all[stream].0.as_mut_ptr().wrapping_add(all[stream].1)
                });
                // SAFETY: the code was encoded for this processor. It touches only the words in
                // `reach`, which were just checked, its own constants, and `spill_words` words.
                unsafe { executable.call(starts, self.constants.as_ptr(), spills.0.as_mut_ptr()) }
            }
            Code::Interpreted(instructions) => {
                interpret::run(instructions, self.lanes, all, &self.constants, &mut spills.0);
            }
        }
    }
}

fn append(steps: &[Step], instructions: Instructions, depth: usize, program: &mut Program) {
    for step in steps {
        match step {
            Step::Block(block) => allocate::append(block, instructions.registers(), program),
            Step::Repeat { times: 0, .. } => {}
            Step::Repeat { times: 1, body, .. } => append(body, instructions, depth, program),
            &Step::Repeat { times, stride, ref body } => {
                assert!(depth < DEPTH, "loops are nested too deep");
                let turns = times.try_into().expect("a loop of under 2^32 turns");
                program.push(Instruction::Repeat { depth, times: turns });
                append(body, instructions, depth + 1, program);
                program.push(Instruction::Advance(stride));
                program.push(Instruction::EndRepeat { depth });
                program.push(Instruction::Advance(stride.map(|stride| -stride * times as isize)));
            }
        }
    }
}

/// The vectors of a stream that some steps touch.
fn reach(steps: &[Step], stream: usize) -> Option<Range<isize>> {
    let union =
        |one: Range<isize>, other: Range<isize>| one.start.min(other.start)..one.end.max(other.end);
    let of_step = |step: &Step| match step {
        Step::Block(block) => {
            let loads = block.nodes.iter().filter_map(|node| match node {
                &Node::Load(address) => Some(address),
                _ => None,
            });
            let addresses = loads.chain(block.stores().map(|(address, _)| address));
            let in_stream = addresses.filter(|address| address.base == Base::Stream(stream));
            in_stream.map(|address| address.offset..address.offset + 1).reduce(union)
        }
        Step::Repeat { times, stride, body } => {
            let (first, last_turn) = (reach(body, stream)?, times.checked_sub(1)?);
            let moved = stride[stream] * last_turn as isize;
            Some(union(first.start + moved..first.end + moved, first))
        }
    };
    steps.iter().filter_map(of_step).reduce(union)
}
