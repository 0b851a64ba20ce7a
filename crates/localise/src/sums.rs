//! Sequential aggregation.

use std::ops::Range;

/// The partial sums of members in their order of arrival: a Fenwick tree.
///
/// An arrival costs one addition on average. Every left part that [`locate`](crate::locate) asks
/// for is then a stored sum, and the total takes one addition for each bit set in the count.
#[derive(Clone, Debug)]
pub struct Sums<T> {
    /// Node `i`, counted from 1, covers as many members up to the `i`th as `i`'s lowest set bit.
    nodes: Vec<T>,
}

impl<T: Clone> Sums<T> {
    /// The sums of no members.
    pub const fn new() -> Self {
        Self { nodes: Vec::new() }
    }

    /// How many members have arrived.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether none has.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Appends a member. `add` is the group's operation.
    pub fn push(&mut self, member: T, mut add: impl FnMut(&T, &T) -> T) {
        let number = self.len() + 1;
        let children = (0..number.trailing_zeros()).map(|bit| &self.nodes[number - (1 << bit) - 1]);
        let node = children.fold(member, |sum, child| add(child, &sum));
        self.nodes.push(node);
    }

    /// The sum of the members in `range`: any that [`locate`](crate::locate) asks for, or any that
    /// starts with the first member.
    ///
    /// # Panics
    ///
    /// If the range is empty, or is not made of whole nodes.
    pub fn sum(&self, range: Range<usize>, mut add: impl FnMut(&T, &T) -> T) -> T {
        let start_of = |number: usize| number & (number - 1);
        assert!(!range.is_empty(), "an empty range has no sum");
        let (mut sum, mut start) = (self.nodes[range.end - 1].clone(), start_of(range.end));
        while start > range.start {
            sum = add(&self.nodes[start - 1], &sum);
            start = start_of(start);
        }
        assert_eq!(start, range.start, "the range cuts through a node");
        sum
    }
}

impl<T: Clone> Default for Sums<T> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Residue, locate};

    /// Fails wherever it has a member, so that the search visits every node.
    struct Members(usize);

    impl Residue for Members {
        fn is_identity(&self) -> bool {
            self.0 == 0
        }

        fn without(&self, part: &Self) -> Self {
            Self(self.0 - part.0)
        }
    }

    #[test]
    fn every_range_of_a_search_is_summed_and_only_the_total_needs_additions() {
        let (mut sums, mut additions) = (Sums::new(), 0);
        for count in 1..=130 {
            sums.push(vec![count - 1], |a, b| {
                additions += 1;
                [&a[..], b].concat()
            });
            assert!(additions < count);
            let found = locate(count, |range| {
                let sum = sums.sum(range.clone(), |a, b| {
                    assert_eq!(range, 0..count);
                    [&a[..], b].concat()
                });
                assert!(range.eq(sum.iter().copied()));
                Members(sum.len())
            });
            assert_eq!(found.len(), count);
        }
    }

    #[test]
    #[should_panic = "cuts through a node"]
    fn a_range_that_cuts_through_a_node_is_refused() {
        let mut sums = Sums::new();
        (0..4).for_each(|member| sums.push(member, |a, b| a + b));
        sums.sum(1..4, |a, b| a + b);
    }
}
