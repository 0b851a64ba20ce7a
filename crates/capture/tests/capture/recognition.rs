//! Layers that nothing names: UDP payloads, hex lines and raw files.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use roadseal_capture::{Found, Link, OpenError, Reader, locate};
use roadseal_dot2::{Certificate, Message};

use crate::build::*;

fn rng() -> TestRng {
    TestRng::from_seed(RngAlgorithm::XorShift, b"V2X recognition.")
}

fn locate_in_udp(payload: &[u8]) -> Found {
    locate(Link::ETHERNET, &over_udp(payload))
}

fn is_reported(found: &Found) -> bool {
    matches!(found, Found::Secured(_) | Found::Damaged(_))
}

#[test]
fn the_samples_are_well_formed() {
    for message in [signed(1), legacy()] {
        assert_eq!(Message::parse(&message).unwrap().bytes, message);
    }
    assert_eq!(
        Certificate::parse(&certificate()).unwrap().bytes,
        certificate()
    );
}

#[test]
fn every_wrapping_is_recognised_on_a_line_and_in_udp() {
    for message in [signed(1), legacy(), b"\x03\x80\x05plain".to_vec()] {
        for (name, bytes) in wrappings(&message) {
            let v6 = ethernet(IPV6, &ipv6(17, &udp(&bytes)));
            for (link, frame) in [
                (Link::ETHERNET, over_udp(&bytes)),
                (Link::ETHERNET, v6),
                (Link::Unknown, bytes),
            ] {
                let range = frame.len() - message.len()..frame.len();
                assert_eq!(
                    locate(link, &frame),
                    Found::Secured(range),
                    "{name}, {link:?}"
                );
            }
        }
    }
}

#[test]
fn unsecured_v2x_is_recognised_on_a_line_and_in_udp() {
    // The last starts `02 20 80 01`, as a legacy message with a digest does.
    let packets = [
        plain_geonet(0),
        plain_geonet(1),
        j2735(),
        wsmp3(&j2735()),
        wsmp3(b"text"),
        wsmp2(&[0; 300]),
    ];
    for packet in packets
        .into_iter()
        .chain([ethernet(GEONET, &plain_geonet(1))])
    {
        assert_eq!(locate_in_udp(&packet), Found::Unsecured, "{packet:x?}");
        assert_eq!(
            locate(Link::Unknown, &packet),
            Found::Unsecured,
            "{packet:x?}"
        );
    }
}

#[test]
fn a_truncated_message_in_udp_does_not_vanish() {
    for (message, enough) in [(signed(1), 3), (legacy(), 13)] {
        for (name, bytes) in wrappings(&message) {
            for len in bytes.len() - message.len() + enough..bytes.len() {
                assert!(is_reported(&locate_in_udp(&bytes[..len])), "{name}, {len}");
            }
        }
    }
}

#[test]
fn a_message_in_udp_with_any_one_byte_damaged_does_not_vanish() {
    for at in 0..signed(1).len() {
        for value in [0, 2, 0x7f, 0x80, 0xff] {
            let mut message = signed(1);
            message[at] = value;
            for (name, bytes) in wrappings(&message) {
                assert!(is_reported(&locate_in_udp(&bytes)), "{name}, {at}, {value}");
            }
        }
    }
}

#[test]
fn a_message_is_not_found_by_scanning() {
    let payload = [&b"some header"[..], &signed(1)].concat();
    assert_eq!(locate_in_udp(&payload), Found::Other);
}

#[test]
fn a_line_is_never_other_unless_it_is_a_sound_frame() {
    let line = |bytes: &[u8]| locate(Link::Unknown, bytes);
    assert_eq!(
        line(&certificate()),
        Found::Certificate(0..certificate().len())
    );
    assert_eq!(line(&certificate()[..9]), Found::Certificate(0..9));
    for start in [&[3][..], &[3, 0x81], &[3, 0x99, 1], &[2, 0x55, 0x66]] {
        assert_eq!(line(start), Found::Secured(0..start.len()));
    }
    for junk in [&[][..], &[0xde, 0xad], &[0x55; 90], &[0; 90]] {
        assert!(matches!(line(junk), Found::Damaged(_)), "{junk:?}");
    }
    let beacon = wlan_with([0x80, 0], &[], &[1; 20]);
    for frame in [
        ethernet(0x0806, &[1; 28]),
        over_udp(b"hello"),
        radiotap(&beacon),
        beacon,
    ] {
        assert_eq!(line(&frame), Found::Other);
    }
}

#[test]
fn dns_is_other_under_every_transaction_id() {
    let question = b"\x07example\x03org\0\0\x01\0\x01";
    for flags in [0x0100_u16, 0x0120, 0x8180, 0x8183, 0x8001] {
        let mut query = [
            &[0, 0][..],
            &flags.to_be_bytes(),
            &[0, 1, 0, 0, 0, 0, 0, 0],
            question,
        ]
        .concat();
        for id in 0..=u16::MAX {
            query[..2].copy_from_slice(&id.to_be_bytes());
            assert_eq!(locate_in_udp(&query), Found::Other, "{query:x?}");
        }
    }
}

#[test]
fn ordinary_and_random_datagrams_are_other() {
    // Random bytes alone, then behind NTP, RTP, QUIC, DHCP, STUN and WireGuard.
    let starts: [&[u8]; 8] = [
        &[],
        &[],
        &[0x23, 2, 6],
        &[0x80, 0x60],
        &[0xc3, 0, 0, 0, 1],
        &[2, 1, 6, 0],
        &[0, 1],
        &[2, 0, 0, 0],
    ];
    let (mut rng, mut payload) = (rng(), [0; 400]);
    for start in starts.iter().cycle().take(200_000) {
        let payload = &mut payload[..8 + rng.next_u32() as usize % 392];
        rng.fill_bytes(payload);
        payload[..start.len()].copy_from_slice(start);
        assert_eq!(locate_in_udp(payload), Found::Other, "{payload:x?}");
    }
}

#[test]
fn datagrams_of_zeros_and_small_numbers_do_not_fail_a_run() {
    let mut rng = rng();
    for _ in 0..100_000 {
        let mut payload = vec![0; 4 + rng.next_u32() as usize % 80];
        rng.fill_bytes(&mut payload);
        payload
            .iter_mut()
            .for_each(|byte| *byte = [0, 0, 0, 0, 1, 2, 3, 0xff][usize::from(*byte % 8)]);
        assert!(!is_reported(&locate_in_udp(&payload)), "{payload:x?}");
    }
}

#[test]
fn random_bytes_are_no_capture() {
    let (mut rng, mut file) = (rng(), [0; 2000]);
    for _ in 0..1000 {
        rng.fill_bytes(&mut file);
        assert!(
            matches!(Reader::new(&file[..]), Err(OpenError::NotACapture)),
            "{file:x?}"
        );
    }
}
