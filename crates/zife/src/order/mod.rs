//! Who updates when.

/// Who updates when.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    /// Every cell at once.
    #[default]
    Sync,
    /// One cell at a time, along a fixed path.
    Sweep(Sweep),
    /// All at once, each cell taking part with this probability.
    Alpha(f64),
    /// One cell at a time, in one random order that every round reuses.
    ShuffleOnce,
    /// One cell at a time, in a new random order each round.
    Shuffle,
    /// One cell at a time, as many draws as cells, with replacement.
    Uniform,
}

/// A fixed path over a bounded grid, from its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// Down column 0, up column 1, and so on.
    Zigzag,
    /// Right along row 0, left along row 1, and so on.
    ZigzagRows,
    /// Down each column.
    Columns,
    /// Right along each row.
    Rows,
}
