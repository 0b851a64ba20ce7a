//! What the models need to know of a scheme.

use roadseal_mac::tesla::Limits;
use serde::Serialize;

use crate::bounds::{OutOfRange, positive, within};
use crate::measure::{Measurement, Origin, PAYLOAD_BYTES, SENDERS};
use crate::{BEACON_INTERVAL_MS, Estimate, Radio, estimate};

/// What a scheme costs a sender, the air and a receiver.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Cost {
    /// To sign a message.
    pub sign_ms: f64,
    /// To verify one by itself.
    pub verify_ms: f64,
    /// For each of [`SENDERS`] from as many senders, verified together, if that is faster.
    pub batch_verify_ms: Option<f64>,
    /// The ends of the interval of `verify_ms`, as multiples of it.
    pub verify_noise: [f64; 2],
    /// The same for `batch_verify_ms`.
    pub batch_noise: [f64; 2],
    /// To verify a stranger's first message, with its certificate. `None` if it costs what any other does.
    pub first_verify_ms: Option<f64>,
    /// What each of a stranger's next [`WARM_UP`](crate::measure::WARM_UP) messages costs beyond the usual.
    pub warm_up_ms: f64,
    /// Whether a batch has one verdict, so that a forgery in it must be searched for.
    pub is_one_equation: bool,
    /// Whether a message is held until its sender's next one brings the key, as in TESLA.
    pub waits_for_key: bool,
    /// How many packets in one sender's name can be held, if a forged one can be among them.
    pub held_per_sender: Option<usize>,
    /// A packet's payload and all that the scheme adds, on average.
    pub packet_bytes: f64,
    /// The packet with the whole certificate.
    pub longest_packet_bytes: f64,
    /// What the certificate adds to a packet. A receiver needs no certificate if this is 0.
    pub certificate_bytes: f64,
    /// A certificate is sent once in this many beacons.
    pub certificate_every: u32,
    /// What carries the packets.
    pub radio: Radio,
    /// The most that the radio carries in a frame.
    pub frame_bytes: u32,
    /// Whether these figures were stated by someone, and not measured.
    pub is_supplied: bool,
}

impl Cost {
    /// The longest cycle of beacons that a certificate can be sent in.
    pub const LONGEST_CYCLE: u32 = 50;

    /// A scheme that takes this long to verify, and costs nothing else.
    pub fn given(verify_ms: f64) -> Self {
        Self {
            sign_ms: 0.0,
            verify_ms,
            batch_verify_ms: None,
            verify_noise: [1.0; 2],
            batch_noise: [1.0; 2],
            first_verify_ms: None,
            warm_up_ms: 0.0,
            is_one_equation: false,
            waits_for_key: false,
            held_per_sender: None,
            packet_bytes: PAYLOAD_BYTES as f64,
            longest_packet_bytes: PAYLOAD_BYTES as f64,
            certificate_bytes: 0.0,
            certificate_every: 10,
            radio: Radio::Dsrc,
            frame_bytes: Radio::Dsrc.frame_bytes(),
            is_supplied: true,
        }
    }

    /// The same with other sizes: a packet with no certificate, and a certificate once in so many.
    pub fn with_bytes(self, bare: f64, certificate: f64, every: u32) -> Self {
        Self {
            packet_bytes: bare + certificate / f64::from(every),
            longest_packet_bytes: bare + certificate,
            certificate_bytes: certificate,
            certificate_every: every,
            ..self
        }
    }

    /// A packet with no certificate.
    pub fn bare_bytes(&self) -> f64 {
        self.longest_packet_bytes - self.certificate_bytes
    }

    /// Into how many equal parts the certificate is cut, to ride with the first beacons of its cycle.
    /// `None` if a bare packet is too long for a frame, or the cycle too short for the parts.
    pub fn fragments(&self) -> Option<u32> {
        let room = f64::from(self.frame_bytes) - self.bare_bytes();
        if self.certificate_bytes == 0.0 {
            return (room >= 0.0).then_some(0);
        }
        let count = (self.certificate_bytes / room).ceil();
        (room > 0.0 && count <= self.certificate_every.into()).then_some(count as u32)
    }

    /// Whether a receiver can be sent all that it needs, in fragments if need be.
    pub fn fits_a_frame(&self) -> bool {
        self.fragments().is_some()
    }

    /// The airtime of the beacon at this place in a certificate's cycle.
    pub fn airtime_ms(&self, phase: u32) -> f64 {
        let fragments = self.fragments().unwrap_or(1);
        let fragment = match phase < fragments {
            true => (self.certificate_bytes / f64::from(fragments)).ceil(),
            false => 0.0,
        };
        (self.radio).airtime_ms(self.bare_bytes() + fragment, self.frame_bytes)
    }

    /// The same, on average over the cycle.
    pub fn mean_airtime_ms(&self) -> f64 {
        let cycle = self
            .fragments()
            .filter(|&it| it == 0)
            .map_or(self.certificate_every, |_| 1);
        (0..cycle).map(|phase| self.airtime_ms(phase)).sum::<f64>() / f64::from(cycle)
    }

    /// The most vehicles whose beacons the air has room for.
    pub fn air_capacity(&self) -> u64 {
        match self.fits_a_frame() {
            true => (BEACON_INTERVAL_MS / self.mean_airtime_ms()) as u64,
            false => 0,
        }
    }

    /// Milliseconds to verify a message by itself.
    pub fn single(&self) -> Estimate {
        let (value, interval) = (
            self.verify_ms,
            self.verify_noise.map(|it| it * self.verify_ms),
        );
        Estimate { value, interval }
    }

    /// Milliseconds for each message of a batch, if that is faster.
    pub fn batched(&self) -> Option<Estimate> {
        let value = self.batch_verify_ms?;
        let interval = self.batch_noise.map(|it| it * value);
        Some(Estimate { value, interval })
    }

    /// The same at the fast end of its intervals, and at the slow end.
    pub fn ends(&self) -> [Self; 2] {
        [0, 1].map(|end| Self {
            verify_ms: self.single().interval[end],
            batch_verify_ms: self.batched().map(|it| it.interval[end]),
            first_verify_ms: self.first_verify_ms.map(|ms| ms * self.verify_noise[end]),
            ..*self
        })
    }

    /// The same without batches.
    pub fn singly(self) -> Self {
        Self {
            batch_verify_ms: None,
            ..self
        }
    }

    /// The time for `count` good messages that are all at hand.
    ///
    /// It is on the line between the two sizes that were measured, one and [`SENDERS`]. More than
    /// that go in several batches.
    pub fn together_ms(&self, count: usize) -> f64 {
        let Some(each) = self.batch_verify_ms else {
            return count as f64 * self.verify_ms;
        };
        let full = each * SENDERS as f64;
        let rest = match count % SENDERS {
            0 => 0.0,
            rest => {
                self.verify_ms + (full - self.verify_ms) * (rest - 1) as f64 / (SENDERS - 1) as f64
            }
        };
        (count / SENDERS) as f64 * full + rest
    }

    pub(crate) fn check(&self) -> Result<(), OutOfRange> {
        positive("the verification time", self.verify_ms, 10_000.0, " ms")?;
        within("the signing time", self.sign_ms, [0.0, 10_000.0], " ms")?;
        positive("a frame", self.frame_bytes.into(), 100_000.0, " bytes")?;
        let cycle = [1.0, Self::LONGEST_CYCLE.into()];
        within(
            "a certificate's cycle",
            self.certificate_every.into(),
            cycle,
            " beacons",
        )?;
        positive("a packet", self.bare_bytes(), 100_000.0, " bytes")
    }
}

impl From<&Measurement> for Cost {
    fn from(measured: &Measurement) -> Self {
        let (road, single) = road_times(measured);
        let pays = |it: &Estimate| road.value < it.value && road.value * SENDERS as f64 >= it.value;
        let (single, batch) = match single.filter(pays) {
            Some(single) => (single, Some(road)),
            None => (road, None),
        };
        let first = measured.road_first_us.or(measured.first_verify_us);
        let name = measured.built_in_name();
        let cost = Self {
            sign_ms: measured.sign_us / 1e3,
            batch_verify_ms: batch.map(|batch| batch.value / 1e3),
            verify_noise: single.factors(),
            batch_noise: batch.map_or([1.0; 2], Estimate::factors),
            first_verify_ms: first
                .filter(|&first| first > single.value)
                .map(|it| it / 1e3),
            warm_up_ms: measured
                .road_warm_up_us
                .map_or(0.0, |it| (it - road.value).max(0.0) / 1e3),
            is_one_equation: match name {
                Some(name) => measured.curve().is_some() || name.starts_with("scra-bgls"),
                None => batch.is_some(),
            },
            waits_for_key: measured.waits_for_key(),
            // The signed form holds only a packet whose signature is good.
            held_per_sender: (name == Some("tesla-mac"))
                .then(|| Limits::default().packets_per_sender),
            is_supplied: measured.origin == Origin::Supplied,
            ..Self::given(single.value / 1e3)
        };
        let (bare, certificate, every) = measured.packet_parts();
        cost.with_bytes(bare, certificate, every)
    }
}

/// Microseconds for each message of a round, and for a message by itself if that is known.
fn road_times(measured: &Measurement) -> (Estimate, Option<Estimate>) {
    let single = estimate!(measured.verify_us);
    match estimate!(measured.road_verify_us?) {
        Some(road) => (road, estimate!(measured.road_single_us?)),
        // The first release timed only the standard through the verifier. Its other batches
        // merged the messages under each key, and SCRA had one sender's labels in its cache.
        None if measured.scheme.starts_with("1609.2") => (
            estimate!(measured.batch_verify_us?).unwrap_or(single),
            Some(single),
        ),
        None => {
            let uncached = measured.table_ms.and(estimate!(measured.first_verify_us?));
            (uncached.unwrap_or(single), None)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_costs_what_was_measured_at_both_ends() {
        let cost = Cost {
            batch_verify_ms: Some(0.25),
            ..Cost::given(1.0)
        };
        let times = [0, 1, 222, 223, 444].map(|count| cost.together_ms(count));
        assert_eq!(times, [0.0, 1.0, 55.5, 56.5, 111.0]);
        assert_eq!(cost.singly().together_ms(444), 444.0);
    }

    #[test]
    fn the_models_take_the_roads_times_and_never_a_best_case() {
        let mut measured = Measurement {
            verify_us: 16.0,
            batch_verify_us: Some(8.0),
            first_verify_us: Some(500.0),
            table_ms: Some(1.0),
            ..Measurement::default()
        };
        let times = |measured: &Measurement| {
            let cost = Cost::from(measured);
            (cost.verify_ms, cost.batch_verify_ms)
        };
        assert_eq!(times(&measured), (0.5, None));
        (measured.road_verify_us, measured.road_single_us) = (Some(400.0), Some(390.0));
        assert_eq!(times(&measured), (0.4, None));
        measured.road_single_us = Some(800.0);
        assert_eq!(times(&measured), (0.8, Some(0.4)));
    }
}
