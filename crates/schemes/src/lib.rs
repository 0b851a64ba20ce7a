//! One interface over the signature schemes, and their key and signature files.
//!
//! To add a scheme, implement [`Scheme`] in a module of its own and name that module in [`all`].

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
    let families = [pairing::schemes, scra::schemes];
    families.iter().flat_map(|family| family()).collect()
}
