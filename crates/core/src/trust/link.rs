//! Whether a certificate is sound, and stays within what its issuers can grant.

use roadseal_dot2::{Region, Scope};

use super::MAX_SCOPE_BYTES;
use crate::finding::{Flaw, FlawKind};
use crate::permissions::{cover, cover_delegation};
use crate::region::{self, Inside};
use crate::store::{Entry, Handle, Key, Origin, Store};

/// The most work for a certificate that anyone could have made: the product of two regions'
/// corners, and that of two certificates' sizes. Each then takes some tenths of a millisecond.
const CHEAP_NESTING: usize = 4;
const CHEAP_PERMISSIONS: usize = 200_000;

/// What is known of the chain above a certificate.
pub struct Above {
    /// Whether it really comes from an anchor.
    pub is_genuine: bool,
    /// Whether it ends at an issuer that may yet come.
    pub is_open: bool,
    pub has_region: bool,
    /// Whether every certificate is small enough to be compared with.
    pub is_checkable: bool,
}

#[derive(Default)]
pub struct Examination {
    pub flaw: Option<Flaw>,
    pub has_region: bool,
    /// Whether it is open if its region lies in its issuer's.
    pub is_undecided: bool,
}

/// Examines the first certificate of `chain` against the rest.
pub fn examine(store: &Store, chain: &[Handle], above: &Above) -> Examination {
    let subject = &store[chain[0]];
    let certificate = subject.credential.certificate();
    let size = certificate.to_be_signed().as_sent().map_or(0, <[u8]>::len);
    let scope = certificate.scope();
    let issuers = chain[1..].iter().map(|&handle| &store[handle]);
    let issuer = issuers.clone().next();
    let flaw = |against: Option<&Entry>, kind| Flaw {
        subject: subject.id(),
        issuer: against.unwrap_or(subject).id(),
        kind,
    };

    let mut is_undecided = false;
    let mut check = || {
        proof(subject, issuer.is_some(), size, above).map_err(|kind| flaw(issuer, kind))?;
        if !above.is_checkable {
            return Ok(());
        }
        let is_affordable = |a: &Region, b: &Region| {
            above.is_genuine || region::corners(a) * region::corners(b) <= CHEAP_NESTING
        };
        if { scope.issue }.any(|grant| grant.min_chain_length < 1) {
            return Err(flaw(None, FlawKind::ZeroChainLength));
        }
        if let Some(defect) = scope
            .region
            .filter(|own| above.is_genuine || region::is_simple(own))
            .and_then(|own| region::defect(&own))
        {
            return Err(flaw(None, FlawKind::IllegalRegion(defect)));
        }
        if let Some(issuer) = issuer {
            period(subject, issuer)
                .and_then(|()| {
                    permissions(
                        &scope,
                        issuer,
                        above.is_genuine || work(subject, issuer) <= CHEAP_PERMISSIONS,
                    )
                })
                .map_err(|kind| flaw(Some(issuer), kind))?;
        }
        let Some(own) = scope.region.filter(|_| above.has_region) else {
            return Ok(());
        };
        // The nearest region decides. Where it cannot, one further up may still say no.
        for holder in issuers.clone() {
            let Some(outer) = holder.credential.certificate().scope().region else {
                continue;
            };
            match is_affordable(&own, &outer).then(|| region::nests(&own, &outer)) {
                Some(Inside::Yes) => break,
                Some(Inside::No) => return Err(flaw(Some(holder), FlawKind::Region)),
                Some(Inside::Undecidable) | None => is_undecided = true,
            }
        }
        Ok(())
    };
    Examination {
        flaw: check().err(),
        has_region: scope.region.is_some(),
        is_undecided,
    }
}

/// Whether every authority, nearest first, lets its permissions reach a signer this far below.
pub fn examine_end_entity(
    store: &Store,
    signer: Handle,
    authorities: impl Iterator<Item = Handle> + Clone,
    is_genuine: bool,
) -> Option<Flaw> {
    let total = || {
        authorities
            .clone()
            .map(|it| work(&store[signer], &store[it]))
            .sum::<usize>()
    };
    if !is_genuine && total() > CHEAP_PERMISSIONS {
        return None;
    }
    let permissions = store[signer].credential.certificate().scope().app;
    (1..).zip(authorities).find_map(|(length, authority)| {
        let grants = store[authority].credential.certificate().scope().issue;
        let (psid, refusal) = { permissions }.find_map(|permission| {
            Some((
                permission.psid,
                cover(grants, permission, Some(length)).err()?,
            ))
        })?;
        Some(Flaw {
            subject: store[signer].id(),
            issuer: store[authority].id(),
            kind: FlawKind::NotGranted {
                psid: Some(psid),
                to_issue: false,
                refusal,
            },
        })
    })
}

/// The flaw of a chain in which an implicit authority has not been shown to have a key. Anyone can
/// make such a certificate, under any issuer.
pub fn unproven_authority(store: &Store, chain: &[Handle]) -> Option<Flaw> {
    chain.array_windows().find_map(|&[subject, issuer]| {
        let (subject, issuer) = (&store[subject], &store[issuer]);
        let kind = match (issuer.credential.key, subject.link?.proof) {
            (Key::Reconstructed(_), Some(proof)) => FlawKind::Signature(proof.err()?),
            (Key::Reconstructed(_), None) => FlawKind::Unchecked,
            _ => return None,
        };
        Some(Flaw {
            subject: subject.id(),
            issuer: issuer.id(),
            kind,
        })
    })
}

fn work(subject: &Entry, issuer: &Entry) -> usize {
    subject.credential.bytes.len() * issuer.credential.bytes.len()
}

fn proof(subject: &Entry, has_issuer: bool, size: usize, above: &Above) -> Result<(), FlawKind> {
    if size > MAX_SCOPE_BYTES {
        return Err(FlawKind::TooLarge(size));
    }
    if let Some(what) = subject.credential.unsupported {
        return Err(FlawKind::Unsupported(what));
    }
    let needs_none = subject.origin == Origin::Anchor || !has_issuer && subject.issuer().is_some();
    match subject.link.and_then(|link| link.proof) {
        _ if needs_none => Ok(()),
        Some(proof) => proof.map_err(FlawKind::Signature),
        // The issuer is implicit, and its own issuer is missing.
        None if above.is_open => Ok(()),
        None => Err(FlawKind::Unchecked),
    }
}

fn period(subject: &Entry, issuer: &Entry) -> Result<(), FlawKind> {
    let (own, issuers) = (subject.credential.validity, issuer.credential.validity);
    if own.start < issuers.start {
        Err(FlawKind::StartsEarly {
            issuers: issuers.start,
            by: issuers.start.0 - own.start.0,
        })
    } else if own.end > issuers.end {
        Err(FlawKind::EndsLate {
            issuers: issuers.end,
            by: own.end.0 - issuers.end.0,
        })
    } else {
        Ok(())
    }
}

fn permissions(own: &Scope, issuer: &Entry, in_full: bool) -> Result<(), FlawKind> {
    let grants = issuer.credential.certificate().scope().issue;
    if grants.is_empty() {
        return Err(FlawKind::NoAuthority);
    }
    if !in_full {
        return Ok(());
    }
    let refused = |psid, to_issue, refusal| FlawKind::NotGranted {
        psid,
        to_issue,
        refusal,
    };
    for permission in own.app {
        cover(grants, permission, None)
            .map_err(|refusal| refused(Some(permission.psid), false, refusal))?;
    }
    cover_delegation(grants, own.issue).map_err(|(psid, refusal)| refused(psid, true, refusal))
}
