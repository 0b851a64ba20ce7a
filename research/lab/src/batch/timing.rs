//! Timing each way to verify a batch.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use roadseal_ecdsa::{Backend, Curve, Engine, Inline, Method, Outcome};

use super::workload::{self, Signed};
use super::{Error, Row, Series};
use crate::measure::timing::Samples;
use crate::{Estimate, Intervals};

/// A time is the mean over this many placings of the faults,
const PLACINGS: usize = 4;
/// each at its best of this many runs. Without faults, it is the best of all the runs.
const RUNS: usize = 5;

pub struct Bench {
    curve: Curve,
    engine: Engine,
    placings: ChaCha8Rng,
}

/// In microseconds: the windowed method, the equation, sequential aggregation, its closing, and libsecp256k1.
type Times = [f64; 5];

impl Bench {
    pub fn new(curve: Curve, backend: Option<Backend>) -> Result<Self, Error> {
        let mut engine = Engine::new(backend, 0)?;
        // The windowed method is at its best with the generator's wide table.
        engine.prepare(curve, &Inline);
        Ok(Self {
            curve,
            engine,
            placings: ChaCha8Rng::seed_from_u64(1609),
        })
    }

    pub fn rows(&mut self, series: &Series) -> Result<Vec<Row>, Error> {
        let &Series { batch, signers, .. } = series;
        let good = workload::sign(self.curve, batch, signers).ok_or(Error::Curve)?;
        let row = |&fault_rate: &f64| {
            let faults = (fault_rate * batch as f64).round() as usize;
            let [single_us, batch_us, sequential_us, closing_us, peer_us] = self
                .mean(&good, faults)?
                .map(|micros| micros * (batch as f64).recip());
            let mut intervals = Intervals::default();
            Ok(Row {
                backend: self.engine.backend().name(),
                signers,
                batch,
                fault_rate,
                faults,
                single_us: intervals.keep("single_us", single_us),
                batch_us: intervals.keep("batch_us", batch_us),
                sequential_us: intervals.keep("sequential_us", sequential_us),
                closing_us: intervals.keep("closing_us", closing_us),
                libsecp256k1_us: (self.curve == Curve::Secp256k1)
                    .then(|| intervals.keep("libsecp256k1_us", peer_us)),
                break_even: None,
                intervals,
            })
        };
        series.fault_rates.iter().map(row).collect()
    }

    fn mean(&mut self, good: &[Signed], faults: usize) -> Result<[Estimate; 5], Error> {
        let placings = if faults == 0 { 1 } else { PLACINGS };
        let mut mean = [Estimate::default(); 5];
        for _ in 0..placings {
            let mut valid: Vec<_> = (0..good.len()).map(|i| i >= faults).collect();
            valid.shuffle(&mut self.placings);
            let place =
                |(signed, &valid): (&Signed, _)| if valid { *signed } else { signed.forged() };
            let signatures: Vec<_> = good.iter().zip(&valid).map(place).collect();
            let runs = (0..RUNS * PLACINGS / placings).map(|_| self.run(&signatures, &valid));
            let runs: Vec<Times> = runs.collect::<Result<_, _>>()?;
            let best = |way: usize| Estimate::best_of(runs.iter().map(|times| times[way]));
            mean = std::array::from_fn(|way| mean[way] + best(way) * (placings as f64).recip());
        }
        Ok(mean)
    }

    /// Takes each way once, so that a disturbance falls on all alike.
    fn run(&mut self, signatures: &[Signed], valid: &[bool]) -> Result<Times, Error> {
        let jobs: Vec<_> = signatures.iter().map(Signed::job).collect();
        let judge =
            |outcomes: Vec<Outcome>| outcomes.iter().map(|&o| o == Outcome::Valid).collect();
        let engine = &mut self.engine;
        let single = time("the windowed method", valid, || {
            judge(engine.verify_by_vartime(Method::Windowed, &jobs))
        })?;
        let batch = time("the batch equation", valid, || {
            judge(engine.verify_by_vartime(Method::Equation, &jobs))
        })?;

        let mut aggregate = engine.aggregate(self.curve);
        let ((), filling) = timed(|| jobs.iter().for_each(|job| aggregate.push(*job)));
        let closing = time("sequential aggregation", valid, || {
            judge(aggregate.close_vartime())
        })?;

        let mut peer = 0.0;
        if self.curve == Curve::Secp256k1 {
            let checks: Vec<_> = signatures.iter().map(Signed::by_libsecp256k1).collect();
            peer = time("libsecp256k1", valid, || {
                checks.iter().map(|check| check()).collect()
            })?;
        }
        Ok([single, batch, filling + closing, closing, peer])
    }
}

/// How long a way takes to give the right verdicts.
fn time(
    way: &'static str,
    valid: &[bool],
    verify: impl FnOnce() -> Vec<bool>,
) -> Result<f64, Error> {
    let (verdicts, micros) = timed(verify);
    (verdicts == valid)
        .then_some(micros)
        .ok_or(Error::Verdict(way))
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let mut sample = Samples::default();
    (sample.time(work), sample.timing().median)
}
