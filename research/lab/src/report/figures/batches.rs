//! ECDSA* batches against their forgeries and their size.

use crate::batch::model::{self, CAPACITY_RATES};
use crate::measure::sweeps::{BatchCost, BatchSizeCost};
use crate::report::papers::{BATCH_BREAK_EVEN, BATCH_EXPIRY_S};
use crate::report::svg::{Axis, Plot, Series};
use crate::results::Results;
use crate::{Estimate, estimate};

const INPUT: &str = "Input (signatures per second, log scale)";
const SHARE: &str = "Verified (% of input)";
const SIZE: &str = "Signatures in the batch";
/// Those at which the model is drawn.
const SIZES: [usize; 9] = [4, 8, 16, 32, 64, 100, 150, 199, 256];

pub fn all(results: &Results) -> Vec<Plot> {
    let mut plots = faults(&results.batches);
    plots.extend([published_shares(), break_even(&results.batch_sizes)]);
    plots.extend(phases(&results.batch_sizes));
    plots
}

fn faults(costs: &[BatchCost]) -> Vec<Plot> {
    let under = |signers| costs.iter().filter(move |cost| cost.signers == signers);
    let line = |style, name, signers, time: fn(&BatchCost) -> Estimate| {
        Series::of_times(
            style,
            name,
            under(signers).map(|cost| (100.0 * cost.fault_rate, time(cost))),
        )
    };
    let cost = Plot {
        id: "batch-cost",
        title: "Batch cost against fault rate",
        caption: "256 ECDSA* signatures on P-256 under keys that have no table, with the search for the forged ones. \
                  A batch pays only while its line is under that of single verification.".into(),
        x: Axis::linear("Forged (% of the batch)"),
        y: Axis::linear("Time for each signature (µs)"),
        series: vec![
            line(6, "singly", 256, |cost| estimate!(cost.single_us)),
            line(0, "batch, 256 signers", 256, |cost| estimate!(cost.batch_us)),
            line(1, "batch, one signer", 1, |cost| estimate!(cost.batch_us)),
        ],
        ..Plot::default()
    };
    let shown = under(256).filter(|cost| CAPACITY_RATES.contains(&cost.fault_rate));
    let mut capacities: Vec<_> = shown
        .map(|cost| (forged(cost.fault_rate), 1e6 / cost.batch_us))
        .collect();
    capacities.extend(
        under(256)
            .next()
            .map(|cost| ("singly".into(), 1e6 / cost.single_us)),
    );
    let share = Plot {
        id: "batch-share",
        title: "Share verified against input rate",
        caption:
            "The steady state, from the measured cost of batches of 256 signers at each fault rate."
                .into(),
        x: Axis::log(INPUT),
        y: Axis::linear(SHARE),
        series: saturation(capacities),
        ..Plot::default()
    };
    vec![cost, share]
}

fn published_shares() -> Plot {
    let rates = CAPACITY_RATES
        .into_iter()
        .zip(model::predictions()[0].capacity);
    let capacities = rates.map(|(rate, batch)| (forged(rate), batch as f64 / BATCH_EXPIRY_S));
    Plot {
        id: "batch-share-model",
        title: "Share verified in the paper's model",
        caption: "Nothing here is measured. It is our reproduction, from the published unit costs, with the paper's one \
                  signer and unsafe short coefficients.".into(),
        x: Axis::log(INPUT),
        y: Axis::linear(SHARE),
        series: saturation(capacities.collect()).into_iter().map(|series| series.published("costs")).collect(),
        ..Plot::default()
    }
}

/// The model's time in each phase, and ours.
fn phases(costs: &[BatchSizeCost]) -> [Plot; 2] {
    let names = [
        "hash and invert",
        "multiply by coefficients",
        "aggregate",
        "check the sum",
    ];
    let sizes = SIZES.map(|size| (size as f64, model::of_size(size).phases));
    let phase = |(i, name)| Series::new(i, name, sizes.map(|(size, phases)| [size, phases[i]]));
    let singly = Series::new(
        6,
        "all, singly",
        sizes.map(|(size, _)| [size, size * model::SINGLE]),
    );
    let modelled = names.into_iter().enumerate().map(phase).chain([singly]);

    let line = |style, name, time: fn(&BatchSizeCost) -> Estimate| {
        let point =
            |cost: &BatchSizeCost| (cost.batch as f64, time(cost) * (cost.batch as f64 / 1e3));
        Series::of_times(style, name, costs.iter().map(point))
    };
    let plot = |id, title, caption: &str, y, series| Plot {
        id,
        title,
        caption: caption.into(),
        x: Axis::linear(SIZE),
        y,
        series,
        ..Plot::default()
    };
    let measured = vec![
        line(1, "aggregate as they arrive", |it| {
            let (whole, closing) = (estimate!(it.sequential_us), it.closing_us);
            whole * (1.0 - closing / whole.value)
        }),
        line(3, "check after the last", |it| estimate!(it.closing_us)),
        line(0, "all, by one equation", |it| estimate!(it.batch_us)),
        line(6, "all, singly", |it| estimate!(it.single_us)),
    ];
    [
        plot(
            "batch-phases-model",
            "Time by phase in the paper's model",
            "Nothing here is measured. It counts operations at the published unit costs, for one signer and no faults.",
            Axis::log("Time for the batch (ms, log scale)"),
            modelled.map(|series| series.published("costs")).collect(),
        ),
        plot(
            "batch-phases",
            "Time by phase against batch size",
            "One signer on P-256, with 128-bit coefficients and no faults. The first two lines are the phases of sequential aggregation.",
            Axis::linear("Time for the batch (ms)"),
            measured,
        ),
    ]
}

fn break_even(costs: &[BatchSizeCost]) -> Plot {
    let sizes = SIZES.map(|size| (size as f64, model::of_size(size).break_even));
    let case = |(i, name)| {
        Series::new(i, name, sizes.map(|(size, rates)| [size, 100.0 * rates[i]])).published("costs")
    };
    let mut series = Vec::from_iter(["best", "mean", "worst"].into_iter().enumerate().map(case));
    let (size, published) = BATCH_BREAK_EVEN;
    series.push(
        Series::new(6, "the paper", published.map(|rate| [size as f64, rate])).published("rates"),
    );
    let measured = costs
        .iter()
        .filter_map(|cost| Some([cost.batch as f64, 100.0 * cost.break_even?]));
    series.push(Series::new(3, "mean, measured", measured));
    Plot {
        id: "batch-break-even",
        title: "Fault rate at which a batch stops paying",
        caption: "For one signer, by where the faults fall. The dashed lines are the paper's model, with its unsafe short \
            coefficients. A size has a measured point only if its batch pays with no faults.".into(),
        x: Axis::linear(SIZE),
        y: Axis::linear("Forged (% of the batch)"),
        series,
        ..Plot::default()
    }
}

fn forged(rate: f64) -> String {
    format!("{:.0}% forged", 100.0 * rate)
}

/// A verifier takes all that comes, up to its capacity.
fn saturation(capacities: Vec<(String, f64)>) -> Vec<Series> {
    let decades = || capacities.iter().map(|(_, capacity)| capacity.log10());
    let low = decades().fold(f64::INFINITY, f64::min).floor();
    let high = (decades().fold(low, f64::max) + 0.3).ceil();
    let line = |(style, (name, capacity)): (usize, &(String, f64))| {
        let rates = (0..=75).map(|i| 10f64.powf(low + (high - low) * f64::from(i) / 75.0));
        Series::new(
            style,
            name,
            rates.map(|rate| [rate, 100.0 * (capacity / rate).min(1.0)]),
        )
    };
    capacities.iter().enumerate().map(line).collect()
}
