//! What one thread can do in the library, with no socket.

use std::num::NonZero;
use std::time::Instant;

use roadseal::{Backend, Limits, Record, Trust, UnixTime, Verdict, Verifier};

use crate::Result;
use crate::traffic::{HEADERS, Road, VEHICLES, forge};

type Arrival = (UnixTime, Vec<u8>);

/// Seconds for one call with one message from a known sender, as the mean over a second of traffic.
/// It is the best of eight such seconds.
pub fn lone_message(road: &Road, backend: Backend) -> Result<f64> {
    let (mut verifier, rest) = warmed_up(road, backend)?;
    let mut best = f64::INFINITY;
    for second in rest.chunks_exact(10 * VEHICLES) {
        let started = Instant::now();
        for message in second.chunks(1) {
            expect(&verifier.verify_arrived(message), true)?;
        }
        best = best.min(started.elapsed().as_secs_f64() / second.len() as f64);
    }
    Ok(best)
}

/// Messages a second in batches, at best: of forgeries in known names, and of `self_made` ones.
pub fn capacity(road: &Road, self_made: &[Vec<u8>], backend: Backend) -> Result<[f64; 2]> {
    let (mut verifier, mut forgeries) = warmed_up(road, backend)?;
    forgeries
        .iter_mut()
        .for_each(|(_, message)| forge(message, 1));
    let now = forgeries[0].0;
    let self_made = self_made
        .iter()
        .take(forgeries.len())
        .map(|frame| (now, frame[HEADERS..].to_vec()));
    let mut rate = |messages: &[Arrival]| {
        messages
            .chunks_exact(2048)
            .try_fold(0.0, |best: f64, batch| {
                let started = Instant::now();
                expect(&verifier.verify_arrived(batch), false)?;
                Result::Ok(best.max(batch.len() as f64 / started.elapsed().as_secs_f64()))
            })
    };
    Ok([rate(&forgeries)?, rate(&Vec::from_iter(self_made))?])
}

/// A verifier that has had two seconds of traffic, and the next eight.
fn warmed_up(road: &Road, backend: Backend) -> Result<(Verifier, Vec<Arrival>)> {
    let builder = Verifier::builder()
        .backend(backend)
        .threads(NonZero::<usize>::MIN);
    let (mut verifier, mut trust) = (builder.realtime(Limits::default()).build()?, Trust::new());
    trust.add_path(road.trust())?;
    _ = verifier.set_trust(&trust);
    let frames = road.honest(10)?.into_iter();
    let mut first: Vec<_> = frames
        .map(|frame| (frame.time, frame.bytes[HEADERS..].to_vec()))
        .collect();
    let rest = first.split_off(20 * VEHICLES);
    first
        .chunks(VEHICLES)
        .try_for_each(|tick| expect(&verifier.verify_arrived(tick), true))?;
    Ok((verifier, rest))
}

fn expect(records: &[Record], accepted: bool) -> Result<()> {
    match records
        .iter()
        .find(|record| (record.verdict() == Verdict::Accepted) != accepted)
    {
        Some(record) => Err(format!("wrongly {}: {}", record.verdict(), record.detail()).into()),
        None => Ok(()),
    }
}
