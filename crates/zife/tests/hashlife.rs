//! HashLife against the reference, and against arithmetic where the reference cannot follow.

mod support;

use std::ops::ControlFlow;

use support::{Family, assert_agrees, assert_cells, cases, cells_of, expected};
use zife::pattern::Soup;
use zife::{
    BigInt, BigUint, EngineChoice, Instructions, Pattern, Settings, Universe, UniverseError,
};

const GLIDER: [(i64, i64, u8); 5] = [(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)];
const ACORN: [(i64, i64, u8); 7] =
    [(1, 0, 1), (3, 1, 1), (0, 2, 1), (1, 2, 1), (4, 2, 1), (5, 2, 1), (6, 2, 1)];

fn hashlife() -> Settings {
    Settings { engine: EngineChoice::HashLife, ..Settings::default() }
}

#[test]
fn every_nearest_rule_agrees_with_the_reference() {
    let sets: Vec<_> = Instructions::available().collect();
    for mut random in cases(60) {
        let rule = random.plane_rule(&Family::NEAREST);
        let (width, height) = (random.side(40), random.side(40));
        let [x, y] = [(); 2].map(|()| random.number(0..=200) as i64 - 100);
        let pattern = random.soup(&rule, width, height).translated(x, y);
        let (generation, instructions) = (random.number(0..=3).into(), random.pick(&sets));
        let mut universe =
            Universe::new(pattern, Settings { rule, generation, instructions, ..hashlife() })
                .unwrap();
        for most in [2, 36, 2] {
            assert_agrees(&mut universe, random.number(1..=most) as u64);
        }
    }
}

#[test]
fn steps_of_any_length_share_one_memory() {
    for mut random in cases(6) {
        let settings = hashlife();
        let mut universe = Universe::new(random.soup(&settings.rule, 20, 20), settings).unwrap();
        let lengths = [1, 16, 64, random.number(1..=300), random.number(1..=40)];
        for _ in 0..10 {
            assert_agrees(&mut universe, random.pick(&lengths) as u64);
        }
    }
}

#[test]
fn a_tiny_memory_limit_changes_nothing() {
    for mut random in cases(12) {
        let rule = random.pick(&["life", "highlife", "LifeHistory", "345/2/4", "B017/S1"]);
        let rule: zife::Rule = rule.parse().unwrap();
        let generations = if rule.states() == 4 || rule.has_b0() { 90 } else { 300 };
        let max_memory = Some(40_000 * rule.planes() as u64);
        let pattern = random.soup(&rule, 40, 40);
        let settings = Settings { rule, max_memory, ..hashlife() };
        assert_agrees(&mut Universe::new(pattern, settings).unwrap(), generations);
    }
}

#[test]
fn collections_in_mid_step_keep_a_long_run_exact() {
    let run = |max_memory| {
        let settings = Settings { max_memory, ..hashlife() };
        let mut universe = Universe::new(Pattern::from_cells(ACORN), settings).unwrap();
        universe.advance(10u64.pow(15)).unwrap();
        assert_eq!(universe.population(), 633u32.into());
        universe.bounds()
    };
    for limit in [700_000, 2_000_000] {
        assert_eq!(run(Some(limit)), run(None));
    }
}

#[test]
fn outgrowing_the_limit_leaves_a_whole_generation() {
    let settings =
        Settings { rule: "B2/S".parse().unwrap(), max_memory: Some(20_000), ..hashlife() };
    let mut universe = Universe::new(Pattern::from_cells(ACORN), settings.clone()).unwrap();
    let error = universe.advance(1_000_000u32).unwrap_err();
    let generation = universe.generation().clone();
    assert_eq!(error, UniverseError::OutOfMemory { generation: generation.clone(), limit: 20_000 });
    assert_cells(&universe, &expected(&ACORN, &settings, generation.try_into().unwrap()));
}

#[test]
fn a_glider_arrives_after_any_number_of_generations() {
    for digits in [1, 19, 100, 5_000] {
        let distance = BigUint::from(10u8).pow(digits) + 7u8;
        let mut universe = Universe::new(Pattern::from_cells(GLIDER), hashlife()).unwrap();
        universe.advance(4u8 * &distance).unwrap();
        let (bounds, place) = (universe.bounds().unwrap(), BigInt::from(distance));
        assert_eq!((&bounds.x, &bounds.y), (&place, &place));
        assert_eq!(universe.population(), 5u8.into());
        assert_eq!(
            cells_of(&Pattern::from_raster(universe.window(place.clone(), place, 3, 3))),
            GLIDER
        );
    }
}

#[test]
fn a_population_may_pass_any_machine_word() {
    // From one cell, this rule makes nine copies for each lone 1 in the binary generation.
    let settings = Settings { rule: "B1357/S02468".parse().unwrap(), ..hashlife() };
    let mut universe = Universe::new(Pattern::from_cells([(0, 0, 1)]), settings).unwrap();
    universe.advance(BigUint::from(4u8).pow(80) / 3u8).unwrap();
    assert_eq!(universe.population(), BigUint::from(9u8).pow(80));
}

#[test]
fn cells_can_be_set_anywhere_while_it_runs() {
    for mut random in cases(10) {
        let rule = random.plane_rule(&[Family::Counts]);
        let (states, pattern) = (usize::from(rule.states()), random.soup(&rule, 9, 9));
        let mut universe = Universe::new(pattern, Settings { rule, ..hashlife() }).unwrap();
        assert_agrees(&mut universe, 3);
        let mut cells = cells_of(&universe.pattern());
        for _ in 0..30 {
            let [x, y] = [(); 2].map(|()| random.number(0..=160) as i64 - 80);
            let state = random.number(0..=states - 1) as u8;
            universe.set_cell(x, y, state).unwrap();
            cells.push((x, y, state));
        }
        assert_cells(&universe, &cells_of(&Pattern::from_cells(cells)));
        assert_agrees(&mut universe, 3);

        let (far, population) = (BigInt::from(10).pow(50), universe.population());
        universe.set_cell(-&far, far.clone(), 1).unwrap();
        assert_eq!((universe.cell(-&far, far.clone()), universe.cell(1 - &far, far)), (1, 0));
        assert_eq!(universe.population(), population + 1u8);
    }
}

#[test]
fn a_cancelled_run_goes_on_from_where_it_stopped() {
    let soup = || support::Random::new(1).soup(&zife::Rule::life(), 400, 400);
    let mut whole = Universe::new(soup(), hashlife()).unwrap();
    whole.advance(3_000u32).unwrap();

    let (mut universe, mut cancellations) = (Universe::new(soup(), hashlife()).unwrap(), 0);
    let mut stop = |_: &BigUint| ControlFlow::Break(());
    while let Err(error) = universe.advance_watched(3_000u32 - universe.generation(), &mut stop) {
        assert_eq!(error, UniverseError::Cancelled);
        cancellations += 1;
    }
    assert!(cancellations > 10);
    assert_cells(&universe, &cells_of(&whole.pattern()));
}

#[test]
fn loading_can_be_cancelled() {
    let soup = Soup { width: 1 << 16, height: 1 << 16, density: 0.5, seed: 1 };
    let mut universe = Universe::new(Pattern::from_raster(soup), hashlife()).unwrap();
    let result = universe.advance_watched(1u8, &mut |_| ControlFlow::Break(()));
    assert_eq!((result, universe.generation()), (Err(UniverseError::Cancelled), &BigUint::ZERO));
}

#[test]
fn long_ranges_and_bounded_grids_are_declined() {
    let ranged = Settings { rule: "R2,C0,M0,S3..5,B3..4,NM".parse().unwrap(), ..hashlife() };
    let torus = Settings { grid: zife::Grid::torus(8, 8), ..hashlife() };
    for (settings, reason) in [(ranged, "range 1"), (torus, "plane")] {
        let error = Universe::new(Pattern::default(), settings).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
}
