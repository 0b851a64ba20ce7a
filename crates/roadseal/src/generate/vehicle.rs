//! The vehicles that take one place on the road after one another, and sign under tickets.

use std::sync::Arc;

use rand_chacha::rand_core::Rng;
use roadseal_sign::message::Fields;

use super::course::Course;
use super::faults::Faults;
use super::tickets::Tickets;
use super::{Beacon, Frame, Place, Scenario};
use crate::pki::Error;
use crate::sign::{Credential, Header, Signer};
use crate::{Reason, Time64, Verdict};

/// A frame is replayed for this many ticks after it was sent: half of the 2 s that a CAM may be old.
const REPLAYABLE: u32 = 10;

/// What all vehicles share.
pub struct Road {
    pub scenario: Scenario,
    pub beacon: Beacon,
    pub tickets: Tickets,
    pub faults: Faults,
}

pub struct Vehicle {
    road: Arc<Road>,
    course: Course,
    pseudonym: Option<Pseudonym>,
    /// The first ticket, if it was made ahead.
    prepared: Option<Credential>,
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
    pub fn new(place: u32, road: &Arc<Road>) -> Self {
        Self {
            road: Arc::clone(road),
            course: Course::new(place, &road.scenario),
            pseudonym: None,
            prepared: None,
            last_accepted: None,
        }
    }

    fn new_pseudonym(&mut self) -> Result<Pseudonym, Error> {
        // Nobody keeps this vehicle's linkage seeds, so any value is as good as theirs.
        let mut linkage = [0; 9];
        self.course.random.fill_bytes(&mut linkage);
        let credential = (self.prepared.take()).map_or_else(|| self.ticket(linkage), Ok)?;
        Ok(Pseudonym {
            station: self.course.random.next_u32(),
            signer: Signer::new(credential),
            accepted: 0,
        })
    }

    fn ticket(&self, linkage: [u8; 9]) -> Result<Credential, Error> {
        let tickets = &self.road.tickets;
        tickets.issue(&tickets.issuer.authority, tickets.subject.clone(), linkage)
    }
}

impl Place for Vehicle {
    fn prepare(&mut self) -> Result<(), Error> {
        // An implicit ticket is quick to make, and must wait for its linkage value.
        if !self.road.tickets.issuer.implicit {
            self.prepared = Some(self.ticket([0; 9])?);
        }
        Ok(())
    }

    fn send(&mut self, tick: u32, now: Time64, out: &mut Vec<Frame>) -> Result<(), Error> {
        let road = Arc::clone(&self.road);
        let Road {
            scenario,
            beacon,
            faults,
            ..
        } = &*road;
        if !self.course.enter(scenario, tick) {
            return Ok(());
        }
        let fault = self.course.fault(scenario);
        let stays = |it: &Pseudonym| {
            !self.course.starts_pseudonym(scenario) && !it.signer.credential().is_spent()
        };
        let mut pseudonym = match self.pseudonym.take().filter(stays) {
            Some(pseudonym) => pseudonym,
            None => self.new_pseudonym()?,
        };
        let motion = (self.course).motion(scenario, now, pseudonym.station, pseudonym.accepted);

        let recent = self
            .last_accepted
            .as_ref()
            .filter(|(sent, _)| tick - sent <= REPLAYABLE);
        let fault = fault
            .and_then(|reason| faults.of(reason))
            .filter(|fault| fault.reason != Reason::Replay || recent.is_some());
        let bytes = match (fault, recent) {
            (Some(fault), Some((_, bytes))) if fault.reason == Reason::Replay => bytes.clone(),
            (Some(fault), _) => {
                let (psid, beacon) = fault.content(*beacon);
                let fields = Fields {
                    attach: pseudonym.accepted == 0,
                    ..Fields::new(psid, Some(now))
                };
                let message = fault.message(
                    pseudonym.signer.credential(),
                    fields,
                    motion.location,
                    &beacon.payload(&motion, scenario.payload_bytes),
                )?;
                beacon.frame(motion.station, &message)?
            }
            (None, _) => {
                let mut header = Header::new(beacon.psid(), now);
                header.location = (*beacon == Beacon::Denm).then_some(motion.location);
                let message = pseudonym
                    .signer
                    .sign(&header, &beacon.payload(&motion, scenario.payload_bytes))?;
                let bytes = beacon.frame(motion.station, &message)?;
                pseudonym.accepted += 1;
                self.last_accepted = Some((tick, bytes.clone()));
                bytes
            }
        };
        self.pseudonym = Some(pseudonym);
        self.course.advance(scenario);

        let verdict = fault.map_or(Verdict::Accepted, |fault| fault.verdict);
        out.push(Frame::sent(now, bytes, verdict, fault.map(|it| it.reason)));
        Ok(())
    }
}
