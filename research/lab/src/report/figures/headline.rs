//! The plot that a report opens with.

use super::without_empty_series;
use crate::figure;
use crate::measure::Class;
use crate::report::study::Study;
use crate::report::svg::{Axis, Plot, Series};

/// The points that are named, while there is room.
const NAMED: [&str; 11] = [
    "1609.2",
    "hash-chain",
    "bls:bls12-381",
    "fn-dsa-512",
    "ml-dsa-44",
    "tesla",
    "tesla-mac",
    "scra-rsa",
    "scra-ntru",
    "scra-pass",
    "bls-weil",
];

pub fn headline(study: &Study) -> Plot {
    let setting = study.setting;
    let series = |(class, style): (Class, usize)| {
        let rows = || {
            study
                .rows()
                .filter(move |(_, answer)| answer.secures == class)
        };
        // A log scale has no place for 0.
        let points =
            rows().map(|(_, answer)| (answer.added_bytes(setting).max(1.0), answer.time()));
        let mut series = Series::of_times(style, class.words(), points).across();
        series.names = rows().map(|(measured, _)| measured.label()).collect();
        series
    };
    let mut named = study.chosen(&NAMED);
    named.sort_by_key(|(measured, _)| measured.built_in_name().is_some());
    without_empty_series(Plot {
        id: "bytes-and-time",
        title: "Bytes against time, and what is secured",
        caption: "Each point is a scheme, and yours have rings. Those below and to the left of the dotted lines work on this road. The time is by the \
            faster way, singly or together, and its bar is its interval.".into(),
        x: Axis::log("Time to verify a beacon (µs, log scale)"),
        y: Axis::log("Bytes added to a beacon (log scale)"),
        series: Class::ALL.into_iter().zip([0, 2, 5, 3, 6]).map(series).collect(),
        limit: study.allowed_us().map(|us| (us, format!("too slow above {} µs", figure(us)))),
        y_limit: setting.spare_bytes().map(|bytes| (bytes, format!("no room above {bytes} bytes"))),
        is_scatter: true,
 ringed: study.outsiders().map(|(measured, _)| measured.label()).collect(),
        named: named.iter().map(|(measured, _)| measured.label()).collect(),
        ..Plot::default()
    })
}
