//! The certificates seen so far and what is known of them, in bounded memory.

mod credential;
mod filter;
mod hash;

use std::ops::{Index, IndexMut};

use foldhash::HashMap;
use roadseal_dot2::{HashedId8, Issuer, Psid, Time64};

pub use self::credential::{Credential, Key, key_is_intact, public_key, wire_curve};
pub use self::hash::Hash;

use self::filter::Filter;
use crate::finding::Fault;
use crate::trust::{MAX_CHAIN, Standing};

/// The store keeps at least this many of the certificates that were seen or used last. One counts
/// once more for each 256 bytes of its size, and for a flaw.
/// A car in dense traffic meets a dozen a second.
pub const CERTIFICATES_KEPT: usize = 100_000;
/// Besides, it keeps this many of the last that have signed an accepted message, with their
/// issuers. Nobody without a trusted certificate can push those out.
pub const TRUSTED_KEPT: usize = 20_000;
/// It takes in one more for each this many, before it drops the rest again.
const SLACK: usize = 7;

/// What went unchecked though it might have been. The first two counts are close estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    /// Messages that needed a certificate after it had been dropped.
    pub dropped: u64,
    /// How many certificates the store kept, when it last dropped any that was needed.
    pub kept: usize,
    /// Certificates that came after a message that needed them had been judged.
    pub late: u64,
    /// Messages that followed another in the same frame.
    pub followers: u64,
    /// Messages that left the full replay cache while they could still be replayed.
    pub forgotten: u64,
    /// The last certificate that was found in a revocation list which does not apply to it.
    pub listed_elsewhere: Option<HashedId8>,
}

/// A certificate's place in the store. Once it has been used, it is good for the rest of the batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(u32);

pub struct Entry {
    pub credential: Credential,
    pub origin: Origin,
    /// The number of the input that first carried it.
    pub seen: u64,
    /// It is there from when the issuer is.
    pub link: Option<Link>,
    pub standing: Option<Standing>,
    /// Whether a message under it has been accepted, or it is trust material that has verified.
    pub is_proven: bool,
    /// The service of its last permitted message.
    pub permitted: Option<Psid>,
    /// When its holder last attached it to a good message.
    pub attached: Option<Time64>,
    /// Whether the batch at hand has listed it for linking.
    pub is_queued: bool,
    /// Whether it has been found flawed, the evidence for which takes room too.
    is_flawed: bool,
    used: u64,
}

/// How a certificate came into the store.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Traffic,
    /// With the trust material. It is never dropped.
    Given,
    Anchor,
}

/// A certificate's tie to its issuer, which for a self-signed one is itself.
#[derive(Clone, Copy)]
pub struct Link {
    pub issuer: Handle,
    /// Whether the issuer's key signed it, or went into its key. `None` until that can be tried.
    pub proof: Option<Result<(), Fault>>,
}

#[derive(Default)]
pub struct Store {
    /// How many of the last certificates it keeps, if not [`CERTIFICATES_KEPT`].
    pub room: Option<usize>,
    entries: Vec<Option<Entry>>,
    free: Vec<Handle>,
    index: HashMap<HashedId8, Handle>,
    /// Of the certificates from traffic.
    weight: usize,
    trimmed_to: usize,
    /// Counts uses.
    clock: u64,
    /// The clock at the start of this batch.
    began: u64,
    dropped: Filter,
    missed: Filter,
    pub losses: Losses,
    /// The ids that have become known in this batch.
    pub news: Vec<HashedId8>,
}

impl Store {
    #[inline]
    pub fn find(&self, id: HashedId8) -> Option<Handle> {
        self.index.get(&id).copied()
    }

    /// Finds a certificate by all of its hash. Two with one id take only 2^32 hashes to make.
    #[inline]
    pub fn find_exactly(&self, hash: &Hash) -> Option<Handle> {
        self.find(hash.id())
            .filter(|&handle| self[handle].credential.hash == *hash)
    }

    /// Adds a certificate that input number `seen` carries, if it is new. Its id goes on meaning
    /// the first certificate that had it.
    pub fn learn(&mut self, credential: Credential, seen: u64) -> Handle {
        if let Some(known) = self.find_exactly(&credential.hash) {
            self.touch(known);
            return known;
        }
        let id = credential.hash.id();
        self.losses.late += u64::from(self.missed.contains(id));
        self.clock += 1;
        let entry = Entry {
            credential,
            origin: Origin::Traffic,
            seen,
            link: None,
            standing: None,
            is_proven: false,
            permitted: None,
            attached: None,
            is_queued: false,
            is_flawed: false,
            used: self.clock,
        };
        self.weight += entry.weight();
        let handle = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            Handle(self.entries.len() as u32 - 1)
        });
        self.entries[handle.0 as usize] = Some(entry);
        self.index.entry(id).or_insert(handle);
        self.news.push(id);
        handle
    }

    /// Adds a certificate of the trust material, which takes its id from any of the traffic's.
    pub fn give(&mut self, credential: Credential) -> Handle {
        let id = credential.hash.id();
        let handle = self.learn(credential, 0);
        if self[handle].origin == Origin::Traffic {
            self.weight -= self[handle].weight();
            self[handle].origin = Origin::Given;
        }
        if self
            .find(id)
            .is_some_and(|other| self[other].origin == Origin::Traffic)
        {
            self.index.insert(id, handle);
        }
        handle
    }

    /// Notes a use.
    #[inline]
    pub fn touch(&mut self, handle: Handle) {
        self.clock += 1;
        self[handle].used = self.clock;
    }

    /// Notes that a message is judged without this certificate. Returns whether the store had it
    /// once.
    pub fn miss(&mut self, id: HashedId8) -> bool {
        let dropped = self.dropped.contains(id);
        if dropped {
            self.losses.dropped += 1;
            self.losses.kept = self.room();
        } else {
            self.missed.insert(id);
        }
        dropped
    }

    /// Starts a batch. What is used from now on stays at least until the next one starts.
    pub fn begin(&mut self) {
        self.news.clear();
        self.began = self.clock;
        self.trim();
    }

    /// If the store is full, drops what it has not promised to keep.
    pub fn trim(&mut self) {
        let room = self.room();
        if self.weight < self.trimmed_to.max(room) + room / SLACK {
            return;
        }
        let traffic = self
            .handles()
            .filter(|&handle| self[handle].origin == Origin::Traffic);
        let mut by_use: Vec<_> = traffic.map(|handle| (self[handle].used, handle)).collect();
        by_use.sort_unstable();
        let mut kept = vec![false; self.entries.len()];
        let (mut any, mut trusted) = (0, 0);
        for (used, handle) in by_use.into_iter().rev() {
            let count = match self[handle].is_proven {
                true if any >= room && trusted < TRUSTED_KEPT => &mut trusted,
                _ if any < room || used > self.began => &mut any,
                _ => continue,
            };
            for link in self
                .chain(handle)
                .filter(|&link| self[link].origin == Origin::Traffic)
            {
                if !std::mem::replace(&mut kept[link.0 as usize], true) {
                    *count += self[link].weight();
                }
            }
        }
        self.remove(|handle, entry| entry.origin == Origin::Traffic && !kept[handle.0 as usize]);
        self.trimmed_to = self.weight.min(room + TRUSTED_KEPT);
    }

    /// Removes the trust material, and all that rests on it.
    pub fn withdraw(&mut self) {
        self.remove(|_, entry| entry.origin != Origin::Traffic);
    }

    pub fn set_standing(&mut self, handle: Handle, standing: Standing) {
        let entry = &mut self[handle];
        let is_news = standing.has_flaw() && !std::mem::replace(&mut entry.is_flawed, true);
        entry.standing = Some(standing);
        self.weight += usize::from(is_news && entry.origin == Origin::Traffic);
    }

    /// Has every chain judged anew when it is next needed. No signature is verified again.
    pub fn forget_standings(&mut self) {
        self.entries
            .iter_mut()
            .flatten()
            .for_each(|entry| entry.standing = None);
    }

    /// A certificate and the issuers that it is linked to, as far as a chain may reach.
    pub fn chain(&self, handle: Handle) -> impl Iterator<Item = Handle> + Clone {
        let above = |&below: &Handle| {
            let link = self[below]
                .link
                .filter(|_| self[below].origin != Origin::Anchor)?;
            (link.issuer != below).then_some(link.issuer)
        };
        std::iter::successors(Some(handle), above).take(MAX_CHAIN)
    }

    fn room(&self) -> usize {
        self.room.unwrap_or(CERTIFICATES_KEPT)
    }

    fn handles(&self) -> impl Iterator<Item = Handle> {
        (0..)
            .zip(&self.entries)
            .filter(|(_, entry)| entry.is_some())
            .map(|(i, _)| Handle(i))
    }

    fn remove(&mut self, goes: impl Fn(Handle, &Entry) -> bool) {
        let mut gone = vec![false; self.entries.len()];
        for (i, slot) in (0..).zip(&mut self.entries) {
            let Some(entry) = slot.take_if(|entry| goes(Handle(i), entry)) else {
                continue;
            };
            gone[i as usize] = true;
            self.free.push(Handle(i));
            if entry.origin == Origin::Traffic {
                self.weight -= entry.weight();
                self.dropped.insert(entry.id());
            }
        }
        self.index.retain(|_, handle| !gone[handle.0 as usize]);
        for entry in self.entries.iter_mut().flatten() {
            let lost = entry.link.take_if(|link| gone[link.issuer.0 as usize]);
            if let (Some(_), Key::Reconstructed(_)) = (lost, entry.credential.key) {
                entry.credential.key = Key::Implicit;
            }
            entry.standing = None;
        }
    }
}

impl Entry {
    #[inline]
    pub fn id(&self) -> HashedId8 {
        self.credential.hash.id()
    }

    /// The id that it gives for its issuer, unless it is self-signed or names it in another way.
    #[inline]
    pub fn issuer(&self) -> Option<HashedId8> {
        match self.credential.issuer {
            Issuer::Digest { id, .. } => Some(id),
            Issuer::SelfSigned { .. } | Issuer::Unsupported(_) => None,
        }
    }

    fn weight(&self) -> usize {
        weight(&self.credential.bytes) + usize::from(self.is_flawed)
    }
}

/// How many certificates this one counts as.
pub fn weight(certificate: &[u8]) -> usize {
    1 + certificate.len() / 256
}

impl Index<Handle> for Store {
    type Output = Entry;

    #[inline]
    fn index(&self, handle: Handle) -> &Entry {
        self.entries[handle.0 as usize]
            .as_ref()
            .expect("a handle does not outlive its entry")
    }
}

impl IndexMut<Handle> for Store {
    #[inline]
    fn index_mut(&mut self, handle: Handle) -> &mut Entry {
        self.entries[handle.0 as usize]
            .as_mut()
            .expect("a handle does not outlive its entry")
    }
}
