//! Field elements, with the rules for loose values enforced by their types.
//!
//! The named arithmetic is for hot loops, inside [`Limbs::enter`]. The operators, conversions and
//! powers enter by themselves, at the cost of a call each.

use std::ops::{Add, Mul, Sub};

use ruint::aliases::U256;

use crate::lanes::{Entry, Limbs, MAX_LANES, Mask, Modulus};
use crate::words::{self, Words};

const REDUCED: u8 = 0;
const DIFFERENCE: u8 = 1;
const SUM: u8 = 2;

/// One element of a prime field in each lane, in Montgomery form: x is held as x·R.
#[derive(Clone, Copy)]
pub struct Fe<L, const KIND: u8 = REDUCED>(L);

impl<L: Limbs, const KIND: u8> Fe<L, KIND> {
    #[inline(always)]
    pub fn times<const OTHER: u8>(&self, other: &Fe<L, OTHER>) -> Fe<L> {
        self.times_less(other, [])
    }

    /// `self·other` less the subtrahends, for little more than the product costs.
    #[inline(always)]
    pub fn times_less<const OTHER: u8, const N: usize>(
        &self,
        other: &Fe<L, OTHER>,
        subtrahends: [&Fe<L>; N],
    ) -> Fe<L> {
        const {
            assert!(
                KIND != SUM || OTHER != SUM,
                "a product of sums can overflow"
            )
        };
        Fe(self.0.mul_sub(&other.0, subtrahends.map(|fe| &fe.0)))
    }

    /// `self·other − root²`.
    #[inline(always)]
    pub fn times_less_square<const OTHER: u8>(&self, other: &Fe<L, OTHER>, root: &Fe<L>) -> Fe<L> {
        const {
            assert!(
                KIND != SUM && OTHER != SUM,
                "a sum leaves no room for the square"
            )
        };
        Fe(self.0.mul_sub_square(&other.0, &root.0))
    }

    #[inline(always)]
    pub fn squared(&self) -> Fe<L> {
        self.squared_less([])
    }

    #[inline(always)]
    pub fn squared_less<const N: usize>(&self, subtrahends: [&Fe<L>; N]) -> Fe<L> {
        const { assert!(KIND != SUM, "the square of a sum can overflow") };
        Fe(self.0.square_sub(subtrahends.map(|fe| &fe.0)))
    }
}

impl<L: Limbs> Fe<L> {
    const P: Words = L::Modulus::VALUE;
    const R: Words = Self::montgomery(&words::ONE);
    const R2: Words = Self::montgomery(&Self::R);
    const R3: Words = Self::montgomery(&Self::R2);

    /// `value·R mod p`, for constants.
    pub const fn montgomery(value: &Words) -> Words {
        words::shift_mod(value, L::RADIX_BITS, &Self::P)
    }

    /// Assignment, for hot loops.
    #[inline(always)]
    pub fn set(&mut self, value: &Self) {
        self.0.set(&value.0);
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Fe<L, SUM> {
        Fe(self.0.sum(&other.0))
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Fe<L, DIFFERENCE> {
        Fe(self.0.difference(&other.0))
    }

    #[inline(always)]
    pub fn three_halves(&self) -> Self {
        Self(self.0.three_halves())
    }

    /// Negates the given lanes, which must not be zero.
    #[inline(always)]
    pub fn negate(&self, lanes: Mask) -> Self {
        Self(self.0.negate(lanes))
    }

    #[inline(always)]
    pub fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> [Self; 2] {
        let [x, y] = L::gather(lane);
        [Self(x), Self(y)]
    }

    #[inline(always)]
    pub fn scatter([x, y]: [&Self; 2], lane: impl FnMut(usize, Entry)) {
        L::scatter([&x.0, &y.0], lane);
    }

    /// Takes the given lanes from `other`.
    pub fn replace(&self, lanes: Mask, other: &Self) -> Self {
        Self(L::enter(
            #[inline(always)]
            || self.0.replace(lanes, &other.0),
        ))
    }

    /// Gives lane `i` the value of lane `i ^ distance`, for a power of two below the lane count.
    pub fn exchange(&self, distance: usize) -> Self {
        Self(L::enter(
            #[inline(always)]
            || self.0.exchange(distance),
        ))
    }

    /// Takes values below p as they are, that is, as Montgomery forms.
    pub fn load(lane: impl Fn(usize) -> Words) -> Self {
        Self(L::enter(
            #[inline(always)]
            || L::load(lane),
        ))
    }

    /// The Montgomery forms, below p. Entries past the last lane are zero.
    pub fn store(&self) -> [Words; MAX_LANES] {
        let mut lanes = [words::ZERO; MAX_LANES];
        L::enter(
            #[inline(always)]
            || self.0.store(|lane, value| lanes[lane] = value),
        );
        lanes
    }

    /// The same Montgomery form in every lane.
    pub fn splat(value: Words) -> Self {
        Self::load(|_| value)
    }

    pub fn one() -> Self {
        Self::splat(Self::R)
    }

    /// Converts integers below p.
    pub fn from_integers(lane: impl Fn(usize) -> Words) -> Self {
        Self::load(lane) * Self::splat(Self::R2)
    }

    pub fn to_integers(self) -> [Words; MAX_LANES] {
        (self * Self::splat(words::ONE)).store()
    }

    pub fn zero_lanes(&self) -> Mask {
        let values = self.store();
        mask::<L>(|lane| values[lane] == words::ZERO)
    }

    /// The inverse of every lane, from one inversion of their product. `None` if a lane is zero.
    pub fn inverse(&self) -> Option<Self> {
        // After each step a lane of `group` holds the product over twice as many neighbouring
        // lanes, and a lane of `others` that product without the lane's own factor.
        let (mut group, mut others) = (*self, Self::splat(Self::R3));
        for step in 0..L::LANES.ilog2() {
            let neighbours = group.exchange(1 << step);
            (group, others) = (group * neighbours, others * neighbours);
        }
        // Inverting x·R as an integer gives 1/(x·R). `others` carries the R³ that mends this.
        let inverse = U256::from_limbs(group.store()[0]).inv_mod(U256::from_limbs(Self::P))?;
        Some(others * Self::splat(inverse.into_limbs()))
    }

    /// Inverts every element with one inversion (Montgomery's trick). No lane may be zero.
    pub fn invert_all(values: &mut [Self]) {
        let (mut product, mut before) = (Self::one(), vec![Self::one(); values.len()]);
        for (value, before) in values.iter().zip(&mut before) {
            L::enter(
                #[inline(always)]
                || {
                    before.set(&product);
                    product.set(&product.times(value));
                },
            );
        }
        let mut inverse = product.inverse().expect("no lane is zero");
        for (value, before) in values.iter_mut().zip(&before).rev() {
            L::enter(
                #[inline(always)]
                || {
                    let own = inverse.times(before);
                    inverse.set(&inverse.times(value));
                    value.set(&own);
                },
            );
        }
    }
}

/// The lanes for which `test` holds.
#[inline(always)]
pub fn mask<L: Limbs>(test: impl Fn(usize) -> bool) -> Mask {
    (0..L::LANES).fold(0, |mask, lane| mask | Mask::from(test(lane)) << lane)
}

macro_rules! operators {
    ($($trait:ident::$method:ident($a:ident, $b:ident) = $result:expr;)*) => {$(
        impl<L: Limbs> $trait for Fe<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (&self.0, &other.0);
                Self(L::enter(#[inline(always)] || $result))
            }
        }
    )*};
}

operators! {
    Add::add(a, b) = a.sum(b).reduce();
    Sub::sub(a, b) = a.difference(b).reduce();
    Mul::mul(a, b) = a.mul_sub(b, []);
}
