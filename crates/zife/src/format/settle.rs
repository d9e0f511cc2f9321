//! Joining what a text says with what the caller asks for: the settings, and the cells' place.

use std::num::NonZeroUsize;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::canvas::{Fence, REACH};
use super::draft::{Draft, Placement};
use super::text::Fault;
use super::{Document, Format, background};
use crate::grid::GridSizeError;
use crate::{
    Bounds, EngineChoice, Grid, GridChoice, Instructions, Order, Rule, RuleAndGrid, Settings,
};

/// What a caller wants in place of a file's settings, or of the defaults.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// The rule. Without a grid suffix it leaves the file's grid.
    pub rule: Option<RuleAndGrid>,
    /// The grid. Without a size it takes that of the file's grid, or else of the input.
    pub grid: Option<GridChoice>,
    /// The order.
    pub order: Option<Order>,
    /// The seed of a soup and of a random order.
    pub seed: Option<u64>,
    /// See [`Settings::engine`].
    pub engine: EngineChoice,
    /// See [`Settings::threads`].
    pub threads: Option<NonZeroUsize>,
    /// See [`Settings::max_memory`]. It also limits reading.
    pub max_memory: Option<u64>,
    /// See [`Settings::instructions`].
    pub instructions: Option<Instructions>,
}

impl Overrides {
    /// The default settings with these overrides, on the plane unless a sized grid is given.
    pub fn settings(&self) -> Settings {
        let defaults = Settings::default();
        let suffix = self.rule.as_ref().and_then(|rule| rule.grid);
        Settings {
            rule: self.rule.as_ref().map_or(defaults.rule, |rule| rule.rule.clone()),
            grid: self.grid.and_then(|grid| grid.grid()).or(suffix).unwrap_or(defaults.grid),
            order: self.order.unwrap_or(defaults.order),
            seed: self.seed.unwrap_or(defaults.seed),
            generation: defaults.generation,
            engine: self.engine,
            threads: self.threads,
            max_memory: self.max_memory,
            instructions: self.instructions.unwrap_or(defaults.instructions),
            gpu_tile: defaults.gpu_tile,
        }
    }

    /// As [`settings`](Self::settings), for a board of this size: in a box unless a grid is given.
    pub fn settings_for(&self, width: usize, height: usize) -> Result<Settings, GridSizeError> {
        let grid = match (self.grid, self.rule.as_ref().and_then(|rule| rule.grid)) {
            (Some(choice), _) => choice.resolve(width as u64, height as u64)?,
            (None, suffix) => suffix.unwrap_or(Grid::boxed(width, height)),
        };
        Ok(Settings { grid, ..self.settings() })
    }
}

/// Why a draft makes no document.
pub(super) enum Unsettled<'a> {
    Fault(Fault<'a>),
    /// Some cells do not fit the rule or the grid. Reading again inside the fence finds the first.
    Misfit(Fence, String),
}

impl<'a> From<Fault<'a>> for Unsettled<'a> {
    fn from(fault: Fault<'a>) -> Self {
        Self::Fault(fault)
    }
}

pub(super) fn settle<'a>(
    mut draft: Draft<'a>,
    overrides: &Overrides,
) -> Result<Document, Unsettled<'a>> {
    let stated = stated_rule(&draft, overrides)?;
    let grid = choose_grid(&mut draft, &stated, overrides)?;
    let asked = overrides.settings();
    let settings = Settings {
        rule: if overrides.rule.is_some() { asked.rule } else { stated.rule.clone() },
        grid,
        order: overrides.order.or(draft.order).unwrap_or(asked.order),
        seed: overrides.seed.or(draft.seed).unwrap_or(asked.seed),
        generation: std::mem::take(&mut draft.generation),
        ..asked
    };
    let states = settings.rule.states();
    let is_narrow = matches!(draft.placement, Placement::Centred(2..=3, _));
    if draft.format == Format::Digits && is_narrow && states > 10 {
        let message = "each line could be one cell or several; write the matrix as JSON";
        return Err(Fault::nowhere(message).into());
    }
    let start = |length: u64, side: Option<usize>| match (length, side) {
        _ if grid == Grid::PLANE => BigInt::ZERO,
        (0, Some(side)) => -BigInt::from(side / 2),
        _ => -BigInt::from(length / 2),
    };
    let (x, y) = match draft.placement {
        Placement::At(x, y) => (x, y),
        Placement::Centred(width, height) => {
            (start(width, grid.width()), start(height, grid.height()))
        }
    };
    let mut pattern = draft.pattern.translated(x.clone(), y.clone());
    if 1 << pattern.planes() > states && u16::from(pattern.highest_state()) >= states {
        let fence = Fence { highest_state: (states - 1) as u8, ..Fence::WIDEST };
        return Err(Unsettled::Misfit(fence, lacking_state(&settings.rule, draft.format)));
    }
    if grid != Grid::PLANE && pattern.bounds().is_some_and(|bounds| !holds(&grid, &bounds)) {
        let message = format!(
            "cells lie outside the grid, {grid}; give a larger one with --grid, \
             or one with no size to fit them"
        );
        return Err(Unsettled::Misfit(fence_of(&grid, &x, &y), message));
    }
    if draft.format.holds_settings()
        && grid.size().is_some()
        && background::is_alive(&stated.rule, &settings.generation)
    {
        let flipped = background::flipped(&pattern, &grid);
        pattern = flipped.ok_or_else(|| Fault::nowhere(background::TOO_LARGE))?;
    }
    Ok(Document { pattern, settings, notes: draft.notes, format: draft.format })
}

fn lacking_state(rule: &Rule, format: Format) -> String {
    let states = match rule.states() {
        2 => "0 and 1".into(),
        states => format!("0 to {}", states - 1),
    };
    let advice = match format {
        Format::Rle => "write 'b' and 'o' in lower case, ",
        _ if format.is_matrix() => "remove any row or column numbers, ",
        _ => "",
    };
    format!(
        "the rule {rule} has only states {states}; mend the cell, {advice}or give a rule with -r"
    )
}

/// The text's own rule. Of one that we lack and that is overridden, only the grid counts.
fn stated_rule<'a>(draft: &Draft<'a>, overrides: &Overrides) -> Result<RuleAndGrid, Fault<'a>> {
    let Some(text) = draft.rule else { return Ok(RuleAndGrid::default()) };
    let suffix = &text[text.find(':').unwrap_or(text.len())..];
    text.parse().or_else(|error: crate::SpellingError| {
        let grid_alone = overrides.rule.as_ref().and_then(|_| format!("23/3{suffix}").parse().ok());
        let message = format!("cannot use this rule: {}", error.problem());
        grid_alone.ok_or_else(|| Fault::new(text.get(error.offset()..).unwrap_or(text), message))
    })
}

/// The grid. One that takes the input's size also moves the input to fit.
fn choose_grid<'a>(
    draft: &mut Draft<'a>,
    stated: &RuleAndGrid,
    overrides: &Overrides,
) -> Result<Grid, Fault<'a>> {
    let asked_suffix = overrides.rule.as_ref().and_then(|rule| rule.grid);
    let given = asked_suffix.or(draft.grid).or(stated.grid);
    let Some(choice) = overrides.grid else {
        return match (given, &draft.placement) {
            (Some(grid), _)
                if asked_suffix.or(draft.grid).is_none()
                    && background::is_ambiguous(&stated.rule, &grid) =>
            {
                let message = "under a rule with B0, Golly lets the outside of this grid flash \
                               and zife keeps it dead; choose with --grid box or --grid torus";
                Err(Fault::new(draft.rule.unwrap_or_default(), message))
            }
            (Some(grid), _) => Ok(grid),
            (None, &Placement::Centred(width, height)) if draft.format.is_matrix() => {
                Ok(Grid::boxed(width as usize, height as usize))
            }
            (None, _) => Ok(Grid::PLANE),
        };
    };
    if let Some(grid) = choice.grid() {
        return Ok(grid);
    }
    let (width, height) = match given.and_then(|grid| grid.size()) {
        Some((width, height)) => (width as u64, height as u64),
        None => own_size(draft),
    };
    choice.resolve(width, height).map_err(Fault::nowhere)
}

/// The size of the input, which is then placed as a rectangle of that size.
fn own_size(draft: &mut Draft) -> (u64, u64) {
    let side = |side: BigUint| side.to_u64().unwrap_or(u64::MAX);
    let size = match (&draft.placement, draft.pattern.bounds()) {
        (&Placement::Centred(width, height), None) => (width, height),
        (&Placement::Centred(width, height), Some(cells)) => (
            side(cells.x.magnitude() + cells.width).max(width),
            side(cells.y.magnitude() + cells.height).max(height),
        ),
        (Placement::At(..), None) => (0, 0),
        (Placement::At(..), Some(cells)) => {
            draft.pattern = draft.pattern.clone().translated(-cells.x, -cells.y);
            (side(cells.width), side(cells.height))
        }
    };
    draft.placement = Placement::Centred(size.0, size.1);
    size
}

fn holds(grid: &Grid, bounds: &Bounds) -> bool {
    let along = |first: i64, side: Option<usize>, start: &BigInt, length: &BigUint| {
        let margin = (start - first).to_biguint();
        side.is_none_or(|side| margin.is_some_and(|margin| margin + length <= side.into()))
    };
    let (left, top) = grid.top_left();
    along(left, grid.width(), &bounds.x, &bounds.width)
        && along(top, grid.height(), &bounds.y, &bounds.height)
}

/// The grid in the coordinates of a text whose cell (0, 0) lies at (`x`, `y`).
fn fence_of(grid: &Grid, x: &BigInt, y: &BigInt) -> Fence {
    let along = |first: i64, side: Option<usize>, origin: &BigInt| {
        let start = (first - origin).to_i64().unwrap_or(REACH).clamp(-REACH, REACH);
        side.map_or(-REACH..REACH, |side| start..start + side as i64)
    };
    let (left, top) = grid.top_left();
    let (columns, rows) = (along(left, grid.width(), x), along(top, grid.height(), y));
    Fence { columns, rows, ..Fence::WIDEST }
}
