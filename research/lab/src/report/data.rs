//! The files beside the page: each plot as SVG, each table as LaTeX, and all the figures as CSV and JSON.

use csv::{QuoteStyle, WriterBuilder};
use roadseal_report::text::push_quoted_csv;
use serde::Serialize;
use serde_json::json;

use super::page::Contents;
use super::study::Study;
use super::svg::Plot;
use super::table::Table;
use crate::results::Results;

type Files = Vec<(String, String)>;

/// As they were measured, whatever the report's scale.
pub fn of_measurements(saved: &[Results]) -> Files {
    let file = |(number, results): (u32, &Results)| match number {
        1 => ("measurements.json".into(), results.to_json()),
        _ => (format!("measurements-{number}.json"), results.to_json()),
    };
    (1..).zip(saved).map(file).collect()
}

pub fn of_answers(studies: &[Study], contents: &Contents) -> Files {
    let (study, setting) = (&studies[0], studies[0].setting);
    let other =
        |study: &Study| json!({ "machine": study.results.machine, "answers": study.answers });
    let report = json!({
        "format": "roadseal-report",
        "version": 1,
        "machine": study.results.machine,
        "road": setting.road,
        "link": setting.link,
        "channel": setting.channel,
        "recommendation": contents.advice.recommendation,
        "answers": study.answers,
        "other_machines": Vec::from_iter(studies[1..].iter().map(other)),
        "plots": Vec::from_iter(contents.plots()),
    });
    vec![
        ("report.json".into(), format!("{report:#}\n")),
        ("schemes.csv".into(), schemes(study)),
    ]
}

pub fn of_figures<'a>(
    plots: impl Iterator<Item = &'a Plot>,
    tables: impl Iterator<Item = &'a Table>,
) -> Files {
    let pair = |plot: &Plot| {
        [
            (format!("{}.svg", plot.id), plot.to_svg()),
            (format!("{}.csv", plot.id), points(plot)),
        ]
    };
    plots
        .flat_map(pair)
        .chain(tables.map(|table| (table.file_name(), table.to_latex())))
        .collect()
}

fn schemes(study: &Study) -> String {
    let header = "scheme,signature_bytes,packet_bytes,sign_us,verify_us,batch_verify_us,first_verify_us,\
        verifier_vehicles,air_vehicles,largest_density,delay_s,crash,closing_speed_mps,overloaded,security,\
        road_verify_us,road_single_us,longest_packet_bytes,fits_a_frame,origin,secures,verdict,crash_is_marginal,\
        overload_is_marginal,verify_low_us,verify_high_us,verified_ratio,mean_first_ms";
    let optional =
        |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    let rows = study.rows().map(|(measured, answer)| {
        let ending = answer.braking.ending;
        [
            text(&measured.scheme),
            measured.signature_bytes.to_string(),
            answer.cost.packet_bytes.to_string(),
            measured.sign_us.to_string(),
            measured.verify_us.to_string(),
            optional(measured.batch_verify_us),
            optional(measured.first_verify_us),
            answer.verifier_vehicles.to_string(),
            answer.air_vehicles.to_string(),
            answer.largest_density.to_string(),
            optional(Some(ending.delay_s).filter(|delay| delay.is_finite())),
            ending.crash.to_string(),
            ending.closing_speed_mps.to_string(),
            answer.braking.overloaded.to_string(),
            text(&answer.security),
            optional(measured.road_verify_us),
            optional(measured.road_single_us),
            answer.cost.longest_packet_bytes.to_string(),
            answer.braking.fits_a_frame.to_string(),
            word(answer.origin),
            word(answer.secures),
            word(answer.verdict),
            answer.braking.crash_is_marginal.to_string(),
            answer.braking.overload_is_marginal.to_string(),
            answer.time().interval[0].to_string(),
            answer.time().interval[1].to_string(),
            answer.headline.channel.verified_ratio.to_string(),
            optional(answer.headline.channel.mean_first_ms),
        ]
    });
    table(header.split(','), rows)
}

/// The series and the two axes, then each time's interval and each point's name, in a plot that has them.
fn points(plot: &Plot) -> String {
    let has_intervals = plot
        .series
        .iter()
        .any(|series| !series.intervals.is_empty());
    let rows = plot.series.iter().flat_map(|series| {
        series.points.iter().enumerate().map(move |(i, &[x, y])| {
            let label = plot.rows.get(y as usize).map(|row| text(row));
            let mut row = vec![
                text(&series.name),
                x.to_string(),
                label.unwrap_or(y.to_string()),
            ];
            if has_intervals {
                row.extend(
                    series
                        .intervals
                        .get(i)
                        .map_or(Default::default(), |ends| ends.map(|end| end.to_string())),
                );
            }
            row.extend(series.names.get(i).map(|name| text(name)));
            row
        })
    });
    let (x, y) = (text(plot.x.label), text(plot.y.label));
    let mut header = vec!["series", &x, &y];
    header.extend(["low", "high"].into_iter().filter(|_| has_intervals));
    header.extend(plot.is_scatter.then_some("scheme"));
    table(header, rows)
}

/// An enum's variant, as JSON spells it.
fn word(variant: impl Serialize) -> String {
    json!(variant).to_string()
}

/// In these files all text is in quotes and nothing else is, so [`text`] adds the quotes.
fn table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    mut rows: impl Iterator<Item = impl IntoIterator<Item = String>>,
) -> String {
    let mut bytes = Vec::new();
    let mut csv = WriterBuilder::new()
        .quote_style(QuoteStyle::Never)
        .from_writer(&mut bytes);
    let written =
        (csv.write_record(header)).and_then(|()| rows.try_for_each(|row| csv.write_record(row)));
    written.expect("each row has a field for each column");
    drop(csv);
    String::from_utf8(bytes).expect("the fields are text")
}

/// A field that a spreadsheet takes for text, whatever a loaded file has put in it.
fn text(text: &str) -> String {
    let mut field = String::new();
    push_quoted_csv(&mut field, text);
    field
}
