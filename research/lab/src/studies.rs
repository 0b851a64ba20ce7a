//! A model's outcome for a scheme, with all that it was given. These are the commands' JSON and Python's rows.

use serde::Serialize;

use crate::braking::{self, Road};
use crate::channel::{self, Channel, Traffic};
use crate::options::{Cars, Link, Neighbours};
use crate::{Cost, Error};

/// The options of the braking model.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct BrakingOptions {
    /// Verify one message at a time, even if the scheme has batches
    #[arg(long)]
    singly: bool,

    #[command(flatten)]
    link: Link,

    #[command(flatten)]
    cars: Cars,
}

/// The options of the channel model.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None, mut_group("traffic", |group| group.required(true)))]
pub struct ChannelOptions {
    /// Verify one message at a time, even if the scheme has batches
    #[arg(long)]
    singly: bool,

    /// The time to sign, in milliseconds [default: the scheme's, or 0]
    #[arg(long, value_name = "T")]
    sign_ms: Option<f64>,

    /// Bytes in every packet, with no certificate [default: the payload, and what the scheme adds]
    #[arg(long, value_name = "N", conflicts_with = "payload_bytes")]
    packet_bytes: Option<u32>,

    /// Make senders take turns on the air, so that it can fill up
    #[arg(long)]
    contention: bool,

    #[command(flatten)]
    link: Link,

    #[command(flatten)]
    neighbours: Neighbours,
}

/// What a scheme means for two cars.
#[derive(Clone, Debug, Serialize)]
pub struct Braking {
    /// The scheme's name, unless only a time was given.
    pub scheme: Option<String>,
    /// The result.
    #[serde(flatten)]
    pub outcome: braking::Outcome,
    /// What the model took from the scheme.
    pub cost: Cost,
    /// The cars.
    pub road: Road,
}

/// What a scheme means for a receiver.
#[derive(Clone, Debug, Serialize)]
pub struct Reception {
    /// The scheme's name, unless only a time was given.
    pub scheme: Option<String>,
    /// The result.
    #[serde(flatten)]
    pub outcome: channel::Outcome,
    /// Into how many parts a certificate is cut: 0 if there is none, and `None` if it cannot be sent.
    pub fragments: Option<u32>,
    /// On a trace, where the receiver stands or starts, in the trace's coordinates.
    pub receiver: Option<[f64; 2]>,
    /// What the model took from the scheme.
    pub cost: Cost,
    /// The traffic and the queue.
    pub channel: Channel,
}

/// The channel model, with its trace or capture read.
pub struct Simulator {
    options: ChannelOptions,
    /// Who sends.
    pub traffic: Traffic,
    channels: Vec<Channel>,
}

impl BrakingOptions {
    /// Fails on an absurd option, before any time is spent on measuring.
    pub fn check(&self) -> Result<(), Error> {
        Ok(self.cars.road().and(self.link.check())?)
    }

    /// Runs the model.
    pub fn run(&self, scheme: Option<String>, cost: Cost) -> Result<Braking, Error> {
        self.check()?;
        let (road, cost) = (self.cars.road()?, self.link.carry(cost));
        let cost = if self.singly { cost.singly() } else { cost };
        Ok(Braking {
            scheme,
            outcome: road.outcome(&cost)?,
            cost,
            road,
        })
    }
}

impl ChannelOptions {
    /// Checks the options, and reads the trace or the capture.
    pub fn open(&self) -> Result<Simulator, Error> {
        self.link.check()?;
        let usual = Channel {
            contention: self.contention,
            ..Channel::new(1)
        };
        let (traffic, channels) = self.neighbours.open(usual)?;
        Ok(Simulator {
            options: self.clone(),
            traffic,
            channels,
        })
    }
}

impl Simulator {
    /// Runs the model for each number of vehicles.
    pub fn run(&self, scheme: Option<String>, cost: Cost) -> Result<Vec<Reception>, Error> {
        let ChannelOptions {
            singly,
            sign_ms,
            packet_bytes,
            link,
            ..
        } = self.options;
        let mut cost = link.carry(if singly { cost.singly() } else { cost });
        cost.sign_ms = sign_ms.unwrap_or(cost.sign_ms);
        if let Some(bytes) = packet_bytes {
            cost = cost.with_bytes(bytes.into(), 0.0, cost.certificate_every);
        }
        let run = |&channel: &Channel| {
            Ok(Reception {
                scheme: scheme.clone(),
                outcome: channel.study(&self.traffic, &cost)?,
                fragments: cost.fragments(),
                receiver: match &self.traffic {
                    Traffic::Trace(trace) => Some(trace.receiver()),
                    _ => None,
                },
                cost,
                channel: Channel {
                    loss: Some(channel.loss()),
                    ..channel
                },
            })
        };
        self.channels.iter().map(run).collect()
    }
}
