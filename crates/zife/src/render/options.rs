//! What a caller may ask of a picture or an animation, and the view that follows from it.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::{RenderError, Style, View, Zoom};
use crate::pattern::Rect;
use crate::{Bounds, Grid};

/// A small pattern's cells grow until it is this many pixels along, or they reach [`LARGEST_CELL`].
const USUAL_SIDE: u32 = 640;
const LARGEST_CELL: u32 = 20;
/// A large pattern's cells shrink below a pixel only to keep within this.
const LONGEST_SIDE: u32 = 1024;
/// The dead cells around a pattern, at least.
const MARGIN: u32 = 2;

/// What to show, and how. What is left out is chosen to suit the pattern.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The cells to show. By default, a bounded grid or else all the pattern, with a margin.
    pub window: Option<Bounds>,
    /// The size of a cell.
    pub zoom: Option<Zoom>,
    /// The picture's width and height. The window goes at its centre.
    pub size: Option<(u32, u32)>,
    /// The colours and lines.
    pub style: Style,
    /// An animation's length. By default one period, or else 200 frames or until all is dead.
    pub frames: Option<u32>,
    /// The generations from one frame to the next. 1 by default.
    pub step: Option<BigUint>,
    /// How long a frame is shown, from 20 ms to a minute. By default a short loop is slower.
    pub delay: Option<Duration>,
}

impl Options {
    /// The view of a grid whose live cells lie within `cells`.
    pub fn view(&self, grid: &Grid, cells: Option<Bounds>) -> Result<View, RenderError> {
        let window = self.window.clone().unwrap_or_else(|| Self::window_around(grid, cells));
        if window.width == BigUint::ZERO || window.height == BigUint::ZERO {
            return Err(RenderError::Option("the window needs a width and height of 1 or more"));
        }
        let zoom = self.zoom.unwrap_or_else(|| {
            let square = |side| Zoom::fitting(&window, (side, side), LARGEST_CELL);
            match (self.size, square(USUAL_SIDE)) {
                (Some(size), _) => Zoom::fitting(&window, size, u32::MAX),
                (None, usual) if usual.level() == 0 => usual,
                (None, _) => square(LONGEST_SIDE),
            }
        });
        match self.size {
            Some(size) => View::centred(&window, zoom, size),
            None => View::holding(&window, zoom),
        }
    }

    /// The default window: the grid where it is bounded, and elsewhere the cells and a margin.
    pub fn window_around(grid: &Grid, cells: Option<Bounds>) -> Bounds {
        let cells = cells.unwrap_or_else(|| Rect { x: 0, y: 0, width: 1, height: 1 }.into());
        let margin = ((&cells.width).max(&cells.height) / 32u8).max(MARGIN.into());
        let along =
            |grid_first: i64, side: Option<usize>, first: BigInt, length: BigUint| match side {
                Some(side) => (grid_first.into(), side.into()),
                None => (first - BigInt::from(margin.clone()), length + &margin * 2u8),
            };
        let (left, top) = grid.top_left();
        let (x, width) = along(left, grid.width(), cells.x, cells.width);
        let (y, height) = along(top, grid.height(), cells.y, cells.height);
        Bounds { x, y, width, height }
    }
}
