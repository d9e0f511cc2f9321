//! Ghosts: copies, just past the end of a segment, of the cells that come next on the grid.

use std::ops::Range;

use super::layout::{Axis, Layout, Mask};
use super::writer::Writer;
use crate::kernel::{Block, Wire};

/// A copy from one index of an axis to another, and from some segments to others.
#[derive(Clone, Copy)]
pub(super) struct Seam {
    /// `None` for dead cells.
    pub(super) from: Option<isize>,
    pub(super) to: isize,
    /// How far the segments' numbers move.
    by: isize,
    /// The segments that receive.
    into: Mask,
    /// Whether the others keep their cells; if not, they are cleared.
    keeps: bool,
}

impl Seam {
    /// Makes the copy between two vectors, each a stream and an offset.
    pub(super) fn apply(&self, block: &mut Block, from: (usize, isize), to: (usize, isize)) {
        let copied = if self.from.is_some() { block.load(from.0, from.1) } else { Wire::ZERO };
        let (copied, into) = (renumber(block, copied, self.by), constant(block, self.into));
        let kept = if self.keeps { block.load(to.0, to.1) } else { Wire::ZERO };
        let result = block.select(into, copied, kept);
        block.store(to.0, to.1, result);
    }

    /// Makes the copy between two positions of the line that starts at offset `line`.
    pub(super) fn apply_in_line(
        &self,
        block: &mut Block,
        layout: &Layout,
        line: isize,
        plane: usize,
    ) {
        let at = |position| (0, line + layout.offset(0, position) + plane as isize);
        self.apply(block, at(self.from.unwrap_or(0)), at(self.to));
    }

    /// A copy of one cell of a line to another, on a board with one segment across.
    pub(super) fn between_cells(layout: &Layout, from: isize, to: isize) -> Self {
        let ((source, from), (target, to)) = (layout.along.locate(from), layout.along.locate(to));
        let (by, into) = (target as isize - source as isize, layout.mask(target..target + 1, 0..1));
        Self { from: Some(from as isize), to: to as isize, by, into, keeps: true }
    }
}

pub(super) fn constant(block: &mut Block, mask: Mask) -> Wire {
    block.constant(mask[..block.lanes()].to_vec())
}

/// Moves every segment's bit to the segment whose number is higher `by`.
pub(super) fn renumber(block: &mut Block, value: Wire, by: isize) -> Wire {
    let lanes = block.lanes() as isize;
    let bits = |lane: isize| ((lane - by).rem_euclid(lanes) + by).div_euclid(lanes) as i32;
    let rotated = block.rotate_lanes(value, by);
    block.shift_each(rotated, &(0..lanes).map(bits).collect::<Vec<_>>())
}

/// The seams, in order, that fill the ghosts next to an axis's segments.
///
/// Deeper ghosts are filled by the same seams, in turn, each time one index farther from the seam.
fn seams(axis: &Axis, wraps: bool, mask: impl Fn(Range<usize>) -> Mask) -> [Seam; 4] {
    let (length, used, last) =
        (axis.length as isize, axis.last_length() as isize, axis.segments - 1);
    let seam = |from, to, by: isize, into, keeps| Seam {
        from,
        to,
        by: by * axis.pitch as isize,
        into: mask(into),
        keeps,
    };
    [
        seam(Some(length - 1), -1, 1, 1..last + 1, false),
        seam(wraps.then_some(used - 1), -1, -(last as isize), 0..1, true),
        seam(wraps.then_some(0), used, last as isize, last..last + 1, used < length),
        seam(Some(0), length, -1, 0..last, true),
    ]
}

/// The seams between the ends of a line.
pub(super) fn along(layout: &Layout, wraps: bool) -> Vec<Seam> {
    let [before, first, last, after] =
        seams(&layout.along, wraps, |along| layout.mask(along, 0..layout.across.segments));
    // `before` has cleared what `first` would.
    [Some(before), wraps.then_some(first), Some(last), Some(after)].into_iter().flatten().collect()
}

/// The seams between the first and last lines.
pub(super) fn across(layout: &Layout, wraps: bool) -> [Seam; 4] {
    seams(&layout.across, wraps, |across| layout.mask(0..layout.along.segments, across))
}

/// On a box, the seams that clear the lines just outside it and touch nothing else.
pub(super) fn walls(across: &[Seam]) -> Vec<Seam> {
    let clears = across.iter().filter(|seam| seam.from.is_none());
    clears.map(|&seam| Seam { keeps: true, ..seam }).collect()
}

/// Fills the ghosts of the line that starts at offset `line`.
pub(super) fn fill_ends(
    block: &mut Block,
    layout: &Layout,
    seams: &[Seam],
    line: isize,
    planes: usize,
) {
    for plane in 0..planes {
        seams.iter().for_each(|seam| seam.apply_in_line(block, layout, line, plane));
    }
}

/// Applies seams to whole lines. `line` gives the stream and offset for a seam's `from` or `to`.
pub(super) fn fill_lines(
    writer: &mut Writer,
    layout: &Layout,
    seams: &[Seam],
    line: impl Fn(&Seam) -> [(usize, isize); 2],
) {
    let first = layout.offset(0, -1);
    writer.each(0..layout.stride(), 8, [1, 1, 0], |block, vector| {
        for seam in seams {
            let [from, to] =
                line(seam).map(|(stream, start)| (stream, start + first + vector as isize));
            seam.apply(block, from, to);
        }
    });
}
