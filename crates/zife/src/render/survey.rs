//! A run before the drawing, to learn where the cells go and whether they come back.

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Options, Watch};
use crate::pattern::{Bitmap, Raster};
use crate::{Bounds, Order, Universe, UniverseError};

const USUAL_FRAMES: u32 = 200;
/// A pattern of up to [`CHEAP_POPULATION`] cells is given this many frames to come back.
const LONGEST_LOOP: u32 = 1000;
const CHEAP_POPULATION: u32 = 10_000;
/// The most cells that are compared to find a loop.
const MOST_COMPARED: u64 = 1 << 28;

pub(super) struct Survey {
    pub(super) frames: u32,
    /// The frames after which the first is back, and how far it has then moved.
    pub(super) cycle: Option<(u32, [BigInt; 2])>,
    /// The live cells of each frame, up to the end of the cycle.
    pub(super) bounds: Vec<Option<Bounds>>,
}

impl Survey {
    pub(super) fn run(
        start: &Universe,
        options: &Options,
        step: &BigUint,
        watch: Watch,
    ) -> Result<Self, UniverseError> {
        let settings = start.settings();
        let is_framed = options.window.is_some() || settings.grid.size().is_some();
        let is_random = matches!(settings.order, Order::Alpha(_) | Order::Shuffle | Order::Uniform);
        let mut frames = options.frames.unwrap_or(USUAL_FRAMES);
        if is_framed && (options.frames.is_some() || is_random) {
            return Ok(Self { frames, cycle: None, bounds: Vec::new() });
        }
        let (mut universe, population) = (start.clone(), start.population());
        let mut bounds = vec![start.bounds()];
        for frame in 1..=frames.max(LONGEST_LOOP) {
            let is_cheap = || step.bits() == 1 && universe.population() <= CHEAP_POPULATION.into();
            if frame > frames && !is_cheap() {
                break;
            }
            if watch(0).is_break() {
                return Err(UniverseError::Cancelled);
            }
            universe.advance_watched(step.clone(), &mut |_| watch(0))?;
            let now = universe.bounds();
            // Where the background blinks, the same cells at an odd distance are another pattern.
            let is_in_phase = !(settings.rule.has_b0() && step.bit(0) && frame % 2 == 1);
            if is_in_phase
                && !is_random
                && universe.population() == population
                && let Some(shift) = shift((start, &bounds[0]), (&universe, &now))
                && (!is_framed || shift.iter().all(BigInt::is_zero))
            {
                let frames = options.frames.unwrap_or(frame);
                return Ok(Self { frames, cycle: Some((frame, shift)), bounds });
            }
            if now.is_none() && !settings.rule.has_b0() {
                frames = options.frames.unwrap_or(frame + 1);
                break;
            }
            bounds.push(now);
        }
        bounds.truncate(frames as usize);
        Ok(Self { frames, cycle: None, bounds })
    }
}

type Bounded<'a> = (&'a Universe, &'a Option<Bounds>);

/// How far the cells have moved, if they are the same cells.
fn shift((old, from): Bounded, (new, to): Bounded) -> Option<[BigInt; 2]> {
    let (Some(from), Some(to)) = (from, to) else {
        return (from == to).then(Default::default);
    };
    if (&from.width, &from.height) != (&to.width, &to.height)
        || &from.width * &from.height > MOST_COMPARED.into()
    {
        return None;
    }
    let (width, height) = ((&from.width).try_into().ok()?, (&from.height).try_into().ok()?);
    let old: Bitmap = old.window(from.x.clone(), from.y.clone(), width, height);
    let new = new.window(to.x.clone(), to.y.clone(), width, height);
    let planes = old.planes().max(new.planes());
    (old.with_planes(planes) == new.with_planes(planes)).then(|| [&to.x - &from.x, &to.y - &from.y])
}
