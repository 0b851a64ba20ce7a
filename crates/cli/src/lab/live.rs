//! `roadseal lab live`.

use std::process::Command;

use roadseal_lab::live::{Experiment, Outcome};
use roadseal_lab::{Deployment, Error, PAYLOAD_SIZES, figure};

use super::choice::progress_bar;
use super::measure::columns::{table, wrapped};
use super::{Failure, json};
use crate::output::{Format, print};
use crate::text::grouped;
use crate::{Status, complain};

/// Send beacons from one process to another on loopback, and give their bytes and delays
///
/// For payloads of 100 to 500 bytes in turn, `generate --udp` signs and sends in real time, and this
/// process receives as `listen` does. The exit status is 1 if a beacon is not accepted.
#[derive(clap::Args)]
pub struct Arguments {
    /// Any name of `pki init --scheme`, or 1609.2 or 1609.2-implicit
    #[arg(long, value_name = "NAME", value_parser = deployment)]
    scheme: Deployment,

    /// How many send, each ten times a second [default: 10, or 1 for SCRA]
    #[arg(long, value_name = "N")]
    vehicles: Option<u32>,

    /// How long they send each size
    #[arg(long, value_name = "S", default_value_t = 2)]
    seconds: u32,

    /// The sizes of payload, from 100 to 2000
    #[arg(
        long,
        value_name = "N,...",
        value_delimiter = ',',
        value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(100..=2000),
        default_values_t = PAYLOAD_SIZES,
    )]
    payload_bytes: Vec<usize>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let (scheme, sizes) = (arguments.scheme, &arguments.payload_bytes);
    let experiment = Experiment::new(scheme, arguments.vehicles, arguments.seconds)?;
    crate::research::warn([scheme.scheme()]);
    let failed = |source| Error::Measuring {
        name: scheme.name().into(),
        source,
    };
    let (progress, mut outcomes) = (progress_bar(sizes.len()), Vec::new());
    let bench = experiment.set_up().map_err(failed)?;
    for &size in progress.wrap_iter(sizes.iter()) {
        outcomes.push(bench.run(this_program()?, size).map_err(failed)?);
    }
    drop(progress);

    if outcomes.iter().any(|it| !it.fits_a_frame) {
        complain(
            "warning",
            "loopback carried packets that would not fit a radio frame",
        );
    }
    let mut status = Status::Success;
    if outcomes.iter().any(|it| it.accepted != it.sent) {
        complain(
            "error",
            "some beacons were late or refused: try fewer --vehicles, or a quieter machine",
        );
        status = Status::CheckFailed;
    }
    let output = match arguments.format {
        Format::Text => text(&outcomes),
        Format::Json => json(&outcomes),
    };
    Ok(print(&output, status))
}

/// What started this process, up to its subcommand. Under Python that is the interpreter and its script.
fn this_program() -> Result<Command, Failure> {
    let unknown = |error| Failure::unusable(format_args!("cannot find this program: {error}"));
    let mut command = Command::new(std::env::current_exe().map_err(unknown)?);
    command.args(std::env::args_os().skip(1).take_while(|word| word != "lab"));
    Ok(command)
}

fn deployment(name: &str) -> Result<Deployment, String> {
    Deployment::named(name).map_err(crate::research::with_choices)
}

fn text(outcomes: &[Outcome]) -> String {
    let delay = |micros: Option<f64>| micros.map_or("-".into(), figure);
    let row = |it: &Outcome| {
        [
            grouped(it.payload_bytes as u64),
            grouped(it.sent),
            grouped(it.accepted),
            figure(it.bytes_on_air),
            grouped(it.longest_packet_bytes as u64),
            delay(it.median_delay_us),
            delay(it.p99_delay_us),
        ]
    };
    let headings = [
        "Payload",
        "Sent",
        "Accepted",
        "Bytes on the air",
        "Longest",
        "Median delay, µs",
        "99%, µs",
    ];
    let legend = wrapped(&format!(
        "{} between two processes on loopback. Bytes are above the link layer, for each beacon. A delay runs \
         from before signing to the verdict, and has no radio in it.",
        outcomes[0].scheme
    ));
    legend + "\n" + &table(headings, &Vec::from_iter(outcomes.iter().map(row)))
}
