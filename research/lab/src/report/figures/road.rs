//! The two cars.

use crate::measure::BEACONS;
use crate::operations;
use crate::report::papers::{BRAKING_TIMES_MS, ending};
use crate::report::study::Study;
use crate::report::svg::{Axis, Plot, Series, outsider_style};
use crate::{Cost, OutOfRange};

/// The numbers of pairings that are drawn. The paper's two cases are among them.
const PAIRINGS: [usize; 7] = [1, 55, 111, 166, 222, 333, BEACONS];

/// Behind the fastest signature, a pairing, the paper's slower machine, and each scheme from outside.
pub fn paths(study: &Study) -> Result<Plot, OutOfRange> {
    let road = study.setting.road;
    let path = |car: usize, delay, end: f64| {
        // The last point is a marker's.
        (0..=75)
            .map(move |i| end * f64::from(i) / 75.0)
            .map(move |t| [t, road.cars(delay, t)[car].position_m])
    };
    let braking_s = road.speed_mps / road.deceleration_mps2;
    let follower = |style, name: &str, cost: Cost| {
        let outcome = road.outcome(&cost)?;
        let end = outcome.ending;
        let points = path(
            1,
            end.delay_s,
            end.time_s.unwrap_or(end.delay_s + braking_s),
        );
        let words = if outcome.crash_is_marginal {
            "marginal".into()
        } else {
            ending(&end)
        };
        Ok(Series::new(style, format!("B, {name}: {words}"), points))
    };
    let mut series = vec![Series::new(6, "A", path(0, 0.0, 1.5 * braking_s))];
    if let Some((measured, answer)) = study
        .chosen(&["1609.2"])
        .first()
        .filter(|(it, _)| it.built_in_name().is_some())
    {
        series.push(follower(0, &measured.label(), answer.cost)?);
    }
    if let Some((_, answer)) = study.row("bls:bls12-381") {
        series.push(follower(2, "bls:bls12-381 singly", answer.cost.singly())?);
    }
    for (place, (measured, answer)) in study.outsiders().enumerate() {
        series.push(follower(
            outsider_style(place),
            &measured.label(),
            answer.cost,
        )?);
    }
    series.push(follower(3, "BLS, 7.4 ms", Cost::given(BRAKING_TIMES_MS[0][0]))?.published("time"));
    Ok(Plot {
        id: "paths",
        title: "The two cars' paths",
        caption: "A brakes at time 0, and B once the warning is verified and its driver has reacted. B's line ends where \
                  it stops or meets A's. The dashed line is our model at the paper's time on a Core 2 Duo.".into(),
        x: Axis::linear("Time (s)"),
        y: Axis::linear("Position (m)"),
        series,
        ..Plot::default()
    })
}

/// At our times, and at the published ones.
pub fn pairings(study: &Study) -> [Plot; 2] {
    let speed = study.setting.road.speed_mps;
    let curves = || operations::curves().into_iter().enumerate();
    let counts = PAIRINGS.map(|count| count as f64);
    let measured = curves().filter_map(|(style, curve)| {
        let metres = study.results.price(curve, "pairing")? * (speed / 1e6);
        Some(Series::of_times(
            style,
            curve,
            counts.map(|count| (count, metres * count)),
        ))
    });
    let published = curves().filter_map(|(style, curve)| {
        let metres = operations::published_pairing_ms(curve)? * speed / 1e3;
        Some(
            Series::new(style, curve, counts.map(|count| [count, metres * count]))
                .published("time"),
        )
    });
    let plot = |id, title, whose: &str, series| Plot {
        id,
        title,
        caption: format!(
            "How far a car goes at {speed} m/s while one pairing is computed after another. {whose}"
        ),
        x: Axis::linear("Pairings"),
        y: Axis::linear("Distance (m)"),
        series,
        ..Plot::default()
    };
    [
        plot(
            "pairings-distance",
            "Distance against pairings, by curve",
            "Nothing is prepared or shared.",
            measured.collect(),
        ),
        plot(
            "pairings-distance-published",
            "The same, at the paper's times",
            "Nothing here is measured: the times are RELIC's on a Core i7-6600U.",
            published.collect(),
        ),
    ]
}
