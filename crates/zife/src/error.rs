//! Why a universe cannot be made, changed or advanced.

use num_bigint::{BigInt, BigUint};

use crate::{EngineChoice, Instructions};

/// Why a universe cannot be made, changed or advanced.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UniverseError {
    /// A cell is in a state that the rule lacks.
    #[error("a cell is in state {state}, but the rule has only states 0 to {}", states - 1)]
    State {
        /// The cell's state.
        state: u8,
        /// The rule's number of states.
        states: u16,
    },
    /// A cell lies outside the grid.
    #[error(
        "the pattern reaches {axis} = {place}, outside the grid, which runs from {first} to {last}"
    )]
    OutsideGrid {
        /// `x` or `y`.
        axis: char,
        /// The cell's coordinate.
        place: BigInt,
        /// The grid's lowest coordinate.
        first: i64,
        /// The grid's highest coordinate.
        last: i64,
    },
    /// The order visits every cell, and the grid has no end.
    #[error(
        "only the sync order runs on an unbounded grid; choose a bounded one, such as --grid box or --grid torus"
    )]
    OrderNeedsBounds,
    /// The engine cannot run this rule, grid or order.
    #[error("the {engine} engine cannot run this: {reason}")]
    Engine {
        /// The engine that refused.
        engine: EngineChoice,
        /// What it lacks.
        reason: String,
    },
    /// The processor lacks the instructions that were asked for.
    #[error("this processor has no {0} instructions")]
    Instructions(Instructions),
    /// The cells outgrew the memory limit. The universe stays at the generation reached.
    #[error(
        "out of memory at generation {generation}: the cells need more than the limit of {}; \
         raise --max-memory if the machine has more",
        size(*limit)
    )]
    OutOfMemory {
        /// The last whole generation.
        generation: BigUint,
        /// The limit, in bytes.
        limit: u64,
    },
    /// The watcher asked to stop. The universe stays at the generation reached.
    #[error("cancelled")]
    Cancelled,
}

fn size(bytes: u64) -> String {
    match bytes {
        ..10_000_000 => format!("{} kB", bytes / 1000),
        _ => format!("{} MB", bytes / 1_000_000),
    }
}
