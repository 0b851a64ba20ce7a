//! A message against its signer's period, and each period against its issuer's.

use roadseal_testkit::Duration::{self, *};
use roadseal_testkit::VALIDITY_START;

use crate::outcome::*;
use crate::*;

const START: u32 = VALIDITY_START + 1_000;

fn valid_for(duration: Duration, is_legacy: bool) -> Chain {
    Chain::new(
        |it| if is_legacy { it.legacy() } else { it },
        |it| it.validity(VALIDITY_START, Hours(30_000)),
        |it| it.validity(START, duration),
    )
}

#[test]
fn a_period_takes_in_its_first_microsecond_and_ends_exactly_in_every_unit() {
    for (duration, micros, is_legacy) in [
        (Microseconds(2), 2, false),
        (Milliseconds(2), 2_000, false),
        (Seconds(2), 2 * SECOND, false),
        (Minutes(2), 120 * SECOND, false),
        (Hours(2), 7_200 * SECOND, false),
        (SixtyHours(2), 432_000 * SECOND, false),
        (Years(2), 2 * 31_556_952 * SECOND, false),
        (Seconds(2), 2 * SECOND, true),
    ] {
        let chain = valid_for(duration.clone(), is_legacy);
        let (mut verifier, _) = trusting(builder(), &[chain.root.certificate()]);
        let start = u64::from(START) * SECOND;
        for (time, outcome) in [
            (start - 1, TOO_EARLY),
            (start, ACCEPTED),
            (start + micros - 1, ACCEPTED),
            (start + micros, TOO_LATE),
        ] {
            let record = one(&mut verifier, &chain.message().generation_time(time).sign());
            expect_of((&duration, is_legacy, time), &record, outcome);
        }
    }
}

#[test]
fn the_detail_gives_the_certificate_the_limit_and_the_distance() {
    let late = (u64::from(VALIDITY_START) + 7 * 86_400 + 42) * SECOND;
    let record = GOOD.judge(&GOOD.message().generation_time(late));
    assert_mentions(
        record.detail(),
        &["signer", "2026-03-08", "08:00:00", "42 s"],
    );
}

#[test]
fn the_arrival_time_counts_only_where_there_is_no_generation_time() {
    let (timed, timeless) = (
        GOOD.message().sign(),
        GOOD.message().generation_time(None).sign(),
    );
    let (mut verifier, _) = trusting(builder(), &[GOOD.root.certificate()]);
    let day = 86_400_000_000;
    for (arrival, outcome) in [
        (-day - 1, TOO_EARLY),
        (-day, ACCEPTED),
        (6 * day - 1, ACCEPTED),
        (6 * day, TOO_LATE),
    ] {
        let records =
            verifier.verify_arrived(&[(after(arrival), &timeless), (after(arrival), &timed)]);
        expect_of(arrival, &records[0], outcome);
        expect_of(arrival, &records[1], ACCEPTED);
    }
    let record = one(&mut verifier, &timeless);
    expect(&record, ACCEPTED);
    assert_mentions(record.detail(), &["time"]);
}

#[test]
fn each_period_lies_within_its_issuers() {
    let time = u64::from(START) * SECOND + 10;
    // The issuer is valid for 65,000 µs from `START`.
    for (start, duration, outcome) in [
        (START, Microseconds(65_000), ACCEPTED),
        (START, Microseconds(65_001), ENDS_AFTER_ISSUER),
        (START - 1, Milliseconds(1_065), STARTS_BEFORE_ISSUER),
    ] {
        let (own, issuers) = (|| duration.clone(), || Milliseconds(65));
        for chain in [
            Chain::new(
                same,
                |it| it.validity(START, issuers()),
                |it| it.validity(start, own()),
            ),
            Chain::new(
                |it| it.validity(START, issuers()),
                |it| it.validity(start, own()),
                |it| it.validity(START, Microseconds(20)),
            ),
        ] {
            expect_of(
                &duration,
                &chain.judge(&chain.message().generation_time(time)),
                outcome,
            );
        }
    }
}

#[test]
fn a_legacy_period_lies_within_its_issuers() {
    let start = (NOW / SECOND) as u32;
    for (seconds, outcome) in [(60, ACCEPTED), (61, ENDS_AFTER_ISSUER)] {
        let chain = Chain::new(
            |it| it.legacy(),
            |it| it.validity(start, Seconds(60)),
            |it| it.validity(start, Seconds(seconds)),
        );
        expect(&chain.record(), outcome);
    }
}
