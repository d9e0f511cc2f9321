//! The sets of vector instructions that kernels can use.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use super::Gates;

/// A set of vector instructions. Every set gives the same cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instructions {
    /// No machine code is generated: circuits are interpreted, on any processor.
    Portable,
    /// 128 bits, on 64-bit Arm.
    Neon,
    /// 256 bits, on x86-64.
    Avx2,
    /// 512 bits and three-input gates, on x86-64.
    Avx512,
}

impl Instructions {
    pub(crate) const ALL: [Self; 4] = [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512];

    /// The sets that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|set| set.is_available())
    }

    /// The fastest set that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// Whether this processor has the set.
    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512f"),
            _ => false,
        }
    }

    /// The 64-bit lanes in a vector.
    pub(crate) fn lanes(self) -> usize {
        match self {
            Self::Neon => 2,
            Self::Avx2 => 4,
            Self::Avx512 | Self::Portable => 8,
        }
    }

    pub(crate) fn gates(self) -> Gates {
        if self == Self::Avx512 { Gates::ThreeInput } else { Gates::TwoInput }
    }

    /// The vector registers that generated code may fill.
    pub(super) fn registers(self) -> usize {
        match self {
            Self::Avx2 => 16,
            Self::Neon => 23,
            Self::Avx512 | Self::Portable => 32,
        }
    }

    /// The level for vector code that is written in Rust.
    pub(crate) fn level(self) -> Level {
        let best = Level::new();
        match self {
            Self::Portable => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
            _ => best,
        }
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Portable => "portable",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}

impl FromStr for Instructions {
    type Err = crate::UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::name::choose("instruction set", &Self::ALL, text)
    }
}
