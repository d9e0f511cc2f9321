//! Which cells are in which state, and where.

mod bitmap;

pub use bitmap::{Bitmap, Raster, Rect};
