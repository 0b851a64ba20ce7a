//! What traffic to make.

use std::time::Duration;

use super::{Beacon, Trace};
use crate::pki::{Error, fail};
use crate::{Curve, Reason, Time64};

/// The time between a vehicle's beacons, in microseconds.
pub const TICK: u64 = 100_000;

/// A stretch of traffic.
///
/// The seed fixes who sends what from where, and every label. Keys and nonces are always fresh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scenario {
    /// How many vehicles are in range at any time, from 1 to 10,000. The default is 20.
    pub vehicles: u32,
    /// How long it lasts, up to a week. The default is 10.
    pub seconds: u32,
    /// How long a vehicle is in range before another takes its place. The default is a minute.
    pub stay: Duration,
    /// How long a vehicle keeps a pseudonym. The default is 20 s.
    pub pseudonym: Duration,
    /// What they send. The default is BSMs under implicit tickets, and otherwise CAMs.
    pub beacon: Option<Beacon>,
    /// A shorter payload is filled with zeros to this many bytes, at most 2,000. The default is 0.
    pub payload_bytes: usize,
    /// The curve of their tickets. The default is the authority's.
    pub curve: Option<Curve>,
    /// Each of the [`FAULTS`](Self::FAULTS) and [`PAYLOAD_FAULTS`](Self::PAYLOAD_FAULTS) that is to
    /// occur, with the share of frames that get it.
    pub faults: Vec<(Reason, f64)>,
    /// When it starts. The default is now, or else a time at which the PKI is valid.
    pub start: Option<Time64>,
    /// The middle of the road, as latitude and longitude in degrees. The default is 48° N, 11° E.
    /// If the PKI's region does not hold the road, the road is moved there, and shortened to fit.
    pub origin: [f64; 2],
    /// Whether the road stays at `origin` even outside the PKI's region. The default is false.
    pub keep_origin: bool,
    /// The default is 1.
    pub seed: u64,
    /// In metres.
    pub(super) road_length: f64,
    pub(super) trace: Option<Trace>,
}

/// The benchmark's workloads: 240 vehicles that send CAMs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// Two minutes in which a ticket lasts five. One signature in a thousand is forged.
    Jam,
    /// The same, but a ticket lasts 20 s.
    Highway,
    /// Ten seconds in which each message has a new ticket.
    Strangers,
    /// As `Jam`, on brainpoolP256r1.
    Brainpool,
}

impl Scenario {
    /// The faults that can be injected, by the reason that a receiver gives for each.
    ///
    /// [`Reason::RegionUndecidable`] is labelled for a receiver that is strict about regions.
    pub const FAULTS: &[Reason] = &[
        Reason::Malformed,
        Reason::Unsupported,
        Reason::UnknownSigner,
        Reason::UnknownIssuer,
        Reason::BadSignature,
        Reason::CertificateNotYetValid,
        Reason::CertificateExpired,
        Reason::PermissionDenied,
        Reason::OutsideRegion,
        Reason::BadCertificateSignature,
        Reason::ChainInconsistent,
        Reason::Revoked,
        Reason::Expired,
        Reason::Stale,
        Reason::Future,
        Reason::Replay,
        Reason::RegionUndecidable,
    ];

    /// The faults that are labelled for a receiver that [checks payloads](crate::Builder::check_payload).
    pub const PAYLOAD_FAULTS: &[Reason] = &[Reason::PsidMismatch, Reason::SspDenied];

    /// Has the vehicles come, drive and go as in a trace, whose receiver is at `origin`.
    ///
    /// This sets `vehicles` to the most that are in range at once, `seconds` to the trace's length, and
    /// for a trace in degrees `origin` too. A vehicle has a new pseudonym each time that it comes into
    /// range, and `stay` is not used.
    pub fn follow(&mut self, trace: &Trace) {
        (self.vehicles, self.seconds) = (trace.places().len() as u32, trace.ticks().div_ceil(10));
        self.origin = trace.origin().unwrap_or(self.origin);
        self.stay = Duration::from_secs(self.seconds.into());
        self.trace = Some(trace.clone());
    }

    /// How many frames it has.
    pub fn frames(&self) -> u64 {
        let ticks = u64::from(self.seconds) * 10;
        let Some(trace) = &self.trace else {
            return u64::from(self.vehicles) * ticks;
        };
        let visits = trace.places().iter().take(self.vehicles as usize).flatten();
        let beacons = |[start, end]: [u32; 2]| ticks.min(end.into()).saturating_sub(start.into());
        visits
            .map(|it| beacons([it.ticks.start, it.ticks.end]))
            .sum()
    }

    pub(super) fn ticks(&self) -> u32 {
        self.seconds * 10
    }

    pub(super) fn has(&self, fault: Reason) -> bool {
        self.faults
            .iter()
            .any(|&(reason, share)| reason == fault && share > 0.0)
    }

    /// The same with its faults in a fixed order, so that the order in which they were asked for
    /// changes no label.
    pub(super) fn sorted(&self) -> Self {
        let mut sorted = self.clone();
        sorted.faults.sort_by_key(|(reason, _)| reason.name());
        sorted
    }

    /// The fault for a draw between 0 and 1.
    pub(super) fn pick(&self, mut draw: f64) -> Option<Reason> {
        self.faults.iter().find_map(|&(reason, share)| {
            draw -= share;
            (draw < 0.0).then_some(reason)
        })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if !(1..=10_000).contains(&self.vehicles) {
            fail!(
                "there can be 1 to 10,000 vehicles, and not {}",
                self.vehicles
            );
        }
        if !(1..=604_800).contains(&self.seconds) {
            fail!(
                "traffic can last 1 to 604,800 seconds, and not {}",
                self.seconds
            );
        }
        if ticks(self.stay) == 0 || ticks(self.pseudonym) == 0 {
            fail!("a stay and a pseudonym must each last 100 ms or more");
        }
        if self.payload_bytes > 2000 {
            fail!(
                "a payload can have up to 2,000 bytes, and not {}",
                self.payload_bytes
            );
        }
        let [latitude, longitude] = self.origin;
        if !(latitude.abs() <= 85.0 && longitude.abs() <= 180.0) {
            fail!("the road must lie within 85° of the equator and 180° of Greenwich");
        }
        for (i, &(reason, share)) in self.faults.iter().enumerate() {
            if !Self::FAULTS.contains(&reason) && !Self::PAYLOAD_FAULTS.contains(&reason) {
                fail!("{reason} is not a fault of a frame, so it cannot be injected");
            } else if !(0.0..=1.0).contains(&share) {
                fail!("the share of {reason} must be from 0 to 1, and not {share}");
            } else if self.faults[..i]
                .iter()
                .any(|(earlier, _)| *earlier == reason)
            {
                fail!("the fault {reason} is given twice");
            }
        }
        let total: f64 = self.faults.iter().map(|(_, share)| share).sum();
        if total > 1.0 + 1e-9 {
            fail!("a frame has at most one fault, so the shares cannot add up to {total:.3}");
        }
        Ok(())
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            vehicles: 20,
            seconds: 10,
            stay: Duration::from_secs(60),
            pseudonym: Duration::from_secs(20),
            beacon: None,
            payload_bytes: 0,
            curve: None,
            faults: Vec::new(),
            start: None,
            origin: [48.0, 11.0],
            keep_origin: false,
            seed: 1,
            road_length: 1000.0,
            trace: None,
        }
    }
}

impl From<Preset> for Scenario {
    fn from(preset: Preset) -> Self {
        let jam = Self {
            vehicles: 240,
            seconds: 120,
            stay: Duration::from_secs(300),
            pseudonym: Duration::from_secs(300),
            beacon: Some(Beacon::Cam),
            faults: vec![(Reason::BadSignature, 0.001)],
            ..Self::default()
        };
        let stay = Duration::from_secs(20);
        match preset {
            Preset::Jam => jam,
            Preset::Highway => Self { stay, ..jam },
            Preset::Strangers => Self {
                seconds: 10,
                stay,
                pseudonym: Duration::from_micros(TICK),
                faults: Vec::new(),
                ..jam
            },
            Preset::Brainpool => Self {
                curve: Some(Curve::BrainpoolP256r1),
                ..jam
            },
        }
    }
}

/// How many beacons a vehicle sends in that time.
pub fn ticks(duration: Duration) -> u32 {
    u32::try_from(duration.as_micros() / u128::from(TICK)).unwrap_or(u32::MAX)
}
