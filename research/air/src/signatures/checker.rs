//! Verifying under keys that come and go, in bounded memory.

use std::cell::RefCell;
use std::collections::HashMap;

use roadseal::research::{Check, Checker, Outcome};
use roadseal_pairing as pairing;
use roadseal_schemes::{Own, OwnKey, Scheme, Signed, Verifier};

/// How many prepared keys a scheme keeps, on all threads together: four crowded roads. A key takes
/// 32 KiB on BLS12-381, and at most about 200 KiB.
const KEYS_KEPT: usize = 1024;
/// The keys are spread over the threads by chance, so each thread has room beyond its share.
const SPARE: usize = 32;

/// Schemes that prepare keys and verify batches in one way.
pub trait Family: Send {
    type Key: Send;

    /// `None` if the bytes are no key.
    fn prepare(&self, key: &[u8]) -> Option<Self::Key>;

    /// Whether each signature is valid under the key beside it.
    fn verify(&mut self, batch: &[(&Self::Key, &Check)]) -> Vec<bool>;
}

/// Keeps the keys that were used last, and of those the anchored ones first.
pub struct Cached<F: Family> {
    family: F,
    keys: HashMap<Vec<u8>, Slot<F::Key>>,
    room: usize,
    /// Counts uses.
    clock: u64,
}

struct Slot<K> {
    key: Option<K>,
    /// Whether it is anchored, and when it was last used. The least goes first.
    worth: (bool, u64),
}

pub struct Pairings(pub pairing::Suite);

/// A scheme with no batch method.
pub struct OneByOne(pub Box<dyn Scheme>);

impl<F: Family> Cached<F> {
    /// One of `count` that share the room.
    pub fn new(family: F, count: usize) -> Self {
        Self {
            family,
            keys: HashMap::new(),
            room: KEYS_KEPT / count + SPARE,
            clock: 0,
        }
    }

    /// Each run is the checks under one key.
    fn verify_runs(&mut self, runs: &[&[Check]]) -> Vec<Outcome> {
        for run in runs {
            self.clock += 1;
            let (key, worth) = (run[0].key, (run[0].is_anchored, self.clock));
            match self.keys.get_mut(key) {
                // A stranger's certificate can copy a key, and must not thereby demote it.
                Some(slot) => slot.worth = (slot.worth.0 || worth.0, worth.1),
                None => {
                    let prepared = self.family.prepare(key);
                    self.keys.insert(
                        key.into(),
                        Slot {
                            key: prepared,
                            worth,
                        },
                    );
                }
            }
        }
        let keys = Vec::from_iter(runs.iter().map(|run| self.keys[run[0].key].key.as_ref()));
        let checks =
            || (keys.iter().zip(runs)).flat_map(|(&key, run)| run.iter().map(move |it| (key, it)));
        let batch = Vec::from_iter(checks().filter_map(|(key, check)| Some((key?, check))));
        let mut verdicts = self.family.verify(&batch).into_iter();
        let outcome = |(key, _): (Option<_>, _)| match key.map(|_| verdicts.next()) {
            None => Outcome::BadKey,
            Some(Some(true)) => Outcome::Valid,
            Some(_) => Outcome::Mismatch,
        };
        checks().map(outcome).collect()
    }

    fn trim(&mut self) {
        if let Some(excess) = self.keys.len().checked_sub(self.room + 1) {
            let mut worths = Vec::from_iter(self.keys.values().map(|slot| slot.worth));
            // A quarter more goes, so that this is seldom done.
            let (_, &mut least, _) = worths.select_nth_unstable(excess + self.room / 4);
            self.keys.retain(|_, slot| slot.worth > least);
        }
    }
}

impl<F: Family> Checker for Cached<F> {
    fn verify(&mut self, checks: &[Check]) -> Vec<Outcome> {
        let runs = Vec::from_iter(checks.chunk_by(|a, b| std::ptr::eq(a.key, b.key)));
        let mut outcomes = Vec::with_capacity(checks.len());
        for runs in runs.chunks(self.room / 2) {
            outcomes.extend(self.verify_runs(runs));
            self.trim();
        }
        outcomes
    }
}

impl Family for Pairings {
    type Key = pairing::PublicKey;

    fn prepare(&self, key: &[u8]) -> Option<Self::Key> {
        pairing::PublicKey::from_bytes(self.0, key).ok()
    }

    fn verify(&mut self, batch: &[(&Self::Key, &Check)]) -> Vec<bool> {
        let signed = batch.iter().map(|&(key, check)| pairing::Signed {
            key,
            message: &check.message,
            signature: check.signature,
        });
        let verdicts = pairing::verify_batch(&Vec::from_iter(signed));
        verdicts.iter().map(Result::is_ok).collect()
    }
}

impl Family for Own {
    type Key = OwnKey;

    fn prepare(&self, key: &[u8]) -> Option<OwnKey> {
        Own::prepare(self, key)
    }

    fn verify(&mut self, batch: &[(&OwnKey, &Check)]) -> Vec<bool> {
        let items = (batch.iter()).map(|&(key, check)| (key, &*check.message, check.signature));
        let together = (batch.len() > 1).then(|| self.verify_batch(&Vec::from_iter(items.clone())));
        (together.flatten()).unwrap_or_else(|| items.map(|item| Own::verify(self, item)).collect())
    }
}

impl Family for OneByOne {
    /// A verifier that knows one sender.
    type Key = RefCell<Box<dyn Verifier>>;

    fn prepare(&self, key: &[u8]) -> Option<Self::Key> {
        let mut verifier = self.0.verifier();
        verifier.add_sender(key).ok().map(|_| verifier.into())
    }

    fn verify(&mut self, batch: &[(&Self::Key, &Check)]) -> Vec<bool> {
        let verify = |&(key, check): &(&Self::Key, &Check)| {
            key.borrow_mut().verify(Signed {
                sender: 0,
                message: &check.message,
                signature: check.signature,
            })
        };
        batch.iter().map(verify).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    /// A key is any bytes but none, and signs with its own.
    struct Echo<'a>(&'a AtomicUsize);

    impl Family for Echo<'_> {
        type Key = Vec<u8>;

        fn prepare(&self, key: &[u8]) -> Option<Vec<u8>> {
            self.0.fetch_add(1, Relaxed);
            (!key.is_empty()).then(|| key.into())
        }

        fn verify(&mut self, batch: &[(&Vec<u8>, &Check)]) -> Vec<bool> {
            batch.iter().map(|(key, it)| *key == it.signature).collect()
        }
    }

    fn check<'a>(key: &'a [u8], signature: &'a [u8], is_anchored: bool) -> Check<'a> {
        let message = Vec::new();
        Check {
            key,
            is_anchored,
            is_of_certificate: false,
            message,
            signature,
        }
    }

    #[test]
    fn a_flood_of_new_keys_stays_in_bounds_and_evicts_no_anchored_key() {
        let prepared = AtomicUsize::new(0);
        let mut cache = Cached::new(Echo(&prepared), 1);
        let mixed = [
            check(b"a", b"a", true),
            check(b"", b"", false),
            check(b"b", b"a", true),
        ];
        assert_eq!(
            cache.verify(&mixed),
            [Outcome::Valid, Outcome::BadKey, Outcome::Mismatch]
        );

        let keys = Vec::from_iter((0..5000_u32).map(u32::to_be_bytes));
        let flood = Vec::from_iter(keys.iter().map(|key| check(key, key, false)));
        assert_eq!(cache.verify(&flood), [Outcome::Valid; 5000]);
        assert!(cache.keys.len() <= KEYS_KEPT + SPARE);
        cache.verify(&mixed[..1]);
        assert_eq!(prepared.load(Relaxed), 5003);
    }
}
