//! `roadseal.mac`.

pub mod hash_chain;
pub mod tesla;
pub mod two_flip;

use pyo3::prelude::*;
use roadseal_mac::{Error, Refusal, Time};

use crate::errors::{NotAccepted, Refused, reason_of};

/// Whole milliseconds since 2004.
#[derive(Clone, Copy, FromPyObject)]
pub struct Millis(u64);

impl Millis {
    fn time(self) -> Time {
        Time::from_millis(self.0)
    }
}

fn refused(error: Error) -> PyErr {
    Refused::new_err((error.to_string(), reason_of(&error)))
}

fn not_accepted(refusal: Refusal) -> PyErr {
    NotAccepted::new_err((refusal.to_string(), reason_of(&refusal)))
}
