//! Timing that shrugs off a busy machine.

use std::time::{Duration, Instant};

use anyhow::Result;

/// Short work is repeated for this long.
const PATIENCE: Duration = Duration::from_millis(700);

/// The least of the seconds that `attempt` reports, over at least two attempts.
pub fn best(mut attempt: impl FnMut() -> Result<f64>) -> Result<f64> {
    let start = Instant::now();
    let mut best = attempt()?.min(attempt()?);
    while start.elapsed() < PATIENCE {
        best = best.min(attempt()?);
    }
    Ok(best)
}

/// The seconds that some work takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}
