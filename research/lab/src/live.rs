//! The hash-chain paper's experiment, between two processes on loopback.
//!
//! A child process runs `roadseal generate --udp`, and this one receives as `roadseal listen` does.
//! Both read the same clock, so a delay runs from before signing to the verdict.

use std::collections::BTreeMap;
use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use roadseal::generate::FLIGHT;
use roadseal::live::{Delivery, Listener, ReceiveLoop, Receiver};
use roadseal::report::Summary;
use roadseal::{UnixTime, Verdict};
use serde::Serialize;

use crate::bounds::{OutOfRange, within};
use crate::deployment::{Installed, STAY_S};
use crate::measure::Error;
use crate::{Deployment, Radio};

const ETHERNET_HEADER: usize = 14;
/// How often the receiver looks whether the sender has ended.
const POLL: Duration = Duration::from_millis(100);

/// Who sends, and for how long.
#[derive(Clone, Copy, Debug)]
pub struct Experiment {
    scheme: Deployment,
    vehicles: u32,
    seconds: u32,
}

/// An experiment with its PKI.
pub struct Bench {
    experiment: Experiment,
    installed: Installed,
}

/// What came of the beacons of one size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What authenticated them.
    pub scheme: &'static str,
    /// In each.
    pub payload_bytes: usize,
    /// How many there were.
    pub sent: u64,
    /// How many of those the receiver accepted.
    pub accepted: u64,
    /// All that was sent above the link layer, divided by the beacons.
    pub bytes_on_air: f64,
    /// The longest packet, above the link layer.
    pub longest_packet_bytes: usize,
    /// Whether IEEE 802.11p could carry that.
    pub fits_a_frame: bool,
    /// From before signing to the verdict. `None` if no beacon was accepted.
    pub median_delay_us: Option<f64>,
    /// The delay that 99% of the accepted beacons are within.
    pub p99_delay_us: Option<f64>,
}

/// A frame as the sender recorded it.
struct Sent {
    /// When its signing began, in Unix nanoseconds.
    began: i128,
    bytes: usize,
}

/// A sender that does not outlive an error here.
struct Sender(Child);

impl Experiment {
    /// By default ten vehicles send, or one if each must first build a table.
    pub fn new(
        scheme: Deployment,
        vehicles: Option<u32>,
        seconds: u32,
    ) -> Result<Self, OutOfRange> {
        let has_tables = scheme.name().starts_with("scra");
        let vehicles = vehicles.unwrap_or(if has_tables { 1 } else { 10 });
        within("the number of vehicles", vehicles.into(), [1.0, 1000.0], "")?;
        within("the duration", seconds.into(), [1.0, 300.0], " s")?;
        Ok(Self {
            scheme,
            vehicles,
            seconds,
        })
    }

    /// Makes its PKI.
    pub fn set_up(self) -> Result<Bench, Error> {
        Ok(Bench {
            experiment: self,
            installed: self.scheme.install(self.vehicles as usize)?,
        })
    }
}

impl Bench {
    /// Sends and receives beacons of one size. `roadseal` is the command, with no argument yet.
    pub fn run(&self, roadseal: Command, payload_bytes: usize) -> Result<Outcome, Error> {
        let (builder, trust) = self.installed.settings()?;
        let receiver = Receiver::with_trust(builder, Receiver::DEFAULT_DEADLINE, &trust);
        let listener = Listener::udp((Ipv4Addr::LOCALHOST, 0).into()).map_err(on_socket)?;
        let address = listener.address().expect("a UDP socket has an address");
        let summary = Summary::new(["live"], true);
        let mut receiving = ReceiveLoop::new(listener, receiver.map_err(Error::standard)?, summary);

        let folder = tempfile::tempdir()?;
        let [capture, log] = ["sent.pcap", "log"].map(|name| folder.path().join(name));
        let mut command = self.command(roadseal, payload_bytes, address, &capture);
        let child = command.stderr(File::create(&log)?).spawn();
        let mut sender = Sender(child.map_err(on_sender)?);

        // By frame number, when each accepted beacon had its verdict.
        let mut verdicts = BTreeMap::new();
        let mut note = |delivery: Delivery| {
            if delivery.record.verdict() == Verdict::Accepted {
                let time = delivery.arrival.as_nanos() + delivery.delay.as_nanos() as i128;
                verdicts.insert(delivery.number, time);
            }
        };
        let status = loop {
            receiving.step(POLL, &mut note).map_err(on_socket)?;
            if let Some(status) = sender.0.try_wait().map_err(on_sender)? {
                break status;
            }
        };
        receiving.finish(&mut note).map_err(on_socket)?;
        if !status.success() {
            let log = std::fs::read_to_string(log)?;
            return Err(on_sender(format_args!("{status}: {}", log.trim())));
        }

        // Loopback keeps the order, so a frame has one number at both ends unless some are lost.
        let (sent, received) = (read(&capture)?, receiving.receiver().received());
        if sent.len() as u64 != received {
            let sent = sent.len();
            return Err(on_socket(format_args!(
                "{sent} packets were sent, and {received} came"
            )));
        }
        let delay = |(number, time): (u64, i128)| time - sent[number as usize - 1].began;
        let delays = verdicts.into_iter().map(delay).collect();
        Ok(self.experiment.outcome(payload_bytes, &sent, delays))
    }

    fn command(
        &self,
        mut command: Command,
        payload: usize,
        to: SocketAddr,
        capture: &Path,
    ) -> Command {
        let Experiment {
            vehicles, seconds, ..
        } = self.experiment;
        let words = format!(
            "generate --udp {to} --vehicles {vehicles} --seconds {seconds} --payload-bytes {payload} \
             --stay {STAY_S}s --pseudonym {STAY_S}s --tables --pki"
        );
        command
            .args(words.split(' '))
            .arg(self.installed.pki.folder());
        command.arg("--out").arg(capture);
        command.stdin(Stdio::null()).stdout(Stdio::null());
        command
    }
}

impl Experiment {
    /// The delays are in nanoseconds.
    fn outcome(&self, payload_bytes: usize, frames: &[Sent], mut delays: Vec<i128>) -> Outcome {
        delays.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (delays.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(delays[rank] as f64 / 1e3)
        };
        let sent = 10 * u64::from(self.vehicles) * u64::from(self.seconds);
        let sizes = frames.iter().map(|frame| frame.bytes);
        let longest_packet_bytes = sizes.clone().fold(0, usize::max);
        Outcome {
            scheme: self.scheme.name(),
            payload_bytes,
            sent,
            accepted: delays.len() as u64,
            bytes_on_air: sizes.sum::<usize>() as f64 / sent as f64,
            longest_packet_bytes,
            fits_a_frame: longest_packet_bytes <= Radio::Dsrc.frame_bytes() as usize,
            median_delay_us: percentile(50),
            p99_delay_us: percentile(99),
        }
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The generator dates a frame a fixed time after its signing began.
fn read(capture: &Path) -> Result<Vec<Sent>, Error> {
    let mut reader = roadseal_capture::Reader::new(File::open(capture)?).map_err(on_sender)?;
    let mut frames = Vec::new();
    while let Some(frame) = reader.next_frame().map_err(on_sender)? {
        let time: UnixTime = frame.time.expect("a pcap file has times");
        frames.push(Sent {
            began: time.as_nanos() - i128::from(FLIGHT) * 1000,
            bytes: frame.bytes.len() - ETHERNET_HEADER,
        });
    }
    Ok(frames)
}

fn on_socket(error: impl std::fmt::Display) -> Error {
    Error::standard(format_args!("on loopback: {error}"))
}

fn on_sender(error: impl std::fmt::Display) -> Error {
    Error::standard(format_args!("the sending process: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_rank_and_a_key_packet_is_shared_among_the_beacons() {
        let experiment = Experiment::new(Deployment::named("tesla").unwrap(), None, 2).unwrap();
        let frames = Vec::from_iter((0..210).map(|_| Sent {
            began: 0,
            bytes: 100,
        }));
        let outcome =
            experiment.outcome(50, &frames, (1..=200).rev().map(|it| it * 1000).collect());
        assert_eq!((outcome.sent, outcome.bytes_on_air), (200, 105.0));
        assert_eq!(
            (outcome.median_delay_us, outcome.p99_delay_us),
            (Some(100.0), Some(198.0))
        );
        assert_eq!(
            experiment.outcome(50, &frames, Vec::new()).p99_delay_us,
            None
        );
    }
}
