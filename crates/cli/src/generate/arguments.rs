//! The arguments of `roadseal generate`.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use roadseal::generate::{Beacon, Preset, Scenario, Trace, Vantage};
use roadseal::pki::Error;
use roadseal::{Reason, Time64};

use crate::pki::values;
use crate::research::Sending;
use crate::udp::destination;

/// Write or send signed traffic, good and bad, with a label for each frame
///
/// Vehicles drive along a road or a trace and send ten beacons a second, under tickets that the PKI's
/// authority issues on the spot. The PKI's folder is not changed.
#[derive(Args)]
#[command(after_help = format!("\
Faults:
  {}

Exit status:
  0  the traffic is written or sent
  2  wrong usage, a PKI that cannot be used, or a file or an address that cannot be written to", fault_names()))]
pub struct Arguments {
    /// A folder made by `roadseal pki init`
    #[arg(long, value_name = "DIR")]
    pub pki: PathBuf,

    /// The pcap file to write; - is standard output
    #[arg(long, value_name = "FILE", required_unless_present_any = ["udp", "interface"])]
    pub out: Option<PathBuf>,

    /// Sign each frame when it is due, and send it to this address in a datagram
    #[arg(long, value_name = "ADDR:PORT", value_parser = destination, conflicts_with = "start")]
    pub udp: Option<SocketAddr>,

    /// The same, but send the frames on a network interface; needs CAP_NET_RAW
    #[arg(long, value_name = "NAME", conflicts_with_all = ["udp", "start"])]
    pub interface: Option<String>,

    /// Also write what a correct receiver says of each frame, as CSV
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,

    /// Give a share of the frames a fault: stale=0.05 or stale=5%; may be repeated
    #[arg(long = "fault", value_name = "REASON=SHARE", value_parser = fault)]
    faults: Vec<(Reason, f64)>,

    /// How many vehicles are in range [default: 20]
    #[arg(long, value_name = "N")]
    vehicles: Option<u32>,

    /// Take the vehicles from SUMO's floating-car data, as one receiver hears them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["vehicles", "stay", "preset"])]
    trace: Option<PathBuf>,

    /// How far the receiver hears, in metres
    #[arg(long, value_name = "M", default_value_t = 300.0, requires = "trace")]
    range: f64,

    /// The receiver: a vehicle of the trace, or a place in its coordinates [default: the busiest place]
    #[arg(
        long,
        value_name = "ID|X,Y",
        requires = "trace",
        allow_hyphen_values = true
    )]
    receiver: Option<Vantage>,

    /// How long the traffic lasts [default: 10, or the whole trace]
    #[arg(long, value_name = "S")]
    seconds: Option<u32>,

    /// What they send [default: bsm if the PKI is implicit, else cam]
    #[arg(long, value_enum, ignore_case = true)]
    message: Option<Message>,

    /// Fill each payload with zeros to this many bytes, up to 2000
    #[arg(long, value_name = "N")]
    payload_bytes: Option<usize>,

    /// How long a vehicle is in range before another takes its place [default: 60s]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    stay: Option<Duration>,

    /// How long a vehicle keeps a pseudonym [default: 20s]
    #[arg(long, value_name = "DURATION", value_parser = values::duration)]
    pseudonym: Option<Duration>,

    /// When the traffic starts, in UTC: 2026-03-02T08:00:00Z [default: now]
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    start: Option<Time64>,

    /// The middle of the road, or the receiver of a trace, in degrees [default: 48,11, or a place in the PKI's region]
    #[arg(long, value_name = "LAT,LON", value_parser = values::position, allow_hyphen_values = true)]
    origin: Option<[f64; 2]>,

    /// Fixes the vehicles, their movements and the labels; keys are always fresh
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Start from a workload of the benchmark, with 240 vehicles; other options change it
    #[arg(long, value_enum, ignore_case = true)]
    preset: Option<PresetName>,

    #[command(flatten)]
    pub research: Sending,
}

#[derive(Clone, Copy, ValueEnum)]
enum Message {
    /// CAMs over GeoNetworking
    Cam,
    /// BSMs over WSMP
    Bsm,
    /// DENMs that warn of roadworks, over GeoNetworking
    Denm,
}

#[derive(Clone, Copy, ValueEnum)]
enum PresetName {
    /// 120 s in which tickets last 5 minutes, and 0.1% of signatures are bad
    Jam,
    /// As jam, but tickets last 20 s
    Highway,
    /// 10 s with a new ticket on every message
    Strangers,
    /// As jam, on brainpoolP256r1
    Brainpool,
}

impl Arguments {
    pub fn scenario(&self) -> Result<Scenario, Error> {
        let mut scenario = match self.preset {
            None => Scenario::default(),
            Some(PresetName::Jam) => Preset::Jam.into(),
            Some(PresetName::Highway) => Preset::Highway.into(),
            Some(PresetName::Strangers) => Preset::Strangers.into(),
            Some(PresetName::Brainpool) => Preset::Brainpool.into(),
        };
        if let Some(path) = &self.trace {
            let receiver = self.receiver.clone().unwrap_or_default();
            scenario.follow(&Trace::open(path, self.range, &receiver)?);
        }
        scenario.vehicles = self.vehicles.unwrap_or(scenario.vehicles);
        scenario.seconds = self.seconds.unwrap_or(scenario.seconds);
        scenario.payload_bytes = self.payload_bytes.unwrap_or(scenario.payload_bytes);
        scenario.stay = self.stay.unwrap_or(scenario.stay);
        scenario.pseudonym = self.pseudonym.unwrap_or(scenario.pseudonym);
        scenario.origin = self.origin.unwrap_or(scenario.origin);
        scenario.keep_origin = self.origin.is_some();
        (scenario.start, scenario.seed) = (self.start, self.seed);
        match self.message {
            Some(Message::Cam) => scenario.beacon = Some(Beacon::Cam),
            Some(Message::Bsm) => scenario.beacon = Some(Beacon::Bsm),
            Some(Message::Denm) => scenario.beacon = Some(Beacon::Denm),
            None => {}
        }
        let given = |reason: Reason| self.faults.iter().any(|(given, _)| *given == reason);
        scenario.faults.retain(|(reason, _)| !given(*reason));
        scenario.faults.extend(&self.faults);
        Ok(scenario)
    }
}

fn fault(text: &str) -> Result<(Reason, f64), String> {
    let (name, share) = text
        .split_once('=')
        .ok_or("expected REASON=SHARE, such as bad-signature=0.05")?;
    let reason = faults().find(|reason| reason.name().eq_ignore_ascii_case(name.trim()));
    let reason = reason
        .ok_or_else(|| format!("{name:?} cannot be injected; these can: {}", fault_names()))?;
    let share = match share.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => share.trim().parse(),
    };
    let share = share.ok().filter(|share| (0.0..=1.0).contains(share));
    Ok((
        *reason,
        share.ok_or("a share is from 0 to 1, such as 0.05, or a percentage, such as 5%")?,
    ))
}

fn fault_names() -> String {
    Vec::from_iter(faults().map(|reason| reason.name())).join(", ")
}

fn faults() -> impl Iterator<Item = &'static Reason> {
    Scenario::FAULTS.iter().chain(Scenario::PAYLOAD_FAULTS)
}
