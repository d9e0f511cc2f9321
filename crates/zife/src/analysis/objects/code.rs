//! An object's apgcode: the best spelling over its phases and orientations.

use super::cells::{Cell, Extent};
use super::law::{Symmetry, symmetries, turned};
use crate::Rule;
use crate::pattern::Bitmap;

/// As in apgsearch, larger and longer spellings do not count. The area includes a border.
const MOST_AREA: usize = 40_000;
const MOST_LETTERS: usize = 1280;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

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
    strips(&bitmap)
}

/// What follows the `_` in the apgcode of one phase in one orientation.
///
/// `cells` has two states and is cut to the bounds of its live cells.
fn strips(cells: &Bitmap) -> String {
    let mut code = String::new();
    for top in (0..cells.height()).step_by(5) {
        if top > 0 {
            code.push('z');
        }
        let rows = top..cells.height().min(top + 5);
        let mut zeros = 0;
        for x in 0..cells.width() {
            let bit = |y| (cells.row(0, y)[x / 64] >> (x % 64)) as usize & 1;
            match rows.clone().rfold(0, |column, y| column << 1 | bit(y)) {
                0 => zeros += 1,
                column => {
                    push_zeros(&mut code, std::mem::take(&mut zeros));
                    code.push(DIGITS[column].into());
                }
            }
        }
    }
    if code.is_empty() { "0".into() } else { code }
}

fn push_zeros(code: &mut String, mut zeros: usize) {
    while zeros > 0 {
        let run = zeros.min(39);
        match run {
            1..=3 => code.push(b"0wx"[run - 1].into()),
            _ => code.extend(['y', DIGITS[run - 4].into()]),
        }
        zeros -= run;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Document, Overrides};

    #[test]
    fn a_code_is_spelt_as_it_was_read() {
        for code in ["xs4_33", "xq4_153", "xp2_7w7x7y07", "xp2_1yz01yzy11zz2", "xp15_4r4z4r4"] {
            let pattern = Document::built_in(code, &Overrides::default()).unwrap().pattern;
            let bounds = pattern.bounds().unwrap();
            let (width, height) = (bounds.width.try_into(), bounds.height.try_into());
            let cells = pattern.window(0, 0, width.unwrap(), height.unwrap());
            assert_eq!(super::strips(&cells), code.split_once('_').unwrap().1);
        }
    }
}
