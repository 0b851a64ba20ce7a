//! What each scheme costs, on the calling thread.
//!
//! Every signature that is timed is also verified, and forgeries must be refused. A scheme that fails
//! either check gives an error instead of a time.

mod checks;
mod kinds;
mod library;
mod macs;
mod measurement;
mod noise;
mod road;
mod session;
mod signatures;
mod standard;
pub mod sweeps;
pub(crate) mod timing;

pub use self::kinds::{Class, Family};
pub use self::measurement::{Comparison, Measurement, Origin, PacketSize, Spread};
pub use self::session::{Depth, Session, Step, Subject};

/// Bytes in each message.
pub const PAYLOAD_BYTES: usize = 300;

/// The neighbours of a car on a crowded highway.
pub const SENDERS: usize = 222;

/// The messages that stand between a braking warning and the driver behind, at worst: one from
/// each neighbour, at each of the two cars.
pub const BEACONS: usize = 2 * SENDERS;

/// A sender on one of the standard's curves has its table after this many messages beyond its first.
pub const WARM_UP: u32 = 20;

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
    /// A test PKI, a sender or a receiver failed.
    #[error("{0}")]
    Standard(String),
    /// Batches could not be measured.
    #[error(transparent)]
    Batch(#[from] crate::batch::Error),
    /// A temporary file could not be used.
    #[error("a temporary file: {0}")]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn standard(error: impl ToString) -> Self {
        Self::Standard(error.to_string())
    }
}

/// A scheme that is more than a signature, and the way to measure it.
type Protocol = (&'static str, fn() -> Result<Measurement, Error>);

/// All that can be measured.
pub fn names() -> Vec<String> {
    let schemes = roadseal_schemes::all();
    let signatures = schemes.iter().map(|scheme| scheme.name());
    let name = |(name, _): Protocol| name.to_owned();
    let standard = standard::ALL.map(name).into_iter();
    standard
        .chain(signatures)
        // The size that SCRA's paper measured.
        .chain(["scra-rsa:2048".into()])
        .chain(macs::ALL.map(name))
        .collect()
}

/// A name as [`names`] spells it, if it is known.
pub fn canonical_name(name: &str) -> Option<String> {
    match protocol(name) {
        Some((name, _)) => Some(name.into()),
        None => Some(roadseal_schemes::find(name).ok()?.name()),
    }
}

/// Whether roadseal itself has a scheme of this name.
pub(crate) fn is_built_in(name: &str) -> bool {
    canonical_name(name).is_some() && roadseal_schemes::Own::named(name).is_none()
}

fn protocol(name: &str) -> Option<Protocol> {
    let mut all = standard::ALL.into_iter().chain(macs::ALL);
    all.find(|(own, _)| own.eq_ignore_ascii_case(name))
}

/// A different message for each number.
fn payload(number: usize) -> [u8; PAYLOAD_BYTES] {
    let bytes = (number as u64).to_be_bytes();
    std::array::from_fn(|i| bytes[i % 8] ^ i as u8)
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    holds.then_some(()).ok_or(Error::WrongVerdict(otherwise))
}
