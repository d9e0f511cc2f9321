//! The space that cells live in.

/// The space that cells live in.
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

    /// Width and height, if both are bounded.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.width.zip(self.height)
    }

    /// The coordinates of the top left cell; 0 along an unbounded axis.
    pub fn top_left(&self) -> (i64, i64) {
        let start = |side: Option<usize>| -(side.unwrap_or(0) as i64 / 2);
        (start(self.width), start(self.height))
    }

    /// The cell that stands at a place on or just off a bounded grid, counted from its top left.
    pub(crate) fn cell_at(&self, x: i64, y: i64) -> Option<(usize, usize)> {
        let (width, height) = self.size()?;
        let (width, height) = (width as i64, height as i64);
        let inside = (0..width).contains(&x) && (0..height).contains(&y);
        (inside || self.surface != Surface::Box)
            .then(|| (x.rem_euclid(width) as usize, y.rem_euclid(height) as usize))
    }
}
