//! What the page plots.

mod batches;
mod costs;
mod density;
mod files;
mod headline;
mod road;
mod schemes;
mod scra;

pub use self::headline::headline;
pub use self::schemes::machines;

use super::study::{Row, Study};
use super::svg::{Plot, Series, outsider_style};
use crate::{Estimate, OutOfRange};

/// As many as lines can tell apart.
const LINES: [&str; 6] = [
    "1609.2",
    "1609.2-library",
    "bls:bls12-381",
    "scra-rsa",
    "tesla",
    "hash-chain",
];

/// The same, but the library's packets are those of `1609.2`.
const SIZES: [&str; 6] = [
    "1609.2",
    "1609.2-unknown",
    "bls:bls12-381",
    "scra-rsa",
    "tesla",
    "hash-chain",
];

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub plots: Vec<Plot>,
    /// Those that the results cannot fill.
    pub missing: Vec<Plot>,
}

pub fn all(study: &Study) -> Result<Vec<Section>, OutOfRange> {
    let (results, rows) = (study.results, study.chosen(&schemes::usual()));
    let costs = vec![
        schemes::verifying(study, &rows),
        schemes::signing(&rows),
        costs::by_curve(study),
        costs::signing_by_curve(study),
        costs::bytes(&study.chosen(&SIZES)),
    ];
    let mut road = vec![schemes::distance(study, &rows), road::paths(study)?];
    road.extend(road::pairings(study));
    let mut channel = density::all(study, &study.chosen(&LINES))?;
    channel.push(schemes::strangers(study, &rows));
    Ok(vec![
        Section::new("cost", "Cost", costs),
        Section::new("braking", "Braking", road),
        Section::new("channel", "The channel", channel),
        Section::new("batches", "Batches", batches::all(results)),
        Section::new(
            "signing",
            "SCRA and files",
            scra::all(results).into_iter().chain(files::all(results)),
        ),
    ])
}

impl Section {
    fn new(id: &'static str, title: &'static str, plots: impl IntoIterator<Item = Plot>) -> Self {
        let plots = plots.into_iter().map(without_empty_series);
        let (plots, missing) = plots.partition(|plot| !plot.series.is_empty());
        Self {
            id,
            title,
            plots,
            missing,
        }
    }

    /// The plots that have these ids, in that order.
    pub fn of_paper(sections: Vec<Self>, ids: &[&str]) -> Self {
        let place = |plot: &Plot| ids.iter().position(|&id| id == plot.id);
        let all = sections
            .into_iter()
            .flat_map(|it| it.plots.into_iter().chain(it.missing));
        let mut plots = Vec::from_iter(all.filter(|plot| place(plot).is_some()));
        plots.sort_by_key(place);
        Self::new("figures", "Figures", plots)
    }
}

fn without_empty_series(mut plot: Plot) -> Plot {
    plot.series.retain(|series| !series.points.is_empty());
    plot
}

/// Each scheme with its style. A scheme from outside has the same in every plot.
fn styled<'a>(rows: &[Row<'a>]) -> Vec<(usize, Row<'a>)> {
    let built_in = rows
        .iter()
        .filter(|(it, _)| it.built_in_name().is_some())
        .count();
    let style = |place: usize| place.checked_sub(built_in).map_or(place, outsider_style);
    (rows.iter().enumerate())
        .map(|(place, &row)| (style(place), row))
        .collect()
}

/// A dot with its bar, in each row that has a time.
fn dots<T>(style: usize, name: &str, rows: &[T], time: impl Fn(&T) -> Option<Estimate>) -> Series {
    let points = (rows.iter().enumerate()).filter_map(|(i, row)| Some((i as f64, time(row)?)));
    Series::of_times(style, name, points).across()
}

/// A dot in each row that has a value.
fn plain_dots<T>(
    style: usize,
    name: &str,
    rows: &[T],
    value: impl Fn(&T) -> Option<f64>,
) -> Series {
    let points = (rows.iter().enumerate()).filter_map(|(i, row)| Some([value(row)?, i as f64]));
    Series::new(style, name, points)
}
