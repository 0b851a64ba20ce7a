//! The tables with a row for each scheme.

use super::papers::{or_dash, percent};
use super::study::{Row, Study};
use super::table::Table;
use crate::measure::{Measurement, SENDERS};
use crate::number::whole;
use crate::{estimate, figure};

/// All that is known of each scheme on the first machine.
pub fn schemes(study: &Study) -> Table {
    let setting = study.setting;
    let headings = [
        "Scheme",
        "<On this road",
        "Bytes added",
        "Verify together, µs",
        "Verify singly, µs",
        "Sign, µs",
        "Beacons verified",
        "Stranger first verified, ms",
        "Most vehicles, verifier / air",
        "<Worst case",
        "<What it really gives",
    ];
    let row = |(measured, answer): Row| {
        let (channel, single) = (&answer.headline.channel, answer.cost.single() * 1e3);
        vec![
            answer.verdict_cell(),
            whole(answer.added_bytes(setting)),
            or_dash(estimate!(measured.road_verify_us?)),
            estimate!(measured.road_single_us?)
                .unwrap_or(single)
                .to_string(),
            estimate!(measured.sign_us).to_string(),
            percent(channel.demanded_ratio.unwrap_or(channel.verified_ratio)),
            or_dash(channel.mean_first_ms.map(figure)),
            [answer.verifier_vehicles, answer.air_vehicles]
                .map(|it| whole(it as f64))
                .join(" / "),
            answer.braking_cell(),
            answer.security.clone(),
        ]
    };
    let road = setting.road;
    let lead = format!(
        "On this road, a scheme is in time if the air has room for its packets, one thread keeps up with them, and a car {} m \
         behind another at {} m/s stops, after each has verified its neighbours' beacons. A verdict is marginal if a time's \
         interval reaches across its limit. The worst case has {} messages to verify, and does not ask whether the air could \
         carry them. Times are from a frame to its verdict, among {SENDERS} known senders. Bytes are the mean over a second, with \
         the sender's id, the time and certificates. 1609.2-unknown has a new sender for each message, and 1609.2-library is \
         aws-lc in place of roadseal. Nothing ran a scheme that is marked as supplied.",
        road.gap_m, road.speed_mps, road.messages,
    );
    Table::new("schemes", &lead, &headings, grouped(&study.sorted(), row))
}

/// Each scheme's verdict and time on each machine.
pub fn machines(studies: &[Study]) -> Table {
    let mut headings = vec!["Scheme".to_owned()];
    for name in (0..studies.len()).map(letter) {
        headings.extend([
            format!("<On this road, {name}"),
            format!("Verify, µs, {name}"),
        ]);
    }
    let mut rows = Vec::<Row>::new();
    for row in studies.iter().flat_map(Study::sorted) {
        if rows
            .iter()
            .all(|(measured, _)| measured.scheme != row.0.scheme)
        {
            rows.push(row);
        }
    }
    rows.sort_by_cached_key(|(measured, _)| measured.family());
    let row = |(measured, _): Row| {
        let answers = studies
            .iter()
            .map(|study| study.row(&measured.scheme).map(|(_, answer)| answer));
        answers
            .flat_map(|it| {
                [
                    or_dash(it.map(|it| it.verdict_cell())),
                    or_dash(it.map(|it| it.time())),
                ]
            })
            .collect()
    };
    let lead = "The verdict on each machine, and its time for each message by the faster way, singly or together.";
    Table::new("machines", lead, &headings, grouped(&rows, row))
}

/// A machine's name in tables and plots.
pub fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

/// The rows of each family, under its title.
fn grouped(rows: &[Row], cells: impl Fn(Row) -> Vec<String>) -> Vec<Vec<String>> {
    let family = |(measured, _): &Row| Measurement::family(measured);
    let mut lines = Vec::new();
    for alike in rows.chunk_by(|a, b| family(a) == family(b)) {
        lines.push(vec![family(&alike[0]).title().into()]);
        lines.extend(
            alike
                .iter()
                .map(|&row| [vec![row.0.label()], cells(row)].concat()),
        );
    }
    lines
}
