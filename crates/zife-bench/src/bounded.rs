//! Soups on bounded boards. Times include making the soup, folding it and compiling the rule.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use zife::pattern::Soup;
use zife::{BigUint, EngineChoice, Grid, Instructions, Pattern, Settings, Universe};

use crate::gate_limit;
use crate::table::{self, Table, Target};
use crate::timing::{best, timed};

/// A soup with seed 1, and how to run it.
#[derive(Clone)]
pub struct Run {
    pub settings: Settings,
    pub generations: u64,
}

impl Run {
    pub fn new(rule: &str, grid: Grid, order: &str, generations: u64) -> Result<Self> {
        let (rule, order, threads) = (rule.parse()?, order.parse()?, NonZeroUsize::new(1));
        // The default engine would leave a settled board to the tiles, which skip most cells.
        let engine = EngineChoice::Dense;
        Ok(Self {
            settings: Settings { rule, grid, order, engine, threads, ..Settings::default() },
            generations,
        })
    }

    pub fn universe(&self) -> Result<Universe> {
        let grid = self.settings.grid;
        let ((left, top), (width, height)) = (grid.top_left(), grid.size().expect("it is bounded"));
        let soup = Pattern::from_raster(Soup { width, height, density: 0.5, seed: 1 });
        Ok(Universe::new(soup.translated(left, top), self.settings.clone())?)
    }

    /// Cell updates a second, and the population at the end.
    pub fn measure(&self) -> Result<(f64, BigUint)> {
        let mut population = BigUint::ZERO;
        let seconds = best(|| {
            let (mut universe, mut seconds) = (self.universe()?, 0.0);
            // Calls this short never look for a cycle, so every generation is computed.
            for done in (0..self.generations).step_by(1000) {
                let (more, result) =
                    timed(|| universe.advance((self.generations - done).min(1000)));
                seconds += result.map(|()| more)?;
            }
            population = universe.population();
            Ok(seconds)
        })?;
        let (width, height) = self.settings.grid.size().expect("it is bounded");
        Ok(((width * height) as f64 * self.generations as f64 / seconds, population))
    }

    /// The rate, once the answer has been checked against interpreted code in another layout.
    pub fn rate(&self) -> Result<f64> {
        let (rate, population) = self.measure()?;
        let settings = Settings {
            instructions: Instructions::Portable,
            threads: None,
            ..self.settings.clone()
        };
        let mut check = Self { settings, ..*self }.universe()?;
        check.advance(self.generations)?;
        ensure!(check.population() == population, "instruction sets disagree: {:?}", self.settings);
        Ok(rate)
    }

    pub fn share(&self, table: &Table, work: &str, target: f64) -> Result<()> {
        if table.wants(work) {
            gate_limit::row(table, work, self.rate()?, target);
        }
        Ok(())
    }

    /// The rate with other settings, beside the rate with these.
    fn compare(
        &self,
        table: &Table,
        work: &str,
        other: Settings,
        label: &str,
        target: Target,
    ) -> Result<()> {
        if table.wants(work) {
            let (yardstick, ours) = (Self { settings: other, ..*self }.measure()?, self.measure()?);
            ensure!(ours.1 == yardstick.1, "{work}: the populations differ");
            let label = format!("{label}, {}", table::rate(yardstick.0));
            table.row(work, &table::rate(ours.0), &label, ours.0 / yardstick.0, target);
        }
        Ok(())
    }

    pub fn two_threads(mut self, table: &Table, work: &str, target: f64) -> Result<()> {
        let one = self.settings.clone();
        self.settings.threads = NonZeroUsize::new(2);
        self.compare(
            table,
            &format!("{work}, two threads"),
            one,
            "one thread",
            Target::Times(target),
        )
    }
}

fn grids(width: usize, height: usize) -> [(String, Grid); 2] {
    [("box", Grid::boxed(width, height)), ("torus", Grid::torus(width, height))]
        .map(|(name, grid)| (format!("{width}×{height} {name}"), grid))
}

pub fn life(table: &Table) -> Result<()> {
    // Populations on a torus, as other engines find them.
    let boards = [
        (256, 256, 5_000, 45.0, None),
        (1000, 777, 5_000, 40.0, None),
        (1024, 1024, 10_000, 45.0, Some(29_646u32)),
        (4096, 4096, 1_000, 45.0, Some(726_887)),
        (16_384, 16_384, 100, 33.0, Some(25_397_343)),
    ];
    for (width, height, generations, target, known) in boards {
        for (name, grid) in grids(width, height) {
            let (work, run) =
                (format!("{name}, {generations}"), Run::new("life", grid, "sync", generations)?);
            match known.filter(|_| grid == Grid::torus(width, height) && table.wants(&work)) {
                Some(known) => {
                    let (rate, population) = run.measure()?;
                    ensure!(population == known.into(), "{work}: the population is {population}");
                    gate_limit::row(table, &work, rate, target);
                }
                None => run.share(table, &work, target)?,
            }
        }
    }
    for (side, generations, target) in [(256, 5000, 0.95), (4096, 1000, 1.7), (16_384, 100, 1.7)] {
        let run = Run::new("life", Grid::torus(side, side), "sync", generations)?;
        run.two_threads(table, &format!("{side}×{side} torus"), target)?;
    }
    let run = Run::new("life", Grid::torus(1024, 1024), "sync", 1000)?;
    let portable = Settings { instructions: Instructions::Portable, ..run.settings.clone() };
    run.compare(table, "1024×1024 torus, generated code", portable, "interpreted", Target::None)
}

pub fn zigzag(table: &Table) -> Result<()> {
    for (side, rounds, target) in [(1024, 2000, 5.0), (4096, 300, 15.0), (16_384, 30, 15.0)] {
        for (name, grid) in grids(side, side) {
            Run::new("life", grid, "zigzag", rounds)?.share(
                table,
                &format!("{name}, {rounds}"),
                target,
            )?;
        }
    }
    for (side, rounds) in [(4096, 1000), (16_384, 100)] {
        let run = Run::new("life", Grid::boxed(side, side), "zigzag", rounds)?;
        run.two_threads(table, &format!("{side}×{side} box"), 1.7)?;
    }
    Ok(())
}

/// Birth and survival counts from the bits of a random word. With `letters`, an isotropic rule.
fn drawn_rule(seed: u64, letters: bool) -> String {
    const LETTERS: [&str; 9] =
        ["", "ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce", ""];
    let coins = Pattern::from_raster(Soup { width: 256, height: 1, density: 0.5, seed });
    let mut coins = (0..).map(|x| coins.cell(x, 0) == 1);
    let mut toss = || coins.next() == Some(true);
    let mut counts = || -> String {
        let count = |count: usize| {
            let chosen: String = LETTERS[count].chars().filter(|_| letters && toss()).collect();
            if !chosen.is_empty() || toss() { format!("{count}{chosen}") } else { String::new() }
        };
        (0..9).map(count).collect()
    };
    format!("B{}/S{}", counts(), counts())
}

/// The slowest of some rules, each given by its seed.
fn slowest(table: &Table, work: &str, target: f64, run: impl Fn(u64) -> Result<Run>) -> Result<()> {
    let work = format!("{work}, slowest of 4 drawn at random");
    if table.wants(&work) {
        let rates = (0..4).map(|seed| run(seed)?.rate()).collect::<Result<Vec<_>>>()?;
        gate_limit::row(table, &work, rates.into_iter().fold(f64::INFINITY, f64::min), target);
    }
    Ok(())
}

pub fn rules(table: &Table) -> Result<()> {
    for (work, letters, target) in [("birth/survival", false, 0.002), ("isotropic", true, 0.02)] {
        let work = format!("compiling, {work}, slowest of 20");
        if table.wants(&work) {
            let mut longest = 0f64;
            // A rule is compiled once a process, so these are not timed elsewhere.
            for seed in 100..120 {
                let run = Run::new(&drawn_rule(seed, letters), Grid::torus(256, 256), "sync", 2)?;
                let mut universe = run.universe()?;
                let (seconds, result) = timed(|| universe.advance(run.generations));
                longest = longest.max(result.map(|()| seconds)?);
            }
            let (ours, limit) = (table::seconds(longest), table::seconds(target));
            table.row(&work, &ours, &limit, longest / target, Target::AtMost(1.0));
        }
    }
    let run = |rule: &str| Run::new(rule, Grid::torus(2048, 2048), "sync", 1000);
    slowest(table, "birth/survival", 25.0, |seed| run(&drawn_rule(seed, false)))?;
    slowest(table, "Generations, 4 states", 12.0, |seed| run(&(drawn_rule(seed, false) + "/C4")))?;
    slowest(table, "isotropic", 6.0, |seed| run(&drawn_rule(seed, true)))?;
    for (rule, target) in
        [("highlife", 25.0), ("daynight", 25.0), ("brians-brain", 12.0), ("B3/S2-i34q", 6.0)]
    {
        run(rule)?.share(table, rule, target)?;
    }
    Ok(())
}

pub fn orders(table: &Table) -> Result<()> {
    let run = |rule: &str, order| Run::new(rule, Grid::torus(2048, 2048), order, 300);
    for order in ["zigzag", "rows"] {
        slowest(table, order, 6.0, |seed| run(&drawn_rule(seed, false), order))?;
    }
    run("B1357/S1357", "zigzag")?.share(table, "zigzag, parity rule", 6.0)?;
    run("B2/S345/C4", "zigzag")?.share(table, "zigzag, Star Wars", 6.0)?;
    let thin = Run::new("life", Grid::torus(1_000_000, 3), "zigzag", 100)?;
    thin.share(table, "zigzag, 1000000×3 torus", 6.0)?;
    for (order, target) in [("alpha=0.5", 2.0), ("alpha=0.907", 2.0), ("shuffle-once", 0.8)] {
        run("life", order)?.share(table, order, target)?;
    }
    Ok(())
}
