//! The vehicles that take one place on the road, where a research protocol authenticates them.

use std::error;
use std::sync::Arc;

use rand_chacha::rand_core::Rng;
use roadseal_dot2::research::Protocol;

use super::course::Course;
use super::{Beacon, FLIGHT, Frame, Place, Scenario, Traffic, beacon};
use crate::pki::Error;
use crate::{Reason, Time64, Verdict};

type Packets = Result<Vec<Packet>, Box<dyn error::Error + Send + Sync>>;

/// A sender of a research protocol.
pub trait Station: Send + Sync {
    /// The packets of a tenth of a second.
    ///
    /// # Errors
    ///
    /// It has no key for that time.
    fn send(&mut self, beat: Beat) -> Packets;

    /// What must follow the last of those, a tenth of a second later. It is called at each tick
    /// while the station's place is empty.
    ///
    /// # Errors
    ///
    /// As for [`Self::send`].
    fn close(&mut self, now: Time64) -> Packets;
}

/// What a station is to send.
#[derive(Clone, Copy, Debug)]
pub struct Beat<'a> {
    /// The time.
    pub now: Time64,
    /// When a receiver has it.
    pub arrival: Time64,
    /// Whether the station is to take a new name, if its protocol lets it choose.
    pub is_new: bool,
    /// What is to be wrong with it.
    pub fault: Option<Reason>,
    /// The message.
    pub payload: &'a [u8],
}

/// A packet, and its label.
#[derive(Clone, Debug)]
pub struct Packet {
    /// The payload of WSMP.
    pub bytes: Vec<u8>,
    /// What a correct receiver says of it.
    pub verdict: Verdict,
    /// And why.
    pub reason: Option<Reason>,
}

struct Member {
    scenario: Arc<Scenario>,
    protocol: Protocol,
    course: Course,
    station: Box<dyn Station>,
    /// The station's id, and the end of its address.
    id: u32,
}

/// The Ethernet frame in which a station sends a packet.
///
/// # Errors
///
/// The packet is too long for WSMP.
pub fn wsmp_frame(protocol: Protocol, station: u32, packet: &[u8]) -> Result<Vec<u8>, Error> {
    beacon::wsmp(station, protocol.psid(), packet)
}

impl Traffic {
    /// The traffic of a research protocol, from `start`. `stations` makes one for each vehicle.
    #[doc(hidden)]
    pub fn of_stations<E: From<Error>>(
        protocol: Protocol,
        scenario: &Scenario,
        start: Time64,
        stations: impl FnOnce() -> Result<Vec<Box<dyn Station>>, E>,
    ) -> Result<Self, E> {
        scenario.check()?;
        let scenario = Arc::new(scenario.sorted());
        let member = |(station, place)| -> Box<dyn Place> {
            Box::new(Member {
                scenario: Arc::clone(&scenario),
                protocol,
                course: Course::new(place, &scenario),
                station,
                id: 0,
            })
        };
        let places = stations()?.into_iter().zip(0..).map(member).collect();
        Ok(Self::of_places(places, &scenario, start))
    }
}

impl Member {
    fn frame(&self, packets: Packets, now: Time64, out: &mut Vec<Frame>) -> Result<(), Error> {
        for packet in packets.map_err(Error::new)? {
            let bytes = wsmp_frame(self.protocol, self.id, &packet.bytes)?;
            out.push(Frame::sent(now, bytes, packet.verdict, packet.reason));
        }
        Ok(())
    }
}

impl Place for Member {
    fn send(&mut self, tick: u32, now: Time64, out: &mut Vec<Frame>) -> Result<(), Error> {
        if !self.course.enter(&self.scenario, tick) {
            return self.close(now, out);
        }
        let (scenario, course) = (&*self.scenario, &mut self.course);
        let is_new = tick == 0 || course.starts_pseudonym(scenario);
        if is_new {
            self.id = course.random.next_u32();
        }
        let motion = course.motion(scenario, now, self.id, tick);
        let beacon = scenario.beacon.unwrap_or(Beacon::Bsm);
        let packets = self.station.send(Beat {
            now,
            arrival: Time64(now.0 + FLIGHT),
            is_new,
            fault: course.fault(scenario),
            payload: &beacon.payload(&motion, scenario.payload_bytes),
        });
        course.advance(scenario);
        self.frame(packets, now, out)
    }

    fn close(&mut self, now: Time64, out: &mut Vec<Frame>) -> Result<(), Error> {
        let packets = self.station.close(now);
        self.frame(packets, now, out)
    }
}
