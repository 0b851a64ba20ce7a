//! Patched bytes against what an encoder writes for the canonical value.

use roadseal_dot2::Certificate;
use roadseal_testkit::{Curve, Form, Pki, Signer};

use crate::fixtures::{CERT, Cert, carried, signed};

#[test]
fn a_certificate_has_one_canonical_form_however_it_is_sent() {
    for curve in Curve::ALL {
        for key_form in Form::ALL {
            for r_form in Form::ALL {
                let builder = Pki::new(1).root(curve).key_form(key_form).r_form(r_form);
                let root = builder.encryption_key(key_form).build();
                let read = Certificate::parse(root.certificate()).unwrap();
                assert_eq!(read.canonical().to_vec(), root.canonical_certificate());
                assert_eq!(read.to_be_signed().to_vec(), root.to_be_signed());
                let is_canonical = key_form != Form::Uncompressed && r_form == Form::XOnly;
                assert_eq!(read.canonical().as_sent().is_some(), is_canonical);
            }
        }
    }
}

#[test]
fn a_reconstruction_value_is_compressed() {
    let mut pki = Pki::new(2);
    let root = pki.root(Curve::NistP256).build();
    let builder = pki.ticket(&root, Curve::NistP256).implicit();
    let car = builder.key_form(Form::Uncompressed).build();
    let read = Certificate::parse(car.certificate()).unwrap();
    assert_eq!(read.canonical().to_vec(), car.canonical_certificate());
    assert_eq!(read.bytes.len(), car.canonical_certificate().len() + 32);
}

#[test]
fn the_open_type_around_an_sm2_encryption_key_shrinks_with_it() {
    let with = |optional| {
        Cert {
            present: "01",
            optional,
            ..CERT
        }
        .bytes()
    };
    let sent = with("01 82 41 84 66*32 67*32");
    let canonical = Certificate::parse(&sent).unwrap().canonical().to_vec();
    assert_eq!(canonical, with("01 82 21 83 66*32"));
}

#[test]
fn a_legacy_certificate_changes_only_its_r() {
    for r_form in Form::ALL {
        let builder = Pki::new(3).root(Curve::NistP256).legacy().r_form(r_form);
        let root = builder.key_form(Form::Uncompressed).build();
        let read = Certificate::parse(root.certificate()).unwrap();
        assert_eq!(read.canonical().to_vec(), root.canonical_certificate());
        assert_eq!(read.to_be_signed().as_sent(), Some(root.to_be_signed()));
    }
}

#[test]
fn a_header_changes_its_encryption_key_and_keeps_its_requested_certificate() {
    let mut pki = Pki::new(4);
    let root = pki
        .root(Curve::BrainpoolP384r1)
        .key_form(Form::Uncompressed)
        .build();
    let car = pki.ticket(&root, Curve::NistP256).build();
    let plain = car.message().requested_certificate(&root);
    assert!(signed(&plain.sign()).to_be_signed.as_sent().is_some());

    let keyed = plain.encryption_key(Form::Uncompressed);
    for message in [keyed.clone(), keyed.unknown_extension(b"new")] {
        let input = message.sign();
        let read = signed(&input);
        assert_eq!(read.to_be_signed.as_sent(), None);
        assert_eq!(read.to_be_signed.to_vec(), message.to_be_signed());
        assert!(read.has_other_certificates());
        assert_eq!(
            carried(&read)[0].canonical().to_vec(),
            root.canonical_certificate()
        );
    }
}

#[test]
fn nested_signed_data_is_canonical_throughout_and_gives_up_its_certificates() {
    for curve in Curve::ALL {
        let mut pki = Pki::new(5);
        let root = pki.root(curve).r_form(Form::Uncompressed).build();
        let car = pki
            .ticket(&root, curve)
            .key_form(Form::Uncompressed)
            .build();
        let relay = pki.ticket(&root, Curve::NistP256).build();
        let inner = car
            .message()
            .signer(Signer::Chain)
            .r_form(Form::Uncompressed);
        let middle = car
            .message()
            .nested(&inner.encryption_key(Form::Uncompressed));
        let outer = relay.message().nested(&middle).signer(Signer::Certificate);

        let input = outer.sign();
        let read = signed(&input);
        assert_eq!(read.to_be_signed.to_vec(), outer.to_be_signed());
        let certificates: Vec<_> = carried(&read).iter().map(|found| found.bytes).collect();
        assert_eq!(
            certificates,
            [&car, &root, &relay].map(|holder| holder.certificate())
        );
    }
}

#[test]
fn the_signer_and_signature_of_a_message_do_not_touch_what_it_signs() {
    let car = Pki::new(6)
        .root(Curve::NistP256)
        .key_form(Form::Uncompressed)
        .build();
    let message = car
        .message()
        .signer(Signer::Certificate)
        .r_form(Form::Compressed);
    let input = message.sign();
    let read = signed(&input);
    let mut pieces = Vec::new();
    read.to_be_signed.write(|piece| pieces.push(piece.to_vec()));
    assert_eq!(pieces, [message.to_be_signed()]);
    assert!(!read.has_other_certificates());
    assert_eq!(carried(&read).len(), 1);
}
