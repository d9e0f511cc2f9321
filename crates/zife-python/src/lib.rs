//! The module `zife._zife`: the library's calls, with Python's types and exceptions.
//!
//! The package in `python/zife` puts the documented interface on top of it.

mod analysis;
mod arrays;
mod detached;
mod error;
mod overrides;
mod render;
mod stepper;
mod universe;

#[pyo3::pymodule]
mod _zife {
    #[pymodule_export]
    use crate::analysis::{
        cells_in, census, ensemble, identify, join_census, join_ensemble, orders,
    };
    #[pymodule_export]
    use crate::{overrides::Overrides, render::write_file, stepper::Stepper, universe::Universe};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
