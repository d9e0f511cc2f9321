//! Why a pattern cannot be read or written.

use std::io;

use super::Format;
use super::text::Fault;

/// Why a pattern cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The bytes cannot be had.
    #[error("cannot read {input}: {cause}")]
    Io {
        /// The file or stream.
        input: String,
        /// The system's reason.
        cause: io::Error,
    },
    /// The input is neither a file nor a name.
    #[error("there is no file or built-in pattern called '{input}'{}", match suggestion {
        Some(name) => format!("; did you mean '{name}'?"),
        None => String::new(),
    })]
    NotFound {
        /// What was asked for.
        input: String,
        /// A built-in name that is close.
        suggestion: Option<&'static str>,
    },
    /// The text is no pattern, is damaged, or does not fit its rule or grid.
    #[error("{input}{}: {message}", match position {
        Some((line, column)) => format!(":{line}:{column}"),
        None => String::new(),
    })]
    Invalid {
        /// The file or stream.
        input: String,
        /// The line and column, both counted from 1.
        position: Option<(usize, usize)>,
        /// What is wrong, and how to mend it.
        message: String,
    },
}

impl ReadError {
    pub(super) fn invalid(input: &str, message: impl ToString) -> Self {
        Self::Invalid { input: input.into(), position: None, message: message.to_string() }
    }

    pub(super) fn at(input: &str, text: &str, fault: Fault) -> Self {
        let position = fault.position(text);
        Self::Invalid { input: input.into(), position, message: fault.message }
    }
}

/// Why a pattern cannot be written. Only `Io` comes after anything has been.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The destination failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The format has no sign for a state.
    #[error("the {format} format cannot hold state {state}; write rle, mc or matrix")]
    State {
        /// The format asked for.
        format: Format,
        /// The highest state of the pattern.
        state: u8,
    },
    /// The pattern was not found to repeat.
    #[error("only a still life, oscillator or spaceship has an apgcode; write rle")]
    NoApgcode,
    /// The text would be past a limit.
    #[error("the pattern is too large for this format: {0}; write macrocell (--to mc)")]
    TooLarge(&'static str),
    /// Even a tree would be past a limit.
    #[error("the pattern is too large to write: {0}")]
    Unwritable(&'static str),
}
