//! What a user should know about their trust material.

use std::fmt;

use roadseal_dot2::{HashedId8, Time64};

use crate::finding::Finding;
use crate::finding::words::span;

/// Something in the trust material that is not used, or is used with misgivings. It displays as
/// one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    /// The place of the item among the material.
    pub item: usize,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Damaged(roadseal_dot2::Error),
    NoList,
    DamagedList(roadseal_dot2::Error),
    Untrusted(HashedId8, Finding),
    ImplicitPin(HashedId8),
    /// The list's signature is wrong, or its signer is not trusted.
    Unverified(Finding),
    /// Its signer is trusted, but not for this. The words follow "its signer".
    Unauthorised(HashedId8, &'static str),
    EntryUnauthorised(HashedId8),
    UnknownCommand,
    Gap {
        delta: u8,
        reached: Option<u8>,
    },
    Backwards,
    SingleSeeds(usize),
    Overdue {
        due: Time64,
        by: u64,
    },
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Damaged(error) => write!(f, "not used, as it is damaged: {error}"),
            Kind::NoList => {
                f.write_str("not used: it is a message, but no trust list or revocation list")
            }
            Kind::DamagedList(error) => {
                write!(f, "the list is not used, as it is damaged: {error}")
            }
            Kind::Untrusted(_, finding @ Finding::Chain(_)) => {
                write!(f, "no trust is conferred: {finding}")
            }
            Kind::Untrusted(id, finding) => {
                write!(f, "certificate {id} confers no trust: {finding}")
            }
            Kind::ImplicitPin(id) => write!(
                f,
                "certificate {id} is not pinned, as it has no explicit key that can be used"
            ),
            Kind::Unverified(finding) => write!(f, "the list is not used: {finding}"),
            Kind::Unauthorised(id, why) => write!(f, "the list is not used: its signer {id} {why}"),
            Kind::EntryUnauthorised(id) => {
                write!(
                    f,
                    "certificate {id} is left out: the list or its signer may not add one of that kind"
                )
            }
            Kind::UnknownCommand => {
                f.write_str("the list has a command of an unknown kind, which is passed over")
            }
            Kind::Gap {
                delta,
                reached: None,
            } => write!(
                f,
                "delta list {delta} is not used: there is no full list for it to amend"
            ),
            Kind::Gap {
                delta,
                reached: Some(last),
            } => write!(
                f,
                "delta list {delta} is not used: it amends list {}, and the lists given reach {last}",
                delta.wrapping_sub(1)
            ),
            Kind::Backwards => f.write_str(
                "the list is not used: its successor is due no later than it was issued",
            ),
            Kind::SingleSeeds(count) => write!(
                f,
                "{count} entries of the list have a single seed, which cannot be checked"
            ),
            Kind::Overdue { due, by } => write!(
                f,
                "the list is overdue by {}: its successor was due at {}; it is used all the same",
                span(*by),
                due.utc()
            ),
        }
    }
}
