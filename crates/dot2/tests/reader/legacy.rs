//! TS 103 097 v1.2.1.

use roadseal_dot2::limits::MAX_LIST;
use roadseal_dot2::{
    Certificate, Content, Message, Payload, Psid, Signer, Time64, Unsupported, Version,
};
use roadseal_testkit::{self as kit, Curve, Form, Pki};

use crate::fixtures::{bytes, carried, certificate_error, message_error, signed};

const SIGNER: &str = "80 01 aa*8";
const PAYLOAD: &str = "01 02 6869";
const SIGNATURE: &str = "01 00 00 11*32 22*32";
const KEY: &str = "00 00 02 33*32";

/// Always with a length of two bytes.
fn vector(text: &str) -> String {
    format!("{:04x} {text}", 0x8000 + bytes(text).len())
}

fn message(header: &str, payload: &str, trailer: &str) -> String {
    format!("02 {} {payload} {}", vector(header), vector(trailer))
}

fn certificate(attributes: &str, restrictions: &str) -> String {
    let (attributes, restrictions) = (vector(attributes), vector(restrictions));
    format!("02 01 aa*8 01 00 {attributes} {restrictions} 00 00 44*64")
}

#[test]
fn every_header_field_is_walked_and_unknown_ones_are_skipped() {
    let header = format!(
        "{SIGNER} 01 0000000000000007 05  02 00000009  03 00000001 00000002 0003 \
         04 06 0a*6  05 c04080  81 00 0b*12  82 02 0c0c  63 01 ff"
    );
    let input = bytes(&message(&header, PAYLOAD, SIGNATURE));
    let read = signed(&input);
    assert_eq!(Message::parse(&input).unwrap().version, Version::V2);
    assert_eq!(read.psid, Some(Psid(0x4080)));
    assert_eq!(read.generation_time, Some(Time64(7)));
    assert_eq!(read.expiry_time, Some(Time64(9_000_000)));
    assert_eq!(read.location.map(|at| at.longitude), Some(2));
    assert_eq!(read.payload, Payload::Data(b"hi"));
}

#[test]
fn the_signed_bytes_run_through_the_type_of_the_signatures_field() {
    let input = bytes(&message(
        SIGNER,
        PAYLOAD,
        &format!("09 01 ff {SIGNATURE} 09 00"),
    ));
    let read = signed(&input);
    assert_eq!(
        read.to_be_signed.as_sent(),
        Some(&input[..input.len() - 66 - 2])
    );
    assert_eq!((read.psid, read.generation_time), (None, None));
}

#[test]
fn a_chain_lists_its_end_entity_last() {
    let mut pki = Pki::new(1);
    let root = pki.root(Curve::NistP256).legacy().build();
    let car = pki.ticket(&root, Curve::NistP256).build();
    let message = car
        .message()
        .signer(kit::Signer::Chain)
        .r_form(Form::Uncompressed);
    let input = message.sign();
    let read = signed(&input);
    let Signer::Certificate(chain) = read.signer else {
        panic!("{:?}", read.signer);
    };
    assert_eq!(chain.end_entity().bytes, car.certificate());
    assert!(read.has_other_certificates());
    assert_eq!(carried(&read)[0].bytes, root.certificate());
    assert_eq!(read.to_be_signed.to_vec(), message.to_be_signed());
}

#[test]
fn the_payload_type_decides_the_content() {
    for (payload, expected) in [
        ("00 02 6869", Content::Unsecured(b"hi")),
        ("02 01 00", Content::Encrypted),
        ("04 01 00", Content::Encrypted),
        ("05 00", Content::Unsupported(Unsupported::PayloadType(5))),
    ] {
        let input = bytes(&message("", payload, ""));
        assert_eq!(Message::parse(&input).unwrap().content, expected);
    }
}

#[test]
fn what_cannot_be_checked_is_a_value_and_not_an_error() {
    for (header, payload, trailer, expected) in [
        (SIGNER, "03", SIGNATURE, Unsupported::ExternalPayload),
        (SIGNER, "03 00", SIGNATURE, Unsupported::ExternalPayload),
        (
            SIGNER,
            "03 02 6869",
            SIGNATURE,
            Unsupported::ExternalPayload,
        ),
        ("80 04 07 aa*8", PAYLOAD, SIGNATURE, Unsupported::Signer(4)),
        ("80 09 01 00", PAYLOAD, SIGNATURE, Unsupported::Signer(9)),
        (SIGNER, PAYLOAD, "01 07 01 00", Unsupported::Signature(7)),
        (
            SIGNER,
            PAYLOAD,
            "01 00 05 00 22*32",
            Unsupported::PointForm(5),
        ),
    ] {
        let input = bytes(&message(header, payload, trailer));
        assert_eq!(signed(&input).unsupported(), Some(expected));
        assert_eq!(Message::parse(&input).unwrap().bytes, input);
    }
}

#[test]
fn broken_structure_is_malformed() {
    let too_many = format!("0524*{}", MAX_LIST + 1);
    for (header, trailer, field) in [
        ("", SIGNATURE, "signer_info"),
        ("80 00 80 00", SIGNATURE, "signer_info"),
        ("80 03 00", SIGNATURE, "certificates"),
        ("80 00 05 ff 00*8", SIGNATURE, "its_aid"),
        (
            "80 00 04 02 0000",
            SIGNATURE,
            "request_unrecognized_certificate",
        ),
        (&too_many, SIGNATURE, "header_fields"),
        (SIGNER, "", "signature"),
        (SIGNER, "01 00 00 11*63", "s"),
    ] {
        assert_eq!(
            message_error(&message(header, PAYLOAD, trailer)).field(),
            field
        );
    }
    for text in [
        certificate("02 00", ""),
        certificate(&format!("{KEY} {KEY}"), ""),
    ] {
        assert_eq!(certificate_error(&text).field(), "verification_key");
    }
    assert_eq!(certificate_error("0202*10000").offset(), 1);
}

#[test]
fn restrictions_narrow_the_validity_and_regions_are_walked() {
    let attributes = format!("{KEY} 01 0100 04 66*64  02 e0  20 03 24 8080  21 03 240107  63 00");
    for (restrictions, start, end) in [
        ("0300  0301 01*10", 0, u64::MAX),
        ("0302 10 01*16  00 00000009", 0, 9_000_000),
        ("0303 18 01*24  00 00000009", 0, 9_000_000),
        ("0304 01 0114 00  00 00000009", 0, 9_000_000),
        ("01 00000002 00000009  00 00000005", 2_000_000, 5_000_000),
        ("02 00000002 2003", 2_000_000, 182_000_000),
    ] {
        let input = bytes(&certificate(&attributes, restrictions));
        let read = Certificate::parse(&input).unwrap();
        assert_eq!((read.validity.start.0, read.validity.end.0), (start, end));
        assert_eq!((read.bytes, read.unsupported()), (&input[..], None));
    }
}

#[test]
fn a_certificate_reports_what_it_cannot_vouch_for() {
    for (attributes, restrictions, expected) in [
        ("00 07 00", "", Unsupported::Key(7)),
        ("03 02 33*32", "", Unsupported::LegacyImplicit),
        (KEY, "09 00", Unsupported::Restriction(9)),
        (KEY, "02 00000002 e001", Unsupported::Restriction(2)),
        (KEY, "03 09 00", Unsupported::Region(9)),
        (KEY, "0301 01*10  0301 02*10", Unsupported::Restriction(3)),
    ] {
        let input = bytes(&certificate(attributes, restrictions));
        assert_eq!(
            Certificate::parse(&input).unwrap().unsupported(),
            Some(expected)
        );
    }
}
