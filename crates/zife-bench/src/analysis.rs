//! Identify, census and ensemble.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::process::Command;

use anyhow::{Result, ensure};
use zife::analysis::{self, Census, Ensemble};
use zife::pattern::Soup;
use zife::{Grid, Pattern, Settings, Universe};

use crate::bounded::Run;
use crate::table::{self, Table, Target};
use crate::timing::{best, timed};
use crate::{command, gate_limit, peers};

/// apgluxe 5.2 made 11,800 soups a second on a core with a gate limit of 890 G/s.
const APGLUXE_SOUPS_PER_UPDATE: f64 = 11_800.0 / 890e9;
const SOUPS: u64 = 50_000;
/// What it counted in the soups that are timed.
const APGLUXE_COUNTS: [(&str, f64); 3] =
    [("xs4_33", 337_595.0), ("xp2_7", 314_405.0), ("xs6_696", 179_075.0)];

pub fn analysis(table: &Table) -> Result<()> {
    censuses(table)?;
    for order in ["sync", "zigzag", "alpha=0.5", "shuffle-once", "shuffle"] {
        small_boards(table, order)?;
    }
    oscillator(table)
}

fn go_on(_: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Soups a second, and what they left.
fn census(threads: usize) -> Result<(f64, Option<Census>)> {
    let settings = Settings { threads: NonZeroUsize::new(threads), ..Settings::default() };
    let mut census = None;
    let seconds = best(|| {
        let (seconds, result) =
            timed(|| analysis::census(&settings, "bench", 0..SOUPS, &mut go_on));
        census = Some(result?);
        Ok(seconds)
    })?;
    Ok((SOUPS as f64 / seconds, census))
}

fn censuses(table: &Table) -> Result<()> {
    let (one_thread, two_threads) = ("census of 50,000 soups", "census, two threads");
    if !table.wants(one_thread) && !table.wants(two_threads) {
        return Ok(());
    }
    let (one, two) = (census(1)?, census(2)?);
    ensure!(one.1 == two.1, "two threads count differently");
    for (code, wanted) in APGLUXE_COUNTS {
        let tally = one.1.iter().flat_map(|it| &it.objects).find(|tally| tally.apgcode == code);
        ensure!(tally.is_some_and(|tally| (tally.count as f64 / wanted - 1.0).abs() < 1e-3));
    }
    let (soups, peer) =
        (|rate| format!("{rate:.0} soups/s"), APGLUXE_SOUPS_PER_UPDATE * *gate_limit::LIMIT);
    let yardstick = format!("apgluxe, scaled by the gate limit, {}", soups(peer));
    table.row(one_thread, &soups(one.0), &yardstick, one.0 / peer, Target::Times(2.0));
    let yardstick = format!("one thread, {}", soups(one.0));
    table.row(two_threads, &soups(two.0), &yardstick, two.0 / one.0, Target::Times(1.8));
    Ok(())
}

/// As many cells in boards of 32×32 as in one of 1024×1024.
fn small_boards(table: &Table, order: &str) -> Result<()> {
    let work = format!("ensemble of 1,024 tori of 32×32, {order}");
    if !table.wants(&work) {
        return Ok(());
    }
    let generations = if order == "shuffle" { 20 } else { 1000 };
    let (large, _) = Run::new("life", Grid::torus(1024, 1024), order, generations)?.measure()?;
    let Run { settings, .. } = Run::new("life", Grid::torus(32, 32), order, generations)?;
    let soup = Soup { width: 32, height: 32, density: 0.5, seed: 1 };
    let ensembles =
        [Ensemble { soup, settings, generations, runs: 0..1024, burn_in: None, every: None }];
    let mut last = None;
    let seconds = best(|| {
        let (seconds, outcomes) = timed(|| analysis::ensemble(&ensembles, &mut go_on));
        last = outcomes?[0].runs.pop();
        Ok(seconds)
    })?;
    let last = last.expect("there are runs");
    let pattern = Pattern::from_raster(Soup { seed: last.seed, ..soup }).translated(-16, -16);
    let mut alone =
        Universe::new(pattern, Settings { seed: last.seed, ..ensembles[0].settings.clone() })?;
    alone.advance(generations)?;
    ensure!(alone.population() == ((last.density * 1024.0) as u64).into(), "{work}: a run differs");
    let ours = f64::from(1 << 20) * generations as f64 / seconds;
    let yardstick = format!("one of 1024×1024, {}", table::rate(large));
    table.row(&work, &table::rate(ours), &yardstick, ours / large, Target::Times(0.5));
    Ok(())
}

fn oscillator(table: &Table) -> Result<()> {
    let work = "`zife identify pentadecathlon`";
    if table.wants(work) {
        let mut command = Command::new(command::build()?);
        let answer = peers::output(command.args(["identify", "pentadecathlon"]))?;
        ensure!(answer.is_some_and(|answer| answer.contains("xp15_4r4z4r4")));
        let ours = command::seconds(&mut command)?;
        table.row(work, &table::seconds(ours), "10 ms", ours / 10e-3, Target::AtMost(1.0));
    }
    Ok(())
}
