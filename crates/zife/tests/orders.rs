//! The statistics of the random orders. The seeds are fixed, and the limits are wide.

use std::collections::HashMap;

use zife::Order;
use zife::pattern::{Raster, Rect, Soup};

/// Asserts that `hits` in `trials` is within five standard deviations of `chance`.
#[track_caller]
fn assert_chance(hits: usize, trials: usize, chance: f64, what: &str) {
    let (mean, variance) = (trials as f64 * chance, trials as f64 * chance * (1.0 - chance));
    assert!(
        (hits as f64 - mean).abs() <= 5.0 * variance.sqrt(),
        "{what}: {hits}, not about {mean}"
    );
}

const SIDE: usize = 512;

fn mask(chance: f64, seed: u64, generation: u64) -> Vec<bool> {
    let mut mask = vec![false; SIDE * SIDE];
    let cells = Order::Alpha(chance).cells(SIDE, SIDE, seed, generation);
    cells.into_iter().for_each(|(x, y)| mask[y * SIDE + x] = true);
    mask
}

/// Asserts that the cells of `other` agree with the cells set in `mask` only by chance.
#[track_caller]
fn assert_unrelated(mask: &[bool], other: &[bool], chance: f64, what: &str) {
    let given = || mask.iter().zip(other).filter(|&(&set, _)| set);
    assert_chance(given().filter(|&(_, &set)| set).count(), given().count(), chance, what);
}

#[test]
fn under_alpha_cells_take_part_independently_with_the_chance_given() {
    for chance in [0.0, 0.001, 0.1, 1.0 / 3.0, 0.5, 0.7, 0.99, 1.0] {
        let cells = mask(chance, 1, 0);
        for bit in 0..64 {
            let hits = cells[bit..].iter().step_by(64).filter(|&&set| set).count();
            assert_chance(hits, cells.len() / 64, chance, "one bit of the words");
        }
        if (0.1..=0.7).contains(&chance) {
            for distance in (1..=65).chain([SIDE - 1, SIDE, SIDE + 1]) {
                assert_unrelated(&cells, &cells[distance..], chance, "a cell further on");
            }
        }
        assert_unrelated(&cells, &mask(chance, 1, 1), chance, "the next generation");
        assert_unrelated(&cells, &mask(chance, 2, 0), chance, "the next seed");
    }
}

#[test]
fn an_order_is_unrelated_to_the_soup_of_its_seed() {
    let soup = Soup { width: SIDE, height: SIDE, density: 0.5, seed: 1 };
    let soup = soup.window(Rect { x: 0, y: 0, width: SIDE, height: SIDE });
    let alive: Vec<bool> =
        (0..SIDE * SIDE).map(|cell| soup.get(cell % SIDE, cell / SIDE) == 1).collect();
    assert_unrelated(&alive, &mask(0.5, 1, 0), 0.5, "the mask");
    for order in [Order::ShuffleOnce, Order::Shuffle, Order::Uniform] {
        let first = &order.cells(SIDE, SIDE, 1, 0)[..10_000];
        let hits = first.iter().filter(|(x, y)| alive[y * SIDE + x]).count();
        assert_chance(hits, first.len(), 0.5, "the first cells");
    }
}

#[test]
fn every_sequence_of_cells_is_as_likely_as_any_other() {
    const ROUNDS: usize = 30_000;
    let by_seed = |order: Order| move |draw| order.cells(2, 2, draw, 0);
    let by_generation = |order: Order| move |draw| order.cells(2, 2, 1, draw);
    let check = |sequences: usize, round: &dyn Fn(u64) -> Vec<(usize, usize)>| {
        let mut seen = HashMap::new();
        (0..ROUNDS as u64).for_each(|draw| *seen.entry(round(draw)).or_insert(0) += 1);
        assert_eq!(seen.len(), sequences);
        seen.values()
            .for_each(|&hits| assert_chance(hits, ROUNDS, 1.0 / sequences as f64, "a sequence"));
    };
    check(24, &by_seed(Order::ShuffleOnce));
    check(24, &by_seed(Order::Shuffle));
    check(24, &by_generation(Order::Shuffle));
    check(256, &by_seed(Order::Uniform));
    check(256, &by_generation(Order::Uniform));
    check(1, &by_generation(Order::ShuffleOnce));
}

#[test]
fn a_shuffle_visits_every_cell_and_uniform_misses_one_in_e() {
    let distinct = |order: Order| {
        let mut cells = order.cells(301, 200, 1, 7);
        assert!(cells.len() == 301 * 200 && cells.iter().all(|&(x, y)| x < 301 && y < 200));
        cells.sort_unstable();
        cells.dedup();
        cells.len()
    };
    assert_eq!([Order::ShuffleOnce, Order::Shuffle].map(distinct), [301 * 200; 2]);
    assert_chance(distinct(Order::Uniform), 301 * 200, 1.0 - (-1f64).exp(), "cells drawn");
}
