//! The bounded store of certificates.

use std::ops::Range;

use roadseal::Source;
use roadseal_testkit::{Crowd, Curve};

use crate::{GOOD, Report, UNKNOWN, file, judgement, run, ticket};

/// The stated bound.
const KEPT: u32 = 100_000;

enum Part {
    Certificate,
    Digest,
    /// Certificates of others.
    Crowd(Range<u32>),
}

fn run_file(parts: &[Part]) -> Report {
    let ((_, _, car), crowd) = (ticket(Curve::NistP256), Crowd::new(1));
    let mut bytes = Vec::new();
    let mut line = |data: &[u8]| bytes.extend([hex::encode(data).as_bytes(), b"\n"].concat());
    for part in parts {
        match part {
            Part::Certificate => line(car.certificate()),
            Part::Digest => line(&car.message().sign()),
            Part::Crowd(senders) => senders
                .clone()
                .for_each(|sender| line(&crowd.certificate(sender))),
        }
    }
    run([Source::path(file(&bytes).path())])
}

#[test]
fn a_certificate_in_use_is_kept_and_one_that_was_dropped_is_reported() {
    use Part::*;
    let idle = 2 * KEPT..4 * KEPT + 20_000;
    let report = run_file(&[
        Certificate,
        Crowd(0..KEPT - 10_000),
        Digest,
        Crowd(KEPT..2 * KEPT - 10_000),
        Digest,
        Crowd(idle),
        Digest,
    ]);
    let digests: Vec<_> = report
        .records
        .iter()
        .filter(|record| record.signer_id().is_some())
        .collect();
    assert_eq!(
        Vec::from_iter(digests.iter().copied().map(judgement)),
        [GOOD, GOOD, UNKNOWN]
    );
    assert!(
        digests[2]
            .detail()
            .to_string()
            .ends_with("was dropped from the full store")
    );
    assert!(
        matches!(&report.warnings[..], [warning] if warning.contains("store was full: 1 message"))
    );
}

#[test]
fn a_search_stops_before_it_fills_the_store_and_says_so() {
    use Part::*;
    let near = run_file(&[Digest, Crowd(0..KEPT / 2 - 1), Certificate]);
    assert_eq!(
        (judgement(&near.records[0]), near.warnings.len()),
        (GOOD, 0)
    );
    let far = run_file(&[Digest, Crowd(0..KEPT / 2 + 10_000), Certificate]);
    assert_eq!(judgement(&far.records[0]), UNKNOWN);
    assert!(matches!(&far.warnings[..], [warning] if warning.contains("came too late")));
}
