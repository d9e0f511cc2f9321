//! Between NumPy's arrays and bitmaps.

use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use zife::pattern::Bitmap;
use zife::{BigInt, BigUint};

use crate::detached::detached;
use crate::error::{Error, Result};

/// Left, top, width and height.
pub type Window = (BigInt, BigInt, BigUint, BigUint);

/// The cells of an array in C's order.
pub fn to_bitmap(array: &PyReadonlyArray2<u8>) -> Result<Bitmap> {
    let cells = array.as_slice().map_err(PyErr::from)?;
    let planes = cells.iter().fold(1, |all, cell| all | cell).ilog2() as usize + 1;
    let mut bitmap = Bitmap::new(array.shape()[1], array.shape()[0], planes);
    bitmap.set_states(cells, 1 << planes).expect("the planes hold every cell");
    Ok(bitmap)
}

pub fn of_window<'py>(
    py: Python<'py>,
    universe: &zife::Universe,
    (x, y, width, height): Window,
) -> Result<Bound<'py, PyArray2<u8>>> {
    let sides = usize::try_from(&width).ok().zip(usize::try_from(&height).ok());
    // The bitmap takes a word for even the narrowest row.
    let bytes = (&width + 8u8) * (&height + 1u8);
    let (width, height) = sides.filter(|_| fits(&bytes)).ok_or_else(|| {
        Error::memory(format!("{width}x{height} cells are too many for an array; take a window"))
    })?;
    let array = PyArray2::zeros(py, [height, width], false);
    if width > 0 && height > 0 {
        let mut borrowed = array.readwrite();
        let cells = borrowed.as_slice_mut().map_err(PyErr::from)?;
        detached(py, |_| {
            universe.window(x, y, width, height).get_states(cells);
            Ok(())
        })?;
    }
    Ok(array)
}

/// Whether the machine has room for a result, since a failed allocation would end the process.
pub fn fits(bytes: &BigUint) -> bool {
    *bytes <= zife::Settings::default().memory_limit().into()
}
