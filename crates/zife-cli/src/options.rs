//! The options that subcommands share, and the overrides that they mean.

use std::num::NonZeroUsize;

use clap::Args;
use zife::{EngineChoice, GridChoice, Instructions, Order, Overrides, RuleAndGrid};

use crate::number;

/// What to simulate, in place of what the input says.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Model")]
pub struct Model {
    /// B3/S23, 23/3, highlife, B2/S345/C4, ..., perhaps with a grid such as :T30,20
    /// [default: the file's, else B3/S23]
    #[arg(short, long)]
    pub rule: Option<RuleAndGrid>,

    /// plane, or box, torus, klein, cross or sphere with an optional :WxH
    /// [default: the file's; box for a matrix or board; else plane]
    #[arg(long)]
    pub grid: Option<GridChoice>,

    /// sync, zigzag, zigzag-rows, columns, rows, alpha=P, shuffle-once, shuffle or uniform
    /// [default: the file's, else sync]
    #[arg(long)]
    pub order: Option<Order>,

    /// For a soup and for a random order [default: the file's, else 1]
    #[arg(long, value_name = "N", value_parser = number::small_count, allow_negative_numbers = true)]
    pub seed: Option<u64>,
}

/// How to compute. None of it changes the cells.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// auto, dense, tiles, hashlife or gpu
    #[arg(long, default_value_t)]
    pub engine: EngineChoice,

    /// The most threads to use [default: every core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The most memory to use, such as 500MB [default: three quarters of what is allowed]
    #[arg(long, value_name = "SIZE", value_parser = number::bytes)]
    pub max_memory: Option<u64>,

    /// Force one set of vector instructions [default: this processor's best]
    #[arg(long, value_name = "SET")]
    pub instructions: Option<Instructions>,
}

pub fn overrides(model: &Model, resources: &Resources) -> Overrides {
    let Model { rule, grid, order, seed } = model.clone();
    let Resources { engine, threads, max_memory, instructions } = *resources;
    Overrides { rule, grid, order, seed, engine, threads, max_memory, instructions }
}
