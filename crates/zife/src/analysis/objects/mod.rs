//! Still lifes, oscillators and spaceships on the plane, as short lists of cells.
//!
//! `populations` suggest what a pattern does, and `proof` confirms it: that the cells are `ash`,
//! objects that never meet, or that they have a source of `growth`. The `catalogue` splits ash as
//! far as it goes, and `code` names the parts.

mod ash;
mod catalogue;
mod cells;
mod code;
mod growth;
mod law;
mod names;
mod orbit;
mod populations;
mod proof;

pub(super) use ash::Ash;
pub(super) use catalogue::Catalogue;
pub(super) use cells::{Cell, Extent, listed};
pub(super) use code::Speller;
pub(super) use law::Law;
pub use names::common_name;
pub(super) use orbit::{Orbit, Track};
pub(super) use populations::Populations;
pub(super) use proof::{Growth, Prover, advance};

/// Says whether to go on.
pub(super) type Watch<'a> = &'a mut dyn FnMut() -> std::ops::ControlFlow<()>;
