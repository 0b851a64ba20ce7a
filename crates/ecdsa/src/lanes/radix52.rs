//! The IFMA field: five limbs of 52 bits, R = 2^260.
//!
//! The multiplier reads only 52 bits of a limb, so every value is carried: its limbs lie in
//! [0, 2^52). A reduced value lies in [0, 2p) and a loose one in [0, 4p). A product is then below
//! 16p²/R + p, which is below 2p because 16p < R.

use std::marker::PhantomData;
use std::ops::Range;

use super::vector::{self, Ifma};
use super::{Entry, Lanes, Limbs, Mask, Modulus, multiplication};
use crate::words::{self, Words};

const WIDTH: u32 = 52;
const LOW_BITS: u64 = (1 << WIDTH) - 1;

pub struct Radix52<V>(PhantomData<V>);

impl<V: Ifma> Lanes for Radix52<V> {
    type Limbs<M: Modulus> = Element<V, M>;
}

#[derive(Clone, Copy)]
pub struct Element<V, M>([V; 5], PhantomData<M>);

impl<V: Ifma, M: Modulus> Limbs for Element<V, M> {
    type Modulus = M;

    const LANES: usize = V::LANES;
    const RADIX_BITS: u32 = 5 * WIDTH;

    #[inline(always)]
    fn enter<R>(code: impl FnOnce() -> R) -> R {
        V::enter(code)
    }

    #[inline(always)]
    fn load(lane: impl Fn(usize) -> Words) -> Self {
        Self::checked(vector::split(vector::load(lane), WIDTH), 1)
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> [Self; 2] {
        let [x, y] = V::gather(lane);
        let (x, y) = (vector::split(x, WIDTH), vector::split(y, WIDTH));
        [Self::checked(x, 1), Self::checked(y, 1)]
    }

    #[inline(always)]
    fn store(&self, lane: impl FnMut(usize, Words)) {
        vector::store(self.canonical(), lane);
    }

    #[inline(always)]
    fn scatter([x, y]: [&Self; 2], lane: impl FnMut(usize, Entry)) {
        V::scatter([x.canonical(), y.canonical()], lane);
    }

    /// In: below 2p. Out: below 4p.
    #[inline(always)]
    fn sum(&self, other: &Self) -> Self {
        debug_assert!(self.below(2) && other.below(2));
        let mut limbs = self.0;
        unroll!(i in [0, 1, 2, 3, 4] { limbs[i] = limbs[i].add(other.0[i]); });
        Self::checked(carry(limbs), 4)
    }

    /// In: below 2p. Out: `self − other + 2p`, below 4p.
    #[inline(always)]
    fn difference(&self, other: &Self) -> Self {
        debug_assert!(self.below(2) && other.below(2));
        let mut limbs = self.0;
        unroll!(i in [0, 1, 2, 3, 4] {
            limbs[i] = limbs[i].add(V::splat(2 * Self::P[i])).sub(other.0[i]);
        });
        Self::checked(carry(limbs), 4)
    }

    /// In: below 4p. Out: below 2p.
    #[inline(always)]
    fn reduce(&self) -> Self {
        Self::shrink::<1>(self.0)
    }

    /// In and out: below 2p. In between: below 3.5p.
    #[inline(always)]
    fn three_halves(&self) -> Self {
        debug_assert!(self.below(2));
        Self::shrink::<1>(vector::three_halves(self.0, &Self::P, WIDTH))
    }

    /// In and out: below 2p.
    #[inline(always)]
    fn negate(&self, lanes: Mask) -> Self {
        let mut limbs = self.0;
        unroll!(i in [0, 1, 2, 3, 4] {
            limbs[i] = limbs[i].replace(lanes, V::splat(2 * Self::P[i]).sub(limbs[i]));
        });
        Self::checked(carry(limbs), 2)
    }

    #[inline(always)]
    fn replace(&self, lanes: Mask, other: &Self) -> Self {
        Self::checked(vector::replace(self.0, lanes, &other.0), 2)
    }

    #[inline(always)]
    fn exchange(&self, distance: usize) -> Self {
        Self::checked(vector::exchange(self.0, distance), 2)
    }

    /// Factors: below 4p. Subtrahends and result: below 2p.
    #[inline(always)]
    fn mul_sub<const N: usize>(&self, other: &Self, subtrahends: [&Self; N]) -> Self {
        debug_assert!(self.below(4) && other.below(4));
        multiplication(
            #[inline(always)]
            || {
                let (a, b) = (&self.0, &other.0);
                let mut columns = [V::splat(0); 10];
                unroll!(i in [0, 1, 2, 3, 4] {
                    unroll!(j in [0, 1, 2, 3, 4] { add_product(&mut columns, i + j, a[i], b[j]); });
                    Self::clear_column(&mut columns, i);
                });
                Self::finish(columns, subtrahends)
            },
        )
    }

    /// Factor: below 4p. Subtrahends and result: below 2p.
    #[inline(always)]
    fn square_sub<const N: usize>(&self, subtrahends: [&Self; N]) -> Self {
        debug_assert!(self.below(4));
        multiplication(
            #[inline(always)]
            || {
                let a = &self.0;
                let mut columns = [V::splat(0); 10];
                unroll!(i in [0, 1, 2, 3] {
                    unroll!(j in [1, 2, 3, 4] {
                        if i < j {
                            add_product(&mut columns, i + j, a[i], a[j]);
                        }
                    });
                });
                unroll!(i in [1, 2, 3, 4, 5, 6, 7, 8] { columns[i] = columns[i].add(columns[i]); });
                unroll!(i in [0, 1, 2, 3, 4] { add_product(&mut columns, 2 * i, a[i], a[i]); });
                unroll!(i in [0, 1, 2, 3, 4] { Self::clear_column(&mut columns, i); });
                Self::finish(columns, subtrahends)
            },
        )
    }
}

impl<V: Ifma, M: Modulus> Element<V, M> {
    const P: [u64; 5] = words::limbs(&M::VALUE, WIDTH);
    const P_PLUS_ONE: [u64; 5] = words::limbs(&words::add(&M::VALUE, &words::ONE).0, WIDTH);
    const NEGATED_INVERSE: u64 = words::negated_inverse(M::VALUE[0]) & LOW_BITS;

    /// One Montgomery step: adds the multiple of p that clears column `i`, and carries.
    ///
    /// Over a whole multiplication a column gathers at most 20 halves of products and one carry,
    /// so it stays below 2^57.
    #[inline(always)]
    fn clear_column(columns: &mut [V; 10], i: usize) {
        if Self::NEGATED_INVERSE == 1 {
            // p ends in 52 ones, as P-256's does. The multiplier m is the column itself, and
            // m·p = m·(p + 1) − m: dropping the column's low bits takes care of −m.
            let multiplier = columns[i];
            columns[i + 1] = columns[i + 1].add(multiplier.shr(WIDTH));
            unroll!(j in [1, 2, 3, 4] {
                if Self::P_PLUS_ONE[j] != 0 {
                    add_product(columns, i + j, multiplier, V::splat(Self::P_PLUS_ONE[j]));
                }
            });
        } else {
            let multiplier = V::splat(0).add_low(columns[i], V::splat(Self::NEGATED_INVERSE));
            // Clearing the low bits rounds the column up, which gives the carry without a product.
            let carry = columns[i].add(V::splat(LOW_BITS)).shr(WIDTH);
            columns[i + 1] = columns[i + 1]
                .add(carry)
                .add_high(multiplier, V::splat(Self::P[0]));
            unroll!(j in [1, 2, 3, 4] {
                add_product(columns, i + j, multiplier, V::splat(Self::P[j]));
            });
        }
    }

    /// The upper columns, whose value is below 2p, less the subtrahends. Out: below 2p.
    #[inline(always)]
    fn finish<const N: usize>(columns: [V; 10], subtrahends: [&Self; N]) -> Self {
        const { assert!(N <= 2) };
        let [.., a, b, c, d, e] = columns;
        let mut limbs = [a, b, c, d, e];
        if N == 0 {
            return Self::checked(carry(limbs), 2);
        }
        for subtrahend in subtrahends {
            debug_assert!(subtrahend.below(2));
            unroll!(i in [0, 1, 2, 3, 4] { limbs[i] = limbs[i].sub(subtrahend.0[i]); });
        }
        Self::shrink::<5>(limbs)
    }

    /// Adds the multiple of p that brings a value into [0, 2p).
    ///
    /// In: signed limbs below 2^57, with a value v in [(1 − `OFFSET`)·p, (8 − `OFFSET`)·p).
    /// The quotient of v + `OFFSET`·p by p is estimated from the top limb. Every rounding is
    /// downwards and the reciprocal loses less than a half, so the result is below 1.51p.
    #[inline(always)]
    fn shrink<const OFFSET: i64>(mut limbs: [V; 5]) -> Self {
        debug_assert!(Self::within(
            &limbs,
            -(1 << 57)..1 << 57,
            1 - OFFSET..8 - OFFSET
        ));
        // The lower limbs are worth at most 2^5 units of the top one.
        let top = limbs[4].add(V::splat(OFFSET as u64 * Self::P[4] - 64));
        let reciprocal = V::splat(const { (1 << WIDTH) / (Self::P[4] + 1) });
        let quotient = V::splat(0).add_high(top, reciprocal);
        let multiples = const { &Self::descending_multiples(OFFSET) };
        unroll!(i in [0, 1, 2, 3, 4] { limbs[i] = limbs[i].add(quotient.look_up(&multiples[i])); });
        Self::checked(carry(limbs), 2)
    }

    /// Signed limb `i` of (`first` − q)·p, at `[i][q]`.
    const fn descending_multiples(first: i64) -> [[u64; 8]; 5] {
        let (mut table, mut cell) = ([[0; 8]; 5], 0);
        while cell < 40 {
            let (i, q) = (cell / 8, cell % 8);
            table[i][q] = ((first - q as i64) * Self::P[i] as i64) as u64;
            cell += 1;
        }
        table
    }

    /// In: below 2p. Out: below p.
    #[inline(always)]
    fn canonical(&self) -> [V; 4] {
        debug_assert!(self.below(2));
        let mut less = self.0;
        unroll!(i in [0, 1, 2, 3, 4] { less[i] = less[i].sub(V::splat(Self::P[i])); });
        let less = carry(less);
        let least = Self::checked(vector::replace(less, less[4].negative(), &self.0), 1);
        vector::join(least.0, WIDTH)
    }

    #[inline(always)]
    fn checked(limbs: [V; 5], multiple: i64) -> Self {
        let element = Self(limbs, PhantomData);
        debug_assert!(element.below(multiple));
        element
    }

    /// Whether the limbs are carried and the value lies in [0, `multiple`·p).
    fn below(&self, multiple: i64) -> bool {
        Self::within(&self.0, 0..1 << WIDTH, 0..multiple)
    }

    fn within(limbs: &[V; 5], limb_range: Range<i64>, multiples: Range<i64>) -> bool {
        vector::within(limbs, limb_range, &Self::P, multiples, WIDTH)
    }
}

#[inline(always)]
fn add_product<V: Ifma>(columns: &mut [V; 10], column: usize, a: V, b: V) {
    columns[column] = columns[column].add_low(a, b);
    columns[column + 1] = columns[column + 1].add_high(a, b);
}

/// Limbs in: signed, below 2^62. Limbs out: in [0, 2^52), but the top one has the value's sign.
#[inline(always)]
fn carry<V: Ifma>(mut limbs: [V; 5]) -> [V; 5] {
    unroll!(i in [0, 1, 2, 3] {
        limbs[i + 1] = limbs[i + 1].add(limbs[i].shr_signed(WIDTH));
        limbs[i] = limbs[i].and(V::splat(LOW_BITS));
    });
    limbs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::*;
    use crate::lanes::model::Model;
    use crate::lanes::tests::{check_extremes, extreme_limbs, value_of};
    use crate::lanes::vector::Vector;

    #[test]
    fn limbs_at_their_bounds_do_not_overflow() {
        fn check<M: Modulus>() {
            let element = |limbs: [i64; 5]| {
                let vectors = limbs.map(|limb| Model::splat(limb as u64));
                (
                    Element::<Model, M>::checked(vectors, 2),
                    value_of(&limbs, WIDTH, &M::VALUE),
                )
            };
            check_extremes(&Vec::from_iter(
                extreme_limbs(&M::VALUE, WIDTH, 0..2)
                    .into_iter()
                    .map(element),
            ));
        }
        check::<P256Prime>();
        check::<P256Order>();
        check::<BrainpoolPrime>();
        check::<BrainpoolOrder>();
        check::<Secp256k1Prime>();
        check::<Secp256k1Order>();
    }
}
