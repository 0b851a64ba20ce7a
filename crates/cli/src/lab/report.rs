//! `roadseal lab report` and `roadseal lab reproduce`.

use std::path::{Path, PathBuf};

use roadseal_lab::measure::{self, Depth, Step};
use roadseal_lab::report::{Folder, Paragraph, Publication, Report, ReportOptions};
use roadseal_lab::results::Results;

use super::choice::{Checked, Choice, scale, warn};
use super::measure::columns::wrapped;
use super::{Failure, json};
use crate::Status;
use crate::output::{Format, print, spinner};
use crate::text::printable;

/// Measure everything, run the models, and write a page of plots
///
/// It takes some minutes. DIR/index.html needs no network. Beside it are the plots as SVG, the tables
/// as LaTeX, their data as CSV and JSON, and measurements.json, which --load takes. The default road has
/// as many vehicles as fill about two thirds of the channel.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    /// The folder to write to; an earlier report there is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    choice: Choice,

    /// Multiply every time by this, for another processor; a list sets several side by side
    #[arg(long, value_name = "F,...", value_delimiter = ',', value_parser = scale)]
    scale: Vec<f64>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    road: ReportOptions,
}

/// Remake one paper's tables and figures beside the published ones
///
/// It measures only what the paper needs, and prints the tables.
#[derive(clap::Args)]
#[command(mut_arg("schemes", |it| it.help("A scheme to measure; may be repeated [default: the paper's]")))]
pub struct Reproduction {
    /// The paper
    #[arg(value_enum, ignore_case = true)]
    paper: Publication,

    /// Also write a page there, with the figures as SVG and CSV and the tables as LaTeX
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    choice: Choice,

    /// Multiply every time by this, for another processor
    #[arg(long, value_name = "F", default_value_t = 1.0, value_parser = scale)]
    scale: f64,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Arguments {
        out,
        choice,
        scale,
        format,
        road,
    } = arguments;
    let (choice, setting) = (choice.check(measure::names())?, road.open()?);
    Report::check_machines(choice.machines(), scale)?;
    let (folder, mut status) = (Folder::prepare(out)?, Status::Success);
    warn(setting.traffic.warnings());
    let is_measured = matches!(choice, Checked::ToMeasure(..));
    let machines = choice.results(
        |subjects| Step::plan(subjects, true),
        Depth::Brief,
        &mut status,
    );
    warn(machines.iter().flat_map(Results::warnings));

    let report = {
        let _spinner = spinner("Running the models");
        Report::new(&machines, scale, &setting)
    };
    if report.is_err() && is_measured {
        folder.rescue(&machines[0])?;
    }
    let report = report?;
    let page = folder.write(&report)?;
    let output = match format {
        Format::Text => text(&report, Some(&page)),
        Format::Json => json(
            &serde_json::json!({ "page": page.display().to_string(), "answers": report.answers }),
        ),
    };
    Ok(print(&output, status))
}

pub fn reproduce(arguments: &Reproduction) -> Result<Status, Failure> {
    let Reproduction {
        paper,
        out,
        choice,
        scale,
    } = arguments;
    let choice = choice.check(paper.schemes())?.alone()?;
    let (folder, mut status) = (
        out.as_deref().map(Folder::prepare).transpose()?,
        Status::Success,
    );
    let results = &choice.results(|subjects| paper.steps(subjects), Depth::Brief, &mut status)[0];
    warn(results.warnings());

    let report = Report::of_paper(*paper, results, *scale)?;
    let page = folder.map(|folder| folder.write(&report)).transpose()?;
    let hint = if page.is_none() {
        "\nFor the figures, add --out DIR.\n"
    } else {
        ""
    };
    Ok(print(&(text(&report, page.as_deref()) + hint), status))
}

fn text(report: &Report, page: Option<&Path>) -> String {
    let paragraphs = report.summary.iter().map(|paragraph| match paragraph {
        Paragraph::Prose(words) => wrapped(words),
        Paragraph::Table(lines) => lines.clone(),
    });
    let wrote = |page: &Path| {
        format!(
            "Wrote {}, with its plots and data beside it.\n",
            printable(&page.display().to_string())
        )
    };
    Vec::from_iter(paragraphs.chain(page.map(wrote))).join("\n")
}
