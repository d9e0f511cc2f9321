//! Independent jobs on every core, watched from the calling thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// The longest that a caller with no work of its own goes without asking its watcher.
const WAIT: Duration = Duration::from_millis(20);

/// Is told the work done so far, and says whether to go on.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;
/// Is told the work done since the last call, and says whether to go on.
pub(crate) type Tick<'a> = &'a mut dyn FnMut(u64) -> ControlFlow<()>;

/// Runs `work` on some threads, of which the caller's is one, and returns each one's result.
///
/// Only the caller's thread asks `watch`, and never again once it has said to stop.
pub(crate) fn together<T: Send>(
    threads: usize,
    watch: Watch,
    work: impl Fn(Tick) -> T + Sync,
) -> Vec<T> {
    let (done, stopped) = (AtomicU64::new(0), AtomicBool::new(false));
    let tick = |more| {
        let so_far = done.fetch_add(more, Relaxed) + more;
        if stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(so_far) }
    };
    let mut watched = |more| watch(tick(more)?).map_break(|()| stopped.store(true, Relaxed));
    // Jobs are long, so in a shared pool they would keep another call's from starting.
    thread::scope(|scope| {
        let ((sender, receiver), work) = (mpsc::channel(), &work);
        for sender in std::iter::repeat_n(sender, threads.saturating_sub(1)) {
            let job = move || drop(sender.send(work(&mut |more| tick(more).map_continue(drop))));
            // If the system refuses a thread, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, job));
        }
        let mut results = vec![work(&mut watched)];
        loop {
            match receiver.recv_timeout(WAIT) {
                Ok(result) => results.push(result),
                Err(RecvTimeoutError::Timeout) => drop(watched(0)),
                Err(RecvTimeoutError::Disconnected) => return results,
            }
        }
    })
}
