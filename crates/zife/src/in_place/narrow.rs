//! A tall, narrow board is stepped on its side, since even the shortest row takes a whole word.

use super::Cell;
use crate::grid::Surface;
use crate::order::Sweep;
use crate::rule::Transition;
use crate::{Grid, Order, Rule, Settings};

/// The widest board that is worth turning a cell at a time, and the lowest.
const WIDEST: usize = 12;
const LOWEST: usize = 128;

/// For a narrow board, the settings under which its transpose does the same, if there are any.
pub(super) fn transposed_settings(settings: &Settings) -> Option<Settings> {
    let Settings { rule, grid, order, .. } = settings;
    let Transition::Nearest(table) = &rule.transition else { return None };
    grid.size().filter(|&(width, height)| width <= WIDEST && height >= LOWEST)?;
    let order = match order {
        _ if !matches!(grid.surface, Surface::Box | Surface::Torus) => return None,
        Order::Sync => Order::Sync,
        Order::Sweep(Sweep::Zigzag) => Order::Sweep(Sweep::ZigzagRows),
        Order::Sweep(Sweep::ZigzagRows) => Order::Sweep(Sweep::Zigzag),
        Order::Sweep(Sweep::Columns) => Order::Sweep(Sweep::Rows),
        Order::Sweep(Sweep::Rows) => Order::Sweep(Sweep::Columns),
        // Draws belong to a cell's place.
        _ => return None,
    };
    let transition = Transition::Nearest(table.rearranged(|row, column| (column, row)));
    Some(Settings {
        rule: Rule { transition, states: rule.states },
        grid: Grid { width: grid.height, height: grid.width, ..*grid },
        order,
        ..settings.clone()
    })
}

/// Runs `work` on a board of rows as one of columns.
pub(super) fn as_columns<T: Cell, E>(
    rows: &mut [T],
    width: usize,
    work: impl FnOnce(&mut [T]) -> Result<(), E>,
) -> Result<(), E> {
    if width == 1 {
        return work(rows);
    }
    let mut columns = Vec::with_capacity(rows.len());
    (0..width).for_each(|x| columns.extend(rows.chunks_exact(width).map(|row| row[x])));
    work(&mut columns)?;
    for (x, column) in columns.chunks_exact(rows.len() / width).enumerate() {
        rows.chunks_exact_mut(width).zip(column).for_each(|(row, &cell)| row[x] = cell);
    }
    Ok(())
}
