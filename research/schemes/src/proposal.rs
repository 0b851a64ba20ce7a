//! The one trait that a scheme from outside this crate implements.

use crate::Error;

/// A scheme of your own. Give it to [`register`](crate::register).
///
/// Keys and signatures cross the trait as the bytes that would be sent. What a signer or a receiver
/// derives from a key goes in [`Self::SigningKey`] and [`Self::VerifyingKey`], so that the lab counts
/// that work once for each sender.
pub trait Proposal: Send + Sync + 'static {
    /// A secret key that is ready to sign.
    type SigningKey: Send + 'static;
    /// A public key that is checked and ready to verify.
    type VerifyingKey: Send + 'static;

    /// The scheme's name, and what it secures.
    fn claims(&self) -> Claims;

    /// Draws a key, and gives its secret and public halves. For a group key both are the shared secret.
    fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), Error>;

    /// Decodes a secret half. `None` if the bytes are no such key.
    fn signing_key(&self, secret: &[u8]) -> Option<Self::SigningKey>;

    /// Decodes and checks a public half, whose bytes an attacker may have chosen.
    fn verifying_key(&self, public: &[u8]) -> Option<Self::VerifyingKey>;

    /// Gives all that the scheme adds to the message.
    fn sign(&self, key: &mut Self::SigningKey, message: &[u8]) -> Result<Vec<u8>, Error>;

    /// Whether the signature is valid. It can be any bytes, of any length.
    fn verify(&self, key: &Self::VerifyingKey, message: &[u8], signature: &[u8]) -> bool;

    /// A verdict for each key, message and signature, in order. `None` if the scheme has no batch method.
    fn verify_batch(&self, _batch: &[(&Self::VerifyingKey, &[u8], &[u8])]) -> Option<Vec<bool>> {
        None
    }
}

/// What the author of a scheme says of it. Nothing here is checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claims {
    /// Up to 24 lower-case letters, digits, `-`, `.` and `:`, with a letter first.
    pub name: String,
    /// What an accepted message is known to be.
    pub secures: Secures,
    /// The cost of a forgery, as a power of two. The default claims no level.
    pub bits: Option<u16>,
    /// Whether signing is constant time. The default is false.
    pub constant_time: bool,
}

/// What an accepted message is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Secures {
    /// Only the holder of the sender's secret key can have made it.
    Signature,
    /// The same, even against a quantum computer.
    PostQuantum,
    /// Some holder of a shared key made it. Such a scheme is measured, and does not go on the wire.
    GroupKey,
}

impl Claims {
    /// Claims no security level, and no constant time.
    pub fn new(name: &str, secures: Secures) -> Self {
        Self {
            name: name.into(),
            secures,
            bits: None,
            constant_time: false,
        }
    }
}
