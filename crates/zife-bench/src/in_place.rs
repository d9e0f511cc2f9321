//! The in-place function beside the obvious double loop.

use std::hint::black_box;

use anyhow::{Result, ensure};
use zife::in_place::{self, Cell};
use zife::pattern::{Raster, Rect, Soup};

use crate::table::{self, Table, Target};
use crate::timing::{best, timed};

pub fn in_place(table: &Table) -> Result<()> {
    compare::<u8>(table, 1024, 1024, Target::Times(20.0))?;
    compare::<i32>(table, 1024, 1024, Target::None)?;
    for (width, height) in [(3, 4), (25, 25), (1, 100_000), (100_000, 1)] {
        compare::<u8>(table, width, height, Target::None)?;
    }
    Ok(())
}

fn compare<T: Cell>(table: &Table, width: usize, height: usize, target: Target) -> Result<()> {
    let work = format!("{width}×{height}, rows of {}", std::any::type_name::<T>());
    if !table.wants(&work) {
        return Ok(());
    }
    let soup =
        Soup { width, height, density: 0.5, seed: 1 }.window(Rect { x: 0, y: 0, width, height });
    let row = |y| (0..width).map(|x| (soup.get(x, y) == 1).into()).collect();
    // Small boards are timed many at a time, which the clock can resolve.
    let boards: Vec<Vec<Vec<T>>> =
        vec![(0..height).map(row).collect(); 10_000usize.div_ceil(width * height)];
    let time = |step: &dyn Fn(&mut [Vec<T>])| {
        let mut stepped = boards.clone();
        let seconds = best(|| {
            stepped.clone_from(&boards);
            Ok(timed(|| stepped.iter_mut().for_each(|board| step(black_box(board)))).0)
        })?;
        anyhow::Ok((seconds / boards.len() as f64, stepped))
    };
    let (ours, answer) = time(&|board| in_place::step(board).expect("it holds 0s and 1s"))?;
    let (theirs, expected) = time(&double_loop)?;
    ensure!(answer == expected, "{work}: the boards differ");
    let yardstick = format!("double loop, {}", table::seconds(theirs));
    table.row(&work, &table::seconds(ours), &yardstick, theirs / ours, target);
    Ok(())
}

/// Counts each cell's block of nine, and keeps the new state in the second bit until all are done.
fn double_loop<T: Cell>(board: &mut [Vec<T>]) {
    let (height, width) = (board.len(), board[0].len());
    for y in 0..height {
        for x in 0..width {
            let mut block = 0;
            for row in &board[y.saturating_sub(1)..height.min(y + 2)] {
                for cell in &row[x.saturating_sub(1)..width.min(x + 2)] {
                    block += cell.as_() & 1;
                }
            }
            let lives = (block == 3) | (block == 4) & (board[y][x].as_() == 1);
            board[y][x] = board[y][x] | <T as From<bool>>::from(lives) << 1;
        }
    }
    board.iter_mut().flatten().for_each(|cell| *cell = *cell >> 1);
}
