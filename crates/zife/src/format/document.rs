//! A pattern with everything that a file says about it.

use std::io::Write;

use num_traits::Zero;

use super::{
    Format, WriteError, apgcode, background, life105, life106, macrocell, matrix, plaintext, rle,
};
use crate::pattern::{Bounds, Rect};
use crate::{Grid, Order, Pattern, Rule, Settings, Universe, UniverseError};

/// A pattern with everything that a file says about it.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The cells, in their place on the grid.
    pub pattern: Pattern,
    /// The rule, grid, order, seed and generation.
    pub settings: Settings,
    /// What is written there for people.
    pub notes: Notes,
    /// The format that it came in, or RLE where that one could not hold a result.
    pub format: Format,
}

/// What a file says to people. It is untrusted text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// The other comments, a line each.
    pub comments: Vec<String>,
}

impl Document {
    /// A universe as it is now.
    pub fn of(universe: &Universe, notes: Notes, format: Format) -> Self {
        Self { pattern: universe.pattern(), settings: universe.settings().clone(), notes, format }
    }

    /// A universe that starts from here. It shares the cells until either is dropped.
    pub fn to_universe(&self) -> Result<Universe, UniverseError> {
        Universe::new(self.pattern.clone(), self.settings.clone())
    }

    /// Writes the document in large pieces, and does not flush.
    pub fn write(&self, format: Format, output: &mut dyn Write) -> Result<(), WriteError> {
        if 1 << self.pattern.planes() > u16::from(format.highest_state()) + 1 {
            let state = self.pattern.highest_state();
            if state > format.highest_state() {
                return Err(WriteError::State { format, state });
            }
        }
        match format {
            Format::Rle => rle::write(&*background::as_golly_keeps(self)?, output),
            Format::Macrocell => macrocell::write(&*background::as_golly_keeps(self)?, output),
            Format::Apgcode => apgcode::write(self, output),
            Format::Cells => plaintext::write(self, output),
            Format::Life105 => life105::write(self, output),
            Format::Life106 => life106::write(self, output),
            _ => matrix::write(&self.pattern, &self.frame(), format, "", output),
        }
    }

    /// The document as text.
    pub fn to_text(&self, format: Format) -> Result<String, WriteError> {
        let mut text = Vec::new();
        self.write(format, &mut text)?;
        Ok(String::from_utf8(text).expect("every writer makes UTF-8"))
    }

    /// The settings that reading back `format` would not restore, by name.
    pub fn lost_settings(&self, format: Format) -> Vec<&'static str> {
        let Settings { rule, grid, order, generation, .. } = &self.settings;
        let implied_grid = match grid.size() {
            Some((width, height)) if format.is_matrix() => Some(Grid::boxed(width, height)),
            _ => (!format.is_matrix()).then_some(Grid::PLANE),
        };
        // Only B0 and the random orders make the cells' future depend on the generation.
        let counts = matches!(order, Order::Alpha(_) | Order::Shuffle | Order::Uniform)
            || rule.has_b0() && grid.size().is_none();
        let settings = [
            ("rule", *rule != Rule::life() && format != Format::Life105),
            ("grid", Some(*grid) != implied_grid),
            ("order", *order != Order::Sync),
            ("generation", counts && !generation.is_zero()),
        ];
        let lost = settings.into_iter().filter(|&(_, lost)| lost && !format.holds_settings());
        lost.map(|(name, _)| name).collect()
    }

    /// What a matrix shows: the grid where it is bounded, and elsewhere the cells.
    pub fn frame(&self) -> Bounds {
        let grid = self.settings.grid;
        let cells = if grid.size().is_some() { None } else { self.pattern.bounds() };
        let mut frame = cells.unwrap_or_else(one_cell);
        let (left, top) = grid.top_left();
        if let Some(width) = grid.width() {
            (frame.x, frame.width) = (left.into(), width.into());
        }
        if let Some(height) = grid.height() {
            (frame.y, frame.height) = (top.into(), height.into());
        }
        frame
    }
}

/// What a picture of the empty pattern shows.
pub(super) fn one_cell() -> Bounds {
    Rect { x: 0, y: 0, width: 1, height: 1 }.into()
}
