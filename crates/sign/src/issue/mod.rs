//! Issuing certificates. Nothing here checks that an issuer may grant what it signs.

mod area;
mod ecqv;
mod service;
mod subject;

use roadseal_dot2::{Certificate, Curve, HashedId8, Key};

pub use self::area::Area;
pub use self::service::Service;
pub use self::subject::{Name, Period, Subject};
use crate::credential::Identity;
use crate::hash::Hash;
use crate::key::{kernel_curve, pem};
use crate::oer::Oer;
use crate::{Error, KeyError, SigningKey, SoftwareKey};

/// A certificate with its key, which signs other certificates and [lists](crate::lists).
pub struct Authority {
    pub(crate) identity: Identity,
    pub(crate) key: SoftwareKey,
}

/// The key that an explicit certificate is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey {
    curve: Curve,
    x: Vec<u8>,
    odd: bool,
}

/// The text of a [`Service`] or an [`Area`] is wrong. It displays what was expected.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(String);

impl Authority {
    /// A new key and its self-signed certificate.
    ///
    /// # Errors
    ///
    /// The system gives no random numbers.
    pub fn root(curve: Curve, subject: &Subject) -> Result<Self, Error> {
        let key = SoftwareKey::generate(curve)?;
        // The signer's part of the digest is the hash of nothing.
        let nobody = Hash::new(curve, &[]);
        let issuer = [0x81, nobody.algorithm()];
        let certificate = explicit(&issuer, subject, &PublicKey::of(&key), &key, &nobody)?;
        Self::new(&certificate, key)
    }

    /// An authority from its explicit certificate and its key.
    ///
    /// # Errors
    ///
    /// The certificate is damaged, or is for another key.
    pub fn new(certificate: &[u8], key: SoftwareKey) -> Result<Self, Error> {
        let certificate = Certificate::parse(certificate).map_err(Error::certificate)?;
        let identity = Identity::new(&certificate, key.curve());
        let ours = PublicKey::of(&key);
        match certificate.key {
            Key::Explicit { curve, point }
                if curve == ours.curve && point.compressed() == Some((&ours.x, ours.odd)) =>
            {
                Ok(Self { identity, key })
            }
            _ => Err(Error::WrongKey(id(&certificate))),
        }
    }

    /// Its certificate.
    pub fn certificate(&self) -> &[u8] {
        &self.identity.certificate
    }

    /// Its certificate's name.
    pub fn id(&self) -> HashedId8 {
        self.identity.hash.id()
    }

    /// Its private key.
    pub fn key(&self) -> &SoftwareKey {
        &self.key
    }

    /// An explicit certificate for a key.
    ///
    /// # Errors
    ///
    /// The system gives no random numbers.
    pub fn certify(&self, subject: &Subject, key: &PublicKey) -> Result<Vec<u8>, Error> {
        explicit(&self.issuer(), subject, key, &self.key, &self.identity.hash)
    }

    /// A new key and its certificate.
    ///
    /// # Errors
    ///
    /// The system gives no random numbers, or the certificate is to be implicit and its curve is not
    /// the authority's or has 384 bits.
    pub fn issue(
        &self,
        subject: &Subject,
        curve: Curve,
        implicit: bool,
    ) -> Result<(Vec<u8>, SoftwareKey), Error> {
        let key = SoftwareKey::generate(curve)?;
        let public = PublicKey::of(&key);
        if !implicit {
            return Ok((self.certify(subject, &public)?, key));
        }
        let mut body = subject.encode();
        // reconstructionValue
        body.choice(1);
        body.point(&public.x, Some(public.odd));
        let key = ecqv::private_key(&self.identity.hash.bind(&body), &key, &self.key)?;
        // No signature, version 3, implicit.
        Ok(([&[0, 3, 1][..], &self.issuer(), &body].concat(), key))
    }

    /// The `IssuerIdentifier` that names this authority.
    fn issuer(&self) -> Vec<u8> {
        let tag: &[u8] = match self.identity.hash {
            Hash::Sha256(_) => &[0x80],
            Hash::Sha384(_) => &[0x82, 8],
        };
        [tag, &self.id().0].concat()
    }
}

impl PublicKey {
    /// Reads a `PUBLIC KEY` in PEM, as `openssl pkey -pubout` writes it.
    ///
    /// # Errors
    ///
    /// The text holds no point on one of the four curves.
    pub fn from_pem(text: &str) -> Result<Self, KeyError> {
        let (curve, point) = pem::read_public(text)?;
        let key = kernel_curve(curve).and_then(|kernel| match point.split_first()? {
            (form @ (2 | 3), x) => roadseal_ecdsa::PublicKey::compressed(kernel, x, *form == 3),
            (4, both) => {
                let (x, y) = both.split_at_checked(curve.size())?;
                roadseal_ecdsa::PublicKey::uncompressed(kernel, x, y)
            }
            _ => None,
        });
        let key = key.ok_or_else(|| KeyError::new(format!("not a point on {curve}")))?;
        let (x, odd) = (key.x().to_vec(), key.is_odd());
        Ok(Self { curve, x, odd })
    }

    fn of(key: &SoftwareKey) -> Self {
        let (curve, point) = (key.curve(), key.public_point());
        let (x, odd) = (
            point[1..=curve.size()].to_vec(),
            point[point.len() - 1] & 1 == 1,
        );
        Self { curve, x, odd }
    }
}

/// A certificate's HashedId8.
pub fn id(certificate: &Certificate) -> HashedId8 {
    Hash::of(certificate).id()
}

/// A certificate's HashedId10, by which an IEEE list revokes it.
pub fn long_id(certificate: &Certificate) -> [u8; 10] {
    Hash::of(certificate).tail()
}

fn explicit(
    issuer: &[u8],
    subject: &Subject,
    public: &PublicKey,
    issuer_key: &SoftwareKey,
    issuer_hash: &Hash,
) -> Result<Vec<u8>, Error> {
    let mut body = subject.encode();
    // verificationKey
    body.choice(0);
    body.on_curve(public.curve, |out| out.point(&public.x, Some(public.odd)));
    let signature = issuer_key.sign(&issuer_hash.bind(&body))?;
    // With a signature, version 3, explicit. An x-only r makes it canonical.
    let mut out = [&[0x80, 3, 0], issuer, &body].concat();
    out.signature(issuer_key.curve(), &signature, None);
    Ok(out)
}
