//! The hash chain and the protocols that it was compared with.

use super::{Paper, or_dash, percent};
use crate::channel::Channel;
use crate::report::table::Table;
use crate::results::Results;
use crate::{Cost, OutOfRange, estimate, figure};

/// One protocol's published figures.
pub struct Protocol {
    name: &'static str,
    /// What we measure in its place.
    ours: &'static str,
    bytes: &'static str,
    sign_ms: f64,
    verify_ms: f64,
    delay_ms: Option<&'static str>,
    /// At 100 vehicles.
    verified: Option<&'static str>,
}

const CHAIN: Protocol = Protocol {
    name: "Hash chain",
    ours: "hash-chain",
    bytes: "40",
    sign_ms: 0.036,
    verify_ms: 0.040,
    delay_ms: Some("under 2.5"),
    verified: Some("94%"),
};

const TWO_FLIP: Protocol = Protocol {
    name: "2FLIP (ours is a stand-in)",
    ours: "2flip",
    bytes: "47",
    sign_ms: 0.126,
    verify_ms: 0.130,
    delay_ms: None,
    verified: None,
};

const TESLA: Protocol = Protocol {
    name: "TESLA",
    ours: "tesla",
    bytes: "142",
    sign_ms: 29.3,
    verify_ms: 42.3,
    delay_ms: Some("72"),
    verified: None,
};

pub const SOFTWARE_1609: Protocol = Protocol {
    name: "1609.2, software",
    ours: "1609.2-implicit",
    bytes: "93 / 180",
    sign_ms: 29.3,
    verify_ms: 28.5,
    delay_ms: Some("60"),
    verified: Some("46%"),
};

const HARDWARE_1609: Protocol = Protocol {
    name: "1609.2, hardware",
    sign_ms: 5.75,
    verify_ms: 6.12,
    delay_ms: Some("10"),
    verified: Some("71%"),
    ..SOFTWARE_1609
};

const SOFTWARE_ETSI: Protocol = Protocol {
    name: "ETSI, software",
    ours: "1609.2",
    bytes: "90 / 234",
    sign_ms: 29.98,
    verify_ms: 32.08,
    delay_ms: Some("65"),
    verified: None,
};

const HARDWARE_ETSI: Protocol = Protocol {
    name: "ETSI, hardware",
    sign_ms: 7.37,
    verify_ms: 6.73,
    delay_ms: Some("15"),
    ..SOFTWARE_ETSI
};

impl Protocol {
    pub fn cost(&self) -> Cost {
        Cost {
            sign_ms: self.sign_ms,
            ..Cost::given(self.verify_ms)
        }
    }
}

pub fn paper(results: &Results) -> Result<Paper, OutOfRange> {
    let (mut costs, mut channels) = (Vec::new(), Vec::new());
    for protocol in [
        CHAIN,
        TWO_FLIP,
        TESLA,
        SOFTWARE_1609,
        HARDWARE_1609,
        SOFTWARE_ETSI,
        HARDWARE_ETSI,
    ] {
        let measured = results.scheme(protocol.ours);
        let bytes = measured.map(|m| match m.certified_bytes {
            Some(certified) => format!("{} / {certified}", m.signature_bytes),
            None => m.signature_bytes.to_string(),
        });
        costs.push(vec![
            protocol.name.into(),
            protocol.bytes.into(),
            or_dash(bytes),
            format!(
                "{} / {}",
                figure(1e3 * protocol.sign_ms),
                figure(1e3 * protocol.verify_ms)
            ),
            or_dash(
                measured.map(|m| format!("{} / {}", estimate!(m.sign_us), estimate!(m.verify_us))),
            ),
        ]);

        let run = |vehicles, cost: Cost| {
            Channel {
                seconds: 20.0,
                ..Channel::new(vehicles)
            }
            .simulate(&cost)
        };
        let delay = |cost| Ok(or_dash(run(1, cost)?.mean_delay_ms.map(figure)));
        let share = |cost| Ok(percent(run(100, cost)?.verified_ratio));
        let ours = measured.map(Cost::from);
        channels.push(vec![
            protocol.name.into(),
            or_dash(protocol.delay_ms),
            delay(protocol.cost())?,
            or_dash(ours.map(delay).transpose()?),
            or_dash(protocol.verified),
            share(protocol.cost())?,
            or_dash(ours.map(share).transpose()?),
        ]);
    }
    let cost_headings = [
        "Protocol",
        "Bytes, published",
        "Bytes, measured",
        "Sign / verify, µs, published",
        "Sign / verify, µs, measured",
    ];
    let channel_headings = [
        "Protocol",
        "Delay, ms, published",
        "Reproduced",
        "From our measurement",
        "Verified, published",
        "Reproduced",
        "From our measurement",
    ];
    Ok(Paper {
        topic: "The hash chain and the channel",
        authors: "Abdel Hakeem, Abd El-Gawad and Kim (2020)",
        title: "Comparative Experiments of V2X Security Protocol Based on Hash Chain Cryptography",
        tables: vec![
            Table::new(
                "hash-chain-costs",
                "Bytes added, with a digest and with a certificate, and times. The paper's are of Cohda MK5 radios, on BSMs, \
                 or MAPs for ETSI. Ours are all software, on BSMs, or CAMs for ETSI.",
                &cost_headings,
                costs,
            ),
            Table::new(
                "hash-chain-channel",
                "The delay with one vehicle, and the share verified with 100. The reproduction is our simulation at the published times.",
                &channel_headings,
                channels,
            ),
        ],
        plots: &["bytes", "delay", "share-by-density"],
        differences: &[
            "The published 46% and 71% do not follow from the published times. A verifier that takes 28.5 ms can check 35 of 1,000 packets a second. Those shares would need 2.2 and 1.4 ms.",
            "Its 10 ms of delay for 1609.2 in hardware is less than its own times to sign and verify add up to.",
            "Its TESLA signs every packet, which removes TESLA's purpose, and its verification time includes a wait of 13 ms. The key comes with the next packet, so ours waits 100 ms.",
            "The hash chain is fast because it proves less: only that some holder of the group key made the packet. Its tag has 96 bits, where the paper claims 256.",
            "A payload of 300 bytes takes two more to give its length than one under 128. A certificate's size depends on its permissions and region, and ours are those of a test PKI.",
        ],
    })
}
