//! A place on the road, and the vehicles that take it one after another.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use roadseal_dot2::Location;
use roadseal_sign::message::Fields;

use super::beacon::Motion;
use super::scenario::{TICK, ticks};
use super::{Frame, Road, Scenario};
use crate::pki::Error;
use crate::sign::{Header, Signer};
use crate::{Reason, Time64, UnixTime, Verdict};

/// From generation to arrival, in microseconds.
const FLIGHT: u64 = 2000;
/// A frame is replayed for this many ticks after it was sent: half of the 2 s that a CAM may be old.
const REPLAYABLE: u32 = 10;
/// In metres.
const ROAD_LENGTH: f64 = 1000.0;
const LANE_WIDTH: f64 = 3.5;
const DEGREE: f64 = 111_320.0;
/// In metres a second. A vehicle that is in range only briefly sees less of the road.
const TOP_SPEED: f64 = 36.0;

pub struct Vehicle {
    place: u32,
    /// Each place has a stream of its own, so threads change nothing.
    random: ChaCha8Rng,
    /// Ticks since the vehicle came into range.
    age: u32,
    pseudonym: Option<Pseudonym>,
    /// The tick and the bytes of the last frame that had no fault.
    last_accepted: Option<(u32, Vec<u8>)>,
}

struct Pseudonym {
    /// The station's id, and the end of its address.
    station: u32,
    signer: Signer,
    /// How many frames without a fault it has sent. The first of them carries the certificate, so no
    /// label depends on what a receiver learns from a frame that it rejects.
    accepted: u32,
}

impl Vehicle {
    pub fn new(place: u32, scenario: &Scenario) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(scenario.seed);
        random.set_stream(place.into());
        let age = random.next_u32() % ticks(scenario.stay);
        Self {
            place,
            random,
            age,
            pseudonym: None,
            last_accepted: None,
        }
    }

    /// The frame for a tenth of a second.
    pub fn send(&mut self, road: &Road, tick: u32) -> Result<Frame, Error> {
        let Road {
            scenario,
            beacon,
            tickets,
            faults,
        } = road;
        // Vehicles take turns through the tick.
        let turn = u64::from(self.place) * TICK / u64::from(scenario.vehicles);
        let now = Time64(tickets.start.0 + u64::from(tick) * TICK + turn);
        let draw = (self.random.next_u64() >> 11) as f64 / (1u64 << 53) as f64;

        let mut pseudonym = match self.pseudonym.take() {
            Some(pseudonym) if !self.age.is_multiple_of(ticks(scenario.pseudonym)) => pseudonym,
            _ => self.new_pseudonym(road)?,
        };
        let motion = self.motion(scenario, now, &pseudonym);
        let payload = beacon.payload(&motion);

        let recent = self
            .last_accepted
            .as_ref()
            .filter(|(sent, _)| tick - sent <= REPLAYABLE);
        let fault = faults
            .pick(draw)
            .filter(|fault| fault.reason != Reason::Replay || recent.is_some());
        let bytes = match (fault, recent) {
            (Some(fault), Some((_, bytes))) if fault.reason == Reason::Replay => bytes.clone(),
            (Some(fault), _) => {
                let fields = Fields {
                    attach: pseudonym.accepted == 0,
                    ..Fields::new(beacon.psid(), Some(now))
                };
                let message = fault.message(
                    pseudonym.signer.credential(),
                    fields,
                    motion.location,
                    &payload,
                )?;
                beacon.frame(motion.station, &message)
            }
            (None, _) => {
                let message = pseudonym
                    .signer
                    .sign(&Header::new(beacon.psid(), now), &payload)?;
                let bytes = beacon.frame(motion.station, &message);
                pseudonym.accepted += 1;
                self.last_accepted = Some((tick, bytes.clone()));
                bytes
            }
        };
        self.pseudonym = Some(pseudonym);
        self.age = (self.age + 1) % ticks(scenario.stay);

        let arrival = Time64(now.0 + FLIGHT).unix_micros();
        Ok(Frame {
            time: UnixTime::new(arrival / 1_000_000, (arrival % 1_000_000 * 1000) as u64),
            bytes,
            verdict: fault.map_or(Verdict::Accepted, |fault| fault.verdict),
            reason: fault.map(|fault| fault.reason),
        })
    }

    fn new_pseudonym(&mut self, Road { tickets, .. }: &Road) -> Result<Pseudonym, Error> {
        // Nobody keeps this vehicle's linkage seeds, so any value is as good as theirs.
        let mut linkage = [0; 9];
        self.random.fill_bytes(&mut linkage);
        let credential =
            tickets.issue(&tickets.issuer.authority, tickets.subject.clone(), linkage)?;
        Ok(Pseudonym {
            station: self.random.next_u32(),
            signer: Signer::new(credential),
            accepted: 0,
        })
    }

    /// The road runs east and west, with three lanes each way.
    fn motion(&self, scenario: &Scenario, time: Time64, pseudonym: &Pseudonym) -> Motion {
        let (stay, age) = (
            f64::from(ticks(scenario.stay)) / 10.0,
            f64::from(self.age) / 10.0,
        );
        let speed = (ROAD_LENGTH / stay).min(TOP_SPEED);
        let north = (f64::from(self.place % 6) - 2.5) * LANE_WIDTH;
        // Traffic keeps right.
        let (heading, sign) = if north < 0.0 {
            (90.0, 1.0)
        } else {
            (270.0, -1.0)
        };
        let east = sign * speed * (age - stay / 2.0);

        let [latitude, longitude] = scenario.origin;
        let longitude = longitude + east / (DEGREE * latitude.to_radians().cos());
        let longitude = (longitude + 180.0).rem_euclid(360.0) - 180.0;
        let location = Location {
            latitude: ((latitude + north / DEGREE) * 1e7).round() as i32,
            longitude: ((longitude * 1e7).round() as i32).max(-1_799_999_999),
            // Decimetres above −409.6 m.
            elevation: 4096 + 2000,
        };
        Motion {
            station: pseudonym.station,
            count: pseudonym.accepted,
            time,
            location,
            speed,
            heading,
        }
    }
}
