//! Answers, not only cells: what a pattern is, what soups leave behind, how dense they end up.
//!
//! Results are plain data. Long calls tell a watcher how far they have come, and it may stop them.

mod identify;
mod objects;

pub use identify::{Budget, Identity, Kind, identify, identify_watched};
pub use objects::common_name;

use crate::{Order, UniverseError};

/// Why an analysis cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum AnalysisError {
    /// The cells cannot be advanced, or the watcher asked to stop.
    #[error(transparent)]
    Universe(#[from] UniverseError),
    /// Cycles were asked of an order that draws anew each generation.
    #[error(
        "the {0} order draws anew each generation, so nothing repeats for good; \
         choose sync, a sweep or shuffle-once"
    )]
    RandomOrder(Order),
}
