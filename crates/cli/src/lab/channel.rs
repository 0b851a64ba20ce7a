//! `roadseal lab channel`.

use roadseal_lab::channel::Traffic;
use roadseal_lab::figure;
use roadseal_lab::studies::{ChannelOptions, Reception};

use super::choice::warn;
use super::measure::columns::facts;
use super::source::{Source, supplied_note};
use super::{Failure, json};
use crate::Status;
use crate::output::{Format, print, spinner};
use crate::text::grouped;

/// Simulate one receiver among vehicles that each send ten beacons a second
///
/// The vehicles are a crowd, those of a SUMO trace, or the senders of a capture. It gives the share of
/// their packets that is verified, the delay from end to end, and the time until a stranger is first
/// verified. A list of --vehicles gives a row for each. The same seed and times give the same result.
#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    options: ChannelOptions,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let simulator = {
        let _spinner = spinner("Reading");
        arguments.options.open()?
    };
    let (scheme, cost) = arguments.source.cost()?;
    let runs = {
        let _spinner = spinner("Simulating");
        simulator.run(scheme.clone(), cost)?
    };
    warn(simulator.traffic.warnings());
    warn(warning(&runs));
    let note = supplied_note(scheme.as_deref(), &cost);
    let output = match (arguments.format, &runs[..]) {
        (Format::Text, [one]) => text(one, &simulator.traffic) + &note,
        (Format::Text, many) => table(many) + &note,
        (Format::Json, [one]) => json(one),
        (Format::Json, many) => json(&many),
    };
    Ok(print(&output, Status::Success))
}

fn warning(runs: &[Reception]) -> Option<String> {
    let Reception { cost, channel, .. } = &runs[0];
    let (bare, frame) = (figure(cost.bare_bytes()), grouped(cost.frame_bytes.into()));
    let is_crowded = runs.iter().any(|run| run.outcome.channel_load > 1.0);
    Some(if cost.bare_bytes() > cost.frame_bytes.into() {
        format!("nothing is verified: a packet has {bare} bytes, and a frame carries {frame}")
    } else if !cost.fits_a_frame() {
        let (certificate, cycle) = (figure(cost.certificate_bytes), cost.certificate_every);
        format!(
            "nothing is verified: {cycle} packets of {bare} bytes in frames of {frame} have no room for a certificate of {certificate}"
        )
    } else if is_crowded && !channel.contention {
        format!(
            "this traffic would not fit on the air of {}; --contention counts that",
            cost.radio.name()
        )
    } else {
        return None;
    })
}

fn text(run @ Reception { outcome, cost, .. }: &Reception, traffic: &Traffic) -> String {
    let [sent, received, verified] =
        [outcome.sent, outcome.received, outcome.verified].map(grouped);
    let closed_form = outcome
        .closed_form_ratio
        .map(|ratio| format!("; the closed form gives {}", percent(ratio)));
    let delay = match outcome.mean_delay_ms.zip(outcome.max_delay_ms) {
        Some((mean, most)) => format!(
            "{} ms on average, {} ms at most",
            figure(mean),
            figure(most)
        ),
        None => "-".into(),
    };
    let (airtime, load) = (
        figure(cost.mean_airtime_ms()),
        percent(outcome.channel_load),
    );
    let early = (outcome.without_certificate > 0).then(|| {
        format!(
            "; {} came before their certificate",
            grouped(outcome.without_certificate)
        )
    });
    let cut = (run.fragments.filter(|&count| count > 1))
        .map(|count| format!("; a certificate takes {count} fragments"));
    let demanded = outcome.demanded.map(|count| {
        let share = outcome.demanded_ratio.map_or("-".into(), percent);
        (
            "On demand",
            format!(
                "{share} verified, of the {} that would be acted on",
                grouped(count)
            ),
        )
    });
    let lines = [
        (
            "Verified",
            format!(
                "{} of the packets sent{}",
                percent(outcome.verified_ratio),
                closed_form.unwrap_or_default()
            ),
        ),
        ("Delay", delay),
        (
            "Packets",
            format!(
                "{sent} sent, {received} received, {verified} verified{}",
                early.unwrap_or_default()
            ),
        ),
        (
            "Air",
            format!(
                "{airtime} ms a packet, {load} of the channel{}",
                cut.unwrap_or_default()
            ),
        ),
        ("Strangers", strangers(run, traffic)),
    ];
    facts(&Vec::from_iter(
        road(run, traffic).into_iter().chain(lines).chain(demanded),
    ))
}

/// What was found in a trace or a capture.
fn road(
    Reception {
        channel, receiver, ..
    }: &Reception,
    traffic: &Traffic,
) -> Option<(&'static str, String)> {
    let heard = format!(
        "{:.1} s, with up to {} neighbours",
        channel.seconds,
        grouped(channel.vehicles.into())
    );
    let short = |coordinate: f64| (coordinate * 1e5).round() / 1e5;
    match (traffic, receiver) {
        (Traffic::Crowd, _) => None,
        (_, Some([x, y])) => Some((
            "Trace",
            format!("{heard}, heard from {},{}", short(*x), short(*y)),
        )),
        _ => Some(("Capture", heard)),
    }
}

fn strangers(
    Reception {
        outcome, channel, ..
    }: &Reception,
    traffic: &Traffic,
) -> String {
    let [all, verified] = [outcome.strangers, outcome.strangers_verified].map(grouped);
    // A road that nobody leaves has no strangers of its own to count.
    let count = match matches!(traffic, Traffic::Crowd) && channel.is_static() {
        true => "would be".into(),
        false => format!("{verified} of {all}"),
    };
    match outcome.mean_first_ms.zip(outcome.p95_first_ms) {
        Some((mean, most)) => format!(
            "{count} first verified after {} ms on average, 95% within {} ms",
            figure(mean),
            figure(most)
        ),
        None => "none is verified".into(),
    }
}

fn table(outputs: &[Reception]) -> String {
    let row = |Reception {
                   outcome, channel, ..
               }: &Reception| {
        [
            grouped(channel.vehicles.into()),
            percent(outcome.verified_ratio),
            (outcome.closed_form_ratio.or(outcome.demanded_ratio)).map_or("-".into(), percent),
            outcome.mean_delay_ms.map_or("-".into(), figure),
            outcome.max_delay_ms.map_or("-".into(), figure),
            outcome.mean_first_ms.map_or("-".into(), figure),
            percent(outcome.channel_load),
        ]
    };
    let headings = [
        "Vehicles",
        "Verified",
        if outputs[0].outcome.demanded.is_some() {
            "Of those demanded"
        } else {
            "Closed form"
        },
        "Mean delay, ms",
        "Longest, ms",
        "Stranger, ms",
        "Air used",
    ];
    super::measure::columns::table(headings, &outputs.iter().map(row).collect::<Vec<_>>())
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
