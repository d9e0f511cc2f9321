//! What a pixel's value means, and its colour.
//!
//! A pixel is [`DEAD`], [`OUTSIDE`] or [`LINE`], or from [`LIVE`] up a state or a shade of density.

use std::fmt;
use std::str::FromStr;

use crate::rule::States;
use crate::{Rule, UnknownName};

/// Red, green and blue.
pub type Colour = [u8; 3];

pub(super) const DEAD: u8 = 0;
/// Beyond the edge of the grid.
pub(super) const OUTSIDE: u8 = 1;
/// Between two cells.
pub(super) const LINE: u8 = 2;
pub(super) const LIVE: u8 = 3;

/// The number of shades of density, which makes a palette of 32.
pub(super) const SHADES: u8 = 29;

/// How cells look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The colours.
    pub theme: Theme,
    /// Whether a line parts cells of 6 pixels or more. It does by default.
    pub lines: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { theme: Theme::default(), lines: true }
    }
}

/// A set of colours. It reads and prints as `light` or `dark`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    /// Dark cells on white.
    #[default]
    Light,
    /// Bright cells on near black.
    Dark,
}

impl Theme {
    /// Dead, outside, line and live.
    pub(super) fn basics(self) -> [Colour; 4] {
        match self {
            Self::Light => [0xffffff, 0xd9dee6, 0xe9edf2, 0x16202e],
            Self::Dark => [0x0d1117, 0x232a35, 0x181e27, 0xe8f1f8],
        }
        .map(rgb)
    }

    /// The colours of a picture of single cells.
    pub(super) fn of_states(self, rule: &Rule) -> Vec<Colour> {
        let mut palette = self.basics().to_vec();
        let dead = palette[usize::from(DEAD)];
        if rule.states == States::History {
            // Once alive, marked and alive, marked and dead, the start, and the boundary.
            let faint = |colour| mix(dead, rgb(colour), 0.35);
            palette.extend([faint(0x2f6fed), rgb(0x19a974), faint(0xe5484d)]);
            palette.extend([rgb(0xe0a100), rgb(0x7d8590)]);
        } else {
            // A dying cell cools from amber through red to violet.
            let stops = [rgb(0xf5a524), rgb(0xe5484d), mix(dead, rgb(0x7c4dff), 0.6)];
            let dying = of_state((rule.states() - 1) as u8) - LIVE;
            palette.extend((0..dying).map(|age| {
                let place = 2.0 * f32::from(age) / f32::from((dying - 1).max(2));
                let stop = usize::from(place > 1.0);
                mix(stops[stop], stops[stop + 1], place - stop as f32)
            }));
        }
        palette
    }

    /// The colours of a picture of density. The faintest shade still stands out.
    pub(super) fn of_shades(self) -> Vec<Colour> {
        let [dead, outside, line, live] = self.basics();
        let faintest = rgb(if self == Self::Light { 0x8fb0d6 } else { 0x35618f });
        let shade = |shade| mix(faintest, live, f32::from(shade) / f32::from(SHADES - 1));
        [dead, outside, line].into_iter().chain((0..SHADES).map(shade)).collect()
    }
}

/// The pixel for a state. The last two of 256 states look like the one before them.
#[inline]
pub(super) fn of_state(state: u8) -> u8 {
    if state == 0 { DEAD } else { state.saturating_add(LIVE - 1) }
}

pub(super) fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8)
}

impl fmt::Display for Theme {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Light { "light" } else { "dark" })
    }
}

impl FromStr for Theme {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        crate::name::choose("theme", &[Self::Light, Self::Dark], text)
    }
}
