//! `roadseal lab measure --device opencl`.

use roadseal_lab::device::{self, Error, Measurement, SCHEMES, Series};

use super::measure::columns::{figure, table, wrapped};
use crate::output::{Format, print, spinner};
use crate::text::{grouped, printable};
use crate::{Status, complain};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// What does the work
    #[arg(long, value_enum, default_value_t = Kind::Cpu)]
    device: Kind,

    /// The OpenCL device with this in its name [default: the first GPU, or else any]
    #[arg(long, value_name = "TEXT")]
    device_name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// One thread
    Cpu,
    /// A GPU beside the CPU, against batch size; for scra-rsa and scra-ntru
    Opencl,
}

/// Measures on a device, or gives `None` if none is asked for.
pub fn run(arguments: &Arguments, schemes: &[String], format: Format) -> Option<Status> {
    let outcome = match (arguments.device, &arguments.device_name) {
        (Kind::Cpu, None) => return None,
        (Kind::Cpu, Some(_)) => Err("--device-name needs --device opencl".into()),
        (Kind::Opencl, name) => measure(name.as_deref().unwrap_or_default(), schemes, format),
    };
    Some(outcome.unwrap_or_else(|complaint| {
        complain("error", complaint);
        Status::Unusable
    }))
}

fn measure(name: &str, schemes: &[String], format: Format) -> Result<Status, String> {
    if let Some(other) = schemes.iter().find(|&one| !SCHEMES.contains(&&one[..])) {
        return Err(Error::NoKernels(other.clone()).to_string());
    }
    let device = device::open_named(name).map_err(|error| error.to_string())?;
    let wanted = |scheme: &&str| schemes.is_empty() || schemes.iter().any(|one| one == scheme);

    let progress = spinner("measuring, for about a minute");
    let (mut measurements, mut status) = (Vec::new(), Status::Success);
    for scheme in SCHEMES.into_iter().filter(wanted) {
        match device::measure(&device, scheme) {
            Ok(measurement) => measurements.push(measurement),
            Err(error) => {
                progress.suspend(|| complain("error", format_args!("{scheme}: {error}")));
                status = Status::CheckFailed;
            }
        }
    }
    drop(progress);

    let output = match format {
        Format::Text => measurements
            .iter()
            .map(report)
            .collect::<Vec<_>>()
            .join("\n"),
        Format::Json => serde_json::to_string_pretty(&measurements).expect("plain data") + "\n",
    };
    Ok(print(&output, status))
}

fn report(measured: &Measurement) -> String {
    let rows = measured.stages.iter().flat_map(|series| {
        series.batches.iter().map(|point| {
            [
                series.stage.into(),
                grouped(point.batch as u64),
                figure(point.device_us),
                figure(point.cpu_us),
                figure(point.all_cores_us),
                figure(point.all_cores_us / point.device_us),
            ]
        })
    });
    let all = &format!("All {} cores", measured.cores);
    let headings = [
        "<Stage",
        "Batch",
        "Device",
        "One thread",
        all,
        "Gain over all",
    ];
    let crossovers: Vec<_> = measured.stages.iter().map(crossover).collect();
    [
        format!("{} on {}\n", measured.scheme, printable(&measured.device)),
        "Microseconds for each entry or message, transfers included.\n\n".into(),
        table(headings, &rows.collect::<Vec<_>>()),
        "\n".into(),
        wrapped(&format!("Measured crossover: {}.", crossovers.join("; "))),
        format!(
            "A whole table at this pace: {} ms.\n",
            figure(measured.table_ms)
        ),
        measured.notes.iter().map(|note| wrapped(note)).collect(),
    ]
    .concat()
}

fn crossover(series: &Series) -> String {
    match series.crossover {
        Some(batch) => format!("{} from {}", series.stage, grouped(batch as u64)),
        None => format!("{} stays on the CPU", series.stage),
    }
}
