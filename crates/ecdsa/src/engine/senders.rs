//! Which keys have a table, which deserve one, and which lose theirs.
//!
//! Anyone can sign under a key of their own making, so a table must be earned, the time spent
//! building is rationed, and a table in use is never taken away. Time is counted in signatures.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::PublicKey;

/// The distinct valid messages that earn a table. Building one costs about as much as eight
/// verifications without it.
const PROOFS: usize = 3;
/// The tables that can be built at once, as when a receiver starts in dense traffic.
const BURST: u64 = 512;
/// After a burst, one table for this many signatures: about a third of the time at worst.
const SIGNATURES_PER_TABLE: u64 = 16;
/// A table idle for this long is reused even while there is room, which keeps memory small.
const STALE: u64 = 1 << 13;
/// A key without a table is forgotten after between one and two times this long.
const MEMORY: u64 = 1 << 14;

/// How a signature is to be verified.
#[derive(Debug, PartialEq, Eq)]
pub enum Route {
    /// With the table in this slot.
    Warm(u32),
    /// By the ladder.
    Cold,
    /// In the next round, when its key may have a table.
    Wait,
}

/// Where a batch stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Round {
    /// No table changes hands yet, since it is not known which ones the batch needs.
    First,
    Middle,
    /// Nothing may wait.
    Last,
}

pub struct Senders {
    /// The slot of each key that has a table.
    holders: HashMap<PublicKey, u32>,
    slots: Vec<Slot>,
    capacity: usize,
    candidates: HashMap<PublicKey, Candidate>,
    /// Tables granted and not yet built.
    granted: Vec<(u32, PublicKey)>,
    /// The slots that this batch does not use, longest idle last. Made when first needed.
    idle: Option<Vec<u32>>,
    /// When this batch starts and ends.
    start: u64,
    end: u64,
    /// When candidates were last forgotten.
    swept: u64,
    /// In signatures.
    credit: u64,
}

struct Slot {
    key: PublicKey,
    used: u64,
}

#[derive(Default)]
struct Candidate {
    /// The starts of the digests that it has validly signed.
    proofs: [u64; PROOFS],
    proven: u8,
    /// Its signatures in the current round.
    on_trial: u8,
    seen: u64,
    /// When the first and the latest proof came.
    first: u64,
    latest: u64,
}

impl Senders {
    pub fn new(capacity: usize) -> Self {
        Self {
            holders: HashMap::default(),
            slots: Vec::new(),
            capacity,
            candidates: HashMap::default(),
            granted: Vec::new(),
            idle: None,
            start: 0,
            end: 0,
            swept: 0,
            credit: BURST * SIGNATURES_PER_TABLE,
        }
    }

    /// Starts a batch of this many signatures.
    pub fn begin(&mut self, count: usize) {
        (self.start, self.end) = (self.end, self.end + count as u64);
        self.credit = (self.credit + count as u64).min(BURST * SIGNATURES_PER_TABLE);
        self.idle = None;
        if self.start - self.swept >= MEMORY {
            self.candidates
                .retain(|_, candidate| candidate.seen >= self.swept);
            self.swept = self.start;
        }
    }

    /// The slot of the key's table, for the signature at this position in the batch.
    #[inline]
    pub fn table(&mut self, key: &PublicKey, position: u32) -> Option<u32> {
        let slot = *self.holders.get(key)?;
        self.slots[slot as usize].used = self.start + u64::from(position);
        Some(slot)
    }

    /// Routes a signature whose key has no table.
    pub fn route(&mut self, key: &PublicKey, position: u32, round: Round) -> Route {
        if self.capacity == 0 {
            return Route::Cold;
        }
        let candidate = self.candidates.entry(*key).or_default();
        candidate.seen = self.start + u64::from(position);
        if usize::from(candidate.proven + candidate.on_trial) < PROOFS {
            candidate.on_trial += 1;
            Route::Cold
        } else if usize::from(candidate.proven) == PROOFS && round != Round::First {
            let (now, span) = (candidate.seen, candidate.latest.abs_diff(candidate.first));
            self.grant(key, now, span).map_or(Route::Cold, Route::Warm)
        } else if round == Round::Last {
            Route::Cold
        } else {
            Route::Wait
        }
    }

    /// Notes how a signature that was routed cold turned out. `proof` is its digest, if valid.
    pub fn note(&mut self, key: &PublicKey, position: u32, proof: Option<&[u8]>) {
        let Some(candidate) = self.candidates.get_mut(key) else {
            return;
        };
        candidate.on_trial = 0;
        let Some(proof) = proof.and_then(|digest| digest.first_chunk()) else {
            return;
        };
        let (proof, proven) = (u64::from_ne_bytes(*proof), usize::from(candidate.proven));
        if proven < PROOFS && !candidate.proofs[..proven].contains(&proof) {
            candidate.proofs[proven] = proof;
            candidate.proven += 1;
            candidate.latest = self.start + u64::from(position);
            if proven == 0 {
                candidate.first = candidate.latest;
            }
        }
    }

    /// The tables to build before the round runs, by ascending slot.
    pub fn take_granted(&mut self) -> Vec<(u32, PublicKey)> {
        self.granted.sort_unstable_by_key(|(slot, _)| *slot);
        std::mem::take(&mut self.granted)
    }

    /// Finds a slot for a key that took `span` to earn it.
    fn grant(&mut self, key: &PublicKey, now: u64, span: u64) -> Option<u32> {
        let credit = self.credit.checked_sub(SIGNATURES_PER_TABLE)?;
        let has_room = self.slots.len() < self.capacity;
        // With no room, a holder gives way only to a key that is heard far more often. Evicting
        // the least recent one regardless would rebuild tables for ever in a large crowd.
        let patience = if has_room { STALE } else { STALE.min(4 * span) };
        let (slots, start) = (&mut self.slots, self.start);
        let idle = self.idle.get_or_insert_with(|| {
            let mut idle: Vec<_> = (0..slots.len() as u32)
                .filter(|&i| slots[i as usize].used < start)
                .collect();
            idle.sort_unstable_by_key(|&i| Reverse(slots[i as usize].used));
            idle
        });
        let holder = Slot {
            key: *key,
            used: now,
        };
        let slot = match idle.pop_if(|&mut i| now - slots[i as usize].used > patience) {
            Some(slot) => {
                self.holders
                    .remove(&std::mem::replace(&mut slots[slot as usize], holder).key);
                slot
            }
            None if has_room => {
                slots.push(holder);
                slots.len() as u32 - 1
            }
            None => return None,
        };
        self.credit = credit;
        self.candidates.remove(key);
        self.holders.insert(*key, slot);
        self.granted.push((slot, *key));
        Some(slot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Curve;

    fn key(number: u64) -> PublicKey {
        PublicKey::compressed(Curve::P256, &number.to_be_bytes().repeat(4), false).unwrap()
    }

    /// Plays a batch in which a new key earns a table and asks for it.
    fn newcomer(senders: &mut Senders, number: u64) -> Route {
        senders.begin(PROOFS + 1);
        for position in 0..PROOFS as u32 {
            assert_eq!(
                senders.route(&key(number), position, Round::First),
                Route::Cold
            );
            senders.note(&key(number), position, Some(&[position as u8; 32]));
        }
        senders.route(&key(number), PROOFS as u32, Round::Middle)
    }

    #[test]
    fn building_is_rationed_under_a_flood_of_self_made_keys() {
        let (mut senders, flood) = (Senders::new(usize::MAX), 4000);
        let granted = (0..flood).filter(|&number| newcomer(&mut senders, number) != Route::Cold);
        let ration = BURST + flood * (PROOFS as u64 + 1) / SIGNATURES_PER_TABLE;
        assert!((ration - 1..=ration).contains(&(granted.count() as u64)));
    }

    #[test]
    fn a_stale_table_is_reused_before_memory_grows() {
        let mut senders = Senders::new(100);
        assert_eq!(newcomer(&mut senders, 1), Route::Warm(0));
        assert_eq!(newcomer(&mut senders, 2), Route::Warm(1));
        senders.begin(STALE as usize);
        assert_eq!(senders.table(&key(1), STALE as u32 - 1), Some(0));
        assert_eq!(newcomer(&mut senders, 3), Route::Warm(1));
        assert_eq!(senders.table(&key(2), 0), None);
    }

    #[test]
    fn candidates_are_bounded() {
        let mut senders = Senders::new(100);
        for batch in 0..200 {
            senders.begin(1024);
            for position in 0..1024 {
                senders.route(
                    &key(batch * 1024 + u64::from(position)),
                    position,
                    Round::First,
                );
            }
            assert!(senders.candidates.len() as u64 <= 2 * MEMORY);
        }
    }
}
