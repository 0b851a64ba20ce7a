//! Finds the faulty members of a batch, over any group.
//!
//! This crate is a part of `roadseal`, and its interface may change in any release. Only `roadseal`
//! and the research schemes' crates promise a stable one.
//!
//! A batch equation gives each member a *residue*, which is the identity exactly when the member
//! is good, and can compute the sum of a range's residues for much less than their number would
//! cost. [`locate`] halves a failing batch until the faults stand alone. [`Sums`] adds members up
//! as they arrive, so that each range that the search asks for is ready.
//!
//! The method is that of Naskar, Brunetta, Hancke, Zhang and Gidlund, "Influence of Faulty
//! Signatures in Batch Verification in VANET". Residues must be weighted by secret random
//! coefficients, or a forger can make two of them cancel.
//!
//! ```
//! use roadseal_localise::{Residue, locate};
//!
//! struct Excess(i64);
//!
//! impl Residue for Excess {
//!     fn is_identity(&self) -> bool {
//!         self.0 == 0
//!     }
//!
//!     fn without(&self, part: &Self) -> Self {
//!         Self(self.0 - part.0)
//!     }
//! }
//!
//! let excesses = [0, 0, 7, 0, 0, 0, 3];
//! let faulty = locate(excesses.len(), |range| Excess(excesses[range].iter().sum()));
//! assert_eq!(faulty, [2, 6]);
//! ```

mod search;
mod sums;

pub use search::{Residue, Suspect, locate, narrow, narrow_together, split};
pub use sums::Sums;
