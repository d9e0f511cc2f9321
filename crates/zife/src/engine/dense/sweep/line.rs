//! The routines that sweep one line of a folded board.
//!
//! While a line is swept, the lines beside it do not change, and a cell's only unknown is the new
//! state of the cell before it. So a cell becomes `base ^ (follows & before)`, with `base` and
//! `follows` known, and each segment can be swept at once on the guess that the cell before it is
//! dead. Where that was wrong, cells flip from the segment's start for as long as they follow.
//! Such runs are mostly short, so the quick routine mends only short ones, and says if it has to
//! leave the rest to the thorough one.

use std::array::from_fn;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Direction;
use super::states::ExtraStates;
use crate::engine::dense::layout::Layout;
use crate::engine::dense::seams::{self, Seam, constant, renumber};
use crate::engine::dense::writer::{Writer, unroll};
use crate::kernel::{Around, Block, Circuit, Place, Routine, Spills, Truth, Vectors, Wire};
use crate::rule::Table;

/// The quick routine mends runs of up to this many cells.
const SHORT_RUN: usize = 12;
const UNROLL: usize = 8;

/// The stream of notes, and its vectors.
const NOTES: usize = 1;
/// The segments with a run too long for the quick routine.
const TOO_LONG: isize = 0;
/// Each segment's last cell, as guessed.
const GUESSED_END: isize = 1;
/// The cells that the quick routine took to be before each segment.
const MENDED: isize = 2;
/// On a torus, the last cell's true `base` and `follows`.
const LAST_BASE: isize = 3;
const LAST_FOLLOWS: isize = 4;
/// What a loop passes from one turn to the next.
const CARRIED: isize = 5;
/// The stream of each cell's `follows`, in the order of the sweep.
const FOLLOWS: usize = 2;

/// One thread's working space.
#[derive(Clone)]
pub(super) struct Scratch {
    notes: Vectors,
    follows: Vectors,
    pub(super) spills: Spills,
}

impl Scratch {
    pub(super) fn new(layout: &Layout) -> Self {
        let [notes, follows] = [CARRIED as usize + 1, layout.along.length]
            .map(|vectors| Vectors::zeroed(vectors * layout.lanes()));
        Self { notes, follows, spills: Spills::default() }
    }
}

pub(super) struct LineKernel {
    line: Line,
    quick: Routine,
    thorough: OnceLock<Routine>,
    states: Option<Routine>,
}

/// One line, in the order of its sweep.
struct Line {
    layout: Layout,
    direction: Direction,
    /// `base` and `follows`, with the cell before in the north.
    circuit: Arc<Circuit>,
    extra: Option<ExtraStates>,
    /// The seams that fill a torus's margin, and then those that fill the ghosts.
    ends: Vec<Seam>,
    /// On a torus, the first and last cells: each an index and a segment.
    end_cells: Option<[(usize, usize); 2]>,
    /// The margin or wall cells, which keep their state: each an index and a segment.
    fixed: Vec<(usize, usize)>,
}

impl LineKernel {
    /// In `table`, rows are positions and columns are lines. A torus has a margin along.
    pub(super) fn new(
        layout: &Layout,
        table: &Table,
        extra: Option<ExtraStates>,
        direction: Direction,
    ) -> Self {
        let line = Line::new(layout, table, extra, direction);
        let quick = Writer::compile(layout.instructions, |writer| line.write_quick(writer));
        let states = line
            .extra
            .as_ref()
            .map(|extra| Writer::compile(layout.instructions, |writer| extra.write_states(writer)));
        Self { line, quick, thorough: OnceLock::new(), states }
    }

    /// Sweeps the line that starts at vector `start`.
    #[inline]
    pub(super) fn sweep(&self, words: &mut [u64], start: usize, scratch: &mut Scratch) {
        let Scratch { notes, follows, spills } = scratch;
        let (notes, follows) = (&mut notes[..], &mut follows[..]);
        self.quick.run([(words, start), (notes, 0), (follows, 0)], spills);
        if notes[..self.line.layout.lanes()].iter().fold(0, |any, lane| any | lane) != 0 {
            let write = |writer: &mut Writer| self.line.write_thorough(writer);
            let compile = || Writer::compile(self.line.layout.instructions, write);
            self.thorough
                .get_or_init(compile)
                .run([(words, start), (notes, 0), (follows, 0)], spills);
        }
        if let Some(states) = &self.states {
            states.run([(words, start)], spills);
        }
    }

    /// A routine that brings all that follows from one line's states up to date.
    pub(super) fn refresher(&self) -> Routine {
        let Line { layout, extra, ends, .. } = &self.line;
        Writer::compile(layout.instructions, |writer| {
            extra.iter().for_each(|extra| extra.write_alive(writer));
            seams::fill_ends(&mut writer.block, layout, ends, 0, layout.planes);
        })
    }
}

impl Line {
    fn new(
        layout: &Layout,
        table: &Table,
        extra: Option<ExtraStates>,
        direction: Direction,
    ) -> Self {
        let (along, forward) = (layout.along, direction == Direction::Forward);
        let table = table.rearranged(|row, column| (if forward { row } else { 2 - row }, column));
        let before = 1 << 7;
        let base = Truth::from_fn(|index| table.lives(index & !before));
        let follows = base ^ Truth::from_fn(|index| table.lives(index | before));
        let circuit = Circuit::new(&[base, follows], layout.instructions.gates());

        let (cells, wraps) = (along.cells as isize, along.margin > 0);
        let locate = |cell| {
            let (segment, position) = along.locate(cell);
            (if forward { position } else { along.length - 1 - position }, segment)
        };
        let end_cells =
            wraps.then(|| if forward { [0, cells - 1] } else { [cells - 1, 0] }.map(locate));
        let joins = [(0, cells), (cells - 1, -1)].into_iter().filter(|_| wraps);
        let joins = joins.map(|(from, to)| Seam::between_cells(layout, from, to));
        let ends = joins.chain(seams::along(layout, false)).collect();
        let outside = if wraps { vec![-1, cells] } else { vec![cells] };
        let fixed = outside
            .into_iter()
            .map(locate)
            .filter(|&(_, segment)| segment < along.segments)
            .collect();
        Self { layout: layout.clone(), direction, circuit, extra, ends, end_cells, fixed }
    }

    fn length(&self) -> usize {
        self.layout.along.length
    }

    /// The position of an index in the order of the sweep, or the other way round.
    fn position(&self, index: isize) -> isize {
        if self.direction == Direction::Forward {
            index
        } else {
            self.length() as isize - 1 - index
        }
    }

    /// Where the live cells are, in the last plane, at an index of this line or one beside it.
    fn offset(&self, line: isize, index: isize) -> isize {
        self.layout.offset(line, self.position(index)) + self.layout.planes as isize - 1
    }

    fn stride(&self) -> [isize; 3] {
        [self.layout.offset(0, self.direction.sign()), 0, 1]
    }

    fn around(&self, block: &mut Block, index: usize) -> Around {
        let offset = |row, column| self.offset(column as isize - 1, (index + row) as isize - 1);
        from_fn(|row| from_fn(|column| block.load(0, offset(row, column))))
    }

    fn base_and_follows(&self, block: &mut Block, index: usize, around: Around) -> (Wire, Wire) {
        let outputs = self.circuit.apply(block, around, Place { row: index, column: 0 });
        let (mut base, mut follows) = (outputs[0], outputs[1]);
        if let Some(extra) = &self.extra {
            let may_live = extra.may_live(block, self.position(index as isize));
            (base, follows) = (block.and(base, may_live), block.and(follows, may_live));
        }
        for &(_, segment) in self.fixed.iter().filter(|fixed| fixed.0 == index) {
            let fixed = self.segments(block, segment..segment + 1);
            (base, follows) = (block.select(fixed, around[1][1], base), block.and(follows, !fixed));
        }
        (base, follows)
    }

    fn segments(&self, block: &mut Block, segments: Range<usize>) -> Wire {
        constant(block, self.layout.mask(segments, 0..1))
    }

    /// Gives each segment the bit of the one that is `distance` earlier in the sweep.
    fn pass_on(&self, block: &mut Block, value: Wire, distance: usize) -> Wire {
        let used = self.segments(block, 0..self.layout.along.segments);
        // Unused segments hold junk, and a backward sweep would meet them first.
        let value =
            if self.direction == Direction::Forward { value } else { block.and(value, used) };
        renumber(block, value, self.direction.sign() * distance as isize)
    }

    /// The cell before each segment, right wherever a run covers fewer than `reach` segments,
    /// and the segments for which it may be wrong. `whole` marks those that follow throughout.
    fn scan(
        &self,
        block: &mut Block,
        mut end: Wire,
        mut whole: Wire,
        reach: usize,
    ) -> (Wire, Wire) {
        for distance in (0..).map(|step| 1 << step).take_while(|&distance| distance < reach) {
            let [earlier_end, earlier_whole] =
                [end, whole].map(|bits| self.pass_on(block, bits, distance));
            end = follow(block, end, whole, earlier_end);
            whole = block.and(whole, earlier_whole);
        }
        (self.pass_on(block, end, 1), whole)
    }

    /// The segments whose first `count` cells all follow. With `mends`, those cells that follow
    /// from the start are flipped in the segments noted as [`MENDED`].
    fn runs(&self, writer: &mut Writer, count: usize, mends: bool) -> Wire {
        writer.block.store(NOTES, CARRIED, Wire::ONES);
        writer.each(0..count, UNROLL, self.stride(), |block, index| {
            let (so_far, follows) =
                (block.load(NOTES, CARRIED), block.load(FOLLOWS, index as isize));
            let run = block.and(so_far, follows);
            block.store(NOTES, CARRIED, run);
            if mends {
                let offset = self.offset(0, index as isize);
                let (cell, before) = (block.load(0, offset), block.load(NOTES, MENDED));
                let mended = follow(block, cell, run, before);
                block.store(0, offset, mended);
            }
        });
        writer.block.load(NOTES, CARRIED)
    }

    fn write_quick(&self, writer: &mut Writer) {
        self.write_first_cell(&mut writer.block);
        self.write_guess(writer);
        let head = self.length().min(SHORT_RUN);
        let (end, whole) = (writer.block.load(NOTES, GUESSED_END), self.runs(writer, head, false));
        let block = &mut writer.block;
        let (before, too_long) = self.scan(block, end, whole, SHORT_RUN.div_ceil(head));
        let used = self.segments(block, 0..self.layout.along.segments);
        let too_long = block.and(too_long, used);
        block.store(NOTES, TOO_LONG, too_long);
        block.store(NOTES, MENDED, before);
        self.runs(writer, head, true);
        self.write_last_cell(&mut writer.block);
    }

    fn write_thorough(&self, writer: &mut Writer) {
        // Flipping again undoes the quick mend.
        self.runs(writer, self.length().min(SHORT_RUN), true);
        let whole = self.runs(writer, self.length(), false);
        let end = writer.block.load(NOTES, GUESSED_END);
        let (before, _) = self.scan(&mut writer.block, end, whole, self.layout.along.segments);
        writer.block.store(NOTES, MENDED, before);
        self.runs(writer, self.length(), true);
        self.write_last_cell(&mut writer.block);
    }

    /// Sweeps every segment as if the cell before it were dead.
    fn write_guess(&self, writer: &mut Writer) {
        let guess = |block: &mut Block, index: usize| {
            let around = self.around(block, index);
            let (base, follows) = self.base_and_follows(block, index, around);
            let before = block.load(NOTES, GUESSED_END);
            let cell = follow(block, base, follows, before);
            block.store(0, self.offset(0, index as isize), cell);
            block.store(FOLLOWS, index as isize, follows);
            block.store(NOTES, GUESSED_END, cell);
        };
        writer.block.store(NOTES, GUESSED_END, Wire::ZERO);
        let unroll = unroll(self.circuit.gates()).min(UNROLL);
        let mut next = 0;
        for fixed in self.fixed.iter().map(|&(index, _)| index).collect::<BTreeSet<_>>() {
            writer.each(next..fixed, unroll, self.stride(), guess);
            guess(&mut writer.block, fixed);
            next = fixed + 1;
        }
        writer.each(next..self.length(), unroll, self.stride(), guess);
    }

    /// On a torus the last cell sees the new first one, which itself waits for nothing. No cell
    /// follows the last, so the sweep need not wait for this: it is noted, and put right later.
    fn write_first_cell(&self, block: &mut Block) {
        let Some([(first, first_segment), (last, last_segment)]) = self.end_cells else { return };
        let around = self.around(block, first);
        let (base, follows) = self.base_and_follows(block, first, around);
        let cell = follow(block, base, follows, around[0][1]);
        let mut around = self.around(block, last);
        around[2][1] = renumber(block, cell, last_segment as isize - first_segment as isize);
        let (base, follows) = self.base_and_follows(block, last, around);
        block.store(NOTES, LAST_BASE, base);
        block.store(NOTES, LAST_FOLLOWS, follows);
    }

    fn write_last_cell(&self, block: &mut Block) {
        if let Some([_, (last, segment)]) = self.end_cells {
            let offset = self.offset(0, last as isize);
            let before = match last {
                0 => block.load(NOTES, MENDED),
                _ => block.load(0, self.offset(0, last as isize - 1)),
            };
            let [base, follows] = [LAST_BASE, LAST_FOLLOWS].map(|note| block.load(NOTES, note));
            let (cell, others) = (follow(block, base, follows, before), block.load(0, offset));
            let only_last = self.segments(block, segment..segment + 1);
            let cells = block.select(only_last, cell, others);
            block.store(0, offset, cells);
        }
        seams::fill_ends(block, &self.layout, &self.ends, self.layout.planes as isize - 1, 1);
    }
}

fn follow(block: &mut Block, base: Wire, follows: Wire, before: Wire) -> Wire {
    block.gate([base, follows, before], |base, follows, before| base ^ follows & before)
}
