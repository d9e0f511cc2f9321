//! Which engine runs which universe.

use super::auto::Auto;
use super::tiles::Tiles;
use super::{Engine, dense, general, hashlife, ranged};
use crate::pattern::Body;
use crate::rule::Transition;
use crate::{EngineChoice, Grid, Order, Pattern, Settings, UniverseError};

/// A grid of fewer cells is held densely, however empty it is.
const SMALL_GRID: usize = 1 << 20;
/// A grid counts as sparse if its occupied blocks cover one part in so many.
const SPARSE: usize = 16;
/// A tree of chaos has about this many nodes for each block, and a regular one far fewer.
const NODES_IN_A_BLOCK: u64 = 32;

/// Refuses an engine that cannot run the rule, grid or order.
pub(crate) fn check(settings: &Settings) -> Result<(), UniverseError> {
    let reason = match settings.engine {
        EngineChoice::Dense if settings.grid.size().is_none() => {
            "it needs a bounded grid, such as --grid torus"
        }
        EngineChoice::Tiles if !ranged::regions::fits(settings) => {
            "a range above 1 on a shifted or twisted grid is work for --engine dense"
        }
        EngineChoice::Tiles if settings.order != Order::Sync => "it runs only the sync order",
        EngineChoice::Tiles if settings.rule.has_b0() && settings.grid.size().is_some() => {
            "a B0 rule fills a bounded grid, which is work for --engine dense"
        }
        EngineChoice::HashLife if settings.grid != Grid::PLANE => {
            "it needs the unbounded plane; use --grid plane or --engine auto"
        }
        EngineChoice::HashLife if settings.rule.range() > 1 => {
            "it runs only rules of range 1; use --engine auto"
        }
        #[cfg(feature = "gpu")]
        EngineChoice::Gpu => return super::gpu::check(settings),
        #[cfg(not(feature = "gpu"))]
        EngineChoice::Gpu => {
            "this build does not have it; build zife with `--features gpu`, or use --engine auto"
        }
        _ if settings.rule.has_b0()
            && settings.rule.states() > 2
            && settings.grid.size().is_none() =>
        {
            "a B0 rule with more than two states needs a bounded grid, such as --grid torus"
        }
        _ => return Ok(()),
    };
    Err(UniverseError::Engine { engine: settings.engine, reason: reason.into() })
}

/// The engine that a universe starts on.
pub(crate) fn first(pattern: &Pattern, settings: &Settings) -> EngineChoice {
    let Settings { rule, grid, order, engine, .. } = settings;
    let hashlife_can = *grid == Grid::PLANE && rule.range() == 1;
    match (engine, grid.size()) {
        (EngineChoice::Auto, Some((width, height))) => {
            let sparse_blocks = (width * height / (SPARSE * 64 * 64)) as u64;
            let is_sparse = width * height >= SMALL_GRID && pattern.block_count() <= sparse_blocks;
            let tiles_can =
                *order == Order::Sync && !rule.has_b0() && ranged::regions::fits(settings);
            if tiles_can && is_sparse { EngineChoice::Tiles } else { EngineChoice::Dense }
        }
        (EngineChoice::Auto, None) if hashlife_can && is_regular(pattern, settings) => {
            EngineChoice::HashLife
        }
        (EngineChoice::Auto | EngineChoice::Tiles, _) if hashlife_can && !Tiles::reach(pattern) => {
            EngineChoice::HashLife
        }
        (EngineChoice::Auto, None) => EngineChoice::Tiles,
        (&forced, _) => forced,
    }
}

/// Whether a pattern is a tree that repeats itself, or one too large to expand.
fn is_regular(pattern: &Pattern, settings: &Settings) -> bool {
    let Body::Tree(tree) = pattern.body() else { return false };
    let (nodes, blocks) = (u64::from(*tree.ids().end()), pattern.block_count());
    nodes / NODES_IN_A_BLOCK < blocks
        || blocks > settings.memory_limit() / Tiles::block_bytes(&settings.rule)
}

pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
) -> Result<Box<dyn Engine>, UniverseError> {
    let engine = first(pattern, settings);
    if let Transition::Ranged(rule) = &settings.rule.transition {
        return match (engine, settings.order) {
            (EngineChoice::Tiles, _) => ranged::regions::start(pattern, settings, rule),
            (_, Order::Sync | Order::Alpha(_)) => ranged::whole::start(pattern, settings, rule),
            _ => general::start(pattern, settings),
        };
    }
    match engine {
        EngineChoice::Dense => {
            dense::start(pattern, settings).unwrap_or_else(|| general::start(pattern, settings))
        }
        _ if settings.engine == EngineChoice::HashLife => hashlife::start(pattern, settings),
        // No other engine runs a tube.
        EngineChoice::Tiles if settings.grid.width.is_some() != settings.grid.height.is_some() => {
            Ok(Box::new(Tiles::new(pattern, settings)?))
        }
        EngineChoice::Tiles | EngineChoice::HashLife => {
            Ok(Box::new(Auto::new(engine, pattern, settings)?))
        }
        #[cfg(feature = "gpu")]
        EngineChoice::Gpu => Ok(super::gpu::start(pattern, settings)),
        engine => unreachable!("{engine} was chosen or refused"),
    }
}
