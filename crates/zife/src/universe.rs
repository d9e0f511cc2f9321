//! The public face: a pattern, a rule, a grid and an order, and how far they have run.

use std::fmt;
use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::engine::{Engine, Progress, choice, general};
use crate::pattern::{Bitmap, Bounds, Pattern};
use crate::{EngineChoice, Grid, Order, Rule, Settings, UniverseError};

/// Cells that evolve.
///
/// ```
/// use zife::{Pattern, Settings, Universe};
///
/// let glider = Pattern::from_cells([(1, 0, 1), (2, 1, 1), (0, 2, 1), (1, 2, 1), (2, 2, 1)]);
/// let mut universe = Universe::new(glider, Settings::default())?;
/// universe.advance(4_000u32)?;
/// assert_eq!(universe.bounds().unwrap().x, 1_000.into());
/// # Ok::<(), zife::UniverseError>(())
/// ```
pub struct Universe {
    settings: Settings,
    cells: Cells,
}

/// An engine starts only when there is something to advance.
enum Cells {
    Waiting(Pattern),
    Running(Box<dyn Engine>),
}

impl Universe {
    /// Refuses a combination that cannot work, with the reason.
    pub fn new(pattern: Pattern, settings: Settings) -> Result<Self, UniverseError> {
        if !settings.instructions.is_available() {
            return Err(UniverseError::Instructions(settings.instructions));
        }
        if settings.order != Order::Sync && settings.grid.size().is_none() {
            return Err(UniverseError::OrderNeedsBounds);
        }
        choice::check(&settings)?;
        if 1 << pattern.planes() > settings.rule.states() {
            check_state(&settings.rule, pattern.highest_state())?;
        }
        if settings.grid != Grid::PLANE
            && let Some(Bounds { x, y, width, height }) = pattern.bounds()
        {
            check_place(&settings.grid, &x, &y)?;
            let (right, bottom) = (x + BigInt::from(width) - 1, y + BigInt::from(height) - 1);
            check_place(&settings.grid, &right, &bottom)?;
        }
        Ok(Self { settings, cells: Cells::Waiting(pattern) })
    }

    /// Runs some more generations. In a one-cell-at-a-time order, a generation is one round.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), UniverseError> {
        self.advance_watched(generations, &mut |_| ControlFlow::Continue(()))
    }

    /// As [`advance`](Self::advance), telling `watch` the generation many times a second.
    ///
    /// If it breaks, the result is [`UniverseError::Cancelled`]. After any error the universe
    /// is whole, at the generation that it reached.
    pub fn advance_watched(
        &mut self,
        generations: impl Into<BigUint>,
        watch: &mut dyn FnMut(&BigUint) -> ControlFlow<()>,
    ) -> Result<(), UniverseError> {
        let generations = generations.into();
        if generations.is_zero() {
            return Ok(());
        }
        if let Cells::Waiting(pattern) = &self.cells {
            let mut generation = self.settings.generation.clone();
            let mut loading = Progress::new(&mut generation, BigUint::ZERO, watch);
            let engine = choice::start(pattern, &self.settings, &mut || loading.poll())?;
            self.cells = Cells::Running(engine);
        }
        let Cells::Running(engine) = &mut self.cells else { unreachable!("it has just started") };
        engine.advance(&mut Progress::new(&mut self.settings.generation, generations, watch))
    }

    /// Runs some rounds in an order of the caller's own: these cells, one at a time.
    ///
    /// A cell may come many times or never. The grid must be bounded, and a round counts as a
    /// generation. `watch` is as in [`advance_watched`](Self::advance_watched).
    pub fn advance_along(
        &mut self,
        cells: &[(i64, i64)],
        rounds: impl Into<BigUint>,
        watch: &mut dyn FnMut(&BigUint) -> ControlFlow<()>,
    ) -> Result<(), UniverseError> {
        let grid = self.settings.grid;
        let (width, height) = grid.size().ok_or(UniverseError::OrderNeedsBounds)?;
        let (left, top) = grid.top_left();
        let place = |&(x, y): &(i64, i64)| {
            if !(left..left + width as i64).contains(&x) || !(top..top + height as i64).contains(&y)
            {
                check_place(&grid, &x.into(), &y.into())?;
            }
            Ok(((x - left) as u32, (y - top) as u32))
        };
        let places = cells.iter().map(place).collect::<Result<_, UniverseError>>()?;
        let mut engine = general::start_along(&self.pattern(), &self.settings, places)?;
        let result =
            engine.advance(&mut Progress::new(&mut self.settings.generation, rounds.into(), watch));
        self.cells = Cells::Waiting(engine.pattern());
        result
    }

    /// The rule, grid, order and the rest, with the present generation.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The generation that the cells are at.
    pub fn generation(&self) -> &BigUint {
        &self.settings.generation
    }

    /// The engine that ran last, or that would run first.
    pub fn engine(&self) -> EngineChoice {
        match &self.cells {
            Cells::Waiting(pattern) => choice::first(pattern, &self.settings),
            Cells::Running(engine) => engine.choice(),
        }
    }

    /// The cells as they are now. Drop it before advancing, or a bounded board is copied.
    pub fn pattern(&self) -> Pattern {
        match &self.cells {
            Cells::Waiting(pattern) => pattern.clone(),
            Cells::Running(engine) => engine.pattern(),
        }
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> BigUint {
        match &self.cells {
            Cells::Waiting(pattern) => pattern.population(),
            Cells::Running(engine) => engine.population(),
        }
    }

    /// The smallest rectangle that holds every cell not in state 0.
    pub fn bounds(&self) -> Option<Bounds> {
        match &self.cells {
            Cells::Waiting(pattern) => pattern.bounds(),
            Cells::Running(engine) => engine.bounds(),
        }
    }

    /// A copy of a rectangle of cells, with its top left at (`x`, `y`).
    pub fn window(
        &self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        width: usize,
        height: usize,
    ) -> Bitmap {
        match &self.cells {
            Cells::Waiting(pattern) => pattern.window(x, y, width, height),
            Cells::Running(engine) => engine.window(&x.into(), &y.into(), width, height),
        }
    }

    /// The state of one cell. To read many, take a [`window`](Self::window).
    pub fn cell(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> u8 {
        self.window(x, y, 1, 1).get(0, 0)
    }

    /// Sets one cell of the grid to a state of the rule.
    pub fn set_cell(
        &mut self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        state: u8,
    ) -> Result<(), UniverseError> {
        let (x, y) = (x.into(), y.into());
        check_state(&self.settings.rule, state)?;
        check_place(&self.settings.grid, &x, &y)?;
        match &mut self.cells {
            Cells::Waiting(pattern) => pattern.set_cell(x, y, state),
            Cells::Running(engine) => engine.set_cell(&x, &y, state)?,
        }
        Ok(())
    }
}

fn check_state(rule: &Rule, state: u8) -> Result<(), UniverseError> {
    let states = rule.states();
    if u16::from(state) < states { Ok(()) } else { Err(UniverseError::State { state, states }) }
}

fn check_place(grid: &Grid, x: &BigInt, y: &BigInt) -> Result<(), UniverseError> {
    let (left, top) = grid.top_left();
    for (axis, place, first, side) in [('x', x, left, grid.width), ('y', y, top, grid.height)] {
        let Some(side) = side else { continue };
        let last = first + side as i64 - 1;
        if *place < first.into() || *place > last.into() {
            return Err(UniverseError::OutsideGrid { axis, place: place.clone(), first, last });
        }
    }
    Ok(())
}

/// The copy shares its cells with the original until either changes.
impl Clone for Universe {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), cells: Cells::Waiting(self.pattern()) }
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Universe");
        fields.field("settings", &self.settings).field("population", &self.population()).finish()
    }
}
