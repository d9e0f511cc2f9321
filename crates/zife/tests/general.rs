//! Random rules × bounded grids × orders, held to the reference.

mod support;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use support::{Family, Surface, assert_agrees, assert_cells, cases, cells_of};
use zife::{Grid, Order, Pattern, Rule, Settings, Universe, UniverseError};
use zife_reference as reference;

#[test]
fn any_rule_on_any_grid_in_any_order() {
    for mut random in cases(700) {
        let rule = random.rule(&Family::ALL);
        let grid = random.grid(&Surface::ALL, if rule.range() == 1 { 70 } else { 20 });
        let (pattern, order, seed) =
            (random.board(&rule, grid), random.order(), random.number(0..=99) as u64);
        let settings = Settings { rule, grid, order, seed, ..Settings::default() };
        let mut universe = Universe::new(pattern, settings).unwrap();
        assert_agrees(&mut universe, 1);
        assert_agrees(&mut universe, 3);
    }
}

/// The other tests give the reference a rule as we print it, so a misread rule would pass them.
#[test]
fn a_rule_means_what_was_written() {
    for mut random in cases(300) {
        let text = random.rule_text(&Family::ALL);
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule.to_string().parse().as_ref(), Ok(&rule), "{text}");
        let printed = reference::Rule::parse(&rule.to_string());
        let written = reference::Rule::parse(&text);
        for _ in 0..200 {
            let (density, highest) =
                (random.number(1..=9) as f64 / 10.0, rule.states() as usize - 1);
            let mut cells = [0; 15 * 15].map(|_| u8::from(random.chance(density)));
            cells[7 * 15 + 7] = random.number(0..=highest.min(5)) as u8;
            let state_at = |x, y| cells[((y + 7) * 15 + x + 7) as usize];
            assert_eq!(printed.next(state_at), written.next(state_at), "{text} is not {rule}");
        }
    }
}

#[test]
fn a_callers_own_order() {
    for mut random in cases(100) {
        let (rule, grid) = (random.rule(&Family::ALL), random.grid(&Surface::ALL, 12));
        let ((width, height), (left, top)) = (grid.size().unwrap(), grid.top_left());
        let length = random.number(0..=200);
        let place = |_| (random.number(0..=width - 1), random.number(0..=height - 1));
        let list: Vec<_> = (0..length).map(place).collect();
        let centred = |&(x, y): &(usize, usize)| (left + x as i64, top + y as i64);

        let pattern = random.board(&rule, grid);
        let window = pattern.window(left, top, width, height);
        let states = (0..width * height).map(|cell| window.get(cell % width, cell / width));
        let mut board =
            reference::Board::new(reference::Grid::parse(&grid.suffix()), states.collect());
        board.update_in_turn(&reference::Rule::parse(&rule.to_string()), &list.repeat(3));
        let cells = board.sweep("rows").into_iter().map(|place| centred(&place)).zip(board.cells);
        let expected = Pattern::from_cells(cells.map(|((x, y), state)| (x, y, state)));

        let mut universe =
            Universe::new(pattern, Settings { rule, grid, ..Settings::default() }).unwrap();
        let list: Vec<_> = list.iter().map(centred).collect();
        universe.advance_along(&list, 3u8, &mut |_| ControlFlow::Continue(())).unwrap();
        assert_cells(&universe, &cells_of(&expected));
        assert_agrees(&mut universe, 1);
    }
}

#[test]
fn an_own_order_must_stay_on_a_bounded_grid() {
    let along = |grid, cell| {
        let mut universe =
            Universe::new(Pattern::default(), Settings { grid, ..Settings::default() })?;
        universe.advance_along(&[cell], u64::MAX, &mut |_| ControlFlow::Continue(()))
    };
    assert_eq!(along(Grid::torus(4, 4), (-2, 1)), Ok(()));
    assert!(matches!(along(Grid::torus(4, 4), (0, 2)), Err(UniverseError::OutsideGrid { .. })));
    assert_eq!(along(Grid::PLANE, (0, 0)), Err(UniverseError::OrderNeedsBounds));
}

#[test]
fn an_order_that_draws_afresh_skips_no_cycle() {
    // Every update flips its cell, so a small board keeps meeting its old states.
    for order in [Order::Alpha(0.5), Order::Uniform] {
        let (rule, grid) = ("B012345678/S".parse().unwrap(), Grid::boxed(3, 1));
        let settings = Settings { rule, grid, order, ..Settings::default() };
        assert_agrees(&mut Universe::new(Pattern::default(), settings).unwrap(), 20_000);
    }
}

#[test]
fn a_long_generation_can_be_cancelled_half_way() {
    for (order, side) in [("shuffle", 1000), ("uniform", 1000), ("zigzag", 12_000)] {
        let soup = zife::pattern::Soup { width: side, height: side, density: 0.5, seed: 1 };
        let (grid, order, threads) =
            (Grid::boxed(side, side), order.parse().unwrap(), Some(NonZeroUsize::MIN));
        let (left, top) = grid.top_left();
        let pattern = Pattern::from_raster(soup).translated(left, top);
        let settings = Settings { grid, order, threads, ..Settings::default() };
        let mut stopped = Universe::new(pattern, settings).unwrap();
        let mut plain = stopped.clone();
        let result = stopped.advance_watched(1u8, &mut |_| ControlFlow::Break(()));
        assert_eq!(result, Err(UniverseError::Cancelled));
        for generations in [0u8, 1] {
            let [one, other] = [&mut stopped, &mut plain].map(|universe| {
                universe.advance(generations).unwrap();
                (universe.generation().clone(), universe.window(left, top, side, side))
            });
            assert!(one == other, "{order}");
        }
    }
}
