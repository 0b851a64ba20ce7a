//! What becomes of each packet on the air, forgeries included. Times are in milliseconds.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::capture::Replay;
use super::vehicles::Vehicles;
use super::{Channel, Traffic};
use crate::{BEACON_INTERVAL_MS, Cost};

/// What a vehicle sends.
#[derive(Clone, Copy)]
pub struct Beacon {
    /// Its place on the road, below the number of vehicles.
    pub place: usize,
    /// A pseudonym's number.
    pub sender: u64,
    /// Its place in the certificate's cycle. The first beacons of a cycle carry the fragments.
    pub phase: u32,
    /// Whether the receiver would act on it. Only verify-on-demand asks.
    pub is_wanted: bool,
    /// Whether it is of the time that is counted.
    pub counts: bool,
}

#[derive(Clone, Copy)]
pub struct Packet {
    pub beacon: Beacon,
    /// When its signing began.
    pub made: f64,
    /// When it arrives, or would have.
    pub arrival: f64,
    pub airtime: f64,
    pub is_lost: bool,
    pub is_forged: bool,
}

/// All packets, in order of arrival.
pub struct Air {
    channel: Channel,
    cost: Cost,
    random: ChaCha8Rng,
    source: Source,
    /// By place, the last pseudonym that was heard from there.
    names: Vec<u64>,
    next_forgery: f64,
    /// When the air is next free, and when the last packet arrived.
    free: f64,
    last_arrival: f64,
    /// Of a packet without a fragment, of one with, and of a forgery.
    airtimes: [f64; 3],
    fragments: u32,
    loss: f64,
}

enum Source {
    Vehicles(Vehicles),
    Replay(Replay),
}

impl Air {
    pub fn new(channel: &Channel, traffic: &Traffic, cost: &Cost) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(channel.seed);
        let mut vehicles = |trace| {
            Source::Vehicles(Vehicles::new(
                channel,
                trace,
                cost.certificate_every,
                &mut random,
            ))
        };
        let source = match traffic {
            Traffic::Crowd => vehicles(None),
            Traffic::Trace(trace) => vehicles(Some(trace)),
            Traffic::Capture(capture) => Source::Replay(Replay::new(capture, channel, cost)),
        };
        let mut air = Self {
            channel: *channel,
            cost: *cost,
            random,
            source,
            names: (0..channel.vehicles.into()).collect(),
            next_forgery: 0.0,
            free: 0.0,
            last_arrival: 0.0,
            airtimes: [
                cost.airtime_ms(u32::MAX),
                cost.airtime_ms(0),
                cost.mean_airtime_ms(),
            ],
            fragments: cost.fragments().unwrap_or(1),
            loss: if cost.fits_a_frame() {
                channel.loss()
            } else {
                1.0
            },
        };
        air.next_forgery = air.pause();
        air
    }

    /// The next packet to be sent, with no time on the air yet.
    fn send(&mut self) -> Option<Packet> {
        loop {
            let due = match &self.source {
                Source::Vehicles(vehicles) => vehicles.due()?,
                Source::Replay(replay) => replay.due()?,
            };
            let (made, is_forged) = (due.min(self.next_forgery), self.next_forgery < due);
            let beacon = match &mut self.source {
                _ if is_forged => Some(self.forgery()),
                Source::Vehicles(vehicles) => vehicles.send(&mut self.random),
                Source::Replay(replay) => Some(replay.send()),
            };
            let Some(beacon) = beacon else { continue };
            if !is_forged {
                self.names[beacon.place] = beacon.sender;
            }
            let kind = if is_forged {
                2
            } else {
                usize::from(beacon.phase < self.fragments)
            };
            return Some(Packet {
                beacon,
                made,
                arrival: made + (self.cost.sign_ms + self.channel.processing_ms),
                airtime: self.airtimes[kind],
                is_lost: false,
                is_forged,
            });
        }
    }

    /// A forger chooses every byte, so each forgery claims to be a message that the receiver must act on.
    fn forgery(&mut self) -> Beacon {
        self.next_forgery += self.pause();
        let places = self.names.len() as u64;
        let sender = match self.channel.impersonate {
            true => self.names[self.random.random_range(0..places) as usize],
            false => self.random.random_range(places..u64::MAX),
        };
        Beacon {
            place: 0,
            sender,
            phase: 0,
            is_wanted: true,
            counts: false,
        }
    }

    /// Between forgeries, which are a Poisson process.
    fn pause(&mut self) -> f64 {
        if self.channel.forged_per_second == 0.0 {
            return f64::INFINITY;
        }
        -1e3 * (1.0 - self.random.random::<f64>()).ln() / self.channel.forged_per_second
    }
}

impl Iterator for Air {
    type Item = Packet;

    fn next(&mut self) -> Option<Packet> {
        let mut packet = self.send()?;
        if self.channel.contention {
            if self.free - packet.arrival > BEACON_INTERVAL_MS {
                return Some(Packet {
                    is_lost: true,
                    ..packet
                });
            }
            packet.arrival = packet.arrival.max(self.free);
        }
        self.free = packet.arrival + packet.airtime;
        // A short packet does not overtake a long one.
        self.last_arrival =
            (packet.arrival + self.cost.radio.transit_ms(packet.airtime)).max(self.last_arrival);
        packet.arrival = self.last_arrival;
        packet.is_lost = self.random.random::<f64>() < self.loss;
        Some(packet)
    }
}
