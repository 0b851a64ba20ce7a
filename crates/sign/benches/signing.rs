//! A whole signed CAM beside aws-lc-rs's bare P-256 signature. `docs/sign.md` has the method.
//!
//! ```text
//! cargo bench -p roadseal-sign --bench signing
//! ```

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use roadseal_dot2::{Curve, Psid, Time64};
use roadseal_sign::issue::{Authority, Period, Subject};
use roadseal_sign::{Credential, Header, Signer};

/// The contenders take short turns, so that each gets some that nothing disturbs.
const ROUNDS: usize = 500;
/// One cycle of a CAM's certificate.
const TURN: u32 = 10;
/// The size of a CAM with its GeoNetworking headers.
const PAYLOAD: [u8; 81] = [7; 81];

type Contender = (String, Box<dyn FnMut()>);

fn main() -> Result<(), Box<dyn Error>> {
    let (pair, random) = (
        EcdsaKeyPair::generate(&ECDSA_P256_SHA256_FIXED_SIGNING)?,
        SystemRandom::new(),
    );
    let bare = move || _ = black_box(pair.sign(&random, &[7; 64]).expect("a signature"));
    let mut contenders: Vec<Contender> =
        vec![("aws-lc-rs | nistP256 | bare".into(), Box::new(bare))];
    for curve in [
        Curve::NistP256,
        Curve::BrainpoolP256r1,
        Curve::NistP384,
        Curve::BrainpoolP384r1,
    ] {
        contenders.extend([ours(curve, false)?, ours(curve, true)?]);
    }

    let mut best = vec![f64::MAX; contenders.len()];
    for _ in 0..ROUNDS {
        for ((name, sign), best) in contenders.iter_mut().zip(&mut best) {
            // A long turn is rarely left alone, so the slower curves sign only once in each.
            let count = if name.contains("nistP256") { TURN } else { 1 };
            let started = Instant::now();
            (0..count).for_each(|_| sign());
            *best = best.min(started.elapsed().as_secs_f64() / f64::from(count));
        }
    }
    println!(
        "| Signer | Curve | r | µs a message | Times aws-lc-rs's P-256 |\n|---|---|---|---|---|"
    );
    for ((name, _), seconds) in contenders.iter().zip(&best) {
        println!(
            "| {name} | {:.1} | {:.2} |",
            seconds * 1e6,
            seconds / best[0]
        );
    }
    Ok(())
}

/// A station that sends CAMs at 10 Hz, and so its certificate in every tenth.
fn ours(curve: Curve, x_only: bool) -> Result<Contender, Box<dyn Error>> {
    let subject = Subject::new(Period::new(0, Period::YEAR), vec!["cam:01fffc".parse()?]);
    let (certificate, key) = Authority::root(curve, &subject)?.issue(&subject, curve, false)?;
    let mut signer = Signer::new(Credential::new(&[&certificate], key)?);
    signer.set_x_only(x_only);
    let mut header = Header::new(Psid(36), Time64(0));
    let sign = move || {
        header.time.0 += 100_000;
        black_box(signer.sign(&header, &PAYLOAD).expect("a signed CAM"));
    };
    let form = if x_only { "x-only" } else { "compressed" };
    Ok((format!("roadseal | {curve} | {form}"), Box::new(sign)))
}
