//! The whole terminal, taken over and then given back, however the program ends.

use std::io::{self, Write};
use std::{panic, process};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{Print, ResetColor};
use crossterm::terminal::{
    self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use crossterm::{execute, queue};

pub struct Terminal {
    columns: u16,
    /// What each row shows.
    rows: Vec<String>,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
            let mut signals =
                signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
            std::thread::spawn(move || signals.forever().next().map(exit));
        }
        // A panic's message must come after the screen is back, or it is never seen.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            process::exit(101);
        }));
        terminal::enable_raw_mode()?;
        let terminal = Self { columns: 0, rows: Vec::new() };
        execute!(io::stdout(), EnterAlternateScreen, Hide, DisableLineWrap)?;
        Ok(terminal)
    }

    /// Starts afresh at the present size, and returns its columns and rows.
    pub fn resize(&mut self) -> io::Result<(u16, u16)> {
        let (columns, rows) = terminal::size()?;
        (self.columns, self.rows) = (columns.max(1), vec![String::new(); rows.into()]);
        queue!(io::stdout(), Clear(ClearType::All))?;
        Ok((self.columns, rows))
    }

    pub fn columns(&self) -> u16 {
        self.columns
    }

    /// Rewrites the rows that differ. Each must be as wide as the terminal.
    pub fn show<'a>(&mut self, rows: impl Iterator<Item = &'a String>) -> io::Result<()> {
        let mut changes = Vec::new();
        for (y, (shown, row)) in (0..).zip(self.rows.iter_mut().zip(rows)) {
            if shown != row {
                queue!(changes, MoveTo(0, y), Print(row))?;
                shown.clone_from(row);
            }
        }
        io::stdout().write_all(&changes)?;
        io::stdout().flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Gives the terminal back, and ends as a signal would have.
pub fn exit(signal: i32) -> ! {
    let _no_more_frames = io::stdout().lock();
    restore();
    process::exit(128 + signal)
}

/// If this fails, the terminal is gone.
fn restore() {
    let _ = execute!(io::stdout(), ResetColor, EnableLineWrap, Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}
