//! SCRA against its base schemes, its storage, and the shape of its table.

use super::{dots, plain_dots};
use crate::measure::Measurement;
use crate::measure::sweeps::ShapeCost;
use crate::report::papers::SCRA_TABLES_MB;
use crate::report::svg::{Axis, Plot, Series};
use crate::results::Results;
use crate::{estimate, figure};

pub fn all(results: &Results) -> [Plot; 4] {
    let schemes = Vec::from_iter(results.schemes.iter().filter(|it| it.table_ms.is_some()));
    [
        signing(&schemes),
        delay(results, &schemes),
        storage(&schemes),
        shapes(&results.shapes),
    ]
}

fn signing(schemes: &[&Measurement]) -> Plot {
    Plot {
        id: "scra",
        title: "SCRA against its base schemes",
        caption: "SCRA signs sooner and works more: a table of 8,192 base signatures is safe for only 4,000 messages. \
                  The bases are RSA, BLS and Falcon-1024. PASS has no library to compare with.".into(),
        x: Axis::log("Time to sign (µs, log scale)"),
        series: vec![
            dots(0, "SCRA", schemes, |m| Some(estimate!(m.sign_us))),
            dots(1, "base scheme", schemes, |m| estimate!(m.base_sign_us?)),
            dots(2, "SCRA with its table's share", schemes, |m| estimate!(m.total_sign_us?)),
        ],
        ..frame(schemes)
    }
}

fn delay(results: &Results, schemes: &[&Measurement]) -> Plot {
    let ecdsa = results
        .scheme("ecdsa:p256")
        .map(|m| m.sign_us + m.verify_us);
    let base = |m: &&Measurement| Some(estimate!(m.base_sign_us?)? + estimate!(m.base_verify_us?)?);
    // The paper gives only how many times as fast SCRA is as its base.
    let published = |m: &&Measurement| match &*m.scheme {
        "scra-rsa:2048" => Some(base(m)?.value / 18.0),
        "scra-ntru" => Some(base(m)?.value / 7.0),
        _ => None,
    };
    Plot {
        id: "scra-delay",
        title: "SCRA's delay from end to end",
        caption: "To sign a message and then to verify it by itself. On the road few of a sender's labels are cached. The hollow \
            marks are our base scheme's delay, divided by the speed-up that the paper claims.".into(),
        x: Axis::log("Time to sign and verify (µs, log scale)"),
        series: vec![
            dots(0, "SCRA, labels cached", schemes, |m| Some(estimate!(m.sign_us) + estimate!(m.verify_us))),
            dots(2, "SCRA on the road", schemes, |m| Some(estimate!(m.sign_us) + estimate!(m.road_single_us?)?)),
            dots(1, "base scheme", schemes, base),
            plain_dots(3, "SCRA", schemes, published).published("speed-up"),
        ],
        limit: ecdsa.map(|us| (us, format!("ECDSA: {} µs", figure(us)))),
        ..frame(schemes)
    }
}

fn storage(schemes: &[&Measurement]) -> Plot {
    let table = |m: &&Measurement| {
        Some(
            roadseal_schemes::scra_parameters(&m.scheme)?
                .1
                .table_bytes() as f64,
        )
    };
    let published = |m: &&Measurement| {
        SCRA_TABLES_MB
            .iter()
            .find(|(name, _)| *name == m.scheme)
            .map(|(_, mb)| 1e6 * mb)
    };
    Plot {
        id: "scra-storage",
        title: "SCRA's storage",
        caption: "With (L, b) = (32, 8). A signer that builds its next table in the background holds two. The paper's BGLS is \
            on a curve of 160 bits, and ours on BLS12-381.".into(),
        x: Axis::log("Bytes (log scale)"),
        series: vec![
            plain_dots(0, "signer's table", schemes, table),
            plain_dots(3, "table", schemes, published).published("size"),
            plain_dots(1, "signature", schemes, |m| Some(m.signature_bytes as f64)),
            plain_dots(2, "public key", schemes, |m| Some(m.public_key_bytes as f64)),
        ],
        ..frame(schemes)
    }
}

fn shapes(costs: &[ShapeCost]) -> Plot {
    let mut series = Vec::new();
    for alike in costs.chunk_by(|a, b| a.instance == b.instance) {
        let times = |cost: &ShapeCost| {
            [
                estimate!(cost.sign_us),
                estimate!(cost.verify_us),
                estimate!(cost.total_sign_us),
            ]
        };
        for (i, name) in ["sign", "verify", "sign with table"]
            .into_iter()
            .enumerate()
        {
            let points = alike
                .iter()
                .map(|cost| (cost.chunks.into(), times(cost)[i]));
            series.push(Series::of_times(
                series.len(),
                format!("{}: {name}", alike[0].instance),
                points,
            ));
        }
    }
    Plot {
        id: "scra-shapes",
        title: "SCRA across (L, b)",
        caption: "From the left: (32, 8), (64, 4), (128, 2) and (256, 1). Fewer chunks sign faster, from a larger table. \
                  (16, 16) is left out, since its million entries take minutes.".into(),
        x: Axis::linear("L (chunks of b = 256 / L bits)"),
        y: Axis::log("Time for each message (µs, log scale)"),
        series,
        ..Plot::default()
    }
}

fn frame(schemes: &[&Measurement]) -> Plot {
    Plot {
        y: Axis::linear("Scheme"),
        rows: schemes.iter().map(|it| it.label()).collect(),
        ..Plot::default()
    }
}
