//! Everything about a universe except its cells.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::sync::LazyLock;

use num_bigint::BigUint;
use sysinfo::{MemoryRefreshKind, System};

use crate::{Grid, Instructions, Order, Rule};

/// Everything about a universe except its cells.
///
/// The last five fields decide only how fast the cells are found, never which they are.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// A cell's next state. Life by default.
    pub rule: Rule,
    /// The space. The plane by default.
    pub grid: Grid,
    /// Who updates when. Everyone at once by default.
    pub order: Order,
    /// Where a random order draws from. 1 by default.
    pub seed: u64,
    /// The generation that the cells are at.
    pub generation: BigUint,
    /// Who does the work.
    pub engine: EngineChoice,
    /// The most threads to use. Every core by default.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes for an engine to hold. By default, most of what the machine allows.
    pub max_memory: Option<u64>,
    /// The vector instructions to use. The best of this processor by default.
    pub instructions: Instructions,
    /// The GPU engine's tile, for tuning it. By default, one that suits the rule.
    pub gpu_tile: Option<GpuTile>,
}

/// What one workgroup of the GPU engine advances, halo included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuTile {
    /// The 32-bit words across a row: 4, 8, 16 or 32.
    pub words: usize,
    /// The rows that a thread holds, from 1 to 32.
    pub rows: usize,
    /// The threads, one below another.
    pub threads: usize,
    /// The generations in a dispatch: at most 8 for each word.
    pub generations: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rule: Rule::life(),
            grid: Grid::PLANE,
            order: Order::Sync,
            seed: 1,
            generation: BigUint::ZERO,
            engine: EngineChoice::Auto,
            threads: None,
            max_memory: None,
            instructions: Instructions::best(),
            gpu_tile: None,
        }
    }
}

impl Settings {
    /// The most threads to use, with the default filled in.
    pub(crate) fn thread_limit(&self) -> usize {
        static CORES: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        self.threads.map_or_else(|| *CORES, NonZeroUsize::get)
    }

    /// The most bytes to hold, with the default filled in.
    pub fn memory_limit(&self) -> u64 {
        static ALLOWED: LazyLock<u64> = LazyLock::new(|| {
            let mut system = System::new();
            system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
            let memory =
                system.cgroup_limits().map_or(system.total_memory(), |cgroup| cgroup.total_memory);
            // Batch systems often limit the address space instead.
            #[cfg(unix)]
            let memory = memory.min(
                rustix::process::getrlimit(rustix::process::Resource::As)
                    .current
                    .unwrap_or(u64::MAX),
            );
            memory
        });
        self.max_memory.unwrap_or_else(|| *ALLOWED / 4 * 3)
    }
}

/// Who keeps the cells and advances them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EngineChoice {
    /// Whichever is fastest for the pattern, changing as the pattern does.
    #[default]
    Auto,
    /// Every cell of a bounded grid, in any order.
    Dense,
    /// Only the regions where something changes.
    Tiles,
    /// A tree that remembers the future of each of its parts.
    HashLife,
    /// Every cell of a box or torus, on a graphics card.
    Gpu,
}

impl EngineChoice {
    /// Every choice.
    pub const ALL: [Self; 5] = [Self::Auto, Self::Dense, Self::Tiles, Self::HashLife, Self::Gpu];
}

impl fmt::Display for EngineChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
            Self::Gpu => "gpu",
        })
    }
}

impl FromStr for EngineChoice {
    type Err = crate::UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::name::choose("engine", &Self::ALL, text)
    }
}
