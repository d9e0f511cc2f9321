//! Which cells are in which state, and where.

mod align;
mod bitmap;
pub(crate) mod bits;
mod blocks;
mod cells;
mod edit;
mod expand;
mod intern;
mod soup;
#[cfg(test)]
mod tests;
pub(crate) mod tree;
mod view;

use std::fmt;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

pub use bitmap::{Bitmap, Raster, Rect};
pub(crate) use blocks::{Blocks, occupied};
pub(crate) use expand::Placed;
pub(crate) use intern::Interner;
pub(crate) use soup::census_soup;
pub use soup::{Soup, SoupError};
pub(crate) use tree::Tree;
pub(crate) use view::band_height;

/// Which cells are in which state, and where. x runs right and y down. Clones share their cells.
#[derive(Clone)]
pub struct Pattern {
    x: BigInt,
    y: BigInt,
    body: Body,
}

/// How a pattern's cells are kept.
#[derive(Clone)]
pub(crate) enum Body {
    Blocks(Arc<Blocks>),
    Tree(Arc<Tree>),
    Raster(Arc<dyn Raster>),
}

/// A rectangle of any size, anywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The leftmost column.
    pub x: BigInt,
    /// The top row.
    pub y: BigInt,
    /// The number of columns.
    pub width: BigUint,
    /// The number of rows.
    pub height: BigUint,
}

impl Bounds {
    /// The rectangle with these left, top, right and bottom cells.
    pub(crate) fn from_edges([left, top, right, bottom]: [BigInt; 4]) -> Self {
        let length = |first: &BigInt, last: BigInt| (last - first).magnitude() + 1u8;
        Self { width: length(&left, right), height: length(&top, bottom), x: left, y: top }
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }
}

impl Pattern {
    /// A pattern of cells given as x, y and state. Of two at one place, the later counts.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Self {
        let mut blocks = Blocks::new(1);
        cells.into_iter().for_each(|(x, y, state)| blocks.set(x, y, state));
        Self::from_blocks(blocks)
    }

    /// A bitmap, a soup or another raster, with its top left cell at (0, 0).
    pub fn from_raster(raster: impl Raster + 'static) -> Self {
        Self::from_body(Body::Raster(Arc::new(raster)))
    }

    pub(crate) fn from_blocks(blocks: Blocks) -> Self {
        Self::from_body(Body::Blocks(Arc::new(blocks)))
    }

    pub(crate) fn from_tree(tree: Tree) -> Self {
        Self::from_body(Body::Tree(Arc::new(tree)))
    }

    pub(crate) fn from_body(body: Body) -> Self {
        Self { x: BigInt::ZERO, y: BigInt::ZERO, body }
    }

    pub(crate) fn body(&self) -> &Body {
        &self.body
    }

    /// Where the body's cell (0, 0) lies.
    pub(crate) fn origin(&self) -> (&BigInt, &BigInt) {
        (&self.x, &self.y)
    }

    /// The pattern moved right by `x` and down by `y`.
    pub fn translated(self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: self.x + x.into(), y: self.y + y.into(), body: self.body }
    }

    /// The number of bits kept for a cell's state, which may be more than its states need.
    pub fn planes(&self) -> usize {
        match &self.body {
            Body::Blocks(blocks) => blocks.planes(),
            Body::Tree(tree) => tree.planes(),
            Body::Raster(raster) => raster.planes(),
        }
    }

    /// The highest state of any cell.
    pub fn highest_state(&self) -> u8 {
        let planes = self.planes();
        match &self.body {
            _ if planes == 1 => self.bounds().is_some().into(),
            Body::Tree(tree) => tree.highest_state(),
            _ => {
                let mut highest = 0;
                self.blocks().expect("only a tree can be too wide").for_each(|_, _, words| {
                    let row = |y| bits::highest_state(planes, |plane| words[64 * plane + y]);
                    highest = (0..64).map(row).fold(highest, u8::max);
                });
                highest
            }
        }
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> BigUint {
        match &self.body {
            Body::Blocks(blocks) => blocks.population().into(),
            Body::Tree(tree) => tree.population(),
            Body::Raster(raster) => raster.population().into(),
        }
    }

    /// The smallest rectangle that holds every cell not in state 0.
    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = match &self.body {
            Body::Blocks(blocks) => blocks.bounds(),
            Body::Tree(tree) => tree.bounds(),
            Body::Raster(raster) => raster.bounds().map(Bounds::from),
        }?;
        Some(Bounds { x: bounds.x + &self.x, y: bounds.y + &self.y, ..bounds })
    }

    /// The state of one cell. To read many, take a [`window`](Self::window).
    pub fn cell(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        self.window(x, y, 1, 1).get(0, 0)
    }

    /// A copy of a rectangle of cells, with its top left at (`x`, `y`).
    pub fn window(
        &self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: usize,
        height: usize,
    ) -> Bitmap {
        let (left, top) = (x.into() - &self.x, y.into() - &self.y);
        // Any other body lies within the range of an `i64`, so farther windows are all alike.
        let near = |place: &BigInt| place.to_i128().unwrap_or(i128::MAX).clamp(-1 << 66, 1 << 66);
        let painted = |paint: &dyn Fn(&mut Bitmap)| {
            let mut window = Bitmap::new(width, height, self.planes());
            paint(&mut window);
            window
        };
        match &self.body {
            Body::Blocks(blocks) => {
                painted(&|window| blocks.paint(window, near(&left), near(&top)))
            }
            Body::Tree(tree) => painted(&|window| tree.paint(window, &left, &top)),
            Body::Raster(raster) => {
                let (left, top) = (near(&left), near(&top));
                match overlap(raster.size(), left, top, width, height) {
                    None => painted(&|_| ()),
                    Some(part) if (part.width, part.height) == (width, height) => {
                        raster.window(part)
                    }
                    Some(part) => painted(&|window| {
                        let (x, y) = (part.x as i128 - left, part.y as i128 - top);
                        window.paste(&raster.window(part), x as i64, y as i64);
                    }),
                }
            }
        }
    }
}

/// The part of a raster of some size that a window covers.
fn overlap(size: (usize, usize), x: i128, y: i128, width: usize, height: usize) -> Option<Rect> {
    let along = |start: i128, length: usize, side: usize| {
        let (first, end) = (start.max(0), (start + length as i128).min(side as i128));
        (first < end).then(|| (first as usize, (end - first) as usize))
    };
    let ((x, width), (y, height)) = (along(x, width, size.0)?, along(y, height, size.1)?);
    Some(Rect { x, y, width, height })
}

/// The pattern with no cells.
impl Default for Pattern {
    fn default() -> Self {
        Self::from_cells([])
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Pattern");
        fields.field("population", &self.population()).field("bounds", &self.bounds()).finish()
    }
}
