//! Whether a warning is verified in time to stop the car behind.
//!
//! Car A brakes at time 0. Car B follows at the same speed, and brakes as hard once the warning is
//! verified and its driver has reacted. The model is that of Baee, Simpson, Boyen, Foo and Pieprzyk,
//! "On the Efficiency of Pairing-Based Authentication for Connected Vehicles: Time is Not on Our
//! Side!", but a car that has stopped stays where it is.

use serde::Serialize;

use crate::bounds::{OutOfRange, positive, within};
use crate::measure::{BEACONS, SENDERS};
use crate::{BEACON_INTERVAL_MS, Cost};

/// Two cars, and the traffic around them. The default is the paper's worst case.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Road {
    /// Of both cars.
    pub speed_mps: f64,
    /// From B's front to A's rear.
    pub gap_m: f64,
    /// Of both cars.
    pub deceleration_mps2: f64,
    /// Of B's driver and brakes.
    pub reaction_s: f64,
    /// Any other delay, such as signing or airtime.
    pub extra_delay_ms: f64,
    /// How many messages are verified before B's driver is warned.
    pub messages: u32,
    /// How many beacons a car receives in every 100 ms.
    pub beacons: u32,
}

/// Where a car is, and how fast it goes. B's front starts at 0, and A's position is its rear's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Along the road.
    pub position_m: f64,
    /// Along the road.
    pub speed_mps: f64,
}

/// The moment of the crash, or else the cars at rest.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Ending {
    /// From A's braking to B's. It is infinite if the warning cannot be sent.
    pub delay_s: f64,
    /// Whether B hits A.
    pub crash: bool,
    /// When it does.
    pub time_s: Option<f64>,
    /// Of A's rear.
    pub position_a_m: f64,
    /// Of B's front.
    pub position_b_m: f64,
    /// Of A.
    pub speed_a_mps: f64,
    /// Of B.
    pub speed_b_mps: f64,
    /// How hard B hits.
    pub closing_speed_mps: f64,
    /// How far B would go on an empty road.
    pub stopping_distance_m: f64,
}

/// What a scheme means for a road.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What becomes of the cars.
    #[serde(flatten)]
    pub ending: Ending,
    /// The time that verifying took for each message.
    pub verify_ms: f64,
    /// How far B went meanwhile.
    pub verifying_distance_m: f64,
    /// The longest time for each that avoids a crash. `None` if no time would.
    pub safe_verify_ms: Option<f64>,
    /// The longest time for each that keeps up with the beacons.
    pub sustainable_verify_ms: f64,
    /// Whether beacons come faster than they are verified. The queue then grows without end, and the
    /// real delay is longer than the model's.
    pub overloaded: bool,
    /// Whether the scheme's packets fit the radio's frames, with its certificate in fragments. If not, B is never warned.
    pub fits_a_frame: bool,
    /// Whether the cars collide at one end of the time's interval, and not at the other.
    pub crash_is_marginal: bool,
    /// The same for `overloaded`.
    pub overload_is_marginal: bool,
}

impl Road {
    /// What happens with a scheme of this cost. A wait for the key counts as one beacon interval.
    pub fn outcome(&self, cost: &Cost) -> Result<Outcome, OutOfRange> {
        self.check()?;
        cost.check()?;
        let [fast, slow] = cost.ends().map(|end| self.at(&end));
        Ok(Outcome {
            crash_is_marginal: fast.ending.crash != slow.ending.crash,
            overload_is_marginal: fast.overloaded != slow.overloaded,
            ..self.at(cost)
        })
    }

    /// The outcome if the times were exact.
    fn at(&self, cost: &Cost) -> Outcome {
        let key_ms = if cost.waits_for_key {
            BEACON_INTERVAL_MS
        } else {
            0.0
        };
        let fixed_s = self.reaction_s + (self.extra_delay_ms + key_ms) / 1e3;
        let verifying_ms = cost.together_ms(self.messages as usize);
        let spare_ms = 1e3 * (self.gap_m / self.speed_mps - fixed_s);
        let messages = f64::from(self.messages);
        let fits_a_frame = cost.fits_a_frame();
        Outcome {
            ending: self.ending(match fits_a_frame {
                true => fixed_s + verifying_ms / 1e3,
                false => f64::INFINITY,
            }),
            fits_a_frame,
            verify_ms: verifying_ms / messages,
            verifying_distance_m: self.speed_mps * verifying_ms / 1e3,
            safe_verify_ms: (fits_a_frame && spare_ms > 0.0).then_some(spare_ms / messages),
            sustainable_verify_ms: BEACON_INTERVAL_MS / f64::from(self.beacons),
            overloaded: cost.together_ms(self.beacons as usize) > BEACON_INTERVAL_MS,
            crash_is_marginal: false,
            overload_is_marginal: false,
        }
    }

    /// What happens if B brakes this long after A.
    pub fn ending(&self, delay_s: f64) -> Ending {
        let time_s = self.crash_time(delay_s);
        let [a, b] = self.cars(delay_s, time_s.unwrap_or(f64::INFINITY));
        Ending {
            delay_s,
            crash: time_s.is_some(),
            time_s,
            position_a_m: a.position_m,
            position_b_m: b.position_m,
            speed_a_mps: a.speed_mps,
            speed_b_mps: b.speed_mps,
            closing_speed_mps: b.speed_mps - a.speed_mps,
            stopping_distance_m: self.speed_mps
                * (delay_s + self.speed_mps / (2.0 * self.deceleration_mps2)),
        }
    }

    /// A and B at some time, as if each were alone on the road.
    pub fn cars(&self, delay_s: f64, time_s: f64) -> [Motion; 2] {
        [
            self.car(self.gap_m, 0.0, time_s),
            self.car(0.0, delay_s, time_s),
        ]
    }

    fn car(&self, start: f64, brakes_at: f64, time: f64) -> Motion {
        let (u, a) = (self.speed_mps, self.deceleration_mps2);
        let speed = (u - a * (time - brakes_at)).clamp(0.0, u);
        Motion {
            position_m: start + u * time.min(brakes_at) + (u * u - speed * speed) / (2.0 * a),
            speed_mps: speed,
        }
    }

    fn crash_time(&self, delay: f64) -> Option<f64> {
        let (u, g, a) = (self.speed_mps, self.gap_m, self.deceleration_mps2);
        if u * delay <= g {
            return None;
        }
        let a_stops = u / a;
        let before_b_brakes = (2.0 * g / a).sqrt();
        let while_both_brake = g / (a * delay) + delay / 2.0;
        // B's speed where A comes to rest.
        let speed = (2.0 * a * (u * delay - g)).sqrt();
        Some(if before_b_brakes <= delay.min(a_stops) {
            before_b_brakes
        } else if while_both_brake <= a_stops {
            while_both_brake
        } else if speed < u {
            delay + (u - speed) / a
        } else {
            g / u + a_stops / 2.0
        })
    }

    /// Whether each parameter is one that a road could have.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("the speed", self.speed_mps, [0.01, 150.0], " m/s")?;
        positive("the gap", self.gap_m, 10_000.0, " m")?;
        within(
            "the deceleration",
            self.deceleration_mps2,
            [0.01, 50.0],
            " m/s²",
        )?;
        positive("the reaction time", self.reaction_s, 60.0, " s")?;
        within(
            "the extra delay",
            self.extra_delay_ms,
            [0.0, 60_000.0],
            " ms",
        )?;
        within(
            "the number of messages",
            self.messages.into(),
            [1.0, 1e6],
            "",
        )?;
        within("the number of beacons", self.beacons.into(), [1.0, 1e6], "")
    }
}

impl Default for Road {
    fn default() -> Self {
        Self {
            speed_mps: 30.0,
            gap_m: 30.0,
            deceleration_mps2: 9.0,
            reaction_s: 0.83,
            extra_delay_ms: 0.0,
            messages: BEACONS as u32,
            beacons: SENDERS as u32,
        }
    }
}
