//! The formats that can be written, by name and by extension.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::UnknownName;

/// A way to write a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Counted runs. It holds everything about a run.
    #[default]
    Rle,
    /// Plaintext: a picture of `.` and `O`.
    Cells,
    /// Life 1.05: placed pictures of `.` and `*`.
    Life105,
    /// Life 1.06: a line of coordinates for each live cell.
    Life106,
    /// Golly's tree. It holds everything about a run, at any size.
    Macrocell,
    /// The canonical code of a still life, oscillator or spaceship, found by running it.
    Apgcode,
    /// Numbers with spaces between.
    Matrix,
    /// Numbers with commas between.
    Csv,
    /// A list of lists of numbers, on one line.
    Json,
    /// Rows of `B` and `.`.
    Board,
    /// A board under a `rows columns` line.
    SizedBoard,
    /// Numbers with tabs between.
    Tsv,
    /// Numbers with semicolons between.
    Semicolons,
    /// Digits with nothing between.
    Digits,
    /// An array as NumPy prints it.
    Numpy,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 15] = [
        Self::Rle,
        Self::Cells,
        Self::Life105,
        Self::Life106,
        Self::Macrocell,
        Self::Apgcode,
        Self::Matrix,
        Self::Csv,
        Self::Json,
        Self::Board,
        Self::SizedBoard,
        Self::Tsv,
        Self::Semicolons,
        Self::Digits,
        Self::Numpy,
    ];

    /// What `--to` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::Cells => "cells",
            Self::Life105 => "life105",
            Self::Life106 => "life106",
            Self::Macrocell => "mc",
            Self::Apgcode => "apgcode",
            Self::Matrix => "matrix",
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Board => "board",
            Self::SizedBoard => "sized-board",
            Self::Tsv => "tsv",
            Self::Semicolons => "semicolons",
            Self::Digits => "digits",
            Self::Numpy => "numpy",
        }
    }

    /// The format that a file's extension names, before any `.gz`.
    ///
    /// `None` means that the name leaves it open: it has no extension, or `.txt` or `.out`.
    pub fn of_path(path: &Path) -> Result<Option<Self>, UnknownName> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.') {
            None | Some(("", _) | (_, "txt" | "out")) => Ok(None),
            Some((_, "lif" | "life")) => Ok(Some(Self::Life106)),
            Some((_, extension)) => {
                crate::name::choose("extension", &Self::ALL, extension).map(Some)
            }
        }
    }

    /// Whether it shows every cell of a bounded grid, and so reads back as a box.
    pub fn is_matrix(self) -> bool {
        !self.holds_settings()
            && !matches!(self, Self::Cells | Self::Life105 | Self::Life106 | Self::Apgcode)
    }

    /// Whether it holds the rule, grid, order, seed, generation and position.
    pub fn holds_settings(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// What to write between patterns, so that no reader of zife's takes several for one.
    pub fn separator(self) -> &'static str {
        match self {
            Self::Json => "",
            Self::Rle => "\n#CZIFE Next\n",
            Self::Cells => "\n!Next\n",
            _ => "\n",
        }
    }

    /// The highest state that it can spell.
    pub fn highest_state(self) -> u8 {
        match self {
            Self::Cells | Self::Life105 | Self::Life106 | Self::Apgcode => 1,
            Self::Board | Self::SizedBoard => 1,
            Self::Digits => 9,
            _ => u8::MAX,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        match text.to_lowercase().as_str() {
            "macrocell" => Ok(Self::Macrocell),
            "plaintext" => Ok(Self::Cells),
            _ => crate::name::choose("format", &Self::ALL, text),
        }
    }
}
