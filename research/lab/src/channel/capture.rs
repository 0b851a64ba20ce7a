//! The arrivals in a capture: who was heard when, and with a certificate or not.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use roadseal::{Event, Security, SignerKind, Source, Verifier};

use super::air::Beacon;
use super::vehicles::is_among;
use super::{Channel, Queue};
use crate::error::copy;
use crate::{Cost, Error};

/// The V2X frames of a capture, in order of time. Clones share their memory.
#[derive(Clone, Debug)]
pub struct Capture {
    arrivals: Arc<[Arrival]>,
    senders: usize,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
struct Arrival {
    /// From the first arrival.
    ms: f64,
    sender: usize,
    /// `None` if the frame is not signed.
    has_certificate: Option<bool>,
}

/// A capture's arrivals, as beacons of a scheme.
pub struct Replay {
    capture: Capture,
    next: usize,
    end_ms: f64,
    vehicles: usize,
    /// By sender, its last beacon's place in the certificate's cycle.
    phases: Vec<u32>,
    fragments: u32,
    cycle: u32,
    wanted_share: f64,
}

impl Capture {
    /// Reads any input of `roadseal verify` that has times. A sender is a signer's id, or else an address.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let verifier = Verifier::builder().describe(true).build();
        let mut verifier = verifier.map_err(|error| Error::Usage(error.to_string()))?;
        let (mut found, mut senders, mut warnings, mut untimed) =
            (Vec::new(), HashMap::new(), Vec::new(), 0);
        for event in verifier.verify_sources([Source::path(path)]) {
            let frames = match event {
                Event::Frames(frames) => frames,
                Event::Failure(failure) => {
                    return Err(match failure.io_error() {
                        Some(error) => Error::io(path)(copy(error)),
                        None => Error::in_file(path, failure),
                    });
                }
                Event::Warning(warning) => {
                    warnings.push(format!("{}: {warning}", path.display()));
                    continue;
                }
                _ => continue,
            };
            for frame in frames
                .iter()
                .filter(|it| it.record.security() != Security::Other)
            {
                let (record, count) = (frame.record, senders.len());
                let Some(time) = frame.time else {
                    untimed += 1;
                    continue;
                };
                let address = record.description().and_then(|it| it.source);
                let name = record.signer_id().ok_or(address);
                let has_certificate = record.signer_kind().map(|kind| kind != SignerKind::Digest);
                found.push((
                    time.as_nanos(),
                    *senders.entry(name).or_insert(count),
                    has_certificate,
                ));
            }
        }
        found.sort_by_key(|&(nanos, ..)| nanos);
        let Some(&(first, ..)) = found.first() else {
            return Err(Error::in_file(
                path,
                "it has no V2X frame with a time of arrival",
            ));
        };
        if untimed > 0 {
            warnings.push(format!(
                "{}: {untimed} frames have no time, and are left out",
                path.display()
            ));
        }
        let arrival = |(nanos, sender, has_certificate)| Arrival {
            ms: (nanos - first) as f64 / 1e6,
            sender,
            has_certificate,
        };
        Ok(Self {
            arrivals: found.into_iter().map(arrival).collect(),
            senders: senders.len(),
            warnings,
        })
    }

    /// From the first arrival to just after the last.
    pub fn seconds(&self) -> f64 {
        (self.arrivals.last().map_or(0.0, |last| last.ms) / 100.0).floor() / 10.0 + 0.1
    }

    /// The most senders that are heard within one second.
    pub fn vehicles(&self) -> u32 {
        let seconds = self
            .arrivals
            .chunk_by(|a, b| (a.ms / 1e3).floor() == (b.ms / 1e3).floor());
        let senders =
            |second: &[Arrival]| HashSet::<_>::from_iter(second.iter().map(|it| it.sender)).len();
        seconds.map(senders).fold(1, usize::max) as u32
    }
}

impl Replay {
    pub fn new(capture: &Capture, channel: &Channel, cost: &Cost) -> Self {
        Self {
            capture: capture.clone(),
            next: 0,
            end_ms: 1e3 * channel.seconds,
            vehicles: channel.vehicles as usize,
            phases: vec![u32::MAX; capture.senders],
            fragments: cost.fragments().unwrap_or(1),
            cycle: cost.certificate_every,
            wanted_share: match channel.queue {
                Queue::OnDemand { share, .. } => share,
                _ => 1.0,
            },
        }
    }

    /// When the next beacon is sent, unless the run is over.
    pub fn due(&self) -> Option<f64> {
        (self.capture.arrivals.get(self.next).map(|it| it.ms)).filter(|&ms| ms < self.end_ms)
    }

    /// A certificate starts where the capture has one. An unsigned sender keeps to the scheme's cycle.
    pub fn send(&mut self) -> Beacon {
        let Arrival {
            sender,
            has_certificate,
            ..
        } = self.capture.arrivals[self.next];
        self.next += 1;
        let phase = &mut self.phases[sender];
        *phase = match (has_certificate, phase.saturating_add(1)) {
            (None, _) => phase.wrapping_add(1) % self.cycle,
            (Some(true), next) if next >= self.fragments => 0,
            (_, next) => next,
        };
        Beacon {
            place: sender % self.vehicles,
            sender: sender as u64,
            phase: *phase,
            is_wanted: is_among(sender, self.wanted_share),
            counts: true,
        }
    }
}
