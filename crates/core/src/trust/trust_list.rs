//! What the full and delta trust lists of one signer amount to.

use roadseal_dot2::{Authority, Command, Role, Time64, TrustList};

use super::complaint::Kind;
use crate::store::Credential;

/// A list whose signature is good.
#[derive(Clone, Copy)]
pub struct Issue<'a> {
    /// Its place among the trust material.
    pub item: usize,
    pub generated: Option<Time64>,
    pub list: &'a TrustList<'a>,
}

impl Issue<'_> {
    fn date(&self) -> (Option<Time64>, Time64) {
        (self.generated, self.list.next_update)
    }

    /// Numbers go round, so they decide only between lists of one date.
    fn is_after(&self, other: &Self) -> bool {
        let ahead = self
            .list
            .sequence
            .wrapping_sub(other.list.sequence)
            .cast_signed();
        self.date().cmp(&other.date()).then(ahead.cmp(&0)).is_gt()
    }
}

/// The newest full list, amended by the deltas that follow it without a gap.
///
/// `ssp` is the signer's for trust lists. Returns the authorities, each with the item that added
/// it, and the last list that was applied.
pub fn merge<'a>(
    issues: &[Issue<'a>],
    ssp: &[u8],
    mut complain: impl FnMut(usize, Kind),
) -> (Vec<(usize, &'a Authority<'a>)>, Option<Issue<'a>>) {
    let (full, deltas): (Vec<Issue>, Vec<Issue>) =
        issues.iter().partition(|issue| issue.list.is_full);
    let newest = |a: Issue<'a>, b: Issue<'a>| if b.is_after(&a) { b } else { a };
    let successor = |last: &Issue| {
        let follows = |delta: &&Issue| {
            delta.list.sequence == last.list.sequence.wrapping_add(1)
                && delta.generated >= last.generated
        };
        deltas
            .iter()
            .filter(follows)
            .min_by_key(|delta| delta.date())
            .copied()
    };

    let (mut authorities, mut last) = (Vec::<(usize, &Authority)>::new(), None);
    // The count ends the walk where all 256 numbers have one date.
    for issue in
        std::iter::successors(full.into_iter().reduce(newest), successor).take(1 + deltas.len())
    {
        last = Some(issue);
        for command in &issue.list.commands {
            let id = |authority: &Authority| Credential::hash_of(&authority.certificate).id();
            match command {
                Command::Add(authority) if may_add(authority.role, issue.list.of_roots, ssp) => {
                    authorities.push((issue.item, authority));
                }
                Command::Add(authority) => {
                    complain(issue.item, Kind::EntryUnauthorised(id(authority)))
                }
                Command::Delete(deleted) => {
                    authorities.retain(|(_, authority)| id(authority) != *deleted)
                }
                Command::AddCentre(..) | Command::DeleteCentre(_) => {}
                Command::Unknown => complain(issue.item, Kind::UnknownCommand),
            }
        }
    }
    for delta in deltas
        .iter()
        .filter(|delta| last.is_none_or(|last| delta.is_after(&last)))
    {
        let reached = last.map(|last| last.list.sequence);
        complain(
            delta.item,
            Kind::Gap {
                delta: delta.list.sequence,
                reached,
            },
        );
    }
    (authorities, last)
}

/// ETSI TS 102 941 gives each kind of entry a bit of the SSP's second byte.
fn may_add(role: Role, in_list_of_roots: bool, ssp: &[u8]) -> bool {
    let (bit, is_anchor) = match role {
        Role::Manager => (0x80, true),
        Role::Root => (0x40, true),
        Role::Enrolment => (0x20, false),
        Role::Authorization => (0x10, false),
    };
    is_anchor == in_list_of_roots && ssp.get(1).is_some_and(|bits| bits & bit != 0)
}
