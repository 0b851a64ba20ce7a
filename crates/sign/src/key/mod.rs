//! Private keys, in memory or in a token.

mod brainpool;
pub(crate) mod pem;
#[cfg(feature = "pkcs11")]
mod pkcs11;
mod software;

use roadseal_dot2::Curve;

#[cfg(feature = "pkcs11")]
pub use self::pkcs11::Pkcs11Key;
pub use self::software::SoftwareKey;
use crate::KeyError;

/// A private key that makes ECDSA signatures, wherever it is kept.
pub trait SigningKey: Send + Sync {
    /// Signs a finished hash, which must not be hashed again. It has as many bytes as the curve's
    /// order: 32 or 48. The result is r ‖ s, each big-endian and of that size.
    ///
    /// # Errors
    ///
    /// The key cannot sign now, or cannot sign a hash of this size.
    fn sign(&self, digest: &[u8]) -> Result<Vec<u8>, KeyError>;
}

/// The kernel's name for a curve.
pub(crate) fn kernel_curve(curve: Curve) -> Option<roadseal_ecdsa::Curve> {
    Some(match curve {
        Curve::NistP256 => roadseal_ecdsa::Curve::P256,
        Curve::BrainpoolP256r1 => roadseal_ecdsa::Curve::BrainpoolP256r1,
        Curve::BrainpoolP384r1 => roadseal_ecdsa::Curve::BrainpoolP384r1,
        Curve::NistP384 => roadseal_ecdsa::Curve::P384,
        _ => return None,
    })
}
