//! Answers, not only cells: what a pattern is, what soups leave behind, how dense they end up.
//!
//! Results are plain data. Long calls tell a watcher how far they have come, and it may stop them.
//! A census or an ensemble can be cut into parts that run anywhere, and merge exactly.

mod census;
mod ensemble;
mod error;
mod identify;
mod objects;

pub use census::{Census, Tally, census, shard};
pub use ensemble::{Ensemble, Estimate, Outcome, Run, Totals, ensemble, orders};
pub use error::AnalysisError;
pub use identify::{Budget, Identity, Kind, Trend, identify, identify_watched};
pub use objects::common_name;

pub use crate::batch::run_seed;
