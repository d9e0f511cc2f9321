//! Which engine runs which universe.

use super::tiles::Tiles;
use super::{Engine, dense, general, hashlife, ranged};
use crate::rule::Transition;
use crate::{EngineChoice, Grid, Order, Pattern, Settings, UniverseError};

/// Refuses an engine that cannot run the rule, grid or order.
pub(crate) fn check(settings: &Settings) -> Result<(), UniverseError> {
    let reason = match settings.engine {
        EngineChoice::Dense if settings.grid.size().is_none() => {
            "it needs a bounded grid, such as --grid torus"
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
pub(crate) fn first(_pattern: &Pattern, settings: &Settings) -> EngineChoice {
    match settings.engine {
        EngineChoice::Auto if settings.grid.size().is_some() => EngineChoice::Dense,
        EngineChoice::Auto => EngineChoice::Tiles,
        forced => forced,
    }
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
        EngineChoice::Tiles => Ok(Box::new(Tiles::new(pattern, settings)?)),
        EngineChoice::HashLife => hashlife::start(pattern, settings),
        #[cfg(feature = "gpu")]
        EngineChoice::Gpu => Ok(super::gpu::start(pattern, settings)),
        engine => unreachable!("{engine} was chosen or refused"),
    }
}
