//! Samples of one operation's time, and their summary.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Estimate;

/// How long to go on sampling, once there are enough samples.
const SAMPLING_TIME: Duration = Duration::from_millis(150);

/// A shorter sample is seldom interrupted, and asking the scheduler about it would cool the caches.
const INTERRUPTIBLE: Duration = Duration::from_micros(100);

/// In microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    pub median: f64,
    /// The interquartile range.
    pub spread: f64,
    /// The 95% confidence interval of the median, from the samples' ranks. Up to ten samples give
    /// their whole range.
    pub interval: [f64; 2],
}

impl Timing {
    /// Of some runs: the middle one, with an interval that holds all of theirs.
    pub fn across(runs: impl Iterator<Item = Self>) -> Option<Self> {
        let mut runs = Vec::from_iter(runs);
        runs.sort_by(|a, b| a.median.total_cmp(&b.median));
        let hull = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a.min(c), b.max(d)];
        let interval = runs.iter().map(|run| run.interval).reduce(hull)?;
        Some(Self {
            interval,
            ..runs[runs.len() / 2]
        })
    }
}

impl From<Timing> for Estimate {
    fn from(
        Timing {
            median, interval, ..
        }: Timing,
    ) -> Self {
        Self {
            value: median,
            interval,
        }
    }
}

#[derive(Default)]
pub struct Samples {
    micros: Vec<f64>,
    spent: Duration,
}

impl Samples {
    /// Times one operation.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.time_many(1, work)
    }

    /// Takes the mean of `count` operations as one sample.
    pub fn time_many<T>(&mut self, count: usize, work: impl FnOnce() -> T) -> T {
        let is_long = self.spent >= INTERRUPTIBLE * self.count() as u32;
        let (asked, queued_before) = (Instant::now(), is_long.then(time_queued).flatten());
        let started = Instant::now();
        let result = black_box(work());
        let mut elapsed = started.elapsed();
        if let Some(queued) = queued_before.and_then(|before| time_queued()?.checked_sub(before)) {
            // The wait may have come while asking, so it is taken from a span that covers that too.
            elapsed = elapsed.min(asked.elapsed().saturating_sub(queued));
        }
        self.spent += elapsed;
        self.micros
            .push(elapsed.as_nanos() as f64 / 1e3 / count as f64);
        result
    }

    pub fn count(&self) -> usize {
        self.micros.len()
    }

    /// Whether to take another, given the fewest that will do.
    pub fn wants_more(&self, at_least: usize) -> bool {
        self.count() < at_least || self.spent < SAMPLING_TIME
    }

    /// The mean of all the samples, as if it were one sample.
    pub fn mean(self) -> Timing {
        let micros = vec![self.micros.iter().sum::<f64>() / self.count() as f64];
        Self { micros, ..self }.timing()
    }

    /// The first tenth of the samples, rounded up, only warm the caches. Three are always kept.
    pub fn timing(mut self) -> Timing {
        let warm_up = self
            .count()
            .div_ceil(10)
            .min(self.count().saturating_sub(3));
        let kept = &mut self.micros[warm_up..];
        kept.sort_by(f64::total_cmp);
        let quantile = |share: f64| {
            let place = share * (kept.len() - 1) as f64;
            let (below, above) = (kept[place.floor() as usize], kept[place.ceil() as usize]);
            below + (above - below) * place.fract()
        };
        let count = kept.len() as f64;
        let outside = (count / 2.0 - 0.98 * count.sqrt() - 1.0).max(0.0) as usize;
        Timing {
            interval: [kept[outside], kept[kept.len() - 1 - outside]],
            median: quantile(0.5),
            spread: quantile(0.75) - quantile(0.25),
        }
    }
}

/// How long this thread has waited while others had the processor, where the system tells.
fn time_queued() -> Option<Duration> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(
        statistics.split(' ').nth(1)?.parse().ok()?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_warm_up_is_dropped_and_an_outlier_moves_nothing() {
        let summary = |micros: &[f64]| {
            let (micros, spent) = (micros.to_vec(), Duration::ZERO);
            let Timing { median, spread, .. } = Samples { micros, spent }.timing();
            (median, spread)
        };
        assert_eq!(summary(&[900.0, 4.0, 1.0, 500.0, 2.0, 3.0]), (3.0, 2.0));
        assert_eq!(summary(&[900.0, 1.0, 3.0, 2.0]), (2.0, 1.0));
        assert_eq!(summary(&[7.0]), (7.0, 0.0));
    }

    #[test]
    fn the_interval_of_a_hundred_samples_runs_from_the_40th_to_the_61st() {
        let (micros, spent) = ((-11..=100).map(f64::from).collect(), Duration::ZERO);
        assert_eq!(Samples { micros, spent }.timing().interval, [40.0, 61.0]);
    }
}
