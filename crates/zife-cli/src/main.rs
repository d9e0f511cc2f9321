//! The `zife` command: it routes to a subcommand and sets the exit code.

mod census;
mod convert;
mod ensemble;
mod identify;
mod judge;
mod manual;
mod patterns;
mod play;
mod render;
mod run;
mod view;

mod input;
mod interrupt;
mod number;
mod options;
mod output;
mod player;
mod progress;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use zife::UniverseError;

/// A fast, exact Game of Life engine for any rule, grid and update order.
#[derive(Parser)]
#[command(name = "zife", version, after_help = "Try: zife run glider -g 4")]
enum Command {
    Run(run::Run),
    Judge(judge::Judge),
    Convert(convert::Convert),
    Identify(identify::Identify),
    Render(render::Render),
    Play(play::Play),
    View(view::View),
    Census(census::Census),
    Ensemble(ensemble::Ensemble),
    Patterns(patterns::Patterns),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// A wrong command line that only a subcommand can find. It exits with 2, as clap's errors do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Run(command) => command.execute(),
        Command::Judge(command) => command.execute(),
        Command::Convert(command) => command.execute(),
        Command::Identify(command) => command.execute(),
        Command::Render(command) => command.execute(),
        Command::Play(command) => command.execute(),
        Command::View(command) => command.execute(),
        Command::Census(command) => command.execute(),
        Command::Ensemble(command) => command.execute(),
        Command::Patterns(command) => command.execute(),
        Command::Completions(command) => command.execute(),
        Command::Man(command) => command.execute(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) && !interrupt::is_requested() => ExitCode::SUCCESS,
        Err(error) => {
            output::tell(format_args!("{error:#}"));
            ExitCode::from(interrupt::exit_code().unwrap_or(if is_usage(&error) { 2 } else { 1 }))
        }
    }
}

fn is_usage(error: &anyhow::Error) -> bool {
    use UniverseError::{Instructions, OrderNeedsBounds};
    error.is::<Usage>() || matches!(error.downcast_ref(), Some(OrderNeedsBounds | Instructions(_)))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
