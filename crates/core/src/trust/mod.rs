//! Whom to believe: anchors, the chains that lead to them, and the lists that they publish.

mod chain;
mod complaint;
mod link;
mod material;
mod revocation;
mod trust_list;

pub use self::chain::{Standing, as_signer, standing};
pub use self::complaint::Complaint;
pub use self::material::Material;
pub use self::revocation::Revocations;

/// The most certificates in a chain, from the signer to the anchor. SAE J2945/1 allows as many.
pub const MAX_CHAIN: usize = 8;

/// The most signed bytes in a certificate that is judged. Comparing permissions or regions takes
/// time in proportion to the product of their sizes. Real certificates have a few hundred bytes.
pub const MAX_SCOPE_BYTES: usize = 2048;
