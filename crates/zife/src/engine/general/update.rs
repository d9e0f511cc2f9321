//! Updating cells in turn, in a bitmap with a margin, where a neighbourhood's top left has the
//! coordinates that its middle has on the board.

use super::margin::Margin;
use crate::Rule;
use crate::order::Place;
use crate::pattern::{Bitmap, Raster};
use crate::rule::{Ranged, States, Transition};

/// A rule, over cells in a bitmap's order: the lowest bit is the north-west.
pub(super) struct Update {
    outcome: Outcome,
    states: States,
    /// For each state, the next one: by whether the outcome is life, and whether a 6 is near.
    next: Box<[[[u8; 2]; 2]; 256]>,
}

enum Outcome {
    Nearest { lives: Box<[bool; 512]>, neighbours: usize },
    Ranged { rule: Ranged, neighbours: Bitmap },
}

impl Update {
    pub(super) fn new(rule: &Rule) -> Self {
        let mut next = Box::new([[[0; 2]; 2]; 256]);
        for (state, next) in next.iter_mut().enumerate().take(rule.states().into()) {
            let of = |lives| [false, true].map(|six| rule.states.next(state as u8, lives, six));
            *next = [of(false), of(true)];
        }
        let outcome = match &rule.transition {
            Transition::Nearest(table) => {
                let reversed = |index: usize| usize::from((index as u16).reverse_bits() >> 7);
                let lives = Box::new(std::array::from_fn(|index| table.lives(reversed(index))));
                Outcome::Nearest { lives, neighbours: reversed(table.neighbours()) }
            }
            Transition::Ranged(rule) => {
                let mut neighbours = Bitmap::new(2 * rule.range + 1, 2 * rule.range + 1, 1);
                let place = |offset: i64| (offset + rule.range as i64) as usize;
                let offsets = rule.shape.offsets(rule.range);
                offsets.for_each(|(x, y)| neighbours.set(place(x), place(y), 1));
                Outcome::Ranged { rule: rule.clone(), neighbours }
            }
        };
        Self { outcome, states: rule.states, next }
    }

    #[inline(always)]
    pub(super) fn apply(&self, cells: &mut Bitmap, margin: &Margin, places: &[Place]) {
        match &self.outcome {
            Outcome::Nearest { lives, .. } if self.states == States::Two => {
                nearest(cells, 1, margin, places, |nine| lives[nine[0]].into());
            }
            Outcome::Nearest { lives, neighbours } => {
                let planes = cells.planes();
                nearest(cells, planes, margin, places, |nine| {
                    let (alive, sixes) = self.alive_and_sixes(planes, |plane| nine[plane] as u64);
                    let beside_six = sixes as usize & neighbours != 0;
                    self.next(middle(nine), lives[alive as usize], beside_six)
                });
            }
            Outcome::Ranged { rule, neighbours } => {
                for &place in places {
                    self.ranged(rule, neighbours, cells, margin, place);
                }
            }
        }
    }

    #[inline(always)]
    fn next(&self, state: u8, lives: bool, beside_six: bool) -> u8 {
        self.next[usize::from(state)][usize::from(lives)][usize::from(beside_six)]
    }

    /// Which of some cells are alive, and which are in History's state 6, given each plane of them.
    #[inline(always)]
    fn alive_and_sixes(&self, planes: usize, word: impl Fn(usize) -> u64) -> (u64, u64) {
        match self.states {
            States::History => (word(0), word(1) & word(2)),
            _ => ((1..planes).fold(word(0), |alive, plane| alive & !word(plane)), 0),
        }
    }

    #[inline(always)]
    fn ranged(
        &self,
        rule: &Ranged,
        neighbours: &Bitmap,
        cells: &mut Bitmap,
        margin: &Margin,
        place: Place,
    ) {
        let (left, top) = (place.0 as usize, place.1 as usize);
        let (mut count, mut near_sixes) = (0, 0);
        for y in 0..neighbours.height() {
            for (column, mask) in neighbours.row(0, y).iter().enumerate() {
                let word = |plane| cells.word_at(plane, (left + 64 * column) as i64, top + y);
                let (alive, sixes) = self.alive_and_sixes(cells.planes(), word);
                count += (alive & mask).count_ones();
                near_sixes |= sixes & mask;
            }
        }
        let state = cells.get(left + rule.range, top + rule.range);
        let next = self.next(state, rule.lives(state % 2 == 1, count), near_sixes != 0);
        if next != state {
            cells.set(left + rule.range, top + rule.range, next);
            for &(x, y) in margin.ghosts_of(place) {
                cells.set(x as usize, y as usize, next);
            }
        }
    }
}

/// The state of the middle one of nine cells, given each plane of them.
#[inline(always)]
fn middle(nine: &[usize]) -> u8 {
    nine.iter().rfold(0, |state, plane| state << 1 | (plane >> 4 & 1) as u8)
}

/// Range 1, with no branch that depends on a cell except along the edges.
#[inline(always)]
fn nearest(
    cells: &mut Bitmap,
    planes: usize,
    margin: &Margin,
    places: &[Place],
    next: impl Fn(&[usize]) -> u8,
) {
    const { assert!(cfg!(target_endian = "little"), "a row's words are read as bytes") };
    let (row, plane_bytes) = (8 * cells.row_words(), 8 * cells.plane(0).len());
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(cells.words_mut());
    let (mut nine, mut middles, rim) = ([0; 8], [0; 8], margin.rim);
    for &place in places {
        let (x, y) = (place.0 as usize, place.1 as usize);
        let corner = |plane: usize| plane * plane_bytes + y * row + x / 8;
        for plane in 0..planes {
            let rows = &bytes[corner(plane)..][..2 * row + 2];
            let pair = |at: usize| u16::from_le_bytes([rows[at], rows[at + 1]]);
            let three = |pair: u16| usize::from(pair >> (x % 8) & 7);
            middles[plane] = pair(row);
            nine[plane] = three(pair(0)) | three(middles[plane]) << 3 | three(pair(2 * row)) << 6;
        }
        let flips = next(&nine[..planes]) ^ middle(&nine[..planes]);
        for (plane, middle) in middles.into_iter().enumerate().take(planes) {
            let flip = flips >> plane & 1;
            let pair = middle ^ u16::from(flip) << (x % 8 + 1);
            bytes[corner(plane) + row..][..2].copy_from_slice(&pair.to_le_bytes());
            if rim.contains(place) && flip == 1 {
                for &(x, y) in margin.ghosts_of(place) {
                    bytes[plane * plane_bytes + y as usize * row + x as usize / 8] ^= 1 << (x % 8);
                }
            }
        }
    }
}
