//! Steps a folded board in passes, each of several steps, so that memory is crossed only once.
//!
//! Before a pass, each band gets as many ghost lines above and below as the pass has steps, and
//! then needs nothing from the others. A later step follows two lines behind the one before.

use rayon::prelude::*;

use super::board::{Band, Folded};
use super::layout::Layout;
use super::step_kernel::{Direction, LineSeam, StepKernel};
use crate::engine::threads;
use crate::kernel::Spills;

pub(super) struct Passes {
    kernel: StepKernel,
    /// The most steps in a pass.
    depth: usize,
    /// Where every band's origin is when it has not slid.
    home: usize,
    /// One for each band.
    spills: Vec<Spills>,
}

impl Passes {
    /// The lines that a band needs above and below its own, for ghosts and for sliding.
    pub(super) fn spare_lines(depth: usize) -> usize {
        3 * depth + 1
    }

    pub(super) fn new(kernel: StepKernel, board: &Folded, depth: usize) -> Self {
        let spills = vec![Spills::default(); board.bands.len()];
        Self { kernel, depth, home: board.bands[0].origin, spills }
    }

    pub(super) fn run(&mut self, board: &mut Folded, steps: u64) {
        if !std::mem::replace(&mut board.ghosts_are_fresh, true) {
            for band in &mut board.bands {
                for line in band.lines.clone() {
                    let start = band.start(&board.layout, line as isize);
                    self.kernel.ends().run([(&mut band.words, start)], &mut self.spills[0]);
                }
            }
        }
        match &mut board.bands[..] {
            [band] if self.depth == 1 => (0..steps).for_each(|_| self.whole_step(band)),
            bands => match threads::pool_for(bands.len()) {
                Some(pool) => pool.install(|| self.passes(board, steps, true)),
                None => self.passes(board, steps, false),
            },
        }
    }

    fn direction(&self, band: &Band) -> Direction {
        if band.origin >= self.home { Direction::Forward } else { Direction::Backward }
    }

    /// A board that fits in cache is spared everything but one call.
    fn whole_step(&mut self, band: &mut Band) {
        let direction = self.direction(band);
        self.kernel
            .generation(direction)
            .run([(&mut band.words, band.origin)], &mut self.spills[0]);
        band.origin = band.origin.wrapping_add_signed(self.kernel.slide(direction));
    }

    fn passes(&mut self, board: &mut Folded, mut steps: u64, in_parallel: bool) {
        while steps > 0 {
            let depth = steps.div_ceil(steps.div_ceil(self.depth as u64)) as usize;
            self.fill_ghost_lines(board, depth as isize);
            let (direction, kernel) = (self.direction(&board.bands[0]), &self.kernel);
            let pass = |(band, spills)| pass(kernel, &board.layout, band, direction, depth, spills);
            if in_parallel {
                board.bands.par_iter_mut().zip(&mut self.spills).for_each(pass);
            } else {
                board.bands.iter_mut().zip(&mut self.spills).for_each(pass);
            }
            steps -= depth as u64;
        }
    }

    fn fill_ghost_lines(&mut self, board: &mut Folded, depth: isize) {
        let planes = board.layout.planes;
        for distance in 0..depth {
            for line_seam @ LineSeam { seam, .. } in &self.kernel.line_seams {
                let farther = if seam.to < 0 { -distance } else { distance };
                let (from, to) = (seam.from.unwrap_or(0) + farther, seam.to + farther);
                let [to, from] =
                    two_lines(board, [to, from].map(|line| (board.band_of(line), line)));
                self.kernel
                    .across(line_seam)
                    .run([(to, planes), (from, planes)], &mut self.spills[0]);
            }
        }
        for lower in 1..board.bands.len() {
            let border = board.bands[lower].lines.start as isize;
            for line in border - depth..border + depth {
                let [upper, lower] = two_lines(board, [(lower - 1, line), (lower, line)]);
                if line < border {
                    lower.copy_from_slice(upper)
                } else {
                    upper.copy_from_slice(lower)
                }
            }
        }
    }
}

/// The words of two different lines, each given by its band and number.
fn two_lines(board: &mut Folded, lines: [(usize, isize); 2]) -> [&mut [u64]; 2] {
    let [one, other] = lines.map(|(band, line)| board.bands[band].line_words(&board.layout, line));
    match lines.map(|(band, _)| band) {
        [band, same] if band == same => {
            board.bands[band].words.get_disjoint_mut([one, other]).expect("the lines differ")
        }
        bands => {
            let [first, second] = board.bands.get_disjoint_mut(bands).expect("the bands differ");
            [&mut first.words[one], &mut second.words[other]]
        }
    }
}

fn pass(
    kernel: &StepKernel,
    layout: &Layout,
    band: &mut Band,
    direction: Direction,
    depth: usize,
    spills: &mut Spills,
) {
    let (routine, slide, depth) = (kernel.pair(direction), kernel.slide(direction), depth as isize);
    let (top, bottom) = (band.lines.start as isize, band.lines.end as isize);
    let (line_zero, stride) = (band.origin as isize - layout.offset(top, 0), layout.offset(1, 0));
    let words = &mut band.words[..];
    for front in 0..(bottom - top) / 2 + depth - 1 {
        for step in 0..depth.min(front + 1) {
            // Each step leaves out one more ghost line at each end.
            let (ghosts, done) = (depth - 1 - step, 2 * (front - step));
            let line = match direction {
                Direction::Forward => top - ghosts + done,
                Direction::Backward => bottom + ghosts - done - 2,
            };
            let origin = line_zero + step * slide;
            routine.run([(words, (origin + line * stride) as usize)], spills);
            for wall in &kernel.walls {
                if (line..line + 2).contains(&wall.seam.to) {
                    let start = (origin + slide + wall.seam.to * stride) as usize;
                    kernel.across(wall).run([(words, start)], spills);
                }
            }
        }
    }
    band.origin = band.origin.wrapping_add_signed(depth * slide);
}
