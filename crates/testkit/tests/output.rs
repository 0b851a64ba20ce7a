//! What the kit writes, judged by `rasn-its` and RustCrypto's verifier.

use std::collections::HashSet;

use ecdsa::signature::hazmat::PrehashVerifier;
use ecdsa::{Signature, VerifyingKey};
use p256::elliptic_curve::ops::Reduce;
use rasn_its::ieee1609dot2::{Certificate, Ieee1609Dot2Data};
use roadseal_testkit::{Crowd, Curve, Form, Identity, Pki, Signer, frame, sample};

/// Whether `signed`, which ends in x(R) and s, holds `signer`'s signature on `digest`.
fn verifies(signer: &Identity, digest: &[u8], signed: &[u8]) -> bool {
    let key = signer.public_key().encode(Form::Uncompressed);
    let pair = &signed[signed.len() - 2 * digest.len()..];
    macro_rules! on {
        ($curve:ty) => {
            VerifyingKey::<$curve>::from_sec1_bytes(&key)
                .unwrap()
                .verify_prehash(digest, &Signature::<$curve>::from_slice(pair).unwrap())
                .is_ok()
        };
    }
    match signer.curve() {
        Curve::NistP256 => on!(p256::NistP256),
        Curve::BrainpoolP256r1 => on!(bp256::BrainpoolP256r1),
        Curve::BrainpoolP384r1 => on!(bp384::BrainpoolP384r1),
        Curve::NistP384 => on!(p384::NistP384),
    }
}

#[test]
fn signatures_verify_and_forgeries_do_not_on_every_curve() {
    for curve in Curve::ALL {
        let mut pki = Pki::new(1);
        let root = pki.root(curve).build();
        let car = pki
            .ticket(&root, curve)
            .key_form(Form::Uncompressed)
            .build();
        let digest = curve.digest(root.to_be_signed(), &[]);
        assert!(verifies(&root, &digest, root.certificate()));
        let digest = curve.digest(car.to_be_signed(), root.certificate());
        assert!(verifies(&root, &digest, car.certificate()));

        let message = car.message().signer(Signer::Chain);
        let digest = curve.digest(&message.to_be_signed(), car.canonical_certificate());
        assert!(verifies(&car, &digest, &message.sign()));
        assert!(!verifies(&car, &digest, &message.forge()));
        rasn::coer::decode::<Ieee1609Dot2Data>(&message.sign()).unwrap();
    }
}

#[test]
fn a_legacy_signature_is_over_one_hash_of_what_precedes_it() {
    let mut pki = Pki::new(2);
    let root = pki.root(Curve::NistP256).legacy().build();
    let car = pki.ticket(&root, Curve::NistP256).build();
    let digest = |signed: &[u8]| Curve::NistP256.hash(&signed[..signed.len() - 66]);
    assert!(verifies(
        &root,
        &digest(car.certificate()),
        car.certificate()
    ));
    let (good, bad) = (car.message().sign(), car.message().forge());
    assert!(verifies(&car, &digest(&good), &good));
    assert!(!verifies(&car, &digest(&bad), &bad));
}

#[test]
fn an_implicit_key_is_e_times_p_plus_the_issuers() {
    let point = |sec1: &[u8]| {
        p256::PublicKey::from_sec1_bytes(sec1)
            .unwrap()
            .to_projective()
    };
    let key = |holder: &Identity| point(&holder.public_key().encode(Form::Compressed));
    let mut pki = Pki::new(3);
    let root = pki.root(Curve::NistP256).build();
    let car = pki.ticket(&root, Curve::NistP256).implicit().build();

    let mut reconstruction_value = *car.certificate().last_chunk::<33>().unwrap();
    reconstruction_value[0] &= 3;
    let e = Curve::NistP256.digest(car.to_be_signed(), root.certificate());
    let e = p256::Scalar::reduce(&p256::FieldBytes::try_from(&e[..]).unwrap());
    assert_eq!(point(&reconstruction_value) * e + key(&root), key(&car));
}

#[test]
fn a_crowd_is_well_formed_and_distinct() {
    let crowd = Crowd::new(4);
    let ids: HashSet<_> = (0..1_000).map(|sender| crowd.hashed_id8(sender)).collect();
    assert_eq!(ids.len(), 1_000);
    for sender in [0, 1, u32::MAX] {
        let certificate: Certificate = rasn::coer::decode(&crowd.certificate(sender)).unwrap();
        assert_eq!(certificate.to_be_signed.crl_series.0, sender as u16);
        rasn::coer::decode::<Ieee1609Dot2Data>(&crowd.message_with_certificate(sender)).unwrap();
        rasn::coer::decode::<Ieee1609Dot2Data>(&crowd.message_with_digest(sender)).unwrap();
    }
}

#[test]
fn wsmp_encodes_the_psid_and_the_length_in_their_shortest_forms() {
    assert_eq!(frame::wsmp(1, 32, &[9])[12..], [0x88, 0xdc, 3, 0, 32, 1, 9]);
    assert_eq!(frame::wsmp(1, 131, &[9; 300])[16..20], [0x80, 3, 0x81, 44]);
    assert_eq!(frame::wsmp(1, 0x4080, &[])[16..], [0xc0, 0, 0, 0]);
    assert_eq!(frame::wsmp(1, 0x20_4097, &[])[16..], [0xe0, 0, 0, 0x17, 0]);
}

#[test]
fn the_committed_sample_is_what_the_generator_writes() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples");
    for (name, bytes) in sample::files() {
        assert!(
            std::fs::read(folder.join(name)).unwrap() == bytes,
            "{name} differs; run: cargo run -p roadseal-testkit --example sample -- samples"
        );
    }
}
