//! `roadseal lab measure`.

pub(super) mod columns;
mod text;

use std::path::PathBuf;

use roadseal_lab::measure::{self, Depth, Step};
use roadseal_lab::results;

use super::choice::{Choice, scale, warn};
use super::{Failure, device, json};
use crate::Status;
use crate::file::names::listed;
use crate::output::{Format, print};

/// Time each scheme on this machine, and give its sizes
///
/// One thread signs and verifies messages of 300 bytes. All the schemes together take some minutes.
#[derive(clap::Args)]
#[command(mut_arg("loads", |it| it.conflicts_with("device")), mut_arg("costs", |it| it.conflicts_with("device")))]
#[command(after_help = format!("Schemes:\n{}", listed(measure::names())))]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,

    /// Multiply every time by this, for another processor; --save keeps the times as measured
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = scale, conflicts_with = "device")]
    scale: f64,

    /// Also save the measurements, for --load on any machine
    #[arg(long, value_name = "FILE", conflicts_with = "device")]
    save: Option<PathBuf>,

    #[command(flatten)]
    device: device::Arguments,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Arguments { choice, save, .. } = arguments;
    let checked = choice.check(measure::names())?.alone()?;
    // With --load a name need not be one that can be measured, and there is no device.
    let names = choice.names().unwrap_or_default();
    if let Some(status) = device::run(&arguments.device, &names, arguments.format) {
        return Ok(status);
    }
    save.as_deref().map(results::check_writable).transpose()?;
    let mut status = Status::Success;
    let results = &checked.results(
        |subjects| Step::plan(subjects, false),
        Depth::Full,
        &mut status,
    )[0];
    warn(results.machine.busy_warning());
    // They are printed even if they cannot be saved.
    if let Some(Err(error)) = save.as_ref().map(|path| results.save(path)) {
        status = Failure::from(error).report();
    }
    let results = results.scaled(arguments.scale)?;
    let output = match arguments.format {
        Format::Text => text::report(&results),
        Format::Json => json(&results.schemes),
    };
    Ok(print(&output, status))
}
