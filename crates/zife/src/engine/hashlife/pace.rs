//! How long a step to take.
//!
//! One long step is the least work, but has nothing to show until it ends. So steps grow for as
//! long as each is a small share of the run, and one that turns out too long is given up. Little
//! is lost by that, as the results that it found are kept. Work is counted in solved nodes.

/// A step may always take this much work: some tens of milliseconds.
const LEAST_BUDGET: u64 = 1 << 18;

/// A step that takes this many budgets is given up.
const PATIENCE: u64 = 4;

/// The length of the next step.
pub(super) struct Pace {
    /// A step is 2 to this power.
    exponent: u32,
    /// How much the exponent last rose by.
    rise: u32,
    last_work: u64,
    /// The work of this call to advance, so far.
    total: u64,
    /// Whether a step of this call has run out of memory.
    is_cramped: bool,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { exponent: 10, rise: 8, last_work: 0, total: 0, is_cramped: false }
    }

    pub(super) fn start_run(&mut self) {
        (self.total, self.is_cramped) = (0, false);
    }

    pub(super) fn exponent(&self) -> u32 {
        self.exponent
    }

    /// The work that a step should take. Even the plainest has some to do at each level.
    fn budget(&self) -> u64 {
        LEAST_BUDGET.max(self.total / 8) + 256 * u64::from(self.exponent)
    }

    /// The work after which to give up a step.
    pub(super) fn most_work(&self) -> u64 {
        if self.exponent > 3 { PATIENCE * self.budget() } else { u64::MAX }
    }

    /// Notes a step of the whole length.
    pub(super) fn finished(&mut self, work: u64) {
        let headroom = (self.budget() / work.max(1)).checked_ilog2().unwrap_or(0);
        // Work that hardly grew with the step is a regular pattern's, and may never grow.
        let is_regular = headroom > 0 && work <= 4 * self.last_work;
        self.rise = if is_regular { headroom.max(2 * self.rise) } else { headroom };
        if self.is_cramped {
            self.rise = self.rise.min(1);
        }
        self.exponent += self.rise;
        (self.last_work, self.total) = (work, self.total + work);
    }

    /// Notes that a step of at least 2 to this power did not fit in memory.
    pub(super) fn ran_out_of_memory(&mut self, exponent: u32) {
        self.is_cramped = true;
        self.gave_up(exponent, 0);
    }

    /// Notes that a step of at least 2 to this power was given up.
    pub(super) fn gave_up(&mut self, exponent: u32, work: u64) {
        self.rise = self.rise.saturating_sub(self.exponent - exponent) / 2;
        self.exponent = exponent.saturating_sub(self.rise.max(1 + exponent / 8));
        (self.last_work, self.total) = (0, self.total + work);
    }
}
