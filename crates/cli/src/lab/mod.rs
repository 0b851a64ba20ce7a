//! `roadseal lab`: measurements of the schemes.

mod batch;
mod device;
mod measure;

use crate::Status;

/// Measure the authentication schemes on this machine.
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Measure(measure::Arguments),
    Batch(batch::Arguments),
}

pub fn run(arguments: &Arguments) -> Status {
    match &arguments.command {
        Command::Measure(arguments) => measure::run(arguments),
        Command::Batch(arguments) => batch::run(arguments),
    }
}
