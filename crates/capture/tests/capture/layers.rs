//! Layers that a link type or an EtherType names.

use roadseal_capture::limits::{MAX_UDP_DEPTH, MAX_VLAN_TAGS};
use roadseal_capture::{Found, Link, locate};

use crate::build::*;

/// Asserts that the frame ends with `signed(1)`, and that it is found there.
#[track_caller]
fn assert_secured(link: u32, frame: &[u8]) {
    assert!(frame.ends_with(&signed(1)));
    let range = frame.len() - signed(1).len()..frame.len();
    assert_eq!(locate(Link::Pcap(link), frame), Found::Secured(range));
}

#[track_caller]
fn damage(link: u32, frame: &[u8]) -> String {
    match locate(Link::Pcap(link), frame) {
        Found::Damaged(damage) => damage.to_string(),
        found => panic!("{found:?}"),
    }
}

fn packet() -> Vec<u8> {
    geonet(1, &signed(1))
}

#[test]
fn every_link_type_leads_to_the_message() {
    let radio = wlan(GEONET, &packet());
    let ip = ipv4(0, &udp(&packet()));
    let behind = |header: &[u8], rest: &[u8]| [header, rest].concat();
    assert_secured(1, &ethernet(GEONET, &packet()));
    assert_secured(1, &ethernet(150, &snap(GEONET, &packet())));
    assert_secured(105, &radio);
    assert_secured(127, &radiotap(&radio));
    assert_secured(113, &sll(GEONET, &packet()));
    assert_secured(113, &sll(4, &snap(GEONET, &packet())));
    assert_secured(113, &sll(3, &packet()));
    assert_secured(
        113,
        &behind(
            &[0, 0, 3, 0x23, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4],
            &radiotap(&radio),
        ),
    );
    assert_secured(276, &sll2(WSMP, &wsmp3(&signed(1))));
    assert_secured(101, &ip);
    assert_secured(229, &ipv6(17, &udp(&packet())));
    assert_secured(0, &behind(&[2, 0, 0, 0], &ip));
    assert_secured(
        192,
        &behind(&[0, 0, 12, 0, 105, 0, 0, 0, 9, 9, 9, 9], &radio),
    );
    assert_secured(119, &behind(&[0x44, 0, 0, 0, 10, 0, 0, 0, 9, 9], &radio));
    assert_secured(
        163,
        &behind(&[0x80, 0x21, 0x10, 1, 0, 0, 0, 10, 9, 9], &radio),
    );
    assert_secured(147, &signed(1));
    assert_secured(252, &behind(b"\0\x0c\0\x04gnw\0\0\0\0\0", &packet()));
}

#[test]
fn an_unknown_link_type_is_named() {
    assert_eq!(locate(Link::Pcap(227), &packet()), Found::UnknownLink(227));
    assert_eq!(locate(Link::Pcap(147), b"private"), Found::UnknownLink(147));
    assert_eq!(locate(Link::NoPacket, &[]), Found::Other);
}

#[test]
fn vlan_tags_are_passed_up_to_the_limit() {
    let tagged = |count: usize| {
        ethernet(
            0x88a8,
            &[
                [0, 5, 0x81, 0].repeat(count - 1),
                vec![0, 5, 0x89, 0x47],
                packet(),
            ]
            .concat(),
        )
    };
    assert_secured(1, &tagged(1));
    assert_secured(1, &tagged(MAX_VLAN_TAGS));
    assert_eq!(
        damage(1, &tagged(MAX_VLAN_TAGS + 1)),
        "VLAN tags at byte 46: more than the limit of 8"
    );
}

#[test]
fn every_shape_of_802_11_data_header_is_passed() {
    let with_llc = snap(GEONET, &packet());
    // Plain, ordered, QoS, HT control, four addresses, all of them, and padded.
    for (control, extra) in [
        ([0x08, 0], 0),
        ([0x08, 0x80], 0),
        ([0x88, 0], 2),
        ([0x88, 0x80], 6),
        ([0x08, 3], 6),
        ([0x88, 0x83], 12),
        ([0x88, 0], 4),
    ] {
        assert_secured(105, &wlan_with(control, &vec![0; extra], &with_llc));
        assert_secured(105, &wlan_with(control, &vec![0; extra], &with_llc[6..]));
    }
}

#[test]
fn management_control_null_and_protected_frames_are_other() {
    for control in [[0x80, 0], [0xd4, 0], [0xc8, 0], [0x88, 0x40]] {
        let frame = wlan_with(control, &[0, 0], &snap(GEONET, &packet()));
        assert_eq!(locate(Link::Pcap(105), &frame), Found::Other);
    }
    assert_eq!(
        locate(
            Link::Pcap(127),
            &radiotap(&[0xd4, 0, 0, 0, 1, 2, 3, 4, 5, 6])
        ),
        Found::Other
    );
}

#[test]
fn an_aggregate_is_read_only_if_it_holds_one_packet() {
    let body = snap(GEONET, &packet());
    let subframe = ethernet(body.len() as u16, &body);
    assert_secured(105, &wlan_with([0x88, 0], &[0x80, 0], &subframe));
    let two = [&subframe[..], &[0], &subframe].concat();
    assert!(damage(105, &wlan_with([0x88, 0], &[0x80, 0], &two)).starts_with("A-MSDU subframe"));
}

#[test]
fn geonetworking_vouches_for_its_message_without_parsing_it() {
    for version in [0, 1] {
        let found = |packet: &[u8]| locate(Link::ETHERNET, &ethernet(GEONET, packet));
        assert_eq!(found(&geonet(version, b"junk")), Found::Secured(18..22));
        assert_eq!(found(&plain_geonet(version)), Found::Unsecured);
    }
}

#[test]
fn every_wsmp_header_is_passed() {
    for header in [
        &[3, 0, 0x20][..],
        &[3, 0, 0x80, 2],
        &[3, 0, 0xc0, 3, 5],
        &[3, 0, 0xe0, 0, 0, 0x17],
        &[0x0b, 2, 15, 1, 172, 4, 0x80, 1, 20, 0, 0x20],
        &[3, 1, 0x20, 1, 23, 2, 9, 9],
        &[3, 2, 1, 2, 3, 4],
        &[3, 3, 1, 2, 3, 4, 0],
    ] {
        assert_secured(1, &ethernet(WSMP, &wsmp3_with(header, &signed(1))));
    }
    for header in [
        &[2, 0x20, 0x80, 0, 133][..],
        &[2, 0xbf, 0xe0, 15, 1, 172, 16, 1, 12, 4, 1, 20, 0x80, 0, 133],
        &[2, 0x20, 0x81, 0, 135, 0x80, 1],
    ] {
        assert_secured(1, &ethernet(WSMP, &[header, &signed(1)].concat()));
    }
}

#[test]
fn wsmp_and_udp_lengths_keep_a_trailer_out_of_the_range() {
    for mut frame in [ethernet(WSMP, &wsmp3(&signed(1))), over_udp(&packet())] {
        let end = frame.len();
        frame.extend([9; 4]);
        assert_eq!(
            locate(Link::ETHERNET, &frame),
            Found::Secured(end - 133..end)
        );
    }
}

#[test]
fn wsmp_without_a_wrapper_is_unsecured() {
    for packet in [wsmp3(&j2735()), wsmp2(b"\x30\x03DER"), wsmp3(&[])] {
        assert_eq!(
            locate(Link::ETHERNET, &ethernet(WSMP, &packet)),
            Found::Unsecured
        );
    }
}

#[test]
fn damage_names_its_field_and_offset() {
    for (link, frame, message) in [
        (1, vec![0xff; 9], "Ethernet header at byte 0: cut short"),
        (
            127,
            vec![0, 0, 99, 0, 0, 0, 0, 0],
            "radiotap header at byte 0: cut short",
        ),
        (
            1,
            ethernet(GEONET, &[0x12, 0]),
            "GeoNetworking basic header at byte 14: cut short",
        ),
        (
            1,
            ethernet(GEONET, &geonet(7, &[])),
            "GeoNetworking version at byte 14: unknown value 0x07",
        ),
        (
            1,
            ethernet(WSMP, &[5]),
            "WSMP version at byte 14: unknown value 0x05",
        ),
        (
            1,
            ethernet(WSMP, &[3, 9]),
            "WSMP TPID at byte 15: unknown value 0x09",
        ),
        (
            1,
            ethernet(WSMP, &[3, 0, 0xf0]),
            "WSMP PSID at byte 16: unknown value 0xf0",
        ),
        (
            1,
            ethernet(WSMP, &[0x0b, 99]),
            "WSMP options at byte 15: more than the limit of 32",
        ),
        (
            1,
            ethernet(WSMP, &[3, 0, 0x20, 9, 1, 2]),
            "WSMP length at byte 17: 9 bytes, but 2 are left",
        ),
    ] {
        assert_eq!(damage(link, &frame), message);
    }
}

#[test]
fn damage_in_other_traffic_is_other() {
    let udp = over_udp(b"hello");
    for frame in [
        &udp[..20],
        &udp[..38],
        &ethernet(IPV6, &[0x60; 7]),
        &ethernet(0x0806, &[1]),
    ] {
        assert_eq!(locate(Link::ETHERNET, frame), Found::Other);
    }
}

#[test]
fn the_first_fragment_of_a_v2x_datagram_says_so() {
    let (v2x, other) = (udp(&packet()), udp(&[0x55; 200]));
    let v6 = |offset, part: &[u8]| ipv6(44, &[&[17, 0, 0, offset, 0, 0, 0, 1], part].concat());
    for first in [ipv4(0x2000, &v2x[..64]), v6(1, &v2x[..64])] {
        assert!(damage(101, &first).starts_with("fragmented IP packet at byte 0"));
    }
    for packet in [ipv4(8, &v2x), v6(64, &v2x), ipv4(0x2000, &other[..64])] {
        assert_eq!(locate(Link::Pcap(101), &packet), Found::Other);
    }
}

#[test]
fn udp_nests_up_to_the_limit() {
    let nested = |depth| (0..depth).fold(signed(1), |inner, _| over_udp(&inner));
    assert_secured(1, &nested(MAX_UDP_DEPTH));
    assert!(damage(1, &nested(MAX_UDP_DEPTH + 1)).starts_with("nested UDP datagrams"));
}
