//! Confirms on the cells that a pattern grows periodically.
//!
//! Seen from its source, a gun or a puffer is the same a period later, except far out, where its
//! oldest output has moved on. So the cells must be those of a period before, shifted as the
//! source is, and a *front*. The front must be ash, and none of it may run into the rest.

use hashbrown::{HashMap, HashSet};

use super::Watch;
use super::ash::Ash;
use super::cells::{Cell, Extent, clusters, normalised};
use super::law::Law;
use super::orbit::Track;
use crate::UniverseError;

/// How far the source of the growth moves from `before` to `after`, a period later.
///
/// The front's objects may have periods up to `longest`.
pub(super) fn source_shift(
    law: &mut Law,
    [before, after]: [&[Cell]; 2],
    period: u64,
    longest: u64,
    watch: Watch,
) -> Result<Option<[i64; 2]>, UniverseError> {
    let reach = 2 * law.range();
    let [before, after] = [before, after].map(|cells| clusters(cells, cells, reach));
    for shift in likely_shifts(&before, &after) {
        let moved = |part: &Vec<Cell>| part.iter().map(|cell| cell.moved(shift)).collect();
        let old: HashSet<Vec<Cell>> = before.iter().map(moved).collect();
        let (rest, front): (Vec<_>, Vec<_>) = after.iter().partition(|&part| old.contains(part));
        let mut front: Vec<_> = front.into_iter().flatten().copied().collect();
        front.sort_unstable();
        let track = |part: &Vec<Cell>| Track::new(Extent::of(part), shift, period as usize);
        let rest: Vec<_> = rest.into_iter().map(track).collect();
        let horizons = [4, period].into_iter().filter(|&horizon| horizon <= longest);
        let Some(ash) = Ash::within(law, &front, horizons, watch)? else { continue };
        let mut tracks = ash.orbits.iter().map(|orbit| orbit.track());
        if tracks.all(|track| rest.iter().all(|other| !track.meets(other, reach))) {
            return Ok(Some(shift));
        }
    }
    Ok(None)
}

/// No shift, and those of the largest parts whose shapes occur just once, as a source's do.
fn likely_shifts(before: &[Vec<Cell>], after: &[Vec<Cell>]) -> Vec<[i64; 2]> {
    let mut places: HashMap<Vec<Cell>, [Vec<Cell>; 2]> = HashMap::new();
    for (time, parts) in [before, after].into_iter().enumerate() {
        for part in parts {
            places.entry(normalised(part).collect()).or_default()[time].push(part[0]);
        }
    }
    let rare = places.iter().filter(|(_, [old, new])| old.len() == new.len());
    let moves = rare.map(|(shape, [old, new])| {
        (std::cmp::Reverse(shape.len()), [new[0].x - old[0].x, new[0].y - old[0].y])
    });
    let mut moves: Vec<_> = moves.collect();
    moves.sort_unstable();
    let mut shifts = vec![[0, 0]];
    for (_, shift) in moves {
        if shifts.len() < 4 && !shifts.contains(&shift) {
            shifts.push(shift);
        }
    }
    shifts
}
