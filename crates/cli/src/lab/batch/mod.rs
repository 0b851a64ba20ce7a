//! `roadseal lab batch`: what batch verification costs, measured and modelled.

mod tables;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use roadseal_lab::batch::{self, Backend, Error, Series, model};

use super::json;
use crate::output::{Format, print};
use crate::{Status, complain};

/// Time ECDSA* batch verification against verifying singly
///
/// No key has a table. The default grid varies the batch's size, its signers and its share of
/// forgeries in turn, and takes a few seconds. Given any of those options, it measures every
/// combination of their values instead.
#[derive(clap::Args)]
pub struct Arguments {
    /// The curve; the standards' spellings work too
    #[arg(
        long,
        value_name = "NAME",
        value_enum,
        ignore_case = true,
        default_value = "p256"
    )]
    curve: Curve,

    /// Signatures in a batch [default: 256]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    batch: Vec<usize>,

    /// Keys that they are under [default: one for each]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    signers: Vec<usize>,

    /// Share of them that is forged, from 0 to 1 [default: several up to 0.4]
    #[arg(long, value_name = "SHARE,...", value_delimiter = ',')]
    fault_rate: Vec<f64>,

    /// The instructions for the curve arithmetic
    // With its path spelled out, clap leaves the `Option` to the parser.
    #[arg(long, value_parser = backends(), default_value = "auto")]
    backend: std::option::Option<Backend>,

    /// Measure nothing, and print only the counting model
    #[arg(long, conflicts_with_all = ["curve", "batch", "signers", "fault_rate", "backend"])]
    model: bool,

    /// JSON is a list of the measurements, or with --model of the predictions
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Curve {
    #[value(aliases = ["P-256", "nistP256", "secp256r1", "prime256v1"])]
    P256,
    #[value(alias = "brainpoolP256r1")]
    Brainpool256,
    Secp256k1,
}

pub fn run(arguments: &Arguments) -> Status {
    match report(arguments) {
        Ok(report) => print(&report, Status::Success),
        Err(error) => {
            complain("error", &error);
            match error {
                Error::Verdict(_) => Status::CheckFailed,
                _ => Status::Unusable,
            }
        }
    }
}

fn report(arguments: &Arguments) -> Result<String, Error> {
    if arguments.model {
        return Ok(match arguments.format {
            Format::Text => tables::model(&model::predictions()),
            Format::Json => json(&model::predictions()),
        });
    }
    let (curve, name) = match arguments.curve {
        Curve::P256 => (batch::Curve::P256, "P-256"),
        Curve::Brainpool256 => (batch::Curve::BrainpoolP256r1, "brainpoolP256r1"),
        Curve::Secp256k1 => (batch::Curve::Secp256k1, "secp256k1"),
    };
    let grid = Series::grid(&arguments.batch, &arguments.signers, &arguments.fault_rate)?;
    let progress = ProgressBar::new(grid.len() as u64);
    progress.tick();
    let rows = batch::measure(curve, arguments.backend, &grid, || progress.inc(1));
    progress.finish_and_clear();
    Ok(match arguments.format {
        Format::Text => {
            tables::measured(name, &rows?) + "\n" + &tables::model(&model::predictions())
        }
        Format::Json => json(&rows?),
    })
}

/// A back end's name, or `auto` for none in particular.
fn backends() -> impl TypedValueParser<Value = Option<Backend>> {
    let all = || Backend::ALL.iter().copied();
    PossibleValuesParser::new(["auto"].into_iter().chain(all().map(Backend::name)))
        .map(move |name| all().find(|backend| backend.name() == name))
}
