//! The in-place functions: their answers, their errors, and that they allocate nothing.

mod support;

use zife::in_place::{BoardError, step, step_flat};
use zife_reference::{Board, Grid, Rule};

#[test]
fn every_form_agrees_with_the_reference_and_allocates_nothing() {
    let (life, mut random) = (Rule::parse("B3/S23"), support::Random::new(1));
    for width in (1..=70).chain([127, 128, 129, 200, 4095, 4096, 4097, 4098, 8192, 8193, 12_400]) {
        for (height, density) in [(1, 0.7), (2, 0.5), (3, 1.0), (3, 0.0), (17, 0.4)] {
            let mut flat: Vec<u8> =
                (0..width * height).map(|_| random.chance(density).into()).collect();
            let mut bytes: Vec<Vec<u8>> = flat.chunks(width).map(Vec::from).collect();
            let widened = |row: &[u8]| row.iter().map(|&cell| cell.into()).collect::<Vec<i32>>();
            let mut integers: Vec<_> = flat.chunks(width).map(widened).collect();
            let mut board = Board::new(Grid::parse(&format!(":P{width},{height}")), flat.clone());
            board.step(&life);

            let allocations = allocation_counter::measure(|| {
                step_flat(&mut flat, width).unwrap();
                step(&mut bytes).unwrap();
                step(&mut integers).unwrap();
            });
            assert_eq!(allocations.count_total, 0);
            assert!(flat == board.cells, "{width}x{height}");
            assert!(bytes.concat() == board.cells, "{width}x{height}");
            assert!(integers.concat() == widened(&board.cells), "{width}x{height}");
        }
    }
}

#[test]
fn a_board_without_cells_is_left_alone() {
    assert_eq!(step(&mut Vec::<Vec<i32>>::new()), Ok(()));
    assert_eq!(step(&mut [[0u8; 0]; 3]), Ok(()));
    assert_eq!(step_flat::<u8>(&mut [], 0), Ok(()));
    assert_eq!(step_flat::<u8>(&mut [], usize::MAX), Ok(()));
}

#[test]
fn an_error_leaves_the_board_as_it_was() {
    let wrong = BoardError::Value { row: 2, column: 1 };
    let ragged = BoardError::Ragged { row: 2, length: 2, width: 3 };
    let last_rows = [2, -1, 256, 257].map(|value| (vec![0, value, 0], wrong));
    for (last_row, error) in last_rows.into_iter().chain([(vec![0, 1], ragged)]) {
        let original = vec![vec![0, 1, 0], vec![0, 1, 0], last_row];
        let (mut rows, mut flat) = (original.clone(), original.concat());
        assert_eq!((step(&mut rows), step_flat(&mut flat, 3)), (Err(error), Err(error)));
        assert_eq!((rows, flat), (original.clone(), original.concat()));
    }
    assert!(step_flat(&mut [1u8], 0).is_err());
}
