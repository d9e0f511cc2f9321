//! B0 rules on an unbounded grid, where cells are kept as their difference from the background.

use super::Table;

impl Table {
    /// The tables that advance an even and an odd generation on an unbounded grid.
    ///
    /// Neither has B0, so empty space stays empty. They differ only if the background blinks,
    /// and without B0 both are this table.
    pub(crate) fn against_background(&self) -> [Self; 2] {
        let (born, survives) = (self.lives(0), self.lives(511));
        let between = |before: bool, after: bool| {
            let inversion = if before { 511 } else { 0 };
            Self::from_fn(|index| self.lives(index ^ inversion) != after)
        };
        match (born, survives) {
            (false, _) => [*self; 2],
            (true, true) => [between(true, true); 2],
            (true, false) => [between(false, true), between(true, false)],
        }
    }
}
