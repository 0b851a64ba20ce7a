//! How steady the machine is while it measures.
//!
//! Samples that are taken within a second agree far better than two runs do, because a shared or hot
//! processor changes its speed over seconds and minutes. So one fixed task is timed throughout the
//! run, and every interval is widened by as much as that task's time strayed. A scheme that was
//! measured in a slow spell has its intervals widened by that spell.

use std::ops::Range;
use std::time::{Instant, SystemTime};

use blst::min_sig::SecretKey;

use super::timing::Samples;
use crate::results::Run;

/// Two runs on an idle machine differ by about this much, even if each is steady.
const LEAST_DRIFT: f64 = 0.05;
/// The machine is busy if its speed drifts by more than this,
const BUSY_DRIFT: f64 = 0.25;
/// or if other programs use more than this share of its cores.
const BUSY_SHARE: f64 = 0.25;
/// The unit of the times in `/proc`, in seconds.
const JIFFY: f64 = 0.01;

pub struct Watch {
    date: SystemTime,
    started: Instant,
    /// At the start: the processor time of other programs, and the number of cores.
    others: Option<(f64, usize)>,
    /// The fixed task's times.
    probes: Vec<f64>,
}

impl Watch {
    pub fn start() -> Self {
        Self {
            date: SystemTime::now(),
            started: Instant::now(),
            others: others_time(),
            probes: Vec::new(),
        }
    }

    /// Times the fixed task, a BLS signature, which like most schemes is bound by the multiplier.
    pub fn probe(&mut self) {
        let (key, mut samples) = (SecretKey::key_gen(&[1; 32], &[]), Samples::default());
        let key = key.expect("32 bytes are enough");
        while samples.count() < 30 {
            samples.time(|| key.sign(b"probe", b"ROADSEAL_LAB", &[]));
        }
        self.probes.push(samples.timing().median);
    }

    /// How many probes there have been.
    pub fn count(&self) -> usize {
        self.probes.len()
    }

    /// The factor by which to widen the interval of a time that was taken among these probes.
    pub fn factor(&self, among: Range<usize>) -> f64 {
        factor(&self.probes, among)
    }

    /// The run so far.
    pub fn run(&self) -> Run {
        let (drift, seconds) = (drift(&self.probes), self.started.elapsed().as_secs_f64());
        let others = self.others.zip(others_time());
        let others = others
            .map(|((before, cores), (after, _))| ((after - before).max(0.0) / seconds, cores));
        let is_crowded = others.is_some_and(|(used, cores)| used > BUSY_SHARE * cores as f64);
        Run {
            date: humantime::format_rfc3339_seconds(self.date).to_string(),
            drift,
            other_cores: others.map(|(used, _)| used),
            was_busy: is_crowded || drift > BUSY_DRIFT,
        }
    }
}

fn factor(probes: &[f64], among: Range<usize>) -> f64 {
    let [_, median, _] = percentiles(probes);
    let ratios = probes[among]
        .iter()
        .map(|probe| (probe / median).max(median / probe));
    ratios.fold(1.0 + drift(probes).max(LEAST_DRIFT), f64::max)
}

/// How far the 5th or the 95th percentile is from the median, as a share.
fn drift(probes: &[f64]) -> f64 {
    let [low, median, high] = percentiles(probes);
    (high / median).max(median / low) - 1.0
}

/// The 5th, the 50th and the 95th.
fn percentiles(probes: &[f64]) -> [f64; 3] {
    let mut probes = probes.to_vec();
    probes.sort_by(f64::total_cmp);
    let (count, outside) = (probes.len(), probes.len() / 20);
    [outside, count / 2, count - 1 - outside].map(|i| probes[i])
}

/// The seconds of processor time that other programs have had since the machine started, with those
/// that its host took, and the number of cores.
fn others_time() -> Option<(f64, usize)> {
    let [system, own] = ["/proc/stat", "/proc/self/stat"].map(std::fs::read_to_string);
    let (system, own) = (system.ok()?, own.ok()?);
    let sum = |line: &str, columns: &[usize]| {
        let number = |&column| line.split_whitespace().nth(column)?.parse::<f64>().ok();
        columns.iter().map(number).sum::<Option<f64>>()
    };
    // User, nice, system, interrupts, soft interrupts and steal, less our user and system time.
    let jiffies = sum(system.lines().next()?, &[1, 2, 3, 6, 7, 8])?
        - sum(own.rsplit_once(')')?.1, &[11, 12])?;
    let cores = system
        .lines()
        .skip(1)
        .take_while(|line| line.starts_with("cpu"));
    Some((jiffies * JIFFY, cores.count()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_slow_spell_widens_only_its_own_times_and_a_long_one_all() {
        let probes = |slow| [vec![100.0; 40 - slow], vec![150.0; slow]].concat();
        assert_eq!(
            [0..2, 37..39].map(|among| factor(&probes(2), among)),
            [1.05, 1.5]
        );
        assert_eq!(factor(&probes(3), 0..2), 1.5);
    }
}
