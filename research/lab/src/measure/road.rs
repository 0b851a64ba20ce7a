//! Measuring a scheme on a road: generated traffic, through the verifier with a receiver's rules.

use std::time::{Duration, Instant};

use roadseal::generate::Frame;
use roadseal::{Input, Verdict, Verifier};
use roadseal_air::Name;

use super::timing::{Samples, Timing};
use super::{Error, Measurement, PAYLOAD_BYTES, PacketSize, SENDERS, WARM_UP, require};
use crate::deployment::Installed;
use crate::estimate::keep;
use crate::{Deployment, PAYLOAD_SIZES};

/// pcap's number for the link of generated frames.
const ETHERNET: u32 = 1;
/// The most rounds that are timed. A scheme that is slow to sign or to verify stops after this long.
const MOST_ROUNDS: usize = 60;
const LONG_ENOUGH: Duration = Duration::from_millis(200);
/// How many messages are timed one at a time.
const SINGLES: usize = 40;

/// The standard's times depend on where a verifier's tables land in memory, which holds for as long as
/// the verifier lives. So its road is driven this many times, each with a new verifier.
const DRIVES: usize = 3;

/// The times of one verifier.
struct Drive {
    first: Option<Timing>,
    warm_up: Option<Timing>,
    together: Timing,
    singly: Timing,
}

/// Adds the times of [`SENDERS`] senders, as strangers and then for at least `rounds` as known ones.
pub fn add_times(row: &mut Measurement, scheme: Deployment, rounds: usize) -> Result<(), Error> {
    let installed = scheme.install(1)?;
    let count = if matches!(scheme.scheme(), Name::Standard(_)) {
        DRIVES
    } else {
        1
    };
    let drives = (0..count).map(|_| drive(&installed, scheme, rounds));
    let drives = drives.collect::<Result<Vec<_>, _>>()?;
    let across =
        |time: fn(&Drive) -> Option<Timing>| Timing::across(drives.iter().filter_map(time));
    if let Some(first) = across(|it| it.first) {
        keep!(row.road_first_us = first);
    }
    if let Some(warm_up) = across(|it| it.warm_up) {
        keep!(row.road_warm_up_us = warm_up);
    }
    let known = across(|it| Some(it.together)).zip(across(|it| Some(it.singly)));
    let (together, singly) = known.expect("there was a drive");
    row.set_road(together, singly);
    Ok(())
}

fn drive(installed: &Installed, scheme: Deployment, rounds: usize) -> Result<Drive, Error> {
    let mut traffic = installed.traffic(SENDERS, 9, PAYLOAD_BYTES)?;
    let (builder, trust) = installed.settings()?;
    let mut verifier = builder.receiver(&trust).map_err(Error::standard)?;
    let mut round = || traffic.next_tick().map_err(Error::standard);

    let (introductions, mut first, mut warm_up) = (round()?, None, None);
    if let Name::Protocol(_) = scheme.scheme() {
        verifier.verify_inputs(&inputs(&introductions));
    } else {
        // The earlier strangers leave the verifier as warm as a road would.
        let (earlier, later) = introductions.split_at(SENDERS - SINGLES);
        verifier.verify_inputs(&inputs(earlier));
        let mut firsts = Samples::default();
        (later.chunks(1)).try_for_each(|frame| time(&mut verifier, frame, &mut firsts))?;
        first = Some(firsts.timing());
    }
    if let Name::Standard(_) = scheme.scheme() {
        // A few rounds build the tables, so only the mean of them all says what a sender costs.
        let mut rounds = Samples::default();
        (0..WARM_UP).try_for_each(|_| time(&mut verifier, &round()?, &mut rounds))?;
        warm_up = Some(rounds.mean());
    }
    let (mut together, mut singly) = (Samples::default(), Samples::default());
    let start = Instant::now();
    while together.count() < rounds
        || together.count() < MOST_ROUNDS && start.elapsed() < LONG_ENOUGH
    {
        time(&mut verifier, &round()?, &mut together)?;
    }

    let mut last = round()?;
    let mut changed = last.pop().expect("a frame from each sender");
    for frame in last.chunks(1).take(SINGLES) {
        time(&mut verifier, frame, &mut singly)?;
    }
    // Within the payload, whichever header is in front of it.
    changed.bytes[PAYLOAD_BYTES] ^= 1;
    let frames = [changed].into_iter();
    // A TESLA verdict needs its sender's next packet.
    let key = match scheme.scheme() {
        Name::Protocol(_) => round()?.pop(),
        _ => None,
    };
    let records = verifier.verify_inputs(&inputs(&Vec::from_iter(frames.chain(key))));
    require(
        records[0].verdict() == Verdict::Rejected,
        "a changed message was not rejected",
    )?;
    Ok(Drive {
        first,
        warm_up,
        together: together.timing(),
        singly: singly.timing(),
    })
}

/// Replaces the sizes of packets by those that a vehicle sends, with its id, times and certificates.
pub fn add_sizes(row: &mut Measurement, scheme: Deployment) -> Result<(), Error> {
    let installed = scheme.install(1)?;
    row.packet_bytes.clear();
    for payload in PAYLOAD_SIZES {
        let sizes = second_of_packets(&installed, payload)?;
        let packet = sizes.iter().sum::<usize>() as f64 / 10.0;
        row.packet_bytes.push(PacketSize { payload, packet });
        if payload == PAYLOAD_BYTES && !matches!(scheme.scheme(), Name::Protocol(_)) {
            row.certified_bytes = Some(sizes[0] - payload);
        }
    }
    Ok(())
}

/// The sizes that a signature scheme would have on the wire, for one that is not sent there.
pub fn add_sizes_by_rule(row: &mut Measurement) {
    /// What a CAM under a digest adds beside its signature, and what its certificate adds beside the key.
    const AROUND: [usize; 2] = [29, 111];
    // A tag, a length, the format's version and the scheme's number.
    let tagged = |bytes: usize| match bytes + 2 {
        content @ ..0x80 => 2 + content,
        content @ ..0x100 => 3 + content,
        content => 4 + content,
    };
    let (signature, key) = (tagged(row.signature_bytes), tagged(row.public_key_bytes));
    row.set_bytes(AROUND[0] + signature, AROUND[1] + key, 10);
}

/// Their lengths, without the network layer. The first packet introduces its sender.
fn second_of_packets(installed: &Installed, payload: usize) -> Result<Vec<usize>, Error> {
    let (mut traffic, mut sizes) = (installed.traffic(1, 1, payload)?, Vec::new());
    for _ in 0..10 {
        let frames = traffic.next_tick().map_err(Error::standard)?;
        sizes.extend(frames.iter().map(|it| secured_bytes(&it.bytes)));
    }
    Ok(sizes)
}

/// What follows Ethernet, and the basic header of GeoNetworking or the header of WSMP.
fn secured_bytes(frame: &[u8]) -> usize {
    // In WSMP a service and a length each take a second byte if their first has its top bit set.
    let skip = |place: usize| place + 1 + usize::from(frame[place] >> 7);
    frame.len()
        - if frame[12..14] == [0x88, 0xdc] {
            skip(skip(16))
        } else {
            18
        }
}

/// Adds a sample, if the frames hold a message. A TESLA packet gets the verdict of the one before it.
fn time(verifier: &mut Verifier, frames: &[Frame], samples: &mut Samples) -> Result<(), Error> {
    let (inputs, labels) = (inputs(frames), frames.iter().map(|frame| frame.verdict));
    let records = match accepted(labels.clone()) {
        0 => verifier.verify_inputs(&inputs),
        messages => samples.time_many(messages, || verifier.verify_inputs(&inputs)),
    };
    let earlier = verifier.take_decided().into_iter().map(|(_, it)| it);
    let verdicts = records.into_iter().chain(earlier).map(|it| it.verdict());
    require(
        accepted(verdicts) == accepted(labels),
        "a good message was refused",
    )
}

fn accepted(verdicts: impl Iterator<Item = Verdict>) -> usize {
    verdicts.filter(|&it| it == Verdict::Accepted).count()
}

fn inputs(frames: &[Frame]) -> Vec<Input<'_>> {
    (frames.iter())
        .map(|frame| Input::frame(&frame.bytes, ETHERNET).arrived(frame.time))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rule_gives_the_sizes_of_real_packets() {
        for (name, signature_bytes, public_key_bytes) in [
            ("ed25519", 64, 32),
            ("bls:bn-638", 80, 160),
            ("ml-dsa-44", 2420, 1312),
        ] {
            let mut real = Measurement {
                signature_bytes,
                public_key_bytes,
                ..Measurement::default()
            };
            let mut ruled = real.clone();
            add_sizes(&mut real, Deployment::named(name).unwrap()).unwrap();
            add_sizes_by_rule(&mut ruled);
            assert_eq!(ruled.packet_parts(), real.packet_parts(), "{name}");
        }
    }
}
