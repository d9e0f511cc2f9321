//! Still lifes, oscillators and spaceships on the plane, as short lists of cells.
//!
//! `ash` proves that a pattern is made of objects that never meet, `catalogue` splits those as
//! far as they go, and `code` names them.

mod ash;
mod catalogue;
mod cells;
mod code;
mod law;
mod names;
mod orbit;

pub(super) use ash::{Ash, Unsettled};
pub(super) use catalogue::Catalogue;
pub(super) use cells::{Cell, Extent, cells_of, clusters, normalised};
pub(super) use code::Speller;
pub(super) use law::Law;
pub use names::common_name;
pub(super) use orbit::{Orbit, Track};
