//! Which engine runs which universe.

use super::auto::Auto;
use super::tiles::Tiles;
use super::{Engine, Poll, dense, general, hashlife, ranged};
use crate::grid::Surface;
use crate::pattern::Body;
use crate::rule::Transition;
use crate::{EngineChoice, Grid, Order, Pattern, Settings, UniverseError};

/// A grid of fewer cells is held densely, however empty it is.
const SMALL_GRID: usize = 1 << 18;
/// A grid counts as sparse if its occupied blocks cover one part in so many.
const SPARSE: usize = 16;
/// A tree of chaos has about this many nodes for each block, and a regular one far fewer.
const NODES_IN_A_BLOCK: u64 = 32;

/// Refuses an engine that cannot run the rule, grid or order.
pub(crate) fn check(settings: &Settings) -> Result<(), UniverseError> {
    #[cfg(feature = "gpu")]
    if settings.engine == EngineChoice::Gpu {
        return super::gpu::check(settings);
    }
    match refusal(settings.engine, settings) {
        Some(reason) => {
            Err(UniverseError::Engine { engine: settings.engine, reason: reason.into() })
        }
        None => Ok(()),
    }
}

/// Why an engine cannot run the rule, grid or order, if it cannot.
fn refusal(
    engine: EngineChoice,
    Settings { rule, grid, order, .. }: &Settings,
) -> Option<&'static str> {
    let (is_bounded, is_ranged) = (grid.size().is_some(), rule.range() > 1);
    Some(match engine {
        EngineChoice::Dense if !is_bounded => "it needs a bounded grid, such as --grid torus",
        EngineChoice::Tiles
            if is_ranged && !matches!(grid.surface, Surface::Box | Surface::Torus) =>
        {
            "a range above 1 on a shifted or twisted grid is work for --engine dense"
        }
        EngineChoice::Tiles if *order != Order::Sync => "it runs only the sync order",
        EngineChoice::Tiles if rule.has_b0() && is_bounded => {
            "a B0 rule fills a bounded grid, which is work for --engine dense"
        }
        EngineChoice::HashLife if *grid != Grid::PLANE => {
            "it needs the unbounded plane; use --grid plane or --engine auto"
        }
        EngineChoice::HashLife if is_ranged => "it runs only rules of range 1; use --engine auto",
        EngineChoice::Gpu => {
            "this build does not have it; build zife with `--features gpu`, or use --engine auto"
        }
        _ if rule.has_b0() && rule.states() > 2 && !is_bounded => {
            "a B0 rule with more than two states needs a bounded grid, such as --grid torus"
        }
        _ => return None,
    })
}

/// The engines that a universe may be on. The first is never refused.
fn candidates(settings: &Settings) -> (EngineChoice, Option<EngineChoice>) {
    let (usual, other) = match (settings.engine, settings.grid.size()) {
        (EngineChoice::Auto, Some((width, height))) if width * height >= SMALL_GRID => {
            (EngineChoice::Dense, EngineChoice::Tiles)
        }
        (EngineChoice::Auto, Some(_)) => return (EngineChoice::Dense, None),
        // Even named tiles hand a universe that is too wide for them to HashLife.
        (EngineChoice::Auto | EngineChoice::Tiles, _) => {
            (EngineChoice::Tiles, EngineChoice::HashLife)
        }
        (named, _) => return (named, None),
    };
    (usual, refusal(other, settings).is_none().then_some(other))
}

/// The engine that a universe starts on.
pub(crate) fn first(pattern: &Pattern, settings: &Settings) -> EngineChoice {
    let (usual, other) = candidates(settings);
    let suits = |_: &EngineChoice| match settings.grid.size() {
        Some((width, height)) => {
            pattern.block_count() <= (width * height / (SPARSE * 64 * 64)) as u64
        }
        None if settings.engine == EngineChoice::Auto && is_regular(pattern, settings) => true,
        None => !Tiles::reach(pattern),
    };
    other.filter(suits).unwrap_or(usual)
}

/// Whether a pattern is a tree that repeats itself, or one too large to expand.
fn is_regular(pattern: &Pattern, settings: &Settings) -> bool {
    let Body::Tree(tree) = pattern.body() else { return false };
    let (nodes, blocks) = (u64::from(*tree.ids().end()), pattern.block_count());
    nodes / NODES_IN_A_BLOCK < blocks
        || blocks > settings.memory_limit() / Tiles::block_bytes(&settings.rule)
}

/// Starts the first engine, inside [`Auto`] if the universe may move to another.
pub(crate) fn start(
    pattern: &Pattern,
    settings: &Settings,
    poll: Poll,
) -> Result<Box<dyn Engine>, UniverseError> {
    let engine = first(pattern, settings);
    match candidates(settings) {
        (_, Some(_)) if settings.rule.range() == 1 => {
            Ok(Box::new(Auto::new(engine, pattern, settings, poll)?))
        }
        _ => start_on(engine, pattern, settings, poll),
    }
}

/// Starts an engine that has not been refused.
pub(crate) fn start_on(
    engine: EngineChoice,
    pattern: &Pattern,
    settings: &Settings,
    poll: Poll,
) -> Result<Box<dyn Engine>, UniverseError> {
    match (engine, &settings.rule.transition, settings.order) {
        (EngineChoice::Dense, Transition::Ranged(rule), Order::Sync | Order::Alpha(_)) => {
            ranged::whole::start(pattern, settings, rule)
        }
        (EngineChoice::Dense, ..) => {
            dense::start(pattern, settings).unwrap_or_else(|| general::start(pattern, settings))
        }
        (EngineChoice::Tiles, Transition::Ranged(rule), _) => {
            ranged::regions::start(pattern, settings, rule, poll)
        }
        (EngineChoice::Tiles, ..) => Ok(Box::new(Tiles::new(pattern, settings, poll)?)),
        (EngineChoice::HashLife, ..) => hashlife::start(pattern, settings, poll),
        #[cfg(feature = "gpu")]
        (EngineChoice::Gpu, ..) => Ok(super::gpu::start(pattern, settings)),
        (engine, ..) => unreachable!("{engine} was chosen or refused"),
    }
}
