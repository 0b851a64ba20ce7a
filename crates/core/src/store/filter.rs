//! Which ids have been met, in constant memory.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;
use roadseal_dot2::HashedId8;

/// A Bloom filter of 4 MiB. With a million ids in it, it is wrong about one other in 50,000. After
/// two million it starts afresh, or a receiver that runs for weeks would come to find every id in it.
#[derive(Default)]
pub struct Filter {
    /// Empty until the first id comes.
    words: Vec<u64>,
    len: usize,
    hasher: RandomState,
}

impl Filter {
    const BITS: usize = 1 << 25;
    const MOST: usize = 1 << 21;

    pub fn insert(&mut self, id: HashedId8) {
        if self.words.is_empty() || self.len == Self::MOST {
            (self.words, self.len) = (vec![0; Self::BITS / 64], 0);
        }
        let mut is_new = false;
        for bit in self.bits(id) {
            is_new |= self.words[bit / 64] >> (bit % 64) & 1 == 0;
            self.words[bit / 64] |= 1 << (bit % 64);
        }
        self.len += usize::from(is_new);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_filter_starts_afresh() {
        let (mut filter, id) = (Filter::default(), |i: u8| HashedId8([i; 8]));
        filter.insert(id(1));
        filter.len = Filter::MOST - 1;
        filter.insert(id(1));
        filter.insert(id(2));
        assert!(filter.contains(id(1)) && filter.contains(id(2)));
        filter.insert(id(3));
        assert_eq!(
            [1, 2, 3].map(|i| filter.contains(id(i))),
            [false, false, true]
        );
    }
}
