//! The third stage: the arithmetic, for the links of chains and for the messages together.

use roadseal_dot2 as dot2;
use roadseal_dot2::HashedId8;
use roadseal_ecdsa::{Engine, Job, Outcome, PublicKey, Workers};

use super::links::{LinkCheck, link_check, open_links, reconstruct};
use super::read::{Claim, Piece, Who};
use crate::finding::{Fault, Finding};
use crate::store::{Entry, Handle, Hash, Key, Store, wire_curve};
use crate::{Record, SignatureStatus};

/// The links that one worker hashes at a time.
const LINKS: usize = 256;

/// Links the `unsettled` certificates to their issuers, and checks those links and every claim.
///
/// Afterwards each claim that is left has a valid signature, and the records of the others are
/// final. With `in_order`, a message cannot use a certificate that came after it.
pub fn compute(
    pieces: &mut [Piece],
    unsettled: &[Handle],
    in_order: bool,
    store: &mut Store,
    engine: &mut Engine,
    workers: &impl Workers,
) {
    let (implicit, explicit): (Vec<_>, Vec<_>) = open_links(unsettled, store)
        .into_iter()
        .partition(|&handle| {
            matches!(
                store[handle].credential.key,
                Key::Implicit | Key::Reconstructed(_)
            )
        });
    reconstruct(implicit, store, engine, workers);
    for piece in pieces.iter_mut() {
        let Piece {
            claims,
            records,
            first,
            ..
        } = piece;
        claims.retain(|claim| {
            let known_by = if in_order {
                *first + claim.record as u64
            } else {
                u64::MAX
            };
            let record = &mut records[claim.record];
            obstacle(claim, record, known_by, store)
                .map(|found| conclude(record, found))
                .is_none()
        });
    }

    let mut links: Vec<_> = explicit
        .chunks(LINKS)
        .map(|handles| (handles, Vec::new()))
        .collect();
    workers.for_each(&mut links, |(handles, checks)| {
        checks.extend(
            handles
                .iter()
                .filter_map(|&handle| Some((handle, link_check(handle, store)?))),
        );
    });
    let links = || links.iter().flat_map(|(_, checks)| checks);
    let mut jobs =
        Vec::with_capacity(explicit.len() + pieces.iter().map(|it| it.claims.len()).sum::<usize>());
    jobs.extend(links().filter_map(|(_, check)| check.as_ref().ok().map(LinkCheck::job)));
    for piece in pieces.iter() {
        jobs.extend(piece.claims.iter().map(|claim| {
            Job {
                key: store[claim.handle()]
                    .credential
                    .key
                    .point()
                    .expect("no obstacle"),
                digest: claim.digest.hash(),
                r: claim.r,
                s: claim.s,
            }
        }));
    }
    let mut outcomes = engine.verify(&jobs, workers).into_iter();
    let mut next = |signer| proof(outcomes.next().expect("an outcome for each job"), signer);

    let proofs: Vec<_> = links()
        .map(|(handle, check)| {
            (
                *handle,
                check
                    .as_ref()
                    .map_err(|fault| *fault)
                    .and_then(|it| next(it.issuer)),
            )
        })
        .collect();
    for (handle, proof) in proofs {
        store[handle].link.as_mut().expect("it was just made").proof = Some(proof);
    }
    for Piece {
        claims, records, ..
    } in pieces
    {
        claims.retain(|claim| {
            let record = &mut records[claim.record];
            let proof = next(record.signer_id.expect("a key comes from a certificate"));
            let unsupported = store[claim.handle()].credential.unsupported;
            match (proof, unsupported) {
                (Ok(()), None) => record.signature = SignatureStatus::Valid,
                (Ok(()), Some(what)) => conclude(
                    record,
                    (
                        SignatureStatus::Valid,
                        Finding::UnsupportedCertificate(what),
                    ),
                ),
                (Err(fault), _) => conclude(record, invalid(fault, &store[claim.handle()])),
            }
            proof.is_ok() && unsupported.is_none()
        });
    }
}

impl Claim<'_> {
    /// The signer of a claim that has come through [`compute`].
    #[inline]
    pub fn handle(&self) -> Handle {
        match self.signer {
            Who::Stored(handle) => handle,
            Who::Fresh(_) | Who::Unknown(_) => unreachable!("such a claim has been concluded"),
        }
    }
}

type Conclusion = (SignatureStatus, Finding);

fn conclude(record: &mut Record, (signature, finding): Conclusion) {
    (record.signature, record.finding) = (signature, finding);
    if signature == SignatureStatus::Invalid {
        // A forger is not to get a sender blamed.
        record.departures = Default::default();
    }
}

/// What keeps a claim from the arithmetic, if anything. It may use the certificates that came with
/// inputs up to number `known_by`.
#[inline]
fn obstacle(
    claim: &Claim,
    record: &Record,
    known_by: u64,
    store: &mut Store,
) -> Option<Conclusion> {
    let unknown = SignatureStatus::UnknownSigner;
    let signer = match claim.signer {
        Who::Stored(handle) if store[handle].seen <= known_by => handle,
        _ => {
            let id = record.signer_id?;
            let dropped = store.miss(id);
            return Some((unknown, Finding::UnknownDigest { id, dropped }));
        }
    };
    let entry = &store[signer];
    let unsupported = entry
        .credential
        .unsupported
        .map(Finding::UnsupportedCertificate);
    if claim.key_is_intact
        && let Some(id) = lacks_issuer(signer, known_by, store)
    {
        let dropped = store.miss(id);
        return Some((
            unknown,
            unsupported.unwrap_or(Finding::UnknownIssuer { id, dropped }),
        ));
    }
    let fault = match &entry.credential.key {
        _ if !claim.key_is_intact => Fault::BadKey,
        Key::Unsupported => return Some((SignatureStatus::Unsupported, unsupported?)),
        Key::Implicit => {
            return Some((
                SignatureStatus::Unsupported,
                Finding::UnsuitableIssuer(entry.issuer()?),
            ));
        }
        Key::Invalid | Key::Reconstructed(None) => Fault::BadKey,
        Key::Explicit(key) | Key::Reconstructed(Some(key)) => {
            misfit(key, record.curve?, claim.digest.hash())?
        }
    };
    Some(invalid(fault, entry))
}

/// The issuer that an implicit certificate's key depends on, if it has not come by `known_by`.
#[inline]
fn lacks_issuer(signer: Handle, known_by: u64, store: &Store) -> Option<HashedId8> {
    for entry in store.chain(signer).map(|handle| &store[handle]) {
        match (&entry.credential.key, entry.link) {
            (Key::Implicit, None) => return entry.issuer(),
            (Key::Implicit | Key::Reconstructed(_), Some(link))
                if store[link.issuer].seen > known_by =>
            {
                return entry.issuer();
            }
            (Key::Implicit | Key::Reconstructed(_), _) => {}
            _ => break,
        }
    }
    None
}

/// Of the two reasons, `unsupported` comes first.
fn invalid(fault: Fault, signer: &Entry) -> Conclusion {
    let unsupported = signer
        .credential
        .unsupported
        .map(Finding::UnsupportedCertificate);
    (
        SignatureStatus::Invalid,
        unsupported.unwrap_or(Finding::BadSignature(fault)),
    )
}

/// Neither the curve nor the hash that a signature names is signed, so they must be the key's.
#[inline]
pub fn misfit(key: &PublicKey, signature: dot2::Curve, digest: &Hash) -> Option<Fault> {
    let key = wire_curve(key);
    if key != signature {
        return Some(Fault::WrongCurve { signature, key });
    }
    (digest.len() != key.size()).then_some(Fault::WrongHash(key))
}

#[inline]
fn proof(outcome: Outcome, signer: HashedId8) -> Result<(), Fault> {
    match outcome {
        Outcome::Valid => Ok(()),
        Outcome::OutOfRange => Err(Fault::OutOfRange),
        Outcome::BadKey => Err(Fault::BadKey),
        Outcome::Mismatch => Err(Fault::Mismatch(signer)),
    }
}
