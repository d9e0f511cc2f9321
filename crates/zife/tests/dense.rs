//! The folded engine, on every instruction set and thread count, held to the reference.

mod support;

use std::num::NonZeroUsize;

use support::{Family, Random, Surface, assert_agrees, cases, cells_of};
use zife::pattern::Soup;
use zife::{BigUint, EngineChoice, Grid, Instructions, Order, Pattern, Rule, Settings, Universe};

fn universe(random: &mut Random, rule: Rule, grid: Grid, order: Order) -> Universe {
    let instructions = random.pick(&Instructions::available().collect::<Vec<_>>());
    let (pattern, threads) = (random.board(&rule, grid), NonZeroUsize::new(random.number(1..=4)));
    let engine = EngineChoice::Dense;
    let settings =
        Settings { rule, grid, order, engine, threads, instructions, ..Settings::default() };
    Universe::new(pattern, settings).unwrap()
}

#[test]
fn steps_at_sizes_around_each_boundary() {
    for mut random in cases(120) {
        let (rule, grid) = (random.rule(&Family::NEAREST), random.grid(&Surface::ALL, 260));
        let alpha = random.alpha();
        let order = random.pick(&[Order::Sync, Order::Sync, alpha, Order::ShuffleOnce]);
        let mut universe = universe(&mut random, rule, grid, order);
        assert_agrees(&mut universe, 3);
        let (left, top) = grid.top_left();
        universe.set_cell(left, top, 1 - universe.cell(left, top).min(1)).unwrap();
        assert_agrees(&mut universe, 2);
    }
}

/// Under the last two of Life's kin, one cell's effect runs the length of a sweep.
fn swept(random: &mut Random, lines: usize, length: usize) -> Universe {
    let known = random.pick(&["B3/S23", "B3/S2345678", "B1357/S1357", "B12345678/S012345678"]);
    let (drawn, order) = (random.rule(&Family::NEAREST), random.sweep());
    let rule = random.pick(&[drawn, known.parse().unwrap()]);
    let by_rows = order.to_string().contains("rows");
    let (width, height) = if by_rows { (length, lines) } else { (lines, length) };
    let grid = random.grid_of_size(&Surface::PLAIN, width, height);
    universe(random, rule, grid, order)
}

#[test]
fn sweeps_of_long_lines_around_each_boundary() {
    for mut random in cases(140) {
        let length = random.pick(&[64, 128, 256, 512, 1024, 3072, 9000]) + random.number(0..=6) - 3;
        let lines = random.number(1..=7);
        assert_agrees(&mut swept(&mut random, lines, length), 6);
    }
}

#[test]
fn sweeps_of_short_lines_around_each_boundary() {
    for mut random in cases(100) {
        let lines = random.pick(&[4, 16, 48, 256, 1024, 2048, 4096]) + random.number(0..=6) - 3;
        let longest = if lines / 100 == 10 { 34 } else { 9 };
        let length = random.number(1..=longest);
        assert_agrees(&mut swept(&mut random, lines, length), 3);
    }
}

#[test]
fn a_sweep_wakes_the_empty_lines_that_cells_reach() {
    for mut random in cases(60) {
        let (width, height) = (random.number(8..=140), random.number(8..=140));
        let (rule, order) = (random.rule(&Family::NEAREST), random.sweep());
        let grid = random.grid_of_size(&Surface::PLAIN, width, height);
        let (left, top) = grid.top_left();
        let settings = Settings { rule, grid, order, ..Settings::default() };
        let mut universe = Universe::new(Pattern::default(), settings).unwrap();
        for _ in 0..2 {
            let (x, y) = (random.pick(&[0, width / 2, width - 3]), random.pick(&[0, height - 3]));
            for cell in (0..9).filter(|_| random.chance(0.6)) {
                let (x, y) = (left + (x + cell % 3) as i64, top + (y + cell / 3) as i64);
                universe.set_cell(x, y, 1).unwrap();
            }
            assert_agrees(&mut universe, 5);
        }
    }
}

/// Large boards run in deep passes and on threads. One step at a time, they do neither.
#[test]
fn deep_passes_and_threads_equal_single_steps() {
    for mut random in cases(24) {
        let rule = random.pick(&["B3/S23", "B1357/S02468", "B2/S345/C4"]).parse().unwrap();
        let width = random.pick(&[5, 300, 2047, 2048, 3001, 40_000]);
        let height = random.number(5_000_000..=9_000_000) / width;
        let height = random.pick(&[height, height.next_power_of_two()]);
        let (grid, sweep) = (random.grid_of_size(&Surface::PLAIN, width, height), random.sweep());
        let order = if width > 5 && random.chance(0.5) { sweep } else { Order::Sync };
        let ((left, top), seed) = (grid.top_left(), random.number(0..=99) as u64);
        let soup = Soup { width, height, density: 0.5, seed };
        let pattern = Pattern::from_raster(soup).translated(left, top);
        let threads = NonZeroUsize::new(random.number(1..=4));
        let settings = Settings { rule, grid, order, threads, ..Settings::default() };
        let mut together = Universe::new(pattern.clone(), settings.clone()).unwrap();
        let mut singly =
            Universe::new(pattern, Settings { threads: NonZeroUsize::new(1), ..settings }).unwrap();
        for generations in [random.number(2..=9), random.number(10..=40)] {
            together.advance(generations).unwrap();
            (0..generations).for_each(|_| singly.advance(1u8).unwrap());
            let [one, other] = [&together, &singly].map(|it| it.window(left, top, width, height));
            assert!(one == other, "{together:?}");
        }
    }
}

#[test]
fn a_board_in_bands_agrees_with_the_reference() {
    for (mut random, order) in cases(4).zip(["sync", "sync", "alpha=0.7", "shuffle-once"]) {
        let (width, height) =
            (random.number(2000..=2100), if order == "sync" { 2100 } else { 1100 });
        let grid = random.grid_of_size(&Surface::PLAIN, width, height);
        let (rule, order, threads) = (Rule::life(), order.parse().unwrap(), NonZeroUsize::new(2));
        let pattern = random.board(&rule, grid);
        let settings = Settings { rule, grid, order, threads, ..Settings::default() };
        assert_agrees(&mut Universe::new(pattern, settings).unwrap(), 2);
    }
}

/// Large boards are loaded in shares and tiles, and empty tiles are left out.
#[test]
fn a_rule_that_changes_nothing_gives_back_what_was_loaded() {
    for mut random in cases(24) {
        let long = random.pick(&[700, 1500, 5000, 70_000]) + random.number(0..=64);
        let other = random.number(1..=12_000_000 / long);
        let (width, height) = random.pick(&[(long, other), (other, long)]);
        let (grid, sweep) = (random.grid_of_size(&Surface::PLAIN, width, height), random.sweep());
        let ((left, top), share) = (grid.top_left(), random.pick(&[1, 3]));
        let (x, y) =
            (random.number(0..=width - width.div_ceil(share)), height - height.div_ceil(share));
        let soup = Soup { width: width.div_ceil(share), height: height - y, density: 0.5, seed: 1 };
        let pattern = Pattern::from_raster(soup).translated(left + x as i64, top + y as i64);
        let settings = Settings {
            rule: "B/S012345678".parse().unwrap(),
            grid,
            order: random.pick(&[Order::Sync, sweep, sweep]),
            engine: EngineChoice::Dense,
            threads: NonZeroUsize::new(random.number(1..=4)),
            ..Settings::default()
        };
        let mut universe = Universe::new(pattern.clone(), settings).unwrap();
        universe.advance(1u8).unwrap();
        let is_same =
            universe.window(left, top, width, height) == pattern.window(left, top, width, height);
        assert!(is_same, "{universe:?}");
    }
}

#[test]
fn a_cycle_is_skipped_exactly() {
    let glider = Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)]);
    let settings = Settings { grid: Grid::torus(13, 17), ..Settings::default() };
    let (far, period) = (BigUint::from(10u8).pow(30) + 3u8, 4u32 * 13 * 17);
    let [mut skipping, mut plain] =
        [(); 2].map(|()| Universe::new(glider.clone(), settings.clone()).unwrap());
    skipping.advance(far.clone()).unwrap();
    assert_agrees(&mut plain, (&far % period).try_into().unwrap());
    assert_eq!(cells_of(&skipping.pattern()), cells_of(&plain.pattern()));
    assert_eq!(*skipping.generation(), far);
}
