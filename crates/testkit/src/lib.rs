//! Signed V2X messages and captures for roadseal's own tests.
//!
//! Everything follows from a seed, so the keys are not secret. Version 3 is
//! written by `rasn-its` and signed by RustCrypto. Nothing here uses roadseal's
//! reader or arithmetic, so each side checks the other. A request that makes no
//! sense panics.
//!
//! ```
//! use roadseal_testkit::{Curve, Form, Pcap, Pki, START_UNIX_MICROS, Signer, frame};
//!
//! let mut pki = Pki::new(1);
//! let root = pki.root(Curve::BrainpoolP384r1).build();
//! let car = pki.ticket(&root, Curve::NistP256).key_form(Form::Uncompressed).build();
//!
//! let good = car.message().signer(Signer::Certificate).sign();
//! let bad = car.message().psid(37).payload(b"ice ahead").forge();
//!
//! let mut pcap = Pcap::new();
//! pcap.push(START_UNIX_MICROS, &frame::geonetworking(1, &good));
//! pcap.push(START_UNIX_MICROS, &frame::wsmp(1, 37, &bad));
//! assert!(pcap.into_bytes().ends_with(&bad));
//! ```

#![forbid(unsafe_code)]

pub mod browser;
mod crowd;
pub mod etsi;
pub mod frame;
mod identity;
pub mod ieee;
mod keys;
mod legacy;
mod link;
mod message;
pub mod payload;
mod pcap;
mod peer;
mod pki;
pub mod sample;
pub mod scms;
mod scope;
mod v3;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use crowd::Crowd;
pub use identity::Identity;
pub use keys::{Curve, Form, Point};
pub use link::Link;
pub use message::{Content, MessageBuilder, Signer};
pub use pcap::Pcap;
pub use peer::p2pcd_response;
pub use pki::{CertificateBuilder, Pki};
pub use scope::{Area, Duration, Grant, Position, Region, Ssp, SspRange};

/// 2026-03-02 08:00:00 UTC: when messages are made unless told otherwise.
/// Certificates are valid from a day earlier, for a week or more.
pub const START_UNIX_MICROS: u64 = 1_772_438_400_000_000;

/// A Time32: the day before [`START_UNIX_MICROS`], when certificates start unless told otherwise.
pub const VALIDITY_START: u32 = (time64(START_UNIX_MICROS) / 1_000_000 - 86_400) as u32;

/// The Time64 of an instant after 2016, by when five leap seconds had passed.
pub const fn time64(unix_micros: u64) -> u64 {
    const UNIX_2004: u64 = 1_072_915_200;
    unix_micros - (UNIX_2004 - 5) * 1_000_000
}

/// The `shared` folder beside the workspace, whose `data` holds real traffic.
///
/// # Panics
///
/// If it is absent, so that a test that needs it fails and is never skipped.
pub fn shared_dir() -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    assert!(
        path.join("data").is_dir(),
        "this test needs ../shared/data beside the workspace, and {} has no such folder",
        path.display()
    );
    path
}

/// The rows of a table of expected answers, by column name. No field in those is quoted.
pub fn rows(csv: &Path) -> Vec<HashMap<String, String>> {
    let text = std::fs::read_to_string(csv).expect("the table can be read");
    let mut lines = text.lines().map(|line| line.split(',').map(String::from));
    let names = lines.next().expect("the table has a header");
    lines
        .map(|values| names.clone().zip(values).collect())
        .collect()
}
