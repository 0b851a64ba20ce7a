//! `roadseal lab`: measurements of the schemes, and what they mean on a road.

mod batch;
mod braking;
mod channel;
mod choice;
mod device;
#[cfg(target_os = "linux")]
mod live;
mod measure;
mod report;
mod source;

use roadseal_lab::{Error, OutOfRange, measure::Error as MeasuringError};

use crate::text::printable;
use crate::{Status, complain};

/// Measure the authentication schemes on this machine, and see what their times mean on a road
#[derive(clap::Args)]
#[command(after_help = "\
Exit status:
  0  all is well
  1  a scheme or a device failed, or gave a wrong verdict
  2  wrong usage, a missing device, or a file that cannot be read or written")]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Measure(measure::Arguments),
    #[cfg(target_os = "linux")]
    Live(live::Arguments),
    Braking(braking::Arguments),
    Channel(channel::Arguments),
    Batch(batch::Arguments),
    Report(report::Arguments),
    Reproduce(report::Reproduction),
}

pub fn run(arguments: &Arguments) -> Status {
    let done = match &arguments.command {
        Command::Measure(arguments) => measure::run(arguments),
        #[cfg(target_os = "linux")]
        Command::Live(arguments) => live::run(arguments),
        Command::Braking(arguments) => braking::run(arguments),
        Command::Channel(arguments) => channel::run(arguments),
        Command::Batch(arguments) => Ok(batch::run(arguments)),
        Command::Report(arguments) => report::run(arguments),
        Command::Reproduce(arguments) => report::reproduce(arguments),
    };
    done.unwrap_or_else(Failure::report)
}

/// What to say, and the status to exit with.
struct Failure(String, Status);

impl Failure {
    fn unusable(message: impl ToString) -> Self {
        Self(message.to_string(), Status::Unusable)
    }

    fn report(self) -> Status {
        complain("error", self.0);
        self.1
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match &error {
            Error::Measuring {
                source: MeasuringError::Io(_),
                ..
            }
            | Error::Usage(_) => Self::unusable(error),
            Error::Measuring { .. } => Self(error.to_string(), Status::CheckFailed),
            // A file's name can hold a line end.
            _ => Self::unusable(printable(&error.to_string())),
        }
    }
}

impl From<OutOfRange> for Failure {
    fn from(error: OutOfRange) -> Self {
        Self::unusable(error)
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("plain data") + "\n"
}
