//! Stepping NumPy's arrays where they lie.

use std::sync::Mutex;

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::intern;
use pyo3::prelude::*;
use zife::in_place::{self, Cell, Layout, StepError};
use zife::{BigUint, Settings};

use crate::detached::{Signals, detached, guarded};
use crate::error::{Error, Result};
use crate::overrides::{Overrides, checked_seed};

/// Fewer cell updates take less time than handing over the interpreter's lock may.
const SHORT: u64 = 1 << 14;
/// A larger board's working memory is not kept between calls.
const LARGEST_KEPT: usize = 1 << 26;

/// Steps boards of one size under one model, for any number of threads at once.
#[pyclass(frozen, module = "zife._zife")]
pub struct Stepper {
    settings: Settings,
    idle: Mutex<Vec<in_place::Stepper>>,
}

#[pymethods]
impl Stepper {
    #[new]
    fn new(height: usize, width: usize, overrides: &Overrides) -> Result<Self> {
        let settings = overrides.0.settings_for(width, height).map_err(Error::value)?;
        let grid = settings.grid;
        if grid.size().ok_or(StepError::Unbounded)? != (width, height) {
            let problem =
                format!("the board is {width} wide and {height} high, unlike the grid {grid}");
            return Err(Error::value(problem));
        }
        Ok(Self { settings, idle: Mutex::default() })
    }

    fn states(&self) -> u16 {
        self.settings.rule.states()
    }

    /// Returns `False`, and does nothing, unless `boards` is one writable run of bools or integers.
    fn advance(&self, generations: BigUint, seed: i128, boards: &Bound<PyAny>) -> Result<bool> {
        let seed = checked_seed(seed)?;
        let attempts = [
            Self::advance_as::<u8>,
            Self::advance_bools,
            Self::advance_as::<i64>,
            Self::advance_as::<i32>,
            Self::advance_as::<i8>,
            Self::advance_as::<i16>,
            Self::advance_as::<u16>,
            Self::advance_as::<u32>,
            Self::advance_as::<u64>,
        ];
        let outcome = attempts.iter().find_map(|attempt| attempt(self, boards, &generations, seed));
        Ok(outcome.transpose()?.is_some())
    }
}

impl Stepper {
    fn advance_bools(
        &self,
        boards: &Bound<PyAny>,
        generations: &BigUint,
        seed: u64,
    ) -> Option<Result<()>> {
        let (py, bools) =
            (boards.py(), boards.cast::<PyArrayDyn<bool>>().ok().filter(|_| self.states() == 2)?);
        let bytes = bools.call_method1(intern!(py, "view"), (numpy::dtype::<u8>(py),)).ok()?;
        self.advance_as::<u8>(&bytes, generations, seed)
    }

    fn advance_as<T: Cell + Element + Send + Sync>(
        &self,
        boards: &Bound<PyAny>,
        generations: &BigUint,
        seed: u64,
    ) -> Option<Result<()>> {
        let array = boards.cast::<PyArrayDyn<T>>().ok()?;
        let is_stack = array.ndim() == 3;
        let layout = if array.is_c_contiguous() { Layout::Rows } else { Layout::Columns };
        let mut borrowed = array.try_readwrite().ok()?;
        let cells = borrowed.as_slice_mut().ok().filter(|_| layout == Layout::Rows || !is_stack)?;
        let count = cells.len();
        let mut idle = self.idle.lock().ok()?.pop();
        let work = |signals: &mut Signals| {
            let stepper = match &mut idle {
                Some(stepper) => stepper,
                None => idle.insert(in_place::Stepper::new(self.settings.clone())?),
            };
            stepper.reseed(seed);
            if !is_stack {
                let mut watch = |_: &_| signals.poll();
                return Ok(stepper.advance_watched(
                    cells,
                    layout,
                    generations.clone(),
                    &mut watch,
                )?);
            }
            let too_many = |_| Error::value("a stack runs at most 2**64 - 1 generations in a call");
            let generations = generations.try_into().map_err(too_many)?;
            Ok(stepper.advance_stack(cells, generations, &mut |_| signals.poll())?)
        };
        let is_short =
            u64::try_from(generations).is_ok_and(|few| few <= SHORT / count.max(1) as u64);
        let result = if is_short { guarded(work) } else { detached(boards.py(), work) };
        if result.is_ok() && count <= LARGEST_KEPT {
            self.idle.lock().ok()?.extend(idle);
        }
        Some(result)
    }
}
