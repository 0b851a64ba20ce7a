//! The schemes' sizes, and their times by curve.

use std::collections::BTreeSet;

use super::{dots, schemes, styled};
use crate::report::study::{Row, Study};
use crate::report::svg::{Axis, Plot, Series, outsider_style};
use crate::{Estimate, estimate};

const FAMILIES: [(&str, &str); 5] = [
    ("bls", "BLS"),
    ("bb", "BB"),
    ("zss", "ZSS"),
    ("bgls", "BGLS"),
    ("ecdsa", "ECDSA"),
];

pub fn bytes(rows: &[Row]) -> Plot {
    let line = |(style, (measured, _)): (usize, Row)| {
        let points = measured
            .packet_bytes
            .iter()
            .map(|size| [size.payload as f64, size.packet]);
        Series::new(style, measured.label(), points)
    };
    Plot {
        id: "bytes",
        title: "Bytes on the air",
        caption:
            "The mean of ten real packets, with the sender's id and the time. One in ten has a \
                  certificate, or with TESLA is followed by one, and all of 1609.2-unknown's have. A scheme that is not on the \
                  wire has the sizes that follow from its own."
                .into(),
        x: Axis::linear("Payload (bytes)"),
        y: Axis::linear("Packet (bytes)"),
        series: styled(rows).into_iter().map(line).collect(),
        ..Plot::default()
    }
}

pub fn by_curve(study: &Study) -> Plot {
    let mut plot = Plot {
        id: "cost-by-curve",
        title: "Verifying, by curve",
        caption: "Known senders on the road, from a frame to its verdict, one at a time but for the last series. Each curve has its \
                  security level in bits.".into(),
        x: Axis::log("Time for each message (µs, log scale)"),
        limit: schemes::budget(study),
        ..curves(study, |(_, answer)| answer.cost.single() * 1e3)
    };
    let batch = |(curve, _): &(&str, _)| {
        let (measured, _) = study.row(&format!("bls:{curve}"))?;
        estimate!(measured.road_verify_us?)
    };
    plot.series
        .push(dots(6, "BLS in a batch", &curves_of(study), batch));
    plot
}

pub fn signing_by_curve(study: &Study) -> Plot {
    Plot {
        id: "signing-by-curve",
        title: "Signing, by curve",
        caption: "Of the pairing curves, only BLS12-381 signs in constant time.".into(),
        x: Axis::log("Time for each message (µs, log scale)"),
        ..curves(study, |(measured, _)| estimate!(measured.sign_us))
    }
}

/// A row for each curve, and a series for each family of schemes and each cost file that counts a curve's operations.
fn curves(study: &Study, time: fn(Row) -> Estimate) -> Plot {
    let curves = curves_of(study);
    let family = |(style, (prefix, name)): (usize, (&str, &str))| {
        dots(style, name, &curves, |(curve, _)| {
            study.row(&format!("{prefix}:{curve}")).map(time)
        })
    };
    let supplied = |(place, row): (usize, Row)| {
        let is_its = |curve| row.0.priced_on.as_deref() == Some(curve);
        dots(
            outsider_style(place),
            &row.0.label(),
            &curves,
            |&(curve, _)| is_its(curve).then(|| time(row)),
        )
    };
    let families = FAMILIES.into_iter().enumerate().map(family);
    Plot {
        y: Axis::linear("Curve"),
        rows: (curves
            .iter()
            .map(|(curve, bits)| format!("{curve} ({bits})")))
        .collect(),
        series: families
            .chain(study.outsiders().enumerate().map(supplied))
            .collect(),
        ..Plot::default()
    }
}

/// With their security levels. ECDSA's come first, and then the weakest.
fn curves_of<'a>(study: &Study<'a>) -> Vec<(&'a str, u16)> {
    let named = study.results.schemes.iter().filter_map(|measured| {
        if let Some(curve) = &measured.priced_on {
            return Some((
                true,
                roadseal_pairing::Curve::from_name(curve)?.security_bits(),
                &**curve,
            ));
        }
        let (family, curve) = measured.built_in_name()?.split_once(':')?;
        FAMILIES.iter().find(|(prefix, _)| *prefix == family)?;
        Some((measured.curve().is_some(), measured.security_bits?, curve))
    });
    (BTreeSet::from_iter(named).into_iter())
        .map(|(_, bits, curve)| (curve, bits))
        .collect()
}
