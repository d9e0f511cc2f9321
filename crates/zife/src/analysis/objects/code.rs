//! An object's apgcode: the best spelling over its phases and orientations.

use super::cells::{Cell, Extent};
use super::law::{Symmetry, symmetries, turned};
use crate::Rule;
use crate::format::apgcode;
use crate::pattern::Bitmap;

/// As in apgsearch, larger and longer spellings do not count. The area includes a border.
const MOST_AREA: usize = 40_000;
const MOST_LETTERS: usize = 1280;

/// Spells objects of a two-state rule, in the orientations that the rule treats alike.
#[derive(Clone)]
pub(crate) struct Speller {
    symmetries: Vec<Symmetry>,
}

impl Speller {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self { symmetries: symmetries(rule) }
    }

    /// Whether cells of this size can be spelt.
    pub(crate) fn fits([width, height]: [usize; 2]) -> bool {
        (width + 2).saturating_mul(height + 2) <= MOST_AREA
    }

    /// The best of `best` and the spellings of one phase: the shortest, and then the first.
    pub(crate) fn improve(&self, best: Option<String>, phase: &[Cell]) -> Option<String> {
        if !Self::fits(Extent::of(phase).size()) {
            return best;
        }
        let spellings = self.symmetries.iter().map(|&symmetry| spell(phase, symmetry));
        let spellings = spellings.filter(|spelling| spelling.len() <= MOST_LETTERS).chain(best);
        spellings.min_by(|one, other| (one.len(), one).cmp(&(other.len(), other)))
    }

    /// The whole code. An object with no spelling is `ov_` and its prefix, for "oversized".
    pub(crate) fn code(best: Option<String>, period: u64, moves: bool, population: u64) -> String {
        let prefix = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{population}"),
            _ => format!("p{period}"),
        };
        best.map_or_else(|| format!("ov_{prefix}"), |spelling| format!("x{prefix}_{spelling}"))
    }
}

fn spell(cells: &[Cell], symmetry: Symmetry) -> String {
    let turn = |cell: &Cell| {
        let [x, y] = turned(symmetry, [cell.x, cell.y]);
        Cell { x, y, state: 1 }
    };
    let cells: Vec<_> = cells.iter().map(turn).collect();
    let extent = Extent::of(&cells);
    let ([left, top], [width, height]) = (extent.low, extent.size());
    let mut bitmap = Bitmap::new(width, height, 1);
    cells.iter().for_each(|cell| bitmap.set((cell.x - left) as usize, (cell.y - top) as usize, 1));
    apgcode::encode(&bitmap)
}
