//! The GPU engine's real shaders, held to the reference. Without an adapter, these tests fail.

mod support;

use std::ops::ControlFlow;

use support::{Family, Random, Surface, assert_agrees, assert_cells, cases, cells_of, expected};
use zife::{BigUint, EngineChoice, GpuTile, Grid, Pattern, Settings, Universe, UniverseError};

/// Its strips are 120 cells wide and its tiles 8 high, and it is quick to compile.
const SMALL: GpuTile = GpuTile { words: 4, rows: 2, threads: 8, generations: 4 };

fn on_gpu(grid: Grid) -> Settings {
    Settings { grid, engine: EngineChoice::Gpu, ..Settings::default() }
}

fn soup(random: &mut Random, settings: Settings) -> Universe {
    Universe::new(random.board(&settings.rule, settings.grid), settings).unwrap()
}

fn glider() -> Pattern {
    Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)])
}

#[test]
fn any_rule_with_any_tile() {
    for mut random in cases(10) {
        let (rule, grid) = (random.rule(&Family::NEAREST), random.grid(&Surface::PLAIN, 300));
        let (rows, generations) = (random.number(1..=3), random.number(1..=9));
        let gpu_tile = Some(GpuTile { rows, generations, threads: 24, ..SMALL });
        let mut universe = soup(&mut random, Settings { rule, gpu_tile, ..on_gpu(grid) });
        assert_agrees(&mut universe, 2);
        let (left, top) = grid.top_left();
        universe.set_cell(left, top, 1 - universe.cell(left, top).min(1)).unwrap();
        assert_agrees(&mut universe, 20);
    }
}

#[test]
fn sizes_around_a_strip_and_a_tile() {
    // Under this rule a wrong cell spreads at the speed of light, and a wall is born at once.
    let rule: zife::Rule = "B02468/S1357".parse().unwrap();
    let sizes = [(1, 1), (3, 9), (119, 7), (120, 8), (121, 17), (243, 2)];
    for ((width, height), mut random) in sizes.into_iter().zip(cases(6)) {
        for grid in [Grid::boxed(width, height), Grid::torus(width, height)] {
            let settings = Settings { rule: rule.clone(), gpu_tile: Some(SMALL), ..on_gpu(grid) };
            assert_agrees(&mut soup(&mut random, settings), 15);
        }
    }
}

#[test]
fn a_run_can_be_cancelled_and_a_cycle_is_skipped() {
    let settings = Settings { gpu_tile: Some(SMALL), ..on_gpu(Grid::torus(6, 8)) };
    let (far, period) = (BigUint::from(10u8).pow(30) + 3u8, 4u32 * 24);
    let mut universe = Universe::new(glider(), settings.clone()).unwrap();
    let after = |generations| expected(&cells_of(&glider()), &settings, generations);

    let result = universe.advance_watched(far.clone(), &mut |_| ControlFlow::Break(()));
    assert_eq!(result, Err(UniverseError::Cancelled));
    assert_cells(&universe, &after(universe.generation().try_into().unwrap()));

    universe.advance(&far - universe.generation()).unwrap();
    assert_cells(&universe, &after((&far % period).try_into().unwrap()));
    assert_eq!(universe.engine(), EngineChoice::Gpu);
}

#[test]
fn what_it_cannot_run_is_refused_with_the_reason() {
    let torus = || on_gpu(Grid::torus(9, 9));
    let tile = |tile| Settings { gpu_tile: Some(tile), ..torus() };
    for (settings, reason) in [
        (on_gpu(Grid::PLANE), "box or a plain torus"),
        (on_gpu(Grid::torus(9, 0)), "box or a plain torus"),
        (on_gpu("klein:9x9".parse().unwrap()), "box or a plain torus"),
        (on_gpu(Grid::torus(Grid::MAX_SIDE, 999)), "too long"),
        (Settings { order: "zigzag".parse().unwrap(), ..torus() }, "sync order"),
        (Settings { rule: "R2,C0,S5-8,B6-7,NM".parse().unwrap(), ..torus() }, "Larger than Life"),
        (tile(GpuTile { words: 0, ..SMALL }), "words"),
        (tile(GpuTile { generations: 0, ..SMALL }), "generations"),
        (tile(GpuTile { threads: 4, ..SMALL }), "more threads"),
        (tile(GpuTile { threads: usize::MAX, ..SMALL }), "threads on this device"),
    ] {
        let error = Universe::new(glider(), settings).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    let mut cramped =
        Universe::new(glider(), Settings { max_memory: Some(99), ..torus() }).unwrap();
    assert!(matches!(cramped.advance(1u8), Err(UniverseError::OutOfMemory { .. })));
}
