//! Signing and verifying against a file's size.

use crate::measure::sweeps::FileCost;
use crate::report::papers::FILE_TIMES;
use crate::report::svg::{Axis, Plot, Series, outsider_style};
use crate::results::Results;
use crate::{Estimate, estimate};

type Time = fn(&FileCost) -> Estimate;

pub fn all(results: &Results) -> [Plot; 2] {
    let caption = |task| {
        format!(
            "Reading a cached file, hashing it and {task}. Only the hashing depends on the size. The published times are from a Core i5-4200U."
        )
    };
    let size = || Axis::log("File size (MB, log scale)");
    [
        Plot {
            id: "file-signing",
            title: "File signing against file size",
            caption: caption("signing"),
            x: size(),
            y: Axis::log("Time to sign (ms, log scale)"),
            series: lines(results, |cost| estimate!(cost.sign_ms), 0),
            ..Plot::default()
        },
        Plot {
            id: "file-verifying",
            title: "File verifying against file size",
            caption: caption("verifying"),
            x: size(),
            y: Axis::log("Time to verify (ms, log scale)"),
            series: lines(results, |cost| estimate!(cost.verify_ms), 2),
            ..Plot::default()
        },
    ]
}

/// A line for each scheme. `column` is that of BLS in [`FILE_TIMES`], and ECDSA has the next.
fn lines(results: &Results, time: Time, column: usize) -> Vec<Series> {
    let line = |style, name: &str, costs: &[FileCost], time: Time| {
        Series::of_times(
            style,
            name,
            costs
                .iter()
                .map(|cost| (cost.bytes as f64 / 1e6, time(cost))),
        )
    };
    let outsiders = || {
        results
            .schemes
            .iter()
            .filter(|it| it.built_in_name().is_none())
    };
    let (mut series, mut built_in) = (Vec::new(), 0..);
    for costs in results.files.chunk_by(|a, b| a.scheme == b.scheme) {
        let name = &costs[0].scheme;
        series.push(
            match outsiders().enumerate().find(|(_, it)| it.scheme == *name) {
                Some((place, measured)) => {
                    line(outsider_style(place), &measured.label(), costs, time)
                }
                None => line(built_in.next().unwrap_or(0), name, costs, time),
            },
        );
    }
    if let Some(costs) = results.files.chunk_by(|a, b| a.scheme == b.scheme).next() {
        series.push(line(6, "hashing alone", costs, |cost| {
            estimate!(cost.hash_ms)
        }));
        for (i, name) in ["BLS", "ECDSA"].into_iter().enumerate() {
            let points = FILE_TIMES.map(|(megabytes, times)| [megabytes, times[column + i]]);
            series.push(Series::new(3 + i, name, points).published("times"));
        }
    }
    series
}
