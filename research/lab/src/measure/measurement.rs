//! What is known of a scheme once it is measured. These fields are also its saved form.

use serde::{Deserialize, Serialize};

use super::timing::Timing;
use super::{Class, Error, PAYLOAD_BYTES};
use crate::Intervals;
use crate::estimate::keep;
use crate::operations::{self, Operation};

/// What one scheme costs. Times are medians.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// Its name.
    pub scheme: String,
    /// Where the figures come from.
    #[serde(default)]
    pub origin: Origin,
    /// For a scheme from outside, what its author says that it secures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secures: Option<Class>,
    /// For a cost file that counts a pairing curve's operations, that curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priced_on: Option<String>,
    /// What did the work.
    pub device: String,
    /// The processor.
    pub cpu: String,
    /// Our kernel's back end, or the library that did the arithmetic.
    pub backend: String,
    /// To make a key, without its table.
    pub keygen_us: f64,
    /// To sign a message.
    pub sign_us: f64,
    /// From bytes to a verdict, for a known sender.
    pub verify_us: f64,
    /// The same for a sender's first message, with its key checked and prepared and nothing cached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_verify_us: Option<f64>,
    /// For each of [`BEACONS`](super::BEACONS) messages verified together, from bytes to a verdict each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_verify_us: Option<f64>,
    /// How many known senders that batch came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_senders: Option<usize>,
    /// For each message when [`SENDERS`](super::SENDERS) known senders have one each, from frames to
    /// verdicts, under a receiver's rules and the default caps on memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub road_verify_us: Option<f64>,
    /// The same when the receiver is handed those messages one at a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub road_single_us: Option<f64>,
    /// For a stranger's first frame by itself, with its certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub road_first_us: Option<f64>,
    /// For a scheme whose senders earn tables: as `road_verify_us`, but the mean over a stranger's next
    /// [`WARM_UP`](super::WARM_UP) messages, with the building of its table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub road_warm_up_us: Option<f64>,
    /// For a scheme with a table, to sign by the scheme that fills the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sign_us: Option<f64>,
    /// To verify by that scheme.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_verify_us: Option<f64>,
    /// To build the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_ms: Option<f64>,
    /// To sign, plus one message's share of building the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_sign_us: Option<f64>,
    /// How far the samples were apart.
    pub spread_us: Spread,
    /// The interval of each time.
    #[serde(default)]
    pub intervals: Intervals,
    /// A signature alone. For IEEE 1609.2 and the MAC protocols, all that they add to a message.
    pub signature_bytes: usize,
    /// All that is added to a message that carries its certificate, for a scheme that has those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certified_bytes: Option<usize>,
    /// A certificate is sent once in this many beacons, if that is not the standard's rate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate_every: Option<u32>,
    /// Its packets, for payloads of several sizes.
    pub packet_bytes: Vec<PacketSize>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<Operation>,
}

/// Where a scheme's figures come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// One of roadseal's schemes was measured.
    #[default]
    BuiltIn,
    /// A registered [`Proposal`](roadseal_schemes::Proposal) was measured.
    Rust,
    /// A Python class was measured, with the interpreter's time.
    Python,
    /// Someone stated them, and nothing ran the scheme.
    Supplied,
}

/// The interquartile range of each time, in microseconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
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
    /// Of verifying on the road.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub road_verify: Option<f64>,
}

/// One of our times beside a peer's, from the same run.
#[derive(Clone, Debug, Serialize, Deserialize)]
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

/// The bytes of real packets, above the network layer.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PacketSize {
    /// The application's.
    pub payload: usize,
    /// With all that the scheme adds, on average over a second of beacons.
    pub packet: f64,
}

impl Measurement {
    /// Its name, unless it is a scheme from outside, whose name says nothing of its kind.
    pub fn built_in_name(&self) -> Option<&str> {
        (self.origin == Origin::BuiltIn).then_some(&self.scheme)
    }

    /// The pairing curve of a built-in scheme, if it has one.
    pub fn curve(&self) -> Option<&'static str> {
        let name = self.built_in_name()?;
        (operations::curves().into_iter()).find(|curve| name.ends_with(curve))
    }

    /// The mean size of a packet with the usual payload.
    pub fn mean_packet_bytes(&self) -> f64 {
        let usual = self
            .packet_bytes
            .iter()
            .find(|size| size.payload == PAYLOAD_BYTES);
        usual.map_or((PAYLOAD_BYTES + self.signature_bytes) as f64, |size| {
            size.packet
        })
    }

    /// The size of its longest packet with the usual payload.
    pub fn longest_packet_bytes(&self) -> usize {
        PAYLOAD_BYTES + self.certified_bytes.unwrap_or(self.signature_bytes)
    }

    /// With the usual payload: the bytes of a packet with no certificate, those that the certificate
    /// adds, and the beacons in a certificate's cycle.
    pub fn packet_parts(&self) -> (f64, f64, u32) {
        let usual = if self.scheme == "1609.2-implicit" {
            5
        } else {
            10
        };
        let every = self.certificate_every.unwrap_or(usual);
        let (mean, longest) = (self.mean_packet_bytes(), self.longest_packet_bytes() as f64);
        let cycle = f64::from(every);
        if every < 2 || mean >= longest {
            // What TESLA sends beside its beacons, its announcement, stands for a certificate.
            return (longest, ((mean - longest).max(0.0) * cycle).round(), every);
        }
        let certificate = ((longest - mean) * cycle / (cycle - 1.0)).round();
        (longest - certificate, certificate, every)
    }

    /// Its name, with a warning where the name alone would mislead.
    pub fn label(&self) -> String {
        match (self.origin, &*self.scheme) {
            (Origin::Supplied, name) => format!("{name} (supplied)"),
            (Origin::Python, name) => format!("{name} (Python)"),
            (_, "2flip") => "2flip (stand-in)".into(),
            (_, name) => name.into(),
        }
    }

    /// Sets the sizes of a scheme that sends no real packet here, from what it adds to each payload.
    pub(crate) fn set_bytes(&mut self, added: usize, certificate: usize, every: u32) {
        let mean = added as f64 + certificate as f64 / f64::from(every);
        let size = |payload| PacketSize {
            payload,
            packet: payload as f64 + mean,
        };
        self.packet_bytes = crate::PAYLOAD_SIZES.map(size).into();
        self.certified_bytes = (certificate > 0).then_some(added + certificate);
        self.certificate_every = (certificate > 0).then_some(every);
    }

    pub(super) fn set_batch(&mut self, batch: Timing, senders: usize) {
        keep!(self.batch_verify_us = batch);
        self.batch_senders = Some(senders);
        self.spread_us.batch_verify = Some(batch.spread);
    }

    pub(super) fn set_road(&mut self, together: Timing, singly: Timing) {
        keep!(self.road_verify_us = together);
        keep!(self.road_single_us = singly);
        self.spread_us.road_verify = Some(together.spread);
    }

    pub(super) fn of(keygen: Timing, sign: Timing, verify: Timing) -> Self {
        let mut row = Self::default();
        keep!(row.keygen_us = keygen);
        keep!(row.sign_us = sign);
        keep!(row.verify_us = verify);
        row.spread_us = Spread {
            keygen: keygen.spread,
            sign: sign.spread,
            verify: verify.spread,
            ..Spread::default()
        };
        row
    }
}

impl Comparison {
    pub(super) fn new((name, micros): (&str, f64), (peer, peer_micros): (&str, f64)) -> Self {
        Self {
            name: name.into(),
            micros,
            peer: peer.into(),
            peer_micros,
            ratio: micros / peer_micros,
        }
    }
}

impl PacketSize {
    /// For payloads of 100 to 500 bytes. `send` makes a sender's next packet, and gives its length.
    pub(super) fn count(
        mut send: impl FnMut(&[u8]) -> Result<usize, Error>,
    ) -> Result<Vec<Self>, Error> {
        let size = |payload| {
            let lengths = (0..10).map(|beacon| send(&vec![beacon; payload]));
            let packet = lengths.sum::<Result<usize, _>>()? as f64 / 10.0;
            Ok(Self { payload, packet })
        };
        crate::PAYLOAD_SIZES.into_iter().map(size).collect()
    }
}
