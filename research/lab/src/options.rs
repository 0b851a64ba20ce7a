//! The models' options, as the command line and Python both give them.

use std::path::PathBuf;
use std::time::Duration;

use roadseal::generate::{Trace, Vantage};
use serde::Serialize;

use crate::bounds::{OutOfRange, positive, within};
use crate::braking::Road;
use crate::channel::{Capture, Channel, Queue, Traffic};
use crate::error::copy;
use crate::measure::PAYLOAD_BYTES;
use crate::{Cost, Error, Radio};

/// How long a vehicle of a trace keeps a pseudonym, in seconds: the five minutes of SAE J2945/1.
const PSEUDONYM_S: f64 = 300.0;

/// The two cars.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "The two cars", about = None, long_about = None)]
pub struct Cars {
    /// Messages to verify before the driver is warned: 111 at best on a crowded highway, 444 at worst
    #[arg(long, value_name = "N", default_value_t = Road::default().messages)]
    messages: u32,

    /// Of both cars, in m/s
    #[arg(long, value_name = "V", default_value_t = Road::default().speed_mps)]
    speed: f64,

    /// From B's front to A's rear, in metres
    #[arg(long, value_name = "M", default_value_t = Road::default().gap_m)]
    gap: f64,

    /// Of both cars, in m/s²
    #[arg(long, value_name = "A", default_value_t = Road::default().deceleration_mps2)]
    deceleration: f64,

    /// Of B's driver and brakes, in seconds
    #[arg(long, value_name = "S", default_value_t = Road::default().reaction_s)]
    reaction: f64,

    /// Any other delay, such as signing or airtime, in milliseconds
    #[arg(long, value_name = "T", default_value_t = Road::default().extra_delay_ms)]
    extra_delay_ms: f64,

    /// Beacons that a car receives in every 100 ms
    #[arg(long, value_name = "N", default_value_t = Road::default().beacons)]
    beacons: u32,
}

/// The radio, and what it carries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::Args)]
#[command(next_help_heading = "The radio", about = None, long_about = None)]
pub struct Link {
    /// What carries the packets
    #[arg(long, value_enum, ignore_case = true, default_value_t = Radio::Dsrc)]
    pub radio: Radio,

    /// The most bytes in a frame; a certificate is cut into fragments to fit [default: the radio's]
    #[arg(long, value_name = "N")]
    pub frame_bytes: Option<u32>,

    /// Bytes in a beacon, before the scheme adds its own
    #[arg(long, value_name = "N", default_value_t = PAYLOAD_BYTES as u32)]
    pub payload_bytes: u32,
}

/// The neighbours.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "The neighbours", about = None, long_about = None)]
#[command(group = clap::ArgGroup::new("traffic").args(["vehicles", "trace", "capture"]))]
pub struct Neighbours {
    /// Vehicles in range
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    vehicles: Vec<u32>,

    /// Take the vehicles from SUMO's floating-car data
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// Take the senders and their times from a capture
    #[arg(long, value_name = "FILE")]
    capture: Option<PathBuf>,

    /// How far the receiver of a trace hears, in metres [default: 300]
    #[arg(long, value_name = "M", requires = "trace", conflicts_with_all = ["vehicles", "capture"])]
    range: Option<f64>,

    /// The receiver: a vehicle of the trace, or a place in its coordinates [default: the busiest place]
    #[arg(long, value_name = "ID|X,Y", allow_hyphen_values = true)]
    #[arg(requires = "trace", conflicts_with_all = ["vehicles", "capture"])]
    receiver: Option<Vantage>,

    /// How long a vehicle is in range before another takes its place [default: for ever]
    #[arg(long, value_name = "DURATION", value_parser = seconds, conflicts_with_all = ["trace", "capture"])]
    stay: Option<f64>,

    /// How long a vehicle keeps a pseudonym [default: 5min on a trace, else for ever]
    #[arg(long, value_name = "DURATION", value_parser = seconds, conflicts_with = "capture")]
    pseudonym: Option<f64>,

    /// Simulated time [default: the whole trace or capture; else 60, or 10 in a report]
    #[arg(long, value_name = "S")]
    seconds: Option<f64>,

    /// The share of packets lost [default: 0.01 up to 10 vehicles, rising to 0.05 at 100; 0 for a capture]
    #[arg(long, value_name = "SHARE")]
    loss: Option<f64>,

    /// Forged packets a second
    #[arg(long, value_name = "RATE", default_value_t = 0.0)]
    forged_per_second: f64,

    /// Forge in the vehicles' names, and not in new ones
    #[arg(long, requires = "forged_per_second")]
    impersonate: bool,

    /// Fixes the vehicles' phases, the losses and the forgeries
    #[arg(long, value_name = "N", default_value_t = Channel::new(1).seed)]
    seed: u64,

    #[command(flatten)]
    queueing: Queueing,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "The receiver")]
struct Queueing {
    /// How the receiver chooses what to verify
    #[arg(long, value_enum, default_value_t = Order::Fifo)]
    queue: Order,

    /// Wait for batches of this size [default: take what is waiting]
    #[arg(long, value_name = "N")]
    batch: Option<u32>,

    /// The longest wait for a batch to fill, in milliseconds [default: half the expiry time]
    #[arg(long, value_name = "T", requires = "batch")]
    fill_ms: Option<f64>,

    /// On demand, the share of the senders whose messages are acted on [default: 0.1]
    #[arg(long, value_name = "SHARE", conflicts_with = "trace")]
    demand_share: Option<f64>,

    /// On demand and on a trace, act on senders this near, in metres [default: 50]
    #[arg(long, value_name = "M", requires = "trace", conflicts_with_all = ["vehicles", "capture"])]
    demand_range: Option<f64>,

    /// How long a packet may wait in the queue, in milliseconds
    #[arg(long, value_name = "T", default_value_t = Channel::new(1).expiry_ms)]
    expiry_ms: f64,

    /// The time in the protocol stacks, in milliseconds
    #[arg(long, value_name = "T", default_value_t = Channel::new(1).processing_ms)]
    processing_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Order {
    /// First in, first out, as in the papers
    Fifo,
    /// The scheduler of `roadseal listen`
    Listen,
    /// Verify only the messages that the receiver would act on
    OnDemand,
}

/// Reads options from words such as `--gap=30`, as the command would.
pub fn parse<T: clap::Args>(words: &[String]) -> Result<T, Error> {
    let command = clap::Command::new("lab")
        .no_binary_name(true)
        .disable_help_flag(true);
    let matches = T::augment_args(command).try_get_matches_from(words);
    matches
        .and_then(|matches| T::from_arg_matches(&matches))
        .map_err(|error| {
            let text = error.to_string();
            let complaint = text.split("\n\n").next().unwrap_or_default();
            Error::Usage(complaint.trim_start_matches("error: ").trim_end().into())
        })
}

impl Cars {
    /// The road that they describe.
    pub fn road(&self) -> Result<Road, OutOfRange> {
        let road = Road {
            speed_mps: self.speed,
            gap_m: self.gap,
            deceleration_mps2: self.deceleration,
            reaction_s: self.reaction,
            extra_delay_ms: self.extra_delay_ms,
            messages: self.messages,
            beacons: self.beacons,
        };
        road.check().map(|()| road)
    }
}

impl Link {
    /// Whether each parameter is one that a radio could have.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within(
            "the payload",
            self.payload_bytes.into(),
            [1.0, 10_000.0],
            " bytes",
        )?;
        positive(
            "a frame",
            self.frame_bytes.unwrap_or(1).into(),
            100_000.0,
            " bytes",
        )
    }

    /// A scheme's cost on this radio, with this payload in place of the usual one.
    pub fn carry(&self, cost: impl Into<Cost>) -> Cost {
        let cost = cost.into();
        let more = f64::from(self.payload_bytes) - PAYLOAD_BYTES as f64;
        Cost {
            radio: self.radio,
            frame_bytes: self.frame_bytes.unwrap_or(self.radio.frame_bytes()),
            packet_bytes: cost.packet_bytes + more,
            longest_packet_bytes: cost.longest_packet_bytes + more,
            ..cost
        }
    }
}

impl Default for Link {
    fn default() -> Self {
        Self {
            radio: Radio::Dsrc,
            frame_bytes: None,
            payload_bytes: PAYLOAD_BYTES as u32,
        }
    }
}

impl Neighbours {
    /// Reads the trace or the capture, and gives a channel for it or for each number of vehicles.
    /// `usual` has the defaults for a crowd.
    pub fn open(&self, usual: Channel) -> Result<(Traffic, Vec<Channel>), Error> {
        let mut channel = Channel {
            stay_s: self.stay,
            pseudonym_s: self.pseudonym,
            seconds: self.seconds.unwrap_or(usual.seconds),
            loss: self.loss,
            forged_per_second: self.forged_per_second,
            impersonate: self.impersonate,
            expiry_ms: self.queueing.expiry_ms,
            processing_ms: self.queueing.processing_ms,
            queue: self.queueing.queue()?,
            seed: self.seed,
            ..usual
        };
        let whole = |seconds: f64| self.seconds.map_or(seconds, |given| given.min(seconds));
        // Before a long file is read.
        Channel {
            vehicles: 1,
            ..channel
        }
        .check()?;
        let traffic = if let Some(path) = &self.trace {
            let receiver = self.receiver.clone().unwrap_or_default();
            let trace =
                Trace::open(path, self.range.unwrap_or(300.0), &receiver).map_err(|error| {
                    match std::error::Error::source(&error)
                        .and_then(|it| it.downcast_ref::<std::io::Error>())
                    {
                        Some(cause) => Error::io(path)(copy(cause)),
                        None => Error::Content(error.to_string()),
                    }
                })?;
            channel.vehicles = trace.places().len() as u32;
            channel.seconds = whole(f64::from(trace.ticks()) / 10.0);
            channel.pseudonym_s = self.pseudonym.or(Some(PSEUDONYM_S));
            Traffic::Trace(trace)
        } else if let Some(path) = &self.capture {
            let capture = Capture::open(path)?;
            (channel.vehicles, channel.seconds) = (capture.vehicles(), whole(capture.seconds()));
            channel.loss = self.loss.or(Some(0.0));
            Traffic::Capture(capture)
        } else {
            Traffic::Crowd
        };
        let counts = if self.vehicles.is_empty() {
            &[channel.vehicles]
        } else {
            &self.vehicles[..]
        };
        let channels = Vec::from_iter(counts.iter().map(|&vehicles| Channel {
            vehicles,
            ..channel
        }));
        channels.iter().try_for_each(Channel::check)?;
        Ok((traffic, channels))
    }

    /// The name of the trace's or the capture's file.
    pub fn file_name(&self) -> Option<String> {
        let path = self.trace.as_ref().or(self.capture.as_ref())?;
        Some(path.file_name()?.to_string_lossy().into())
    }
}

impl Queueing {
    fn queue(&self) -> Result<Queue, Error> {
        let refuse = |words: &str| Err(Error::Usage(words.into()));
        if self.queue != Order::OnDemand && self.demand_share.or(self.demand_range).is_some() {
            return refuse("--demand-share and --demand-range need --queue on-demand");
        }
        match (self.queue, self.batch) {
            (Order::Fifo, None) => Ok(Queue::Fifo),
            (Order::Fifo, Some(size)) => Ok(Queue::Batches {
                size,
                fill_ms: self.fill_ms.unwrap_or(self.expiry_ms / 2.0),
            }),
            (_, Some(_)) => refuse("only --queue fifo waits for a batch, so --batch needs that"),
            (Order::Listen, None) => Ok(Queue::Listen),
            (Order::OnDemand, None) => Ok(Queue::OnDemand {
                share: self.demand_share.unwrap_or(0.1),
                within_m: self.demand_range.unwrap_or(50.0),
            }),
        }
    }
}

/// A duration with its unit, or a bare number of seconds.
fn seconds(text: &str) -> Result<f64, &'static str> {
    let with_unit = || {
        humantime::parse_duration(text)
            .as_ref()
            .map(Duration::as_secs_f64)
            .ok()
    };
    (text.parse().ok().or_else(with_unit)).ok_or("expected a duration, such as 30s or 5min")
}
