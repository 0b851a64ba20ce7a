//! What each scheme costs, on the calling thread.
//!
//! Every signature that is timed is also verified, and a changed message must be refused. A scheme
//! that fails either check gives an error instead of a time.

mod macs;
mod signatures;
pub(crate) mod timing;

use serde::Serialize;

use crate::operations::{self, Operation};

/// Bytes in each message.
pub const PAYLOAD_BYTES: usize = 300;

/// The neighbours of a car on a crowded highway.
pub const SENDERS: usize = 222;

/// The messages that stand between a braking warning and the driver behind, at worst.
pub const BEACONS: usize = 2 * SENDERS;

/// What one scheme costs. Times are medians.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// Its name.
    pub scheme: String,
    /// What did the work.
    pub device: &'static str,
    /// To make a key, without its table.
    pub keygen_us: f64,
    /// To sign a message.
    pub sign_us: f64,
    /// From bytes to a verdict, for a known sender.
    pub verify_us: f64,
    /// The same for a sender's first message, with its key checked and prepared and nothing cached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_verify_us: Option<f64>,
    /// For each of [`BEACONS`] messages verified together, from bytes to a verdict each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_verify_us: Option<f64>,
    /// How many known senders that batch came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_senders: Option<usize>,
    /// For a scheme with a table, to sign by the scheme that fills the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sign_us: Option<f64>,
    /// To build the table, timed once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_ms: Option<f64>,
    /// To sign, plus one message's share of building the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_sign_us: Option<f64>,
    /// How far the samples were apart.
    pub spread_us: Spread,
    /// All that the scheme adds to a message.
    pub signature_bytes: usize,
    /// Zero for a scheme with a group key.
    pub public_key_bytes: usize,
    /// The cost of a forgery by an outsider, as a power of two, if a level is claimed.
    pub security_bits: Option<u16>,
    /// Whether signing is constant time.
    pub constant_time: bool,
    /// What a reader of these figures must know.
    pub notes: Vec<String>,
    /// Our times beside those of a peer.
    pub comparisons: Vec<Comparison>,
    /// The operations of its curve, on the first scheme of a run that uses the curve.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<Operation>,
}

/// The interquartile range of each time, in microseconds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Of making a key.
    pub keygen: f64,
    /// Of signing.
    pub sign: f64,
    /// Of verifying.
    pub verify: f64,
    /// Of verifying in a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_verify: Option<f64>,
}

/// One of our times beside a peer's, from the same run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// What we did.
    pub name: String,
    /// Our time.
    pub micros: f64,
    /// What the peer did.
    pub peer: String,
    /// Its time.
    pub peer_micros: f64,
    /// Ours over the peer's.
    pub ratio: f64,
}

/// Why a scheme was not measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is unknown, or could not make a key or sign.
    #[error(transparent)]
    Scheme(#[from] roadseal_schemes::Error),
    /// A protocol could not make a key or a packet.
    #[error(transparent)]
    Protocol(#[from] roadseal_mac::Error),
    /// It gave a wrong verdict, so its times would mean nothing.
    #[error("wrong verdict: {0}")]
    WrongVerdict(&'static str),
}

/// Measures schemes one after another.
#[derive(Default)]
pub struct Session {
    curves_done: Vec<&'static str>,
}

/// All that can be measured.
pub fn names() -> Vec<String> {
    let schemes = roadseal_schemes::all();
    let signatures = schemes.iter().map(|scheme| scheme.name());
    signatures
        .chain(macs::ALL.map(|(name, _)| name.into()))
        .collect()
}

/// A name as [`names`] spells it, if it is known.
pub fn canonical_name(name: &str) -> Option<String> {
    match macs::find(name) {
        Some((name, _)) => Some(name.into()),
        None => Some(roadseal_schemes::find(name).ok()?.name()),
    }
}

impl Session {
    /// Measures one scheme. It takes from a fraction of a second to half a minute.
    pub fn measure(&mut self, name: &str) -> Result<Measurement, Error> {
        let (scheme, mut measurement) = match macs::find(name) {
            Some((name, measure)) => (name.into(), measure()?),
            None => {
                let scheme = roadseal_schemes::find(name)?;
                (scheme.name(), signatures::measure(&*scheme)?)
            }
        };
        measurement.device = "cpu";
        measurement.scheme = scheme;
        if let Some(curve) = measurement.curve() {
            self.add_curve(curve, &mut measurement);
        }
        Ok(measurement)
    }

    fn add_curve(&mut self, curve: &'static str, measurement: &mut Measurement) {
        if !self.curves_done.contains(&curve) {
            self.curves_done.push(curve);
            measurement.operations = operations::measure(curve).unwrap_or_default();
        }
        // The curves' comparisons are all of BLS.
        if measurement.scheme.starts_with("bls") {
            let ours = |theirs: operations::Comparison| {
                Comparison::new(
                    (theirs.name, theirs.micros),
                    (theirs.peer, theirs.peer_micros),
                )
            };
            let comparisons = operations::compare(curve).into_iter().map(ours);
            measurement.comparisons.extend(comparisons);
        }
    }
}

impl Measurement {
    /// The pairing curve that its name ends in, if any.
    pub fn curve(&self) -> Option<&'static str> {
        let mut curves = operations::curves().into_iter();
        curves.find(|curve| self.scheme.ends_with(curve))
    }

    fn of(keygen: timing::Timing, sign: timing::Timing, verify: timing::Timing) -> Self {
        Self {
            keygen_us: keygen.median,
            sign_us: sign.median,
            verify_us: verify.median,
            spread_us: Spread {
                keygen: keygen.spread,
                sign: sign.spread,
                verify: verify.spread,
                batch_verify: None,
            },
            ..Self::default()
        }
    }
}

impl Comparison {
    fn new((name, micros): (&str, f64), (peer, peer_micros): (&str, f64)) -> Self {
        Self {
            name: name.into(),
            micros,
            peer: peer.into(),
            peer_micros,
            ratio: micros / peer_micros,
        }
    }
}

/// A different message for each number.
fn payload(number: usize) -> [u8; PAYLOAD_BYTES] {
    let bytes = (number as u64).to_be_bytes();
    std::array::from_fn(|i| bytes[i % 8] ^ i as u8)
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::WrongVerdict(otherwise))
}
