//! Any rule, on any bounded grid, in any order: one cell at a time.
//!
//! The board is copied into the middle of a larger bitmap, whose margin is as wide as the rule's
//! range and holds ghosts of the cells that the grid joins there. Every cell then reads its
//! neighbours in the same way, and only a change near an edge has more to do. At a bit a cell
//! and plane, a board stays in cache far longer than bytes would, which random orders need.

use fearless_simd::{Level, dispatch};

use super::bounded::{Bounded, Updater};
use super::{Engine, Progress};
use crate::grid::Ghosts;
use crate::order::{Path, Place};
use crate::pattern::{Bitmap, Raster, Rect};
use crate::rule::{Ranged, States, Transition};
use crate::{Grid, Pattern, Settings, UniverseError};

/// Updates under a rule of range 1 that take a few milliseconds.
const UPDATES_PER_STEP: usize = 1 << 19;

/// Starts the general engine in the settings' order.
pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
) -> Result<Box<dyn Engine>, UniverseError> {
    let path_bytes = Path::bytes_per_cell(settings.order);
    let path = |width, height| Path::new(settings.order, width, height, settings.seed);
    start_on_path(pattern, settings, path_bytes, path)
}

/// Starts the general engine with a caller's own list of cells as the order.
pub(crate) fn start_along(
    pattern: &Pattern,
    settings: &Settings,
    cells: Vec<Place>,
) -> Result<Box<dyn Engine>, UniverseError> {
    // Like this order, the list is the same in every round, so cycles can be skipped.
    let settings = Settings { order: crate::Order::ShuffleOnce, ..settings.clone() };
    start_on_path(pattern, &settings, 0, |_, _| Path::along(cells))
}

fn start_on_path(
    pattern: &Pattern,
    settings: &Settings,
    path_bytes: usize,
    path: impl FnOnce(usize, usize) -> Path,
) -> Result<Box<dyn Engine>, UniverseError> {
    let Settings { rule, grid, .. } = settings;
    let (width, height) = grid.size().ok_or(UniverseError::OrderNeedsBounds)?;
    let (range, planes) = (rule.range(), rule.planes());
    let cells = width as u128 * height as u128;
    let padded = (width + 2 * range + 64) as u128 * (height + 2 * range) as u128;
    let ghost_bytes = grid.margin_bytes(range) + 16 * grid.margin_places(range);
    let bytes = padded * planes as u128 / 2 + cells * path_bytes as u128 + ghost_bytes;
    Bounded::start(pattern, settings, bytes, || {
        let general = General {
            path: path(width, height),
            margin: Margin::new(grid, range),
            outcome: Outcome::new(&rule.transition),
            states: rule.states,
            level: settings.instructions.level(),
        };
        (Bitmap::new(width, height, planes), general)
    })
}

struct General {
    path: Path,
    margin: Margin,
    outcome: Outcome,
    states: States,
    level: Level,
}

impl Updater for General {
    type Board = Bitmap;

    fn reseed(&mut self, seed: u64) {
        self.path.reseed(seed);
    }

    fn step(
        &mut self,
        board: &mut Bitmap,
        most: u64,
        progress: &mut Progress,
    ) -> Result<u64, UniverseError> {
        let Self { path, margin, outcome, states, level } = self;
        let cost = path.len().max(1).saturating_mul(margin.range.pow(2));
        let generations = most.min((UPDATES_PER_STEP / cost).max(1) as u64);
        let mut cells = margin.around(board);
        for generation in (0..generations).map(|done| progress.generation_u64().wrapping_add(done))
        {
            let before = path.is_simultaneous().then(|| cells.clone());
            path.for_each(generation, |places| {
                dispatch!(*level, _ => match (&*outcome, *states, &before) {
                    (Outcome::Nearest { lives, .. }, States::Two, None) => {
                        update_two_states(&mut cells, margin, lives, places);
                    }
                    _ => for &place in places {
                        let next = outcome.next(before.as_ref().unwrap_or(&cells), *states, place);
                        let (x, y) = (place.0 as usize + margin.range, place.1 as usize + margin.range);
                        if next != cells.get(x, y) {
                            cells.set(x, y, next);
                            margin.ghosts_of(place).for_each(|(x, y)| cells.set(x, y, next));
                        }
                    }
                });
            });
        }
        *board = margin.inside(&cells);
        Ok(generations)
    }
}

/// The common case, with no branch that depends on a cell except along the edges.
#[inline(always)]
fn update_two_states(cells: &mut Bitmap, margin: &Margin, lives: &[bool; 512], places: &[Place]) {
    const { assert!(cfg!(target_endian = "little"), "a row's words are read as bytes") };
    let row_bytes = 8 * cells.row_words();
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(cells.plane_mut(0));
    for &place in places {
        let (x, y) = (place.0 as usize, place.1 as usize);
        let rows = &mut bytes[y * row_bytes + x / 8..][..2 * row_bytes + 2];
        let pair = |at: usize| u16::from_le_bytes([rows[at], rows[at + 1]]);
        let three = |pair: u16| usize::from(pair >> (x % 8) & 7);
        let middle = pair(row_bytes);
        let index = three(pair(0)) | three(middle) << 3 | three(pair(2 * row_bytes)) << 6;
        let flips = u16::from(lives[index] != (index & 16 != 0));
        rows[row_bytes..][..2].copy_from_slice(&(middle ^ flips << (x % 8 + 1)).to_le_bytes());
        if margin.is_near_edge(place) && flips == 1 {
            margin.ghosts_of(place).for_each(|(x, y)| bytes[y * row_bytes + x / 8] ^= 1 << (x % 8));
        }
    }
}

/// The margin around a board, and which cell each place in it shows.
struct Margin {
    range: usize,
    width: usize,
    height: usize,
    /// Sorted pairs of a cell of the board and a place in the larger bitmap.
    ghosts: Vec<(Place, Place)>,
}

impl Margin {
    fn new(grid: &Grid, range: usize) -> Self {
        let (width, height) = grid.size().expect("the grid is bounded");
        let mut ghosts = Vec::new();
        for Ghosts { place, cell, length } in grid.margin(range) {
            let (x, y) = ((place.0 + range as i64) as u32, (place.1 + range as i64) as u32);
            let ghost = |step| ((cell.0 as u32 + step, cell.1 as u32), (x + step, y));
            ghosts.extend((0..length as u32).map(ghost));
        }
        ghosts.sort_unstable();
        Self { range, width, height, ghosts }
    }

    fn around(&self, board: &Bitmap) -> Bitmap {
        // A spare byte lets the last cell of a row read two.
        let (width, height) = (self.width + 2 * self.range + 8, self.height + 2 * self.range);
        let mut cells = Bitmap::new(width, height, board.planes());
        cells.paste(board, self.range as i64, self.range as i64);
        for &(cell, (x, y)) in &self.ghosts {
            cells.set(x as usize, y as usize, board.get(cell.0 as usize, cell.1 as usize));
        }
        cells
    }

    fn inside(&self, cells: &Bitmap) -> Bitmap {
        cells.window(Rect { x: self.range, y: self.range, width: self.width, height: self.height })
    }

    #[inline(always)]
    fn is_near_edge(&self, (x, y): Place) -> bool {
        let near = |place: u32, side: usize| {
            (place as usize).wrapping_sub(self.range) >= side.saturating_sub(2 * self.range)
        };
        near(x, self.width) | near(y, self.height)
    }

    fn ghosts_of(&self, cell: Place) -> impl Iterator<Item = (usize, usize)> {
        let ghosts = if self.is_near_edge(cell) { &self.ghosts[..] } else { &[] };
        let ghosts = ghosts[ghosts.partition_point(|&(other, _)| other < cell)..].iter();
        ghosts
            .take_while(move |(other, _)| *other == cell)
            .map(|&(_, (x, y))| (x as usize, y as usize))
    }
}

/// A rule's transition, over cells in a bitmap's order: the lowest bit is the north-west.
enum Outcome {
    Nearest { lives: Box<[bool; 512]>, neighbours: u64 },
    Ranged { rule: Ranged, neighbours: Bitmap },
}

impl Outcome {
    fn new(transition: &Transition) -> Self {
        match transition {
            Transition::Nearest(table) => {
                let reversed = |index: usize| usize::from((index as u16).reverse_bits() >> 7);
                let lives = Box::new(std::array::from_fn(|index| table.lives(reversed(index))));
                Self::Nearest { lives, neighbours: reversed(table.neighbours()) as u64 }
            }
            Transition::Ranged(rule) => {
                let mut neighbours = Bitmap::new(2 * rule.range + 1, 2 * rule.range + 1, 1);
                let place = |offset: i64| (offset + rule.range as i64) as usize;
                rule.shape
                    .offsets(rule.range)
                    .for_each(|(x, y)| neighbours.set(place(x), place(y), 1));
                Self::Ranged { rule: rule.clone(), neighbours }
            }
        }
    }

    /// The next state of the cell whose neighbourhood has its top left at `corner`.
    #[inline(always)]
    fn next(&self, cells: &Bitmap, states: States, corner: Place) -> u8 {
        let (left, top) = (corner.0 as usize, corner.1 as usize);
        // Which of 64 cells are alive, and which are in History's state 6.
        let read = |x: usize, y: usize| {
            let word = |plane| cells.word_at(plane, (left + x) as i64, top + y);
            match states {
                States::History => (word(0), word(1) & word(2)),
                _ => ((1..cells.planes()).fold(word(0), |alive, plane| alive & !word(plane)), 0),
            }
        };
        match self {
            Self::Nearest { lives, neighbours } => {
                let (mut index, mut sixes) = (0, 0);
                for y in 0..3 {
                    let (alive, six) = read(0, y);
                    index |= (alive & 7) << (3 * y);
                    sixes |= (six & 7) << (3 * y);
                }
                states.next(
                    cells.get(left + 1, top + 1),
                    lives[index as usize],
                    sixes & neighbours != 0,
                )
            }
            Self::Ranged { rule, neighbours } => {
                let (mut count, mut sixes) = (0, 0);
                for y in 0..neighbours.height() {
                    for (word, mask) in neighbours.row(0, y).iter().enumerate() {
                        let (alive, six) = read(64 * word, y);
                        count += (alive & mask).count_ones();
                        sixes |= six & mask;
                    }
                }
                let state = cells.get(left + rule.range, top + rule.range);
                states.next(state, rule.lives(state % 2 == 1, count), sixes != 0)
            }
        }
    }
}
