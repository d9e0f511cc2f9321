//! The worker threads that engines share.

use std::sync::{Mutex, PoisonError};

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
