//! Stacks of boards and their ensembles, held to the reference and to single runs.

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;

use zife::analysis::{Ensemble, Outcome, ensemble, orders, run_seed};
use zife::in_place::Stepper;
use zife::pattern::{Bitmap, Soup};
use zife::{Grid, Instructions, Order, Pattern, Settings, Universe, UniverseError};

use crate::go_on;
use crate::support::{self, Family, Surface, cases, cells_of};

#[test]
fn many_boards_advance_as_the_reference_does() {
    for mut random in cases(120) {
        let surfaces =
            if random.chance(0.9) { &[Surface::Box, Surface::Torus][..] } else { &Surface::ALL };
        let longest = random.pick(&[5, 20, 70]);
        let (rule, grid) = (random.rule(&Family::NEAREST), random.grid(surfaces, longest));
        let instructions = random.pick(&Instructions::available().collect::<Vec<_>>());
        let (order, generation) = (random.order(), random.number(0..=3).into());
        let settings =
            Settings { rule, grid, order, generation, instructions, ..Settings::default() };
        let ((left, top), (width, height)) = (grid.top_left(), grid.size().unwrap());
        let kinds: Vec<_> = (0..3).map(|_| random.board(&settings.rule, grid)).collect();
        let count = if longest == 5 && surfaces.len() == 2 {
            600
        } else if surfaces.len() == 2 {
            64
        } else {
            5
        };
        let states = |kind: &Pattern| {
            let mut cells = vec![0u8; width * height];
            kind.window(left, top, width, height).get_states(&mut cells);
            cells
        };
        let mut stack = kinds.iter().map(states).collect::<Vec<_>>().concat().repeat(count / 3 + 1);
        let mut stepper = Stepper::new(settings.clone()).unwrap();
        stepper.advance_stack(&mut stack, 3, &mut go_on).unwrap();
        for index in [0, random.number(0..=count - 1), count - 1] {
            let alone = Settings { seed: run_seed(1, index as u64), ..settings.clone() };
            let mut board = Bitmap::new(width, height, settings.rule.planes());
            let cells = &stack[index * width * height..][..width * height];
            board.set_states(cells, settings.rule.states()).unwrap();
            let found = Pattern::from_raster(board).translated(left, top);
            let expected = support::expected(&cells_of(&kinds[index % 3]), &alone, 3);
            assert_eq!(cells_of(&found), expected, "{alone:?}");
        }
    }
}

fn example(rule: &str, order: Order) -> Ensemble {
    let (rule, grid) = (rule.parse().unwrap(), Grid::torus(13, 9));
    Ensemble {
        soup: Soup { width: 11, height: 9, density: 0.4, seed: 1 },
        settings: Settings { rule, grid, order, seed: 7, ..Settings::default() },
        generations: 10,
        runs: 0..20,
        burn_in: Some(6),
        every: NonZeroU64::new(4),
    }
}

fn outcome(one: Ensemble) -> Outcome {
    ensemble(&[one], &mut go_on).unwrap().remove(0)
}

#[test]
fn it_measures_what_each_seed_gives_alone() {
    for (rule, order) in
        [("life", Order::Alpha(0.5)), ("B2/S/C3", Order::Sync), ("life", Order::Uniform)]
    {
        let (example, outcome) = (example(rule, order), outcome(example(rule, order)));
        let mut last_densities = Vec::new();
        for run in &outcome.runs {
            let soup = Pattern::from_raster(Soup { seed: run.seed, ..example.soup });
            let settings = Settings { seed: run.seed, ..example.settings.clone() };
            let mut universe = Universe::new(soup.translated(-5, -4), settings).unwrap();
            let mut step = |_| {
                universe.advance(1u8).unwrap();
                let board = universe.window(-6, -4, 13, 9);
                (0..117).map(|cell| board.get(cell % 13, cell / 13)).collect::<Vec<_>>()
            };
            let boards: Vec<_> = (1..=10).map(&mut step).collect();
            let (early, late) = (boards[5..9].concat(), boards[6..].concat());
            let alive = |cells: &[u8]| cells.iter().filter(|&&state| state > 0).count() as f64;
            let changes = early.iter().zip(&late).filter(|(early, late)| early != late).count();
            assert_eq!((run.density, run.activity), (alive(&late) / 468.0, changes as f64 / 468.0));
            last_densities.push(alive(&boards[9]) / 117.0);
        }
        let (generations, series): (Vec<_>, Vec<_>) = outcome.series().unzip();
        assert_eq!(generations, [0, 4, 8, 10]);
        let mean = last_densities.iter().sum::<f64>() / 20.0;
        let variance = last_densities.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / 19.0;
        let at_end = self::outcome(Ensemble { burn_in: None, every: None, ..example }).estimate();
        for estimate in [series[3], at_end] {
            assert!((estimate.density - mean).abs() < 1e-12);
            assert!((estimate.error.unwrap() - (variance / 20.0).sqrt()).abs() < 1e-12);
        }
    }
}

#[test]
fn parts_merge_exactly_unless_they_overlap() {
    let mut whole = example("life", Order::Alpha(0.7));
    whole.settings.threads = NonZeroUsize::new(3);
    let part = |runs| outcome(Ensemble { runs, ..whole.clone() });
    assert_eq!(Outcome::merge([part(1..20), part(0..1)]), Ok(part(0..20)));
    assert!(Outcome::merge([part(1..20), part(0..2)]).is_err());
}

#[test]
fn it_can_be_cancelled() {
    let endless =
        Ensemble { generations: u64::MAX, every: None, ..example("life", Order::Alpha(0.5)) };
    let result = ensemble(&[endless.clone(), endless], &mut |_| ControlFlow::Break(()));
    assert_eq!(result, Err(UniverseError::Cancelled.into()));
}

#[test]
fn a_range_of_orders_is_the_numbers_that_would_be_typed() {
    let range = orders("alpha=0.80..1.00:0.01").unwrap();
    let typed = (80..=100).map(|percent| Order::Alpha(f64::from(percent) / 100.0));
    assert_eq!(range, typed.collect::<Vec<_>>());
    assert_eq!(orders("alpha=0.3..0:0.15").unwrap(), [0.3, 0.15, 0.0].map(Order::Alpha));
    for wrong in ["alpha=0..1", "alpha=0..1:0", "alpha=0..2:0.5", "sync..1:0.1", "alpha=0..1:1e-9"]
    {
        assert!(orders(wrong).is_err(), "{wrong}");
    }
}
