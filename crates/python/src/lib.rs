//! `roadseal._native`, whose classes the Python package re-exports.
//!
//! The documentation of classes and methods here becomes their docstrings. Their types are stated in
//! `python/roadseal/_native.pyi`.

#![forbid(unsafe_code)]

mod columns;
mod contents;
mod encryption;
mod errors;
mod evidence;
mod files;
mod lab;
mod live;
mod mac;
mod names;
mod packets;
mod pki;
mod record;
mod research;
mod schemes;
mod settings;
mod signer;
mod threads;
mod trust;
mod values;
mod verifier;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    use crate::values::{Input, Inputs};

    #[pymodule_export]
    use crate::{
        columns::fields,
        contents::Contents,
        encryption::{Decrypted, Encrypted, decrypt, encrypt},
        evidence::Evidence,
        files::{Run, Trees},
        lab::Measured,
        live::{Delivery, LiveReceiver},
        mac::hash_chain::{
            DriverId, GroupMessage, HashChainAuthority, HashChainVehicle, MemberId, Notice,
            RoadsideUnit,
        },
        mac::tesla::{TeslaIssuer, TeslaMessage, TeslaReceiver, TeslaReception, TeslaSender},
        mac::two_flip::{TwoFlipAuthority, TwoFlipDevice},
        names::names,
        pki::{Issued, Pki},
        record::{Record, Verified},
        schemes::{Scheme, SchemeSigner, SchemeVerifier},
        signer::Signer,
        verifier::Verifier,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Inputs as a list of absolute paths and bytes, which another process can use.
    #[pyfunction]
    fn portable_inputs(inputs: Option<Inputs>) -> Vec<Input> {
        let inputs = inputs.unwrap_or_default().0;
        inputs.into_iter().map(Input::anchored).collect()
    }

    /// Runs the `roadseal` command, which takes the process for its own, and gives its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, line: Vec<OsString>) -> u8 {
        let status = py.detach(|| roadseal_cli::run(line));
        // The interpreter's exit does not know of Rust's buffer.
        _ = std::io::stdout().flush();
        status
    }
}
