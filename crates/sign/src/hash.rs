//! The hash that goes with a curve.

use std::ops::Deref;

use roadseal_dot2::{Certificate, Curve, HashedId8, Key};
use sha2::{Digest, Sha256, Sha384};

/// SHA-256 on the 256-bit curves, and SHA-384 on the others.
#[derive(Clone, Copy)]
pub enum Hash {
    Sha256([u8; 32]),
    Sha384([u8; 48]),
}

impl Hash {
    pub fn new(curve: Curve, bytes: &[u8]) -> Self {
        match curve.size() {
            32 => Self::Sha256(Sha256::digest(bytes).into()),
            _ => Self::Sha384(Sha384::digest(bytes).into()),
        }
    }

    /// The hash behind a certificate's names, which its own key picks.
    pub fn of(certificate: &Certificate) -> Self {
        let curve = match certificate.key {
            Key::Explicit { curve, .. } => curve,
            _ => Curve::NistP256,
        };
        Self::new(curve, &certificate.canonical().to_vec())
    }

    /// H(H(`data`) ‖ `self`): what is signed under the certificate that has this hash.
    pub fn bind(&self, data: &[u8]) -> Self {
        fn bind<H: Digest>(data: &[u8], signer: &[u8]) -> sha2::digest::Output<H> {
            let outer = H::new_with_prefix(H::digest(data));
            outer.chain_update(signer).finalize()
        }
        match self {
            Self::Sha256(signer) => Self::Sha256(bind::<Sha256>(data, signer).into()),
            Self::Sha384(signer) => Self::Sha384(bind::<Sha384>(data, signer).into()),
        }
    }

    /// The value of `HashAlgorithm` on the wire.
    pub fn algorithm(&self) -> u8 {
        u8::from(matches!(self, Self::Sha384(_)))
    }

    /// The last bytes, which are a HashedId3, HashedId8 or HashedId10.
    pub fn tail<const N: usize>(&self) -> [u8; N] {
        *self.last_chunk().expect("at least 32 bytes")
    }

    pub fn id(&self) -> HashedId8 {
        HashedId8(self.tail())
    }
}

impl Deref for Hash {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Sha256(bytes) => bytes,
            Self::Sha384(bytes) => bytes,
        }
    }
}
