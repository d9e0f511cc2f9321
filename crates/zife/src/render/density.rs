//! Zoomed out: each pixel's share of cells that are not in state 0, as a shade.
//!
//! A tree is walked only down to nodes of a pixel's size, so its cost follows the pixels.
//! Its nodes need not line up with the pixels, and each goes whole to the nearest one.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::View;
use super::palette::{DEAD, LIVE, SHADES};
use crate::Universe;
use crate::pattern::bits::low_bits;
use crate::pattern::tree::{EMPTY, LEAF_LEVEL};
use crate::pattern::{Bitmap, Body, Pattern, Placed, Raster, Rect, Tree, band_height, occupied};

/// At this level, any body but a tree is within a pixel or two.
const HIGHEST_COUNTED: u32 = 64;

/// The pixels of a view whose level is above 0.
pub(super) fn shades(universe: &Universe, view: &View) -> Vec<u8> {
    let (width, height) = (view.size().0 as usize, view.size().1 as usize);
    let ((left, top), level) = (view.cell_at(0, 0), view.zoom().level());
    let mut pixels = vec![DEAD; width * height];
    if level < LEAF_LEVEL {
        let window = universe.window(left, top, width << level, height << level);
        match level {
            1 => shade_window::<4>(&window, &mut pixels),
            _ => shade_window::<2>(&window, &mut pixels),
        }
        return pixels;
    }
    let mut tally = Tally { width, height, level, sums: vec![0.0; width * height] };
    tally.add_pattern(&universe.pattern().translated(-left, -top));
    let shade = shading(level);
    for (pixels, sums) in pixels.chunks_mut(64).zip(tally.sums.chunks(64)) {
        if sums.iter().fold(0, |bits, sum| bits | sum.to_bits()) != 0 {
            pixels.iter_mut().zip(sums).for_each(|(pixel, &sum)| *pixel = shade(sum));
        }
    }
    pixels
}

/// The pixel for each density, at a level.
fn shading(level: u32) -> impl Fn(f32) -> u8 {
    // Patterns thin out as they grow, so the density that gets the middle shade falls too.
    let middle = 0.5f32.powf(1.0 + level.min(10) as f32 / 2.0);
    let steps = f32::from(SHADES - 1) * (1.0 + middle);
    move |density| {
        let shade = (steps * density / (density + middle) + 0.5) as u8;
        if density > 0.0 { LIVE + shade.min(SHADES - 1) } else { DEAD }
    }
}

/// Shades pixels so small that a byte of cells spans `PIXELS` of them.
fn shade_window<const PIXELS: usize>(window: &Bitmap, pixels: &mut [u8]) {
    let side = 8 / PIXELS;
    let count =
        |byte: usize, pixel| ((byte >> (side * pixel)) as u64 & low_bits(side)).count_ones();
    let counts_of: [[u8; PIXELS]; 256] = from_fn(|byte| from_fn(|pixel| count(byte, pixel) as u8));
    let shade = shading(side.ilog2());
    let shades: [u8; 256] = from_fn(|count| shade(count as f32 / (side * side) as f32));
    for (y, row) in pixels.chunks_exact_mut(window.width() / side).enumerate() {
        for (column, pixels) in row.chunks_mut(8 * PIXELS).enumerate() {
            let mut counts = [[0; PIXELS]; 8];
            for y in side * y..side * (y + 1) {
                let planes = (0..window.planes()).map(|plane| window.row(plane, y)[column]);
                let cells = planes.fold(0, |cells, word| cells | word);
                if cells != 0 {
                    let more = cells.to_le_bytes().map(|byte| counts_of[usize::from(byte)]);
                    let pairs = counts.as_flattened_mut().iter_mut().zip(more.as_flattened());
                    pairs.for_each(|(count, more)| *count += more);
                }
            }
            if counts != [[0; PIXELS]; 8] {
                let pairs = pixels.iter_mut().zip(counts.as_flattened());
                pairs.for_each(|(pixel, &count)| *pixel = shades[usize::from(count)]);
            }
        }
    }
}

/// The density of each pixel so far. Cells are counted from the view's top left one.
struct Tally {
    width: usize,
    height: usize,
    level: u32,
    sums: Vec<f32>,
}

impl Tally {
    fn add_pattern(&mut self, pattern: &Pattern) {
        let (x, y) = pattern.origin();
        let excess = self.level.saturating_sub(HIGHEST_COUNTED);
        let near = |place: &BigInt| {
            (place >> excess).to_i128().filter(|place| place.abs_diff(0) < 1 << 100)
        };
        match (pattern.body(), near(x).zip(near(y))) {
            (Body::Tree(tree), _) => self.add_tree(tree, x, y),
            (_, None) => {}
            (Body::Raster(raster), Some((x, y))) => self.add_raster(raster.as_ref(), x, y),
            (Body::Blocks(blocks), Some((left, top))) => {
                for (x, y, words) in blocks.iter() {
                    self.add_block(words, left + 64 * i128::from(x), top + 64 * i128::from(y));
                }
            }
        }
    }

    fn add_tree(&mut self, tree: &Tree, x: &BigInt, y: &BigInt) {
        let half = BigInt::from(1) << (self.level.min(tree.level(tree.root())) - 1);
        let [left, top] = [x, y].map(|place| -((place + &half) >> self.level));
        let densities = tree.densities();
        for node in tree.small_nodes(&left, &top, self.level) {
            match tree.level(node.id).checked_sub(self.level) {
                Some(above) => self.add_node(tree, &densities, node, above),
                // The whole tree is a speck.
                None => self.add_node(tree, &vec![f32::MIN_POSITIVE; densities.len()], node, 0),
            }
        }
    }

    /// Adds a node that is 2^`above` pixels along, and placed in pixels.
    fn add_node(&mut self, tree: &Tree, densities: &[f32], node: Placed, above: u32) {
        let Placed { id, x, y } = node;
        let meets = |start: i64, length| start < length as i64 && start + (1 << above) > 0;
        if !meets(x, self.width) || !meets(y, self.height) {
            return;
        }
        if above == 0 {
            self.sums[y as usize * self.width + x as usize] = densities[id as usize];
            return;
        }
        let half = 1 << (above - 1);
        for (i, id) in (0..).zip(tree.children(id)).filter(|&(_, id)| id != EMPTY) {
            let child = Placed { id, x: x + i % 2 * half, y: y + i / 2 * half };
            self.add_node(tree, densities, child, above - 1);
        }
    }

    fn add_raster(&mut self, raster: &dyn Raster, x: i128, y: i128) {
        let (width, height) = raster.size();
        let (columns, rows) = (self.seen(x, width, self.width), self.seen(y, height, self.height));
        if columns.is_empty() {
            return;
        }
        let most = band_height(columns.len(), raster.planes());
        for top in rows.clone().step_by(most) {
            let (width, height) = (columns.len(), most.min(rows.end - top));
            let band = raster.window(Rect { x: columns.start, y: top, width, height });
            self.add_bitmap(band, x + columns.start as i128, y + top as i128);
        }
    }

    fn add_bitmap(&mut self, bitmap: Bitmap, left: i128, top: i128) {
        let pattern = Pattern::from_raster(bitmap);
        pattern.blocks().expect("only a tree can be too wide").for_each(|x, y, words| {
            self.add_block(words, left + 64 * i128::from(x), top + 64 * i128::from(y));
        });
    }

    fn add_block(&mut self, words: &[u64], x: i128, y: i128) {
        let (columns, rows) = (self.seen(x, 64, self.width), self.seen(y, 64, self.height));
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let (cells, level) = (occupied(words), self.level.min(HIGHEST_COUNTED));
        let share = 0.25f32.powi(level.min(32) as i32);
        // The cells of the block that go to each column of pixels.
        let (mut masks, mut count) = ([0; 9], 0);
        for run in runs(x, columns.clone(), level) {
            masks[count] = low_bits(run.end) & !low_bits(run.start);
            count += 1;
        }
        let left = ((x + columns.start as i128) >> level) as usize;
        let top = ((y + rows.start as i128) >> level) as usize;
        dispatch!(Level::new(), _ => for (row, run) in (top..).zip(runs(y, rows, level)) {
            let sums = &mut self.sums[row * self.width + left..][..count];
            for &word in cells[run].iter().filter(|&&word| word != 0) {
                for (sum, mask) in sums.iter_mut().zip(&masks) {
                    *sum += (word & mask).count_ones() as i32 as f32 * share;
                }
            }
        });
    }

    /// Which of some cells in a line, from `first` on, are within so many pixels.
    fn seen(&self, first: i128, cells: usize, pixels: usize) -> Range<usize> {
        let index = |place: i128| (place - first).clamp(0, cells as i128) as usize;
        index(0)..index((pixels as i128) << self.level.min(HIGHEST_COUNTED))
    }
}

/// Cuts some cells of a block that starts at `first` where one pixel ends and the next begins.
#[inline(always)]
fn runs(first: i128, cells: Range<usize>, level: u32) -> impl Iterator<Item = Range<usize>> {
    let start = first + cells.start as i128;
    let rest_of_pixel = ((((start >> level) + 1) << level) - start).min(64) as usize;
    let run = move |start: usize, length: usize| {
        (start < cells.end).then(|| start..cells.end.min(start + length))
    };
    let side = 1 << level.min(6);
    std::iter::successors(run(cells.start, rest_of_pixel), move |last| run(last.end, side))
}
