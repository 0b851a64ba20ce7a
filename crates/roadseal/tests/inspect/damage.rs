//! Input that is broken, or is no message.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use roadseal::inspect::{Tree, Trees};
use roadseal_testkit::etsi::Ctl;
use roadseal_testkit::{Curve, Form, Pcap, Pki, START_UNIX_MICROS, Signer, frame};
use serde_json::json;

use crate::{ROOT, assert_has, json, json_of};

static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let legacy = Pki::new(9)
        .root(Curve::NistP256)
        .legacy()
        .encryption_key(Form::Compressed)
        .build();
    let inner = ROOT
        .message()
        .location((1, 2))
        .encryption_key(Form::Uncompressed);
    vec![
        frame::wsmp(
            1,
            36,
            &ROOT
                .message()
                .nested(&inner)
                .requested_certificate(&ROOT)
                .sign(),
        ),
        legacy
            .message()
            .location((1, 2))
            .signer(Signer::Chain)
            .sign(),
        Ctl::of_roots()
            .root(&ROOT, None)
            .centre("dc", &ROOT)
            .signed_by(&ROOT),
        [ROOT.certificate(), legacy.certificate()].concat(),
    ]
});

fn capture(frames: &[&[u8]]) -> Vec<u8> {
    let mut pcap = Pcap::new();
    frames
        .iter()
        .for_each(|frame| pcap.push(START_UNIX_MICROS, frame));
    pcap.into_bytes()
}

#[test]
fn damage_is_shown_with_its_field_and_its_offset_in_the_frame() {
    let mut frame = frame::geonetworking(1, &ROOT.message().sign());
    let at = frame.len() - 65;
    frame[at] = 0x99;
    assert_has(
        &json(&frame),
        json!({ "holds": "damage", "damage": {
        "problem": format!("rSig at byte {at}: has no alternative 0x99"),
        "field": "rSig", "offset": at, "bytes_there": hex::encode(&frame[at..][..16]),
    } }),
    );
}

#[test]
fn every_frame_of_a_capture_gets_a_tree() {
    let signed = frame::geonetworking(1, &ROOT.message().sign());
    let arp = [&signed[..12], &[8, 6], &[0; 28]].concat();
    let plain = [&signed[..14], &[0x11, 0, 5, 1], &[0x20; 40]].concat();
    let file = capture(&[&arp, &plain, &signed[..16], &signed]);
    let trees: Vec<_> = Trees::new(&file[..]).unwrap().map(Result::unwrap).collect();
    let kinds = ["other-traffic", "unsecured-v2x", "damage", "message"];
    assert_eq!(trees.len(), kinds.len());
    for ((tree, holds), number) in trees.iter().zip(kinds).zip(1..) {
        let time = "2026-03-02T08:00:00.000000000Z";
        assert_has(
            &json_of(tree),
            json!({ "frame": number, "time": time, "link_type": 1, "holds": holds }),
        );
    }
}

#[test]
fn an_error_is_the_last_item_and_says_how_far_the_file_goes() {
    let file = capture(&[&[0; 20], &[0; 20]]);
    let outcome = |length: usize, only: Option<u64>| {
        let trees = Trees::new(&file[..length]).unwrap();
        let mut items: Vec<_> = match only {
            Some(frame) => trees.only(frame).collect(),
            None => trees.collect(),
        };
        let error = items.pop_if(|item| item.is_err()).map(Result::unwrap_err);
        let numbers = items
            .into_iter()
            .map(|tree| json_of(&tree.unwrap())["frame"].as_u64().unwrap());
        (
            numbers.collect::<Vec<_>>(),
            error.map(|it| (it.is_cut_short(), it.to_string())),
        )
    };
    let (whole, cut) = (file.len(), file.len() - 1);
    assert_eq!(outcome(whole, Some(2)), (vec![2], None));
    assert_eq!(outcome(cut, Some(1)), (vec![1], None));
    for (length, only, frames, is_cut_short, words) in [
        (cut, None, vec![1], true, "the last whole frame is 1"),
        (cut, Some(2), vec![], false, "there is no frame 2"),
        (whole, Some(3), vec![], false, "the last whole frame is 2"),
        (30, None, vec![], false, "no whole frame"),
        (24, None, vec![], false, "the capture is empty"),
    ] {
        let (found, Some((cut_short, error))) = outcome(length, only) else {
            panic!("{words}")
        };
        assert!(
            found == frames && cut_short == is_cut_short && error.contains(words),
            "{error}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_500,
        rng_seed: RngSeed::Fixed(1609),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_damage_gives_harmless_text_and_documented_json(
        mut bytes in select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![0..6_u8, 0x80..0x86_u8, any::<u8>()]), 1..4),
    ) {
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        prop_assert_eq!(&json_of(&Tree::new(&bytes))["length"], bytes.len());
    }
}
