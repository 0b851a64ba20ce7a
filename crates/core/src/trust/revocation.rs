//! The revocation lists that count, arranged so that a certificate is one look-up in each.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use roadseal_dot2::{
    CertificateId, Curve, EtsiCrl, HashedId3, HashedId8, IeeeCrl, LinkageSeed, LinkedEntry,
    Revoked, Time64,
};

use crate::finding::{Flaw, FlawKind};
use crate::linkage;
use crate::store::{Entry, Handle, Hash, Store};

/// For how many periods a list keeps its linkage values worked out. A period is a week, and takes
/// 3 MB for 10,000 devices.
const PERIODS_KEPT: usize = 4;

#[derive(Default)]
pub struct Revocations {
    hashes: HashMap<HashedId8, Vec<HashEntry>>,
    linked: Vec<LinkedList>,
}

pub enum Listing {
    Clear,
    Revoked(Flaw),
    /// This certificate is in a list that does not apply to it.
    Elsewhere(HashedId8),
}

/// An IEEE list gives two more bytes of each hash, which come before the id.
type HashEntry = (Source, Option<[u8; 2]>);

/// Where an entry comes from.
#[derive(Clone, Copy)]
struct Source {
    signer: HashedId8,
    issued: Time64,
    /// If there is one, the list is about this authority and the certificates under it alone.
    authority: Option<HashedId8>,
    /// The `cracaId` and series of the certificates that an IEEE list is about.
    series: Option<(HashedId3, u16)>,
}

struct LinkedList {
    source: Source,
    /// The period of the seeds in `entries`.
    first: u16,
    entries: Vec<LinkedEntry>,
    /// The most recently needed comes last.
    periods: VecDeque<Period>,
}

struct Period {
    number: u16,
    values: HashSet<[u8; 9]>,
    /// A member's j is any 32 bits, so a group's values cannot be listed.
    groups: Vec<[LinkageSeed; 2]>,
}

impl Revocations {
    /// `authority` is the signer, or the issuer of a signer that is no authority.
    pub fn add_etsi(&mut self, signer: HashedId8, authority: HashedId8, list: &EtsiCrl) {
        let source = Source {
            signer,
            issued: list.this_update,
            authority: Some(authority),
            series: None,
        };
        for id in &list.entries {
            self.hashes.entry(*id).or_default().push((source, None));
        }
    }

    /// A certificate stays revoked for life, so full lists and deltas alike only add.
    pub fn add_ieee(&mut self, signer: HashedId8, speaks_for_craca: bool, list: &IeeeCrl) {
        let series = Some((list.craca.into(), list.series));
        // A root that speaks for another CRACA can do so only within its own tree.
        let authority = (!speaks_for_craca).then_some(signer);
        let source = Source {
            signer,
            issued: list.issue_date,
            authority,
            series,
        };
        match &list.revoked {
            Revoked::Hashes { entries, .. } => {
                for &([a, b, id @ ..], _) in entries {
                    self.hashes
                        .entry(HashedId8(id))
                        .or_default()
                        .push((source, Some([a, b])));
                }
            }
            Revoked::Linked {
                period, entries, ..
            } => self.linked.push(LinkedList {
                source,
                first: *period,
                entries: entries.clone(),
                periods: VecDeque::new(),
            }),
        }
    }

    pub fn has_seeds(&self) -> bool {
        !self.linked.is_empty()
    }

    /// Looks for the first certificate of `chain` in the lists of hashes.
    pub fn by_hash(&self, store: &Store, chain: &[Handle]) -> Listing {
        if self.hashes.is_empty() {
            return Listing::Clear;
        }
        let subject = &store[chain[0]];
        let hashes = [Some(subject.credential.hash), twin(subject)];
        let sources = hashes.into_iter().flatten().flat_map(|hash| {
            let more = *hash[..hash.len() - 8]
                .last_chunk()
                .expect("at least 32 bytes");
            let entries = self.hashes.get(&hash.id()).into_iter().flatten();
            entries
                .filter(move |(_, given)| given.is_none_or(|given| given == more))
                .map(|(source, _)| *source)
        });
        listing(store, chain, sources, false)
    }

    /// The same in the lists of seeds.
    pub fn by_linkage(&mut self, store: &Store, chain: &[Handle]) -> Listing {
        let CertificateId::Linkage(own) = store[chain[0]].credential.certificate().id else {
            return Listing::Clear;
        };
        let sources = self.linked.iter_mut().filter_map(|list| {
            let period = list.period(own.period)?;
            let in_group = |(j, value)| {
                (period.groups.iter())
                    .any(|&seeds| linkage::values(seeds)(u32::from_be_bytes(j)) == value)
            };
            (period.values.contains(&own.value) || own.group.is_some_and(in_group))
                .then_some(list.source)
        });
        listing(store, chain, sources, true)
    }
}

/// Of the lists that name the first certificate of `chain`, the earliest that applies to it decides.
fn listing(
    store: &Store,
    chain: &[Handle],
    sources: impl Iterator<Item = Source>,
    by_linkage: bool,
) -> Listing {
    let subject = &store[chain[0]];
    let is_under = |authority| {
        let mut chain = chain.iter().map(|&handle| &store[handle]);
        chain.any(|entry| entry.id() == authority || entry.issuer() == Some(authority))
    };
    let is_in = |series| {
        let scope = subject.credential.certificate().scope();
        series == (scope.craca_id, scope.crl_series)
    };
    let applies =
        |source: &Source| source.authority.is_none_or(is_under) && source.series.is_none_or(is_in);
    match sources.min_by_key(|source| (!applies(source), source.issued, source.signer)) {
        None => Listing::Clear,
        Some(source) if !applies(&source) => Listing::Elsewhere(subject.id()),
        Some(Source { signer, issued, .. }) => Listing::Revoked(Flaw {
            subject: subject.id(),
            issuer: signer,
            kind: FlawKind::Revoked { issued, by_linkage },
        }),
    }
}

impl LinkedList {
    /// `None` before the first period: seeds cannot be run backwards.
    fn period(&mut self, number: u16) -> Option<&Period> {
        let steps = number.checked_sub(self.first)?;
        let kept = self
            .periods
            .iter()
            .position(|period| period.number == number);
        let period = kept
            .and_then(|i| self.periods.remove(i))
            .unwrap_or_else(|| self.work_out(number, steps));
        if self.periods.len() == PERIODS_KEPT {
            self.periods.pop_front();
        }
        self.periods.push_back(period);
        self.periods.back()
    }

    fn work_out(&self, number: u16, steps: u16) -> Period {
        let (mut values, mut groups) = (HashSet::default(), Vec::new());
        for entry in self
            .entries
            .iter()
            .filter(|entry| number <= entry.last_period)
        {
            let seeds = entry
                .seeds
                .map(|seed| (0..steps).fold(seed, |seed, _| linkage::next(seed)));
            match entry.j_max {
                // Some count j from 0 and some from 1. The value too many is the same device's.
                Some(j_max) => values.extend((0..=j_max.into()).map(linkage::values(seeds))),
                None => groups.push(seeds),
            }
        }
        Period {
            number,
            values,
            groups,
        }
    }
}

/// The hash of the same certificate with n − s for the s of its signature. That verifies just as
/// well and has another id, so a holder could shed a revocation by making it.
fn twin(subject: &Entry) -> Option<Hash> {
    let signature = subject.credential.certificate().signature?.ok()?;
    let mut bytes = subject.credential.bytes.to_vec();
    // In both wire formats s comes last.
    let mut borrow = false;
    for (byte, n) in bytes
        .iter_mut()
        .rev()
        .zip(order(signature.curve)?.iter().rev())
    {
        (*byte, borrow) = n.borrowing_sub(*byte, borrow);
    }
    Some(Hash::of_bytes(subject.credential.hash.len() == 48, &bytes))
}

/// The order of the curve's generator, big-endian.
fn order(curve: Curve) -> Option<&'static [u8]> {
    Some(match curve {
        Curve::NistP256 => {
            b"\xff\xff\xff\xff\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\
            \xbc\xe6\xfa\xad\xa7\x17\x9e\x84\xf3\xb9\xca\xc2\xfc\x63\x25\x51"
        }
        Curve::BrainpoolP256r1 => {
            b"\xa9\xfb\x57\xdb\xa1\xee\xa9\xbc\x3e\x66\x0a\x90\x9d\x83\x8d\x71\
            \x8c\x39\x7a\xa3\xb5\x61\xa6\xf7\x90\x1e\x0e\x82\x97\x48\x56\xa7"
        }
        Curve::BrainpoolP384r1 => {
            b"\x8c\xb9\x1e\x82\xa3\x38\x6d\x28\x0f\x5d\x6f\x7e\x50\xe6\x41\xdf\
            \x15\x2f\x71\x09\xed\x54\x56\xb3\x1f\x16\x6e\x6c\xac\x04\x25\xa7\
            \xcf\x3a\xb6\xaf\x6b\x7f\xc3\x10\x3b\x88\x32\x02\xe9\x04\x65\x65"
        }
        Curve::NistP384 => {
            b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\
            \xff\xff\xff\xff\xff\xff\xff\xff\xc7\x63\x4d\x81\xf4\x37\x2d\xdf\
            \x58\x1a\x0d\xb2\x48\xb0\xa7\x7a\xec\xec\x19\x6a\xcc\xc5\x29\x73"
        }
        _ => return None,
    })
}
