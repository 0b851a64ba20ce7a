//! A place on the road: who is there, where it drives, and its luck.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use roadseal_dot2::Location;

use super::Scenario;
use super::beacon::Motion;
use super::scenario::ticks;
use super::trace::{DEGREE, State};
use crate::{Reason, Time64};

/// In metres.
const LANE_WIDTH: f64 = 3.5;
/// In metres a second. A vehicle that is in range only briefly sees less of the road.
const TOP_SPEED: f64 = 36.0;
/// The most that a CAM and a BSM can state. SUMO moves a vehicle that is stuck faster than that.
const TOP_STATED_SPEED: f64 = 163.0;

pub struct Course {
    place: u32,
    /// Each place has a stream of its own, so threads change nothing.
    pub random: ChaCha8Rng,
    /// Ticks since the vehicle came into range.
    age: u32,
    /// On a trace, the vehicle that is here and the tick.
    traced: Option<(usize, u32)>,
    /// On a trace, whether that vehicle has just come into range.
    has_arrived: bool,
}

impl Course {
    pub fn new(place: u32, scenario: &Scenario) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(scenario.seed);
        random.set_stream(place.into());
        let age = random.next_u32() % ticks(scenario.stay);
        Self {
            place,
            random,
            age,
            traced: None,
            has_arrived: false,
        }
    }

    /// Starts a tick, and says whether a vehicle is here. Only a trace leaves a place empty.
    pub fn enter(&mut self, scenario: &Scenario, tick: u32) -> bool {
        let Some(trace) = &scenario.trace else {
            return true;
        };
        let visit = trace.visit(self.place as usize, tick);
        self.traced = visit.map(|visit| (visit.vehicle, tick));
        self.has_arrived = visit.is_some_and(|visit| visit.ticks.start == tick);
        if self.has_arrived {
            // It has had its pseudonym for some time already.
            self.age = self.random.next_u32() % ticks(scenario.pseudonym);
        }
        visit.is_some()
    }

    /// Draws the fault of this tick's frame.
    pub fn fault(&mut self, scenario: &Scenario) -> Option<Reason> {
        scenario.pick((self.random.next_u64() >> 11) as f64 / (1u64 << 53) as f64)
    }

    /// Whether this tick is the first of a vehicle or of its next pseudonym.
    pub fn starts_pseudonym(&self, scenario: &Scenario) -> bool {
        self.has_arrived || self.age.is_multiple_of(ticks(scenario.pseudonym))
    }

    /// Ends the tick.
    pub fn advance(&mut self, scenario: &Scenario) {
        let period = self.traced.map_or(scenario.stay, |_| scenario.pseudonym);
        self.age = (self.age + 1) % ticks(period);
    }

    pub fn motion(&self, scenario: &Scenario, time: Time64, station: u32, count: u32) -> Motion {
        let State {
            point: [east, north],
            speed,
            heading,
        } = match (&scenario.trace, self.traced) {
            (Some(trace), Some((vehicle, tick))) => trace.state(vehicle, tick),
            _ => self.on_the_road(scenario),
        };
        let [latitude, longitude] = scenario.origin;
        let longitude = longitude + east / (DEGREE * latitude.to_radians().cos());
        let longitude = (longitude + 180.0).rem_euclid(360.0) - 180.0;
        let location = Location {
            latitude: ((latitude + north / DEGREE).clamp(-90.0, 90.0) * 1e7).round() as i32,
            longitude: ((longitude * 1e7).round() as i32).max(-1_799_999_999),
            // Decimetres above −409.6 m.
            elevation: 4096 + 2000,
        };
        Motion {
            station,
            count,
            time,
            location,
            speed: speed.min(TOP_STATED_SPEED),
            heading,
        }
    }

    /// The road runs east and west, with three lanes each way.
    fn on_the_road(&self, scenario: &Scenario) -> State {
        let (stay, age) = (
            f64::from(ticks(scenario.stay)) / 10.0,
            f64::from(self.age) / 10.0,
        );
        let speed = (scenario.road_length / stay).min(TOP_SPEED);
        let north = (f64::from(self.place % 6) - 2.5) * LANE_WIDTH;
        // Traffic keeps right.
        let (heading, sign) = if north < 0.0 {
            (90.0, 1.0)
        } else {
            (270.0, -1.0)
        };
        let point = [sign * speed * (age - stay / 2.0), north];
        State {
            point,
            speed,
            heading,
        }
    }
}
