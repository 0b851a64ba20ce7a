//! Timing several operations in turns, so that a busy machine disturbs them alike.

use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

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
    pub micros: f64,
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
        let time: Duration = self.runs.iter().map(|run| run.fastest).sum();
        let cycles: Option<u64> = self.runs.iter().map(|run| run.cycles).sum();
        Cost {
            micros: time.as_secs_f64() * 1e6 / self.count as f64,
            cycles: cycles.map(|cycles| cycles as f64 / self.count as f64),
        }
    }
}

struct Run {
    call: Box<dyn Fn()>,
    fastest: Duration,
    /// Of the fastest run.
    cycles: Option<u64>,
}

impl Run {
    fn new(call: impl Fn() + 'static) -> Self {
        Self {
            call: Box::new(call),
            fastest: Duration::MAX,
            cycles: None,
        }
    }

    fn time(&mut self) {
        let (start, first) = (Instant::now(), cycles());
        (self.call)();
        let (last, elapsed) = (cycles(), start.elapsed());
        if elapsed < self.fastest {
            self.fastest = elapsed;
            self.cycles = first.zip(last).and_then(|(a, b)| b.checked_sub(a));
        }
    }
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
