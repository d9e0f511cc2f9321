//! Times zife beside its yardsticks, and checks the answers that it times.
//!
//! `cargo run --release -p zife-bench -- [SECTION [TEXT]]` prints Markdown tables: every section,
//! or one, or just its rows that contain some text.

mod analysis;
mod bounded;
mod command;
mod files;
mod gate_limit;
mod gpu;
mod in_place;
mod peers;
mod plane;
mod python;
mod ranged;
mod regular;
mod shuffles;
mod table;
mod timing;
mod viewing;

use anyhow::{Result, bail};
use table::Table;

type Section = fn(&Table) -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("life", bounded::life),
    ("zigzag", bounded::zigzag),
    ("gpu", gpu::gpu),
    ("command", command::whole_process),
    ("files", files::files),
    ("rules", bounded::rules),
    ("orders", bounded::orders),
    ("chaos", plane::chaos),
    ("plane-use", plane::uses),
    ("regular", regular::regular),
    ("shuffles", shuffles::shuffles),
    ("ranged", ranged::ranged),
    ("in-place", in_place::in_place),
    ("analysis", analysis::analysis),
    ("python", python::python),
    ("viewing", viewing::viewing),
];

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (section, rows) = (arguments.next(), arguments.next().unwrap_or_default());
    let names: Vec<_> = SECTIONS.iter().map(|&(name, _)| name).collect();
    if let Some(section) = section.as_deref().filter(|section| !names.contains(section)) {
        bail!("unknown section '{section}'; choose from {}", names.join(", "));
    }
    for &(name, run) in SECTIONS {
        if section.as_deref().is_none_or(|section| section == name) {
            run(&Table::start(name, &rows))?;
        }
    }
    Ok(())
}
