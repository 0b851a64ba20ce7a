//! A key in this process's memory.

use std::fmt;

use aws_lc_rs::digest::{Digest, SHA256, SHA384};
use aws_lc_rs::encoding::AsBigEndian;
use aws_lc_rs::signature::{
    ECDSA_P256_SHA256_FIXED_SIGNING, ECDSA_P384_SHA384_FIXED_SIGNING, EcdsaKeyPair,
    EcdsaSigningAlgorithm, KeyPair,
};
use bp256::BrainpoolP256r1;
use bp384::BrainpoolP384r1;
use roadseal_dot2::Curve;
use zeroize::Zeroizing;

use super::brainpool::Secret;
use super::{SigningKey, pem};
use crate::KeyError;

/// A private key in memory. It signs in constant time, and is wiped when it is dropped.
pub struct SoftwareKey {
    curve: Curve,
    secret: Kind,
    /// Uncompressed, as in SEC 1.
    public: Vec<u8>,
}

enum Kind {
    Nist(EcdsaKeyPair),
    Brainpool256(Secret<BrainpoolP256r1>),
    Brainpool384(Secret<BrainpoolP384r1>),
}

impl SoftwareKey {
    /// A new key.
    ///
    /// # Errors
    ///
    /// The system gives no random numbers.
    pub fn generate(curve: Curve) -> Result<Self, KeyError> {
        let secret = match curve {
            Curve::BrainpoolP256r1 => Kind::Brainpool256(Secret::random()?),
            Curve::BrainpoolP384r1 => Kind::Brainpool384(Secret::random()?),
            _ => Kind::Nist(EcdsaKeyPair::generate(nist(curve)?).map_err(failed)?),
        };
        Ok(Self::new(curve, secret))
    }

    /// Reads a key from PEM: PKCS#8 (`PRIVATE KEY`) or SEC 1 (`EC PRIVATE KEY`).
    ///
    /// # Errors
    ///
    /// The text holds no unencrypted key on one of the four curves.
    pub fn from_pem(text: &str) -> Result<Self, KeyError> {
        let (curve, scalar) = pem::read_private(text)?;
        Self::from_scalar(curve, &scalar)
    }

    /// The key as PKCS#8 PEM, in a string that is wiped when it is dropped.
    pub fn to_pem(&self) -> Zeroizing<String> {
        pem::write_private(self.curve, &self.scalar(), &self.public)
    }

    /// The key's curve.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    pub(crate) fn from_scalar(curve: Curve, scalar: &[u8]) -> Result<Self, KeyError> {
        let secret = match curve {
            Curve::BrainpoolP256r1 => Secret::new(scalar).map(Kind::Brainpool256),
            Curve::BrainpoolP384r1 => Secret::new(scalar).map(Kind::Brainpool384),
            _ => EcdsaKeyPair::from_private_key_der(nist(curve)?, &pem::sec1(scalar, None))
                .ok()
                .map(Kind::Nist),
        };
        let secret = secret.ok_or_else(|| KeyError::new(format!("not a key on {curve}")))?;
        Ok(Self::new(curve, secret))
    }

    pub(crate) fn scalar(&self) -> Zeroizing<Vec<u8>> {
        match &self.secret {
            Kind::Nist(pair) => {
                let bytes = pair.private_key().as_be_bytes().expect("a private key");
                Zeroizing::new(bytes.as_ref().to_vec())
            }
            Kind::Brainpool256(secret) => secret.to_bytes(),
            Kind::Brainpool384(secret) => secret.to_bytes(),
        }
    }

    pub(crate) fn public_point(&self) -> &[u8] {
        &self.public
    }

    fn new(curve: Curve, secret: Kind) -> Self {
        let public = match &secret {
            Kind::Nist(pair) => pair.public_key().as_ref().to_vec(),
            Kind::Brainpool256(secret) => secret.public_point(),
            Kind::Brainpool384(secret) => secret.public_point(),
        };
        Self {
            curve,
            secret,
            public,
        }
    }
}

impl SigningKey for SoftwareKey {
    fn sign(&self, digest: &[u8]) -> Result<Vec<u8>, KeyError> {
        let (curve, size) = (self.curve, digest.len());
        if size != curve.size() {
            return Err(KeyError::new(format!(
                "a key on {curve} cannot sign a hash of {size} bytes"
            )));
        }
        match &self.secret {
            Kind::Nist(pair) => {
                let hash = if size == 32 { &SHA256 } else { &SHA384 };
                let digest = Digest::import_less_safe(digest, hash).map_err(failed)?;
                Ok(pair.sign_digest(&digest).map_err(failed)?.as_ref().to_vec())
            }
            Kind::Brainpool256(secret) => secret.sign(digest),
            Kind::Brainpool384(secret) => secret.sign(digest),
        }
    }
}

impl fmt::Debug for SoftwareKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SoftwareKey")
            .field("curve", &self.curve)
            .finish_non_exhaustive()
    }
}

fn nist(curve: Curve) -> Result<&'static EcdsaSigningAlgorithm, KeyError> {
    match curve {
        Curve::NistP256 => Ok(&ECDSA_P256_SHA256_FIXED_SIGNING),
        Curve::NistP384 => Ok(&ECDSA_P384_SHA384_FIXED_SIGNING),
        _ => Err(KeyError::new(format!("cannot sign on {curve}"))),
    }
}

fn failed(_: aws_lc_rs::error::Unspecified) -> KeyError {
    KeyError::new("AWS-LC failed and gives no reason")
}
