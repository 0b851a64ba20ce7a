//! Pairings and the crash model.

use super::{Paper, optional, or_dash};
use crate::braking::{Ending, Road};
use crate::operations;
use crate::report::table::Table;
use crate::results::Results;
use crate::{Cost, OutOfRange, estimate};

const SCHEMES: [(&str, &str); 3] = [
    ("BLS", "bls:bls12-381"),
    ("BB", "bb:bls12-381"),
    ("ZSS", "zss:bls12-381"),
];
const PROCESSORS: [&str; 2] = ["2.10 GHz", "2.60 GHz"];
const MESSAGES: [u32; 2] = [111, 444];

/// To verify, by processor and scheme.
pub const BRAKING_TIMES_MS: [[f64; 3]; 2] = [[7.374, 6.383, 5.273], [1.498, 1.307, 1.069]];

/// The delay, and the time of the crash and B's speed then, by processor, case and scheme.
#[rustfmt::skip]
const ENDINGS: [(f64, Option<(f64, f64)>); 12] = [
    (1.64, Some((2.85, 19.0))), (1.53, Some((2.94, 17.2))), (1.41, Some((3.06, 15.0))),
    (4.10, Some((2.58, 30.0))), (3.66, Some((2.58, 30.0))), (3.17, Some((2.58, 30.0))),
    (0.99, None), (0.97, None), (0.94, None),
    (1.49, Some((2.98, 16.5))), (1.41, Some((3.06, 15.0))), (1.30, Some((3.21, 12.7))),
];

/// In a few words.
pub fn ending(ending: &Ending) -> String {
    if ending.delay_s.is_infinite() {
        "too long to send".into()
    } else if ending.crash {
        format!("crash, {:.1} m/s", ending.closing_speed_mps)
    } else {
        format!(
            "stops {:.1} m short",
            ending.position_a_m - ending.position_b_m
        )
    }
}

pub fn paper(results: &Results) -> Result<Paper, OutOfRange> {
    let story = |(delay, crash): (f64, Option<(f64, f64)>)| match crash {
        Some((time, speed)) => format!("{delay:.2} s: crash at {time:.2} s, {speed:.1} m/s"),
        None => format!("{delay:.2} s: no crash"),
    };
    let mut rows = Vec::new();
    for (i, published) in ENDINGS.into_iter().enumerate() {
        let (processor, messages, scheme) = (i / 6, MESSAGES[i / 3 % 2], i % 3);
        let run = |cost: Cost| {
            let outcome = Road {
                messages,
                ..Road::default()
            }
            .outcome(&cost)?;
            let end = outcome.ending;
            let story = story((end.delay_s, end.time_s.map(|time| (time, end.speed_b_mps))));
            Ok(story
                + if outcome.crash_is_marginal {
                    " (marginal)"
                } else {
                    ""
                })
        };
        let (name, ours) = SCHEMES[scheme];
        let measured = results.scheme(ours).map(Cost::from);
        rows.push(vec![
            format!("{name}, {messages} messages, {}", PROCESSORS[processor]),
            story(published),
            run(Cost::given(BRAKING_TIMES_MS[processor][scheme]))?,
            or_dash(measured.map(Cost::singly).map(run).transpose()?),
            or_dash(measured.map(run).transpose()?),
        ]);
    }
    let endings = [
        "Case",
        "<Published",
        "<Reproduced",
        "<From our measurement",
        "<The same, in batches",
    ];

    let time = |(i, (name, ours)): (usize, (&str, &str))| {
        let measured = results.scheme(ours);
        let [slow, fast] = BRAKING_TIMES_MS.map(|times| times[i].to_string());
        let [single, batch] = [
            measured.map(|m| estimate!(m.verify_us)),
            measured.and_then(|m| estimate!(m.road_verify_us?)),
        ];
        vec![
            name.into(),
            slow,
            fast,
            or_dash(single.map(|us| us * 1e-3)),
            or_dash(batch.map(|us| us * 1e-3)),
        ]
    };
    let times = [
        "Scheme",
        "Published, 2.10 GHz",
        "Published, 2.60 GHz",
        "Measured",
        "Measured on the road, 222 together",
    ];
    Ok(Paper {
        topic: "Pairings and braking",
        authors: "Baee, Simpson, Boyen, Foo and Pieprzyk (2021)",
        title: "On the Efficiency of Pairing-Based Authentication for Connected Vehicles: Time is Not on Our Side!",
        tables: vec![
            Table::new(
                "braking-times",
                "Milliseconds to verify on BLS12-381. The paper timed RELIC on a Core 2 Duo T6570 and a Core i7-6600U.",
                &times,
                SCHEMES.into_iter().enumerate().map(time).collect(),
            ),
            cycles(results),
            Table::new(
                "braking-bn-256",
                "How many times as fast BN-256 verifies as BLS12-381.",
                &["Scheme", "Published", "Measured", "Measured on the road"],
                SCHEMES.map(|it| bn_256(results, it)).into(),
            ),
            Table::new(
                "braking-crashes",
                "B's delay, and when and at what speed it hits A. The reproduction is our model at the published times.",
                &endings,
                rows,
            ),
        ],
        plots: &[
            "cost-by-curve",
            "signing-by-curve",
            "pairings-distance",
            "pairings-distance-published",
            "distance",
            "paths",
        ],
        differences: &[
            "The paper cuts the delay and its results to two decimals, and we cut nothing. That moves a speed by up to 0.3 m/s, and no verdict.",
            "Its cars never stop, so A would roll backwards after 3.33 s. Ours stay at rest, which matters for delays of 1 to 1.225 s.",
            "It counts one period of beacons. Keeping up with 222 of them in 100 ms takes 0.45 ms each, which none of its rows meets, so even those without a crash have a growing queue.",
            "Our BLS12-381 runs on blst. The other curves run on general Rust code, which can take more cycles than RELIC did.",
            "We do not reproduce its remark that BN-256 is about 4 times as fast as BLS12-381. It gives no times for that curve. Ours sets general Rust code on BN-256 against blst's assembly, so the ratio says more of the libraries than of the curves.",
            "The paper verifies one signature at a time. A batch shares the final exponentiation, but on the road no two of its messages share a key, so each keeps a pairing of its own.",
            "Its BB and ZSS times appear to be of RELIC's variants, and not of the schemes that it describes: compare its BB with our ZSS. Our times include decoding and the subgroup check, which it does not list.",
        ],
    })
}

fn bn_256(results: &Results, (name, ours): (&str, &str)) -> Vec<String> {
    let both = (results.scheme(ours)).zip(results.scheme(&ours.replace("bls12-381", "bn-256")));
    vec![
        name.into(),
        "about 4".into(),
        optional(both.map(|(usual, bn)| usual.verify_us / bn.verify_us)),
        optional(both.and_then(|(usual, bn)| Some(usual.road_verify_us? / bn.road_verify_us?))),
    ]
}

/// A row for each operation that the paper timed, and a column for each of its curves that was measured.
fn cycles(results: &Results) -> Table {
    let published = |curve| {
        results
            .operations_on(curve)
            .iter()
            .filter(|it| it.published_mcycles.is_some())
    };
    let mut curves = operations::curves();
    curves.retain(|curve| published(curve).next().is_some());
    let row = |first: &operations::Operation| {
        let cell = |curve: &&'static str| {
            let operation = published(curve).find(|it| it.name == first.name)?;
            let [slow, fast] = operation.published_mcycles?;
            Some(format!(
                "{slow} / {fast} / {}",
                optional(operation.cycles.map(|cycles| cycles / 1e6))
            ))
        };
        std::iter::once(first.name.clone())
            .chain(curves.iter().map(|it| or_dash(cell(it))))
            .collect()
    };
    let rows = curves
        .iter()
        .take(1)
        .flat_map(|curve| published(curve))
        .map(row)
        .collect();
    let lead = "Millions of cycles: published at 2.10 GHz, published at 2.60 GHz, and measured. Ours are ticks of the \
        time-stamp counter in the fastest run, and no scale changes them.";
    Table::new(
        "braking-operations",
        lead,
        &[&["Operation"], &curves[..]].concat(),
        rows,
    )
}
