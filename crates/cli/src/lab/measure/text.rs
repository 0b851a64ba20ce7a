//! The measurements as tables.

use roadseal_lab::measure::{BEACONS, Measurement, Origin, PAYLOAD_BYTES, SENDERS};
use roadseal_lab::operations::{self, Operation, P256, PUBLISHED_ON};
use roadseal_lab::results::Results;
use roadseal_lab::{Cost, Estimate, estimate};

use super::columns::{figure, table, wrapped};
use crate::text::grouped;

pub fn report(results: &Results) -> String {
    let machine = wrapped(&format!("Measured on {}.", results.machine.dated()));
    let parts = [costs, road, packets, tables, comparisons, notes];
    let sections = parts.iter().filter_map(|part| part(&results.schemes));
    let sections = sections.chain(operations(results));
    sections.fold(machine, |text, section| text + "\n" + &section)
}

fn costs(measurements: &[Measurement]) -> Option<String> {
    let row = |m: &Measurement| {
        // A cost file does not say.
        let stated = |text| {
            if m.origin == Origin::Supplied {
                "-".into()
            } else {
                text
            }
        };
        [
            m.label(),
            time(Some(estimate!(m.keygen_us)).filter(|it| it.value > 0.0)),
            time(Some(estimate!(m.sign_us))),
            time(Some(estimate!(m.verify_us))),
            time(estimate!(m.batch_verify_us?)),
            time(estimate!(m.first_verify_us?)),
            grouped(m.signature_bytes as u64),
            stated(grouped(m.public_key_bytes as u64)),
            m.security_bits.map_or("-".into(), |bits| bits.to_string()),
            stated(if m.constant_time { "yes" } else { "no" }.into()),
        ]
    };
    let legend = wrapped(&format!(
        "Microseconds on one thread, for messages of {PAYLOAD_BYTES} bytes: the median, and how far \
         its interval reaches. Batch is for each of {BEACONS} messages from {SENDERS} known senders. First \
         is a new sender's first message. Adds and Key are bytes, Bits is the security level, and CT is \
         whether signing is constant time."
    ));
    let headings = [
        "<Scheme",
        "Make a key",
        "Sign",
        "Verify",
        "Batch",
        "First",
        "Adds",
        "Key",
        "Bits",
        "CT",
    ];
    Some(legend + "\n" + &section(headings, measurements.iter().map(row))?)
}

fn road(measurements: &[Measurement]) -> Option<String> {
    let row = |m: &Measurement| {
        Some([
            m.label(),
            estimate!(m.road_verify_us?)?.to_string(),
            time(estimate!(m.road_single_us?)),
            time(estimate!(m.road_first_us?)),
            grouped(m.longest_packet_bytes() as u64),
            Cost::from(m)
                .fragments()
                .map_or("too long".into(), |count| count.max(1).to_string()),
        ])
    };
    let legend = wrapped(&format!(
        "On the road: microseconds from a frame to its verdict, when {SENDERS} known senders have one \
         beacon each. The braking and channel models use these times."
    ));
    let headings = [
        "<Scheme",
        "Together",
        "Singly",
        "A stranger",
        "Longest packet",
        "In DSRC frames",
    ];
    Some(legend + "\n" + &section(headings, measurements.iter().filter_map(row))?)
}

fn packets(measurements: &[Measurement]) -> Option<String> {
    let row = |m: &Measurement| {
        let size = |payload| m.packet_bytes.iter().find(|size| size.payload == payload);
        let [a, b, c, d, e] = [100, 200, 300, 400, 500]
            .map(|payload| optional(size(payload).map(|size| size.packet)));
        [m.label(), a, b, c, d, e, m.backend.clone()]
    };
    let legend = "Bytes in a packet by its payload, on average over a second and with the sender's id, the time\n  and certificates; and what did the arithmetic.\n\n";
    let headings = ["<Scheme", "100", "200", "300", "400", "500", "<Back end"];
    Some(legend.to_owned() + &section(headings, measurements.iter().map(row))?)
}

fn tables(measurements: &[Measurement]) -> Option<String> {
    let row = |m: &Measurement| {
        Some([
            m.label(),
            estimate!(m.table_ms?)?.to_string(),
            estimate!(m.sign_us).to_string(),
            time(estimate!(m.total_sign_us?)),
            time(estimate!(m.base_sign_us?)),
        ])
    };
    let headings = [
        "<Scheme",
        "Table, ms",
        "Sign, µs",
        "With its share of the table, µs",
        "Base scheme, µs",
    ];
    section(headings, measurements.iter().filter_map(row))
}

fn comparisons(measurements: &[Measurement]) -> Option<String> {
    let rows = measurements.iter().flat_map(|m| {
        m.comparisons.iter().map(move |c| {
            let ratio = match c.ratio {
                ..0.5 => format!("1/{}", figure(1.0 / c.ratio)),
                _ => figure(c.ratio),
            };
            [
                m.label(),
                c.name.clone(),
                figure(c.micros),
                c.peer.clone(),
                figure(c.peer_micros),
                ratio,
            ]
        })
    });
    section(["<Scheme", "<Ours", "µs", "<Peer", "µs", "Ratio"], rows)
}

/// Each note once, after the schemes that have it.
fn notes(measurements: &[Measurement]) -> Option<String> {
    let mut notes: Vec<&String> = Vec::new();
    for note in measurements.iter().flat_map(|m| &m.notes) {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    let paragraph = |note: &&String| {
        let schemes = measurements.iter().filter(|m| m.notes.contains(note));
        let names: Vec<_> = schemes.map(|m| m.scheme.as_str()).collect();
        match names.join(", ") {
            name if note.contains(&name) => wrapped(note),
            names => wrapped(&format!("{names}: {note}")),
        }
    };
    (!notes.is_empty()).then(|| notes.iter().map(paragraph).collect())
}

fn operations(results: &Results) -> Option<String> {
    let row = |operation: &Operation| {
        let published = |cpu: usize| optional(operation.published_mcycles.map(|both| both[cpu]));
        [
            operation.name.clone(),
            estimate!(operation.micros).to_string(),
            optional(operation.cycles.map(|cycles| cycles / 1e6)),
            published(0),
            published(1),
            operation.note.clone().unwrap_or_default(),
        ]
    };
    let curve = |curve| {
        let title = format!("<Operation on {curve}");
        let headings = [&title, "µs", "Mcycles", "Published A", "Published B", "<"];
        section(headings, results.operations_on(curve).iter().map(row))
    };
    // P-256's operations are there only to price a cost file.
    let is_used = |&curve: &&str| {
        results
            .schemes
            .iter()
            .any(|m| m.curve().or(m.priced_on.as_deref()) == Some(curve))
    };
    let is_priced = results.schemes.iter().any(|m| m.origin == Origin::Supplied);
    let used = operations::curves().into_iter().filter(is_used);
    let curves = Vec::from_iter(used.chain(is_priced.then_some(P256)).filter_map(curve));
    let [a, b] = PUBLISHED_ON;
    let legend = wrapped(&format!(
        "Mcycles are millions of ticks of the time-stamp counter. The published figures are millions of \
         cycles, from Baee and others (2021), and were not measured here: A is a {a}, and B a {b}."
    ));
    (!curves.is_empty()).then(|| legend + "\n" + &curves.join("\n"))
}

/// A table, unless it would be empty.
fn section<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Option<String> {
    let rows: Vec<_> = rows.collect();
    (!rows.is_empty()).then(|| table(headings, &rows))
}

fn time(estimate: Option<Estimate>) -> String {
    estimate.map_or("-".into(), |estimate| estimate.to_string())
}

fn optional(number: Option<f64>) -> String {
    number.map_or("-".into(), figure)
}
