//! The base case: the middle of 32×32 cells, up to 8 generations on.
//!
//! Each half of a vector's lane holds a row of a different square. A generation spoils one more
//! cell all round the edge, so it has two rows fewer to work on than the one before, and what is
//! shifted in from the other half does no harm.

use super::set::place;
use super::store::{LeafPlane, Quarters, Store};
use crate::Instructions;
use crate::kernel::{Block, Logic, Place, Planes, Routine, Spills, Step, Vectors, Wire};
use crate::pages::prefetch;
use crate::rule::{States, Table};

/// The most generations that leave the middle 16×16 cells exact.
pub(super) const GENERATIONS: usize = 8;

/// The stream of leaves, in words as they are stored: eight for each lane, of its two squares.
const LEAVES: usize = 0;
/// The stream of the squares' rows, with the planes of each together.
const ROWS: usize = 1;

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
        let square = || Vectors::zeroed(32 * planes * instructions.lanes());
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

    /// Replaces `middles` with the planes of a leaf for each square.
    pub(super) fn advance(
        &mut self,
        store: &Store,
        squares: &[Quarters],
        (generations, parity): (usize, usize),
        middles: &mut Vec<LeafPlane>,
    ) {
        if self.routines[generations][parity].is_none() {
            self.routines[generations][parity] = Some(self.compile(generations, parity));
        }
        middles.resize(squares.len() * self.planes, [0; 4]);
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
        middles: &mut [LeafPlane],
    ) {
        let routine = self.routines[generations][parity].as_ref().expect("it is compiled");
        let (leaves, planes) = (store.leaves(), self.planes);
        squares.as_flattened().iter().for_each(|&leaf| prefetch(leaves, place(leaf) * planes));
        for (group, middles) in
            squares.chunks(2 * LANES).zip(middles.chunks_mut(2 * LANES * planes))
        {
            for (plane, vectors) in Self::slots::<LANES>(&mut self.leaves).enumerate() {
                for (i, square) in group.iter().enumerate() {
                    for (&leaf, vectors) in square.iter().zip(&mut vectors[i % 2]) {
                        let words = leaves[place(leaf) * planes + plane];
                        (0..4).for_each(|word| vectors[word][i / 2 % LANES] = words[word]);
                    }
                }
            }
            routine.run([(&mut self.leaves, 0), (&mut self.rows, 0)], &mut self.spills);
            for (plane, vectors) in Self::slots::<LANES>(&mut self.leaves).enumerate() {
                for i in 0..group.len() {
                    let (middle, vectors) = (&mut middles[i * planes + plane], &vectors[i % 2][0]);
                    (0..4).for_each(|word| middle[word] = vectors[word][i / 2 % LANES]);
                }
            }
        }
    }

    /// The stream of leaves by plane, half of a lane, quarter, word and lane.
    fn slots<const LANES: usize>(
        words: &mut [u64],
    ) -> impl Iterator<Item = &mut [[[[u64; LANES]; 4]; 4]; 2]> {
        words.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0.as_chunks_mut().0.iter_mut()
    }

    fn slot(plane: usize, half: usize, quarter: usize) -> isize {
        (32 * plane + 16 * half + 4 * quarter) as isize
    }

    fn row(&self, row: usize, plane: usize) -> isize {
        (row * self.planes + plane) as isize
    }

    /// A routine that writes the middle of each square over its first leaf.
    fn compile(&self, generations: usize, parity: usize) -> Routine {
        let stride = [1, self.row(4, 0), 0];
        let by_word = |block| Step::Repeat { times: 4, stride, body: vec![block] };
        let top = GENERATIONS - generations;
        let mut steps = vec![by_word(self.unpack())];
        for done in 0..generations {
            let rows = 14 + 2 * (generations - done);
            steps.push(self.generation(&self.logic[(parity + done) % 2], top, rows));
        }
        steps.push(by_word(self.pack(top)));
        Routine::compile(self.instructions, &steps)
    }

    /// Turns a word of each leaf into four rows, in the north and in the south.
    fn unpack(&self) -> Step {
        let mut block = Block::new(self.instructions);
        for plane in 0..self.planes {
            for (west, top) in [(0, 0), (2, 16)] {
                let words = [0, 1, 2, 3]
                    .map(|i| block.load(LEAVES, Self::slot(plane, i / 2, west + i % 2)));
                for (row, cells) in (top..).zip(transpose(&mut block, words)) {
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

    /// Turns the middles of four rows, from row `top` on, into a word of each square's result.
    fn pack(&self, top: usize) -> Step {
        let mut block = Block::new(self.instructions);
        for plane in 0..self.planes {
            let rows = [0, 1, 2, 3].map(|row| {
                let cells = block.load(ROWS, self.row(top + row, plane));
                block.shift(cells, -8)
            });
            let [first, _, second, _] = transpose(&mut block, rows);
            block.store(LEAVES, Self::slot(plane, 0, 0), first);
            block.store(LEAVES, Self::slot(plane, 1, 0), second);
        }
        Step::Block(block)
    }
}

/// Transposes four lanes of four 16-bit fields.
fn transpose(block: &mut Block, mut words: [Wire; 4]) -> [Wire; 4] {
    let (halves, quarters) = ((32, 0xffff_ffff), (16, 0xffff_0000_ffff));
    for (one, other, (by, low)) in
        [(0, 2, halves), (1, 3, halves), (0, 1, quarters), (2, 3, quarters)]
    {
        let low = block.constant(vec![low; block.lanes()]);
        let (down, up) = (block.shift(words[one], -by), block.shift(words[other], by));
        words[one] = block.select(low, words[one], up);
        words[other] = block.select(low, down, words[other]);
    }
    words
}
