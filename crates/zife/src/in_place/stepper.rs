//! Any rule, grid and order on the caller's own board, compiled once for many calls.

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::unfolded::Unfolded;
use super::{Cell, narrow};
use crate::engine::stack::Plan;
use crate::engine::{Engine, Progress, choice};
use crate::pattern::{Bitmap, Body};
use crate::rule::Transition;
use crate::{EngineChoice, Order, Pattern, Settings, Universe, UniverseError};

/// Up to this many generations, folding the board for the dense engine does not pay.
const FEW: u64 = 8;

/// How a board lies in a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Row after row, as in C.
    Rows,
    /// Column after column, as in Fortran.
    Columns,
}

/// Why a [`Stepper`] cannot be made or cannot step. The board is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    /// The grid is unbounded.
    #[error("a board needs a bounded grid, such as box or torus; a Universe runs the others")]
    Unbounded,
    /// The slice is not the size of the grid.
    #[error("the board has {0} cells, which is not the size of the grid")]
    Size(usize),
    /// A cell is in no state of the rule. Rows and columns count from 0.
    #[error(
        "the cell in {}row {row}, column {column} is not one of the rule's states, 0 to {}",
        board.map_or(String::new(), |board| format!("board {board}, ")),
        states - 1
    )]
    State {
        /// In a stack, the first board with such a cell.
        board: Option<usize>,
        /// The first such cell's row.
        row: usize,
        /// Its column.
        column: usize,
        /// The rule's number of states.
        states: u16,
    },
    /// The cells' type is too small.
    #[error("the rule has {0} states, more than the board's type can hold; use a wider integer")]
    Type(u16),
    /// The engine refused or was cancelled.
    #[error(transparent)]
    Universe(#[from] UniverseError),
}

/// Steps boards of one size under one rule, grid and order. It compiles at most once.
///
/// ```
/// use zife::in_place::{Layout, Stepper};
/// use zife::{Grid, Settings};
///
/// let mut stepper = Stepper::new(Settings { grid: Grid::torus(4, 4), ..Settings::default() })?;
/// let mut board = [[1, 1, 0, 1], [0; 4], [0; 4], [0; 4]];
/// stepper.advance(board.as_flattened_mut(), Layout::Rows, 1u8)?;
/// assert_eq!(board, [[1, 0, 0, 0], [1, 0, 0, 0], [0; 4], [1, 0, 0, 0]]);
/// # Ok::<(), zife::in_place::StepError>(())
/// ```
pub struct Stepper {
    pub(super) settings: Settings,
    pub(super) board: Arc<Bitmap>,
    unfolded: Option<Unfolded>,
    engine: Option<Box<dyn Engine>>,
    /// For a narrow board, the stepper of its transpose.
    transposed: Option<Box<Self>>,
    /// For stacks: the code for many small boards, and a stepper for each thread.
    pub(super) plan: Option<Arc<Plan>>,
    pub(super) crew: Vec<Self>,
}

impl Stepper {
    /// Refuses what [`Universe::new`] would, and an unbounded grid.
    pub fn new(settings: Settings) -> Result<Self, StepError> {
        let (width, height) = settings.grid.size().ok_or(StepError::Unbounded)?;
        Universe::new(Pattern::default(), settings.clone())?;
        let board = Arc::new(Bitmap::new(width, height, settings.rule.planes()));
        let transposed =
            narrow::transposed_settings(&settings).map(Self::new).transpose()?.map(Box::new);
        Ok(Self {
            settings,
            board,
            unfolded: None,
            engine: None,
            transposed,
            plan: None,
            crew: Vec::new(),
        })
    }

    /// The rule, grid, order and the rest. The generation counts on from call to call.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Makes a random order draw from another seed, from generation 0.
    pub fn reseed(&mut self, seed: u64) {
        (self.settings.seed, self.settings.generation) = (seed, BigUint::ZERO);
    }

    /// Advances a board that has a value for each cell of the grid.
    pub fn advance<T: Cell>(
        &mut self,
        cells: &mut [T],
        layout: Layout,
        generations: impl Into<BigUint>,
    ) -> Result<(), StepError> {
        self.advance_watched(cells, layout, generations, &mut |_| ControlFlow::Continue(()))
    }

    /// As [`advance`](Self::advance), with a watcher as in [`Universe::advance_watched`].
    pub fn advance_watched<T: Cell>(
        &mut self,
        cells: &mut [T],
        layout: Layout,
        generations: impl Into<BigUint>,
        watch: &mut dyn FnMut(&BigUint) -> ControlFlow<()>,
    ) -> Result<(), StepError> {
        let (width, height) = self.size_for::<T>()?;
        if cells.len() != width * height {
            return Err(StepError::Size(cells.len()));
        }
        let generations = generations.into();
        if let Some(transposed) = &mut self.transposed {
            transposed.settings.generation.clone_from(&self.settings.generation);
            let mut advance = |columns: &mut [T]| {
                transposed.advance_watched(columns, Layout::Rows, generations.clone(), watch)
            };
            let result = match layout {
                Layout::Rows => narrow::as_columns(cells, width, advance),
                Layout::Columns => advance(cells),
            };
            // A wrong cell is found again below, by its own row and column.
            if !matches!(result, Err(StepError::State { .. })) {
                self.settings.generation.clone_from(&transposed.settings.generation);
                return result;
            }
        }
        let (rule, states) = (&self.settings.rule, self.settings.rule.states());
        let wrong = |row, column| StepError::State { board: None, row, column, states };
        match layout {
            Layout::Rows => {
                let packed = Arc::make_mut(&mut self.board).set_states(cells, states);
                packed.map_err(|cell| wrong(cell / width, cell % width))?;
            }
            Layout::Columns => {
                let mut columns = Bitmap::new(height, width, rule.planes());
                let packed = columns.set_states(cells, states);
                packed.map_err(|cell| wrong(cell % height, cell / height))?;
                self.board = Arc::new(columns.transposed());
            }
        }
        self.advance_board(generations, watch)?;
        match layout {
            Layout::Rows => self.board.get_states(cells),
            Layout::Columns => self.board.transposed().get_states(cells),
        }
        Ok(())
    }

    /// The grid's width and height, if `T` can hold every state.
    pub(super) fn size_for<T: Cell>(&self) -> Result<(usize, usize), StepError> {
        let states = self.settings.rule.states();
        num_traits::cast::<_, T>(states - 1).ok_or(StepError::Type(states))?;
        Ok((self.board.width(), self.board.height()))
    }

    pub(super) fn advance_board(
        &mut self,
        generations: BigUint,
        watch: &mut dyn FnMut(&BigUint) -> ControlFlow<()>,
    ) -> Result<(), UniverseError> {
        let Self { settings, board, unfolded, engine, .. } = self;
        if let Some(few @ ..=FEW) = generations.to_u64()
            && let (Order::Sync, EngineChoice::Auto) = (settings.order, settings.engine)
            && let Transition::Nearest(table) = &settings.rule.transition
        {
            let unfolded = unfolded.get_or_insert_with(|| Unfolded::new(settings, table));
            unfolded.advance(Arc::make_mut(board), few);
            settings.generation += few;
            return Ok(());
        }
        let (left, top) = settings.grid.top_left();
        let pattern = Pattern::from_body(Body::Raster(board.clone())).translated(left, top);
        if !engine.as_mut().is_some_and(|engine| engine.restart(&pattern, settings)) {
            *engine = Some(choice::start(&pattern, settings, &mut || Ok(()))?);
        }
        let engine = engine.as_mut().expect("it has just started");
        engine.advance(&mut Progress::new(&mut settings.generation, generations, watch))?;
        let window = engine.window(&left.into(), &top.into(), board.width(), board.height());
        *board = Arc::new(window.with_planes(settings.rule.planes()));
        Ok(())
    }
}
