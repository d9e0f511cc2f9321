//! The space that cells live in.

mod margin;
mod spelling;

pub(crate) use margin::Ghosts;
pub use spelling::{GridChoice, GridSizeError};

/// The space that cells live in.
///
/// It reads and prints as `plane`, `box:30x20`, `torus:30x20`, `klein:30x20`, `cross:30x20` or
/// `sphere:30x30`. It also reads Golly's suffixes, such as `T30+5,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    pub(crate) surface: Surface,
    /// `None` where the grid is unbounded.
    pub(crate) width: Option<usize>,
    pub(crate) height: Option<usize>,
}

/// How a grid's edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Surface {
    /// Dead beyond its edges. With no edges, this is the plane.
    Box,
    Torus,
    ShiftedTorus {
        join: Join,
        shift: i64,
    },
    Klein {
        twisted: Join,
        shifted: bool,
    },
    Cross,
    Sphere,
}

/// A pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Join {
    TopBottom,
    LeftRight,
}

impl Grid {
    /// The unbounded plane.
    pub const PLANE: Self = Self { surface: Surface::Box, width: None, height: None };

    /// The longest side that a grid can have.
    pub const MAX_SIDE: usize = 2_000_000_000;

    /// A rectangle that is dead beyond its edges. A side of 0 is unbounded.
    pub fn boxed(width: usize, height: usize) -> Self {
        Self::new(Surface::Box, width, height)
    }

    /// A rectangle with opposite edges joined. A side of 0 is unbounded, which makes a tube.
    pub fn torus(width: usize, height: usize) -> Self {
        Self::new(Surface::Torus, width, height)
    }

    /// Drops the joins and shifts that have no effect at this size, so that equal grids are equal.
    fn new(surface: Surface, width: usize, height: usize) -> Self {
        let length = |join| if join == Join::TopBottom { width } else { height };
        let surface = match surface {
            _ if (width, height) == (0, 0) => Surface::Box,
            Surface::ShiftedTorus { join, shift } => match shift % length(join) as i64 {
                0 => Surface::Torus,
                shift => Surface::ShiftedTorus { join, shift },
            },
            Surface::Klein { twisted, shifted } => {
                Surface::Klein { twisted, shifted: shifted && length(twisted) % 2 == 0 }
            }
            other => other,
        };
        let bounded = |side| (side > 0).then_some(side);
        Self { surface, width: bounded(width), height: bounded(height) }
    }

    /// The number of columns, if that is bounded.
    pub fn width(&self) -> Option<usize> {
        self.width
    }

    /// The number of rows, if that is bounded.
    pub fn height(&self) -> Option<usize> {
        self.height
    }

    /// Width and height, if both are bounded.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.width.zip(self.height)
    }

    /// The coordinates of the top left cell; 0 along an unbounded axis.
    pub fn top_left(&self) -> (i64, i64) {
        let start = |side: Option<usize>| -(side.unwrap_or(0) as i64 / 2);
        (start(self.width), start(self.height))
    }

    /// The cell that stands at a place on or off a bounded grid, counted from its top left.
    ///
    /// Off a box there is none. Other surfaces tile the plane with copies of themselves.
    pub fn cell_at(&self, x: i64, y: i64) -> Option<(usize, usize)> {
        let (width, height) = self.size()?;
        let (width, height) = (width as i64, height as i64);
        if (0..width).contains(&x) && (0..height).contains(&y) {
            return Some((x as usize, y as usize));
        }
        // Which copy the place is in, and where in that copy.
        let (across, down) = (x.div_euclid(width), y.div_euclid(height));
        let (x, y) = (x.rem_euclid(width), y.rem_euclid(height));
        let mirror = |place, times: i64, last| if times % 2 == 0 { place } else { last - place };
        let (x, y) = match self.surface {
            Surface::Box => return None,
            Surface::Torus => (x, y),
            Surface::ShiftedTorus { join: Join::TopBottom, shift } => (x + down % width * shift, y),
            Surface::ShiftedTorus { join: Join::LeftRight, shift } => {
                (x, y + across % height * shift)
            }
            Surface::Klein { twisted: Join::TopBottom, shifted } => {
                (mirror(x, down, width - 1 + i64::from(shifted)), y)
            }
            Surface::Klein { twisted: Join::LeftRight, shifted } => {
                (x, mirror(y, across, height - 1 + i64::from(shifted)))
            }
            Surface::Cross => (mirror(x, down, width - 1), mirror(y, across, height - 1)),
            Surface::Sphere => {
                let (x, y) = (mirror(x, across, width - 1), mirror(y, down, height - 1));
                if (across ^ down) & 1 == 0 { (x, y) } else { (y, x) }
            }
        };
        Some((x.rem_euclid(width) as usize, y.rem_euclid(height) as usize))
    }
}
