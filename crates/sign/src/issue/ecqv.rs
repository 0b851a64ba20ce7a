//! The private key of an implicit (ECQV) certificate.
//!
//! In SEC 4 the holder and the issuer each add a secret to the reconstruction point, so that the
//! issuer never learns the key. A test PKI plays both, so one secret does.

use primeorder::PrimeField;
use primeorder::elliptic_curve::ops::Reduce;
use roadseal_dot2::Curve;
use zeroize::{Zeroize, Zeroizing};

use crate::{Error, SoftwareKey};

/// e·k + d, where k·G is the reconstruction point, d is the issuer's key, and e is all 256 bits of
/// the certificate's digest.
pub fn private_key(e: &[u8], k: &SoftwareKey, d: &SoftwareKey) -> Result<SoftwareKey, Error> {
    let curve = d.curve();
    let scalar = match curve {
        _ if k.curve() != curve => {
            return Err(Error::certificate(
                "an implicit certificate must be on its issuer's curve",
            ));
        }
        Curve::NistP256 => combine::<p256::Scalar>(e, &k.scalar(), &d.scalar()),
        Curve::BrainpoolP256r1 => combine::<bp256::Scalar>(e, &k.scalar(), &d.scalar()),
        _ => {
            return Err(Error::certificate(format!(
                "implicit certificates exist only on the 256-bit curves, and not on {curve}"
            )));
        }
    };
    Ok(SoftwareKey::from_scalar(curve, &scalar)?)
}

fn combine<S>(e: &[u8], k: &[u8], d: &[u8]) -> Zeroizing<Vec<u8>>
where
    S: PrimeField<Repr = p256::FieldBytes> + Reduce<p256::FieldBytes> + Zeroize,
{
    let scalar = |bytes: &[u8]| Zeroizing::new(S::reduce(bytes.try_into().expect("32 bytes")));
    let sum = Zeroizing::new(*scalar(e) * *scalar(k) + *scalar(d));
    Zeroizing::new(Zeroizing::new(sum.to_repr()).to_vec())
}
