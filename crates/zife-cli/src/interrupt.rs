//! Ctrl-C and SIGTERM as a request to stop, for subcommands that have something to keep or tidy.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signal that came, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal only sets [`is_requested`]. Call it once the input has been read.
pub fn catch() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
    }
    #[cfg(unix)]
    {
        // Once this is caught, a file that passes its size limit is a failed write and not a kill.
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        quit_at_third_press()?;
    }
    Ok(())
}

/// The second is only warned of: fingers bounce, and `timeout` sends its signal twice.
#[cfg(unix)]
fn quit_at_third_press() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT])?;
    // If the system refuses a thread, the run goes on without this.
    let _ = std::thread::Builder::new().spawn(move || {
        let mut presses = signals.forever();
        presses.nth(1);
        crate::output::tell("still stopping; another Ctrl-C quits at once and keeps nothing");
        presses.next();
        signal_hook::low_level::emulate_default_handler(SIGINT)
    });
    Ok(())
}

pub fn is_requested() -> bool {
    exit_code().is_some()
}

/// What a shell would report, had the signal not been caught.
pub fn exit_code() -> Option<u8> {
    let signal = SIGNAL.load(Ordering::Relaxed);
    (signal != 0).then(|| 128 + signal as u8)
}
