//! The `zife` command as a whole process.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use zife::pattern::{Raster, Rect, Soup};

use crate::peers;
use crate::table::{self, Table, Target};
use crate::timing::{best, timed};

/// Builds the command beside the benchmark, and returns its path.
pub fn build() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--quiet"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    peers::output(cargo.args(["--package", "zife-cli"]))?;
    Ok(std::env::current_exe()?.with_file_name("zife"))
}

/// The seconds that a process takes, with its output discarded.
pub fn seconds(command: &mut Command) -> Result<f64> {
    best(|| {
        let (seconds, status) =
            timed(|| command.stdout(Stdio::null()).stderr(Stdio::null()).status());
        ensure!(status?.success(), "{command:?} failed");
        Ok(seconds)
    })
}

pub fn whole_process(table: &Table) -> Result<()> {
    let (zife, folder) = (build()?, tempfile::tempdir()?);
    let input = folder.path().join("input");
    judge(table, &zife, &input)?;

    let work = "a 4×3 board";
    if table.wants(work) {
        std::fs::write(&input, "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]")?;
        let mut command = Command::new(&zife);
        let answer = peers::output(command.arg("run").arg(&input))?;
        ensure!(answer.as_deref() == Some("[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n"));
        let ours = seconds(&mut command)?;
        table.row(work, &table::seconds(ours), "5 ms", ours / 5e-3, Target::AtMost(1.0));
    }

    let work = "peak memory, 65536² torus, 64 generations";
    if table.wants(work) {
        // GNU time adds the peak, in KiB, to the output.
        let mut command = Command::new("time");
        command.args(["--format=%M", "--append", "--output=/dev/stdout"]).arg(&zife);
        command.args("run soup:65536x65536 --grid torus -g 64 --json".split(' '));
        if let Some(text) = peers::output(&mut command)? {
            ensure!(text.contains("\"generation\":64,"));
            let peak = text.lines().last().context("no peak")?.parse::<f64>()? * 1024e-6;
            table.row(work, &format!("{peak:.0} MB"), "700 MB", peak / 700.0, Target::AtMost(1.0));
        }
    }
    Ok(())
}

fn judge(table: &Table, zife: &Path, file: &Path) -> Result<()> {
    let work = "`zife judge`, 1000², 5% occupied";
    if !table.wants(work) {
        return Ok(());
    }
    let (width, height) = (1000, 1000);
    let soup = Soup { width, height, density: 0.05, seed: 1 };
    let cells = soup.window(Rect { x: 0, y: 0, width, height });
    let mut input = format!("{width} 1000\n");
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
        if cells.get(x, y) == 1 {
            writeln!(input, "{y} {x}")?;
        }
    }
    std::fs::write(file, &input)?;
    let mut command = Command::new(zife);
    command.args(["judge", "--threads", "1"]).arg(file);
    let mut expected = Vec::new();
    let boards = scalar_judge(&input, &mut expected)?;
    ensure!(command.output()?.stdout == expected, "zife judge and the scalar solution differ");

    let ours = seconds(&mut command)?;
    let scalar = best(|| Ok(timed(|| scalar_judge(&input, &mut io::sink())).0))?;
    let yardstick = format!("tight scalar solution, {boards} boards: {}", table::seconds(scalar));
    table.row(work, &table::seconds(ours), &yardstick, scalar / ours, Target::Times(25.0));
    Ok(())
}

/// The problem solved a byte a cell, without branches, with columns contiguous and padded.
/// It returns the number of boards printed.
#[inline(never)]
fn scalar_judge(input: &str, output: &mut dyn Write) -> Result<usize> {
    let numbers =
        input.split_ascii_whitespace().map(str::parse).collect::<Result<Vec<usize>, _>>()?;
    let (n, rounds, stride) = (numbers[0], numbers[1], numbers[0] + 2);
    let mut cells = vec![0u8; stride * stride];
    numbers[2..].chunks(2).for_each(|pair| cells[(pair[1] + 1) * stride + pair[0] + 1] = 1);
    let mut text = vec![b'\n'; n * (n + 1) + 1];
    let mut changed = 1;
    for round in 0.. {
        for (y, row) in text.chunks_exact_mut(n + 1).take(n).enumerate() {
            for (sign, column) in row[..n].iter_mut().zip(cells[stride..].chunks_exact(stride)) {
                *sign = b'.' + (b'B' - b'.') * column[y + 1];
            }
        }
        output.write_all(std::hint::black_box(&text))?;
        if round == rounds || changed == 0 {
            return Ok(round + 1);
        }
        changed = 0;
        for x in 0..n {
            let (west, rest) = cells[x * stride..][..3 * stride].split_at_mut(stride);
            let (column, east) = rest.split_at_mut(stride);
            let mut update = |y: usize| {
                let beside = |side: &[u8]| side[y] + side[y + 1] + side[y + 2];
                let neighbours = beside(west) + beside(east) + column[y] + column[y + 2];
                let old = column[y + 1];
                column[y + 1] = u8::from(neighbours == 3) | old & u8::from(neighbours >= 2);
                changed |= column[y + 1] ^ old;
            };
            if x % 2 == 0 { (0..n).for_each(update) } else { (0..n).rev().for_each(&mut update) }
        }
    }
    unreachable!("the rounds end")
}
