//! Moves between engines at chosen generations, held to the reference.

use std::ops::ControlFlow;

use zife_reference as reference;

use super::*;

fn assert_moves(rule: &str, grid: Grid, engines: &[EngineChoice], seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    // With the tiles named, the only moves are the test's own.
    let (engine, rule) = (EngineChoice::Tiles, rule.parse().unwrap());
    let settings = Settings { rule, grid, engine, ..Settings::default() };
    let state =
        |i: i64| (i % 20 - 15, i / 20 - 5, random.u8(..settings.rule.states().min(6) as u8));
    let cells: Vec<_> = (0..400).map(state).collect();
    let rule = reference::Rule::parse(&settings.rule.to_string());
    let mut truth =
        reference::Sparse::new(reference::Grid::parse(&grid.suffix()), cells.clone(), 0);
    let mut auto =
        Auto::new(engine, &Pattern::from_cells(cells), &settings, &mut || Ok(())).unwrap();
    let mut generation = BigUint::ZERO;
    for &engine in engines {
        auto.move_to(engine, &mut || Ok(())).unwrap();
        let (count, watch) = (random.u8(1..=13), &mut |_: &BigUint| ControlFlow::Continue(()));
        auto.advance(&mut Progress::new(&mut generation, count.into(), watch)).unwrap();
        (0..count).for_each(|_| truth.step(&rule));
        let (cells, found) = (truth.cells(), auto.pattern());
        assert_eq!((auto.choice(), auto.population()), (engine, cells.len().into()));
        assert!(cells.iter().all(|&(x, y, state)| found.cell(x, y) == state), "{settings:?}");
    }
}

#[test]
fn between_tiles_and_hashlife() {
    let engines = [EngineChoice::Tiles, EngineChoice::HashLife].repeat(3);
    let rules = ["life", "B03/S23", "antilife", "345/2/4", "LifeHistory", "B2-a/S12", "B2/S34H"];
    for (seed, rule) in (0..).zip(rules.repeat(2)) {
        assert_moves(rule, Grid::PLANE, &engines, seed);
    }
}

#[test]
fn between_tiles_and_dense() {
    for (seed, grid) in (0..).zip(["T50,40", "P41,33", "K40*,37", "S35"]) {
        let engines = [EngineChoice::Tiles, EngineChoice::Dense].repeat(2);
        assert_moves("345/2/4", grid.parse().unwrap(), &engines, seed);
    }
}
