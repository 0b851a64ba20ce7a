//! One interface over the signature schemes, and their key and signature files.
//!
//! To add a scheme, implement [`Scheme`] in a module of its own and name that module in [`all`].

pub mod file;

mod ecdsa;
mod error;
mod interface;
mod pairing;
mod scra;

pub use error::Error;
pub use interface::{
    BaseSigner, KeyPair, Scheme, Security, Signed, Signer, Storage, Table, Verifier,
};

/// Every scheme. Making the list does no arithmetic.
pub fn all() -> Vec<Box<dyn Scheme>> {
    let families = [ecdsa::schemes, pairing::schemes, scra::schemes];
    families.iter().flat_map(|family| family()).collect()
}

/// The scheme with that name, in any case. A curve may be spelled as the standards spell it.
pub fn find(name: &str) -> Result<Box<dyn Scheme>, Error> {
    let lower = name.to_ascii_lowercase();
    let scheme = all().into_iter().find(|scheme| scheme.answers_to(&lower));
    scheme.ok_or_else(|| Error::UnknownScheme(name.into()))
}
