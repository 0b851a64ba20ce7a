//! What verification needs to know of a certificate.

use roadseal_dot2 as dot2;
use roadseal_dot2::{Certificate, HashAlgorithm, HashedId8, Issuer, Point, Unsupported, Version};
use roadseal_ecdsa::{Curve, PublicKey};

use super::hash::Hash;

/// A certificate, boiled down to a fixed size.
#[derive(Clone, Copy)]
pub struct Credential {
    /// Of the whole canonical certificate.
    pub hash: Hash,
    /// `None` if it is self-signed, or names its issuer in an unknown way.
    pub issuer: Option<HashedId8>,
    pub key: Key,
    /// An unknown critical field. The key may be usable all the same.
    pub unsupported: Option<Unsupported>,
}

#[derive(Clone, Copy)]
pub enum Key {
    Explicit(PublicKey),
    /// An implicit certificate's key, once its issuer is known.
    Reconstructed(PublicKey),
    Implicit(Implicit),
    /// Not a point on the curve.
    Invalid,
    Unsupported,
}

/// What an implicit certificate adds to its issuer's key (SEC 4; IEEE 1609.2 §5.3.2).
#[derive(Clone, Copy)]
pub struct Implicit {
    pub issuer: HashedId8,
    /// The reconstruction point, whose curve is the issuer's.
    pub x: [u8; 32],
    pub odd: bool,
    /// The SHA-256 of `toBeSigned`.
    pub body: [u8; 32],
}

impl Credential {
    /// It follows from the bytes that `hash` covers and from no others, so whoever sends a
    /// certificate first cannot change what its id means.
    pub fn new(certificate: &Certificate, hash: Hash) -> Self {
        let issuer = match certificate.issuer {
            Issuer::Digest { id, .. } => Some(id),
            Issuer::SelfSigned { .. } | Issuer::Unsupported(_) => None,
        };
        let mut unsupported = certificate.unsupported();
        let key = match certificate.key {
            // The hash of a legacy certificate covers all of y.
            dot2::Key::Explicit { curve, .. }
                if certificate.version == Version::V2 && !key_is_intact(certificate, curve) =>
            {
                None
            }
            dot2::Key::Explicit { curve, point } => point
                .compressed()
                .and_then(|(x, odd)| PublicKey::compressed(arithmetic(curve), x, odd))
                .map(Key::Explicit),
            dot2::Key::Implicit { point } => match certificate.issuer {
                Issuer::Digest {
                    id,
                    hash: HashAlgorithm::Sha256,
                } => Implicit::new(certificate, point, id).map(Key::Implicit),
                Issuer::SelfSigned { .. } => None,
                // The third way to name an issuer is sha384AndDigest, which no 256-bit key has.
                Issuer::Digest { .. } | Issuer::Unsupported(_) => {
                    unsupported.get_or_insert(Unsupported::Issuer(2));
                    Some(Key::Unsupported)
                }
            },
            dot2::Key::Unsupported(what) => {
                unsupported = Some(what);
                Some(Key::Unsupported)
            }
        };
        Self {
            hash,
            issuer,
            key: key.unwrap_or(Key::Invalid),
            unsupported,
        }
    }

    #[inline]
    pub fn hash_of(certificate: &Certificate) -> Hash {
        Hash::of(certificate.id_hash(), certificate.canonical())
    }
}

impl Implicit {
    fn new(certificate: &Certificate, point: Point, issuer: HashedId8) -> Option<Self> {
        let (x, odd) = point.compressed()?;
        let body = Hash::of(HashAlgorithm::Sha256, certificate.to_be_signed());
        Some(Self {
            issuer,
            x: *x.as_array()?,
            odd,
            body: *body.as_array()?,
        })
    }
}

/// False if the key is sent with a y that is not its own. In version 3 only the parity of y is
/// hashed, so that is a fault of one copy and not of the certificate.
///
/// A reconstruction point names no curve. It must lie on the one that the certificate `signs_on`.
#[inline]
pub fn key_is_intact(certificate: &Certificate, signs_on: dot2::Curve) -> bool {
    let (curve, point) = match certificate.key {
        dot2::Key::Explicit { curve, point } => (curve, point),
        dot2::Key::Implicit { point } => (signs_on, point),
        dot2::Key::Unsupported(_) => return true,
    };
    match point {
        Point::Uncompressed { x, y } => PublicKey::uncompressed(arithmetic(curve), x, y).is_some(),
        _ => true,
    }
}

/// Each curve, as the wire format and as the arithmetic name it.
const CURVES: [(dot2::Curve, Curve); 4] = [
    (dot2::Curve::NistP256, Curve::P256),
    (dot2::Curve::BrainpoolP256r1, Curve::BrainpoolP256r1),
    (dot2::Curve::NistP384, Curve::P384),
    (dot2::Curve::BrainpoolP384r1, Curve::BrainpoolP384r1),
];

fn arithmetic(curve: dot2::Curve) -> Curve {
    CURVES
        .iter()
        .find(|pair| pair.0 == curve)
        .expect("every curve is listed")
        .1
}

#[inline]
pub fn wire_curve(key: &PublicKey) -> dot2::Curve {
    CURVES
        .iter()
        .find(|pair| pair.1 == key.curve())
        .expect("every curve is listed")
        .0
}
