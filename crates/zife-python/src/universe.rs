//! A universe, with the notes of the file that it came from.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use zife::format::{Notes, ReadError, Target};
use zife::{BigInt, BigUint, Document, Format, Pattern};

use crate::arrays::{self, Window};
use crate::detached::{detached, guarded};
use crate::error::{Error, Result, parse};
use crate::overrides::Overrides;
use crate::render;

#[pyclass(module = "zife._zife")]
pub struct Universe {
    pub universe: zife::Universe,
    notes: Notes,
}

#[pymethods]
impl Universe {
    #[staticmethod]
    fn load(py: Python, input: PathBuf, overrides: &Overrides) -> Result<Self> {
        Self::read(py, || Document::open(input, &overrides.0))
    }

    #[staticmethod]
    fn from_text(py: Python, text: &str, overrides: &Overrides) -> Result<Self> {
        Self::read(py, || Document::parse(text, &overrides.0))
    }

    #[staticmethod]
    fn from_array(array: PyReadonlyArray2<u8>, overrides: &Overrides) -> Result<Self> {
        let cells = arrays::to_bitmap(&array)?;
        Self::read(array.py(), || Document::from_bitmap(cells, &overrides.0))
    }

    #[staticmethod]
    fn from_cells(py: Python, cells: Vec<(i64, i64, u8)>, overrides: &Overrides) -> Result<Self> {
        Self::read(py, || Document::from_pattern(Pattern::from_cells(cells), &overrides.0))
    }

    fn advance(&mut self, py: Python, generations: BigUint) -> Result<()> {
        detached(py, |signals| {
            Ok(self.universe.advance_watched(generations, &mut |_| signals.poll())?)
        })
    }

    fn advance_along(&mut self, py: Python, cells: Vec<(i64, i64)>, rounds: BigUint) -> Result<()> {
        detached(py, |signals| {
            Ok(self.universe.advance_along(&cells, rounds, &mut |_| signals.poll())?)
        })
    }

    fn generation(&self) -> BigUint {
        self.universe.generation().clone()
    }

    fn population(&self) -> Result<BigUint> {
        guarded(|_| Ok(self.universe.population()))
    }

    fn bounds(&self) -> Result<Option<Window>> {
        guarded(|_| Ok(self.universe.bounds().map(window)))
    }

    fn frame(&self) -> Result<Window> {
        guarded(|_| Ok(window(self.document().frame())))
    }

    /// Rule, grid, order and seed.
    fn model(&self) -> (String, String, String, u64) {
        let zife::Settings { rule, grid, order, seed, .. } = self.universe.settings();
        (rule.to_string(), grid.to_string(), order.to_string(), *seed)
    }

    /// The engine, threads and memory that were asked for.
    fn resources(&self) -> (String, Option<usize>, Option<u64>) {
        let zife::Settings { engine, threads, max_memory, .. } = self.universe.settings();
        (engine.to_string(), threads.map(Into::into), *max_memory)
    }

    fn engine(&self) -> String {
        self.universe.engine().to_string()
    }

    fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    fn cell(&self, x: BigInt, y: BigInt) -> Result<u8> {
        guarded(|_| Ok(self.universe.cell(x, y)))
    }

    fn set_cell(&mut self, x: BigInt, y: BigInt, state: u8) -> Result<()> {
        guarded(|_| Ok(self.universe.set_cell(x, y, state)?))
    }

    fn window<'py>(&self, py: Python<'py>, window: Window) -> Result<Bound<'py, PyArray2<u8>>> {
        arrays::of_window(py, &self.universe, window)
    }

    /// The x, y and state of one cell after another.
    fn cells<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray1<i64>>> {
        let numbers = detached(py, |_| {
            if !arrays::fits(&(self.universe.population() * 64u8)) {
                return Err(Error::memory("there are too many cells to list; take a window"));
            }
            let too_far = || Error::value("the cells are too far out for int64; take a window");
            let cells = self.universe.pattern().to_cells().ok_or_else(too_far)?;
            Ok(cells.into_iter().flat_map(|(x, y, state)| [x, y, state.into()]).collect())
        })?;
        Ok(PyArray1::from_vec(py, numbers))
    }

    fn to_text(&self, py: Python, format: &str) -> Result<String> {
        detached(py, |_| Ok(self.document().to_text(parse(format)?)?))
    }

    /// Returns the names of the settings that the format does not hold.
    fn save(&self, py: Python, path: PathBuf, format: Option<&str>) -> Result<Vec<&'static str>> {
        let format = match format {
            Some(format) => parse(format)?,
            None => Format::of_path(&path).map_err(Error::value)?.unwrap_or_default(),
        };
        detached(py, |_| {
            let (document, failed) = (self.document(), |cause| Error::file(cause, &path));
            let mut target = Target::create(&path).map_err(failed)?;
            document.write(format, &mut target)?;
            target.finish().map_err(failed)?;
            Ok(document.lost_settings(format))
        })
    }

    fn draw(&self, py: Python, request: render::Request) -> Result<Vec<u8>> {
        detached(py, |signals| render::draw(&self.universe, request, signals))
    }

    fn copy(&self) -> Result<Self> {
        guarded(|_| Ok(Self { universe: self.universe.clone(), notes: self.notes.clone() }))
    }

    fn has_cells_of(&self, py: Python, other: &Self) -> Result<bool> {
        detached(py, |_| Ok(self.universe.pattern() == other.universe.pattern()))
    }
}

impl Universe {
    fn read(
        py: Python,
        read: impl FnOnce() -> std::result::Result<Document, ReadError> + Send,
    ) -> Result<Self> {
        detached(py, |_| {
            let document = read()?;
            Ok(Self { universe: document.to_universe()?, notes: document.notes })
        })
    }

    fn document(&self) -> Document {
        Document::of(&self.universe, self.notes.clone(), Format::Rle)
    }
}

fn window(zife::Bounds { x, y, width, height }: zife::Bounds) -> Window {
    (x, y, width, height)
}
