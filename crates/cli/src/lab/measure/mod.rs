//! `roadseal lab measure`.

pub(super) mod columns;
mod text;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use roadseal_lab::measure::{self, Session};

use crate::file::names::listed;
use crate::file::output::{Format, print};
use crate::{Status, complain};

/// Time each scheme on this machine, and give its sizes
///
/// One thread signs and verifies messages of 300 bytes. All the schemes together take about two minutes.
#[derive(clap::Args)]
#[command(after_help = format!("Schemes:\n{}", listed(measure::names())))]
pub struct Arguments {
    /// A scheme to measure; may be repeated [default: all]
    #[arg(long = "scheme", value_name = "NAME", value_parser = scheme)]
    schemes: Vec<String>,

    #[command(flatten)]
    device: super::device::Arguments,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Status {
    if let Some(status) =
        super::device::run(&arguments.device, &arguments.schemes, arguments.format)
    {
        return status;
    }
    let mut names = Vec::new();
    for name in &arguments.schemes {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    if names.is_empty() {
        names = measure::names();
    }

    let progress = progress_bar(names.len());
    let (mut session, mut measurements) = (Session::default(), Vec::new());
    let mut status = Status::Success;
    for name in names {
        progress.set_message(name.clone());
        match session.measure(&name) {
            Ok(measurement) => measurements.push(measurement),
            Err(error) => {
                progress.suspend(|| complain("error", format_args!("{name}: {error}")));
                status = Status::CheckFailed;
            }
        }
        progress.inc(1);
    }
    drop(progress);

    let output = match arguments.format {
        Format::Text => text::report(&measurements),
        Format::Json => serde_json::to_string_pretty(&measurements).expect("plain data") + "\n",
    };
    print(&output, status)
}

fn scheme(name: &str) -> Result<String, String> {
    measure::canonical_name(name).ok_or_else(|| {
        format!(
            "there is no such scheme. Choose from:\n{}",
            listed(measure::names())
        )
    })
}

/// It is drawn between schemes only, so that it disturbs no measurement.
fn progress_bar(schemes: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}  {msg:20} {elapsed}");
    let bar = ProgressBar::new(schemes as u64).with_style(style.expect("a valid template"));
    bar.with_finish(ProgressFinish::AndClear)
}
