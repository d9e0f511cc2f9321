//! Larger than Life on a torus: the square beside the gate limit, and the rest beside the square.

use anyhow::Result;
use zife::Grid;

use crate::bounded::Run;
use crate::table::{self, Table, Target};

pub fn ranged(table: &Table) -> Result<()> {
    let run =
        |rule: &str, generations| Run::new(rule, Grid::torus(4096, 4096), "sync", generations);
    for rule in ["R2,C2,S6-9,B7-8", "R2,C2,S6-9,12,B7-8,11", "bosco", "R5,C4,S33-57,B34-45"] {
        Run::new(rule, Grid::torus(2048, 2048), "sync", 300)?.share(table, rule, 2.5)?;
    }
    run("bosco", 100)?.two_threads(table, "bosco", 1.7)?;

    let mut square = None;
    for (shape, letter) in [
        ("square", 'M'),
        ("diamond", 'N'),
        ("hexagon", 'H'),
        ("checkerboard", 'B'),
        ("cross", '+'),
        ("circle", 'C'),
    ] {
        for range in [5u32, 50, 500] {
            let work = format!("{shape}, range {range}");
            if !table.wants(&work) || (shape, range) == ("square", 5) {
                continue;
            }
            let square = match square {
                Some(rate) => rate,
                None => *square.insert(run("bosco", 50)?.rate()?),
            };
            let rule = format!("R{range},C2,S0-{},B0-{},N{letter}", 2 * range, 3 * range);
            // Squares run as long as their yardstick, so that starting weighs the same in both.
            let generations = if shape == "square" { 50 } else { (1000 / range).min(20) };
            let rate = run(&rule, generations.into())?.rate()?;
            // The time may grow as the logarithm of the range.
            let growth = (10.0 * f64::from(range).log(5.0)).round() / 10.0;
            let target = if shape == "square" { Target::AtMost(growth) } else { Target::None };
            let yardstick = format!("time of the square of range 5, {}", table::rate(square));
            table.row(&work, &table::rate(rate), &yardstick, square / rate, target);
        }
    }
    Ok(())
}
