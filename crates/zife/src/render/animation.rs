//! A run as a series of pictures.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::survey::Survey;
use super::{Options, Picture, RenderError, Style, View, Watch, encode};
use crate::{Bounds, Universe, UniverseError};

const MOST_FRAMES: u32 = 1_000_000;
/// Browsers show a GIF's shorter frames for 100 ms.
const DELAYS: RangeInclusive<Duration> = Duration::from_millis(20)..=Duration::from_secs(60);

/// A file format that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnimationFormat {
    /// GIF, which counts time in hundredths of a second.
    Gif,
    /// Animated PNG.
    Apng,
}

/// A run that has been framed, and is ready to draw.
#[derive(Clone, Debug)]
pub struct Animation {
    start: Universe,
    view: View,
    style: Style,
    frames: u32,
    step: BigUint,
    delay: Duration,
    /// The view follows a spaceship, which moves this far in this many frames.
    travel: (u32, [BigInt; 2]),
}

impl Animation {
    /// Runs a copy of the universe to choose what `options` leave open.
    ///
    /// An oscillator or spaceship gets one period, and the view follows it, so that the loop has
    /// no seam. Anything else gets a view that holds every frame.
    pub fn plan(start: &Universe, options: &Options, watch: Watch) -> Result<Self, RenderError> {
        let (grid, step) = (&start.settings().grid, options.step.clone().unwrap_or(1u8.into()));
        if options.frames.is_some_and(|frames| !(1..=MOST_FRAMES).contains(&frames)) {
            return Err(RenderError::Option("an animation has from 1 to 1,000,000 frames"));
        }
        if options.delay.is_some_and(|delay| !DELAYS.contains(&delay)) {
            return Err(RenderError::Option("a frame's delay is from 20 ms to 60 s"));
        }
        if step == BigUint::ZERO {
            return Err(RenderError::Option("the step is 1 generation or more"));
        }
        // A size that is absurd already should not wait for the run.
        options.view(grid, start.bounds())?;

        let Survey { frames, cycle, bounds } = Survey::run(start, options, &step, watch)?;
        let travel = cycle.unwrap_or((1, Default::default()));
        let view = options.view(grid, hull(&bounds, &travel))?;
        let usual_delay = Duration::from_millis((800 / frames).clamp(5, 25) as u64 * 10);
        let delay = options.delay.unwrap_or(usual_delay);
        Ok(Self { start: start.clone(), view, style: options.style, frames, step, delay, travel })
    }

    /// The number of frames.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The first frame's view. Every frame has its size and zoom.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Writes a file that loops for ever, a frame at a time, and does not flush.
    pub fn write(
        &self,
        format: AnimationFormat,
        output: &mut dyn Write,
        watch: Watch,
    ) -> Result<(), RenderError> {
        let mut universe = self.start.clone();
        let pictures = (0..self.frames).map(|frame| {
            if watch(frame).is_break() {
                return Err(UniverseError::Cancelled);
            }
            if frame > 0 {
                universe.advance_watched(self.step.clone(), &mut |_| watch(frame))?;
            }
            Ok(Picture::draw(&universe, &self.view_of(frame), self.style))
        });
        match format {
            AnimationFormat::Gif => {
                let is_still = self.travel.1 == [BigInt::ZERO; 2];
                encode::gif(pictures, self.delay, is_still && self.view.zoom().pixels() > 2, output)
            }
            AnimationFormat::Apng => encode::apng(pictures, self.frames, self.delay, output),
        }
    }

    /// The view glides by pixels, though the ship jumps by cells.
    fn view_of(&self, frame: u32) -> View {
        let (period, shift) = &self.travel;
        let [right, down] = shift.each_ref().map(|shift| {
            self.view.zoom().pixel_of(&(shift * frame)).div_floor(&BigInt::from(*period))
        });
        let mut view = self.view.clone();
        view.pan(right, down);
        view
    }
}

/// The rectangle that holds the cells of every frame, as seen by a view that travels.
fn hull(bounds: &[Option<Bounds>], (period, shift): &(u32, [BigInt; 2])) -> Option<Bounds> {
    let edges = bounds.iter().enumerate().filter_map(|(frame, bounds)| {
        let Bounds { x, y, width, height } = bounds.clone()?;
        let (period, [across, down]) =
            (period.to_owned().into(), shift.clone().map(|shift| shift * frame));
        let right = &x + BigInt::from(width) - 1 - across.div_floor(&period);
        let bottom = &y + BigInt::from(height) - 1 - down.div_floor(&period);
        Some([x - across.div_ceil(&period), y - down.div_ceil(&period), right, bottom])
    });
    let outermost = |[left, top, right, bottom]: [BigInt; 4],
                     [x, y, last_x, last_y]: [BigInt; 4]| {
        [left.min(x), top.min(y), right.max(last_x), bottom.max(last_y)]
    };
    edges.reduce(outermost).map(Bounds::from_edges)
}
