//! A histogram of delays.

use std::time::Duration;

/// Each doubling is cut into this many buckets, so a quantile is at most an eighth too high.
const STEPS: u64 = 8;
/// Enough for any count of microseconds.
const BUCKETS: usize = 62 * STEPS as usize;

#[derive(Clone)]
pub struct Delays {
    counts: [u64; BUCKETS],
    pub count: u64,
    pub sum: Duration,
    pub longest: Duration,
}

impl Delays {
    pub fn add(&mut self, delay: Duration) {
        self.counts[bucket(delay.as_micros() as u64)] += 1;
        self.count += 1;
        self.sum += delay;
        self.longest = self.longest.max(delay);
    }

    /// A delay that this share of all stayed within.
    pub fn quantile(&self, share: f64) -> Duration {
        let wanted = (share * self.count as f64).ceil() as u64;
        let mut seen = 0;
        let last = self.counts.iter().position(|count| {
            seen += count;
            seen >= wanted
        });
        Duration::from_micros(start(last.unwrap_or(0) + 1)).min(self.longest)
    }

    /// How many were shorter than `micros`, which is a power of two.
    pub fn below(&self, micros: u64) -> u64 {
        self.counts[..bucket(micros)].iter().sum()
    }
}

impl Default for Delays {
    fn default() -> Self {
        Self {
            counts: [0; BUCKETS],
            count: 0,
            sum: Duration::ZERO,
            longest: Duration::ZERO,
        }
    }
}

fn bucket(micros: u64) -> usize {
    let shift = (micros / STEPS).checked_ilog2().unwrap_or(0);
    (u64::from(shift) * STEPS + (micros >> shift)) as usize
}

/// The fewest microseconds that fall in a bucket.
fn start(bucket: usize) -> u64 {
    let shift = (bucket as u64 / STEPS).saturating_sub(1);
    (bucket as u64 - shift * STEPS) << shift
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_never_too_low_and_at_most_an_eighth_too_high() {
        let mut delays = Delays::default();
        (1..=100_000).for_each(|micros| delays.add(Duration::from_micros(micros)));
        for share in [0.0001, 0.01, 0.5, 0.99, 1.0] {
            let ratio = delays.quantile(share).as_micros() as f64 / (share * 1e5);
            assert!((1.0..=1.125).contains(&ratio), "{share}: {ratio}");
        }
        assert_eq!((delays.below(1024), bucket(u64::MAX)), (1023, BUCKETS - 1));
    }
}
