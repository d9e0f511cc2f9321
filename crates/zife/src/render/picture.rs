//! The part of a universe that is in a view, as pixels.

use std::io::{self, Write};
use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::palette::{self, DEAD, LINE, LIVE, OUTSIDE};
use super::{Colour, Options, RenderError, Style, View, density, encode};
use crate::pattern::{Bitmap, Raster};
use crate::{Grid, Universe};

/// The smallest cell that has room for a line.
const LINED_CELL: usize = 6;

/// Rows of pixels, each an index into a palette.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// Row after row, from the top left.
    pub pixels: Vec<u8>,
    /// At most 256 colours. They depend only on the rule, the theme and the zoom.
    pub palette: Vec<Colour>,
}

impl Picture {
    /// The pixel that lies beyond the edge of the grid.
    pub const OUTSIDE: u8 = OUTSIDE;
    /// This pixel and those above it have cells in them that are not in state 0.
    pub const LIVE: u8 = LIVE;

    /// A universe as it is now, framed by `options`.
    pub fn of(universe: &Universe, options: &Options) -> Result<Self, RenderError> {
        let view = options.view(&universe.settings().grid, universe.bounds())?;
        Ok(Self::draw(universe, &view, options.style))
    }

    /// What a view shows of a universe. A pixel of many cells shows their density.
    pub fn draw(universe: &Universe, view: &View, style: Style) -> Self {
        let (width, height) = (view.size().0 as usize, view.size().1 as usize);
        let (pixels, palette) = match view.zoom().level() {
            0 => {
                let palette = style.theme.of_states(&universe.settings().rule);
                (cells(universe, view, style.lines), palette)
            }
            _ => (density::shades(universe, view), style.theme.of_shades()),
        };
        let mut picture = Self { width, height, pixels, palette };
        picture.mark_outside(&universe.settings().grid, view);
        picture
    }

    /// Red, green and blue for each pixel.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&pixel| self.palette[usize::from(pixel)]).collect()
    }

    /// Writes a PNG file, and does not flush.
    pub fn write_png(&self, output: &mut dyn Write) -> io::Result<()> {
        encode::png(self, output)
    }

    fn mark_outside(&mut self, grid: &Grid, view: &View) {
        let inside = |first: i64, cells: Option<usize>, corner: &BigInt, pixels: usize| {
            let Some(cells) = cells else { return 0..pixels };
            let (start, end) = view.zoom().span(&first.into(), &cells.into());
            let clamped = |pixel: BigInt| {
                (pixel - corner).clamp(BigInt::ZERO, pixels.into()).to_usize().expect("it is small")
            };
            clamped(start)..clamped(end)
        };
        let (left, top) = grid.top_left();
        let columns: Range<usize> = inside(left, grid.width(), &view.corner[0], self.width);
        let rows = inside(top, grid.height(), &view.corner[1], self.height);
        for (y, row) in self.pixels.chunks_exact_mut(self.width).enumerate() {
            let kept = if rows.contains(&y) { columns.clone() } else { 0..0 };
            row[..kept.start].fill(OUTSIDE);
            row[kept.end..].fill(OUTSIDE);
        }
    }
}

/// The pixels of a view in which a cell is one pixel or more.
fn cells(universe: &Universe, view: &View, lines: bool) -> Vec<u8> {
    let (width, height) = (view.size().0 as usize, view.size().1 as usize);
    let side = view.zoom().pixels() as usize;
    let is_lined = lines && side >= LINED_CELL;
    // The view may start inside a cell.
    let [cut_x, cut_y] = view
        .corner
        .each_ref()
        .map(|corner| corner.mod_floor(&side.into()).to_usize().expect("it is less than a cell"));
    let (left, top) = view.cell_at(0, 0);
    let window =
        universe.window(left, top, (cut_x + width).div_ceil(side), (cut_y + height).div_ceil(side));

    let mut pixels = Vec::with_capacity(width * height);
    let mut row = vec![[DEAD; 8]; 8 * window.row_words()];
    for y in 0..window.height() {
        read_row(&window, y, &mut row);
        let (start, end) = (pixels.len(), ((y + 1) * side - cut_y).min(height) * width);
        if side == 1 {
            pixels.extend_from_slice(&row.as_flattened()[..width]);
            continue;
        }
        pixels.resize(start + width, DEAD);
        widen(row.as_flattened(), side, cut_x, is_lined, &mut pixels[start..]);
        while pixels.len() < end {
            pixels.extend_from_within(start..start + width);
        }
        if is_lined && (y + 1) * side - cut_y <= height {
            pixels[end - width..].fill(LINE);
        }
    }
    pixels
}

/// One row of a bitmap as a pixel a cell, in eights.
fn read_row(window: &Bitmap, y: usize, row: &mut [[u8; 8]]) {
    row.fill([0; 8]);
    for plane in 0..window.planes() {
        for (eights, word) in row.chunks_exact_mut(8).zip(window.row(plane, y)) {
            for (states, cells) in eights.iter_mut().zip(word.to_le_bytes()) {
                *states = (u64::from_le_bytes(*states) | spread(cells) << plane).to_le_bytes();
            }
        }
    }
    row.as_flattened_mut().iter_mut().for_each(|cell| *cell = palette::of_state(*cell));
}

/// Each bit as a byte.
fn spread(bits: u8) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    let picked = (u64::from(bits) * ONES) & 0x8040_2010_0804_0201;
    (picked + 0x7f * ONES) >> 7 & ONES
}

/// Makes each cell `side` pixels wide, less the `cut` pixels that the first one loses.
fn widen(cells: &[u8], side: usize, cut: usize, is_lined: bool, pixels: &mut [u8]) {
    let (first, rest) = pixels.split_at_mut((side - cut).min(pixels.len()));
    for (run, &cell) in [first].into_iter().chain(rest.chunks_mut(side)).zip(cells) {
        if cell != DEAD {
            run.fill(cell);
        }
    }
    if is_lined {
        pixels.iter_mut().skip(side - cut - 1).step_by(side).for_each(|pixel| *pixel = LINE);
    }
}
