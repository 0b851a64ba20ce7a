//! Measuring any signature scheme, through the one interface.

use roadseal_schemes::{BaseSigner, Scheme, Signed, Storage, Table, Verifier};

use super::timing::{Samples, Timing};
use super::{BEACONS, Comparison, Depth, Error, Measurement, SENDERS, checks, payload, require};
use crate::estimate::keep;
use crate::{Estimate, estimate};

const REFUSED: &str = "a good signature was refused";

/// What is known of a scheme beforehand.
#[derive(Clone, Copy, Default)]
pub struct Kind {
    /// Whether one key may verify what another signed.
    pub has_group_key: bool,
    /// Whether it cannot go on the wire, so that its road is timed here, from bytes and not from frames.
    pub is_off_the_wire: bool,
}

/// Checks a scheme, and times it.
pub fn measure(scheme: &dyn Scheme, kind: Kind, depth: Depth) -> Result<Measurement, Error> {
    let table = scheme.table();
    // A table takes seconds to build, so one sender must do.
    let senders = if table.is_some() { 1 } else { SENDERS };
    let base = scheme.base()?;

    let (mut keygen, mut keys) = (Samples::default(), Vec::new());
    while keys.len() < senders.max(4) {
        keys.push(keygen.time(|| scheme.generate(Storage::Memory))?);
    }
    let (mut loading, mut signers) = (Samples::default(), Vec::new());
    let mut verifier = scheme.verifier();
    for key in &keys[..senders] {
        signers.push(loading.time(|| scheme.signer(&key.secret, Storage::Memory))?);
        verifier.add_sender(&key.public)?;
    }

    for key in &keys[senders..depth.repeats().max(senders)] {
        loading.time(|| scheme.signer(&key.secret, Storage::Memory))?;
    }

    let messages: Vec<_> = (0..BEACONS).map(payload).collect();
    let (mut sign, mut signatures) = (Samples::default(), Vec::with_capacity(BEACONS));
    for (i, message) in messages.iter().enumerate() {
        signatures.push(sign.time(|| signers[i % senders].sign(message))?);
    }
    // At once, before the speed of the processor can drift.
    let base = base.map(time_base).transpose()?;

    let beacon = |i: usize| Signed {
        sender: i % senders,
        message: &messages[i],
        signature: &signatures[i],
    };
    let beacons: Vec<_> = (0..BEACONS).map(beacon).collect();

    let other_key = (!kind.has_group_key).then(|| &*keys[1].public);
    checks::refuses_forgeries(scheme, &keys[0].public, other_key, beacons[0])?;
    let batch = time_batch(&mut *verifier, &beacons, depth.repeats())?;
    // Without a batch, this is where every signature is checked.
    let at_least = if batch.is_some() { 20 } else { BEACONS };
    let verify = time_singly(&mut *verifier, &beacons, at_least)?;
    let first_verify = time_first(scheme, &keys[0].public, beacons[0])?;

    let security = scheme.security();
    let mut measurement = Measurement {
        signature_bytes: signatures.iter().map(Vec::len).max().unwrap_or_default(),
        public_key_bytes: keys[0].public.len(),
        security_bits: security.bits,
        constant_time: security.constant_time,
        notes: security.warning.into_iter().collect(),
        ..Measurement::of(keygen.timing(), sign.timing(), verify)
    };
    keep!(measurement.first_verify_us = first_verify);
    if kind.is_off_the_wire {
        let round = time_batch(&mut *verifier, &beacons[..SENDERS], depth.rounds())?;
        measurement.set_road(round.unwrap_or(verify), verify);
    }
    if let Some(batch) = batch {
        measurement.set_batch(batch, senders);
    }
    if let Some(table) = table {
        add_table(&mut measurement, table, loading.timing(), base);
    }
    Ok(measurement)
}

fn time_batch(
    verifier: &mut dyn Verifier,
    beacons: &[Signed],
    at_least: usize,
) -> Result<Option<Timing>, Error> {
    // Not timed. A lone sender's whole batch fills the cache of its labels.
    let has_one_sender = beacons.iter().all(|beacon| beacon.sender == 0);
    let warm_up = if has_one_sender {
        beacons
    } else {
        &beacons[..3]
    };
    if verifier.verify_batch(warm_up).is_none() {
        return Ok(None);
    }
    let mut samples = Samples::default();
    while samples.wants_more(at_least) {
        let verdicts = samples.time_many(beacons.len(), || verifier.verify_batch(beacons));
        require(verdicts == Some(vec![true; beacons.len()]), REFUSED)?;
    }
    Ok(Some(samples.timing()))
}

fn time_singly(
    verifier: &mut dyn Verifier,
    beacons: &[Signed],
    at_least: usize,
) -> Result<Timing, Error> {
    let mut samples = Samples::default();
    while samples.wants_more(at_least) {
        let beacon = beacons[samples.count() % beacons.len()];
        require(samples.time(|| verifier.verify(beacon)), REFUSED)?;
    }
    Ok(samples.timing())
}

fn time_first(scheme: &dyn Scheme, public: &[u8], beacon: Signed) -> Result<Timing, Error> {
    let mut samples = Samples::default();
    while samples.count() < 8 {
        let mut verifier = scheme.verifier();
        let verdict = samples.time(|| verifier.add_sender(public).map(|_| verifier.verify(beacon)));
        require(verdict?, REFUSED)?;
    }
    Ok(samples.timing())
}

/// The plain scheme under a table.
struct Base {
    name: String,
    sign: Timing,
    verify: Timing,
}

fn time_base(mut base: Box<dyn BaseSigner>) -> Result<Base, Error> {
    let (mut sign, mut verify) = (Samples::default(), Samples::default());
    while sign.count() < 100 {
        let message = payload(sign.count());
        let signature = sign.time(|| base.sign(&message))?;
        require(verify.time(|| base.verify(&message, &signature)), REFUSED)?;
    }
    Ok(Base {
        name: base.name(),
        sign: sign.timing(),
        verify: verify.timing(),
    })
}

fn add_table(row: &mut Measurement, table: Table, build: Timing, base: Option<Base>) {
    let build = Estimate::from(build);
    let total = estimate!(row.sign_us) + build * (table.budget as f64).recip();
    keep!(row.table_ms = build * 1e-3);
    keep!(row.total_sign_us = total);
    row.notes.push(format!(
        "A table of {} entries signs {} messages. Verify and Batch are the best case, one sender \
         whose label hashes are cached. On the road few are.",
        table.entries, table.budget
    ));
    if let Some(base) = base {
        let ours = [
            ("sign", row.sign_us),
            ("sign, with the table's share", total.value),
        ];
        row.comparisons = ours
            .map(|ours| Comparison::new(ours, (&base.name, base.sign.median)))
            .into();
        keep!(row.base_sign_us = base.sign);
        keep!(row.base_verify_us = base.verify);
    }
}
