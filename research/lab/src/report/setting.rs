//! The road and the processor that a report is about.

use crate::braking::Road;
use crate::channel::{Channel, Queue, Traffic};
use crate::options::{Cars, Link, Neighbours};
use crate::{BEACON_INTERVAL_MS, Cost, Error};

/// The share of the channel that the standard's packets fill on the default road. Congestion control
/// holds a real channel to about this.
const USUAL_LOAD: f64 = 0.65;
/// What a CAM on P-256 adds to its payload, and what its certificate adds to one beacon in ten.
const STANDARD_BYTES: [f64; 2] = [95.0, 145.0];

/// The options of a report.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReportOptions {
    #[command(flatten)]
    link: Link,

    #[command(flatten)]
    neighbours: Neighbours,

    #[command(flatten)]
    cars: Cars,
}

/// The same, with the trace or the capture read.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(super) link: Link,
    /// The two cars, with the messages of the worst case.
    pub(super) road: Road,
    /// The neighbours on the headline's road.
    pub traffic: Traffic,
    pub(super) channel: Channel,
    file_name: Option<String>,
}

impl ReportOptions {
    /// Checks the options, and reads the trace or the capture.
    pub fn open(&self) -> Result<Setting, Error> {
        let (link, road) = (self.link, self.cars.road()?);
        link.check()?;
        let (traffic, channels) = self.neighbours.open(usual_channel(link))?;
        let [channel] = channels[..] else {
            return Err(Error::Usage(
                "a report has one road, so --vehicles takes one number".into(),
            ));
        };
        Ok(Setting {
            link,
            road,
            traffic,
            channel,
            file_name: self.neighbours.file_name(),
        })
    }
}

/// The papers' two cars and radio.
impl Default for Setting {
    fn default() -> Self {
        let link = Link::default();
        Self {
            link,
            road: Road::default(),
            traffic: Traffic::Crowd,
            channel: usual_channel(link),
            file_name: None,
        }
    }
}

impl Setting {
    /// The two cars on the headline's road, where each verifies this share of its neighbours' beacons.
    pub(super) fn headline_road(&self, share: f64) -> Road {
        let beacons = (f64::from(self.channel.vehicles) * share).ceil().max(1.0) as u32;
        Road {
            beacons,
            messages: 2 * beacons,
            ..self.road
        }
    }

    /// The share of the channel that the standard's packets would fill.
    pub(super) fn standard_load(&self) -> f64 {
        f64::from(self.channel.vehicles) * standard(self.link).mean_airtime_ms()
            / BEACON_INTERVAL_MS
    }

    /// The most bytes that a scheme can add to every beacon, if the air has room for any.
    pub(super) fn spare_bytes(&self) -> Option<f64> {
        let bare = self.link.carry(Cost::given(1.0));
        let fits = |&added: &f64| {
            let cost = bare.with_bytes(bare.bare_bytes() + added, 0.0, 1);
            cost.air_capacity() >= self.channel.vehicles.into()
        };
        (1..).map(f64::from).take_while(fits).last()
    }

    /// The headline's road, as a noun phrase.
    pub(super) fn words(&self) -> String {
        let Channel {
            vehicles,
            forged_per_second,
            ..
        } = self.channel;
        let mut words = match &self.file_name {
            Some(name) => format!("the neighbours of {name}, up to {vehicles} at once"),
            None => format!("{vehicles} neighbours"),
        };
        words += &format!(
            ", with beacons of {} bytes over {}",
            self.link.payload_bytes,
            self.link.radio.name()
        );
        words.extend(
            self.link
                .frame_bytes
                .map(|bytes| format!(" in frames of {bytes} bytes")),
        );
        if forged_per_second > 0.0 {
            words += &format!(", and {forged_per_second} forgeries a second");
        }
        words + self.queue_words()
    }

    /// Nothing for the usual queue.
    pub(super) fn queue_words(&self) -> &'static str {
        match self.channel.queue {
            Queue::Fifo => "",
            Queue::Batches { .. } => ", verified in batches that are waited for",
            Queue::Listen => ", verified as the scheduler of roadseal listen chooses",
            Queue::OnDemand { .. } => ", verified on demand",
        }
    }
}

/// As many vehicles, in tens, as the air can carry in the standard's packets.
fn usual_channel(link: Link) -> Channel {
    let tens = USUAL_LOAD * BEACON_INTERVAL_MS / standard(link).mean_airtime_ms() / 10.0;
    Channel {
        seconds: 10.0,
        contention: true,
        ..Channel::new((10 * tens as u32).max(1))
    }
}

fn standard(link: Link) -> Cost {
    let (plain, [added, certificate]) = (Cost::given(1.0), STANDARD_BYTES);
    link.carry(plain.with_bytes(plain.bare_bytes() + added, certificate, 10))
}
