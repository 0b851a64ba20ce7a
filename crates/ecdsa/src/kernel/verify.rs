//! The verification equation: x(u₁·G + u₂·Q) ≡ r (mod n), with u₁ = e/s and u₂ = r/s.

use super::keys::{decompress, generator, twist, twisted_b};
use super::picks::digits;
use super::{Base, Scalar, Table, Tables, Verified, item, ladder, sum, table};
use crate::curve::Parameters;
use crate::field::{Fe, mask};
use crate::lanes::{Lanes, Limbs, Mask, Modulus, prefetch};
use crate::point::Projective;
use crate::words::{self, Words};
use crate::{Job, Outcome, R};

pub fn warm<L: Lanes, C: Parameters>(tables: Tables, jobs: &[(&Job, Table)]) -> Verified {
    let mut batch = Batch::new::<L, C>(jobs.iter().map(|(job, _)| *job));
    let key_table = |i: usize| jobs[i.min(jobs.len() - 1)].1;
    let terms = digits(tables.generator.window) + digits(key_table(0).window);
    let mut picks = Vec::with_capacity(terms * batch.u1.len());
    table::pick::<Base<L, C>>(&mut picks, &batch.u1, &C::N::VALUE, |_| tables.generator);
    table::pick::<Base<L, C>>(&mut picks, &batch.u2, &C::N::VALUE, key_table);
    let width = jobs.len().div_ceil(Base::<L, C>::LANES);
    let (sums, exceptional) = sum::sum(tables.entries, &picks, width);
    let one = Fe::one();
    for (i, sum) in sums.iter().enumerate() {
        batch.settle::<L, C>(i, sum.x, one, exceptional[i]);
    }
    batch.finish::<L, C>(&|i| jobs[i].0.key.words())
}

pub fn cold<L: Lanes, C: Parameters>(tables: Tables, jobs: &[&Job]) -> Verified {
    let mut batch = Batch::new::<L, C>(jobs.iter().copied());
    let (keys, on_curve) = decompress::<L, C>(jobs.len(), &|i| jobs[i].key.words());
    for (outcome, on_curve) in batch.outcomes.iter_mut().zip(on_curve) {
        if *outcome == Outcome::Mismatch && !on_curve {
            *outcome = Outcome::BadKey;
        }
    }
    let mut picks = Vec::new();
    table::pick::<Base<L, C>>(&mut picks, &batch.u1, &C::N::VALUE, |_| tables.generator);
    let (sums, exceptional) = sum::sum(tables.entries, &picks, keys.len());
    for (i, mut total) in ladder::multiply(&keys, &batch.u2, &C::N::VALUE)
        .into_iter()
        .enumerate()
    {
        total.add(&sums[i]);
        batch.settle::<L, C>(
            i,
            total.x,
            total.z * total.z,
            exceptional[i] | total.z.zero_lanes(),
        );
    }
    batch.finish::<L, C>(&|i| jobs[i].key.words())
}

/// The scalars of some signatures, padded to whole vectors, and what is known of each so far.
struct Batch {
    r: Vec<Words>,
    u1: Vec<Words>,
    u2: Vec<Words>,
    /// `Mismatch` until shown otherwise.
    outcomes: Vec<Outcome>,
    /// The signatures whose sums met an exceptional point.
    exceptional: Vec<usize>,
}

impl Batch {
    fn new<'a, L: Lanes, C: Parameters>(
        jobs: impl ExactSizeIterator<Item = &'a Job<'a>> + Clone,
    ) -> Self {
        let lanes = Scalar::<L, C>::LANES;
        let padded = jobs.len().next_multiple_of(lanes);
        let mut outcomes = vec![Outcome::Mismatch; jobs.len()];
        // Spare lanes, and those of signatures out of range, compute a harmless G + 2^192·Q.
        let mut numbers = vec![[words::ONE, [0, 0, 0, 1], words::ONE]; padded];
        // Jobs grouped by sender are scattered over their batch, and their numbers over its frames.
        jobs.clone().for_each(|job| prefetch(job));
        for Job {
            digest,
            r: R::Scalar(r) | R::Coordinate(r),
            s,
            ..
        } in jobs.clone()
        {
            for bytes in [digest, r, s] {
                prefetch(bytes.as_ptr());
                prefetch(bytes.as_ptr().wrapping_add(31));
            }
        }
        for (i, job) in jobs.enumerate() {
            match Self::numbers::<C>(job) {
                Some(in_range) => numbers[i] = in_range,
                None => outcomes[i] = Outcome::OutOfRange,
            }
        }

        let vectors = numbers.chunks_exact(lanes);
        let load = |vector: &[[Words; 3]], which: usize| {
            Fe::<Scalar<L, C>>::load(|lane| vector[lane][which])
        };
        let mut inverses: Vec<_> = vectors.clone().map(|vector| load(vector, 2)).collect();
        Fe::invert_all(&mut inverses);
        let (mut u1, mut u2) = (Vec::with_capacity(padded), Vec::with_capacity(padded));
        let over_r = Fe::splat(words::ONE);
        for (vector, inverse) in vectors.zip(inverses) {
            // Loading divided e, r and s alike by R, so the quotients are right. Dividing by R
            // once more makes their Montgomery forms the integers themselves.
            let inverse = inverse * over_r;
            u1.extend_from_slice(&(load(vector, 0) * inverse).store()[..lanes]);
            u2.extend_from_slice(&(load(vector, 1) * inverse).store()[..lanes]);
        }
        let r = numbers.iter().map(|[_, r, _]| *r).collect();
        Self {
            r,
            u1,
            u2,
            outcomes,
            exceptional: Vec::new(),
        }
    }

    /// e mod n, r and s, if r and s are in range.
    #[inline]
    fn numbers<C: Parameters>(job: &Job) -> Option<[Words; 3]> {
        let (p, n) = (&C::P::VALUE, &C::N::VALUE);
        let number = |bytes: &[u8]| bytes.as_array().map(words::from_be_bytes);
        let r = match job.r {
            R::Scalar(r) => number(r)?,
            R::Coordinate(x) => words::reduce(&number(x).filter(|x| words::less(x, p))?, n),
        };
        let (e, s) = (words::reduce(&number(job.digest)?, n), number(job.s)?);
        let in_range = |half: &Words| *half != words::ZERO && words::less(half, n);
        (in_range(&r) && in_range(&s)).then_some([e, r, s])
    }

    /// Judges a vector of signatures whose sums have the x coordinate `x/z`.
    fn settle<L: Lanes, C: Parameters>(
        &mut self,
        vector: usize,
        x: Fe<Base<L, C>>,
        z: Fe<Base<L, C>>,
        exceptional: Mask,
    ) {
        let (first, lanes) = (vector * Base::<L, C>::LANES, Base::<L, C>::LANES);
        let matching = matching::<L, C>(x, z, |lane| self.r[first + lane]);
        for (lane, outcome) in self.outcomes[first..].iter_mut().take(lanes).enumerate() {
            if *outcome != Outcome::Mismatch {
                continue;
            }
            if exceptional >> lane & 1 == 1 {
                self.exceptional.push(first + lane);
            } else if matching >> lane & 1 == 1 {
                *outcome = Outcome::Valid;
            }
        }
    }

    /// Redoes the exceptional signatures by the complete formula.
    fn finish<L: Lanes, C: Parameters>(mut self, key: &dyn Fn(usize) -> (Words, bool)) -> Verified {
        for members in self.exceptional.chunks(Base::<L, C>::LANES) {
            let member = |lane: usize| members[item::<Base<L, C>>(0, lane, members.len())];
            let (keys, _) = decompress::<L, C>(members.len(), &|lane| key(members[lane]));
            let scalars = |lane: usize| [self.u1[member(lane)], self.u2[member(lane)]];
            let sum = Projective::combination(
                twisted_b::<L, C>(),
                [generator::<L, C>(), keys[0]],
                &scalars,
            );
            let valid =
                matching::<L, C>(sum.x, sum.z, |lane| self.r[member(lane)]) & !sum.z.zero_lanes();
            for (lane, &member) in members.iter().enumerate() {
                if valid >> lane & 1 == 1 {
                    self.outcomes[member] = Outcome::Valid;
                }
            }
        }
        Verified {
            outcomes: self.outcomes,
            redone: self.exceptional.len(),
        }
    }
}

/// The lanes where `x/z`, taken back from the curve with A = −3, is r modulo n.
fn matching<L: Lanes, C: Parameters>(
    x: Fe<Base<L, C>>,
    z: Fe<Base<L, C>>,
    r: impl Fn(usize) -> Words,
) -> Mask {
    let scale = z * twist::<L, C>()[0];
    let equal = |candidate: Fe<Base<L, C>>| (candidate * scale - x).zero_lanes();
    let mut lanes = equal(Fe::from_integers(&r));
    // A coordinate between n and p also reduces to r. No honest signer ever meets one.
    let gap = const { words::sub(&C::P::VALUE, &C::N::VALUE).0 };
    let small = mask::<Base<L, C>>(|lane| words::less(&r(lane), &gap));
    if small != 0 {
        lanes |= small & equal(Fe::from_integers(&r) + Fe::from_integers(|_| C::N::VALUE));
    }
    lanes
}
