//! What `identify` says of known patterns, of traps for a hasty answer, and of random boards.

use std::collections::HashMap;
use std::ops::ControlFlow;

use zife::analysis::{AnalysisError, Budget, Identity, Kind, Trend, identify, identify_watched};
use zife::{BigInt, Document, Order, Overrides, Pattern, Settings, Universe, UniverseError};

use crate::support::{self, Family, Surface, cases, cells_of};

/// A name, an apgcode or RLE.
fn universe(text: &str, rule: &str) -> Universe {
    let overrides = Overrides { rule: Some(rule.parse().unwrap()), ..Overrides::default() };
    let document =
        Document::built_in(text, &overrides).or_else(|_| Document::parse(text, &overrides));
    document.unwrap().to_universe().unwrap()
}

fn identity(text: &str, rule: &str) -> Identity {
    let budget = Budget { generations: Some(20_000), time: None };
    identify(&universe(text, rule), budget).unwrap()
}

#[test]
fn classic_patterns_are_what_they_are_known_to_be() {
    for (text, rule, sentence) in [
        ("block", "life", "block: still life"),
        ("pulsar", "life", "pulsar: oscillator, period 3"),
        ("glider", "life", "glider: spaceship, period 4, c/4 diagonal"),
        ("glider", "LifeHistory", "glider: spaceship, period 4, c/4 diagonal"),
        ("copperhead", "life", "copperhead: spaceship, period 10, c/10 orthogonal"),
        ("2o$2B!", "B2/S/C3", "spaceship, period 1, c orthogonal"),
        ("diehard", "life", "dies at generation 130"),
        ("2o$o!", "life", "settles at generation 1 with 4 cells, period 1"),
        ("pi-heptomino", "life", "settles at generation 173 with 55 cells, period 2"),
        ("r-pentomino", "life", "settles at generation 1103 with 116 cells, period 4"),
        ("gosper-gun", "life", "grows by 5 cells, period 30"),
        ("infinite-growth", "life", "grows by 32 cells, period 288, c/12 diagonal"),
        ("glider", "B3/S23:T8,6", "oscillator, period 96"),
        ("glider", "B3/S23:T8,0", "spaceship, period 32, c/4 orthogonal"),
    ] {
        assert_eq!(identity(text, rule).to_string(), sentence, "{text}");
    }
}

#[test]
fn a_methuselah_names_what_it_leaves() {
    let objects = identity("r-pentomino", "life").objects;
    let found: Vec<_> = objects.iter().map(|(code, count)| format!("{count} {code}")).collect();
    let known = "8 xs4_33, 6 xq4_153, 4 xp2_7, 4 xs6_696, 1 xs5_253, 1 xs6_356, 1 xs7_2596";
    assert_eq!(found.join(", "), known);
}

#[test]
fn a_distant_collision_is_waited_for() {
    // The population is constant until the glider reaches the block, and then both vanish.
    let rle = "bo$2bo$3o999$1001b2o$1001b2o!";
    let (identity, mut universe) = (identity(rle, "life"), universe(rle, "life"));
    let settles_at = identity.settles_at.unwrap();
    assert!(settles_at > 3900, "{identity}");
    universe.advance(settles_at).unwrap();
    assert_eq!(universe.population(), identity.final_population.unwrap().into());
}

#[test]
fn a_gun_that_fires_at_an_eater_far_away_does_not_count_as_growing() {
    let mut gun = universe("gosper-gun", "life");
    let mut ahead = gun.clone();
    ahead.advance(3000u32).unwrap();
    let (x, y, _) = *cells_of(&ahead.pattern()).last().unwrap();
    [(0, 0), (1, 0), (0, 1), (1, 1)]
        .iter()
        .for_each(|it| gun.set_cell(x + it.0, y + it.1, 1).unwrap());
    let identity = identify(&gun, Budget { generations: Some(2500), time: None }).unwrap();
    assert_eq!((identity.kind, identity.generations), (Kind::Unknown, 2500));
}

#[test]
fn a_cycle_on_a_bounded_grid_is_the_references() {
    for mut random in cases(150) {
        let (rule, grid) = (random.rule(&Family::NEAREST), random.grid(&Surface::ALL, 4));
        // A History rule's marks are left out, which the reference does not do.
        if rule.to_string().ends_with("History") {
            continue;
        }
        let sweep = random.sweep();
        let order = random.pick(&[Order::Sync, sweep, Order::ShuffleOnce]);
        let pattern = random.board(&rule, grid);
        let settings = Settings { rule, grid, order, ..Settings::default() };
        let (mut cells, mut seen) = (cells_of(&pattern), HashMap::new());
        while !seen.contains_key(&cells) && seen.len() < 100 {
            seen.insert(cells.clone(), seen.len() as u64);
            cells = support::expected(&cells, &settings, 1);
        }
        let Some(&start) = seen.get(&cells) else { continue };
        let universe = Universe::new(pattern, settings.clone()).unwrap();
        let found = identify(&universe, Budget::default()).unwrap();
        if cells.is_empty() && !settings.rule.has_b0() {
            assert_eq!((found.kind, found.settles_at), (Kind::Dies, Some(start)), "{settings:?}");
        } else {
            let cycle = (Some(start), Some(seen.len() as u64 - start));
            assert_eq!((found.cycle_start, found.period), cycle, "{settings:?}");
        }
    }
}

#[test]
fn it_can_be_cancelled_and_refuses_a_random_order() {
    let stop = &mut |age| if age < 50 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let result = identify_watched(&universe("acorn", "life"), Budget::default(), stop);
    assert_eq!(result, Err(UniverseError::Cancelled.into()));
    let torus = universe("glider", "B3/S23:T8,8");
    let settings = Settings { order: Order::Shuffle, ..torus.settings().clone() };
    let result = identify(&Universe::new(torus.pattern(), settings).unwrap(), Budget::default());
    assert_eq!(result, Err(AnalysisError::RandomOrder(Order::Shuffle)));
}

#[test]
fn pseudo_objects_are_split_and_strict_ones_are_not() {
    // A lone cell far off dies at once, so that the rest is what the pattern leaves.
    for (rle, objects) in [
        ("2ob2o$2ob2o", vec![("xs4_33", 2)]),
        ("2o$2o2$4o$o2bo", vec![("xs10_32qr", 1)]),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o", vec![("xp2_7", 4)]),
        ("bo4bo$2bo4bo$3o2b3o", vec![("xq4_153", 2)]),
    ] {
        let found = identity(&format!("{rle}20$o!"), "life").objects;
        let found: Vec<_> = found.iter().map(|(code, count)| (code.as_str(), *count)).collect();
        assert_eq!(found, objects, "{rle}");
    }
}

#[test]
fn a_breeder_seems_to_grow_quadratically() {
    // This rule fills a diamond.
    let found = identity("o!", "B1234/S01234V");
    assert_eq!(found.to_string(), "seems to grow quadratically, period 1");
    assert_eq!((found.kind, found.trend), (Kind::Grows, Some(Trend::Quadratic)));
}

#[test]
fn growth_from_two_moving_sources_is_only_a_trend() {
    let pair = Universe::new(apart("infinite-growth", 200.into()), Settings::default()).unwrap();
    let found = identify(&pair, Budget { generations: Some(6000), time: None }).unwrap();
    assert_eq!((found.kind, found.trend), (Kind::Grows, Some(Trend::Linear)));
    assert_eq!(found.growth.unwrap() * 288, 64 * found.period.unwrap());
}

/// A pattern, and far to one side its reflection through a point.
fn apart(name: &str, distance: BigInt) -> Pattern {
    let mut pattern = universe(name, "life").pattern();
    for (x, y, state) in cells_of(&pattern.clone()) {
        pattern.set_cell(&distance - x, -&distance - y, state);
    }
    pattern
}

#[test]
fn ash_may_be_very_wide_and_a_cycle_wider_still() {
    let mut later = universe("r-pentomino", "life");
    later.advance(1u64 << 50).unwrap();
    let found = identify(&later, Budget::default()).unwrap();
    assert_eq!(found.objects, identity("r-pentomino", "life").objects);

    let pair = Universe::new(apart("blinker", BigInt::from(1) << 100), Settings::default());
    let found = identify(&pair.unwrap(), Budget::default()).unwrap();
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(2)));
}

#[test]
fn a_methuselah_settles_under_b0_as_under_its_dual() {
    let life = identity("r-pentomino", "life");
    let negative = identity("r-pentomino", "B0123478/S01234678");
    assert_eq!(negative, Identity { objects: Vec::new(), ..life });
}

#[test]
fn what_settles_on_a_blinking_background_keeps_its_period() {
    let mut proved_as_ash = 0;
    for seed in 0..12 {
        let mut soup = universe(&format!("census:b0:{seed}"), "B014/S3");
        let found = identify(&soup, Budget { generations: Some(1000), time: None }).unwrap();
        let (Some(at), Some(period)) = (found.settles_at, found.period) else { continue };
        proved_as_ash += usize::from(found.displacement.is_none());
        soup.advance(at + 1000 * period).unwrap();
        assert_eq!(soup.population(), found.final_population.unwrap().into());
    }
    assert!(proved_as_ash > 0);
}
