//! The second stage: finding the keys that the first could not. It changes the store, so it runs
//! on one thread, and in steady traffic it has little to do.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use roadseal_dot2::{Certificate, HashedId8};
use roadseal_ecdsa::{Engine, PublicKey, Reconstruction, Workers};

use super::credential::{Credential, Implicit, Key};
use super::hash::Hash;
use super::read::{Input, Open, Parsed, Piece};
use super::store::Store;
use crate::SignatureStatus;
use crate::finding::Finding;

/// A search of later input for the certificates that a batch lacks.
pub struct Search<'a> {
    store: &'a mut Store,
    wanted: HashSet<HashedId8>,
}

impl Search<'_> {
    /// Whether every certificate has been found.
    pub fn is_done(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Learns the certificates that `input` carries. Returns how many took up room in the store.
    pub fn learn(&mut self, input: Input) -> usize {
        let mut count = 0;
        let mut learn = |certificate: Certificate| {
            let hash = Credential::hash_of(&certificate);
            if self.store.recent(hash.id()).is_none() {
                count += 1;
                self.store.learn(Credential::new(&certificate, hash));
                if self.wanted.remove(&hash.id()) {
                    self.want(hash.id());
                }
            }
        };
        match input.parse() {
            Parsed::Signed { signed, .. } => signed.for_each_certificate(learn),
            Parsed::Certificate(certificate) => learn(certificate),
            Parsed::Judged(_) => {}
        }
        count
    }

    /// Wants this certificate if it is missing, and its issuer if the key depends on that.
    fn want(&mut self, id: HashedId8) {
        match self.store.get(id).map(|credential| credential.key) {
            None => _ = self.wanted.insert(id),
            Some(key) => self.want_issuer(&key),
        }
    }

    fn want_issuer(&mut self, key: &Key) {
        if let Key::Implicit(implicit) = key
            && self.store.get(implicit.issuer).is_none()
        {
            self.wanted.insert(implicit.issuer);
        }
    }
}

/// Gives each open signature its key, or concludes its record.
pub fn resolve(
    pieces: &mut [Piece],
    store: &mut Store,
    engine: &Engine,
    workers: &impl Workers,
    look_ahead: impl FnOnce(&mut Search),
) {
    // Looking after each piece finds a certificate even if later pieces push it out.
    for piece in pieces.iter_mut() {
        std::mem::take(&mut piece.fresh)
            .into_iter()
            .for_each(|credential| store.learn(credential));
        look_up(piece, store);
    }
    if pieces.iter().all(|piece| piece.open.is_empty()) {
        return;
    }

    let mut search = Search {
        store,
        wanted: HashSet::default(),
    };
    for open in pieces.iter().flat_map(|piece| &piece.open) {
        match &open.credential {
            Some(credential) => search.want_issuer(&credential.key),
            None => search.want(open.signer),
        }
    }
    if !search.is_done() {
        look_ahead(&mut search);
    }
    pieces.iter_mut().for_each(|piece| look_up(piece, store));

    let keys = reconstruct(pieces, store, engine, workers);
    for piece in pieces {
        for open in std::mem::take(&mut piece.open) {
            conclude(piece, open, &keys, store);
        }
    }
}

/// Attaches the keys that the store has now.
fn look_up(piece: &mut Piece, store: &mut Store) {
    let mut open = std::mem::take(&mut piece.open);
    open.retain_mut(|open| {
        if open.credential.is_some() {
            return true;
        }
        let Some(credential) = store.get(open.signer) else {
            return true;
        };
        let attached = piece.attach_key(&open.claim, credential);
        if !attached {
            open.credential = Some(Box::new(*credential));
        }
        !attached
    });
    piece.open = open;
}

/// The keys of the open implicit certificates whose issuers are known, by certificate hash.
fn reconstruct(
    pieces: &[Piece],
    store: &mut Store,
    engine: &Engine,
    workers: &impl Workers,
) -> HashMap<Hash, Key> {
    let (mut keys, mut hashes, mut requests) = (HashMap::default(), Vec::new(), Vec::new());
    for credential in pieces
        .iter()
        .flat_map(|piece| &piece.open)
        .filter_map(|open| open.credential.as_deref())
    {
        if let Key::Implicit(implicit) = &credential.key
            && let Entry::Vacant(place) = keys.entry(credential.hash)
            && let Some(request) = store
                .get(implicit.issuer)
                .and_then(|issuer| request(implicit, issuer))
        {
            place.insert(Key::Invalid);
            hashes.push(credential.hash);
            requests.push(request);
        }
    }
    for (hash, key) in hashes
        .into_iter()
        .zip(engine.reconstruct(&requests, workers))
    {
        let key = key.map_or(Key::Invalid, Key::Reconstructed);
        keys.insert(hash, key);
        if let Some(stored) = store.get(hash.id()).filter(|stored| stored.hash == hash) {
            stored.key = key;
        }
    }
    keys
}

/// `None` unless the issuer has an explicit key on a 256-bit curve.
fn request(implicit: &Implicit, issuer: &Credential) -> Option<Reconstruction> {
    let Key::Explicit(key) = issuer.key else {
        return None;
    };
    let point = PublicKey::compressed(key.curve(), &implicit.x, implicit.odd)?;
    // All 256 bits of the hash. SEC 4 would drop one, and so get the wrong key.
    let e = *Hash::from_sha256(&implicit.body)
        .with_signer(&issuer.hash)
        .as_array()?;
    Some(Reconstruction {
        e,
        point,
        issuer: key,
    })
}

fn conclude<'a>(
    piece: &mut Piece<'a>,
    open: Open<'a>,
    keys: &HashMap<Hash, Key>,
    store: &mut Store,
) {
    let unknown = SignatureStatus::UnknownSigner;
    let Some(mut credential) = open.credential else {
        let finding = Finding::UnknownDigest {
            id: open.signer,
            dropped: store.miss(open.signer),
        };
        return piece.records[open.claim.record].conclude(unknown, finding);
    };
    credential.key = *keys.get(&credential.hash).unwrap_or(&credential.key);
    if !piece.attach_key(&open.claim, &credential)
        && let Key::Implicit(Implicit { issuer: id, .. }) = credential.key
    {
        let (signature, finding) = match store.get(id) {
            Some(_) => (SignatureStatus::Unsupported, Finding::UnsuitableIssuer(id)),
            None => (
                unknown,
                Finding::UnknownIssuer {
                    id,
                    dropped: store.miss(id),
                },
            ),
        };
        piece.records[open.claim.record].conclude(signature, finding);
    }
}
