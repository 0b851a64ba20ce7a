//! What holds for all traffic.

use std::cell::RefCell;
use std::num::NonZero;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use roadseal::{Backend, SignatureStatus, Verifier};
use roadseal_testkit::{Curve, Pki, Signer};

use crate::{FORGED, GOOD, judgement, pcap, run, stream, ticket, verify};

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1609),
        failure_persistence: None,
        ..Config::default()
    })
}

/// Twelve cars on two curves, and whether each message is forged.
fn traffic() -> Vec<(Vec<u8>, bool)> {
    let mut pki = Pki::new(3);
    let root = pki.root(Curve::NistP256).build();
    let cars: Vec<_> = (0..12)
        .map(|i| {
            pki.ticket(&root, [Curve::NistP256, Curve::BrainpoolP256r1][i / 9])
                .build()
        })
        .collect();
    let message = |i: usize| {
        let signer = if i / 12 % 10 == 3 {
            Signer::Certificate
        } else {
            Signer::Digest
        };
        let (message, forged) = (
            cars[i % 12].message().signer(signer).generation_time(
                roadseal_testkit::time64(roadseal_testkit::START_UNIX_MICROS) + i as u64,
            ),
            i % 7 == 1,
        );
        (
            if forged {
                message.forge()
            } else {
                message.sign()
            },
            forged,
        )
    };
    (0..600).map(message).collect()
}

#[test]
fn records_do_not_depend_on_the_back_end_the_threads_or_the_tables() {
    let (messages, forged): (Vec<_>, Vec<_>) = traffic().into_iter().unzip();
    let expected = verify(&messages);
    assert!(
        expected
            .iter()
            .map(judgement)
            .eq(forged
                .iter()
                .map(|&forged| if forged { FORGED } else { GOOD }))
    );
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
        for (threads, table_memory) in [(1, 0), (1, 1 << 20), (3, 64 << 20)] {
            let builder = Verifier::builder()
                .backend(backend)
                .threads(NonZero::new(threads).unwrap());
            assert_eq!(
                builder
                    .table_memory(table_memory)
                    .build()
                    .unwrap()
                    .verify(&messages),
                expected
            );
        }
    }
}

#[test]
fn no_single_flipped_bit_leaves_a_signature_valid() {
    let (_, _, car) = ticket(Curve::NistP256);
    // The tag of an x-only r is a hint like any other, and one bit away from `compressed-y-0`.
    for good in [
        car.message().sign(),
        car.message().signer(Signer::Certificate).sign(),
    ] {
        let mut verifier = Verifier::new().unwrap();
        verifier.learn_certificate(car.certificate()).unwrap();
        let flip = |bit: usize| {
            let mut message = good.clone();
            message[bit / 8] ^= 1 << (bit % 8);
            message
        };
        let records = verifier.verify(&Vec::from_iter((0..good.len() * 8).map(flip)));
        let valid =
            (0..records.len()).filter(|&bit| records[bit].signature() == SignatureStatus::Valid);
        let hints = valid.map(|bit| (good[bit / 8], flip(bit)[bit / 8], good.len() - bit / 8));
        let own_r = (0x80, 0x82, 65);
        let certificates_r = (0x80, 0x82, 65 + 66);
        let attached = good.len() > 200;
        assert_eq!(
            Vec::from_iter(hints),
            if attached {
                vec![certificates_r, own_r]
            } else {
                vec![own_r]
            }
        );
    }
}

#[test]
fn a_damaged_message_does_not_disturb_its_neighbours() {
    let (_, _, car) = ticket(Curve::BrainpoolP256r1);
    let good = car.message().signer(Signer::Chain).sign();
    let verifier = RefCell::new(Verifier::new().unwrap());
    let edits = proptest::collection::vec(any::<(Index, u8)>(), 1..6);
    let check = |(edits, length): (Vec<(Index, u8)>, Option<Index>)| {
        let mut damaged = good.clone();
        edits
            .iter()
            .for_each(|(at, byte)| damaged[at.index(good.len())] = *byte);
        damaged.truncate(length.map_or(good.len(), |length| length.index(good.len())));
        let records = verifier.borrow_mut().verify(&[&good, &damaged, &good]);
        prop_assert_eq!([judgement(&records[0]), judgement(&records[2])], [GOOD; 2]);
        let detail = records[1].detail().to_string();
        prop_assert_eq!(
            records[1].signature() == SignatureStatus::Malformed,
            detail.contains(" at byte ")
        );
        Ok(())
    };
    runner(200)
        .run(&(edits, any::<Option<Index>>()), check)
        .unwrap();
}

#[test]
fn a_capture_cut_anywhere_gives_its_whole_frames_and_says_so() {
    let (_, _, car) = ticket(Curve::NistP256);
    let message = car.message().signer(Signer::Certificate).sign();
    let capture = pcap(vec![message; 4]);
    let (header, frame) = (24, (capture.len() - 24) / 4);
    let check = |length: usize| {
        let report = run([stream(&capture[..length])]);
        let whole = length.saturating_sub(header) / frame;
        prop_assert_eq!(
            Vec::from_iter(report.records.iter().map(judgement)),
            vec![GOOD; whole]
        );
        prop_assert_eq!(report.failures.len(), usize::from(whole == 0));
        prop_assert_eq!(
            report.warnings.len(),
            usize::from(whole > 0 && length > header + whole * frame)
        );
        Ok(())
    };
    let boundaries = (0..=4usize).prop_map(|frames| header + frames * frame);
    runner(60)
        .run(&prop_oneof![0..=capture.len(), boundaries], check)
        .unwrap();
}
