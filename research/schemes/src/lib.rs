//! One interface over the signature schemes, and their key and signature files.
//!
//! ```
//! use roadseal_schemes::{Signed, Storage};
//!
//! let scheme = roadseal_schemes::find("bls:bls12-381")?;
//! let key = scheme.generate(Storage::Memory)?;
//! let signature = &scheme.signer(&key.secret, Storage::Memory)?.sign(b"braking")?;
//!
//! let mut verifier = scheme.verifier();
//! let sender = verifier.add_sender(&key.public)?;
//! assert!(verifier.verify(Signed { sender, message: b"braking", signature }));
//! # Ok::<(), roadseal_schemes::Error>(())
//! ```
//!
//! To add a scheme of your own, implement [`Proposal`] and [`register`] it. The other traits are for
//! calling, and may gain methods.

pub mod file;

mod ecdsa;
mod error;
mod interface;
mod own;
mod pairing;
mod post_quantum;
mod proposal;
mod scra;

pub use error::Error;
#[doc(hidden)]
pub use interface::BaseSigner;
pub use interface::{KeyPair, Scheme, Security, Signed, Signer, Storage, Table, Verifier};
pub use own::register;
#[doc(hidden)]
pub use own::{Own, OwnKey, check_name};
#[doc(hidden)]
pub use pairing::{SUFFICIENT_BITS, suite as pairing_suite};
pub use proposal::{Claims, Proposal, Secures};
#[doc(hidden)]
pub use scra::parse as scra_parameters;

/// Every scheme, the registered ones last, and SCRA with its default parameters only. Making the list does no arithmetic.
pub fn all() -> Vec<Box<dyn Scheme>> {
    let families = [
        ecdsa::schemes,
        pairing::schemes,
        scra::schemes,
        post_quantum::schemes,
    ];
    let own = Own::registered().into_iter().map(|own| Box::new(own) as _);
    let built_in = families.iter().flat_map(|family| family());
    built_in.chain(own).collect()
}

/// The scheme with that name, in any case. A curve may be spelled as the standards spell it.
///
/// SCRA takes a size and a shape after its name: `scra-rsa:2048`, `scra-bgls:64x4`.
pub fn find(name: &str) -> Result<Box<dyn Scheme>, Error> {
    let lower = name.to_ascii_lowercase();
    let scheme = all().into_iter().find(|scheme| scheme.answers_to(&lower));
    (scheme.or_else(|| scra::named(&lower))).ok_or_else(|| Error::UnknownScheme(name.into()))
}
