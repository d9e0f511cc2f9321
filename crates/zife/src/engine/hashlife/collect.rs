//! Collecting garbage. Nothing is freed until all is marked, so a collection can be cancelled.

use super::set::{LEAF, Marks};
use super::store::{PENDING, QUESTION, Store, UNKNOWN};
use super::{EMPTY, Id, POLL_NODES, Poll, Stop};

/// A collection does not tell greater heights apart.
const GREATEST_HEIGHT: u8 = 64;

/// What a collection keeps, besides the nodes that are in use.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    Nothing,
    /// Their results.
    Results,
    /// Their results, and other solved nodes until half of the room is taken. The largest come
    /// first, as they would take longest to solve again.
    Half,
}

impl Store {
    /// Frees every node that `roots` do not lead to.
    pub(super) fn collect(&mut self, roots: &[Id], keep: Keep, poll: Poll) -> Result<(), Stop> {
        let mut marks = [self.leaves.new_marks(), self.branches.new_marks()];
        let mut found = roots.to_vec();
        self.mark(&mut found, &mut marks, keep, poll)?;
        if keep == Keep::Half {
            let heights = self.heights(poll)?;
            let halves = [&self.leaves, &self.branches].map(|set| set.capacity() / 2);
            'heights: for height in (1..=GREATEST_HEIGHT).rev() {
                for id in memchr::memchr_iter(height, &heights) {
                    if marks[0].len() > halves[0] || marks[1].len() > halves[1] {
                        break 'heights;
                    }
                    found.push(id as Id);
                    self.mark(&mut found, &mut marks, keep, poll)?;
                }
                poll()?;
            }
        }
        // Branches first: if that fails, every leaf that they name is still there.
        let [leaves, branches] = marks;
        self.branches.retain(branches)?;
        Ok(self.leaves.retain(leaves)?)
    }

    /// How far each solved branch is above the leaves, by its id, and 0 for anything else.
    fn heights(&self, poll: Poll) -> Result<Vec<u8>, Stop> {
        let (branches, mut heights) = (self.branches(), vec![0; self.branches.capacity()]);
        for id in 1..heights.len() as Id {
            if id % POLL_NODES as Id == 0 {
                poll()?;
            }
            let is_solved = self.branches.is_used(id as usize) && branches.result(id) < PENDING;
            if !is_solved || branches.quarters(id)[3] == QUESTION {
                continue;
            }
            let (mut below, mut height) = (id, 0);
            while below & LEAF == 0 && heights[below as usize] == 0 && height < GREATEST_HEIGHT {
                below = branches.quarters(below).into_iter().fold(EMPTY, Id::max);
                height += 1;
            }
            let rest = if below & LEAF == 0 { heights[below as usize] } else { 0 };
            heights[id as usize] = GREATEST_HEIGHT.min(height + rest);
        }
        Ok(heights)
    }

    /// Marks the leaves and branches that `found` leads to, and empties it.
    fn mark(
        &mut self,
        found: &mut Vec<Id>,
        [leaves, branches]: &mut [Marks; 2],
        keep: Keep,
        poll: Poll,
    ) -> Result<(), Stop> {
        let mut nodes = self.branches_mut();
        while let Some(id) = found.pop() {
            if id & LEAF != 0 {
                leaves.insert(id);
            } else if branches.insert(id) {
                if keep == Keep::Nothing {
                    nodes.set_result(id, UNKNOWN);
                }
                let ([nw, ne, sw, se], result) = (nodes.shared().quarters(id), nodes.result(id));
                found.push(nw);
                if se != QUESTION {
                    found.extend([ne, sw, se]);
                }
                found.extend((result < PENDING).then_some(result));
                if branches.len() % POLL_NODES == 0 {
                    poll()?;
                }
            }
        }
        Ok(())
    }
}
