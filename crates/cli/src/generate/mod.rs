//! `roadseal generate`.

mod air;
mod arguments;
mod oversized;

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use roadseal::Reason;
use roadseal::generate::{Scenario, Traffic};
use roadseal::sign;

pub use self::arguments::Arguments;
pub use self::oversized::Oversized;

use self::air::Air;
use crate::pki::output::{Outputs, Result, conclude, is_dash, same_file, say};
use crate::text::grouped;
use crate::{Status, complain};

/// Live frames that are later than this may miss their TESLA intervals.
const TOLERATED_LAG: Duration = Duration::from_millis(50);

pub fn run(arguments: &Arguments) -> Status {
    conclude(generate(arguments).map_err(|error| match arguments.labels {
        // A closed pipe then costs the other output too, so it is an error like any other.
        Some(_) => error.to_string().into(),
        None => error,
    }))
}

fn generate(arguments: &Arguments) -> Result<()> {
    let Arguments { out, labels, .. } = arguments;
    if let (Some(out), Some(labels)) = (out, labels)
        && (same_file(out, labels) || is_dash(out) && is_dash(labels))
    {
        return Err("--out and --labels name the same file".into());
    }
    let pki = crate::research::open_to_sign(&arguments.pki)?;
    let mut air = match (arguments.udp, &arguments.interface) {
        (Some(address), _) => Some(Air::udp(address)?),
        (None, name) => name.as_deref().map(Air::interface).transpose()?,
    };
    let mut scenario = arguments.scenario()?;
    scenario.start = scenario.start.or(air.as_ref().map(|_| sign::now()));
    let traffic = arguments.research.traffic(&pki, &scenario)?;
    if scenario.leaves_region(&pki).is_ok_and(|leaves| leaves) {
        let effect = "--check-payload can reject frames that are labelled accepted";
        complain(
            "warning",
            format_args!("the road is not inside the PKI's region, so {effect}"),
        );
    }

    let mut outputs = Outputs::new(&pki);
    let mut capture = out
        .as_ref()
        .map(|it| outputs.create(it, true))
        .transpose()?;
    let mut table = labels
        .as_ref()
        .map(|it| outputs.create(it, false))
        .transpose()?;
    if let Some(capture) = &mut capture {
        capture.write(|out| out.write_all(Traffic::PCAP_HEADER))?;
    }
    if let Some(table) = &mut table {
        table.write(|out| writeln!(out, "frame,verdict,reason"))?;
    }
    let (mut count, mut faults, mut oversized) = (0, BTreeMap::new(), Oversized::default());
    let (mut live, mut ahead) = (None, None);
    let frames: &mut dyn Iterator<Item = _> = match air {
        Some(_) => live.insert(traffic.live()?),
        None => ahead.insert(traffic),
    };
    for frame in progress_bar(scenario.frames()).wrap_iter(frames) {
        let frame = frame?;
        count += 1;
        if let Some(air) = &mut air {
            air.send(&frame.bytes)?;
        }
        if let Some(capture) = &mut capture {
            capture.write(|out| frame.write_pcap(out))?;
        }
        if let Some(table) = &mut table {
            let reason = frame.reason.map_or("", Reason::name);
            table.write(|out| writeln!(out, "{count},{},{reason}", frame.verdict))?;
        }
        if let Some(reason) = frame.reason {
            *faults.entry(reason).or_default() += 1;
        }
        oversized.add_frame(&frame.bytes);
    }
    outputs.finish(capture.into_iter().chain(table))?;

    warn(&scenario, &faults);
    oversized.warn("packet");
    if let Some(lag) = live.map(|it| it.lag()).filter(|lag| *lag > TOLERATED_LAG) {
        complain(
            "warning",
            format_args!(
                "signing fell up to {lag:.0?} behind the beacons' times: use fewer --vehicles"
            ),
        );
    }
    if !out.iter().chain(labels).any(|path| is_dash(path)) {
        let frames = grouped(count);
        air.inspect(|air| say(format_args!("Sent {frames} frames to {}", air.name())));
        out.iter()
            .for_each(|out| say(format_args!("Wrote {frames} frames to {}", out.display())));
        for (reason, count) in faults {
            say(format_args!("{:>9}  {reason}", grouped(count)));
        }
    }
    Ok(())
}

fn warn(scenario: &Scenario, faults: &BTreeMap<Reason, u64>) {
    for (reason, share) in &scenario.faults {
        if *share > 0.0 && !faults.contains_key(reason) {
            complain(
                "warning",
                format_args!("no frame got the fault {reason}: raise its share, or --seconds"),
            );
        }
    }
    for reason in Scenario::PAYLOAD_FAULTS
        .iter()
        .filter(|it| faults.contains_key(it))
    {
        complain(
            "warning",
            format_args!(
                "the label {reason} holds for `verify --check-payload`; without it those frames can be accepted"
            ),
        );
    }
    if faults.contains_key(&Reason::RegionUndecidable) {
        complain(
            "warning",
            "the label region-undecidable holds for `verify --strict-regions`; without it those frames are accepted",
        );
    }
}

/// A bar on standard error, which draws nothing unless that is a terminal.
fn progress_bar(frames: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {percent:>3}%  {human_pos} frames  {eta} left");
    ProgressBar::new(frames)
        .with_style(style.expect("a valid template"))
        .with_finish(ProgressFinish::AndClear)
}
