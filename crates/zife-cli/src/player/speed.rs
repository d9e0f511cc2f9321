//! How fast a player runs.

use std::time::Duration;

use zife::BigUint;

/// The slow speeds, in steps a second.
const RATES: [u32; 7] = [1, 2, 4, 8, 15, 30, 60];
/// After them, a step grows up to 2^this.
const LARGEST_STEP: u32 = 24;
/// Doubling ends at 2^this, where the numbers still fit on a screen.
const LARGEST_DOUBLED: u64 = 256;

/// A place on the scale: single steps at rising rates, then growing steps, then doubling ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Speed(u32);

impl Speed {
    pub const USUAL: Self = Self(4);
    pub const DOUBLING: Self = Self(RATES.len() as u32 + LARGEST_STEP);

    pub fn new(index: u32) -> Self {
        Self(index.min(Self::DOUBLING.0))
    }

    pub fn index(self) -> u32 {
        self.0
    }

    pub fn changed(self, by: i32) -> Self {
        Self::new(self.0.saturating_add_signed(by))
    }

    /// The least time from one step to the next. At full rate, the drawing sets the pace.
    pub(super) fn interval(self) -> Duration {
        let rate = RATES[..RATES.len() - 1].get(self.0 as usize);
        rate.map_or(Duration::ZERO, |&rate| Duration::from_secs(1) / rate)
    }

    /// The length of the next step, from this generation.
    pub(super) fn step(self, generation: &BigUint) -> BigUint {
        match self {
            Self::DOUBLING if generation.bits() > LARGEST_DOUBLED => {
                BigUint::from(1u8) << LARGEST_DOUBLED
            }
            // Up to the next power of 2, since those are the steps that HashLife can reuse.
            Self::DOUBLING => (BigUint::from(1u8) << generation.bits()) - generation,
            _ => BigUint::from(1u8) << self.exponent(),
        }
    }

    fn exponent(self) -> u32 {
        self.0.saturating_sub(RATES.len() as u32 - 1)
    }

    /// In words, given what a step of one is called.
    pub fn describe(self, unit: &str) -> String {
        match (RATES.get(self.0 as usize), self.exponent()) {
            (Some(rate), _) => format!("{rate} {unit}/s"),
            _ if self == Self::DOUBLING => "doubling".into(),
            (_, exponent @ ..=10) => format!("{} {unit}/frame", 1 << exponent),
            (_, exponent) => format!("2^{exponent} {unit}/frame"),
        }
    }
}
