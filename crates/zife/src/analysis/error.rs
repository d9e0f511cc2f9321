//! Why an analysis cannot be made.

use crate::{Order, SpellingError, UniverseError};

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
    /// A census cannot run this rule, grid or order.
    #[error(
        "a census needs a rule with two states and without B0, on the plane, in the sync order"
    )]
    CensusModel,
    /// A density was asked of an unbounded grid.
    #[error("this needs a bounded grid, such as torus or box")]
    NeedsBounds,
    /// A soup does not suit the grid.
    #[error("the soup is {}x{}, but the grid is {}x{}", soup.0, soup.1, grid.0, grid.1)]
    SoupSize {
        /// The width and height of the soup.
        soup: (usize, usize),
        /// Those of the grid.
        grid: (usize, usize),
    },
    /// The burn-in leaves none of this many generations.
    #[error("the burn-in leaves nothing to average; make it shorter than the {0} generations")]
    BurnIn(u64),
    /// An ensemble's result would be too large to keep.
    #[error("there are too many {what}: the limit is {limit} in all")]
    TooMany {
        /// What there is too much of.
        what: &'static str,
        /// The most.
        limit: u64,
    },
    /// An order is misspelt.
    #[error(transparent)]
    Spelling(#[from] SpellingError),
    /// A range of orders is misspelt or too long.
    #[error(
        "'{0}' is not a range of orders; write alpha=FIRST..LAST:STEP, as in \
         alpha=0.80..1.00:0.01, with numbers from 0 to 1 and at most 10,000 steps"
    )]
    OrderRange(String),
    /// There are no parts to merge.
    #[error("there is nothing to merge")]
    NoParts,
    /// The parts to merge differ in this.
    #[error("the parts cannot be merged: they differ in their {0}")]
    Mismatch(&'static str),
    /// Two of the parts to merge hold the soup with this index.
    #[error("the parts overlap: soup {0} is in two of them")]
    Overlap(u64),
}
