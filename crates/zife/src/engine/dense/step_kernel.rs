//! The routines that step a folded board, all cells at once.
//!
//! A step works in place by sliding: each new cell goes where its neighbour one line and one
//! position back was, which nothing needs any more. The next step can run the other way.

use std::array::from_fn;
use std::sync::OnceLock;

use super::layout::Layout;
use super::seams::{self, Seam};
use super::writer::{Writer, unroll};
use crate::kernel::{Block, Logic, Place, Planes, Routine, Wire};

/// Which cells a step updates, and the planes after the state's that say so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Takers {
    All,
    /// Those with a bit in one plane, which the step uses up.
    Masked,
    /// Those that are waiting, while no earlier neighbour is. One plane says who is waiting, and
    /// four say whether the neighbours at [`LATER_HALF`] come earlier.
    InTurn,
}

/// East, south-west, south and south-east. The other four neighbours know about a cell.
const LATER_HALF: [(isize, isize); 4] = [(1, 0), (-1, 1), (0, 1), (1, 1)];

impl Takers {
    pub(super) fn planes(self) -> usize {
        match self {
            Self::All => 0,
            Self::Masked => 1,
            Self::InTurn => 1 + LATER_HALF.len(),
        }
    }
}

/// The way that a step goes through the lines and along them. Cells slide the other way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(super) fn sign(self) -> isize {
        if self == Self::Forward { 1 } else { -1 }
    }
}

pub(super) struct LineSeam {
    pub(super) seam: Seam,
    routine: OnceLock<Routine>,
}

/// Each routine is compiled when it is first used.
pub(super) struct StepKernel {
    layout: Layout,
    logic: Logic,
    takers: Takers,
    along: Vec<Seam>,
    across: [Seam; 4],
    generations: [OnceLock<Routine>; 2],
    pairs: [OnceLock<Routine>; 2],
    pub(super) line_seams: Vec<LineSeam>,
    pub(super) walls: Vec<LineSeam>,
    ends: OnceLock<Routine>,
}

impl StepKernel {
    /// In `logic`, rows are positions and columns are lines.
    pub(super) fn new(layout: &Layout, logic: Logic, takers: Takers, wraps: bool) -> Self {
        let (along, across) = (seams::along(layout, wraps), seams::across(layout, wraps));
        let (generations, pairs, ends) = Default::default();
        let [line_seams, walls] = [across.to_vec(), seams::walls(&across)].map(|seams| {
            seams.into_iter().map(|seam| LineSeam { seam, routine: OnceLock::new() }).collect()
        });
        let layout = layout.clone();
        Self { layout, logic, takers, along, across, generations, pairs, line_seams, walls, ends }
    }

    /// The vectors that cells move by in one step.
    pub(super) fn slide(&self, direction: Direction) -> isize {
        -direction.sign() * self.layout.offset(1, 1)
    }

    /// Steps the line at its stream's start and the next.
    #[inline]
    pub(super) fn pair(&self, direction: Direction) -> &Routine {
        self.compiled(&self.pairs[direction as usize], |writer| {
            self.write_pair(writer, direction, 0)
        })
    }

    /// Steps a whole board of one band.
    #[inline]
    pub(super) fn generation(&self, direction: Direction) -> &Routine {
        self.compiled(&self.generations[direction as usize], |writer| {
            let layout = &self.layout;
            seams::fill_lines(writer, layout, &self.across, |seam| {
                [seam.from.unwrap_or(0), seam.to].map(|line| (0, layout.offset(line, 0)))
            });
            let lines = layout.across.length;
            let first = if direction == Direction::Forward { 0 } else { lines as isize - 2 };
            writer.repeat(lines / 2, [layout.offset(2 * direction.sign(), 0), 0, 0], |writer| {
                self.write_pair(writer, direction, first);
            });
        })
    }

    /// Applies a seam to the line in the first stream, from the line in the second.
    pub(super) fn across<'a>(&self, LineSeam { seam, routine }: &'a LineSeam) -> &'a Routine {
        self.compiled(routine, |writer| {
            seams::fill_lines(writer, &self.layout, &[*seam], |_| [(1, 0), (0, 0)]);
        })
    }

    /// Fills the ghosts at the ends of one line.
    pub(super) fn ends(&self) -> &Routine {
        self.compiled(&self.ends, |writer| {
            seams::fill_ends(&mut writer.block, &self.layout, &self.along, 0, self.layout.planes);
        })
    }

    #[inline]
    fn compiled<'a>(
        &self,
        routine: &'a OnceLock<Routine>,
        write: impl FnOnce(&mut Writer),
    ) -> &'a Routine {
        routine.get_or_init(|| Writer::compile(self.layout.instructions, write))
    }

    fn write_pair(&self, writer: &mut Writer, direction: Direction, first_line: isize) {
        let (layout, slide) = (&self.layout, self.slide(direction));
        let (length, backward) =
            (layout.along.length, usize::from(direction == Direction::Backward));
        let gates = 2 * (self.logic.gates() + 4 * self.takers.planes());
        let unroll = unroll(gates);
        writer.each(
            0..length,
            unroll,
            [layout.offset(0, direction.sign()), 0, 0],
            |block, index| {
                let position = if backward == 1 { length - 1 - index } else { index };
                let offsets =
                    [0, 1].map(|line| layout.offset(first_line + line, position as isize));
                let place = |column| Place { row: index + backward, column };
                let next = [0, 1].map(|line| self.next(block, offsets[line], place(line)));
                for (offset, planes) in offsets.into_iter().zip(next) {
                    (offset + slide..)
                        .zip(planes)
                        .for_each(|(offset, plane)| block.store(0, offset, plane));
                }
            },
        );
        let planes =
            if self.takers == Takers::InTurn { layout.planes } else { layout.state_planes };
        for line in first_line..first_line + 2 {
            let start = layout.offset(line, 0) + slide;
            seams::fill_ends(&mut writer.block, layout, &self.along, start, planes);
        }
    }

    /// The planes that the place at `offset` will have.
    fn next(&self, block: &mut Block, offset: isize, place: Place) -> Planes {
        let (layout, states) = (&self.layout, self.layout.state_planes);
        let cells: [[Planes; 3]; 3] = from_fn(|row| {
            from_fn(|column| {
                let offset = offset + layout.offset(column as isize - 1, row as isize - 1);
                (offset..).take(layout.planes).map(|offset| block.load(0, offset)).collect()
            })
        });
        let (old, extra) = cells[1][1].split_at(states);
        let new = self.logic.next(
            block,
            from_fn(|row| from_fn(|column| &cells[row][column][..states])),
            place,
        );
        let (takes_part, extra) = match self.takers {
            Takers::All => return new,
            Takers::Masked => (extra[0], Vec::new()),
            Takers::InTurn => {
                let mut waits = Wire::ZERO;
                for (plane, (x, y)) in (1..).zip(LATER_HALF) {
                    let (row, column) = layout.swap((x, y));
                    let [ahead, behind] = [1, -1].map(|sign| {
                        &cells[(1 + sign * row) as usize][(1 + sign * column) as usize][states..]
                    });
                    for (waiting, earlier) in
                        [(ahead[0], extra[plane]), (behind[0], !behind[plane])]
                    {
                        waits = block.gate([waits, waiting, earlier], |waits, waiting, earlier| {
                            waits | waiting & earlier
                        });
                    }
                }
                (block.and(extra[0], !waits), [&[block.and(extra[0], waits)], &extra[1..]].concat())
            }
        };
        let states = new.into_iter().zip(old).map(|(new, &old)| block.select(takes_part, new, old));
        states.chain(extra).collect()
    }
}
