//! The worker threads that engines share.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of this many threads, started on first use and kept, unless the system refuses them.
///
/// Rayon's global pool would hang in a forked process, which has none of its parent's threads.
pub(crate) fn pool(threads: usize) -> Option<&'static ThreadPool> {
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let wanted = (std::process::id(), threads);
    if let Some(&(_, pool)) = pools.iter().find(|(key, _)| *key == wanted) {
        return Some(pool);
    }
    let pool = Box::leak(Box::new(ThreadPoolBuilder::new().num_threads(threads).build().ok()?));
    pools.push((wanted, pool));
    Some(pool)
}

/// A pool with a thread for each of some jobs, if there are several. Few sizes are ever made.
pub(crate) fn pool_for(jobs: usize) -> Option<&'static ThreadPool> {
    (jobs > 1).then(|| pool(jobs.next_power_of_two())).flatten()
}

/// Does each job on a thread of its own.
pub(crate) fn each<J: Send>(jobs: Vec<J>, work: impl Fn(J) + Send + Sync) {
    match pool_for(jobs.len()) {
        Some(pool) => pool.install(|| jobs.into_par_iter().for_each(work)),
        None => jobs.into_iter().for_each(work),
    }
}
