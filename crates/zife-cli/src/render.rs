//! `zife render`: a picture of a generation, or an animation of a run.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use num_traits::ToPrimitive;
use zife::render::{Animation, AnimationFormat, Options, Picture, RenderError, Style, Theme, Zoom};
use zife::{BigInt, BigUint, Bounds, Universe};

use crate::options::{self, Model, Resources};
use crate::output::Output;
use crate::progress::Progress;
use crate::{Usage, input, interrupt, number};

/// Draw a generation as PNG, or a run as GIF or APNG
#[derive(Args)]
#[command(after_help = "Examples:
  zife render pulsar -o pulsar.gif
  zife render acorn -g 5206 -o ash.png
  zife render soup:256x256 --grid torus --frames 500 --theme dark -o soup.gif")]
pub struct Render {
    #[arg(help = input::HELP)]
    input: Option<PathBuf>,

    /// A .png, .gif or .apng file, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// [default: by the output's extension; a .png with --frames, --step or --delay moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Kind>,

    /// Advance this far before the picture, or the first frame
    #[arg(short, long, value_name = "N", default_value = "0")]
    #[arg(value_parser = number::count, allow_negative_numbers = true)]
    generations: BigUint,

    /// The cells to show [default: a bounded grid, else all that lives]
    #[arg(long, value_name = "X,Y,W,H", value_parser = window, allow_hyphen_values = true)]
    window: Option<Bounds>,

    /// Pixels a cell: 8, or 1/16 for sixteen cells a pixel [default: to suit the window]
    #[arg(long, value_name = "PIXELS", alias = "cell")]
    cell_size: Option<Zoom>,

    /// The picture's size in pixels, with the window at its centre
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,

    /// [default: one period, else 200]
    #[arg(long, value_name = "N", value_parser = number::small_count)]
    frames: Option<u64>,

    /// The generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = number::positive_count)]
    step: Option<BigUint>,

    /// How long a frame is shown, such as 100ms [default: 50ms, or more in a short loop]
    #[arg(long, value_name = "TIME", value_parser = delay)]
    delay: Option<Duration>,

    /// light or dark
    #[arg(long, default_value_t)]
    theme: Theme,

    /// Leave out the lines between large cells
    #[arg(long)]
    no_lines: bool,

    #[command(flatten)]
    model: Model,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Png,
    Gif,
    Apng,
}

impl Render {
    pub fn execute(self) -> Result<()> {
        let format = self.animation_format()?;
        let mut output = Output::open(Some(&self.output))?;
        let overrides = options::overrides(&self.model, &self.resources);
        let mut universe = input::open(self.input.as_deref(), &overrides)?.to_universe()?;
        interrupt::catch()?;
        self.draw(&mut universe, format, &mut output).map_err(|error| match error {
            RenderError::Io(error) => anyhow::Error::from(error),
            RenderError::Option(problem) => Usage(problem.into()).into(),
            other => other.into(),
        })?;
        Ok(output.finish()?)
    }

    /// `None` is a still picture.
    fn animation_format(&self) -> Result<Option<AnimationFormat>, Usage> {
        let is_stdout = self.output.as_os_str() == "-";
        if is_stdout && io::stdout().is_terminal() {
            return Err(Usage(
                "a terminal cannot show a picture; name a file, or try zife play".into(),
            ));
        }
        let extension = self.output.extension().unwrap_or_default().to_string_lossy();
        let named = Kind::from_str(&extension, true).ok().or(is_stdout.then_some(Kind::Png));
        let moves = self.frames.is_some() || self.step.is_some() || self.delay.is_some();
        match self.to.or(named) {
            Some(Kind::Png) if !moves => Ok(None),
            Some(Kind::Png | Kind::Apng) => Ok(Some(AnimationFormat::Apng)),
            Some(Kind::Gif) => Ok(Some(AnimationFormat::Gif)),
            None => {
                let name = self.output.display();
                Err(Usage(format!("{name}: end the name with .png, .gif or .apng, or give --to")))
            }
        }
    }

    fn draw(
        &self,
        universe: &mut Universe,
        format: Option<AnimationFormat>,
        output: &mut Output,
    ) -> Result<(), RenderError> {
        let options = Options {
            window: self.window.clone(),
            zoom: self.cell_size,
            size: self.size,
            style: Style { theme: self.theme, lines: !self.no_lines },
            frames: self.frames.map(|frames| frames.try_into().unwrap_or(u32::MAX)),
            step: self.step.clone(),
            delay: self.delay,
        };
        self.advance(universe)?;
        let Some(format) = format else {
            return Ok(Picture::of(universe, &options)?.write_png(output)?);
        };
        let animation = Animation::plan(universe, &options, &mut |_| go_on())?;
        let mut progress = Progress::new(animation.frames().into(), "frames");
        animation.write(format, output, &mut |frame| {
            progress.update(frame.into());
            go_on()
        })
    }

    fn advance(&self, universe: &mut Universe) -> Result<(), RenderError> {
        let amount = |generations: &BigUint| generations.to_f64().unwrap_or(f64::INFINITY);
        let start = universe.generation().clone();
        let mut progress = Progress::new(amount(&self.generations), "generations");
        Ok(universe.advance_watched(self.generations.clone(), &mut |generation| {
            progress.update(amount(&(generation - &start)));
            go_on()
        })?)
    }
}

fn go_on() -> ControlFlow<()> {
    if interrupt::is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Reads `X,Y,W,H`, also as `zife run --json` prints its bounds.
fn window(text: &str) -> Result<Bounds, String> {
    let parts: Vec<_> = text.trim_matches(['[', ']', ' ']).split(',').map(str::trim).collect();
    let [x, y, width, height] = parts[..] else {
        return Err("give the left, top, width and height in cells, as in -20,-20,40,40".into());
    };
    let place = |text: &str| match text.strip_prefix('-') {
        Some(distance) => number::count(distance).map(|distance| -BigInt::from(distance)),
        None => number::count(text).map(BigInt::from),
    };
    let (width, height) = (number::positive_count(width)?, number::positive_count(height)?);
    Ok(Bounds { x: place(x)?, y: place(y)?, width, height })
}

/// Reads `1920x1080`, or `512` for a square.
fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok();
    side(width).zip(side(height)).ok_or("give a width and height, as in 1920x1080")
}

/// Other programs read a bare number as seconds, as hundredths and as thousandths.
fn delay(text: &str) -> Result<Duration, &'static str> {
    let has_unit = text.trim().ends_with(char::is_alphabetic);
    number::duration(text).ok().filter(|_| has_unit).ok_or("give a unit, as in 50ms or 0.5s")
}
