//! The printed results.

/// One section's table, printed a row at a time.
pub struct Table {
    filter: String,
}

/// What a ratio should be.
#[derive(Clone, Copy)]
pub enum Target {
    None,
    /// At least this many times the yardstick.
    Times(f64),
    /// At least this percentage of the yardstick.
    Share(f64),
    /// No more than this many times the yardstick.
    AtMost(f64),
}

impl Table {
    pub fn start(name: &str, filter: &str) -> Self {
        println!(
            "\n### {name}\n\n| Work | zife | Yardstick | Ratio | Target |\n|---|---|---|---|---|"
        );
        Self { filter: filter.into() }
    }

    /// The text that every wanted row contains.
    pub fn filter(&self) -> &str {
        &self.filter
    }

    /// Whether a row was asked for. Ask before timing it.
    pub fn wants(&self, work: &str) -> bool {
        work.contains(&self.filter)
    }

    pub fn row(&self, work: &str, ours: &str, yardstick: &str, ratio: f64, target: Target) {
        let times = format!("{ratio:.*}×", if ratio < 10.0 { 2 } else { 0 });
        let (ratio, target, met) = match target {
            Target::None => (times, String::new(), true),
            Target::Times(least) => (times, format!("{least}×"), ratio >= least),
            Target::AtMost(most) => (times, format!("at most {most}×"), ratio <= most),
            Target::Share(least) => {
                (format!("{:.1}%", 100.0 * ratio), format!("{least}%"), 100.0 * ratio >= least)
            }
        };
        let verdict = if met { "" } else { ", **missed**" };
        println!("| {work} | {ours} | {yardstick} | {ratio} | {target}{verdict} |");
    }
}

/// A time, to three digits.
pub fn seconds(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", three_digits(seconds * 1e6)),
        ..1.0 => format!("{} ms", three_digits(seconds * 1e3)),
        _ => format!("{} s", three_digits(seconds)),
    }
}

/// Cell updates a second, in G/s.
pub fn rate(updates: f64) -> String {
    format!("{} G/s", three_digits(updates / 1e9))
}

fn three_digits(number: f64) -> String {
    format!("{number:.*}", (2.0 - number.log10().floor()).clamp(0.0, 4.0) as usize)
}
