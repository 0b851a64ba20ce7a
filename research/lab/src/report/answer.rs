//! Whether a scheme will do.

use serde::Serialize;

use super::Setting;
use super::table::{BAD, CATCH, CLOSE};
use crate::braking;
use crate::channel::{self, Channel, Traffic};
use crate::measure::{Class, Measurement, Origin};
use crate::{Cost, Estimate, OutOfRange};

/// A verifier that has no time for more than this share of the packets that it receives is overloaded.
const TOLERATED_DROPS: f64 = 0.01;

/// What one scheme means in a report's setting.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Its name.
    pub scheme: String,
    /// Where its figures come from.
    pub origin: Origin,
    /// What a message that it accepts is known to be.
    pub secures: Class,
    /// The same in words, with its conditions.
    pub security: String,
    /// Whether it works on the headline's road.
    pub verdict: Verdict,
    /// What the models were given.
    pub cost: Cost,
    /// The most vehicles whose every beacon one thread verifies.
    pub verifier_vehicles: u64,
    /// The most whose beacons fit on the air. It is 0 if its packets cannot be sent.
    pub air_vehicles: u64,
    /// The lesser of the two.
    pub largest_density: u64,
    /// The worst case, with batches where the scheme has them.
    pub braking: braking::Outcome,
    /// The two models on the headline's road.
    pub headline: Headline,
}

/// The two models on the headline's road.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Headline {
    /// Each of the two cars verifies a beacon from each neighbour.
    pub braking: braking::Outcome,
    /// Senders take turns on the air.
    pub channel: channel::Outcome,
}

/// How a scheme fares on the headline's road: the first of these that holds. Security plays no part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Its packets fit no frame, even in fragments.
    TooLong,
    /// The air has no room for its packets.
    AirFull,
    /// The cars collide at both ends of its interval.
    Crash,
    /// The verifier falls behind at both ends.
    Overloaded,
    /// The cars collide, or the verifier falls behind, at the slow end only.
    Marginal,
    /// The scheme works at both ends of its interval.
    InTime,
}

impl Answer {
    pub(super) fn new(measured: &Measurement, setting: &Setting) -> Result<Self, OutOfRange> {
        let cost = setting.link.carry(measured);
        let (verifier_vehicles, air_vehicles) = (
            Channel::new(1).verifier_capacity(&cost) as u64,
            cost.air_capacity(),
        );
        let channel = setting.channel.study(&setting.traffic, &cost)?;
        let braking = setting
            .headline_road(channel.demanded_share())
            .outcome(&cost)?;
        let verdict = verdict(setting, &cost, &braking)?;
        Ok(Self {
            scheme: measured.scheme.clone(),
            origin: measured.origin,
            secures: measured.class(),
            security: measured.security(),
            verdict,
            cost,
            verifier_vehicles,
            air_vehicles,
            largest_density: verifier_vehicles.min(air_vehicles),
            braking: setting.road.outcome(&cost)?,
            headline: Headline { braking, channel },
        })
    }

    /// Microseconds for each message, by the faster way.
    pub(super) fn time(&self) -> Estimate {
        self.cost.batched().unwrap_or(self.cost.single()) * 1e3
    }

    /// The bytes that it adds to a beacon, on average.
    pub(super) fn added_bytes(&self, setting: &Setting) -> f64 {
        (self.cost.packet_bytes - f64::from(setting.link.payload_bytes)).max(0.0)
    }

    /// Its verdict in a few words.
    pub(super) fn verdict_words(&self) -> &'static str {
        match self.verdict {
            Verdict::TooLong => "too long to send",
            Verdict::AirFull => "no room on the air",
            Verdict::Crash => "too slow: crash",
            Verdict::Overloaded => "cannot keep up",
            Verdict::Marginal => "marginal",
            Verdict::InTime => "in time",
        }
    }

    /// Its verdict as a cell of a table, with the mark in front.
    pub(super) fn verdict_cell(&self) -> String {
        self.cell(
            self.verdict == Verdict::InTime,
            self.verdict == Verdict::Marginal,
            self.verdict_words(),
        )
    }

    /// The worst case, for a table.
    pub(super) fn braking_cell(&self) -> String {
        let braking::Outcome {
            ending,
            crash_is_marginal,
            ..
        } = &self.braking;
        let words = match ending.crash {
            true if !self.cost.fits_a_frame() => "never sent".into(),
            true => super::papers::ending(ending),
            false => "stops".into(),
        };
        self.cell(!ending.crash, *crash_is_marginal, &words)
    }

    /// Only a scheme that cannot be forged gets a tick.
    fn cell(&self, is_good: bool, is_marginal: bool, words: &str) -> String {
        let flaw = if self.secures == Class::GroupKey {
            "forgeable"
        } else {
            "weak"
        };
        match (is_marginal, is_good, self.secures.is_forgeable()) {
            (true, _, true) => format!("{CLOSE} marginal; {flaw}"),
            (true, _, false) => format!("{CLOSE} marginal"),
            (_, false, _) => format!("{BAD} {words}"),
            (_, _, true) => format!("{CATCH} {flaw}; {words}"),
            _ => format!("✓ {words}"),
        }
    }
}

fn verdict(
    setting: &Setting,
    cost: &Cost,
    braking: &braking::Outcome,
) -> Result<Verdict, OutOfRange> {
    Ok(if !cost.fits_a_frame() {
        Verdict::TooLong
    } else if cost.air_capacity() < setting.channel.vehicles.into() {
        Verdict::AirFull
    } else if braking.ending.crash && !braking.crash_is_marginal {
        Verdict::Crash
    } else if braking.overloaded && !braking.overload_is_marginal {
        Verdict::Overloaded
    } else {
        match falls_behind(setting, cost)? {
            [true, _] => Verdict::Overloaded,
            [_, true] => Verdict::Marginal,
            _ if braking.crash_is_marginal || braking.overload_is_marginal => Verdict::Marginal,
            _ => Verdict::InTime,
        }
    })
}

/// Whether strangers and forgeries, which the two cars do not have, make the verifier drop packets: at
/// the fast end of its interval, and at the slow end.
fn falls_behind(setting: &Setting, cost: &Cost) -> Result<[bool; 2], OutOfRange> {
    let (channel, [fast, slow]) = (&setting.channel, cost.ends());
    if matches!(setting.traffic, Traffic::Crowd)
        && channel.is_static()
        && channel.forged_per_second == 0.0
    {
        return Ok([false; 2]);
    }
    let drops = |cost| {
        let outcome = channel.simulate_on(&setting.traffic, cost)?;
        Ok(outcome.dropped as f64
            > TOLERATED_DROPS * outcome.demanded_share() * outcome.received as f64)
    };
    let when_slow = drops(&slow)?;
    Ok([when_slow && drops(&fast)?, when_slow])
}
