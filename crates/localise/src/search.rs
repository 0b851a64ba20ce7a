//! Halving a batch that fails.

use std::ops::Range;

/// What a batch equation leaves over: an element of an abelian group.
pub trait Residue {
    /// Whether nothing is left, so that every member passes.
    fn is_identity(&self) -> bool;

    /// The residue of the remaining members, given that of some of them: a difference in an
    /// additive group, and a quotient in a multiplicative one.
    fn without(&self, part: &Self) -> Self;
}

/// Members of which at least one is faulty.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect<R> {
    /// Their positions in the batch.
    pub members: Range<usize>,
    /// Their residue, which is not the identity.
    pub residue: R,
}

/// The positions of the faulty ones among `count` members, in ascending order.
///
/// `residue` is called for the whole batch, and then for the left part of each range that fails:
/// once if all is well, and never more than `count` times. The right part costs a subtraction.
pub fn locate<R: Residue>(count: usize, mut residue: impl FnMut(Range<usize>) -> R) -> Vec<usize> {
    if count == 0 {
        return Vec::new();
    }
    let whole = residue(0..count);
    let faults = narrow(count, whole, |left| Some(residue(left))).into_iter();
    faults.map(|fault| fault.members.start).collect()
}

/// As [`locate`], given the residue of the whole batch, for a caller that can also check members
/// one by one. Where that is cheaper `residue` answers `None`, and the range stays in one piece.
pub fn narrow<R: Residue>(
    count: usize,
    whole: R,
    mut residue: impl FnMut(Range<usize>) -> Option<R>,
) -> Vec<Suspect<R>> {
    let (mut open, mut suspects) = (vec![(0..count, whole)], Vec::new());
    while let Some((members, both)) = open.pop() {
        if members.is_empty() || both.is_identity() {
            continue;
        }
        let halves = (members.len() > 1).then(|| members.start + split(members.len()));
        match halves.and_then(|middle| Some((middle, residue(members.start..middle)?))) {
            Some((middle, left)) => {
                open.push((middle..members.end, both.without(&left)));
                open.push((members.start..middle, left));
            }
            None => suspects.push(Suspect {
                members,
                residue: both,
            }),
        }
    }
    suspects
}

/// As [`narrow`], from several parts of a batch and a level at a time, for a caller that computes
/// many residues at once. `residues` is given the left halves of a level. `None` ends the search.
pub fn narrow_together<R: Residue>(
    parts: Vec<(Range<usize>, R)>,
    mut residues: impl FnMut(&[Range<usize>]) -> Option<Vec<R>>,
) -> Vec<Suspect<R>> {
    let (mut open, mut alone) = (parts, Vec::new());
    loop {
        open.retain(|(members, residue)| !members.is_empty() && !residue.is_identity());
        alone.extend(open.extract_if(.., |(members, _)| members.len() == 1));
        let left =
            |(members, _): &(Range<usize>, R)| members.start..members.start + split(members.len());
        let lefts: Vec<_> = open.iter().map(left).collect();
        let Some(found) = (!lefts.is_empty()).then(|| residues(&lefts)).flatten() else {
            break;
        };
        assert_eq!(found.len(), lefts.len(), "one residue for each range");
        let halves = open.into_iter().zip(lefts.into_iter().zip(found));
        open = Vec::from_iter(halves.flat_map(|((members, both), (left, residue))| {
            let right = (left.end..members.end, both.without(&residue));
            [(left, residue), right]
        }));
    }
    open.append(&mut alone);
    open.sort_by_key(|(members, _)| members.start);
    let suspect = |(members, residue)| Suspect { members, residue };
    open.into_iter().map(suspect).collect()
}

/// How many of `count` members, at least two, go to the left: the largest power of two below it.
pub const fn split(count: usize) -> usize {
    1 << (count - 1).ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The set of faulty members, which a subtraction must find inside its minuend.
    #[derive(Debug, PartialEq)]
    struct Faults(u32);

    impl Residue for Faults {
        fn is_identity(&self) -> bool {
            self.0 == 0
        }

        fn without(&self, part: &Self) -> Self {
            assert_eq!(part.0 & !self.0, 0);
            Self(self.0 ^ part.0)
        }
    }

    fn within(faults: u32, range: Range<usize>) -> Faults {
        Faults(faults & ((1 << range.end) - (1 << range.start)))
    }

    /// The inner nodes of the search's tree that hold a fault.
    fn failing_nodes(faults: u32, range: Range<usize>) -> usize {
        if range.len() < 2 || within(faults, range.clone()).is_identity() {
            return 0;
        }
        let middle = range.start + range.len().next_power_of_two() / 2;
        1 + failing_nodes(faults, range.start..middle) + failing_nodes(faults, middle..range.end)
    }

    #[test]
    fn every_set_of_faults_is_found_with_one_check_for_each_failing_node() {
        for count in 1..=11 {
            for faults in 0..1 << count {
                let mut checks = 0;
                let found = locate(count, |range| {
                    checks += 1;
                    within(faults, range)
                });
                assert!(
                    found
                        .into_iter()
                        .eq((0..count).filter(|i| faults >> i & 1 == 1))
                );
                assert_eq!(checks, 1 + failing_nodes(faults, 0..count));
                assert!(checks <= count);
            }
        }
    }

    #[test]
    fn a_search_by_levels_finds_the_same_faults_and_can_be_ended() {
        for faults in 0..1 << 11 {
            for most_levels in [0, 1, 3] {
                let parts = Vec::from([0..7, 7..7, 7..11].map(|r| (r.clone(), within(faults, r))));
                let mut levels = 0..most_levels;
                let suspects = narrow_together(parts, |lefts| {
                    let residues = lefts.iter().map(|left| within(faults, left.clone()));
                    levels.next().map(|_| residues.collect())
                });
                assert!(suspects.is_sorted_by_key(|suspect| suspect.members.start));
                assert_eq!(suspects.iter().map(|s| s.residue.0).sum::<u32>(), faults);
                for Suspect { members, residue } in suspects {
                    assert!(members.len() <= 8 >> most_levels && !residue.is_identity());
                    assert_eq!(residue, within(faults, members));
                }
            }
        }
    }

    #[test]
    fn an_empty_batch_needs_no_check() {
        assert_eq!(locate::<Faults>(0, |_| unreachable!()), []);
    }

    #[test]
    fn a_range_that_is_declined_stays_suspect_as_a_whole() {
        let faults = 1 << 5 | 1 << 16;
        let suspects = narrow(17, Faults(faults), |left| {
            (left.len() >= 4).then(|| within(faults, left))
        });
        let found: Vec<_> = suspects
            .into_iter()
            .map(|s| (s.members, s.residue))
            .collect();
        assert_eq!(found, [(4..8, Faults(1 << 5)), (16..17, Faults(1 << 16))]);
    }
}
