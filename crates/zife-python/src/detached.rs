//! Long calls: other Python threads run meanwhile, Ctrl-C stops them, and no panic gets out.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::{PyErr, Python};

use crate::error::Result;

/// Taking the interpreter back may cost 5 ms, if another thread has it.
const INTERVAL: Duration = Duration::from_millis(100);

/// Gives Python's signal handlers their turn now and then.
#[derive(Default)]
pub struct Signals {
    last_turn: Option<Instant>,
    raised: Option<PyErr>,
}

impl Signals {
    /// For the library's watchers: breaks once a handler has raised an exception.
    pub fn poll(&mut self) -> ControlFlow<()> {
        if self.raised.is_none()
            && self.last_turn.get_or_insert_with(Instant::now).elapsed() > INTERVAL
        {
            self.raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            self.last_turn = None;
        }
        if self.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Does `work` without the interpreter's lock.
pub fn detached<T: Send>(
    py: Python,
    work: impl FnOnce(&mut Signals) -> Result<T> + Send,
) -> Result<T> {
    py.detach(|| guarded(work))
}

/// Does `work`, and raises what a signal handler raised in place of its result.
pub fn guarded<T>(work: impl FnOnce(&mut Signals) -> Result<T>) -> Result<T> {
    let mut signals = Signals::default();
    // PyO3's own exception for a panic is no `Exception`, so it would end a server or a worker.
    let result = catch_unwind(AssertUnwindSafe(|| work(&mut signals)))
        .map_err(|_| PyRuntimeError::new_err("this is a bug in zife; please report it"))?;
    signals.raised.map_or(result, |raised| Err(raised.into()))
}
