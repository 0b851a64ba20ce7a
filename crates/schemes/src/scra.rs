//! The instances of SCRA.

use crate::Scheme;

pub(crate) fn schemes() -> Vec<Box<dyn Scheme>> {
    Vec::new()
}
