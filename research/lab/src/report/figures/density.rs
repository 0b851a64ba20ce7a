//! The simulated channel.

use super::styled;
use crate::channel::{Channel, Outcome, Queue};
use crate::report::papers::SOFTWARE_1609;
use crate::report::study::{Row, Study};
use crate::report::svg::{Axis, Plot, Series, outsider_style};
use crate::{Cost, OutOfRange};

const VEHICLES: [u32; 13] = [1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1000, 3000, 10_000];
/// A sparse road is simulated for long, and a flood that lasted as long would take minutes.
const MOST_FORGERIES: f64 = 1e6;
const DENSITY: &str = "Vehicles in range (log scale)";
const SHARE: &str = "Verified (% of packets sent)";

/// The outcome at each of [`VEHICLES`].
type Sweep = Vec<Outcome>;

pub fn all(study: &Study, rows: &[Row]) -> Result<Vec<Plot>, OutOfRange> {
    let (setting, usual) = (study.setting, Channel::new(1));
    let sweep = |cost: &Cost, contention| {
        sweep(
            cost,
            Channel {
                contention,
                ..setting.channel
            },
        )
    };
    let own = &setting.channel;
    let is_usual = (own.queue, own.loss, own.expiry_ms, own.forged_per_second)
        == (usual.queue, None, usual.expiry_ms, 0.0);
    let model = match is_usual && own.is_static() {
        true => {
            "The papers' model: a first-in, first-out queue whose packets expire after 100 ms, 1% to 5% lost"
        }
        false => "A crowd with this report's queue, losses, forgeries and pseudonyms",
    };
    let [mut shares, mut delays, mut contended] = std::array::from_fn(|_| Vec::new());
    let share = |outcome: &Outcome| Some(100.0 * outcome.verified_ratio);
    for (style, (measured, answer)) in styled(rows) {
        let (name, cost) = (&measured.label(), answer.cost);
        let alone = sweep(&cost, false)?;
        shares.push(line(style, name, &alone, share));
        delays.push(line(style, name, &alone, |outcome| outcome.mean_delay_ms));
        contended.push(line(style, name, &sweep(&cost, true)?, share));
    }
    let (name, radio) = ("1609.2 at 28.5 ms", sweep(&SOFTWARE_1609.cost(), false)?);
    shares.push(line(6, name, &radio, share).published("time"));
    delays.push(line(6, name, &radio, |outcome| outcome.mean_delay_ms).published("time"));

    let against_density = |id, title, caption: &str, y, series| Plot {
        id,
        title,
        caption: caption.into(),
        x: Axis::log(DENSITY),
        y,
        series,
        ..Plot::default()
    };
    Ok(vec![
        against_density(
            "share-by-density",
            "Share verified against density",
            &format!(
                "{model}, and room on the air for all. Schemes that keep up lie on one line. The dashed line is our \
             model at a Cohda MK5's published time."
            ),
            Axis::linear(SHARE),
            shares,
        ),
        against_density(
            "share-with-contention",
            "Share verified when the air fills up",
            &format!(
                "Senders take turns on {}, with no collisions and no gaps, so a real channel fills sooner. For a fast \
             verifier it is the bytes that set the limit.",
                setting.link.radio.name()
            ),
            Axis::linear(SHARE),
            contended,
        ),
        against_density(
            "delay",
            "Delay against density",
            "From the start of signing to the verdict, with room on the air for all, for the packets that get one. TESLA waits for \
             its sender's next packet, and a full queue adds the expiry time.",
            Axis::log("Mean delay (ms, log scale)"),
            delays,
        ),
        flood(study)?,
    ])
}

fn sweep(cost: &Cost, channel: Channel) -> Result<Sweep, OutOfRange> {
    let run = |vehicles: u32| {
        // Some 10,000 packets, which hold the noise of the losses to a fifth of a point.
        let seconds = (1000.0 / f64::from(vehicles)).max(0.3);
        let seconds = seconds.min(MOST_FORGERIES / channel.forged_per_second);
        Channel {
            seconds,
            vehicles,
            ..channel
        }
        .simulate(cost)
    };
    VEHICLES.into_iter().map(run).collect()
}

fn line(
    style: usize,
    name: &str,
    sweep: &Sweep,
    value: impl Fn(&Outcome) -> Option<f64>,
) -> Series {
    let points = VEHICLES
        .iter()
        .zip(sweep)
        .filter_map(|(&vehicles, outcome)| Some([vehicles.into(), value(outcome)?]));
    Series::new(style, name, points)
}

/// A library's verifier, because a flood that would fill ours is more than any radio can bring.
fn flood(study: &Study) -> Result<Plot, OutOfRange> {
    let library = (study.chosen(&["1609.2-library"]).into_iter())
        .find(|(it, _)| it.built_in_name().is_some());
    let mut lines = vec![
        (1, "first in, first out".into(), library, Queue::Fifo, false),
        (
            0,
            "listen's scheduler".into(),
            library,
            Queue::Listen,
            false,
        ),
        (
            2,
            "the same, forged in the vehicles' names".into(),
            library,
            Queue::Listen,
            true,
        ),
        (
            3,
            "tesla-mac, forged in their names: worst case".into(),
            study.row("tesla-mac"),
            Queue::Fifo,
            true,
        ),
    ];
    lines.extend(study.outsiders().enumerate().map(|(place, row)| {
        (
            outsider_style(place),
            format!("{}, first in, first out", row.0.label()),
            Some(row),
            Queue::Fifo,
            false,
        )
    }));
    let mut series = Vec::new();
    for (style, name, row, queue, impersonate) in lines {
        let Some((_, answer)) = row else { continue };
        let point = |forged_per_second| {
            let channel = Channel {
                seconds: 1.0,
                forged_per_second,
                impersonate,
                queue,
                ..Channel::new(100)
            };
            Ok([
                forged_per_second,
                100.0 * channel.simulate(&answer.cost)?.verified_ratio,
            ])
        };
        let points: Result<Vec<_>, _> = [1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5]
            .into_iter()
            .map(point)
            .collect();
        series.push(Series::new(style, name, points?));
    }
    Ok(Plot {
        id: "flood",
        title: "Share verified under a flood",
        caption: format!(
            "100 vehicles, the times of {} unless another is named, and room on the air for all. The scheduler of roadseal listen serves known \
             senders first. It cannot tell a forgery in a known name from the real thing. TESLA without signatures \
             holds 16 packets in a sender's name, and its line is for a forger who always fills them first.",
            library.map_or("each scheme".into(), |(measured, _)| measured.label())
        ),
        x: Axis::log("Forged packets (per second, log scale)"),
        y: Axis::linear(SHARE),
        series,
        ..Plot::default()
    })
}
