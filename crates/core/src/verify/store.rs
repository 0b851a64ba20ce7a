//! The certificates seen so far, in bounded memory.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use roadseal_dot2::HashedId8;

use super::credential::Credential;

/// A certificate is kept until at least this many others have been seen or used since it last
/// was, and until at most twice as many have. A car in dense traffic meets a dozen a second.
pub const CERTIFICATES_KEPT: usize = 100_000;

/// Messages that went unchecked though they might have been. A count can be slightly too high,
/// never too low.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    /// Messages that needed a certificate after it had been dropped.
    pub dropped: u64,
    /// Certificates that came after a message that needed them had been judged.
    pub late: u64,
    /// Messages that followed another in the same frame.
    pub followers: u64,
}

/// Two generations. When the young one fills up, the old one is dropped.
#[derive(Default)]
pub struct Store {
    young: HashMap<HashedId8, Credential>,
    old: HashMap<HashedId8, Credential>,
    dropped: Filter,
    missed: Filter,
    pub losses: Losses,
}

impl Store {
    /// A certificate that was seen or used lately. Many threads can ask at once.
    #[inline]
    pub fn recent(&self, id: HashedId8) -> Option<&Credential> {
        self.young.get(&id)
    }

    /// Any certificate in the store. Asking counts as a use.
    pub fn get(&mut self, id: HashedId8) -> Option<&mut Credential> {
        if !self.young.contains_key(&id) {
            let credential = self.old.remove(&id)?;
            self.add(credential);
        }
        self.young.get_mut(&id)
    }

    /// Adds a certificate, unless its id is taken.
    pub fn learn(&mut self, credential: Credential) {
        let id = credential.hash.id();
        if self.get(id).is_none() {
            self.losses.late += u64::from(self.missed.contains(id));
            self.add(credential);
        }
    }

    /// Notes that a message is judged without this certificate. Returns whether the store had it
    /// once.
    pub fn miss(&mut self, id: HashedId8) -> bool {
        let dropped = self.dropped.contains(id);
        if dropped {
            self.losses.dropped += 1;
        } else {
            self.missed.insert(id);
        }
        dropped
    }

    fn add(&mut self, credential: Credential) {
        if self.young.len() == CERTIFICATES_KEPT {
            self.old.drain().for_each(|(id, _)| self.dropped.insert(id));
            std::mem::swap(&mut self.young, &mut self.old);
        }
        self.young.insert(credential.hash.id(), credential);
    }
}

/// A Bloom filter of 4 MiB. With a million ids in it, it is wrong about one other in 50,000.
#[derive(Default)]
struct Filter {
    /// Empty until the first id comes.
    words: Vec<u64>,
    hasher: RandomState,
}

impl Filter {
    const BITS: usize = 1 << 25;

    fn insert(&mut self, id: HashedId8) {
        if self.words.is_empty() {
            self.words = vec![0; Self::BITS / 64];
        }
        for bit in self.bits(id) {
            self.words[bit / 64] |= 1 << (bit % 64);
        }
    }

    fn contains(&self, id: HashedId8) -> bool {
        !self.words.is_empty()
            && self
                .bits(id)
                .iter()
                .all(|bit| self.words[bit / 64] >> (bit % 64) & 1 == 1)
    }

    fn bits(&self, id: HashedId8) -> [usize; 6] {
        [0u8, 1, 2, 3, 4, 5].map(|probe| self.hasher.hash_one((id, probe)) as usize % Self::BITS)
    }
}
