//! The tiles engine against the reference.

mod support;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use support::{Family, Random, Surface, assert_agrees, assert_cells, cases, cells_of, expected};
use zife::{
    BigInt, BigUint, EngineChoice, Grid, Instructions, Pattern, Rule, Settings, Universe,
    UniverseError,
};

const GLIDER: [support::Cell; 5] = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];

fn settings(rule: Rule, grid: Grid) -> Settings {
    Settings { rule, grid, engine: EngineChoice::Tiles, ..Settings::default() }
}

fn rule_without_b0(random: &mut Random) -> Rule {
    std::iter::repeat_with(|| random.rule(&Family::NEAREST)).find(|rule| !rule.has_b0()).unwrap()
}

/// Advances a few times by counts that fall on and between steps.
fn assert_runs(random: &mut Random, pattern: Pattern, settings: Settings) {
    let instructions = random.pick(&Instructions::available().collect::<Vec<_>>());
    let generation = random.number(0..=3).into();
    let mut universe =
        Universe::new(pattern, Settings { instructions, generation, ..settings }).unwrap();
    for _ in 0..3 {
        assert_agrees(&mut universe, random.number(1..=7) as u64);
    }
}

#[test]
fn every_family_on_the_plane() {
    for mut random in cases(40) {
        let rule = random.plane_rule(&Family::NEAREST);
        let (width, height) = (random.side(60), random.side(60));
        let soup = random.soup(&rule, width, height).translated(-37, 1i64 << 40);
        assert_runs(&mut random, soup, settings(rule, Grid::PLANE));
    }
}

#[test]
fn tubes() {
    for mut random in cases(40) {
        let rule = random.plane_rule(&Family::NEAREST);
        let (width, height) = (random.side(60), random.side(60));
        let (across, down) = random.pick(&[(width, 0), (0, height)]);
        let grid = random.pick(&[Grid::torus(across, down), Grid::boxed(across, down)]);
        let (left, top) = grid.top_left();
        let soup = random.soup(&rule, width, height).translated(left, top);
        assert_runs(&mut random, soup, settings(rule, grid));
    }
}

#[test]
fn small_grids_of_every_surface() {
    for mut random in cases(100) {
        let (rule, grid) = (rule_without_b0(&mut random), random.grid(&Surface::ALL, 90));
        let board = random.board(&rule, grid);
        assert_runs(&mut random, board, settings(rule, grid));
    }
}

#[test]
fn edges_and_corners_of_huge_grids() {
    for mut random in cases(60) {
        let rule = rule_without_b0(&mut random);
        let side = Grid::MAX_SIDE - random.number(0..=50);
        let grid = random.grid_of_size(&Surface::ALL, side, side);
        let (first, _) = grid.top_left();
        let places = [first, first + 2, 0, first + side as i64 - 12];
        let soup =
            random.soup(&rule, 12, 12).translated(random.pick(&places), random.pick(&places));
        let (cells, settings) = (cells_of(&soup), settings(rule, grid));
        let generations = random.number(1..=18) as u64;
        let mut universe = Universe::new(soup, settings.clone()).unwrap();
        universe.advance(generations).unwrap();
        assert_cells(&universe, &expected(&cells, &settings, generations));
    }
}

#[test]
fn long_runs_sleep_wake_and_take_edits() {
    for mut random in cases(12) {
        let rule: Rule =
            random.pick(&["life", "highlife", "LifeHistory", "B3/S2-i34q"]).parse().unwrap();
        let grid = random.grid_of_size(&Surface::ALL, 75, 61);
        let grid = random.pick(&[Grid::PLANE, Grid::torus(0, 50), grid]);
        let soup = random.soup(&rule, 20, 20);
        let mut universe = Universe::new(soup, settings(rule, grid)).unwrap();
        for _ in 0..4 {
            assert_agrees(&mut universe, random.number(60..=120) as u64);
            let (x, y) = (random.number(0..=40) as i64 - 22, random.number(0..=40) as i64 - 22);
            for (across, down, state) in GLIDER {
                universe.set_cell(x + across, y + down, state).unwrap();
                assert_eq!(universe.cell(x + across, y + down), state);
            }
        }
    }
}

fn large_soup() -> Pattern {
    let cells = (0..1000 * 1000).map(|index| (index % 1000, index / 1000, 1));
    let mut random = Random::new(1);
    Pattern::from_cells(cells.filter(|_| random.chance(0.3)))
}

#[test]
fn threads_and_cancelling_change_nothing() {
    let (soup, life) = (large_soup(), settings(Rule::life(), Grid::PLANE));
    let run = |threads, cancels| {
        let settings = Settings { threads: NonZeroUsize::new(threads), ..life.clone() };
        let mut universe = Universe::new(soup.clone(), settings).unwrap();
        let flow = if cancels { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        while let Err(error) =
            universe.advance_watched(203u32 - universe.generation(), &mut |_| flow)
        {
            assert_eq!(error, UniverseError::Cancelled);
        }
        cells_of(&universe.pattern())
    };
    let alone = run(1, false);
    assert!(run(3, false) == alone && run(1, true) == alone && run(2, true) == alone);
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let settings = settings("B1/S".parse().unwrap(), Grid::PLANE);
    let settings = Settings { max_memory: Some(6000), ..settings };
    let mut universe = Universe::new(Pattern::from_cells(GLIDER), settings.clone()).unwrap();
    universe.advance(1u32).unwrap();
    let error = universe.advance(1000u32).unwrap_err();
    let generation = universe.generation().clone();
    assert_eq!(error, UniverseError::OutOfMemory { generation: generation.clone(), limit: 6000 });
    assert_cells(&universe, &expected(&GLIDER, &settings, generation.try_into().unwrap()));
}

#[test]
fn a_glider_frees_the_tiles_behind_it() {
    let settings = Settings { max_memory: Some(100_000), ..settings(Rule::life(), Grid::PLANE) };
    let far = BigInt::from(10).pow(30);
    let glider = Pattern::from_cells(GLIDER).translated(far.clone(), -&far);
    let mut universe = Universe::new(glider, settings).unwrap();
    universe.advance(80_000u32).unwrap();
    let window = universe.window(&far + 20_000, 20_000 - &far, 3, 3);
    assert_eq!(cells_of(&Pattern::from_raster(window)), GLIDER);
    assert_eq!(universe.population(), 5u32.into());
}

#[test]
fn a_sleeping_universe_skips_to_the_end() {
    let blinker = Pattern::from_cells([(0, 0, 1), (1, 0, 1), (2, 0, 1)]);
    let mut universe = Universe::new(blinker, settings(Rule::life(), Grid::PLANE)).unwrap();
    universe.advance(BigUint::from(10u32).pow(100) + 1u32).unwrap();
    assert_cells(&universe, &[(1, -1, 1), (1, 0, 1), (1, 1, 1)]);
}

#[test]
fn a_glider_skips_its_laps_of_the_grid() {
    for grid in ["T300,300", "T100,150", "K60*,60"] {
        let settings = Settings { grid: grid.parse().unwrap(), ..Settings::default() };
        let settings = Settings { engine: EngineChoice::Tiles, ..settings };
        let mut universe = Universe::new(Pattern::from_cells(GLIDER), settings.clone()).unwrap();
        universe.advance(1u8).unwrap();
        universe.advance(BigUint::from(2400u32).pow(20) + 6u8).unwrap();
        assert_cells(&universe, &expected(&GLIDER, &settings, 7));
        // An edit ends the cycle.
        (0..3).for_each(|x| universe.set_cell(x + 5, 8, 1).unwrap());
        assert_agrees(&mut universe, 30);
    }
}

#[test]
fn cycles_are_skipped_as_the_dense_engine_skips_them() {
    for mut random in cases(12) {
        let grid = random.grid_of_size(&Surface::ALL, 60, 60);
        let (soup, generations) =
            (random.board(&Rule::life(), grid), random.number(1 << 30..=1 << 31));
        let [tiles, dense] = [EngineChoice::Tiles, EngineChoice::Dense].map(|engine| {
            let settings = Settings { engine, ..settings(Rule::life(), grid) };
            let mut universe = Universe::new(soup.clone(), settings).unwrap();
            universe.advance(generations).unwrap();
            cells_of(&universe.pattern())
        });
        assert_eq!(tiles, dense, "{grid}");
    }
}

#[test]
fn counts_follow_every_generation() {
    for mut random in cases(6) {
        let rule: Rule = random.pick(&["life", "345/2/4"]).parse().unwrap();
        let grid = random.pick(&[Grid::PLANE, Grid::torus(0, 70), Grid::boxed(150, 0)]);
        let mut universe = Universe::new(random.soup(&rule, 30, 30), settings(rule, grid)).unwrap();
        for _ in 0..150 {
            universe.advance(random.pick(&[1u8, 1, 2, 9])).unwrap();
            let pattern = universe.pattern();
            assert_eq!(universe.population(), pattern.population());
            assert_eq!(universe.bounds(), pattern.bounds());
        }
    }
}
