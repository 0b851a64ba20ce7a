//! Counting a run's records, in bounded memory.

use roadseal::{
    Curve, Departure, Frame, HashedId8, Psid, Reason, Security, SignatureStatus, Verdict,
};

use super::clocks::Clocks;
use super::groups::Groups;
use crate::Status;

/// A sender chooses its PSID, so there can be any number of them.
const MOST_SERVICES: usize = 64;

#[derive(Default)]
pub struct Tally {
    /// Whether the user has said whom to trust.
    pub has_trust: bool,
    pub frames: u64,
    pub not_v2x: u64,
    pub signatures: Counts<SignatureStatus>,
    pub verdicts: Counts<Verdict>,
    pub reasons: Counts<Reason>,
    pub curves: Counts<Curve>,
    pub services: Counts<Psid>,
    /// Frames that failed a check. Replays are not among them.
    pub failed: Groups<Cause>,
    /// Signed frames that could not be checked.
    pub unchecked: Groups<Cause>,
    /// Good frames with no anchor, if the user has given any.
    pub untrusted: Groups<Cause>,
    pub departures: Groups<(Option<HashedId8>, Departure)>,
    pub clocks: Clocks,
}

/// A signer, and why its frames were not accepted.
pub type Cause = (Option<HashedId8>, Option<Reason>);

/// How often each of a few values came.
#[derive(Clone)]
pub struct Counts<T> {
    counts: Vec<(T, u64)>,
    /// Values for which there was no room.
    pub others: u64,
}

impl Tally {
    pub fn new(has_trust: bool) -> Self {
        Self {
            has_trust,
            ..Self::default()
        }
    }

    #[inline]
    pub fn add(&mut self, source: usize, frame: &Frame) {
        let record = frame.record;
        let (verdict, reason, signer) = (record.verdict(), record.reason(), record.signer_id());
        self.frames += 1;
        if record.security() == Security::Other && verdict == Verdict::Unsigned {
            self.not_v2x += 1;
            return;
        }
        self.signatures.add(Some(record.signature()));
        self.verdicts.add(Some(verdict));
        self.reasons.add(reason);
        self.curves.add(record.curve());
        self.services.add(record.psid());
        let is_forged = record.signature() == SignatureStatus::Invalid;
        match verdict {
            _ if reason == Some(Reason::Replay) => return,
            _ if is_forged => return self.failed.add((signer, reason), source, frame),
            Verdict::Rejected => self.failed.add((signer, reason), source, frame),
            // Those that were shed are many, and their signers are only names.
            Verdict::Unverifiable if reason == Some(Reason::DeadlineMissed) => {
                return self.unchecked.add((None, reason), source, frame);
            }
            Verdict::Unverifiable => self.unchecked.add((signer, reason), source, frame),
            Verdict::Untrusted if self.has_trust => {
                self.untrusted.add((signer, reason), source, frame)
            }
            _ => {}
        }
        for departure in record.departures() {
            self.departures.add((signer, departure), source, frame);
        }
        self.clocks.add(frame);
    }

    pub fn status(&self) -> Status {
        let not_accepted = self.has_trust && self.unchecked.frames + self.untrusted.frames > 0;
        if self.failed.frames > 0 || not_accepted || self.checked() == 0 {
            Status::CheckFailed
        } else {
            Status::Success
        }
    }

    /// How many signatures were put to the mathematics.
    pub fn checked(&self) -> u64 {
        self.signatures.of(SignatureStatus::Valid) + self.signatures.of(SignatureStatus::Invalid)
    }
}

impl<T: Copy + Ord> Counts<T> {
    pub fn of(&self, value: T) -> u64 {
        self.counts
            .iter()
            .find(|(known, _)| *known == value)
            .map_or(0, |(_, count)| *count)
    }

    /// The values and their counts, the most frequent first.
    pub fn ranked(&self) -> Vec<(T, u64)> {
        let mut ranked = self.counts.clone();
        ranked.sort_by_key(|&(value, count)| (std::cmp::Reverse(count), value));
        ranked
    }

    pub fn add_many(&mut self, value: T, count: u64) {
        match self.counts.iter().position(|(known, _)| *known == value) {
            Some(i) => self.counts[i].1 += count,
            None if count == 0 => {}
            None if self.counts.len() < MOST_SERVICES => self.counts.push((value, count)),
            None => self.others += count,
        }
    }

    fn add(&mut self, value: Option<T>) {
        if let Some(value) = value {
            self.add_many(value, 1);
        }
    }
}

impl<T> Default for Counts<T> {
    fn default() -> Self {
        Self {
            counts: Vec::new(),
            others: 0,
        }
    }
}
