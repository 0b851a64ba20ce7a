//! Fast, exact verification of IEEE 1609.2 and ETSI TS 103 097 V2X messages.
//!
//! A [`Verifier`] gives each message a [`Record`]: a verdict, its reason and the evidence. Hand it
//! messages with [`Verifier::verify`], or captures with [`Verifier::verify_sources`].
//!
//! ```
//! use roadseal::{Event, SignatureStatus, Source, Verifier};
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let mut verifier = Verifier::new()?;
//! let mut valid = 0;
//! for event in verifier.verify_sources([Source::path("samples/drive.pcap")]) {
//!     match event {
//!         Event::Frames(frames) => {
//!             let good = |frame: &roadseal::Frame| frame.record.signature() == SignatureStatus::Valid;
//!             valid += frames.iter().filter(good).count();
//!         }
//!         Event::Warning(warning) => eprintln!("{warning}"),
//!         Event::Failure(failure) => return Err(failure.into()),
//!         _ => {}
//!     }
//! }
//! assert!(valid > 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A good signature shows only that a message matches a certificate, which anyone can make. Such
//! a message is [`Verdict::Untrusted`] until a [`Trust`] gives the verifier an anchor for its chain.
//! [`Verifier::open`] is the one way to a payload, and gives only those that are accepted.

#![forbid(unsafe_code)]

mod batch;
mod error;
mod files;
pub mod generate;
pub mod inspect;
pub mod live;
pub mod pki;
pub mod sign;
mod threads;
mod trust;
mod verifier;

pub use error::Error;
pub use files::{Event, Failure, Frame, Frames, Run, Source, Warning};
pub use roadseal_capture::UnixTime;
pub use roadseal_core::{
    Departure, EtsiReport, Limits, Reason, Record, Security, SignatureStatus, SignerKind, Verdict,
    Verified,
};
pub use roadseal_dot2::{Curve, HashedId8, Psid, Time64};
pub use roadseal_ecdsa::Backend;
pub use trust::{Trust, TrustWarning};
pub use verifier::{Builder, Verifier};
