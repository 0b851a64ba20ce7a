//! Counting a run's records, in bounded memory.

use roadseal::{Curve, Frame, Frames, Psid, Record, Security, SignatureStatus, Verdict};

/// How many failures are kept to be shown.
pub const EXAMPLES: usize = 5;
/// A sender chooses its PSID, so there can be any number of them.
const MOST_SERVICES: usize = 64;

#[derive(Default)]
pub struct Tally {
    pub frames: u64,
    pub not_v2x: u64,
    pub signatures: Counts<SignatureStatus>,
    pub curves: Counts<Curve>,
    pub services: Counts<Psid>,
    /// Frames that failed a check.
    pub failed: Examples,
    /// Signed frames that could not be checked.
    pub unchecked: Examples,
}

/// How often each of a few values came.
pub struct Counts<T> {
    counts: Vec<(T, u64)>,
    /// Values for which there was no room.
    pub others: u64,
}

/// A count of frames, and the first few with their sources and numbers.
#[derive(Default)]
pub struct Examples {
    pub count: u64,
    pub first: Vec<(usize, u64, Record)>,
}

impl Tally {
    pub fn add(&mut self, frames: &Frames) {
        for frame in frames.iter() {
            let record = frame.record;
            self.frames += 1;
            if record.security() == Security::Other && record.verdict() == Verdict::Unsigned {
                self.not_v2x += 1;
                continue;
            }
            self.signatures.add(Some(record.signature()));
            self.curves.add(record.curve());
            self.services.add(record.psid());
            if record.verdict() == Verdict::Rejected
                || record.signature() == SignatureStatus::Invalid
            {
                self.failed.add(frames.source_index(), &frame, |_| true);
            } else if record.verdict() == Verdict::Unverifiable {
                // One example for each signer says more than several for the first.
                let differs = |other: &Record| {
                    (other.signer_id(), other.reason()) != (record.signer_id(), record.reason())
                };
                self.unchecked.add(frames.source_index(), &frame, differs);
            }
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

    fn add(&mut self, value: Option<T>) {
        let Some(value) = value else { return };
        match self.counts.iter().position(|(known, _)| *known == value) {
            Some(i) => self.counts[i].1 += 1,
            None if self.counts.len() < MOST_SERVICES => self.counts.push((value, 1)),
            None => self.others += 1,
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

impl Examples {
    fn add(&mut self, source: usize, frame: &Frame, differs: impl Fn(&Record) -> bool) {
        self.count += 1;
        if self.first.len() < EXAMPLES && self.first.iter().all(|(_, _, other)| differs(other)) {
            self.first
                .push((source, frame.number, frame.record.clone()));
        }
    }
}
