//! Timing several operations in turns, so that a busy machine disturbs them alike.

use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::Estimate;
use crate::measure::timing::Samples;

/// The first round also warms caches and builds tables.
const LEAST_ROUNDS: usize = 3;

/// An operation, with inputs enough to average over.
pub(super) struct Work {
    pub name: &'static str,
    /// How many operations the runs do between them.
    count: usize,
    /// One for each input. The shorter a run, the likelier that some round leaves it undisturbed.
    runs: Vec<Run>,
}

/// Of one operation.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub micros: Estimate,
    pub cycles: Option<f64>,
}

/// Runs the works in rounds until `budget` is spent. A cost is the mean, over a work's inputs, of
/// the fastest run on each.
pub(super) fn race(works: &mut [Work], budget: Duration) -> Vec<Cost> {
    let start = Instant::now();
    for _ in (0..).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < budget) {
        let runs = works.iter_mut().flat_map(|work| &mut work.runs);
        runs.for_each(Run::time);
    }
    works.iter().map(Work::cost).collect()
}

impl Work {
    /// Applies `operation` to each input.
    pub fn each<I: 'static, O>(
        name: &'static str,
        inputs: impl IntoIterator<Item = I>,
        operation: impl Fn(&I) -> O + 'static,
    ) -> Self {
        let (operation, mut runs) = (Rc::new(operation), Vec::new());
        for input in inputs {
            let operation = Rc::clone(&operation);
            runs.push(Run::new(move || {
                drop(black_box(operation(black_box(&input))))
            }));
        }
        let count = runs.len();
        Self { name, count, runs }
    }

    /// `call` does `count` operations.
    pub fn together(name: &'static str, count: usize, call: impl Fn() + 'static) -> Self {
        let runs = vec![Run::new(call)];
        Self { name, count, runs }
    }

    fn cost(&self) -> Cost {
        let share = (self.count as f64).recip();
        let bests = self
            .runs
            .iter()
            .map(|run| Estimate::best_of(run.micros.iter().copied()));
        Cost {
            micros: bests.fold(Estimate::default(), |sum, best| sum + best * share),
            cycles: self
                .runs
                .iter()
                .map(|run| Some(run.fewest_cycles? * share))
                .sum(),
        }
    }
}

struct Run {
    call: Box<dyn Fn()>,
    micros: Vec<f64>,
    fewest_cycles: Option<f64>,
}

impl Run {
    fn new(call: impl Fn() + 'static) -> Self {
        Self {
            call: Box::new(call),
            micros: Vec::new(),
            fewest_cycles: None,
        }
    }

    fn time(&mut self) {
        let mut sample = Samples::default();
        let rate = sample.time(|| cycles_per_micro(&self.call));
        let micros = sample.timing().median;
        self.micros.push(micros);
        let cycles = rate.map(|rate| rate * micros);
        self.fewest_cycles = self
            .fewest_cycles
            .into_iter()
            .chain(cycles)
            .reduce(f64::min);
    }
}

/// The counter's rate during a call. The count itself would include any wait for the processor.
fn cycles_per_micro(call: &dyn Fn()) -> Option<f64> {
    let (start, first) = (Instant::now(), cycles());
    call();
    let count = cycles()?.checked_sub(first?)?;
    Some(count as f64 / (start.elapsed().as_secs_f64() * 1e6))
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
