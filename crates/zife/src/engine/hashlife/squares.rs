//! The overlapping squares that the two phases of a node are made of.

use super::Id;
use super::store::Quarters;

/// The nine squares of 2×2 among 4×4 grandchildren, row by row.
#[inline(always)]
pub(super) fn nine([nw, ne, sw, se]: [Quarters; 4]) -> [Quarters; 9] {
    let across = |west: Quarters, east: Quarters| [west[1], east[0], west[3], east[2]];
    let down = |north: Quarters, south: Quarters| [north[2], north[3], south[0], south[1]];
    let (n, s) = (across(nw, ne), across(sw, se));
    [nw, n, ne, down(nw, sw), down(n, s), down(ne, se), sw, s, se]
}

/// The four squares of 2×2 among 3×3.
#[inline(always)]
pub(super) fn four([nw, n, ne, w, middle, e, sw, s, se]: [Id; 9]) -> [Quarters; 4] {
    [[nw, n, w, middle], [n, ne, middle, e], [w, middle, sw, s], [middle, e, s, se]]
}
