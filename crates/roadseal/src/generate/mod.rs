//! Signed traffic for testing receivers, with a label for each frame.
//!
//! Vehicles drive along a road or a [`Trace`] and send ten beacons a second, under tickets that a
//! [`Pki`]'s authority issues on the spot. A label says how its frame was made. No verifier is asked.
//!
//! ```
//! use roadseal::generate::{Scenario, Traffic};
//! use roadseal::pki::{Options, Pki};
//! use roadseal::{Reason, Verdict};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! let pki = Pki::init(folder, &Options::default())?;
//! let mut scenario = Scenario::default();
//! scenario.seconds = 1;
//! scenario.faults = vec![(Reason::Stale, 0.1)];
//!
//! let mut pcap = Traffic::PCAP_HEADER.to_vec();
//! for frame in Traffic::new(&pki, &scenario)? {
//!     let frame = frame?;
//!     frame.write_pcap(&mut pcap)?;
//!     assert_eq!(frame.verdict == Verdict::Accepted, frame.reason.is_none());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod beacon;
mod course;
mod faults;
mod live;
pub(crate) mod member;
mod scenario;
mod site;
mod tickets;
mod trace;
mod vehicle;

use std::io::{self, Write};
use std::sync::Arc;

use rayon::prelude::*;

pub use self::beacon::Beacon;
pub use self::live::Live;
pub use self::scenario::{Preset, Scenario};
#[doc(hidden)]
pub use self::trace::Visit;
pub use self::trace::{Trace, Vantage};

use self::faults::Faults;
use self::scenario::TICK;
use self::tickets::Tickets;
use self::vehicle::{Road, Vehicle};
use crate::pki::{Error, Pki};
use crate::{Reason, Time64, UnixTime, Verdict};

/// About how many frames are signed at a time.
const BATCH: usize = 4096;
/// A vehicle signs at least this many frames in a row. In dense traffic most keys have no room for a
/// table of their own, and must build one at the start of each turn.
const LEAST_TICKS: usize = 10;
/// From generation to arrival, in microseconds.
#[doc(hidden)]
pub const FLIGHT: u64 = 2000;

/// The frames of a scenario, in order of time. They are signed on all cores.
pub struct Traffic {
    places: Vec<Box<dyn Place>>,
    timetable: Timetable,
    /// The first tenth of a second that is not signed yet.
    tick: u32,
    ready: std::vec::IntoIter<Frame>,
}

/// An Ethernet frame, and what a correct receiver says of it as it arrives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// When it arrives.
    pub time: UnixTime,
    /// The whole frame.
    pub bytes: Vec<u8>,
    /// The verdict of a receiver that trusts the PKI, checks payloads and has had every earlier frame.
    pub verdict: Verdict,
    /// The fault that it was given, if any.
    pub reason: Option<Reason>,
}

/// A place on the road. When its vehicle leaves, another enters.
trait Place: Send + Sync {
    /// Does ahead of time what would hold its first frame up.
    fn prepare(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Adds the frames of a tenth of a second.
    fn send(&mut self, tick: u32, now: Time64, out: &mut Vec<Frame>) -> Result<(), Error>;

    /// Adds what must follow the last tick, such as TESLA's last key.
    fn close(&mut self, _now: Time64, _out: &mut Vec<Frame>) -> Result<(), Error> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Timetable {
    start: Time64,
    places: u64,
    /// The tick after the last beacons, in which the places close.
    last_tick: u32,
}

impl Timetable {
    /// The places take turns through the tick.
    fn due(self, tick: u32, place: usize) -> Time64 {
        Time64(self.start.0 + u64::from(tick) * TICK + place as u64 * TICK / self.places)
    }

    fn turn(
        self,
        place: &mut dyn Place,
        tick: u32,
        now: Time64,
        out: &mut Vec<Frame>,
    ) -> Result<(), Error> {
        match tick < self.last_tick {
            true => place.send(tick, now, out),
            false => place.close(now, out),
        }
    }
}

impl Traffic {
    /// What a pcap file holds before its frames: version 2.4, microseconds, Ethernet.
    pub const PCAP_HEADER: &[u8] =
        b"\xd4\xc3\xb2\xa1\x02\0\x04\0\0\0\0\0\0\0\0\0\0\0\x04\0\x01\0\0\0";

    /// The most bytes that an IEEE 802.11p frame carries above its link layer.
    pub const RADIO_FRAME: usize = 2304;

    /// Sets the scenario up. The PKI's folder is only read.
    ///
    /// # Errors
    ///
    /// The scenario is out of range, or the PKI's authority cannot issue tickets for it.
    pub fn new(pki: &Pki, scenario: &Scenario) -> Result<Self, Error> {
        scenario.check()?;
        let issuer = pki.issuer()?;
        let sited = scenario.sited(&issuer)?;
        let scenario = sited.as_ref().unwrap_or(scenario);
        let usual = if issuer.implicit {
            Beacon::Bsm
        } else {
            Beacon::Cam
        };
        let beacon = scenario.beacon.unwrap_or(usual);
        let tickets = Tickets::new(issuer, scenario, beacon)?;
        let faults = Faults::new(pki, &tickets, scenario)?;
        let start = tickets.start;
        let road = Arc::new(Road {
            scenario: scenario.sorted(),
            beacon,
            tickets,
            faults,
        });
        let vehicle = |place| Box::new(Vehicle::new(place, &road)) as Box<dyn Place>;
        let places = (0..scenario.vehicles).map(vehicle).collect();
        Ok(Self::of_places(places, scenario, start))
    }

    /// The frames of the next tenth of a second, or none at the end. Nothing is signed ahead.
    #[doc(hidden)]
    pub fn next_tick(&mut self) -> Result<Vec<Frame>, Error> {
        if self.has_to_sign() {
            self.sign_ticks(1)?;
        }
        Ok(self.ready.by_ref().collect())
    }

    fn of_places(places: Vec<Box<dyn Place>>, scenario: &Scenario, start: Time64) -> Self {
        Self {
            timetable: Timetable {
                start,
                places: places.len() as u64,
                last_tick: scenario.ticks(),
            },
            places,
            tick: 0,
            ready: Vec::new().into_iter(),
        }
    }

    fn has_to_sign(&self) -> bool {
        self.ready.len() == 0 && self.tick <= self.timetable.last_tick
    }

    fn sign_ticks(&mut self, count: usize) -> Result<(), Error> {
        let timetable = self.timetable;
        let ticks = self.tick..(timetable.last_tick + 1).min(self.tick + count as u32);
        // After an error there is nothing more.
        self.tick = u32::MAX;
        let drive = |(number, place): (usize, &mut Box<dyn Place>)| {
            let mut frames = Vec::with_capacity(ticks.len());
            for tick in ticks.clone() {
                timetable.turn(&mut **place, tick, timetable.due(tick, number), &mut frames)?;
            }
            Ok(frames)
        };
        let frames: Result<Vec<_>, Error> =
            self.places.par_iter_mut().enumerate().map(drive).collect();
        let mut ready: Vec<_> = frames?.into_iter().flatten().collect();
        ready.sort_by_key(|frame| frame.time);
        (self.ready, self.tick) = (ready.into_iter(), ticks.end);
        Ok(())
    }
}

impl Iterator for Traffic {
    type Item = Result<Frame, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.has_to_sign() {
            let count = BATCH.div_ceil(self.places.len()).max(LEAST_TICKS);
            if let Err(error) = self.sign_ticks(count) {
                return Some(Err(error));
            }
        }
        self.ready.next().map(Ok)
    }
}

impl Frame {
    fn sent(now: Time64, bytes: Vec<u8>, verdict: Verdict, reason: Option<Reason>) -> Self {
        let arrival = Time64(now.0 + FLIGHT).unix_micros();
        Self {
            time: UnixTime::new(arrival / 1_000_000, (arrival % 1_000_000 * 1000) as u64),
            bytes,
            verdict,
            reason,
        }
    }

    /// Writes the frame as a record of a file that starts with [`Traffic::PCAP_HEADER`].
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write_pcap(&self, out: &mut impl Write) -> io::Result<()> {
        let (time, length) = (self.time, self.bytes.len() as u32);
        let header = [
            time.seconds() as u32,
            time.subsec_nanos() / 1000,
            length,
            length,
        ];
        out.write_all(header.map(u32::to_le_bytes).as_flattened())?;
        out.write_all(&self.bytes)
    }
}
