//! The engines for Larger than Life, held to the reference.

mod support;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use support::{Family, Random, Surface, assert_agrees, assert_cells, cases, cells_of, expected};
use zife::pattern::Soup;
use zife::{
    EngineChoice, Grid, Instructions, Order, Pattern, Rule, Settings, Universe, UniverseError,
};
use zife_reference as reference;

fn settings(random: &mut Random, rule: Rule, grid: Grid) -> Settings {
    let instructions = random.pick(&Instructions::available().collect::<Vec<_>>());
    let threads = NonZeroUsize::new(random.number(1..=3));
    let generation = random.number(0..=1).into();
    Settings { rule, grid, instructions, threads, generation, ..Settings::default() }
}

fn bosco_soup(side: usize) -> (Pattern, Settings) {
    let soup = Pattern::from_raster(Soup { width: side, height: side, density: 0.5, seed: 1 });
    (soup, Settings { rule: "bosco".parse().unwrap(), ..Settings::default() })
}

#[test]
fn every_bounded_grid_all_at_once_or_under_alpha() {
    for mut random in cases(300) {
        let rule = random.rule(&[Family::Ranged]);
        let (long, short) = (random.pick(&[70, 600, 4200]), random.pick(&[3, 12]));
        let (long, short) = (random.side(long), random.side(short));
        let (width, height) =
            random.pick(&[(long, short), (long, short), (short, long.min(300)), (33, 33)]);
        let grid = random.grid_of_size(&Surface::ALL, width, height);
        let order = if random.chance(0.3) { random.alpha() } else { Order::Sync };
        let pattern = random.board(&rule, grid);
        let settings = Settings { order, ..settings(&mut random, rule, grid) };
        assert_agrees(&mut Universe::new(pattern, settings).unwrap(), 2);
    }
}

/// The ranges lie on both sides of each change of lane size and of margin.
#[test]
fn long_ranges_at_a_sample_of_cells() {
    let ranges = [7, 8, 10, 11, 62, 63, 127, 128, 181, 257, 500];
    for (range, mut random) in ranges.repeat(3).into_iter().zip(cases(u64::MAX)) {
        // Under this rule, a count that is off by one often gives the wrong cell.
        let shape = random.pick(&["M", "N", "C", "C", "B", "H", "+"]);
        let size = reference::Rule::parse(&format!("R{range},C2,S,B,N{shape}")).neighbours();
        let counts = (size / 2 - range..size / 2 + range).step_by(2).map(|count| count.to_string());
        let text = format!(
            "R{range},C2,S0-{},B{},N{shape}",
            size / 2,
            counts.collect::<Vec<_>>().join(",")
        );

        let (width, height) = (range + random.number(1..=99), range / 4 + random.number(1..=9));
        let grid = random.grid_of_size(&Surface::ALL[1..], width, height);
        let ((width, height), (left, top)) = (grid.size().unwrap(), grid.top_left());
        let soup = Pattern::from_raster(Soup { width, height, density: 0.5, seed: 1 });
        let before = soup.window(0, 0, width, height);
        let settings = settings(&mut random, text.parse().unwrap(), grid);
        let mut universe = Universe::new(soup.translated(left, top), settings).unwrap();
        universe.advance(1u8).unwrap();

        let (rule, joins) = (reference::Rule::parse(&text), reference::Grid::parse(&grid.suffix()));
        for _ in 0..1500 / range {
            let (x, y) =
                (random.number(0..=width - 1) as i64, random.number(0..=height - 1) as i64);
            let state = |(x, y)| before.get(x as usize, y as usize);
            let next = rule.next(|dx, dy| joins.cell(x + dx, y + dy).map_or(0, state));
            assert_eq!(universe.cell(left + x, top + y), next, "range {range}, N{shape}, {grid}");
        }
    }
}

#[test]
fn one_cell_gives_birth_to_its_neighbourhood() {
    let sizes = [("M", 1_002_000), ("N", 501_000), ("B", 501_000), ("+", 2000), ("H", 751_500)];
    for (shape, neighbours) in sizes {
        let rule = format!("R500,C2,S,B1,N{shape}").parse().unwrap();
        let mut universe = Universe::new(
            Pattern::from_cells([(7, 7, 1)]),
            Settings { rule, ..Settings::default() },
        )
        .unwrap();
        universe.advance(1u8).unwrap();
        assert_eq!(universe.population(), u32::into(neighbours), "{shape}");
    }
}

#[test]
fn the_plane_tubes_and_huge_grids() {
    for mut random in cases(150) {
        let mut rule = random.plane_rule(&[Family::Ranged]);
        if random.chance(0.1) {
            let range = random.pick(&[15, 16, 17]);
            rule = random.ranged_text(range, 2).parse().unwrap();
        }
        let (side, huge) = (random.side(70), Grid::MAX_SIDE - random.number(0..=40));
        let (width, height) = random.pick(&[(0, 0), (0, 0), (0, side), (side, 0), (huge, huge)]);
        let grid = random.pick(&[Grid::torus(width, height), Grid::boxed(width, height)]);
        if rule.has_b0() && grid.size().is_some() {
            continue;
        }
        let mut length = |side| random.side(if side == 0 { 20 } else { usize::min(side, 20) });
        let ((columns, rows), (left, top)) = ((length(width), length(height)), grid.top_left());
        let pattern = random.soup(&rule, columns, rows).translated(left, top);
        let settings =
            Settings { engine: EngineChoice::Tiles, ..settings(&mut random, rule, grid) };
        let cells = expected(&cells_of(&pattern), &settings, 3);
        let mut universe = Universe::new(pattern, settings).unwrap();
        universe.advance(3u8).unwrap();
        assert_cells(&universe, &cells);
    }
}

/// Long runs, in which regions sleep and wake, are held to the engine that the reference checks.
#[test]
fn regions_agree_with_the_whole_board() {
    let rules = [
        "bosco",
        "majority",
        "R5,C2,S33-57,B34-45History",
        "R3,C4,S10-20,B14-19,NC",
        "R20,C2,S480-830,B480-660",
    ];
    for (rule, mut random) in rules.repeat(3).into_iter().zip(cases(u64::MAX)) {
        let (width, height) = random.pick(&[(1100, 1030), (4500, 100), (333, 200)]);
        let grid = random.grid_of_size(&Surface::PLAIN, width, height);
        let (left, top) = grid.top_left();
        let soup = Pattern::from_raster(Soup { width, height, density: 0.5, seed: 1 })
            .translated(left, top);
        let [regions, whole] = [EngineChoice::Tiles, EngineChoice::Dense].map(|engine| {
            let settings =
                Settings { engine, ..settings(&mut random, rule.parse().unwrap(), grid) };
            let highest = settings.rule.states() as u8 - 1;
            let mut universe = Universe::new(soup.clone(), settings).unwrap();
            universe.advance(30u8).unwrap();
            (0..200).for_each(|cell| {
                universe.set_cell(cell % 14, cell / 14 * 2, [1, 1, 1, highest][cell % 4]).unwrap()
            });
            universe.advance(10u8).unwrap();
            universe.window(left, top, width, height)
        });
        assert!(regions == whole, "{rule} on {grid}");
    }
}

#[test]
fn a_long_generation_goes_in_pieces_and_can_be_cancelled() {
    // Circles are the costliest, so a small board is enough. Rows of 4,200 cells take two strips.
    for (rule, width, height, is_long) in [
        ("R60,C2,S5000-5750,B5600-5800,NC", 4200, 1100, true),
        ("R9,C3,S150-190,B170-185", 4200, 90, false),
    ] {
        let soup = Pattern::from_raster(Soup { width, height, density: 0.5, seed: 1 });
        let soup = soup.translated(width as i64 / -2, height as i64 / -2);
        let (rule, grid): (Rule, _) = (rule.parse().unwrap(), Grid::torus(width, height));
        let [mut dense, mut tiles] = [EngineChoice::Dense, EngineChoice::Tiles].map(|engine| {
            let (rule, threads) = (rule.clone(), NonZeroUsize::new(1));
            Universe::new(
                soup.clone(),
                Settings { rule, grid, engine, threads, ..Settings::default() },
            )
            .unwrap()
        });
        dense.advance(1u8).unwrap();
        if is_long {
            let result = dense.advance_watched(1u8, &mut |_| ControlFlow::Break(()));
            assert_eq!((result, dense.generation()), (Err(UniverseError::Cancelled), &1u8.into()));
        }
        tiles.advance(1u8).unwrap();
        let (left, top) = grid.top_left();
        assert!(dense.window(left, top, width, height) == tiles.window(left, top, width, height));
    }
}

#[test]
fn a_twisted_grid_is_held_whole_however_sparse() {
    let (soup, settings) = bosco_soup(10);
    let grid = "klein:30000x30000".parse().unwrap();
    let new = |engine| Universe::new(soup.clone(), Settings { grid, engine, ..settings.clone() });
    assert_eq!(new(EngineChoice::Auto).unwrap().engine(), EngineChoice::Dense);
    assert!(new(EngineChoice::Tiles).unwrap_err().to_string().contains("--engine dense"));
}

#[test]
fn a_pattern_that_has_settled_costs_nothing() {
    let (soup, settings) = bosco_soup(100);
    let mut universe =
        Universe::new(soup, Settings { rule: "R4,C2,S20-80,B60-80".parse().unwrap(), ..settings })
            .unwrap();
    universe.advance(u128::MAX).unwrap();
    assert_ne!(universe.bounds(), None);
    assert_agrees(&mut universe, 1);
}

#[test]
fn a_run_that_stops_early_leaves_a_whole_generation() {
    let (soup, settings) = bosco_soup(40);
    let settings =
        Settings { rule: "R2,C2,S1-9,B1-4".parse().unwrap(), max_memory: Some(50_000), ..settings };
    let mut universe = Universe::new(soup.clone(), settings.clone()).unwrap();
    assert_eq!(
        universe.advance_watched(9u8, &mut |_| ControlFlow::Break(())),
        Err(UniverseError::Cancelled)
    );
    let Err(UniverseError::OutOfMemory { generation, .. }) = universe.advance(10_000u32) else {
        panic!("the pattern grows without end");
    };
    let mut unlimited = Universe::new(soup, Settings { max_memory: None, ..settings }).unwrap();
    unlimited.advance(generation).unwrap();
    assert_cells(&universe, &cells_of(&unlimited.pattern()));
}
