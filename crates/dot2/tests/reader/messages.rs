//! Version 3 messages written out by hand.

use roadseal_dot2::limits::{MAX_CHAIN, MAX_EXTENSIONS, MAX_NESTING};
use roadseal_dot2::{
    Content, Curve, HashAlgorithm, HashedId8, Location, Message, Payload, Psid, RForm, Signer,
    Time64, Unsupported,
};

use crate::fixtures::{
    CERT, Cert, DATA, Data, ENCRYPTED, FULL_HEADER, bytes, carried, message_error, signed,
};

#[test]
fn a_digest_signed_message_gives_each_of_its_fields() {
    let input = DATA.bytes();
    let signed = signed(&input);
    assert_eq!(signed.hash, HashAlgorithm::Sha256);
    assert_eq!(signed.psid, Some(Psid(36)));
    assert_eq!(signed.generation_time, Some(Time64(7)));
    assert_eq!((signed.expiry_time, signed.location), (None, None));
    assert_eq!(signed.payload, Payload::Data(b"hi"));
    assert_eq!(
        signed.signer,
        Signer::Digest(HashedId8([1, 2, 3, 4, 5, 6, 7, 8]))
    );
    assert_eq!(signed.to_be_signed.as_sent(), Some(&input[3..20]));
    assert_eq!(signed.unsupported(), None);
    assert_eq!(carried(&signed), []);
}

#[test]
fn every_header_field_is_walked() {
    let input = Data {
        header: FULL_HEADER,
        ..DATA
    }
    .bytes();
    let signed = signed(&input);
    assert_eq!(signed.psid.and_then(Psid::name), Some("MAP"));
    assert_eq!(signed.expiry_time, Some(Time64(9)));
    let location = Location {
        latitude: -1,
        longitude: 2,
        elevation: 3,
    };
    assert_eq!(signed.location, Some(location));
    assert_eq!(signed.signature.unwrap().s, [0x22; 32]);
}

#[test]
fn r_is_the_x_coordinate_in_every_form_and_on_every_curve() {
    let (even, odd) = (
        RForm::Compressed { odd: false },
        RForm::Compressed { odd: true },
    );
    for (signature, curve, form) in [
        ("80 80 11*32 22*32", Curve::NistP256, RForm::XOnly),
        ("80 82 11*32 22*32", Curve::NistP256, even),
        ("81 83 11*32 22*32", Curve::BrainpoolP256r1, odd),
        (
            "81 84 11*32 99*32 22*32",
            Curve::BrainpoolP256r1,
            RForm::Uncompressed,
        ),
        ("82 61 80 11*48 22*48", Curve::BrainpoolP384r1, RForm::XOnly),
        (
            "83 8191 84 11*48 99*48 22*48",
            Curve::NistP384,
            RForm::Uncompressed,
        ),
    ] {
        let input = Data { signature, ..DATA }.bytes();
        let read = signed(&input).signature.unwrap();
        assert_eq!((read.curve, read.r_form), (curve, form));
        assert_eq!(read.r, vec![0x11; curve.size()]);
        assert_eq!(read.s, vec![0x22; curve.size()]);
    }
}

#[test]
fn an_error_names_the_field_the_byte_and_the_cause() {
    let error = message_error(
        &Data {
            signature: "80 80 11*32 22*7",
            ..DATA
        }
        .text(),
    );
    assert_eq!((error.field(), error.offset()), ("sSig", 63));
    assert_eq!(
        error.shifted(149).to_string(),
        "sSig at byte 212: needs 32 bytes, 7 are left"
    );
    assert_eq!(
        message_error("").to_string(),
        "protocolVersion at byte 0: needs 1 byte, 0 are left"
    );
    assert_eq!(
        message_error("04").to_string(),
        "protocolVersion at byte 0: cannot be 4 here"
    );
}

#[test]
fn unknown_critical_alternatives_are_values_and_not_errors() {
    for (data, expected) in [
        (Data { hash: "02", ..DATA }, Unsupported::Hash(2)),
        (
            Data {
                hash: "82 0100",
                ..DATA
            },
            Unsupported::Hash(255),
        ),
        (
            Data {
                payload: "80 020780 00",
                ..DATA
            },
            Unsupported::ExternalPayload,
        ),
        (
            Data {
                payload: "20 85 01 00",
                ..DATA
            },
            Unsupported::PayloadHash(5),
        ),
        (
            Data {
                signer: "83 02 0000",
                ..DATA
            },
            Unsupported::Signer(3),
        ),
        (
            Data {
                signer: "bf 8100 00",
                ..DATA
            },
            Unsupported::Signer(128),
        ),
        (
            Data {
                signature: "84 40 00*64",
                ..DATA
            },
            Unsupported::Sm2,
        ),
        (
            Data {
                signature: "85 8180 00*128",
                ..DATA
            },
            Unsupported::Signature(5),
        ),
        (
            Data {
                hash: "03",
                signature: "85 00",
                ..DATA
            },
            Unsupported::Hash(3),
        ),
    ] {
        let input = data.bytes();
        assert_eq!(signed(&input).unsupported(), Some(expected));
        assert_eq!(Message::parse(&input).unwrap().bytes, input);
    }
    let request = Content::Unsupported(Unsupported::Content(3));
    assert_eq!(
        Message::parse(&bytes("0383 01 00")).unwrap().content,
        request
    );
    assert_eq!(Unsupported::Signer(3).to_string(), "unknown signer kind 3");
}

#[test]
fn a_signature_over_the_hash_of_external_data_can_be_checked() {
    let input = Data {
        payload: "20 80 09*32",
        ..DATA
    }
    .bytes();
    assert_eq!(signed(&input).payload, Payload::External);
    assert_eq!(signed(&input).unsupported(), None);
}

#[test]
fn unknown_extensions_are_skipped_and_stay_in_the_signed_bytes() {
    let payload = "c0 0380 00 020640 01 ff";
    let header = "84 0124 80 010203 0004 020780 00  03073880 01 02 01 00 02 eeee 00";
    let input = Data {
        payload,
        header,
        ..DATA
    }
    .bytes();
    let signed = signed(&input);
    assert_eq!(signed.unsupported(), None);
    assert_eq!(
        signed.to_be_signed.to_vec(),
        bytes(&format!("{payload} {header}"))
    );
}

#[test]
fn loose_encodings_are_accepted_where_they_are_signed() {
    let input = Data {
        payload: "40 0380 820002 6869",
        header: "00 020024",
        ..DATA
    }
    .bytes();
    let signed = signed(&input);
    assert_eq!(
        (signed.payload, signed.psid),
        (Payload::Data(b"hi"), Some(Psid(36)))
    );
}

#[test]
fn unsigned_bytes_have_only_one_encoding() {
    let [padded, long] = ["020001", "810101"].map(|count| format!("81 {count} {}", CERT.text()));
    for (data, field) in [
        (
            Data {
                hash: "81 00",
                ..DATA
            },
            "hashId",
        ),
        (
            Data {
                signer: "bf 00 01*8",
                ..DATA
            },
            "signer",
        ),
        (
            Data {
                signer: "00 01*8",
                ..DATA
            },
            "signer",
        ),
        (
            Data {
                signer: &padded,
                ..DATA
            },
            "certificate",
        ),
        (
            Data {
                signer: &long,
                ..DATA
            },
            "certificate",
        ),
        (
            Data {
                signature: "82 8161 80 11*96",
                ..DATA
            },
            "signature",
        ),
        (
            Data {
                signature: "82 820091 84 11*144",
                ..DATA
            },
            "signature",
        ),
        (
            Data {
                signature: "82 62 80 11*96 00",
                ..DATA
            },
            "signature",
        ),
    ] {
        assert_eq!(
            message_error(&data.text()).field(),
            field,
            "{}",
            data.text()
        );
    }
}

#[test]
fn broken_structure_is_malformed() {
    for (data, field) in [
        (
            Data {
                payload: "00",
                ..DATA
            },
            "payload",
        ),
        (
            Data {
                payload: "41 0380 00",
                ..DATA
            },
            "payload",
        ),
        (
            Data {
                payload: "40 0280 00",
                ..DATA
            },
            "protocolVersion",
        ),
        (
            Data {
                payload: "40 0380 80",
                ..DATA
            },
            "unsecuredData",
        ),
        (
            Data {
                payload: "40 0380 88 ff*8",
                ..DATA
            },
            "unsecuredData",
        ),
        (
            Data {
                header: "00 00",
                ..DATA
            },
            "psid",
        ),
        (
            Data {
                header: "00 09 01*9",
                ..DATA
            },
            "psid",
        ),
        (
            Data {
                header: "02 0124 82 00",
                ..DATA
            },
            "encryptionKey",
        ),
        (
            Data {
                header: "80 0124 020880 00",
                ..DATA
            },
            "headerInfo",
        ),
        (
            Data {
                header: "80 0124 020440 02 8003",
                ..DATA
            },
            "type",
        ),
        (
            Data {
                signer: "81 0100",
                ..DATA
            },
            "certificate",
        ),
        (
            Data {
                signature: "80 81 22*32",
                ..DATA
            },
            "rSig",
        ),
        (
            Data {
                signature: "80 85 11*32 22*32",
                ..DATA
            },
            "rSig",
        ),
        (
            Data {
                signature: "82 60 80 11*96",
                ..DATA
            },
            "sSig",
        ),
    ] {
        assert_eq!(
            message_error(&data.text()).field(),
            field,
            "{}",
            data.text()
        );
    }
}

#[test]
fn encrypted_data_is_walked_to_its_end() {
    let input = bytes(&format!("{ENCRYPTED} ffff"));
    let message = Message::parse(&input).unwrap();
    assert_eq!(
        (message.content, message.bytes.len()),
        (Content::Encrypted, input.len() - 2)
    );
    assert_eq!(message_error("0382 0101 85 00*8").field(), "recipients");
}

#[test]
fn a_chain_lists_its_end_entity_first() {
    let (first, second) = (
        CERT,
        Cert {
            id: "81 02 6361",
            ..CERT
        },
    );
    let signer = &format!("81 0102 {} {}", first.text(), second.text());
    let input = Data { signer, ..DATA }.bytes();
    let signed = signed(&input);
    let Signer::Certificate(chain) = signed.signer else {
        panic!("{:?}", signed.signer);
    };
    assert_eq!(chain.end_entity().bytes, first.bytes());
    let all: Vec<_> = chain.iter().map(|certificate| certificate.bytes).collect();
    assert_eq!(all, [first.bytes(), second.bytes()]);
    assert!(signed.has_other_certificates());
}

#[test]
fn nesting_is_read_up_to_the_limit_and_no_further() {
    let wrap = |inner: &str| {
        Data {
            payload: &format!("40 {inner}"),
            ..DATA
        }
        .text()
    };
    let inner = (2..MAX_NESTING).fold(DATA.text(), |inner, _| wrap(&inner));
    let deepest = wrap(&inner);
    assert_eq!(
        signed(&bytes(&deepest)).payload,
        Payload::Nested(&bytes(&inner))
    );
    assert_eq!(message_error(&wrap(&deepest)).field(), "signedData");
    assert_eq!(message_error("03810040*100000").offset(), 4 * MAX_NESTING);
}

#[test]
fn counts_above_a_limit_are_refused_before_any_entry_is_read() {
    let certificates = format!("{} ", CERT.text()).repeat(MAX_CHAIN);
    let signer = &format!("81 01{MAX_CHAIN:02x} {certificates}");
    assert_eq!(
        carried(&signed(&Data { signer, ..DATA }.bytes())).len(),
        MAX_CHAIN
    );

    let signer = &format!("81 01{:02x}", MAX_CHAIN + 1);
    let header = &format!("80 0124 {:02x} 00*34", MAX_EXTENSIONS / 8 + 2);
    for text in [
        Data { signer, ..DATA }.text(),
        Data { header, ..DATA }.text(),
        "0382 08 ff*8".into(),
    ] {
        let error = message_error(&text).to_string();
        assert!(error.contains("has more than"), "{error}");
    }
}
