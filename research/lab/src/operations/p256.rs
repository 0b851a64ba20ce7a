//! The operations by which papers on pairing-free schemes count their costs.
//!
//! All are aws-lc's, but for the addition of points, which that library does not offer.

use aws_lc_rs::agreement::{self, ECDH_P256, PrivateKey, UnparsedPublicKey};
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{
    ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair,
    ParsedPublicKey,
};
use aws_lc_rs::{digest, hmac};
use p256::ProjectivePoint;
use std::hint::black_box;

use super::clock::Work;
use super::table::{GENUINE, RANDOM};
use crate::measure::PAYLOAD_BYTES;

const MESSAGE: &[u8] = &[0x5a; PAYLOAD_BYTES];
/// An operation of under a microsecond is timed this many times in a row.
const IN_A_ROW: usize = 100;

pub(super) fn operations() -> Vec<Work> {
    let secret = || PrivateKey::generate(&ECDH_P256).expect(RANDOM);
    let point = secret().compute_public_key().expect(GENUINE);
    let point = agreement::ParsedPublicKey::try_from(UnparsedPublicKey::new(&ECDH_P256, point))
        .expect(GENUINE);

    let pair = EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING).expect(RANDOM);
    let key = ParsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, pair.public_key()).expect(GENUINE);
    let sign = move |message: &&[u8]| pair.sign(&SystemRandom::new(), message).expect(RANDOM);
    let signature = sign(&MESSAGE);

    let mac_key = hmac::Key::new(hmac::HMAC_SHA256, &[7; 32]);
    let terms = [
        ProjectivePoint::GENERATOR,
        ProjectivePoint::GENERATOR + ProjectivePoint::GENERATOR,
    ];
    vec![
        Work::each("mult, any point", [secret()], move |k| {
            agreement::agree(k, point.clone(), (), |x| Ok(x[0])).expect(GENUINE)
        }),
        Work::each("mult, generator", [()], move |()| secret()),
        repeated("add", move || black_box(terms[0]) + black_box(terms[1])),
        repeated("SHA-256", || {
            digest::digest(&digest::SHA256, black_box(MESSAGE))
        }),
        repeated("HMAC-SHA256", move || {
            hmac::sign(&mac_key, black_box(MESSAGE))
        }),
        Work::each("ECDSA sign", [MESSAGE], sign),
        Work::each("ECDSA verify", [signature], move |signature| {
            key.verify_sig(MESSAGE, signature.as_ref()).expect(GENUINE)
        }),
    ]
}

fn repeated<T>(name: &'static str, operation: impl Fn() -> T + 'static) -> Work {
    Work::together(name, IN_A_ROW, move || {
        (0..IN_A_ROW).for_each(|_| drop(black_box(operation())))
    })
}
