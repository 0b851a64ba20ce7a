//! The beacons of vehicles that send ten a second, on the papers' road or on a trace. Times are in milliseconds.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use roadseal::generate::Trace;

use super::air::Beacon;
use super::{Channel, Queue};
use crate::BEACON_INTERVAL_MS;

/// How far an interval may be from 100 ms, as a share. With none, a busy verifier whose time divides
/// the interval would give each vehicle the same luck for ever.
const WANDER: f64 = 0.01;
/// The age at which a pseudonym that never changes would end, in beacons.
const FOR_EVER: u32 = 1 << 30;

/// Places on the road, which take turns through each interval.
pub struct Vehicles {
    /// How far into each interval each place sends, in ascending order.
    phases: Vec<f64>,
    interval: u32,
    /// When the current interval began, and how long it is.
    start: f64,
    length: f64,
    place: usize,
    counted: Range<u32>,
    last_interval: u32,
    occupants: Occupants,
    /// In beacons: a pseudonym's life, and a certificate's cycle.
    pseudonym: u32,
    cycle: u32,
    demand: Option<Demand>,
}

enum Occupants {
    /// One vehicle in each place. When it leaves, another enters.
    Crowd {
        places: Vec<Occupant>,
        stay: u32,
        next_sender: u64,
        /// A generator apart from the channel's, so that coming and going changes no loss or forgery.
        random: Box<ChaCha8Rng>,
    },
    Traced {
        trace: Trace,
        /// By vehicle, the age of its pseudonym at the start.
        ages: Vec<u32>,
    },
}

struct Occupant {
    sender: u64,
    /// In beacons: how long the vehicle has had its pseudonym, and how much longer it will stay.
    age: u32,
    left: u32,
}

/// Whose messages a receiver that verifies on demand acts on.
#[derive(Clone, Copy)]
enum Demand {
    Share(f64),
    WithinMetres(f64),
}

impl Vehicles {
    pub fn new(
        channel: &Channel,
        trace: Option<&Trace>,
        cycle: u32,
        random: &mut ChaCha8Rng,
    ) -> Self {
        let mut phases = Vec::from_iter((0..channel.vehicles).map(|_| random.random::<f64>()));
        phases.sort_by(f64::total_cmp);
        let intervals = |ms: f64| (ms / BEACON_INTERVAL_MS).round() as u32;
        let beacons = |seconds: Option<f64>| seconds.map_or(FOR_EVER, |it| intervals(1e3 * it));
        let (pseudonym, stay) = (beacons(channel.pseudonym_s), beacons(channel.stay_s));
        let mut random = Box::new(ChaCha8Rng::seed_from_u64(channel.seed));
        random.set_stream(1);
        // Half of FOR_EVER outlasts any run.
        let mut part_of = |span: u32| random.random_range(0..span.min(FOR_EVER / 2));

        // Time for the queues to fill, and for the last packet that counts to leave them. All of a trace counts, so it has no margin.
        let margin = trace.map_or(3 + intervals(2.0 * channel.expiry_ms), |_| 0);
        let counted = margin..margin + intervals(1e3 * channel.seconds);
        let occupants = match trace {
            Some(trace) => {
                let last = trace
                    .places()
                    .iter()
                    .flatten()
                    .map(|visit| visit.vehicle)
                    .max();
                let ages = (0..=last.unwrap_or(0))
                    .map(|_| part_of(pseudonym))
                    .collect();
                Occupants::Traced {
                    trace: trace.clone(),
                    ages,
                }
            }
            None => {
                let occupant = |sender| Occupant {
                    sender,
                    age: part_of(pseudonym),
                    left: stay - part_of(stay),
                };
                let next_sender = channel.vehicles.into();
                Occupants::Crowd {
                    places: (0..next_sender).map(occupant).collect(),
                    stay,
                    next_sender,
                    random,
                }
            }
        };
        // The last stranger that counts needs some cycles to be learnt.
        let tail = if trace.is_none() && !channel.is_static() {
            margin + 3 * cycle
        } else {
            margin
        };
        Self {
            phases,
            interval: 0,
            start: 0.0,
            length: BEACON_INTERVAL_MS,
            place: 0,
            last_interval: counted.end + tail,
            counted,
            occupants,
            pseudonym,
            cycle,
            demand: match channel.queue {
                Queue::OnDemand { within_m, .. } if trace.is_some() => {
                    Some(Demand::WithinMetres(within_m))
                }
                Queue::OnDemand { share, .. } => Some(Demand::Share(share)),
                _ => None,
            },
        }
    }

    /// When the next place's turn is, unless the run is over.
    pub fn due(&self) -> Option<f64> {
        (self.interval < self.last_interval)
            .then(|| self.start + self.length * self.phases[self.place])
    }

    /// Takes the next place's turn. `None` if the place is empty.
    pub fn send(&mut self, random: &mut ChaCha8Rng) -> Option<Beacon> {
        let beacon = self.beacon();
        self.place += 1;
        if self.place == self.phases.len() {
            (self.interval, self.place) = (self.interval + 1, 0);
            self.start += self.length;
            self.length = BEACON_INTERVAL_MS * (1.0 + random.random_range(-WANDER..WANDER));
        }
        beacon
    }

    fn beacon(&mut self) -> Option<Beacon> {
        let (place, tick, pseudonym) = (self.place, self.interval, self.pseudonym);
        let mut is_wanted = match self.demand {
            Some(Demand::Share(share)) => is_among(place, share),
            _ => true,
        };
        let (sender, age) = match &mut self.occupants {
            Occupants::Crowd {
                places,
                stay,
                next_sender,
                random,
            } => {
                let it = &mut places[place];
                if it.left == 0 || it.age == pseudonym {
                    (it.sender, *next_sender) = (*next_sender, *next_sender + 1);
                    it.age = 0;
                }
                if it.left == 0 {
                    (it.age, it.left) =
                        (random.random_range(0..pseudonym.min(FOR_EVER / 2)), *stay);
                }
                (it.age, it.left) = (it.age + 1, it.left - 1);
                (it.sender, it.age - 1)
            }
            Occupants::Traced { trace, ages } => {
                let vehicle = trace.visit(place, tick)?.vehicle;
                if let Some(Demand::WithinMetres(metres)) = self.demand {
                    is_wanted = trace.distance(vehicle, tick) <= metres;
                }
                let age = ages[vehicle] + tick;
                (
                    vehicle as u64 + ages.len() as u64 * u64::from(age / pseudonym),
                    age % pseudonym,
                )
            }
        };
        Some(Beacon {
            place,
            sender,
            phase: age % self.cycle,
            is_wanted,
            counts: self.counted.contains(&tick),
        })
    }
}

/// Picks this share of the numbers from 0, evenly spread.
pub fn is_among(number: usize, share: f64) -> bool {
    ((number + 1) as f64 * share).round() > (number as f64 * share).round()
}
