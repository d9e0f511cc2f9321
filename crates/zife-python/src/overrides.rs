//! The keywords that choose a model and resources.

use std::num::NonZeroUsize;

use pyo3::prelude::*;

use crate::error::{Error, Result, parse};

#[pyclass(frozen, module = "zife._zife")]
pub struct Overrides(pub zife::Overrides);

#[pymethods]
impl Overrides {
    #[new]
    #[pyo3(signature = (*, rule=None, grid=None, order=None, seed=None, engine=None, threads=None, max_memory=None))]
    fn new(
        rule: Option<&str>,
        grid: Option<&str>,
        order: Option<&str>,
        seed: Option<i128>,
        engine: Option<&str>,
        threads: Option<isize>,
        max_memory: Option<f64>,
    ) -> Result<Self> {
        let count = |threads: isize| usize::try_from(threads).ok().and_then(NonZeroUsize::new);
        let threads = threads.map(|threads| count(threads).ok_or("threads must be 1 or more"));
        Ok(Self(zife::Overrides {
            rule: rule.map(parse).transpose()?,
            grid: grid.map(parse).transpose()?,
            order: order.map(parse).transpose()?,
            seed: seed.map(checked_seed).transpose()?,
            engine: engine.map(parse).transpose()?.unwrap_or_default(),
            threads: threads.transpose().map_err(Error::value)?,
            max_memory: max_memory.map(|bytes| bytes as u64),
            instructions: None,
        }))
    }
}

pub fn checked_seed(seed: i128) -> Result<u64> {
    seed.try_into().map_err(|_| Error::value("a seed is a whole number from 0 to 2**64 - 1"))
}
