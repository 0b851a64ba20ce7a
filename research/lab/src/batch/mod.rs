//! What batch verification of ECDSA* signatures costs: measured here, and by the counting
//! [`model`] of Naskar, Brunetta, Hancke, Zhang and Gidlund.

pub mod model;
mod timing;
mod workload;

pub use roadseal_ecdsa::{Backend, Curve};
use serde::Serialize;

use self::timing::Bench;
use crate::Intervals;

/// The most signatures in a batch.
pub const LARGEST_BATCH: usize = 1 << 14;
/// The fault rates that show where a batch stops paying.
const FAULT_RATES: [f64; 8] = [0.0, 0.004, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4];

/// One shape of batch, to be measured at some fault rates.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    batch: usize,
    signers: usize,
    /// In ascending order.
    fault_rates: Vec<f64>,
}

/// The times of one shape of batch at one fault rate, in microseconds for each signature.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The instructions that did the arithmetic.
    pub backend: &'static str,
    /// How many keys the signatures are under. None has a table.
    pub signers: usize,
    /// How many signatures there are.
    pub batch: usize,
    /// The share of them that was to be forged.
    pub fault_rate: f64,
    /// How many that is, to the nearest whole number.
    pub faults: usize,
    /// Each by the windowed method.
    pub single_us: f64,
    /// By one batch equation, the search for its faults included.
    pub batch_us: f64,
    /// By sequential aggregation, from the first arrival to the last verdict.
    pub sequential_us: f64,
    /// The part of that which comes after the last arrival.
    pub closing_us: f64,
    /// On secp256k1: libsecp256k1 one at a time, its keys and signatures parsed beforehand.
    pub libsecp256k1_us: Option<f64>,
    /// The share of faults at which this shape of batch is as slow as the windowed method, if the measured
    /// rates lie on both sides of it.
    pub break_even: Option<f64>,
    /// For each time, from the fastest run to the median run.
    pub intervals: Intervals,
}

/// Why batches could not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The lab has no signer for the curve.
    #[error("batches are measured on the 256-bit curves only")]
    Curve,
    /// A batch is empty or too large.
    #[error("a batch holds 1 to {LARGEST_BATCH} signatures, not {0}")]
    Batch(usize),
    /// There are no signers, or more than signatures.
    #[error("a batch of {batch} has 1 to {batch} signers, not {signers}")]
    Signers {
        /// The number of signatures.
        batch: usize,
        /// The number of signers.
        signers: usize,
    },
    /// A fault rate is not a share.
    #[error("a fault rate is between 0 and 1, not {0}")]
    FaultRate(f64),
    /// The back end does not work here.
    #[error(transparent)]
    Engine(#[from] roadseal_ecdsa::Error),
    /// A time would be that of a wrong answer.
    #[error("{0} gave a wrong verdict")]
    Verdict(&'static str),
}

impl Series {
    /// Every combination of these. An empty list stands for batches of 256, a signer for each
    /// signature, or rates from 0 to 40%. If all are empty, each is varied in turn.
    pub fn grid(batches: &[usize], signers: &[usize], rates: &[f64]) -> Result<Vec<Self>, Error> {
        if batches.is_empty() && signers.is_empty() && rates.is_empty() {
            let sizes = [4, 8, 16, 32, 64, 128, 512].map(|batch| Self::new(batch, batch, &[0.0]));
            let crowds = [64, 16, 4].map(|signers| Self::new(256, signers, &[0.0]));
            let faults = [1, 256].map(|signers| Self::new(256, signers, &FAULT_RATES));
            return sizes.into_iter().chain(crowds).chain(faults).collect();
        }
        let rates = if rates.is_empty() {
            &FAULT_RATES
        } else {
            rates
        };
        let mut grid = Vec::new();
        for &batch in if batches.is_empty() { &[256] } else { batches } {
            let each = [batch];
            for &signers in if signers.is_empty() { &each } else { signers } {
                grid.push(Self::new(batch, signers, rates)?);
            }
        }
        Ok(grid)
    }

    fn new(batch: usize, signers: usize, fault_rates: &[f64]) -> Result<Self, Error> {
        if !(1..=LARGEST_BATCH).contains(&batch) {
            return Err(Error::Batch(batch));
        }
        if !(1..=batch).contains(&signers) {
            return Err(Error::Signers { batch, signers });
        }
        if let Some(&rate) = fault_rates.iter().find(|rate| !(0.0..=1.0).contains(*rate)) {
            return Err(Error::FaultRate(rate));
        }
        let mut fault_rates = fault_rates.to_vec();
        fault_rates.sort_by(f64::total_cmp);
        fault_rates.dedup();
        Ok(Self {
            batch,
            signers,
            fault_rates,
        })
    }
}

/// Measures each series, on this back end or the fastest. `done` is called after each.
pub fn measure(
    curve: Curve,
    backend: Option<Backend>,
    grid: &[Series],
    mut done: impl FnMut(),
) -> Result<Vec<Row>, Error> {
    let (mut bench, mut all) = (Bench::new(curve, backend)?, Vec::new());
    for series in grid {
        let mut rows = bench.rows(series)?;
        let share = |row: &Row| row.faults as f64 / row.batch as f64;
        let excesses: Vec<_> = rows
            .iter()
            .map(|row| (share(row), row.batch_us - row.single_us))
            .collect();
        let rate = break_even(&excesses);
        rows.iter_mut().for_each(|row| row.break_even = rate);
        all.append(&mut rows);
        done();
    }
    Ok(all)
}

/// Where the line through these points first rises through zero.
fn break_even(excesses: &[(f64, f64)]) -> Option<f64> {
    let first_loss = excesses.iter().position(|&(_, excess)| excess > 0.0)?;
    let ((low, gain), (high, loss)) = (excesses[first_loss.checked_sub(1)?], excesses[first_loss]);
    Some(low + (high - low) * gain / (gain - loss))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn break_even_is_interpolated_and_never_guessed() {
        assert_eq!(
            break_even(&[(0.0, -9.0), (0.25, -1.0), (0.75, 3.0)]),
            Some(0.375)
        );
        assert_eq!(break_even(&[(0.0, -9.0), (0.25, -1.0)]), None);
        assert_eq!(break_even(&[(0.0, 1.0), (0.25, 2.0)]), None);
    }

    #[test]
    fn the_default_grid_has_256_strangers_and_a_single_signer() {
        let grid = Series::grid(&[], &[], &[]).unwrap();
        for signers in [1, 256] {
            assert!(grid.contains(&Series::new(256, signers, &FAULT_RATES).unwrap()));
        }
    }
}
