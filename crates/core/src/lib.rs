//! Verdicts for secured V2X messages. This crate is handed bytes: it does no I/O and starts no
//! threads.
//!
//! Programs should depend on `roadseal`, which adds those and has a stable interface.

#![forbid(unsafe_code)]

mod finding;
pub mod linkage;
mod record;
pub mod region;
mod verify;

pub use record::{Reason, Record, Security, SignatureStatus, SignerKind, Verdict};
pub use verify::{CERTIFICATES_KEPT, Input, Losses, Search, Verifier};
