//! The orders that draw cells afresh, beside a tight scalar loop with the same draws.

use anyhow::{Result, ensure};
use zife::{Grid, Order};

use crate::bounded::Run;
use crate::table::{self, Table, Target};
use crate::timing::{best, timed};

pub fn shuffles(table: &Table) -> Result<()> {
    for order in ["shuffle", "uniform"] {
        for (side, rounds) in [(100, 100), (2048, 3), (4096, 2)] {
            let work = format!("{order}, {side}×{side} torus");
            if !table.wants(&work) {
                continue;
            }
            let run = Run::new("life", Grid::torus(side, side), order, rounds)?;
            let (left, top) = run.settings.grid.top_left();
            let soup = run.universe()?.window(left, top, side, side);
            let soup: Vec<u8> =
                (0..side * side).map(|cell| soup.get(cell % side, cell / side)).collect();
            let mut cells = Vec::new();
            let seconds = best(|| {
                cells.clone_from(&soup);
                Ok(timed(|| scalar(&mut cells, side, run.settings.order, rounds)).0)
            })?;
            let (ours, population) = run.measure()?;
            let expected = cells.iter().filter(|&&cell| cell == 1).count();
            ensure!(population == expected.into(), "{work}: the populations differ");
            let theirs = (side * side) as f64 * rounds as f64 / seconds;
            let yardstick = format!("scalar loop, {}", table::rate(theirs));
            table.row(&work, &table::rate(ours), &yardstick, ours / theirs, Target::Times(1.0));
        }
    }
    Ok(())
}

/// Life on a square torus, a byte a cell, with no branch that depends on a cell.
fn scalar(cells: &mut [u8], side: usize, order: Order, rounds: u64) {
    let mut update = |x: usize, y: usize| {
        let around =
            |at| [if at == 0 { side } else { at } - 1, at, if at + 1 == side { 0 } else { at + 1 }];
        let [west, _, east] = around(x);
        let three = |row: &[u8]| row[west] + row[x] + row[east];
        let block: u8 = around(y).iter().map(|y| three(&cells[y * side..][..side])).sum();
        let cell = &mut cells[y * side + x];
        *cell = u8::from((block - *cell) | *cell == 3);
    };
    let scaled = |random: u64, count: usize| ((u128::from(random) * count as u128) >> 64) as usize;
    let mut list = vec![(0u16, 0u16); if order == Order::Shuffle { side * side } else { 0 }];
    for round in 0..rounds {
        let stream = splitmix(splitmix(1 ^ u64::from_le_bytes(*b"an order"), 0), round as usize);
        if order == Order::Shuffle {
            for y in 0..side {
                for x in 0..side {
                    let cell = y * side + x;
                    let turn = scaled(splitmix(stream, cell), cell + 1);
                    list[cell] = list[turn];
                    list[turn] = (x as u16, y as u16);
                }
            }
            list.iter().for_each(|&(x, y)| update(x.into(), y.into()));
        } else {
            for random in (0..side * side).map(|draw| splitmix(stream, draw)) {
                update(scaled(random.wrapping_mul(side as u64), side), scaled(random, side));
            }
        }
    }
}

fn splitmix(state: u64, index: usize) -> u64 {
    let mut word = state.wrapping_add((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
