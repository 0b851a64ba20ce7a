//! The counting model of "Influence of Faulty Signatures in Batch Verification in VANET".
//!
//! It prices a batch by its operations, at the times that the paper measured with OpenSSL on an
//! i7-6500U, and counts the checks that recursive localisation makes. Times are in milliseconds.

use roadseal_localise::split;
use serde::Serialize;

/// The fault rates of [`Prediction::capacity`].
pub const CAPACITY_RATES: [f64; 6] = [0.0, 0.05, 0.1, 0.2, 0.4, 0.6];

const POINT_ADDITION: f64 = 0.0044;
const POINT_MULTIPLICATION: f64 = 0.7439;
/// A hash, an inversion and two products, then the two multiples and their sum.
pub const SINGLE: f64 = 0.0099 + 2.0 * POINT_MULTIPLICATION + POINT_ADDITION;
/// The same hash and field work, and two products with the coefficient.
const PREPARATION: f64 = 0.0133;
/// Adding one prepared signature to another: a point and two scalars.
const AGGREGATION: f64 = 0.0076;
const EXPIRY: f64 = 300.0;
/// The signatures that can be verified singly before they expire: 199.
const SINGLES: usize = (EXPIRY / SINGLE) as usize;

/// What the model says under one set of assumptions.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The assumptions.
    pub model: &'static str,
    /// How many times as many good signatures a batch verifies in 300 ms.
    pub gain: f64,
    /// The highest share of faults at which 199 signatures are no slower in a batch, wherever
    /// the faults fall.
    pub break_even_worst: f64,
    /// The same, on average over where they fall.
    pub break_even_mean: f64,
    /// The same, if they fall as well as they can.
    pub break_even_best: f64,
    /// The largest batch that takes 300 ms on average, at each of [`CAPACITY_RATES`].
    pub capacity: [usize; CAPACITY_RATES.len()],
}

/// What the paper's model says of a batch of one size, with its one signer and its first primes for coefficients.
#[derive(Clone, Copy, Debug)]
pub struct OfSize {
    /// To hash and invert, to multiply by the coefficients, to add up, and to check the sum.
    pub phases: [f64; 4],
    /// The highest share of faults at which the batch pays, if they fall at best, at random and at worst.
    pub break_even: [f64; 3],
}

/// The model for a batch of `count`.
pub fn of_size(count: usize) -> OfSize {
    let is_prime = |&n: &usize| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    let largest = (2..)
        .filter(is_prime)
        .nth(count - 1)
        .expect("primes do not end");
    let costs = Costs {
        weighting: 2.0 * f64::from(largest.ilog2() + 1) * POINT_ADDITION,
        check: 2.0 * POINT_MULTIPLICATION + POINT_ADDITION,
    };
    let (checks, size) = (Checks::of(count), count as f64);
    OfSize {
        phases: [
            size * PREPARATION,
            size * costs.weighting,
            (size - 1.0) * AGGREGATION,
            costs.check,
        ],
        break_even: [checks.best, checks.mean, checks.worst]
            .map(|checks| costs.break_even(&checks)),
    }
}

/// The paper's own figures, and those for coefficients that are safe and signers that are many.
///
/// The paper's coefficients are the first primes. The 199th has 11 bits, which gives its
/// break-even rates. The batch of its tenfold gain needs 15.
pub fn predictions() -> Vec<Prediction> {
    let (short, full) = (
        |bits: f64| 2.0 * bits * POINT_ADDITION,
        POINT_MULTIPLICATION,
    );
    let (one_signer, many_signers) = (2.0 * full + POINT_ADDITION, full + POINT_ADDITION);
    let models = [
        ("one signer, 11-bit coefficients", short(11.0), one_signer),
        ("one signer, 15-bit coefficients", short(15.0), one_signer),
        ("one signer, 128-bit coefficients", full / 2.0, one_signer),
        ("one signer, 256-bit coefficients", full, one_signer),
        (
            "many signers, 128-bit coefficients",
            1.5 * full + POINT_ADDITION,
            many_signers,
        ),
    ];
    let checks = Checks::of(SINGLES);
    let predict = |(model, weighting, check)| Costs { weighting, check }.predict(model, &checks);
    models.into_iter().map(predict).collect()
}

struct Costs {
    /// Multiplying one signature's points by its coefficient.
    weighting: f64,
    /// Finding one residue.
    check: f64,
}

/// How many checks a search of one batch makes, by the number of faults.
struct Checks {
    best: Vec<f64>,
    mean: Vec<f64>,
    worst: Vec<f64>,
}

impl Costs {
    fn predict(&self, model: &'static str, checks: &Checks) -> Prediction {
        let capacity = CAPACITY_RATES.map(|rate| self.capacity(rate));
        Prediction {
            model,
            gain: capacity[0] as f64 / SINGLES as f64,
            break_even_worst: self.break_even(&checks.worst),
            break_even_mean: self.break_even(&checks.mean),
            break_even_best: self.break_even(&checks.best),
            capacity,
        }
    }

    /// `checks` has an entry for each number of faults, from none to all.
    fn break_even(&self, checks: &[f64]) -> f64 {
        let count = checks.len() - 1;
        let pays = |&checks: &f64| self.batch(count, checks) <= count as f64 * SINGLE;
        checks.iter().rposition(pays).unwrap_or(0) as f64 / count as f64
    }

    /// Every check but the first is followed by a subtraction.
    fn batch(&self, count: usize, checks: f64) -> f64 {
        let count = count as f64;
        let filling = count * (PREPARATION + self.weighting) + (count - 1.0) * AGGREGATION;
        filling + checks * self.check + (checks - 1.0) * POINT_ADDITION
    }

    /// With each signature faulty at this rate, whatever the others are.
    fn capacity(&self, rate: f64) -> usize {
        let checks = |count| 1.0 + over_nodes(count, &|size| 1.0 - (1.0 - rate).powi(size as i32));
        (1..)
            .take_while(|&count| self.batch(count, checks(count)) <= EXPIRY)
            .count()
    }
}

impl Checks {
    /// One check for the whole, and one for each inner node of the search's tree with a fault.
    fn of(count: usize) -> Self {
        let mean = |faults: usize| {
            // The chance that `size` given places all miss the faults.
            let miss = |i: usize| count.saturating_sub(faults + i) as f64 / (count - i) as f64;
            over_nodes(count, &|size| 1.0 - (0..size).map(miss).product::<f64>())
        };
        let with_whole = |nodes: Vec<f64>| nodes.iter().map(|nodes| 1.0 + nodes).collect();
        Self {
            best: with_whole(extreme(count, f64::min)),
            mean: with_whole((0..=count).map(mean).collect()),
            worst: with_whole(extreme(count, f64::max)),
        }
    }
}

/// The sum of `term(size)` over the inner nodes of the tree of `count` signatures.
fn over_nodes(count: usize, term: &dyn Fn(usize) -> f64) -> f64 {
    match count {
        0 | 1 => 0.0,
        _ if count.is_power_of_two() => term(count) + 2.0 * over_nodes(count / 2, term),
        _ => term(count) + over_nodes(split(count), term) + over_nodes(count - split(count), term),
    }
}

/// The fewest or most inner nodes that each number of faults can touch.
fn extreme(count: usize, choose: fn(f64, f64) -> f64) -> Vec<f64> {
    if count == 1 {
        return vec![0.0; 2];
    }
    let [left, right] = [split(count), count - split(count)].map(|half| extreme(half, choose));
    let nodes = |faults: usize| {
        let shares = faults.saturating_sub(right.len() - 1)..=faults.min(left.len() - 1);
        let below = shares
            .map(|share| left[share] + right[faults - share])
            .reduce(choose);
        below.expect("the faults fit") + f64::from(faults > 0)
    };
    (0..=count).map(nodes).collect()
}

#[cfg(test)]
mod tests {
    use roadseal_localise::{Residue, locate};

    use super::*;

    #[test]
    fn the_papers_figures_are_reproduced() {
        let all = predictions();
        let rates = |p: &Prediction| {
            [p.break_even_worst, p.break_even_mean, p.break_even_best]
                .map(|rate| format!("{:.1}", 100.0 * rate))
        };
        assert_eq!(rates(&all[0]), ["42.2", "62.3", "92.0"]);
        assert_eq!(rates(&all[2]), ["24.1", "34.7", "72.4"]);
        assert_eq!(rates(&all[3]), ["12.1", "16.1", "48.2"]);
        assert_eq!(rates(&all[4]), ["11.6", "15.1", "46.2"]);
        let gains = [1, 2, 3, 4].map(|i| format!("{:.2}", all[i].gain));
        assert_eq!(gains, ["9.81", "3.81", "1.96", "1.32"]);
        assert_eq!(all[0].capacity, [2536, 652, 451, 316, 231, 202]);
        assert_eq!(all[4].capacity, [262, 228, 211, 192, 173, 164]);
    }

    #[test]
    fn a_batch_of_199_breaks_even_within_a_point_of_the_published_rates() {
        let rates = of_size(199).break_even;
        for (rate, published) in rates.into_iter().zip([91.0, 62.0, 42.0]) {
            assert!((100.0 * rate - published).abs() < 1.0, "{rate}");
        }
    }

    #[test]
    fn the_counts_are_those_of_the_real_search() {
        struct Faults(u32);
        impl Residue for Faults {
            fn is_identity(&self) -> bool {
                self.0 == 0
            }

            fn without(&self, part: &Self) -> Self {
                Self(self.0 - part.0)
            }
        }

        const COUNT: usize = 11;
        let mut counted = vec![Vec::new(); COUNT + 1];
        for faults in 0..1u32 << COUNT {
            let mut checks = 0.0;
            locate(COUNT, |range| {
                checks += 1.0;
                Faults(faults & ((1 << range.end) - (1 << range.start)))
            });
            counted[faults.count_ones() as usize].push(checks);
        }
        let Checks { best, mean, worst } = Checks::of(COUNT);
        for (faults, counted) in counted.iter().enumerate() {
            assert_eq!(counted.iter().copied().reduce(f64::min), Some(best[faults]));
            assert_eq!(
                counted.iter().copied().reduce(f64::max),
                Some(worst[faults])
            );
            let average = counted.iter().sum::<f64>() / counted.len() as f64;
            assert!((average - mean[faults]).abs() < 1e-9);
        }
    }
}
