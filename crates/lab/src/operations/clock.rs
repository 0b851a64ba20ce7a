//! Timing several operations in turns, so that a busy machine disturbs them alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The first round also warms caches and builds tables.
const LEAST_ROUNDS: usize = 3;

/// An operation, with inputs enough to average over.
pub(super) struct Work {
    pub name: &'static str,
    /// How many operations `run` does.
    count: usize,
    run: Box<dyn FnMut()>,
}

impl Work {
    /// Applies `operation` to each input.
    pub fn each<I: 'static, O>(
        name: &'static str,
        inputs: impl IntoIterator<Item = I>,
        operation: impl Fn(&I) -> O + 'static,
    ) -> Self {
        let inputs: Vec<_> = inputs.into_iter().collect();
        Self::together(name, inputs.len(), move || {
            for input in &inputs {
                black_box(operation(black_box(input)));
            }
        })
    }

    /// `run` does `count` operations.
    pub fn together(name: &'static str, count: usize, run: impl FnMut() + 'static) -> Self {
        let run = Box::new(run);
        Self { name, count, run }
    }

    fn time(&mut self) -> Cost {
        let (start, first) = (Instant::now(), cycles());
        (self.run)();
        let (last, elapsed, count) = (cycles(), start.elapsed(), self.count as f64);
        let cycles = first.zip(last).and_then(|(a, b)| b.checked_sub(a));
        Cost {
            micros: elapsed.as_secs_f64() * 1e6 / count,
            cycles: cycles.map(|cycles| cycles as f64 / count),
        }
    }
}

/// Of one operation.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub micros: f64,
    pub cycles: Option<f64>,
}

/// Runs the works in rounds until `budget` is spent, and gives the fastest run of each.
pub(super) fn race(works: &mut [Work], budget: Duration) -> Vec<Cost> {
    let start = Instant::now();
    let mut best: Vec<_> = works.iter_mut().map(Work::time).collect();
    for _ in (1..).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < budget) {
        for (work, best) in works.iter_mut().zip(&mut best) {
            let cost = work.time();
            if cost.micros < best.micros {
                *best = cost;
            }
        }
    }
    best
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn cycles() -> Option<u64> {
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    Some(unsafe { std::arch::x86_64::_rdtsc() })
}

#[cfg(not(target_arch = "x86_64"))]
fn cycles() -> Option<u64> {
    None
}
