//! The base case: the middle of 64×64 cells, up to 16 generations on.
//!
//! Each lane of a vector holds a row of a different square. A generation spoils one more cell
//! all round the edge, so it has two rows fewer to work on than the one before.

use super::store::{Quarters, Store};
use crate::Instructions;
use crate::kernel::{Block, Logic, Place, Planes, Routine, Spills, Step, Vectors};
use crate::rule::{States, Table};

/// The most generations that leave the middle 32×32 cells exact.
pub(super) const GENERATIONS: usize = 16;

/// The stream of leaves, as they are stored: a word is two rows.
const LEAVES: usize = 0;
/// The stream of the square's rows, with the planes of each together.
const ROWS: usize = 1;

/// The rows in one turn of a loop. Each turn repeats some work for the two rows around them.
const TURN: usize = 8;

/// Advances squares of four leaves.
pub(super) struct Base {
    instructions: Instructions,
    planes: usize,
    /// For even and odd generations.
    logic: [Logic; 2],
    /// By the number of generations and the parity of the first. Each is compiled when needed.
    routines: [[Option<Routine>; 2]; GENERATIONS + 1],
    leaves: Vectors,
    rows: Vectors,
    spills: Spills,
}

impl Base {
    pub(super) fn new(
        tables: [Table; 2],
        states: States,
        planes: usize,
        instructions: Instructions,
    ) -> Self {
        let square = || Vectors::zeroed(64 * planes * instructions.lanes());
        Self {
            instructions,
            planes,
            logic: tables.map(|table| Logic::new(&table, states, instructions.gates())),
            routines: Default::default(),
            leaves: square(),
            rows: square(),
            spills: Spills::default(),
        }
    }

    /// Replaces `middles` with the rows of a leaf for each square.
    pub(super) fn advance(
        &mut self,
        store: &Store,
        squares: &[Quarters],
        (generations, parity): (usize, usize),
        middles: &mut Vec<u32>,
    ) {
        if self.routines[generations][parity].is_none() {
            self.routines[generations][parity] = Some(self.compile(generations, parity));
        }
        middles.resize(squares.len() * 32 * self.planes, 0);
        let routine = (generations, parity);
        match self.instructions.lanes() {
            2 => self.run::<2>(store, squares, routine, middles),
            4 => self.run::<4>(store, squares, routine, middles),
            _ => self.run::<8>(store, squares, routine, middles),
        }
    }

    fn run<const LANES: usize>(
        &mut self,
        store: &Store,
        squares: &[Quarters],
        (generations, parity): (usize, usize),
        middles: &mut [u32],
    ) {
        let routine = self.routines[generations][parity].as_ref().expect("it is compiled");
        let words = 16 * self.planes;
        let groups = squares.chunks(LANES).zip(middles.chunks_mut(LANES * 2 * words));
        for (index, (group, middles)) in groups.enumerate() {
            let next = squares.iter().skip(LANES * (index + 1)).take(LANES);
            next.flatten().for_each(|&leaf| store.prefetch_leaf(leaf));

            let vectors = self.leaves.as_chunks_mut::<LANES>().0;
            for (lane, square) in group.iter().enumerate().take(LANES) {
                for (&leaf, vectors) in square.iter().zip(vectors.chunks_exact_mut(words)) {
                    let planes = bytemuck::cast_slice::<u32, [u64; 16]>(store.leaf(leaf));
                    for (plane, vectors) in planes.iter().zip(vectors.as_chunks_mut::<16>().0) {
                        (0..16).for_each(|word| vectors[word][lane] = plane[word]);
                    }
                }
            }
            routine.run([(&mut self.leaves, 0), (&mut self.rows, 0)], &mut self.spills);
            let vectors = self.leaves.as_chunks::<LANES>().0;
            for (lane, middle) in middles.chunks_exact_mut(2 * words).enumerate().take(LANES) {
                let planes = middle.as_chunks_mut::<32>().0;
                for (plane, vectors) in planes.iter_mut().zip(vectors.as_chunks::<16>().0) {
                    *plane = bytemuck::cast(vectors.map(|vector| vector[lane]));
                }
            }
        }
    }

    /// A routine that reads four leaves and writes the middle over the first.
    fn compile(&self, generations: usize, parity: usize) -> Routine {
        let planes = self.planes as isize;
        let by_word =
            |block| Step::Repeat { times: 16, stride: [1, 2 * planes, 0], body: vec![block] };
        let top = GENERATIONS - generations;
        let mut steps = vec![by_word(self.unpack())];
        for done in 0..generations {
            let (logic, rows) = (&self.logic[(parity + done) % 2], 30 + 2 * (generations - done));
            let body = vec![self.generation(logic, top, TURN)];
            steps.push(Step::Repeat {
                times: rows / TURN,
                stride: [0, TURN as isize * planes, 0],
                body,
            });
            steps.push(self.generation(logic, top + rows / TURN * TURN, rows % TURN));
        }
        steps.push(by_word(self.pack(top)));
        Routine::compile(self.instructions, &steps)
    }

    fn row(&self, row: usize, plane: usize) -> isize {
        (row * self.planes + plane) as isize
    }

    fn word(&self, quarter: usize, plane: usize) -> isize {
        16 * (quarter * self.planes + plane) as isize
    }

    /// Turns a word of each leaf into two rows of each half of the square.
    fn unpack(&self) -> Step {
        let mut block = Block::new(self.instructions);
        let low = block.constant(vec![u32::MAX.into(); block.lanes()]);
        for plane in 0..self.planes {
            for half in 0..2 {
                let [west, east] =
                    [0, 1].map(|side| block.load(LEAVES, self.word(2 * half + side, plane)));
                let (west_second, east_first) = (block.shift(west, -32), block.shift(east, 32));
                let rows =
                    [block.select(low, west, east_first), block.select(low, west_second, east)];
                for (row, cells) in (32 * half..).zip(rows) {
                    block.store(ROWS, self.row(row, plane), cells);
                }
            }
        }
        Step::Block(block)
    }

    /// Advances `rows` rows below row `top`, and moves them up by one, so that none is lost.
    fn generation(&self, logic: &Logic, top: usize, rows: usize) -> Step {
        let mut block = Block::new(self.instructions);
        let mut read = |row: usize| -> [Planes; 3] {
            let cells: Planes =
                (0..self.planes).map(|plane| block.load(ROWS, self.row(row, plane))).collect();
            [1, 0, -1].map(|by| cells.iter().map(|&plane| block.shift(plane, by)).collect())
        };
        let old: Vec<_> = (top..top + rows + 2).map(&mut read).collect();
        for row in 0..rows {
            let around = [0, 1, 2].map(|down| old[row + down].each_ref().map(Vec::as_slice));
            let next = logic.next(&mut block, around, Place { row, column: 0 });
            for (plane, cells) in next.into_iter().enumerate() {
                block.store(ROWS, self.row(top + row, plane), cells);
            }
        }
        Step::Block(block)
    }

    /// Turns the middles of two rows, from row `top` on, into a word of a leaf.
    fn pack(&self, top: usize) -> Step {
        let mut block = Block::new(self.instructions);
        let low = block.constant(vec![u32::MAX.into(); block.lanes()]);
        for plane in 0..self.planes {
            let [first, second] = [(0, -16), (1, 16)].map(|(row, by)| {
                let cells = block.load(ROWS, self.row(top + row, plane));
                block.shift(cells, by)
            });
            let word = block.select(low, first, second);
            block.store(LEAVES, self.word(0, plane), word);
        }
        Step::Block(block)
    }
}
