//! A progress bar on a terminal, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const FIRST_DRAW: Duration = Duration::from_millis(500);
const BETWEEN_DRAWS: Duration = Duration::from_millis(100);
const STEPS: f64 = 1000.0;

/// The bar disappears when this is dropped.
pub struct Progress {
    total: f64,
    unit: &'static str,
    start: Instant,
    next_draw: Duration,
    bar: Option<ProgressBar>,
}

impl Progress {
    /// Work of `total` units, such as "generations".
    pub fn new(total: f64, unit: &'static str) -> Self {
        let next_draw = if io::stderr().is_terminal() { FIRST_DRAW } else { Duration::MAX };
        Self { total, unit, start: Instant::now(), next_draw, bar: None }
    }

    /// Takes the bar away for good, before something else goes to the terminal.
    pub fn hide(&mut self) {
        self.next_draw = Duration::MAX;
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Notes how many units are done. It is cheap to call often.
    pub fn update(&mut self, done: f64) {
        if self.next_draw == Duration::MAX || self.start.elapsed() < self.next_draw {
            return;
        }
        let elapsed = self.start.elapsed();
        self.next_draw = elapsed + BETWEEN_DRAWS;
        let rate = done / elapsed.as_secs_f64();
        let left = match Duration::try_from_secs_f64((self.total - done) / rate) {
            Ok(left) if left.as_secs() < 1 << 35 => format!(", {} left", HumanDuration(left)),
            _ => String::new(),
        };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg}");
            ProgressBar::new(STEPS as u64).with_style(style.expect("the template is valid"))
        });
        bar.set_position((STEPS * done / self.total) as u64);
        bar.set_message(format!("{} {}, {}/s{left}", short(done), self.unit, short(rate)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}

fn short(number: f64) -> String {
    match number {
        ..10.0 if number.fract() != 0.0 => format!("{number:.2}"),
        ..1e7 => format!("{number:.0}"),
        _ => format!("{number:.2e}"),
    }
}
