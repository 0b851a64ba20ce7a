//! Costs against a parameter: a batch's forgeries, the shape of SCRA's table, and a file's size.

use std::io::{Seek, Write};

use roadseal_schemes::{Scheme, Storage, file};
use roadseal_scra::{Instance, Parameters, SecretKey, Shape, Signer, Verifier};
use serde::{Deserialize, Serialize};

use super::timing::Samples;
use super::{Depth, Error, payload, require};
use crate::batch::{self, Curve, Series};
use crate::estimate::keep;
use crate::{Estimate, Intervals};

/// The papers' sizes, and three small ones that show the fixed cost.
const FILE_BYTES: [usize; 8] = [
    1_000, 10_000, 100_000, 535_000, 1_020_000, 6_010_000, 9_470_000, 25_500_000,
];

/// A batch of 256 ECDSA* signatures on P-256. Times are for each signature.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchCost {
    /// How many keys they are under. None has a table.
    pub signers: usize,
    /// The share of them that is forged.
    pub fault_rate: f64,
    /// Each by itself.
    pub single_us: f64,
    /// By the batch equation, with the search for its faults.
    pub batch_us: f64,
    /// The share of faults at which the two are as fast.
    pub break_even: Option<f64>,
    /// The interval of each time.
    #[serde(default)]
    pub intervals: Intervals,
}

/// A batch of good ECDSA* signatures on P-256, under one key. Times are for each signature.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BatchSizeCost {
    /// How many signatures there are.
    pub batch: usize,
    /// Each by itself.
    pub single_us: f64,
    /// By the batch equation.
    pub batch_us: f64,
    /// By sequential aggregation, from the first arrival to the last verdict.
    pub sequential_us: f64,
    /// The part of that which comes after the last arrival.
    pub closing_us: f64,
    /// The share of faults, at random places, at which the equation stops paying.
    pub break_even: Option<f64>,
    /// The interval of each time.
    #[serde(default)]
    pub intervals: Intervals,
}

/// SCRA with one shape of table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShapeCost {
    /// The base scheme.
    pub instance: String,
    /// L.
    pub chunks: u16,
    /// b.
    pub bits: u8,
    /// To build the table.
    pub table_ms: f64,
    /// To sign.
    pub sign_us: f64,
    /// To verify, with the label hashes cached.
    pub verify_us: f64,
    /// To sign, plus one message's share of the table.
    pub total_sign_us: f64,
    /// The interval of each time.
    #[serde(default)]
    pub intervals: Intervals,
}

/// A file that the system has cached. Each time includes reading and hashing it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileCost {
    /// What signs it.
    pub scheme: String,
    /// Its size.
    pub bytes: usize,
    /// To read and hash it, and no more.
    pub hash_ms: f64,
    /// To sign it.
    pub sign_ms: f64,
    /// To verify it.
    pub verify_ms: f64,
    /// The interval of each time.
    #[serde(default)]
    pub intervals: Intervals,
}

/// Batches from one signer and from 256, with up to 60% forged.
pub fn batches() -> Result<Vec<BatchCost>, Error> {
    let rates = [0.0, 0.004, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6];
    let grid = Series::grid(&[256], &[1, 256], &rates)?;
    let cost = |row: batch::Row| BatchCost {
        signers: row.signers,
        fault_rate: row.fault_rate,
        single_us: row.single_us,
        batch_us: row.batch_us,
        break_even: row.break_even,
        intervals: row.intervals,
    };
    Ok(batch::measure(Curve::P256, None, &grid, || {})?
        .into_iter()
        .map(cost)
        .collect())
}

/// Batches of 8 to 256 from one signer, as in the paper.
pub fn batch_sizes() -> Result<Vec<BatchSizeCost>, Error> {
    let rates = [0.0, 0.016, 0.032, 0.063, 0.125, 0.25, 0.5];
    let grid = Series::grid(&[8, 16, 32, 64, 128, 256], &[1], &rates)?;
    let rows = batch::measure(Curve::P256, None, &grid, || {})?.into_iter();
    let cost = |row: batch::Row| BatchSizeCost {
        batch: row.batch,
        single_us: row.single_us,
        batch_us: row.batch_us,
        sequential_us: row.sequential_us,
        closing_us: row.closing_us,
        break_even: row.break_even,
        intervals: row.intervals,
    };
    Ok(rows.filter(|row| row.fault_rate == 0.0).map(cost).collect())
}

/// SCRA on the paper's RSA-2048 and on BGLS, in each shape but (16, 16), whose table takes minutes.
pub fn shapes(depth: Depth) -> Result<Vec<ShapeCost>, Error> {
    let instances = [("RSA-2048", Instance::Rsa2048), ("BGLS", Instance::Bgls)];
    let each = |instance| [1, 2, 4, 8].map(|bits| shape(instance, bits, depth));
    instances.into_iter().flat_map(each).collect()
}

/// Files of 1 kB to 25.5 MB.
pub fn files(scheme: &dyn Scheme) -> Result<Vec<FileCost>, Error> {
    let key = scheme.generate(Storage::Memory)?;
    let mut signer = scheme.signer(&key.secret, Storage::Memory)?;
    let mut verifier = scheme.verifier();
    let sender = verifier.add_sender(&key.public)?;
    let cost = |bytes| {
        let mut input = tempfile::tempfile()?;
        input.write_all(&vec![0x5a; bytes])?;
        let mut hash = || input.rewind().and_then(|()| file::sha256(&input));
        let [mut hashing, mut signing, mut verifying] = std::array::from_fn(|_| Samples::default());
        for _ in 0..4 {
            // The last round's arithmetic has cooled the caches.
            let mut changed = hash()?;
            hashing.time(&mut hash)?;
            let signature = signing.time(|| Ok::<_, Error>(signer.sign_digest(&hash()?)?))?;
            let mut verify = |digest| verifier.verify_digest(sender, &digest, &signature);
            require(
                verifying.time(|| hash().map(&mut verify))?,
                "a good file was refused",
            )?;
            changed[0] ^= 1;
            require(!verify(changed), "a changed file was accepted")?;
        }
        let mut cost = FileCost {
            scheme: scheme.name(),
            bytes,
            ..FileCost::default()
        };
        let millis = |samples: Samples| Estimate::from(samples.timing()) * 1e-3;
        keep!(cost.hash_ms = millis(hashing));
        keep!(cost.sign_ms = millis(signing));
        keep!(cost.verify_ms = millis(verifying));
        Ok(cost)
    };
    FILE_BYTES.into_iter().map(cost).collect()
}

fn shape((name, instance): (&str, Instance), bits: u8, depth: Depth) -> Result<ShapeCost, Error> {
    let scra = roadseal_schemes::Error::from;
    let chunks = 256 / u16::from(bits);
    let shape = Shape::new(chunks, bits).map_err(scra)?;
    let parameters = Parameters::new(instance, shape).map_err(scra)?;
    let [mut building, mut signing, mut verifying] = std::array::from_fn(|_| Samples::default());
    let (key, signer) = loop {
        let key = SecretKey::for_benchmark(parameters).map_err(scra)?;
        let signer = building.time(|| Signer::for_benchmark(&key));
        if building.count() == depth.repeats() {
            break (key, signer.map_err(scra)?);
        }
    };
    let mut signed = Vec::new();
    for message in (0..100).map(payload) {
        signed.push((
            message,
            signing.time(|| signer.sign(&message)).map_err(scra)?,
        ));
    }
    let mut verifier = Verifier::default();
    let mut accepts = |message: &[u8], signature: &[u8]| {
        verifier
            .verify(key.public_key(), message, signature)
            .is_ok()
    };
    for (message, signature) in &signed {
        // The first check caches the hashes of its labels.
        let is_valid =
            accepts(message, signature) && verifying.time(|| accepts(message, signature));
        require(is_valid, "a good signature was refused")?;
    }
    require(
        !accepts(b"changed", &signed[0].1),
        "a changed message was accepted",
    )?;
    let [table, sign] = [building, signing].map(|samples| Estimate::from(samples.timing()));
    let mut cost = ShapeCost {
        instance: name.into(),
        chunks,
        bits,
        ..ShapeCost::default()
    };
    keep!(cost.table_ms = table * 1e-3);
    keep!(cost.sign_us = sign);
    keep!(cost.verify_us = verifying.timing());
    keep!(cost.total_sign_us = sign + table * f64::from(shape.budget()).recip());
    Ok(cost)
}
