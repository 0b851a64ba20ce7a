//! Which ids have been met, in constant memory.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;
use roadseal_dot2::HashedId8;

/// A Bloom filter of 4 MiB. With a million ids in it, it is wrong about one other in 50,000.
#[derive(Default)]
pub struct Filter {
    /// Empty until the first id comes.
    words: Vec<u64>,
    hasher: RandomState,
}

impl Filter {
    const BITS: usize = 1 << 25;

    pub fn insert(&mut self, id: HashedId8) {
        if self.words.is_empty() {
            self.words = vec![0; Self::BITS / 64];
        }
        for bit in self.bits(id) {
            self.words[bit / 64] |= 1 << (bit % 64);
        }
    }

    pub fn contains(&self, id: HashedId8) -> bool {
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
