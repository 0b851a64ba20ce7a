//! ECDSA on the brainpool curves, from RustCrypto's constant-time parts.
//!
//! The `ecdsa` crate would do, but on these curves it multiplies the generator without a table,
//! which takes several times as long.

use bp256::BrainpoolP256r1;
use bp384::BrainpoolP384r1;
use primeorder::elliptic_curve::ops::{Invert, Reduce};
use primeorder::elliptic_curve::point::AffineCoordinates;
use primeorder::elliptic_curve::{FieldBytes, NonZeroScalar, Scalar};
use primeorder::{
    AffinePoint, BasepointTable, Field, PrimeCurveParams, PrimeField, ProjectivePoint,
};
use zeroize::Zeroizing;

use crate::KeyError;

/// A curve with a table of its generator's multiples, built at its first use.
pub trait Tabled: PrimeCurveParams {
    fn times_generator(k: &Scalar<Self>) -> AffinePoint<Self>;
}

impl Tabled for BrainpoolP256r1 {
    fn times_generator(k: &Scalar<Self>) -> AffinePoint<Self> {
        static TABLE: BasepointTable<ProjectivePoint<BrainpoolP256r1>, 33> = BasepointTable::new();
        TABLE.mul(k).to_affine()
    }
}

impl Tabled for BrainpoolP384r1 {
    fn times_generator(k: &Scalar<Self>) -> AffinePoint<Self> {
        static TABLE: BasepointTable<ProjectivePoint<BrainpoolP384r1>, 49> = BasepointTable::new();
        TABLE.mul(k).to_affine()
    }
}

/// A scalar that is wiped when it is dropped. It is boxed so that a move leaves no copy.
pub struct Secret<C: Tabled>(Box<Zeroizing<NonZeroScalar<C>>>);

impl<C: Tabled> Secret<C> {
    /// `None` unless the big-endian number has the curve's size and lies between 1 and n − 1.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let scalar = NonZeroScalar::try_from(bytes).ok()?;
        Some(Self(Box::new(Zeroizing::new(scalar))))
    }

    /// Draws until a number is in range, which leaves no bias.
    pub fn random() -> Result<Self, KeyError> {
        let mut bytes = Zeroizing::new(FieldBytes::<C>::default());
        loop {
            aws_lc_rs::rand::fill(&mut bytes).map_err(|_| KeyError::new("no random numbers"))?;
            if let Some(secret) = Self::new(&bytes) {
                return Ok(secret);
            }
        }
    }

    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        Zeroizing::new(Zeroizing::new(self.0.to_repr()).to_vec())
    }

    /// The public key, uncompressed as in SEC 1.
    pub fn public_point(&self) -> Vec<u8> {
        let point = C::times_generator(&self.0);
        [&[4][..], &point.x(), &point.y()].concat()
    }

    /// r ‖ s, for a digest of the curve's size.
    pub fn sign(&self, digest: &[u8]) -> Result<Vec<u8>, KeyError> {
        let reduce = <Scalar<C> as Reduce<FieldBytes<C>>>::reduce;
        let z = reduce(digest.try_into().expect("the curve's size"));
        loop {
            let k = Self::random()?;
            let r = reduce(&C::times_generator(&k.0).x());
            let inverse = Zeroizing::new(Invert::invert(&**k.0));
            let s = **inverse * (z + r * ***self.0);
            if !bool::from(r.is_zero() | s.is_zero()) {
                return Ok([&r.to_repr()[..], &s.to_repr()].concat());
            }
        }
    }
}
