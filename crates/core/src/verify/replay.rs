//! The messages that have passed lately, in bounded memory.

use foldhash::HashMap;

use crate::store::Hash;

/// How many trusted messages are remembered at least: two minutes of dense traffic. A message
/// needs remembering only until it is too old to pass, which for a CAM is two seconds.
pub const REPLAYS_KEPT: usize = 340_000;

/// Untrusted messages have a smaller cache of their own, so that they cannot push the others out.
#[derive(Default)]
pub struct Replays {
    trusted: Cache<REPLAYS_KEPT>,
    untrusted: Cache<{ REPLAYS_KEPT / 4 }>,
}

/// Half of each message's digest, with the last microsecond at which the message would pass. The
/// digest covers the content and the signer and not the signature, which anyone can vary.
#[derive(Default)]
struct Cache<const KEPT: usize> {
    until: HashMap<[u8; 16], i64>,
    /// The size at which old messages are cleared out.
    sweep_at: usize,
}

impl Replays {
    /// Remembers a message for `life` microseconds from `now`. Returns false if it is known
    /// already. Adds to `forgotten` the messages that had to go early.
    #[inline]
    pub fn admit(
        &mut self,
        digest: &Hash,
        is_trusted: bool,
        now: i64,
        life: u64,
        forgotten: &mut u64,
    ) -> bool {
        let key = *digest.first_chunk().expect("at least 32 bytes");
        let until = now.saturating_add_unsigned(life);
        if is_trusted {
            self.trusted.admit(key, now, until, forgotten)
        } else {
            self.untrusted.admit(key, now, until, forgotten)
        }
    }
}

impl<const KEPT: usize> Cache<KEPT> {
    #[inline]
    fn admit(&mut self, key: [u8; 16], now: i64, until: i64, forgotten: &mut u64) -> bool {
        if self.until.len() >= self.sweep_at {
            self.sweep(now, forgotten);
        }
        self.until.insert(key, until).is_none()
    }

    /// Drops what is too old to pass. If that leaves too many, drops those that are nearest to it.
    #[cold]
    fn sweep(&mut self, now: i64, forgotten: &mut u64) {
        // Arrival times can step back a little: between files, or in a receiver's queue.
        const GRACE: i64 = 10_000_000;
        let mut live: Vec<_> = self
            .until
            .drain()
            .filter(|(_, until)| *until >= now - GRACE)
            .collect();
        if let Some(excess @ 1..) = live.len().checked_sub(KEPT) {
            live.select_nth_unstable_by_key(excess, |&(key, until)| (until, key));
            *forgotten += live
                .drain(..excess)
                .filter(|(_, until)| *until >= now)
                .count() as u64;
        }
        self.sweep_at = (2 * live.len()).clamp(4096, KEPT + KEPT / 3);
        self.until.extend(live);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000;

    fn admit(
        replays: &mut Replays,
        number: usize,
        is_trusted: bool,
        now: u64,
        life: u64,
    ) -> (bool, u64) {
        let (digest, mut forgotten) = (Hash::of_bytes(false, &number.to_le_bytes()), 0);
        (
            replays.admit(&digest, is_trusted, now as i64, life, &mut forgotten),
            forgotten,
        )
    }

    #[test]
    fn untrusted_messages_overflow_their_own_cache_and_no_other() {
        let mut replays = Replays::default();
        assert_eq!(admit(&mut replays, 0, true, 0, SECOND), (true, 0));
        let flood = 1..=REPLAYS_KEPT / 2;
        let forgotten: u64 = flood
            .map(|i| admit(&mut replays, i, false, 0, SECOND + i as u64).1)
            .sum();
        assert_eq!(
            replays.untrusted.until.len() + forgotten as usize,
            REPLAYS_KEPT / 2
        );
        assert!((REPLAYS_KEPT / 4..=REPLAYS_KEPT / 3).contains(&replays.untrusted.until.len()));
        assert!(!admit(&mut replays, 0, true, 0, SECOND).0);
        // Those with the least time left have gone.
        let [first, last] =
            [1, REPLAYS_KEPT / 2].map(|i| admit(&mut replays, i, false, 0, SECOND).0);
        assert_eq!((first, last), (true, false));
    }

    #[test]
    fn messages_too_old_to_pass_make_room_without_a_warning() {
        let mut replays = Replays::default();
        admit(&mut replays, 0, true, 0, 1000 * SECOND);
        for i in 1..50_000 {
            assert_eq!(
                admit(&mut replays, i, true, i as u64 * 10_000, 2 * SECOND),
                (true, 0)
            );
        }
        assert!(replays.trusted.until.len() <= 4096);
        assert!(!admit(&mut replays, 0, true, 500 * SECOND, 0).0);
    }
}
