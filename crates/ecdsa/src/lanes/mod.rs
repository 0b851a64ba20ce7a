//! Modular arithmetic with one value in each SIMD lane: the three back ends, and the only
//! `unsafe` code of the crate.
//!
//! [`Limbs`] is the contract. `radix52`, `radix29` and `radix64` each meet it and state their own
//! limb bounds. The types that execute AVX instructions are private to this module and leave it
//! only through [`Isa::visit`], which is what makes their safe methods sound.

#![allow(unsafe_code)]

/// Repeats a block for each listed index. The optimiser does not reliably unroll nested limb
/// loops, and unless it does, zero limbs of the modulus are multiplied like any others.
macro_rules! unroll {
    ($index:ident in [$($value:literal),*] $body:block) => {
        $({
            let $index: usize = $value;
            $body
        })*
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "x86_64", test))]
mod model;
#[cfg(target_arch = "x86_64")]
mod radix29;
#[cfg(target_arch = "x86_64")]
mod radix52;
mod radix64;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vector;

pub use radix64::Portable;

use crate::Backend;
use crate::words::Words;

/// The most lanes that any back end has.
pub const MAX_LANES: usize = 16;

/// A set of lanes, one bit each.
pub type Mask = u32;

/// Two values that fill one cache line: the coordinates of a point in a table.
pub type Entry = [Words; 2];

/// A prime between 2^255 and 2^256.
pub trait Modulus: Copy + Send + Sync + 'static {
    const VALUE: Words;
    /// For a prime of coordinates: whether its curve has A = 0, and not −3.
    const A_IS_ZERO: bool = false;
}

/// [`Self::LANES`] integers modulo a prime p.
///
/// A value is *reduced* if it comes from any method but [`sum`](Self::sum) and
/// [`difference`](Self::difference). Those two are cheap and leave it loose. Only the factors of
/// a product and the argument of [`reduce`](Self::reduce) may be loose, and at most one factor may
/// be a sum. [`Fe`](crate::field::Fe) turns these rules into types.
///
/// Nothing here is constant time. The methods are fast only inside [`enter`](Self::enter).
pub trait Limbs: Copy + Send + Sync + 'static {
    type Modulus: Modulus;

    const LANES: usize;
    /// Products are Montgomery's: they are divided by R = 2^`RADIX_BITS`.
    const RADIX_BITS: u32;

    /// Calls `code`, out of line, with the back end's instructions enabled. Whatever it calls
    /// must be inlined into it to benefit, so mark it `#[inline(always)]`.
    fn enter<R>(code: impl FnOnce() -> R) -> R;

    /// Takes a value below p for each lane.
    fn load(lane: impl Fn(usize) -> Words) -> Self;
    /// Takes a pair of values below p for each lane.
    fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> [Self; 2];
    /// Gives each lane's value, below p.
    fn store(&self, lane: impl FnMut(usize, Words));
    /// Gives each lane's pair of values, below p.
    fn scatter(pair: [&Self; 2], lane: impl FnMut(usize, Entry));

    /// `*self = *value`, for a back end whose values the compiler would hand to `memcpy`.
    #[inline(always)]
    fn set(&mut self, value: &Self) {
        *self = *value;
    }

    fn sum(&self, other: &Self) -> Self;
    fn difference(&self, other: &Self) -> Self;
    fn reduce(&self) -> Self;
    fn three_halves(&self) -> Self;
    /// Negates the given lanes, which must not be zero.
    fn negate(&self, lanes: Mask) -> Self;
    /// Takes the given lanes from `other`.
    fn replace(&self, lanes: Mask, other: &Self) -> Self;
    /// Gives lane `i` the value of lane `i ^ distance`, for a power of two below the lane count.
    fn exchange(&self, distance: usize) -> Self;

    /// `self·other/R`, less at most two subtrahends.
    fn mul_sub<const N: usize>(&self, other: &Self, subtrahends: [&Self; N]) -> Self;
    /// `self²/R`, less at most two subtrahends.
    fn square_sub<const N: usize>(&self, subtrahends: [&Self; N]) -> Self;

    /// `(self·other − root²)/R`, where neither factor is a sum and `root` is reduced.
    #[inline(always)]
    fn mul_sub_square(&self, other: &Self, root: &Self) -> Self {
        self.mul_sub(other, [&root.square_sub([])])
    }
}

/// Runs a multiplication: inline for speed, but out of line where its assertions and overflow
/// checks would make every copy slow to compile.
#[inline(always)]
fn multiplication<L: Limbs>(code: impl FnOnce() -> L) -> L {
    if cfg!(debug_assertions) {
        L::enter(code)
    } else {
        code()
    }
}

/// A back end: a representation for every modulus.
pub trait Lanes: 'static {
    type Limbs<M: Modulus>: Limbs<Modulus = M>;
}

/// Code that is generic over the back end.
pub trait Visitor {
    type Output;

    fn visit<L: Lanes>(self) -> Self::Output;
}

/// Proof that this processor can run a back end.
#[derive(Clone, Copy, Debug)]
pub struct Isa(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Ifma,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
    #[cfg(all(target_arch = "x86_64", test))]
    IfmaModel,
}

impl Isa {
    pub fn detect(backend: Backend) -> Option<Self> {
        match backend {
            #[cfg(target_arch = "x86_64")]
            Backend::Ifma => avx512::detected().then_some(Self(Kind::Ifma)),
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => avx2::detected().then_some(Self(Kind::Avx2)),
            #[cfg(not(target_arch = "x86_64"))]
            Backend::Ifma | Backend::Avx2 => None,
            Backend::Portable => Some(Self(Kind::Portable)),
        }
    }

    /// Every back end that runs here, and on x86-64 the IFMA arithmetic on a model of its instructions.
    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        let real = Backend::ALL.iter().copied().filter_map(Self::detect);
        real.chain([
            #[cfg(target_arch = "x86_64")]
            Self(Kind::IfmaModel),
        ])
    }

    pub fn visit<V: Visitor>(self, visitor: V) -> V::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Ifma => visitor.visit::<radix52::Radix52<vector::Twice<avx512::Zmm>>>(),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => visitor.visit::<radix29::Radix29>(),
            Kind::Portable => visitor.visit::<Portable>(),
            #[cfg(all(target_arch = "x86_64", test))]
            Kind::IfmaModel => visitor.visit::<radix52::Radix52<vector::Twice<model::Model>>>(),
        }
    }
}

/// Asks for a cache line to be brought into the second-level cache.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor reads, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
