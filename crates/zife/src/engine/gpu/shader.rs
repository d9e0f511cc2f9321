//! The shaders' source. What works on a thread's registers is written out here, with no loops.

use super::layout::Layout;
use crate::kernel::{Block, Gates, Logic, Place, Planes};

/// The streams of a generation's block: a thread's own words, and the rows above and below them.
const HELD: usize = 0;
const BEYOND: usize = 1;
/// Loads would see the stores to their own stream.
const NEXT: usize = 2;

pub(super) fn chores(layout: &Layout) -> String {
    layout.wgsl() + include_str!("chores.wgsl")
}

pub(super) fn step(layout: &Layout, logic: &Logic, gates: Gates) -> String {
    let quads = layout.row_quads();
    let each_quad = |line: &dyn Fn(usize, usize, usize) -> String| -> String {
        (0..layout.tile.rows * quads).map(|held| line(held, held / quads, held % quads)).collect()
    };
    let load =
        each_quad(&|held, row, quad| format!("held[{held}] = load(strips, y + {row}, {quad});\n"));
    let store = each_quad(&|held, row, quad| {
        format!("cells[place(strip, y + {row}, {quad})] = held[{held}];\n")
    });
    let (start, frame) = (layout.wgsl(), include_str!("step.wgsl"));
    let (walls, exchange) = (clear_walls(layout), exchange(layout));
    let gates = generation(layout, logic, gates).wgsl(|stream, index| match stream {
        BEYOND => format!("beyond{}[{}]", index / 4, index % 4),
        _ => held(index),
    });
    format!(
        "{start}{frame}\
         fn load_rows(strips: vec3u, y: i32) {{\n{load}}}\n\
         fn store_rows(strip: u32, y: u32) {{\n{store}}}\n\
         fn clear_walls(keep: vec4u) {{\n{walls}}}\n\
         fn next_generation(north: u32, thread: u32, south: u32) {{\n{exchange}{gates}}}\n"
    )
}

fn held(index: usize) -> String {
    format!("held[{}][{}]", index / 4, index % 4)
}

/// Where a word is among a thread's.
fn index(layout: &Layout, row: usize, plane: usize, word: usize) -> usize {
    (row * layout.planes + plane) * layout.tile.words + word
}

/// Kills the cells just outside a box. They can lie only in two of a thread's rows and two of its
/// words, and they keep out whatever lies farther away.
fn clear_walls(layout: &Layout) -> String {
    let (words, rows) = (layout.tile.words, layout.tile.rows);
    let mut lines = String::new();
    if layout.wraps {
        return lines;
    }
    for index in 0..rows * layout.planes * words {
        let (row, word) = (index / words / layout.planes, index % words);
        let (west, east) = (word == words - 1, word == layout.width % words);
        let (north, south) = (row == rows - 1, row == layout.height % rows);
        for (side, _) in [west, east, north, south].iter().enumerate().filter(|(_, wall)| **wall) {
            lines += &format!("{} &= keep[{side}];\n", held(index));
        }
    }
    lines
}

/// Fetches the last row of the thread above and the first row of the thread below.
fn exchange(layout: &Layout) -> String {
    let quads = layout.row_quads();
    let (mut sends, mut receives) = (String::new(), String::new());
    for edge in 0..2 * quads {
        let (row, from) = if edge < quads { (layout.tile.rows - 1, "north") } else { (0, "south") };
        sends += &format!("edges[{edge}][thread] = held[{}];\n", row * quads + edge % quads);
        receives += &format!("let beyond{edge} = edges[{edge}][{from}];\n");
    }
    format!("{sends}workgroupBarrier();\n{receives}workgroupBarrier();\n")
}

/// The gates for one generation of one thread's cells.
fn generation(layout: &Layout, logic: &Logic, gates: Gates) -> Block {
    let mut block = Block::with_gates(gates);
    let (words, rows) = (layout.tile.words, layout.tile.rows);
    // Rows and columns count from one before the thread's own.
    let cells = |block: &mut Block, row: usize, column: usize| -> Planes {
        let (stream, row) = match row {
            0 => (BEYOND, 0),
            _ if row > rows => (BEYOND, 1),
            _ => (HELD, row - 1),
        };
        let (word, shift) = match column {
            0 => (words - 1, 1),
            _ if column > words => (0, -1),
            _ => (column - 1, 0),
        };
        let plane = |plane| {
            let word = block.load(stream, index(layout, row, plane, word) as isize);
            block.shift(word, shift)
        };
        (0..layout.planes).map(plane).collect()
    };
    // Going down one column at a time keeps few sums alive.
    for column in 0..words {
        for row in 0..rows {
            let around =
                [0, 1, 2].map(|y| [0, 1, 2].map(|x| cells(&mut block, row + y, column + x)));
            let around = around.each_ref().map(|row| row.each_ref().map(Vec::as_slice));
            let next = logic.next(&mut block, around, Place { row, column });
            for (plane, wire) in next.into_iter().enumerate() {
                block.store(NEXT, index(layout, row, plane, column) as isize, wire);
            }
        }
    }
    block
}
