//! The portable field: one lane of four 64-bit limbs, R = 2^256.
//!
//! There is no spare bit to be lazy with, so every value, loose or not, lies in [0, p).

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use super::{Entry, Lanes, Limbs, Mask, Modulus, multiplication};
use crate::words::{self, Words};

pub struct Portable;

impl Lanes for Portable {
    type Limbs<M: Modulus> = Element<M>;
}

#[derive(Clone, Copy)]
pub struct Element<M>(Words, PhantomData<M>);

impl<M: Modulus> Limbs for Element<M> {
    type Modulus = M;

    const LANES: usize = 1;
    const RADIX_BITS: u32 = 256;

    #[inline(never)]
    fn enter<R>(code: impl FnOnce() -> R) -> R {
        code()
    }

    #[inline(always)]
    fn load(lane: impl Fn(usize) -> Words) -> Self {
        Self::checked(lane(0))
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> [Self; 2] {
        lane(0).map(Self::checked)
    }

    #[inline(always)]
    fn store(&self, mut lane: impl FnMut(usize, Words)) {
        lane(0, self.0);
    }

    #[inline(always)]
    fn scatter([x, y]: [&Self; 2], mut lane: impl FnMut(usize, Entry)) {
        lane(0, [x.0, y.0]);
    }

    #[inline(always)]
    fn sum(&self, other: &Self) -> Self {
        let (sum, carry) = words::add(&self.0, &other.0);
        Self::shrink(sum, carry)
    }

    #[inline(always)]
    fn difference(&self, other: &Self) -> Self {
        let (difference, borrow) = words::sub(&self.0, &other.0);
        Self::checked(words::add(&difference, &Self::p_if(borrow)).0)
    }

    #[inline(always)]
    fn reduce(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn three_halves(&self) -> Self {
        let ([a, b, c, d], carry) = words::add(&self.0, &Self::p_if(self.0[0] & 1 == 1));
        let half =
            [(a, b), (b, c), (c, d), (d, carry.into())].map(|(low, high)| low >> 1 | high << 63);
        self.sum(&Self::checked(half))
    }

    #[inline(always)]
    fn negate(&self, lanes: Mask) -> Self {
        let negated = Self(words::sub(&M::VALUE, &self.0).0, PhantomData);
        self.replace(lanes, &negated)
    }

    #[inline(always)]
    fn replace(&self, lanes: Mask, other: &Self) -> Self {
        Self::checked(select(lanes & 1 == 1, &other.0, &self.0))
    }

    fn exchange(&self, _: usize) -> Self {
        unreachable!("one lane has no neighbour")
    }

    #[inline(always)]
    fn mul_sub<const N: usize>(&self, other: &Self, subtrahends: [&Self; N]) -> Self {
        multiplication(
            #[inline(always)]
            || {
                let mut product = [0u64; 8];
                unroll!(i in [0, 1, 2, 3] {
                    let (row, top) = times_word(&other.0, self.0[i]);
                    let mut carry = false;
                    unroll!(j in [0, 1, 2, 3] {
                        (product[i + j], carry) = product[i + j].carrying_add(row[j], carry);
                    });
                    product[i + 4] = top + u64::from(carry);
                });
                Self::finish(product, subtrahends)
            },
        )
    }

    #[inline(always)]
    fn square_sub<const N: usize>(&self, subtrahends: [&Self; N]) -> Self {
        multiplication(
            #[inline(always)]
            || {
                let (a, mut product) = (&self.0, [0u64; 8]);
                unroll!(i in [0, 1, 2] {
                    let mut carry = 0;
                    unroll!(j in [1, 2, 3] {
                        if i < j {
                            (product[i + j], carry) = a[i].carrying_mul_add(a[j], product[i + j], carry);
                        }
                    });
                    product[i + 4] = carry;
                });
                unroll!(i in [7, 6, 5, 4, 3, 2, 1] { product[i] = product[i] << 1 | product[i - 1] >> 63; });
                let mut carry = false;
                unroll!(i in [0, 1, 2, 3] {
                    let (low, high) = a[i].carrying_mul(a[i], 0);
                    (product[2 * i], carry) = product[2 * i].carrying_add(low, carry);
                    (product[2 * i + 1], carry) = product[2 * i + 1].carrying_add(high, carry);
                });
                debug_assert!(!carry);
                Self::finish(product, subtrahends)
            },
        )
    }
}

impl<M: Modulus> Element<M> {
    const NEGATED_INVERSE: u64 = words::negated_inverse(M::VALUE[0]);
    const P_PLUS_ONE: Words = words::add(&M::VALUE, &words::ONE).0;

    /// Divides a product below p² by R, and takes the subtrahends off.
    #[inline(always)]
    fn finish<const N: usize>(product: [u64; 8], subtrahends: [&Self; N]) -> Self {
        // Four Montgomery steps on the low half leave at most p. The high half is below p.
        let mut low = [product[0], product[1], product[2], product[3]];
        unroll!(_step in [0, 1, 2, 3] {
            let shifted = [low[1], low[2], low[3], 0];
            let multiple = if Self::NEGATED_INVERSE == 1 {
                // p ends in 64 ones, as P-256's does, so m·p = m·(p + 1) − m with m the low word.
                let ([_, a, b, c], d) = times_word(&Self::P_PLUS_ONE, low[0]);
                [a, b, c, d]
            } else {
                let multiplier = low[0].wrapping_mul(Self::NEGATED_INVERSE);
                let ([_, a, b, c], d) = times_word(&M::VALUE, multiplier);
                // The low words cancel, with a carry unless both are zero.
                words::add(&[a, b, c, d], &[u64::from(low[0] != 0), 0, 0, 0]).0
            };
            let carry;
            (low, carry) = words::add(&shifted, &multiple);
            debug_assert!(!carry);
        });
        let (sum, carry) = words::add(&low, &[product[4], product[5], product[6], product[7]]);
        let mut result = Self::shrink(sum, carry);
        for subtrahend in subtrahends {
            result = result.difference(subtrahend);
        }
        result
    }

    /// In: `value + carry·2^256`, below 2p. Out: below p.
    #[inline(always)]
    fn shrink(value: Words, carry: bool) -> Self {
        let (less, borrow) = words::sub(&value, &M::VALUE);
        Self::checked(select(borrow & !carry, &value, &less))
    }

    #[inline(always)]
    fn p_if(condition: bool) -> Words {
        select(condition, &M::VALUE, &words::ZERO)
    }

    #[inline(always)]
    fn checked(value: Words) -> Self {
        debug_assert!(words::less(&value, &M::VALUE));
        Self(value, PhantomData)
    }
}

/// `a·word`: its low four words, and the fifth.
#[inline(always)]
fn times_word(a: &Words, word: u64) -> (Words, u64) {
    let [(l0, h0), (l1, h1), (l2, h2), (l3, h3)] = a.map(|limb| limb.carrying_mul(word, 0));
    let ([a, b, c, d], _) = words::add(&[l1, l2, l3, 0], &[h0, h1, h2, h3]);
    ([l0, a, b, c], d)
}

/// Chooses without a branch, which would be mispredicted half the time.
#[inline(always)]
fn select(condition: bool, yes: &Words, no: &Words) -> Words {
    [0, 1, 2, 3].map(|i| select_unpredictable(condition, yes[i], no[i]))
}
