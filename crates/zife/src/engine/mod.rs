//! Who keeps cells where, and what to recompute.

mod bounded;
