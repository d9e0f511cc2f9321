//! The library's errors as Python's exceptions.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::str::FromStr;

use pyo3::PyErr;
use pyo3::exceptions::{PyFileNotFoundError, PyMemoryError, PyOSError, PyValueError};
use zife::UniverseError;
use zife::analysis::AnalysisError;
use zife::format::{ReadError, WriteError};
use zife::in_place::StepError;
use zife::render::RenderError;

/// The library's advice names the command's options. These are their names here.
const KEYWORDS: [(&str, &str); 5] = [
    (" --grid ", " grid="),
    (" --engine ", " engine="),
    (" --max-memory", " max_memory"),
    (" with -r", " with rule="),
    ("(--to mc)", "(the format mc)"),
];

/// An exception that `?` can make from any of the library's errors.
pub struct Error(PyErr);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn value(problem: impl Display) -> Self {
        Self(PyValueError::new_err(message(problem)))
    }

    pub fn memory(problem: impl Display) -> Self {
        Self(PyMemoryError::new_err(message(problem)))
    }

    /// Python picks the subclass by the number, and shows the path.
    pub fn file(cause: io::Error, path: &Path) -> Self {
        let (text, path) = (cause.to_string(), path.display().to_string());
        Self(match cause.raw_os_error().filter(|_| cfg!(unix)) {
            Some(number) => {
                let reason = text.trim_end_matches(&format!(" (os error {number})")).to_owned();
                PyOSError::new_err((number, reason, path))
            }
            None => io::Error::new(cause.kind(), format!("{path}: {text}")).into(),
        })
    }
}

fn message(problem: impl Display) -> String {
    KEYWORDS.iter().fold(problem.to_string(), |text, (flag, keyword)| text.replace(flag, keyword))
}

/// Reads a rule, a grid, a format or the like.
pub fn parse<T: FromStr<Err: Display>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::value)
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<UniverseError> for Error {
    fn from(error: UniverseError) -> Self {
        match error {
            UniverseError::OutOfMemory { .. } => Self::memory(error),
            _ => Self::value(error),
        }
    }
}

impl From<StepError> for Error {
    fn from(error: StepError) -> Self {
        match error {
            StepError::Universe(error) => error.into(),
            _ => Self::value(error),
        }
    }
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::Universe(error) => error.into(),
            _ => Self::value(error),
        }
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Io { input, cause } => Self::file(cause, input.as_ref()),
            ReadError::NotFound { .. } => Self(PyFileNotFoundError::new_err(error.to_string())),
            ReadError::Invalid { .. } => Self::value(error),
        }
    }
}

impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::Io(error) => Self(error.into()),
            _ => Self::value(error),
        }
    }
}

impl From<RenderError> for Error {
    fn from(error: RenderError) -> Self {
        match error {
            RenderError::Universe(error) => error.into(),
            _ => Self::value(error),
        }
    }
}
