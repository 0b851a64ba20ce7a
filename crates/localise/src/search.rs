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
