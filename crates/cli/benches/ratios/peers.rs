//! The libraries that roadseal is measured against. They verify one signature over and over, and
//! read, parse and decompress nothing.

use std::time::Instant;

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{self, EcdsaKeyPair, KeyPair, ParsedPublicKey};

use crate::{Result, openssl};

pub fn aws_lc_p256_seconds() -> Result<f64> {
    const COUNT: u32 = 10_000;
    let (pair, message) = (
        EcdsaKeyPair::generate(&signature::ECDSA_P256_SHA256_FIXED_SIGNING)?,
        [0; 64],
    );
    let signed = pair.sign(&SystemRandom::new(), &message)?;
    let key = ParsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, pair.public_key())?;
    let started = Instant::now();
    (0..COUNT).try_for_each(|_| key.verify_sig(&message, signed.as_ref()))?;
    Ok(started.elapsed().as_secs_f64() / f64::from(COUNT))
}

pub fn openssl_version() -> Result<String> {
    Ok(openssl::run(&["version"])?.trim().into())
}

pub fn processor() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        info.lines()
            .filter_map(|line| line.split_once(':'))
            .find(|(key, _)| key.trim() == name)
    };
    match [field("model name"), field("cpu family"), field("model")] {
        [Some((_, name)), Some((_, family)), Some((_, model))] => {
            format!("{}, family{family}, model{model}", name.trim())
        }
        _ => std::env::consts::ARCH.into(),
    }
}
