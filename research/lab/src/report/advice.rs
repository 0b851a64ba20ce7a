//! The recommendation that a report opens with.

use super::answer::Verdict;
use super::study::{Row, Study};
use crate::figure;
use crate::measure::{Class, Origin};
use crate::number::whole;

/// These rows are other ways to measure a scheme, or cannot be in a message.
const NO_CANDIDATES: [&str; 3] = ["1609.2-unknown", "1609.2-library", "ecdsa:secp256k1"];

pub struct Advice {
    /// One sentence.
    pub recommendation: String,
    /// The figures that the recommendation rests on.
    pub reason: String,
    /// What else a reader would ask.
    pub remarks: Vec<String>,
}

impl Advice {
    /// Only a scheme that was measured, proves its sender at once and is clearly in time is recommended.
    pub fn new(study: &Study) -> Self {
        let bytes = |(_, answer): &Row| answer.added_bytes(study.setting);
        let is_candidate = |(measured, answer): &Row| {
            let proves = matches!(answer.secures, Class::Signature | Class::PostQuantum);
            proves
                && measured.origin != Origin::Supplied
                && !NO_CANDIDATES.contains(&&*measured.scheme)
        };
        let mut candidates = Vec::from_iter(study.rows().filter(is_candidate));
        candidates.sort_by(|a, b| bytes(a).total_cmp(&bytes(b)));
        let working = || {
            candidates
                .iter()
                .filter(|(_, answer)| answer.verdict == Verdict::InTime)
        };
        let adds = |row: &Row| format!("adds {} bytes to a beacon", whole(bytes(row)));
        let verifies =
            |(_, answer): &Row| format!("verifies one in {} µs", figure(answer.time().value));
        let costs = |row: &Row| format!("{} and {}", adds(row), verifies(row));
        let outcome = |row: &Row| format!("{}: {}", costs(row), row.1.verdict_words());

        let standard = working().find(|(measured, _)| measured.scheme == "1609.2");
        let best = standard
            .or_else(|| working().min_by_key(|(_, it)| std::cmp::Reverse(it.largest_density)));
        let allowed = study
            .allowed_us()
            .map_or("no time at all".into(), |us| format!("{} µs", figure(us)));
        let (recommendation, reason) = match best {
            Some(row) if standard.is_some() => (
                "Use the standard: ECDSA on P-256.".into(),
                format!(
                    "It proves each sender, {}, and {}, where this road allows {allowed}.",
                    adds(row),
                    verifies(row)
                ),
            ),
            Some(row @ (measured, _)) => (
                format!("Of the schemes measured here, use {}.", measured.label()),
                format!(
                    "Of those that prove each sender in time, it serves the most vehicles. It {}, where this road allows {allowed}.",
                    costs(row)
                ),
            ),
            None => (
                "No scheme measured here proves its sender and clearly works on this road.".into(),
                format!(
                    "To verify a beacon the road allows {allowed}. The table says where each scheme fails."
                ),
            ),
        };

        let mut remarks = Vec::new();
        let smallest = working()
            .next()
            .filter(|row| best.is_some_and(|best| bytes(row) < bytes(best)));
        remarks.extend(
            smallest.map(|row| format!("For the fewest bytes: {} {}.", row.0.label(), costs(row))),
        );
        let post_quantum = |row: &&Row| row.1.secures == Class::PostQuantum;
        remarks.extend(match working().find(post_quantum) {
            Some(row) => Some(format!(
                "Against a quantum computer: {} {}.",
                row.0.label(),
                costs(row)
            )),
            None => (candidates.iter().find(post_quantum)).map(|row| {
                format!(
                    "No post-quantum scheme works here. The smallest, {}, {}.",
                    row.0.label(),
                    outcome(row)
                )
            }),
        });
        let groups = study
            .rows()
            .filter(|(_, answer)| answer.secures == Class::GroupKey);
        let groups = Vec::from_iter(groups.map(|(measured, _)| measured.label()));
        if !groups.is_empty() {
            remarks.push(format!(
                "Under a group key any member can send as any other, however fast the scheme: {}.",
                groups.join(", ")
            ));
        }
        remarks.extend(study.outsiders().map(|row @ (measured, answer)| {
            let words = format!("Yours: {} {}", measured.label(), outcome(&row));
            match answer.secures.is_forgeable() {
                true => format!("{words}; {}.", answer.secures.words()),
                false => words + ".",
            }
        }));
        Self {
            recommendation,
            reason,
            remarks,
        }
    }
}
