//! A stepper on the caller's own board, against the reference, and what it refuses.

mod support;

use std::ops::ControlFlow;

use support::{Family, Surface};
use zife::in_place::{Layout, StepError, Stepper};
use zife::{Grid, Instructions, Order, Settings, UniverseError};

#[test]
fn a_reused_stepper_agrees_with_the_reference() {
    for (case, mut random) in support::cases(160).enumerate() {
        let (width, height) = match [255, 256, 257, 511, 512, 513].get(case / 4) {
            Some(&width) => (width, random.number(1..=18)),
            None if case % 3 == 0 => (random.number(1..=13), random.number(127..=140)),
            None => (random.side(70), random.side(40)),
        };
        let families = if case % 16 == 15 { &Family::ALL[..] } else { &Family::NEAREST };
        let mut stepper = Stepper::new(Settings {
            rule: random.rule(families),
            grid: match width.max(height) > 70 {
                true => random.grid_of_size(&Surface::PLAIN, width, height),
                false => random.grid_of_size(&Surface::ALL, width, height),
            },
            order: if case % 2 == 0 { Order::Sync } else { random.order() },
            instructions: random.pick(&Instructions::available().collect::<Vec<_>>()),
            ..Settings::default()
        })
        .unwrap();
        for (call, generations) in [1, 11, 2, 10].into_iter().enumerate() {
            if random.chance(0.5) {
                stepper.reseed(call as u64);
            }
            let settings = stepper.settings().clone();
            let ((width, height), (left, top)) =
                (settings.grid.size().unwrap(), settings.grid.top_left());
            let layout = random.pick(&[Layout::Rows, Layout::Columns]);
            let spread = |cells: &[support::Cell]| {
                let mut board = vec![0; width * height];
                for &(x, y, state) in cells {
                    let (x, y) = ((x - left) as usize, (y - top) as usize);
                    let index = if layout == Layout::Rows { y * width + x } else { x * height + y };
                    board[index] = i16::from(state);
                }
                board
            };
            let cells = support::cells_of(&random.board(&settings.rule, settings.grid));
            let mut board = spread(&cells);
            stepper.advance(&mut board, layout, generations).unwrap();
            let expected = spread(&support::expected(&cells, &settings, generations));
            assert!(board == expected, "call {call}, {layout:?}: {settings:?}");
        }
    }
}

#[test]
fn an_error_leaves_the_board_alone() {
    let (rule, grid) = ("B2/S/C3".parse().unwrap(), Grid::torus(3, 2));
    let mut stepper = Stepper::new(Settings { rule, grid, ..Settings::default() }).unwrap();
    for wrong in [3, -1, 256, i32::MIN] {
        let mut board = [1, 2, 1, 0, wrong, 1];
        let error = |row, column| Err(StepError::State { board: None, row, column, states: 3 });
        assert_eq!(stepper.advance(&mut board, Layout::Rows, 1u8), error(1, 1));
        assert_eq!(stepper.advance(&mut board, Layout::Columns, 1u8), error(0, 2));
        assert_eq!(board, [1, 2, 1, 0, wrong, 1]);
    }
    let mut narrow =
        Stepper::new(Settings { grid: Grid::boxed(2, 200), ..Settings::default() }).unwrap();
    let mut board: Vec<u8> = (0..400).map(|cell| if cell == 7 { 2 } else { 1 }).collect();
    let error = StepError::State { board: None, row: 3, column: 1, states: 2 };
    assert_eq!(narrow.advance(&mut board, Layout::Rows, 1u8), Err(error));
    assert_eq!(stepper.advance(&mut [0; 5], Layout::Rows, 1u8), Err(StepError::Size(5)));

    let (mut board, mut stop) = ([1, 2, 1, 0, 0, 1], |_: &_| ControlFlow::Break(()));
    let result = stepper.advance_watched(&mut board, Layout::Rows, 100u8, &mut stop);
    assert_eq!((result, board), (Err(UniverseError::Cancelled.into()), [1, 2, 1, 0, 0, 1]));
}

#[test]
fn a_stack_is_its_boards_with_their_own_seeds() {
    for (case, mut random) in support::cases(24).enumerate() {
        let (rule, grid) = (random.rule(&Family::NEAREST), random.grid(&Surface::PLAIN, 20));
        let (order, (width, height)) = (random.order(), grid.size().unwrap());
        let mut stepper =
            Stepper::new(Settings { rule, grid, order, ..Settings::default() }).unwrap();
        let cells = [0, 1, 5, 300][case % 4] * width * height;
        let mut stack: Vec<u8> = (0..cells).map(|_| random.chance(0.4).into()).collect();
        let mut expected = stack.clone();
        stepper.advance_stack(&mut stack, 12, &mut |_| ControlFlow::Continue(())).unwrap();
        for (board, index) in expected.chunks_mut(width * height).zip(0..) {
            stepper.reseed(zife::analysis::run_seed(1, index));
            stepper.advance(board, Layout::Rows, 12u8).unwrap();
        }
        assert!(stack == expected, "{:?}", stepper.settings());
    }
}
