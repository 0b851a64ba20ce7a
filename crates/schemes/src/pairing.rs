//! The pairing schemes.

use crate::Scheme;

pub(crate) fn schemes() -> Vec<Box<dyn Scheme>> {
    Vec::new()
}
