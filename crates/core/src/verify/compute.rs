//! The third stage: the arithmetic, for the links of chains and for the messages together.

use roadseal_dot2 as dot2;
use roadseal_dot2::{HashAlgorithm, HashedId8, Issuer, Version};
use roadseal_ecdsa::{Engine, Job, Outcome, PublicKey, R, Reconstruction, Workers};

use super::read::{Claim, Piece, Who, r_of};
use crate::finding::{Fault, Finding};
use crate::store::{Entry, Handle, Hash, Key, Link, Origin, Store, public_key, wire_curve};
use crate::trust::MAX_CHAIN;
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
    reconstruct(&implicit, store, engine, workers);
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
    let entry = match claim.signer {
        Who::Stored(handle) if store[handle].seen <= known_by => &store[handle],
        _ => {
            let id = record.signer_id?;
            let dropped = store.miss(id);
            return Some((unknown, Finding::UnknownDigest { id, dropped }));
        }
    };
    let issuer_is_late = || {
        entry
            .link
            .is_some_and(|link| store[link.issuer].seen > known_by)
    };
    let (key, issuer) = (&entry.credential.key, entry.issuer());
    let unsupported = entry
        .credential
        .unsupported
        .map(Finding::UnsupportedCertificate);
    let fault = match (key, issuer) {
        _ if !claim.key_is_intact => Fault::BadKey,
        (Key::Unsupported, _) => return Some((SignatureStatus::Unsupported, unsupported?)),
        (Key::Implicit | Key::Reconstructed(_), Some(id))
            if issuer_is_late() || matches!((key, entry.link), (Key::Implicit, None)) =>
        {
            let dropped = store.miss(id);
            return Some((
                unknown,
                unsupported.unwrap_or(Finding::UnknownIssuer { id, dropped }),
            ));
        }
        (Key::Implicit, Some(id)) => {
            return Some((SignatureStatus::Unsupported, Finding::UnsuitableIssuer(id)));
        }
        _ => match key.point() {
            Some(key) => misfit(key, record.curve?, claim.digest.hash())?,
            None => Fault::BadKey,
        },
    };
    Some(invalid(fault, entry))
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
fn misfit(key: &PublicKey, signature: dot2::Curve, digest: &Hash) -> Option<Fault> {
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

/// Links each certificate and those above it to the issuers that are known. Returns those whose
/// links have no proof yet.
fn open_links(unsettled: &[Handle], store: &mut Store) -> Vec<Handle> {
    let mut open = Vec::new();
    for &start in unsettled {
        let mut handle = start;
        for _ in 0..MAX_CHAIN {
            let entry = &store[handle];
            let issuer = match (entry.link, entry.credential.issuer) {
                _ if entry.origin == Origin::Anchor => None,
                (Some(link), _) => Some(link.issuer),
                (None, Issuer::Digest { id, .. }) => store.find(id),
                (None, Issuer::SelfSigned { .. }) => Some(handle),
                (None, Issuer::Unsupported(_)) => None,
            };
            let Some(issuer) = issuer else { break };
            if store[handle]
                .link
                .get_or_insert(Link {
                    issuer,
                    proof: None,
                })
                .proof
                .is_none()
            {
                open.push(handle);
            }
            if std::mem::replace(&mut handle, issuer) == issuer {
                break;
            }
        }
    }
    open.sort_unstable();
    open.dedup();
    open
}

/// Makes the keys of those implicit certificates whose issuers have explicit 256-bit keys.
fn reconstruct(handles: &[Handle], store: &mut Store, engine: &Engine, workers: &impl Workers) {
    let (mut asked, mut requests) = (Vec::new(), Vec::new());
    for &handle in handles {
        match request(handle, store) {
            Some(request) => {
                asked.push(handle);
                requests.push(request);
            }
            // A key that an earlier issuer of the same id gave it does not count under this one.
            None => store[handle].credential.key = Key::Implicit,
        }
    }
    if requests.is_empty() {
        return;
    }
    for (handle, key) in asked
        .into_iter()
        .zip(engine.reconstruct(&requests, workers))
    {
        let entry = &mut store[handle];
        entry.credential.key = Key::Reconstructed(key.map(|key| key.anchored(entry.is_proven)));
        // Any point gives some key. The proof that counts is a signature made with it.
        entry.link.as_mut().expect("it was just made").proof = Some(Ok(()));
    }
}

fn request(handle: Handle, store: &Store) -> Option<Reconstruction> {
    let certificate = store[handle].credential.certificate();
    let issuer = &store[store[handle].link?.issuer].credential;
    let (dot2::Key::Implicit { point }, Key::Explicit(key)) = (certificate.key, issuer.key) else {
        return None;
    };
    // All 256 bits of the hash. SEC 4 would drop one, and so get the wrong key.
    let e = Hash::of(HashAlgorithm::Sha256, certificate.to_be_signed()).with_signer(&issuer.hash);
    Some(Reconstruction {
        e: *e.as_array()?,
        point: public_key(key.curve(), point)?,
        issuer: key,
    })
}

/// The signature on an explicit certificate.
struct LinkCheck<'a> {
    issuer: HashedId8,
    key: &'a PublicKey,
    digest: Hash,
    r: R<'a>,
    s: &'a [u8],
}

impl LinkCheck<'_> {
    fn job(&self) -> Job<'_> {
        Job {
            key: self.key,
            digest: &self.digest,
            r: self.r,
            s: self.s,
        }
    }
}

/// `None` if the signature or the issuer's key is of a kind that cannot be used, or not yet.
fn link_check(handle: Handle, store: &Store) -> Option<Result<LinkCheck<'_>, Fault>> {
    let certificate = store[handle].credential.certificate();
    let issuer = &store[store[handle].link?.issuer];
    let signature = certificate.signature?.ok()?;
    let key = match &issuer.credential.key {
        Key::Implicit | Key::Unsupported => return None,
        key => key.point(),
    };
    let Some(key) = key else {
        return Some(Err(Fault::BadKey));
    };
    let (algorithm, signer) = match certificate.issuer {
        Issuer::Digest { hash, .. } => (hash, issuer.credential.hash),
        Issuer::SelfSigned { hash } => (hash, Hash::of_bytes(hash == HashAlgorithm::Sha384, &[])),
        Issuer::Unsupported(_) => return None,
    };
    if let HashAlgorithm::Other(_) = algorithm {
        return None;
    }
    let hash = Hash::of(algorithm, certificate.to_be_signed());
    let digest = match certificate.version {
        Version::V3 => hash.with_signer(&signer),
        Version::V2 => hash,
    };
    Some(misfit(key, signature.curve, &digest).map_or(
        Ok(LinkCheck {
            issuer: issuer.id(),
            key,
            digest,
            r: r_of(&signature),
            s: signature.s,
        }),
        Err,
    ))
}
