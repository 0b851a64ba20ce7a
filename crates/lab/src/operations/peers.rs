//! Our operations, each beside the one that it is judged by.

use blst::{BLST_ERROR, min_sig};
use roadseal_pairing::{Curve, PublicKey, Scheme, SecretKey, Signed, Suite, verify_batch};

use super::clock::Work;
use super::table::{GENUINE, RANDOM, messages, pairing, verify_bytes};

/// The worst case of the braking model: two beacons from each car that is heard.
const SENDERS: usize = 222;
const BEACONS: usize = 2 * SENDERS;
/// How many beacons the time of a single operation is averaged over.
const SAMPLE: usize = 4;

/// Both sides have the same keys and messages, and sign to bytes and verify from bytes.
pub(super) fn blst() -> Vec<[Work; 2]> {
    let suite = Suite::new(Scheme::Bls, Curve::Bls12_381);
    let secret = SecretKey::generate(suite).expect(RANDOM);
    let their_secret = min_sig::SecretKey::from_bytes(&secret.to_bytes()).expect(GENUINE);
    let (keys, beacons) = traffic(suite, SENDERS, BEACONS);
    let sample = |count| (keys.iter().cloned()).zip(beacons[..count].to_vec());
    let theirs = |name, count| {
        let (tag, decode) = (suite.tag(), |(key, beacon)| (their_key(&key), beacon));
        Work::each(name, sample(count).map(decode), move |(key, beacon)| {
            their_verify(key, beacon, &tag)
        })
    };
    let (tag, same_tag) = (suite.tag(), suite.tag());
    vec![
        [
            Work::each("BLS sign", messages(SAMPLE), move |message| {
                secret.sign(message).expect(RANDOM).to_bytes()
            }),
            Work::each("blst", messages(SAMPLE), move |message| {
                their_secret.sign(message, tag.as_bytes(), &[]).compress()
            }),
        ],
        [known_key(suite), theirs("blst", SAMPLE)],
        [
            Work::each(
                "BLS verify, new key",
                sample(SAMPLE),
                move |(key, beacon)| {
                    let key = PublicKey::from_bytes(suite, key.as_bytes()).expect(GENUINE);
                    verify_bytes(&key, &beacon.message, &beacon.signature)
                },
            ),
            Work::each("blst", sample(SAMPLE), move |(key, beacon)| {
                their_verify(&their_key(key), beacon, &same_tag)
            }),
        ],
        // blst gets a quarter of the beacons, so that the two runs are about equally long.
        [
            batch(keys.clone(), beacons.clone()),
            theirs("blst, one at a time", SENDERS / 2),
        ],
    ]
}

pub(super) fn own_pairing(curve: Curve) -> [Work; 2] {
    let suite = Suite::new(Scheme::Bls, curve);
    [known_key(suite), pairing("its own pairing", curve, 1)]
}

#[derive(Clone)]
struct Beacon {
    message: Vec<u8>,
    signature: Vec<u8>,
}

/// Prepared keys, and the beacons that their owners send in turns.
fn traffic(suite: Suite, senders: usize, beacons: usize) -> (Vec<PublicKey>, Vec<Beacon>) {
    let generate = |_| SecretKey::generate(suite).expect(RANDOM);
    let secrets: Vec<_> = (0..senders).map(generate).collect();
    let turns = messages(beacons).zip(secrets.iter().cycle());
    let beacons = turns.map(|(message, secret)| {
        let signature = secret.sign(&message).expect(RANDOM).to_bytes();
        Beacon { message, signature }
    });
    let keys: Vec<_> = secrets.iter().map(|s| s.public_key().clone()).collect();
    keys.iter().for_each(PublicKey::prepare);
    (keys, beacons.collect())
}

fn known_key(suite: Suite) -> Work {
    let (keys, beacons) = traffic(suite, 1, SAMPLE);
    Work::each("BLS verify, from bytes", beacons, move |beacon| {
        verify_bytes(&keys[0], &beacon.message, &beacon.signature)
    })
}

fn batch(keys: Vec<PublicKey>, beacons: Vec<Beacon>) -> Work {
    Work::together(
        "BLS batch of 444 from 222 senders",
        beacons.len(),
        move || {
            let turns = beacons.iter().zip(keys.iter().cycle());
            let batch = turns.map(|(Beacon { message, signature }, key)| Signed {
                key,
                message,
                signature,
            });
            for verdict in verify_batch(&batch.collect::<Vec<_>>()) {
                verdict.expect(GENUINE);
            }
        },
    )
}

fn their_key(key: &PublicKey) -> min_sig::PublicKey {
    min_sig::PublicKey::key_validate(key.as_bytes()).expect(GENUINE)
}

/// The signature's subgroup is checked, and the key's is not checked again.
fn their_verify(key: &min_sig::PublicKey, beacon: &Beacon, tag: &str) {
    let signature = min_sig::Signature::from_bytes(&beacon.signature).expect(GENUINE);
    let verdict = signature.verify(true, &beacon.message, tag.as_bytes(), &[], key, false);
    assert_eq!(verdict, BLST_ERROR::BLST_SUCCESS);
}
