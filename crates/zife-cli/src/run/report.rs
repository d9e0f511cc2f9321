//! What a run prints for each result: the pattern, a JSON object or a point of the series.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use num_traits::ToPrimitive;
use zife::render::Plot;
use zife::{BigUint, Bounds, Document, Format, Settings};

use super::Run;
use super::runner::Runner;
use crate::Usage;
use crate::output::{self, Output};

/// Results that come faster than this are passed on in batches.
const BETWEEN_FLUSHES: Duration = Duration::from_millis(20);

pub struct Report {
    /// The patterns, or the series.
    main: Option<Output>,
    json: Option<Output>,
    series: bool,
    /// A series that goes out as a graph, at the end.
    plot: Option<Plot>,
    /// Open until the input has been read, unless it was asked for.
    format: Option<Format>,
    last_flush: Option<Instant>,
}

impl Report {
    /// Checks the destination, before any time is spent.
    pub fn open(run: &Run) -> Result<Self> {
        let path = run.output.as_deref();
        let plot = output::is_plot(path).then(Plot::population);
        let series = run.series || plot.is_some();
        let format = if series {
            output::check_table(path, Format::Csv)?;
            None
        } else {
            output::asked_format(run.to, path)?
        };
        // One result of many is finished, so that those that are kept are whole.
        let open = |path| match run.every.is_some() || series {
            true => Output::open(path).map(Output::uninterrupted),
            false => Output::open(path),
        };
        let main = (path.is_some() || !run.json).then(|| open(path)).transpose()?;
        let json = run.json.then(|| open(None)).transpose()?;
        Ok(Self { main, json, series, plot, format, last_flush: None })
    }

    /// Settles the format, and checks that it suits the input.
    pub fn prepare(&mut self, input: &Document, end: &BigUint) -> Result<()> {
        if self.plot.is_some() && end.to_f64().is_none_or(|end| end > Plot::LARGEST) {
            return Err(Usage("a plot cannot show generations above 10^300".into()).into());
        }
        let states = input.settings.rule.states();
        let fits = |format: &Format| u16::from(format.highest_state()) >= states - 1;
        let format = self.format.or(Some(input.format).filter(fits)).unwrap_or_default();
        let Some(main) = self.main.as_ref().filter(|_| !self.series) else { return Ok(()) };
        if !fits(&format) {
            let message = format!(
                "the {format} format cannot hold the rule's {states} states; write rle, mc or matrix"
            );
            return Err(Usage(message).into());
        }
        // On the screen, the settings are in the command line just above.
        if main.file().is_some() || format != input.format && input.format.holds_settings() {
            let settings = Settings { generation: end.clone(), ..input.settings.clone() };
            output::warn_of_losses(&Document { settings, ..Document::default() }, format);
        }
        self.format = Some(format);
        Ok(())
    }

    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub fn is_on_terminal(&self) -> bool {
        let only_a_file = self.json.is_none() && self.main.iter().all(|main| main.file().is_some());
        !only_a_file && io::stdout().is_terminal()
    }

    pub fn add(&mut self, runner: &Runner) -> Result<()> {
        let (universe, is_first) = (runner.universe(), self.last_flush.is_none());
        match (&mut self.main, &mut self.plot, self.format) {
            (None, ..) => {}
            (_, Some(plot), _) => {
                plot.add_population(universe.generation(), &universe.population())
            }
            (Some(main), None, Some(format)) => {
                if !is_first {
                    main.write_all(format.separator().as_bytes())?;
                }
                main.write_document(&runner.document(), format)?;
            }
            (Some(main), None, None) => {
                let heading = if is_first { "generation,population\n" } else { "" };
                let row = format!("{heading}{},{}\n", universe.generation(), universe.population());
                main.write_all(row.as_bytes())?;
            }
        }
        if let Some(json) = &mut self.json {
            json.write_all(summary(runner).as_bytes())?;
        }
        if self.last_flush.is_none_or(|last| last.elapsed() > BETWEEN_FLUSHES) {
            self.main.iter_mut().chain(&mut self.json).try_for_each(Output::flush)?;
            self.last_flush = Some(Instant::now());
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<()> {
        if let (Some(plot), Some(main)) = (&self.plot, &mut self.main) {
            plot.write_svg(main)?;
        }
        Ok(self.main.take().into_iter().chain(self.json.take()).try_for_each(Output::finish)?)
    }

    /// The main output, if it has results in it and all are whole.
    pub fn into_started(self) -> Option<Output> {
        self.main.filter(|main| self.last_flush.is_some() && self.plot.is_none() && main.is_whole())
    }
}

/// One line of JSON. Its counts have any number of digits, and none of its strings needs an escape.
fn summary(runner: &Runner) -> String {
    let universe = runner.universe();
    let Settings { rule, grid, order, generation, .. } = universe.settings();
    let bounds = match universe.bounds() {
        Some(Bounds { x, y, width, height }) => format!("[{x},{y},{width},{height}]"),
        None => "null".into(),
    };
    let (population, engine) = (universe.population(), universe.engine());
    let seconds = runner.time_advancing().as_secs_f64();
    format!(
        "{{\"generation\":{generation},\"population\":{population},\"bounds\":{bounds},\
         \"rule\":\"{rule}\",\"grid\":\"{grid}\",\"order\":\"{order}\",\"engine\":\"{engine}\",\
         \"seconds\":{seconds:.9}}}\n"
    )
}
