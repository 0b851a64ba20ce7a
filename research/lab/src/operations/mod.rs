//! What the operations on each pairing curve and on P-256 cost, measured on the spot.
//!
//! # Panics
//!
//! A measurement panics if the system gives no random bytes, or if a signature that it has just
//! made is refused.

mod clock;
mod p256;
mod peers;
mod published;
mod table;

use std::time::Duration;

use roadseal_pairing::Curve;
use serde::{Deserialize, Serialize};

pub use published::{PUBLISHED_ON, pairing_ms as published_pairing_ms};

use crate::Intervals;

/// The name for the operations of P-256, with the hash and the MAC that go with it.
pub const P256: &str = "p256";

/// The name of the 159-bit curve of `bls-weil`.
const WEIL: &str = "weil";

/// What one operation costs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Operation {
    /// What was done.
    pub name: String,
    /// Microseconds on one thread, in the fastest run.
    pub micros: f64,
    /// The same in the median run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub median_micros: Option<f64>,
    /// Their interval, from the fastest run to the median run.
    #[serde(default)]
    pub intervals: Intervals,
    /// Cycles of the time-stamp counter, which runs at the processor's nominal frequency. `None`
    /// on processors other than x86-64.
    pub cycles: Option<f64>,
    /// Not measured here: the millions of cycles that were published for RELIC on each of
    /// [`PUBLISHED_ON`].
    pub published_mcycles: Option<[f64; 2]>,
    /// Why the published figure is not quite of the same thing.
    pub note: Option<String>,
}

/// One of our operations beside a peer, measured in turns.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// What we did.
    pub name: &'static str,
    /// Microseconds for each signature, on one thread.
    pub micros: f64,
    /// What the peer did.
    pub peer: &'static str,
    /// Its microseconds.
    pub peer_micros: f64,
    /// Our time over the peer's.
    pub ratio: f64,
}

/// The names of the eight curves, then `weil`.
pub fn curves() -> Vec<&'static str> {
    let names = Curve::ALL.iter().map(|curve| curve.name());
    names.chain([WEIL]).collect()
}

/// The operations on one of [`curves`], or on [`P256`]. It takes up to a few seconds.
pub fn measure(curve: &str) -> Option<Vec<Operation>> {
    let (curve, mut rows) = match curve {
        P256 => (None, p256::operations()),
        WEIL => (None, table::weil()),
        name => Curve::from_name(name).map(|curve| (Some(curve), table::operations(curve)))?,
    };
    let budget = Duration::from_millis(if curve.is_some() { 800 } else { 200 });
    let costs = clock::race(&mut rows, budget);
    let operations = rows.iter().zip(costs).map(|(row, cost)| {
        let published = curve.and_then(|curve| published::find(row.name, curve));
        let mut intervals = Intervals::default();
        Operation {
            name: row.name.into(),
            micros: intervals.keep("micros", cost.micros),
            median_micros: Some(cost.micros.interval[1]),
            intervals,
            cycles: cost.cycles,
            published_mcycles: published.map(|(mcycles, _)| mcycles),
            note: published.and_then(|(_, note)| note.map(Into::into)),
        }
    });
    Some(operations.collect())
}

/// BLS on BLS12-381 beside blst called directly, or on another curve beside that curve's pairing.
///
/// There is no comparison for any other name.
pub fn compare(curve: &str) -> Vec<Comparison> {
    let pairs = match Curve::from_name(curve) {
        Some(Curve::Bls12_381) => peers::blst(),
        Some(curve) => vec![peers::own_pairing(curve)],
        None => Vec::new(),
    };
    let compare = |mut pair: [clock::Work; 2]| {
        let costs = clock::race(&mut pair, Duration::from_millis(300));
        Comparison {
            name: pair[0].name,
            micros: costs[0].micros.value,
            peer: pair[1].name,
            peer_micros: costs[1].micros.value,
            ratio: costs[0].micros.value / costs[1].micros.value,
        }
    };
    pairs.into_iter().map(compare).collect()
}
