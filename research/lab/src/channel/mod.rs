//! A discrete-event simulation of one receiver among vehicles that each send ten beacons a second.
//!
//! The defaults are those of Abdel Hakeem, Abd El-Gawad and Kim, "Comparative Experiments of V2X
//! Security Protocol Based on Hash Chain Cryptography". The same seed gives the same result.

mod air;
mod capture;
mod queues;
mod receiver;
mod vehicles;

use roadseal::generate::Trace;
use serde::Serialize;

pub use self::capture::Capture;

use self::air::Air;
use self::receiver::Receiver;
use crate::bounds::{OutOfRange, positive, within};
use crate::measure::SENDERS;
use crate::{BEACON_INTERVAL_MS, Cost};

/// The most packets in one run, which then takes a minute or so.
const MOST_PACKETS: f64 = 5e8;
/// On a road that nobody leaves, strangers are timed in a second run, in which each vehicle stays this
/// many seconds. That run has at least this many packets, and so some 200 strangers.
const TRIAL_S: f64 = 10.0;
const TRIAL_PACKETS: f64 = 2e4;

/// Who sends, and when.
#[derive(Clone, Debug, Default)]
pub enum Traffic {
    /// So many vehicles, all in range.
    #[default]
    Crowd,
    /// The vehicles of a trace that a receiver hears.
    Trace(Trace),
    /// The arrivals in a capture.
    Capture(Capture),
}

/// The traffic, and the receiver.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Channel {
    /// How many are in range, or on a trace or a capture the most at once.
    pub vehicles: u32,
    /// How long a vehicle of a crowd is in range before another takes its place. `None` is for ever.
    pub stay_s: Option<f64>,
    /// How long a vehicle keeps a pseudonym. `None` is for ever.
    pub pseudonym_s: Option<f64>,
    /// For how long packets are counted. A crowd also sends before and after, so the state is steady.
    pub seconds: f64,
    /// The share of packets lost. `None` is the paper's: 1% up to 10 vehicles, rising to 5% at 100.
    pub loss: Option<f64>,
    /// Whether senders take turns on the air, and give up a packet when their next is due. Without
    /// it airtime only delays a packet, as in the papers.
    pub contention: bool,
    /// Forged packets a second. Each costs as much as a good one, or in a new name as a stranger's.
    pub forged_per_second: f64,
    /// Whether they come in the vehicles' names, and not in new ones.
    pub impersonate: bool,
    /// How long a packet may wait in the queue.
    pub expiry_ms: f64,
    /// The time in the two protocol stacks. With the airtime it makes the paper's 2 ms.
    pub processing_ms: f64,
    /// How the receiver chooses what to verify.
    #[serde(flatten)]
    pub queue: Queue,
    /// Fixes the vehicles' phases, the losses and the forgeries.
    pub seed: u64,
}

/// How a receiver chooses what to verify.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "queue", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Queue {
    /// In order of arrival. A scheme with batches takes what is waiting, and never waits for more.
    Fifo,
    /// In order of arrival, and in batches that it waits for.
    Batches {
        /// A batch closes when it has this many packets,
        #[serde(rename = "batch")]
        size: u32,
        /// or its oldest has waited this long.
        fill_ms: f64,
    },
    /// The scheduler of `roadseal listen`.
    Listen,
    /// As `Fifo`, but only the messages that the receiver would act on, and every forgery.
    #[serde(rename = "on-demand")]
    OnDemand {
        /// Without a trace, those of this share of the senders.
        #[serde(rename = "demand_share")]
        share: f64,
        /// On a trace, those of senders this near.
        #[serde(rename = "demand_range_m")]
        within_m: f64,
    },
}

/// What became of the vehicles' packets. Forged ones are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// By all vehicles.
    pub sent: u64,
    /// Those that reached the receiver.
    pub received: u64,
    /// Those of them that came before their sender's whole certificate, and were dropped.
    pub without_certificate: u64,
    /// Those that were queued, and for which the verifier had no time.
    pub dropped: u64,
    /// Those that got their verdict.
    pub verified: u64,
    /// Of those sent.
    pub verified_ratio: f64,
    /// The same in closed form, where there is one.
    pub closed_form_ratio: Option<f64>,
    /// With verify-on-demand, how many of those sent the receiver would act on.
    pub demanded: Option<u64>,
    /// The share of those that is verified.
    pub demanded_ratio: Option<f64>,
    /// From the start of signing to the verdict. `None` if nothing was verified.
    pub mean_delay_ms: Option<f64>,
    /// The longest such delay.
    pub max_delay_ms: Option<f64>,
    /// The pseudonyms that were new to the receiver.
    pub strangers: u64,
    /// Those that had a message verified before they left.
    pub strangers_verified: u64,
    /// For those, from the first beacon that each sent in range to its first verdict.
    pub mean_first_ms: Option<f64>,
    /// The time that 95% of them are within.
    pub p95_first_ms: Option<f64>,
    /// The longest such time.
    pub max_first_ms: Option<f64>,
    /// The airtime that all packets need, over the time that there is.
    pub channel_load: f64,
}

impl Traffic {
    /// What a reader of the results should know, such as that a capture was cut short.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Capture(capture) => &capture.warnings,
            _ => &[],
        }
    }
}

impl Outcome {
    /// The share of the packets sent that the receiver would act on.
    pub fn demanded_share(&self) -> f64 {
        (self.demanded).map_or(1.0, |demanded| demanded as f64 / self.sent.max(1) as f64)
    }
}

impl Channel {
    /// The paper's channel, with this many vehicles, for a minute.
    pub fn new(vehicles: u32) -> Self {
        Self {
            vehicles,
            stay_s: None,
            pseudonym_s: None,
            seconds: 60.0,
            loss: None,
            contention: false,
            forged_per_second: 0.0,
            impersonate: false,
            expiry_ms: 100.0,
            processing_ms: 1.5,
            queue: Queue::Fifo,
            seed: 1,
        }
    }

    /// Runs a crowd with a scheme of this cost.
    pub fn simulate(&self, cost: &Cost) -> Result<Outcome, OutOfRange> {
        self.simulate_on(&Traffic::Crowd, cost)
    }

    /// Runs this traffic. For a trace or a capture, `vehicles` must be the most that it has at once.
    pub fn simulate_on(&self, traffic: &Traffic, cost: &Cost) -> Result<Outcome, OutOfRange> {
        self.check()?;
        cost.check()?;
        let (air, mut receiver) = (
            Air::new(self, traffic, cost),
            Receiver::new(self, traffic, cost),
        );
        match self.queue {
            Queue::Fifo | Queue::OnDemand { .. } => {
                queues::fifo(air, self, (self.largest_turn(cost), 0.0), &mut receiver)
            }
            Queue::Batches { size, fill_ms } => {
                queues::fifo(air, self, (size as usize, fill_ms), &mut receiver)
            }
            Queue::Listen => queues::listen(air, self, cost, &mut receiver),
        }
        let mut outcome = receiver.outcome(self);
        if let Traffic::Crowd = traffic {
            outcome.channel_load = self.load(cost);
            outcome.closed_form_ratio = self.closed_form(cost);
        }
        Ok(outcome)
    }

    /// The same, and with the time to verify a stranger even on a road that has none.
    pub fn study(&self, traffic: &Traffic, cost: &Cost) -> Result<Outcome, OutOfRange> {
        let outcome = self.simulate_on(traffic, cost)?;
        if !(matches!(traffic, Traffic::Crowd) && self.is_static()) {
            return Ok(outcome);
        }
        let trial = Self {
            seconds: (self.seconds.min(TRIAL_S)).max(TRIAL_PACKETS / self.packets_per_ms() / 1e3),
            stay_s: Some(TRIAL_S),
            ..*self
        };
        let Outcome {
            strangers,
            strangers_verified,
            mean_first_ms,
            p95_first_ms,
            max_first_ms,
            ..
        } = trial.simulate(cost)?;
        Ok(Outcome {
            strangers,
            strangers_verified,
            mean_first_ms,
            p95_first_ms,
            max_first_ms,
            ..outcome
        })
    }

    /// Whether the vehicles of a crowd neither leave nor change pseudonyms.
    pub fn is_static(&self) -> bool {
        self.stay_s.or(self.pseudonym_s).is_none()
    }

    /// The most vehicles whose every beacon the first-in, first-out queue can verify.
    pub fn verifier_capacity(&self, cost: &Cost) -> f64 {
        let turn = self.largest_turn(cost);
        BEACON_INTERVAL_MS * turn as f64 / cost.together_ms(turn)
    }

    /// The share of packets that is lost.
    pub fn loss(&self) -> f64 {
        let crowding = (f64::from(self.vehicles) - 10.0) / 90.0;
        self.loss.unwrap_or(0.01 + 0.04 * crowding.clamp(0.0, 1.0))
    }

    /// Whether each parameter is one that a channel could have.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within(
            "the number of vehicles",
            self.vehicles.into(),
            [1.0, 1e5],
            "",
        )?;
        within("the duration", self.seconds, [0.1, 86_400.0], " s")?;
        for (name, seconds) in [
            ("a stay", self.stay_s),
            ("a pseudonym's life", self.pseudonym_s),
        ] {
            within(name, seconds.unwrap_or(1.0), [0.1, 604_800.0], " s")?;
        }
        if let Queue::OnDemand { share, within_m } = self.queue {
            positive("the share that is demanded", share, 1.0, "")?;
            positive("the range that is demanded", within_m, 100_000.0, " m")?;
        }
        within("the loss", self.loss(), [0.0, 1.0], "")?;
        within(
            "the rate of forgeries",
            self.forged_per_second,
            [0.0, 1e6],
            " a second",
        )?;
        positive("the expiry time", self.expiry_ms, 10_000.0, " ms")?;
        within(
            "the processing time",
            self.processing_ms,
            [0.0, 10_000.0],
            " ms",
        )?;
        if let Queue::Batches { size, fill_ms } = self.queue {
            within("a batch", size.into(), [1.0, 1e5], " packets")?;
            positive(
                "the filling time",
                fill_ms,
                self.expiry_ms,
                " ms, the expiry time",
            )?;
        }
        let packets = 1e3 * self.seconds * self.packets_per_ms();
        positive("the number of packets in a run", packets, MOST_PACKETS, "")
    }

    /// In a steady state the verifier takes all that arrives, or as much as it can.
    fn closed_form(&self, cost: &Cost) -> Option<f64> {
        let fills_buffers = self.impersonate && cost.held_per_sender.is_some();
        let costs_more =
            cost.batch_verify_ms.is_some() || cost.first_verify_ms.is_some() && !self.impersonate;
        let is_plain =
            self.is_static() && (self.forged_per_second == 0.0 || !(fills_buffers || costs_more));
        let on_air = if !cost.fits_a_frame() {
            0.0
        } else if self.contention {
            self.load(cost).recip().min(1.0)
        } else {
            1.0
        };
        let capacity = self.verifier_capacity(cost) / BEACON_INTERVAL_MS / self.packets_per_ms();
        (self.queue == Queue::Fifo && is_plain).then(|| capacity.min(on_air * (1.0 - self.loss())))
    }

    /// A batch must leave those behind it time to be verified.
    fn largest_turn(&self, cost: &Cost) -> usize {
        let fits = |&count: &usize| cost.together_ms(count) <= self.expiry_ms / 2.0;
        cost.batch_verify_ms
            .and_then(|_| (1..=SENDERS).rfind(fits))
            .unwrap_or(1)
    }

    fn load(&self, cost: &Cost) -> f64 {
        self.packets_per_ms() * cost.mean_airtime_ms()
    }

    fn packets_per_ms(&self) -> f64 {
        f64::from(self.vehicles) / BEACON_INTERVAL_MS + self.forged_per_second / 1e3
    }
}
