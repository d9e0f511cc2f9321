//! What every engine's tests share: seeded random cases, and the comparison with the reference.
//!
//! ```ignore
//! for mut random in support::cases(100) {
//!     let (rule, grid) = (random.rule(&Family::NEAREST), random.grid(&Surface::ALL, 70));
//!     let pattern = random.board(&rule, grid);
//!     let mut universe = Universe::new(pattern, Settings { rule, grid, ..Settings::default() })?;
//!     support::assert_agrees(&mut universe, 10);
//! }
//! ```

#![allow(dead_code, unused_imports, reason = "each test program uses its own part")]

mod random;

pub use random::{Family, Random, Surface, cases};
use zife::{BigUint, Order, Pattern, Settings, Universe};
use zife_reference as reference;

/// A cell's x, y and state.
pub type Cell = (i64, i64, u8);

/// Bounded grids with more cells than this are followed sparsely, which rules out B0.
const LARGEST_BOARD: usize = 1 << 26;

/// The cells that are not in state 0, row by row. The pattern's box must fit in memory.
pub fn cells_of(pattern: &Pattern) -> Vec<Cell> {
    let Some(bounds) = pattern.bounds() else { return Vec::new() };
    let (left, top) = (i64::try_from(bounds.x).unwrap(), i64::try_from(bounds.y).unwrap());
    let (width, height) = (bounds.width.try_into().unwrap(), bounds.height.try_into().unwrap());
    let window = pattern.window(left, top, width, height);
    let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let cells = places.map(|(x, y)| (left + x as i64, top + y as i64, window.get(x, y)));
    cells.filter(|&(_, _, state)| state != 0).collect()
}

/// What the reference makes of `cells` after some generations, row by row.
pub fn expected(cells: &[Cell], settings: &Settings, generations: u64) -> Vec<Cell> {
    let rule = reference::Rule::parse(&settings.rule.to_string());
    let grid = reference::Grid::parse(&settings.grid.suffix());
    let first = settings.generation.iter_u64_digits().next().unwrap_or(0);
    let Some((width, height)) = settings.grid.size().filter(|(w, h)| w * h <= LARGEST_BOARD) else {
        let mut sparse = reference::Sparse::new(grid, cells.iter().copied(), first % 2);
        (0..generations).for_each(|_| sparse.step(&rule));
        return sparse.cells();
    };

    let (left, top) = settings.grid.top_left();
    let mut board = reference::Board::new(grid, vec![0; width * height]);
    for &(x, y, state) in cells {
        board.cells[(y - top) as usize * width + (x - left) as usize] = state;
    }
    for generation in (0..generations).map(|done| first.wrapping_add(done)) {
        let drawn = || settings.order.cells(width, height, settings.seed, generation);
        match settings.order {
            Order::Sync => board.step(&rule),
            Order::Sweep(_) => {
                board.update_in_turn(&rule, &board.sweep(&settings.order.to_string()))
            }
            Order::Alpha(_) => board.update_together(&rule, &drawn()),
            _ => board.update_in_turn(&rule, &drawn()),
        }
    }
    let occupied = board.cells.iter().enumerate().filter(|&(_, &state)| state != 0);
    occupied
        .map(|(i, &state)| (left + (i % width) as i64, top + (i / width) as i64, state))
        .collect()
}

/// Advances a universe, and asserts that it ends as the reference does.
#[track_caller]
pub fn assert_agrees(universe: &mut Universe, generations: u64) {
    let cells = expected(&cells_of(&universe.pattern()), universe.settings(), generations);
    let end = universe.generation() + generations;
    universe.advance(generations).unwrap_or_else(|error| panic!("{}: {error}", describe(universe)));
    assert_eq!(*universe.generation(), end, "{}", describe(universe));
    assert_cells(universe, &cells);
}

/// Asserts that a universe has exactly these cells, with their population and bounds.
#[track_caller]
pub fn assert_cells(universe: &Universe, cells: &[Cell]) {
    let case = describe(universe);
    let wanted = Pattern::from_cells(cells.iter().copied());
    let bounds = wanted.bounds();
    let area = bounds.as_ref().map_or(BigUint::ZERO, |bounds| &bounds.width * &bounds.height);
    if area > LARGEST_BOARD.into() {
        for &(x, y, state) in cells {
            assert_eq!(universe.cell(x, y), state, "{case}: the cell at ({x}, {y})");
        }
    } else {
        let found = cells_of(&universe.pattern());
        if let Some((found, wanted)) = found.iter().zip(cells).find(|(a, b)| a != b) {
            panic!("{case}: found the cell {found:?} where the reference has {wanted:?}");
        }
        assert_eq!(found.len(), cells.len(), "{case}: the number of cells");
    }
    assert_eq!(universe.population(), cells.len().into(), "{case}: the population");
    assert_eq!(universe.bounds(), bounds, "{case}: the bounds");
}

fn describe(universe: &Universe) -> String {
    let Settings { rule, grid, order, seed, generation, instructions, threads, .. } =
        universe.settings();
    let engine = universe.engine();
    format!(
        "{rule} on {grid}, {order}, seed {seed}, generation {generation}, \
         {engine}, {instructions}, threads {threads:?}"
    )
}
