//! What is sent: honest traffic, forgeries in its senders' names, and self-made certificates.

use std::path::PathBuf;
use std::time::Duration;

use roadseal::generate::{Frame, Scenario, Traffic};
use roadseal::pki::{Options, Pki};
use roadseal::{Time64, sign};
use tempfile::TempDir;

use crate::Result;

pub const VEHICLES: usize = 240;
/// Ethernet and GeoNetworking's basic header, which come before the secured message.
pub const HEADERS: usize = 18;

pub struct Road {
    folder: TempDir,
    pki: Pki,
}

impl Road {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let pki = Pki::init(folder.path().join("honest"), &Options::default())?;
        Ok(Self { folder, pki })
    }

    pub fn trust(&self) -> PathBuf {
        self.pki.trust_folder()
    }

    /// Traffic that starts once there has been time to sign it. A pseudonym lasts five minutes.
    pub fn honest(&self, seconds: u32) -> Result<Vec<Frame>> {
        let lead = 2_000_000 + 120_000 * u64::from(seconds);
        let start = Time64(sign::now().0 + lead);
        frames(&self.pki, seconds, Duration::from_secs(300), Some(start))
    }

    /// Messages that each have a certificate of their own, and more of them than a verifier keeps.
    /// Half are soundly signed under an unknown authority. Half name the trusted one falsely.
    pub fn self_made(&self) -> Result<Vec<Vec<u8>>> {
        let rogue = Pki::init(self.folder.path().join("rogue"), &Options::default())?;
        let trusted = issuer(&self.honest(1)?[0].bytes)?.1;
        let frames = frames(&rogue, 70, Duration::from_millis(100), None)?;
        let place = issuer(&frames[0].bytes)?.0;
        let mut messages: Vec<_> = frames.into_iter().map(|frame| frame.bytes).collect();
        for message in messages.iter_mut().step_by(2) {
            message[place..][..8].copy_from_slice(&trusted);
        }
        Ok(messages)
    }
}

/// Makes a frame's signature wrong, in a way of its own for each `number` above 0.
pub fn forge(frame: &mut [u8], number: u64) {
    let s = frame.last_chunk_mut().expect("a signature");
    *s = (u64::from_be_bytes(*s) ^ number).to_be_bytes();
}

fn frames(
    pki: &Pki,
    seconds: u32,
    pseudonym: Duration,
    start: Option<Time64>,
) -> Result<Vec<Frame>> {
    let mut scenario = Scenario::default();
    (scenario.vehicles, scenario.seconds, scenario.start) = (VEHICLES as u32, seconds, start);
    (scenario.stay, scenario.pseudonym) = (Duration::from_secs(300), pseudonym);
    Ok(Traffic::new(pki, &scenario)?.collect::<std::result::Result<_, _>>()?)
}

/// Where the attached certificate names its issuer, and that name.
fn issuer(frame: &[u8]) -> Result<(usize, [u8; 8])> {
    const ONE_EXPLICIT_CERTIFICATE: [u8; 7] = [0x81, 1, 1, 0x80, 3, 0, 0x80];
    let start = frame
        .array_windows()
        .position(|bytes| *bytes == ONE_EXPLICIT_CERTIFICATE);
    let place = start.ok_or("no certificate is attached")? + ONE_EXPLICIT_CERTIFICATE.len();
    Ok((place, frame[place..][..8].try_into()?))
}
