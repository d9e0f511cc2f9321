//! Identify, census and ensemble, held to known answers and to plainer ways of finding them.

mod census;
mod ensemble;
mod identify;
#[path = "../support/mod.rs"]
mod support;

use std::ops::ControlFlow;

fn go_on(_: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
