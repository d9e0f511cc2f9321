//! Rules with B0 on a bounded grid.
//!
//! Golly's files hold each cell's difference from the background, which is what empty space has
//! become by that generation. We keep the cells of a bounded grid as they are.

use std::borrow::Cow;

use num_bigint::BigUint;

use super::{Document, WriteError};
use crate::rule::Transition;
use crate::{Grid, Pattern, Rule};

const MAX_CELLS: u128 = 1 << 34;

pub(super) const TOO_LARGE: &str = "a grid with a live background is limited to 2^34 cells";

/// Whether empty space is alive at this generation, as Golly reckons.
pub(super) fn is_alive(rule: &Rule, generation: &BigUint) -> bool {
    let stays_alive = || match &rule.transition {
        Transition::Nearest(table) => table.lives(511),
        Transition::Ranged(ranged) => {
            ranged.lives(true, ranged.shape.offsets(ranged.range).count() as u32)
        }
    };
    rule.has_b0() && rule.states() == 2 && (generation.bit(0) || stays_alive())
}

/// The pattern with every cell of a bounded grid flipped, unless that is past the limit.
pub(super) fn flipped(pattern: &Pattern, grid: &Grid) -> Option<Pattern> {
    let small = |&(width, height): &(usize, usize)| width as u128 * height as u128 <= MAX_CELLS;
    let ((left, top), (width, height)) = (grid.top_left(), grid.size().filter(small)?);
    let mut cells = pattern.window(left, top, width, height);
    cells.plane_mut(0).iter_mut().for_each(|word| *word = !*word);
    cells.clear_padding();
    Some(Pattern::from_raster(cells).translated(left, top))
}

pub(super) fn as_golly_keeps(document: &Document) -> Result<Cow<'_, Document>, WriteError> {
    let settings = &document.settings;
    if settings.grid.size().is_none() || !is_alive(&settings.rule, &settings.generation) {
        return Ok(Cow::Borrowed(document));
    }
    let pattern = flipped(&document.pattern, &settings.grid);
    let pattern = pattern.ok_or(WriteError::Unwritable(TOO_LARGE))?;
    Ok(Cow::Owned(Document { pattern, ..document.clone() }))
}

/// Whether Golly would let the outside of this grid follow the background, where ours is dead.
pub(super) fn is_ambiguous(rule: &Rule, grid: &Grid) -> bool {
    rule.has_b0() && grid.size().is_some_and(|(width, height)| *grid == Grid::boxed(width, height))
}
