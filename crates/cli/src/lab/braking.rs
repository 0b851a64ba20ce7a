//! `roadseal lab braking`.

use roadseal_lab::figure;
use roadseal_lab::studies::{Braking, BrakingOptions};

use super::measure::columns::facts;
use super::source::{Source, supplied_note};
use super::{Failure, json};
use crate::Status;
use crate::output::{Format, print};
use crate::text::grouped;

/// Whether a warning is verified in time to stop the car behind
///
/// Car A brakes. Car B follows at the same speed, and brakes once it has verified the messages up to
/// A's warning and its driver has reacted. A crash is a result, so the exit status is still 0.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    options: BrakingOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    arguments.options.check()?;
    let (scheme, cost) = arguments.source.cost()?;
    let braking = arguments.options.run(scheme, cost)?;
    let output = match arguments.format {
        Format::Text => text(&braking) + &supplied_note(braking.scheme.as_deref(), &cost),
        Format::Json => json(&braking),
    };
    Ok(print(&output, Status::Success))
}

fn text(
    Braking {
        outcome,
        cost,
        road,
        ..
    }: &Braking,
) -> String {
    let end = &outcome.ending;
    if !outcome.fits_a_frame {
        let (packet, frame) = (
            figure(cost.longest_packet_bytes),
            grouped(cost.frame_bytes.into()),
        );
        return format!(
            "Crash at {:.1} m/s: B is never warned. The scheme's longest packet has {packet} bytes, and frames of {frame} cannot carry it.\n",
            end.closing_speed_mps
        );
    }
    let verdict = match end.time_s {
        Some(time) => format!(
            "Crash after {time:.2} s, at {:.2} m. B hits A {:.1} m/s faster: B at {:.1} m/s, A at {:.1} m/s.",
            end.position_a_m, end.closing_speed_mps, end.speed_b_mps, end.speed_a_mps
        ),
        None => format!(
            "No crash. A stops at {:.2} m, and B at {:.2} m.",
            end.position_a_m, end.position_b_m
        ),
    };
    let manner = if cost.batch_verify_ms.is_some() {
        " in batches"
    } else {
        ""
    };
    let key = if cost.waits_for_key {
        ", with 100 ms for the key"
    } else {
        ""
    };
    let (each, distance) = (
        figure(outcome.verify_ms),
        figure(outcome.verifying_distance_m),
    );
    let safe = match outcome.safe_verify_ms {
        Some(ms) => format!("{} ms a message", figure(ms)),
        None => "none: the other delays alone cause a crash".into(),
    };
    let marginal = match outcome.crash_is_marginal {
        true => {
            "\nThis verdict is marginal: the time's interval reaches across the largest safe time."
        }
        false => "",
    };
    let state = if outcome.overload_is_marginal {
        "marginal"
    } else if outcome.overloaded {
        "cannot keep up, so the real delay is longer"
    } else {
        "keeps up"
    };
    let (beacons, sustainable) = (road.beacons, figure(outcome.sustainable_verify_ms));
    let facts = facts(&[
        (
            "Verifying",
            format!(
                "{} × {each} ms{manner}, while B goes {distance} m",
                road.messages
            ),
        ),
        ("Delay", format!("{:.3} s until B brakes{key}", end.delay_s)),
        (
            "Stopping distance",
            format!("{:.2} m", end.stopping_distance_m),
        ),
        ("Largest safe time", safe),
        (
            "Queue",
            format!("{state}: {beacons} beacons in 100 ms allow {sustainable} ms each"),
        ),
    ]);
    format!("{verdict}{marginal}\n\n{facts}")
}
