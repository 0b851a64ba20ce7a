//! The plots with a row for each scheme, which are to be understood without the page around them.

use super::{dots, plain_dots, without_empty_series};
use crate::measure::{Class, SENDERS};
use crate::report::Answer;
use crate::report::overview::letter;
use crate::report::study::{Row, Study};
use crate::report::svg::{Axis, Plot};
use crate::{Cost, estimate};

/// A scheme of each kind, with its title.
const ROWS: [(&str, &str); 18] = [
    ("1609.2", "ECDSA P-256, roadseal"),
    ("1609.2-unknown", "the same, all senders new"),
    ("1609.2-library", "ECDSA P-256, aws-lc"),
    ("ecdsa:brainpool256", "ECDSA brainpool, roadseal"),
    ("ed25519", "Ed25519"),
    ("fn-dsa-512", "FN-DSA-512 (provisional)"),
    ("ml-dsa-44", "ML-DSA-44"),
    ("bls:bls12-381", "BLS on BLS12-381"),
    ("bb:bls12-381", "Boneh-Boyen on BLS12-381"),
    ("zss:bls12-381", "ZSS on BLS12-381"),
    ("bls:bls12-446", "BLS on BLS12-446"),
    ("bls-weil", "BLS by the Weil pairing"),
    ("scra-rsa", "SCRA on RSA-3072"),
    ("scra-bgls", "SCRA on BGLS"),
    ("scra-ntru", "SCRA on NTRU"),
    ("tesla", "TESLA with ECDSA"),
    ("tesla-mac", "TESLA, MAC only"),
    ("hash-chain", "Hash-chain HMAC"),
];

/// What the times leave out. A scheme has the mark of the first that holds for it.
type Caveat = (char, fn(&Answer) -> bool, &'static str);

const CAVEATS: [Caveat; 4] = [
    (
        '*',
        |it| !it.cost.fits_a_frame(),
        "Its packets exceed a radio frame, even in fragments.",
    ),
    (
        '†',
        |it| it.cost.waits_for_key,
        "Each verdict also waits 100 ms for the sender's key.",
    ),
    (
        '‡',
        |it| it.secures == Class::GroupKey,
        "One key for the group: any member can send as any other.",
    ),
    (
        '§',
        |it| it.secures == Class::Weak,
        "Too weak for use, or no security level is claimed.",
    ),
];

const TIME: &str = "Time for each message (µs, log scale)";

pub fn usual() -> [&'static str; ROWS.len()] {
    ROWS.map(|(name, _)| name)
}

pub fn verifying(study: &Study, rows: &[Row]) -> Plot {
    Plot {
        id: "verify-time",
        title: "Time to verify a message",
        caption: format!(
            "From a frame to its verdict, under a receiver's rules and the default caps on memory. A batch has one \
             message from each of {SENDERS} senders, and is drawn only where it is faster."
        ),
        x: Axis::log(TIME),
        limit: budget(study),
        ..against_the_cars(study, rows, 1e3)
    }
}

pub fn distance(study: &Study, rows: &[Row]) -> Plot {
    let road = study.setting.road;
    let (speed, messages) = (road.speed_mps, road.messages);
    let spare = road.gap_m - speed * (road.reaction_s + road.extra_delay_ms / 1e3);
    Plot {
        id: "distance",
        title: "Distance travelled while verifying",
        caption: format!(
            "At {speed} m/s, for the {messages} messages of the worst case. TESLA's wait for the key adds {:.1} m.",
            speed / 10.0
        ),
        x: Axis::log("Distance (m, log scale)"),
        limit: (spare > 0.0).then(|| (spare, format!("the cars collide above {spare:.1} m"))),
        ..against_the_cars(study, rows, speed * f64::from(messages) / 1e3)
    }
}

pub fn signing(rows: &[Row]) -> Plot {
    Plot {
        id: "sign-time",
        title: "Time to sign a message",
        caption: "SCRA's is from a table that is built already. The standard's includes the signer's check of its own signature.".into(),
        x: Axis::log(TIME),
        series: vec![dots(0, "signing", rows, |(it, _)| Some(estimate!(it.sign_us)))],
        ..frame(rows)
    }
}

pub fn strangers(study: &Study, rows: &[Row]) -> Plot {
    Plot {
        id: "first-verified",
        title: "Time until a stranger is first verified",
        caption: format!(
            "From the first beacon that a new neighbour sends in range, for those that are ever verified. Most of it is the \
             wait for a certificate, or for all its fragments. The road has {}.",
            study.setting.words()
        ),
        x: Axis::log("Time (ms, log scale)"),
        series: vec![
            plain_dots(0, "mean", rows, |(_, it)| it.headline.channel.mean_first_ms),
            plain_dots(1, "95% of strangers", rows, |(_, it)| {
                it.headline.channel.p95_first_ms
            }),
        ],
        ..frame(rows)
    }
}

pub fn machines(studies: &[Study]) -> Plot {
    let mut rows = studies[0].chosen(&usual());
    for row in studies[1..].iter().flat_map(Study::outsiders) {
        if rows
            .iter()
            .all(|(measured, _)| measured.scheme != row.0.scheme)
        {
            rows.push(row);
        }
    }
    let series = |(place, study): (usize, &Study)| {
        let machine = &study.results.machine;
        let cpu = String::from_iter(machine.cpu.chars().take(36));
        let scale = machine
            .scale
            .map_or(String::new(), |scale| format!(" × {scale}"));
        let name = format!("{}: {cpu}{scale}", letter(place));
        dots(place, &name, &rows, |(it, _)| {
            Some(study.row(&it.scheme)?.1.time())
        })
    };
    without_empty_series(Plot {
        id: "machines",
        title: "Time to verify, by machine",
        caption: "By the faster way, singly or together. Every other plot is of machine A.".into(),
        x: Axis::log(TIME),
        series: studies.iter().enumerate().map(series).collect(),
        limit: studies[0]
            .allowed_us()
            .map(|us| (us, format!("this road allows {us:.0} µs"))),
        ..frame(&rows)
    })
}

/// The time at which the cars of the worst case collide.
pub fn budget(study: &Study) -> Option<(f64, String)> {
    let micros = 1e3
        * study
            .setting
            .road
            .outcome(&Cost::given(1.0))
            .ok()?
            .safe_verify_ms?;
    Some((micros, format!("the cars collide above {micros:.0} µs")))
}

/// Each scheme's milliseconds for a message, alone and in a batch, times `scale`.
fn against_the_cars(study: &Study, rows: &[Row], scale: f64) -> Plot {
    let (road, mut plot) = (study.setting.road, frame(rows));
    let key = [
        format!("One thread verifies the beacons of {SENDERS} known senders."),
        "ECDSA is the standard (IEEE 1609.2). The rest are proposals.".into(),
        "Right of the dotted line, a braking warning is verified too late to".into(),
        format!(
            "stop a car that follows {} m behind at {:.0} km/h.",
            road.gap_m,
            3.6 * road.speed_mps
        ),
    ];
    plot.key.splice(..0, key);
    plot.series = vec![
        dots(1, "one at a time", rows, |(_, it)| {
            Some(it.cost.single() * scale)
        }),
        dots(0, "in a batch", rows, |(_, it)| {
            Some(it.cost.batched()? * scale)
        }),
    ];
    plot
}

/// The rows, with their caveats.
fn frame(rows: &[Row]) -> Plot {
    let caveat = |answer: &Answer| {
        CAVEATS
            .iter()
            .find(|(_, holds, _)| holds(answer))
            .map(|it| it.0)
    };
    let title = |(measured, answer): &Row| {
        let known = ROWS
            .iter()
            .find(|(name, _)| Some(*name) == measured.built_in_name());
        let title = known.map_or(measured.label(), |(_, title)| (*title).into());
        caveat(answer).map_or(title.clone(), |mark| format!("{title} {mark}"))
    };
    let used =
        (CAVEATS.iter()).filter(|(mark, ..)| rows.iter().any(|(_, it)| caveat(it) == Some(*mark)));
    Plot {
        y: Axis::linear("Scheme"),
        rows: rows.iter().map(|(measured, _)| measured.label()).collect(),
        row_titles: rows.iter().map(title).collect(),
        key: used
            .map(|(mark, _, words)| format!("{mark} {words}"))
            .collect(),
        ..Plot::default()
    }
}
