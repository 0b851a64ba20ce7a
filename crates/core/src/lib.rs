//! Verdicts for secured V2X messages. This crate is handed bytes: it does no I/O and starts no
//! threads.
//!
//! Programs should depend on `roadseal`, which adds those and has a stable interface.

#![forbid(unsafe_code)]

mod braking;
mod finding;
pub mod linkage;
mod names;
pub mod permissions;
mod profile;
mod record;
pub mod region;
pub mod schedule;
mod store;
mod trust;
mod verify;

pub use names::{EtsiReport, Reason, Security, SignatureStatus, SignerKind, Verdict};
pub use profile::{Departure, Limits};
pub use record::Record;
pub use store::{CERTIFICATES_KEPT, Losses, TRUSTED_KEPT};
pub use trust::{Complaint, MAX_SCOPE_BYTES, Material};
pub use verify::{Input, Pending, Place, Policy, REPLAYS_KEPT, Search, Triage, Verified, Verifier};
