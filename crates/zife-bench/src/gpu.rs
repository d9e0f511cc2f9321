//! Life on the GPU, beside the best published figure. Times leave out compiling and loading.
//!
//! `ZIFE_GPU_TILES=8x8x128x16,16x4x128x32` adds a row for each tile, given as its words, rows,
//! threads and generations.

use anyhow::{Context, Result, ensure};
use zife::pattern::Soup;
use zife::{EngineChoice, GpuTile, Grid, Pattern, Settings, Universe, UniverseError};

use crate::table::{self, Table, Target};
use crate::timing::timed;

/// Cell updates a second, as binary-banter published them for an A40.
const PUBLISHED: f64 = 11.7e12;
/// 24 T/s, on an H100.
const TARGET: Target = Target::Times(2.05);
/// Each side, with generations that take some time but are too few for a look for a cycle.
const BOARDS: [(usize, u64); 3] = [(4096, 7680), (16384, 4096), (65536, 1024)];
/// The first round warms up.
const ROUNDS: u64 = 3;

pub fn gpu(table: &Table) -> Result<()> {
    if let Err(reason) = soup(64, EngineChoice::Gpu, None) {
        println!("\nNot measured: {reason}.");
        return Ok(());
    }
    let names = std::env::var("ZIFE_GPU_TILES").unwrap_or_default();
    let mut tiles = vec![("usual", None)];
    for name in names.split_terminator(',') {
        let tile = tile(name).with_context(|| format!("'{name}' is not like 8x8x128x16"))?;
        tiles.push((name, Some(tile)));
    }
    for (side, generations) in BOARDS {
        let work = format!("{side}² torus");
        if !table.wants(&work) {
            continue;
        }
        let mut dense = soup(side, EngineChoice::Dense, None)?;
        dense.advance(ROUNDS * generations)?;
        for &(name, tile) in &tiles {
            let (mut universe, mut least) = (soup(side, EngineChoice::Gpu, tile)?, f64::INFINITY);
            for _ in 0..ROUNDS {
                let (seconds, result) = timed(|| universe.advance(generations));
                least = least.min(result.map(|()| seconds)?);
            }
            ensure!(universe.population() == dense.population(), "{work}: the engines disagree");
            let rate = (side * side) as f64 * generations as f64 / least;
            let target = if side == 65536 { TARGET } else { Target::None };
            let yardstick = format!("published for an A40, {}", table::rate(PUBLISHED));
            let work = format!("{work}, {name} tile");
            table.row(&work, &table::rate(rate), &yardstick, rate / PUBLISHED, target);
        }
    }
    Ok(())
}

fn tile(name: &str) -> Option<GpuTile> {
    let numbers: Vec<_> = name.split('x').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [words, rows, threads, generations] = numbers.try_into().ok()?;
    Some(GpuTile { words, rows, threads, generations })
}

fn soup(
    side: usize,
    engine: EngineChoice,
    gpu_tile: Option<GpuTile>,
) -> Result<Universe, UniverseError> {
    let grid = Grid::torus(side, side);
    let soup = Pattern::from_raster(Soup { width: side, height: side, density: 0.5, seed: 1 });
    let (left, top) = grid.top_left();
    Universe::new(
        soup.translated(left, top),
        Settings { grid, engine, gpu_tile, ..Settings::default() },
    )
}
