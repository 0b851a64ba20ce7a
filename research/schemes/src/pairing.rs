//! BLS, Boneh-Boyen, ZSS and BGLS on each of eight curves, and BLS by the Weil pairing.

use roadseal_pairing::{
    self as pairing, Curve, Defence, PublicKey, SecretKey, Signature, Suite, weil,
};
use sha2::{Digest, Sha256};

use crate::{Error, KeyPair, Scheme, Security, Signed, Signer, Storage, Verifier};

/// The least that NIST SP 800-57 allows for new signatures.
pub const SUFFICIENT_BITS: u16 = 112;

const KINDS: [(&str, pairing::Scheme); 4] = [
    ("bls", pairing::Scheme::Bls),
    ("bb", pairing::Scheme::BonehBoyen),
    ("zss", pairing::Scheme::Zss),
    ("bgls", pairing::Scheme::Bgls(Defence::Augmented)),
];

/// The suite in a name such as `bls:bls12-381`.
pub fn suite(name: &str) -> Option<Suite> {
    let (prefix, curve) = name.split_once(':')?;
    let (_, scheme) = KINDS.into_iter().find(|(own, _)| *own == prefix)?;
    Some(Suite::new(scheme, Curve::from_name(curve)?))
}

pub(crate) fn schemes() -> Vec<Box<dyn Scheme>> {
    let mut schemes: Vec<Box<dyn Scheme>> = Vec::new();
    for (prefix, scheme) in KINDS {
        for &curve in Curve::ALL {
            let suite = Suite::new(scheme, curve);
            schemes.push(Box::new(OnCurve { prefix, suite }));
        }
    }
    schemes.push(Box::new(Weil));
    schemes
}

struct OnCurve {
    prefix: &'static str,
    suite: Suite,
}

impl Scheme for OnCurve {
    fn name(&self) -> String {
        format!("{}:{}", self.prefix, self.suite.curve.name())
    }

    fn security(&self) -> Security {
        let curve = self.suite.curve;
        let (name, bits) = (curve.name(), curve.security_bits());
        let warning = format!("{name} has about {bits} bits of security: use it only to compare");
        Security {
            bits: Some(bits),
            constant_time: curve.signs_in_constant_time(),
            warning: (bits < SUFFICIENT_BITS).then_some(warning),
        }
    }

    fn generate(&self, _: Storage<'_>) -> Result<KeyPair, Error> {
        let key = SecretKey::generate(self.suite).map_err(refusal)?;
        Ok(KeyPair {
            secret: key.to_bytes(),
            public: key.public_key().as_bytes().to_vec(),
        })
    }

    fn signer(&self, secret: &[u8], _: Storage<'_>) -> Result<Box<dyn Signer>, Error> {
        let key = SecretKey::from_bytes(self.suite, secret).map_err(refusal)?;
        Ok(Box::new(key))
    }

    fn verifier(&self) -> Box<dyn Verifier> {
        Box::new(Senders {
            suite: self.suite,
            keys: Vec::new(),
        })
    }
}

impl Signer for SecretKey {
    fn public_key(&self) -> Vec<u8> {
        SecretKey::public_key(self).as_bytes().to_vec()
    }

    fn sign(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        Ok(SecretKey::sign(self, message).map_err(refusal)?.to_bytes())
    }
}

struct Senders {
    suite: Suite,
    keys: Vec<PublicKey>,
}

impl Verifier for Senders {
    fn add_sender(&mut self, public_key: &[u8]) -> Result<usize, Error> {
        let key = PublicKey::from_bytes(self.suite, public_key).map_err(refusal)?;
        key.prepare();
        self.keys.push(key);
        Ok(self.keys.len() - 1)
    }

    fn verify(&mut self, signed: Signed<'_>) -> bool {
        self.keys.get(signed.sender).is_some_and(|key| {
            let signature = Signature::from_bytes(self.suite, signed.signature);
            signature.is_ok_and(|signature| key.verify(signed.message, &signature).is_ok())
        })
    }

    fn verify_batch(&mut self, batch: &[Signed<'_>]) -> Option<Vec<bool>> {
        let known = batch.iter().enumerate().filter_map(|(position, signed)| {
            let signed = pairing::Signed {
                key: self.keys.get(signed.sender)?,
                message: signed.message,
                signature: signed.signature,
            };
            Some((position, signed))
        });
        let (positions, known): (Vec<_>, Vec<_>) = known.unzip();
        let mut valid = vec![false; batch.len()];
        for (position, verdict) in positions.into_iter().zip(pairing::verify_batch(&known)) {
            valid[position] = verdict.is_ok();
        }
        Some(valid)
    }
}

struct Weil;

impl Scheme for Weil {
    fn name(&self) -> String {
        "bls-weil".to_owned()
    }

    fn security(&self) -> Security {
        let bits = weil::SECURITY_BITS;
        Security {
            bits: Some(bits),
            constant_time: false,
            warning: Some(format!(
                "the 159-bit curve of bls-weil is too small for real use: it has at most {bits} \
                 bits of security"
            )),
        }
    }

    fn generate(&self, _: Storage<'_>) -> Result<KeyPair, Error> {
        let key = weil::SecretKey::generate().map_err(refusal)?;
        Ok(KeyPair {
            secret: key.to_bytes(),
            public: key.public_key().to_bytes(),
        })
    }

    fn signer(&self, secret: &[u8], _: Storage<'_>) -> Result<Box<dyn Signer>, Error> {
        Ok(Box::new(
            weil::SecretKey::from_bytes(secret).map_err(refusal)?,
        ))
    }

    fn verifier(&self) -> Box<dyn Verifier> {
        Box::new(WeilSenders(Vec::new()))
    }
}

impl Signer for weil::SecretKey {
    fn public_key(&self) -> Vec<u8> {
        weil::SecretKey::public_key(self).to_bytes()
    }

    fn sign(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        self.sign_digest(&Sha256::digest(message).into())
    }

    fn sign_digest(&mut self, sha256: &[u8; 32]) -> Result<Vec<u8>, Error> {
        Ok(weil::SecretKey::sign(self, sha256))
    }
}

struct WeilSenders(Vec<weil::PublicKey>);

impl Verifier for WeilSenders {
    fn add_sender(&mut self, public_key: &[u8]) -> Result<usize, Error> {
        let key = weil::PublicKey::from_bytes(public_key).map_err(refusal)?;
        self.0.push(key);
        Ok(self.0.len() - 1)
    }

    fn verify(&mut self, signed: Signed<'_>) -> bool {
        let sha256 = Sha256::digest(signed.message).into();
        self.verify_digest(signed.sender, &sha256, signed.signature)
    }

    fn verify_digest(&mut self, sender: usize, sha256: &[u8; 32], signature: &[u8]) -> bool {
        let key = self.0.get(sender);
        key.is_some_and(|key| key.verify(weil::Pairing::Weil, sha256, signature).is_ok())
    }
}

fn refusal(error: pairing::Error) -> Error {
    let text = error.to_string();
    match error {
        pairing::Error::Random(_) => Error::System(text),
        pairing::Error::Unsignable => Error::Refused(text),
        _ => Error::Key(text),
    }
}
