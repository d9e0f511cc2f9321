//! Reading macrocell.

use num_bigint::BigInt;

use super::MAX_LEVEL;
use crate::format::Format;
use crate::format::canvas::{Canvas, Refusal};
use crate::format::draft::{Draft, Placement};
use crate::format::text::{
    Fault, after, eight_bytes, end_of, leading_cells, leading_number, lines,
};
use crate::pattern::tree::{EMPTY, LEAF_LEVEL, NodeId};
use crate::pattern::{Pattern, Tree, bits};

pub(in crate::format) fn read(text: &str, canvas: Canvas) -> Result<Draft<'_>, Fault<'_>> {
    let mut draft = Draft::new(Format::Macrocell);
    let mut nodes = Nodes::new(canvas);
    for line in lines(text).map(str::trim) {
        match line.as_bytes().first() {
            Some(b'.' | b'*' | b'$') => nodes.add_leaf(line)?,
            Some(b'0'..=b'9') => nodes.add_branch(line)?,
            Some(b'#') => draft.read_tagged_line(line)?,
            None => {}
            _ if after(line, "[M2]").is_some() => {
                if nodes.by_line.len() > 1 {
                    return Err(Fault::second_pattern(line));
                }
            }
            _ => {
                return Err(Fault::unexpected(line, "a node starts with '.', '*', '$' or a digit"));
            }
        }
    }
    // Any prefix of a file is a tree too. What gives it away is a node with no parent.
    if nodes.used[1..].iter().rev().skip(1).any(|&used| !used) {
        let message = "the file is truncated: its last node does not hold all the others";
        return Err(Fault::new(end_of(text), message));
    }
    let Node { level, mut id } = *nodes.by_line.last().expect("node 0 is there");
    if level < LEAF_LEVEL {
        id = nodes.leaf_of(nodes.squares[id as usize].map(u64::from));
    }
    let half = BigInt::from(1) << level.saturating_sub(1);
    let pattern = Pattern::from_tree(nodes.tree.with_root(id));
    Ok(Draft { pattern, placement: Placement::at(-&half, 1 - half), ..draft })
}

/// Below a leaf's level, `id` is an index of `squares`.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    id: NodeId,
}

struct Nodes {
    tree: Tree,
    by_line: Vec<Node>,
    used: Vec<bool>,
    /// The planes of squares of side 2 and 4, laid out as the top left of a leaf.
    squares: Vec<[u32; 8]>,
    /// It takes no cells, and only says which states are allowed.
    canvas: Canvas,
}

impl Nodes {
    fn new(canvas: Canvas) -> Self {
        let (by_line, squares) = (vec![Node { level: 0, id: EMPTY }], vec![[0; 8]]);
        Self { tree: Tree::new(1), by_line, used: vec![true], squares, canvas }
    }

    fn push(&mut self, level: u32, id: NodeId) {
        self.by_line.push(Node { level, id });
        self.used.push(false);
    }

    fn leaf_of(&mut self, planes: [u64; 8]) -> NodeId {
        self.tree.add_leaf(&planes[..self.tree.planes()])
    }

    fn add_leaf<'a>(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        let (bytes, mut at, mut word) = (line.as_bytes(), 0, 0);
        for y in 0..8 {
            let (cells, count) = leading_cells(eight_bytes(&bytes[at..]), b'.', b'*');
            word |= cells << (8 * y);
            at += count;
            if bytes.get(at) != Some(&b'$') {
                break;
            }
            at += 1;
        }
        if at < bytes.len() {
            let advice = "a leaf is up to eight rows of up to eight '.' or '*', each ending in '$'";
            return Err(Fault::unexpected(&line[at..], advice));
        }
        let id = self.leaf_of([word, 0, 0, 0, 0, 0, 0, 0]);
        self.push(LEAF_LEVEL, id);
        Ok(())
    }

    fn add_branch<'a>(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        let [(level, _), quarters @ ..] = five_numbers(line)?;
        let level = u32::try_from(level).ok().filter(|level| (1..=MAX_LEVEL).contains(level));
        let level =
            level.ok_or_else(|| Fault::new(line, format!("a level is from 1 to {MAX_LEVEL}")))?;
        if level == 1 {
            return self.add_four_cells(quarters);
        }
        let mut children = [EMPTY; 4];
        for (child, (number, at)) in children.iter_mut().zip(quarters) {
            let message = match self.by_line.get(number as usize) {
                Some(node) if node.level == level - 1 || number == 0 => {
                    (*child, self.used[number as usize]) = (node.id, true);
                    continue;
                }
                Some(node) => format!("node {number} has level {}, not {}", node.level, level - 1),
                None => format!("node {number} is used before it is given"),
            };
            return Err(Fault::new(at, message));
        }
        let id = match level {
            2 => self.add_square(self.joined(children, 2).map(|plane| plane as u32)),
            LEAF_LEVEL => self.leaf_of(self.joined(children, 4)),
            _ => self.tree.add_branch(children),
        };
        self.push(level, id);
        Ok(())
    }

    fn add_four_cells<'a>(&mut self, cells: [(u64, &'a str); 4]) -> Result<(), Fault<'a>> {
        let mut planes = [0; 8];
        for ((state, at), bit) in cells.into_iter().zip([0, 1, 8, 9]) {
            let state = u8::try_from(state).map_err(|_| Fault::new(at, "a state is 0 to 255"))?;
            if !self.canvas.allows_state(state) {
                return Err(Fault::new(at, Refusal::Fenced));
            }
            self.tree.widen(bits::planes_for(state));
            for (plane, word) in planes.iter_mut().enumerate() {
                *word |= u32::from(state >> plane & 1) << bit;
            }
        }
        let id = self.add_square(planes);
        self.push(1, id);
        Ok(())
    }

    fn add_square(&mut self, planes: [u32; 8]) -> NodeId {
        self.squares.push(planes);
        (self.squares.len() - 1) as NodeId
    }

    /// The planes of four squares of side `side`, put together.
    fn joined(&self, children: [NodeId; 4], side: u32) -> [u64; 8] {
        let [nw, ne, sw, se] = children.map(|id| self.squares[id as usize].map(u64::from));
        let pair = |west: u64, east: u64| west | east << side;
        std::array::from_fn(|i| pair(nw[i], ne[i]) | pair(sw[i], se[i]) << (8 * side))
    }
}

/// The numbers on a line, each with the text from its start.
#[inline(always)]
fn five_numbers(line: &str) -> Result<[(u64, &str); 5], Fault<'_>> {
    const FORM: &str = "a node is a level and four numbers";
    let (mut numbers, mut rest) = ([(0, line); 5], line);
    for number in &mut numbers {
        rest = rest.trim_ascii_start();
        let (value, digits) = leading_number(rest.as_bytes());
        if digits == 0 {
            return Err(Fault::unexpected(rest, FORM));
        }
        (*number, rest) = ((value, rest), &rest[digits..]);
    }
    if rest.is_empty() { Ok(numbers) } else { Err(Fault::unexpected(rest.trim_start(), FORM)) }
}
