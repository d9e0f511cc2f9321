//! The default engine goes where it must. Which of two engines is faster is left to the benchmark.

use zife::pattern::Soup;
use zife::{BigInt, EngineChoice, Grid, Pattern, Settings, Universe, UniverseError};

fn soup(side: usize) -> Pattern {
    Pattern::from_raster(Soup { width: side, height: side, density: 0.5, seed: 1 })
}

fn glider() -> Pattern {
    Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)])
}

#[test]
fn a_soup_starts_on_tiles_and_ends_on_hashlife() {
    let [mut auto, mut forced] = [EngineChoice::Auto, EngineChoice::HashLife].map(|engine| {
        Universe::new(soup(100), Settings { engine, ..Settings::default() }).unwrap()
    });
    assert_eq!(auto.engine(), EngineChoice::Tiles);
    auto.advance(1u64 << 40).unwrap();
    forced.advance(1u64 << 40).unwrap();
    assert_eq!(auto.engine(), EngineChoice::HashLife);
    assert_eq!((auto.population(), auto.bounds()), (forced.population(), forced.bounds()));
}

#[test]
fn cells_can_be_set_at_any_distance() {
    let far = BigInt::from(10).pow(40);
    for (engine, first) in
        [(EngineChoice::Auto, 4u32), (EngineChoice::Tiles, 4), (EngineChoice::Tiles, 0)]
    {
        let mut universe =
            Universe::new(glider(), Settings { engine, ..Settings::default() }).unwrap();
        universe.advance(first).unwrap();
        (0..3).for_each(|x| universe.set_cell(&far + x, -&far, 1).unwrap());
        universe.advance(1u32).unwrap();
        assert_eq!((universe.population(), universe.cell(&far + 1, 1 - &far)), (8u32.into(), 1));
    }
}

#[test]
fn a_huge_grid_stays_on_tiles() {
    let grid = Grid::torus(Grid::MAX_SIDE, Grid::MAX_SIDE);
    let corner = glider().translated(999_999_990, 999_999_990);
    let mut universe = Universe::new(corner, Settings { grid, ..Settings::default() }).unwrap();
    universe.advance(4000u32).unwrap();
    assert_eq!(universe.engine(), EngineChoice::Tiles);
    assert_eq!(universe.bounds().unwrap().x, (-999_999_010).into());
}

#[test]
fn a_sparse_grid_that_fills_moves_to_dense() {
    let settings = Settings {
        rule: "B2/S".parse().unwrap(),
        grid: Grid::torus(1100, 1000),
        ..Settings::default()
    };
    let [mut auto, mut forced] = [EngineChoice::Auto, EngineChoice::Dense]
        .map(|engine| Universe::new(soup(30), Settings { engine, ..settings.clone() }).unwrap());
    assert_eq!(auto.engine(), EngineChoice::Tiles);
    while auto.engine() == EngineChoice::Tiles {
        auto.advance(501u32).unwrap();
    }
    auto.advance(10u32).unwrap();
    forced.advance(auto.generation().clone()).unwrap();
    assert!(auto.window(-550, -500, 1100, 1000) == forced.window(-550, -500, 1100, 1000));
}

#[test]
fn a_grid_that_settles_moves_to_tiles() {
    let settings = Settings { grid: Grid::torus(600, 500), ..Settings::default() };
    let start = soup(500).translated(-250, -250);
    let [mut auto, mut forced] = [EngineChoice::Auto, EngineChoice::Dense].map(|engine| {
        Universe::new(start.clone(), Settings { engine, ..settings.clone() }).unwrap()
    });
    assert_eq!(auto.engine(), EngineChoice::Dense);
    for _ in 0..20 {
        auto.advance(901u32).unwrap();
    }
    forced.advance(auto.generation().clone()).unwrap();
    assert_eq!(auto.engine(), EngineChoice::Tiles);
    assert!(auto.window(-300, -250, 600, 500) == forced.window(-300, -250, 600, 500));
}

#[test]
fn a_long_run_leaves_a_nearly_empty_grid_on_tiles() {
    let settings = Settings { grid: Grid::torus(20_000, 20_000), ..Settings::default() };
    let mut universe = Universe::new(glider(), settings).unwrap();
    universe.advance(8_000_000_000_040u64).unwrap();
    assert_eq!((universe.engine(), universe.bounds().unwrap().x), (EngineChoice::Tiles, 10.into()));
}

#[test]
fn loading_can_be_cancelled() {
    for rule in ["life", "bosco"] {
        let settings = Settings { rule: rule.parse().unwrap(), ..Settings::default() };
        let mut universe = Universe::new(soup(2100), settings).unwrap();
        let result = universe.advance_watched(1u8, &mut |_| std::ops::ControlFlow::Break(()));
        assert_eq!((result, universe.generation()), (Err(UniverseError::Cancelled), &0u8.into()));
    }
}

#[test]
fn endless_growth_ends_in_an_error() {
    let (rule, max_memory) = ("B2/S".parse().unwrap(), Some(200_000));
    let mut universe =
        Universe::new(soup(30), Settings { rule, max_memory, ..Settings::default() }).unwrap();
    let error = universe.advance(1u64 << 40).unwrap_err();
    let generation = universe.generation().clone();
    assert_eq!(error, UniverseError::OutOfMemory { generation, limit: 200_000 });
}
