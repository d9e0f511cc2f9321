//! Running a bounded board: in steps short enough to cancel, and past its cycles.

use std::time::{Duration, Instant};

use super::Progress;
use crate::UniverseError;

/// A multiple of the common periods.
pub(super) const PERIODS: u64 = 120;
/// The time between two chances to cancel.
const STEP_TIME: Duration = Duration::from_millis(50);
/// A coarse clock may measure a short step as nothing.
const TICK: Duration = Duration::from_micros(1);

/// A board that can be stepped, saved and compared.
pub(super) trait Paced {
    /// The generations between two looks for a cycle.
    const STRIDE: u64;

    type Saved;

    /// Advances by at least one generation and at most `most`, and returns how many.
    ///
    /// A step that is long even so polls `progress`. After an error, the cells are as they were.
    fn step(&mut self, most: u64, progress: &mut Progress) -> Result<u64, UniverseError>;

    /// The generations that threads work on side by side. Steps are multiples of it if they can be.
    fn grain(&self) -> u64 {
        1
    }

    /// The generations that take about [`STEP_TIME`], as last measured. It starts at 1.
    fn pace(&mut self) -> &mut u64;

    /// A copy of the cells, unless there is no room for it or they need not repeat.
    fn save(&mut self) -> Option<Self::Saved>;

    fn equals(&mut self, saved: &Self::Saved) -> Result<bool, UniverseError>;
}

pub(super) fn advance<B: Paced>(
    board: &mut B,
    progress: &mut Progress,
) -> Result<(), UniverseError> {
    // Few runs that end this soon have cycled, and they are spared the copy.
    run(board, 8 * B::STRIDE, progress)?;
    skip_cycles(board, progress)?;
    while !progress.is_done() {
        run(board, u64::MAX, progress)?;
    }
    Ok(())
}

/// Advances by `generations`, or by what is left if that is less.
fn run(
    board: &mut impl Paced,
    generations: u64,
    progress: &mut Progress,
) -> Result<(), UniverseError> {
    let mut left = generations.min(progress.left_u64());
    while left > 0 {
        let grains = 1.max(*board.pace() / board.grain());
        let (most, start) = (left.min(grains * board.grain()), Instant::now());
        let done = board.step(most, progress)?;
        *board.pace() =
            1.max((done as f64 * STEP_TIME.div_duration_f64(start.elapsed().max(TICK))) as u64);
        left -= done;
        progress.advanced(done)?;
    }
    Ok(())
}

/// Brent's method: compare with a saved board, which is renewed at doubling intervals.
///
/// It stops where a cycle could save less than the copy of the board would cost.
fn skip_cycles<B: Paced>(board: &mut B, progress: &mut Progress) -> Result<(), UniverseError> {
    let mut strides = 1;
    while progress.left_u64() > 8 * B::STRIDE
        && let Some(saved) = board.save()
    {
        for stride in 1..=strides {
            run(board, B::STRIDE, progress)?;
            if progress.is_done() || board.equals(&saved)? {
                let whole_cycles = progress.left() - progress.left() % (stride * B::STRIDE);
                return progress.advanced(whole_cycles);
            }
        }
        strides *= 2;
    }
    Ok(())
}
