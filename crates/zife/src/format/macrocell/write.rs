//! Writing macrocell.

use std::io::Write;

use hashbrown::HashMap;
use num_traits::Zero;

use super::MAX_LEVEL;
use crate::format::sink::{Piece, Sink};
use crate::format::{Document, WriteError, header};
use crate::pattern::Tree;
use crate::pattern::tree::{EMPTY, LEAF_LEVEL};

pub(in crate::format) fn write(
    document: &Document,
    output: &mut dyn Write,
) -> Result<(), WriteError> {
    let (settings, tree) = (&document.settings, document.pattern.to_tree_around(0, 1));
    if tree.level(tree.root()) > MAX_LEVEL {
        return Err(WriteError::Unwritable("it lies more than 2^16383 cells from (0, 0)"));
    }
    writeln!(output, "[M2] (zife)\n#R {}", header::rule_and_grid(settings))?;
    if !settings.generation.is_zero() {
        writeln!(output, "#G {}", settings.generation)?;
    }
    header::write_tagged_lines(document, output)?;

    let mut lines = Lines { sink: Sink::new(output), count: 0, squares: HashMap::new() };
    let two_states = settings.rule.states() == 2;
    let mut numbers = under_root(&tree);
    for id in tree.ids() {
        if numbers[id as usize] != 0 {
            numbers[id as usize] = match tree.level(id) {
                LEAF_LEVEL if two_states => lines.picture(tree.leaf(id)[0]),
                LEAF_LEVEL => lines.square(LEAF_LEVEL, tree.leaf(id)),
                level => lines.node(level, tree.children(id).map(|child| numbers[child as usize])),
            };
            lines.sink.drain_if_full()?;
        }
    }
    Ok(lines.sink.drain()?)
}

/// For each id, 1 if the node is the root or under it, and otherwise 0.
fn under_root(tree: &Tree) -> Vec<u32> {
    let mut marks = vec![0; tree.root() as usize + 1];
    marks[tree.root() as usize] = 1;
    for id in tree.ids().rev() {
        if marks[id as usize] == 1 && tree.level(id) > LEAF_LEVEL {
            tree.children(id).into_iter().for_each(|child| marks[child as usize] = 1);
        }
    }
    marks[EMPTY as usize] = 0;
    marks
}

/// The lines so far. Each method that may add one returns its node's number.
struct Lines<'a> {
    sink: Sink<'a>,
    count: u32,
    /// The numbers of the nodes smaller than a leaf, by level and content.
    squares: HashMap<(u32, [u32; 4]), u32>,
}

impl Lines<'_> {
    fn end_line(&mut self) -> u32 {
        self.sink.bytes(b"\n");
        self.count += 1;
        self.count
    }

    fn picture(&mut self, cells: u64) -> u32 {
        cells.to_le_bytes().into_iter().for_each(|row| self.sink.piece(&ROWS[usize::from(row)]));
        // Each empty row at the bottom is a lone `$`.
        self.sink.retract(cells.leading_zeros() as usize / 8);
        self.end_line()
    }

    fn node(&mut self, level: u32, quarters: [u32; 4]) -> u32 {
        self.sink.number(level);
        for quarter in quarters {
            self.sink.bytes(b" ");
            self.sink.number(quarter);
        }
        self.end_line()
    }

    /// The square of this level at the top left of a leaf's planes. At level 0 it is a state.
    fn square(&mut self, level: u32, planes: &[u64]) -> u32 {
        let half = 1 << (level - 1);
        let quarters = [0, half, 8 * half, 9 * half].map(|shift| {
            if level == 1 {
                return planes
                    .iter()
                    .rfold(0, |state, word| state << 1 | (word >> shift) as u32 & 1);
            }
            let mut moved = [0; 8];
            moved.iter_mut().zip(planes).for_each(|(moved, word)| *moved = word >> shift);
            self.square(level - 1, &moved[..planes.len()])
        });
        if quarters == [0; 4] {
            return 0;
        }
        if level == LEAF_LEVEL {
            return self.node(level, quarters);
        }
        self.squares.get(&(level, quarters)).copied().unwrap_or_else(|| {
            let number = self.node(level, quarters);
            self.squares.insert((level, quarters), number);
            number
        })
    }
}

/// Each row of a leaf, up to its last live cell.
static ROWS: [Piece<15>; 256] = {
    let mut table = [Piece::EMPTY; 256];
    let mut row = 0;
    while row < 256 {
        let mut cells = row;
        while cells != 0 {
            table[row].push(b".*"[cells & 1]);
            cells >>= 1;
        }
        table[row].push(b'$');
        row += 1;
    }
    table
};
