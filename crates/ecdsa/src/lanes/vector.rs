//! The handful of lane instructions that the vector fields are written over.

use super::{Entry, Mask};
use crate::words::Words;

/// Lanes of 64 bits. Sums and differences wrap.
pub trait Vector: Copy + Send + Sync + 'static {
    const LANES: usize;

    /// See [`Limbs::enter`](super::Limbs::enter).
    fn enter<R>(code: impl FnOnce() -> R) -> R;

    fn splat(value: u64) -> Self;
    fn from_fn(lane: impl Fn(usize) -> u64) -> Self;
    fn lane(&self, index: usize) -> u64;
    /// Transposes one entry per lane into one vector per word.
    fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> [[Self; 4]; 2];
    /// The inverse of [`gather`](Self::gather).
    fn scatter(words: [[Self; 4]; 2], lane: impl FnMut(usize, Entry));

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    /// Shifts zeros in.
    fn shr(self, bits: u32) -> Self;
    /// The lanes whose top bit is set.
    fn negative(self) -> Mask;
    /// Takes the given lanes from `other`.
    fn replace(self, lanes: Mask, other: Self) -> Self;
    /// See [`Limbs::exchange`](super::Limbs::exchange).
    fn exchange(self, distance: usize) -> Self;
}

/// What the 52-bit field needs besides.
pub trait Ifma: Vector {
    /// Adds the low 52 bits of the product of the low 52 bits of `a` and `b`.
    fn add_low(self, a: Self, b: Self) -> Self;
    /// Adds the high 52 bits of that product.
    fn add_high(self, a: Self, b: Self) -> Self;
    /// Shifts the sign in.
    fn shr_signed(self, bits: u32) -> Self;
    /// Replaces each lane, which must be below 8, by that element of `table`.
    fn look_up(self, table: &[u64; 8]) -> Self;
}

/// One vector per word, from one value per lane.
#[inline(always)]
pub fn load<V: Vector>(lane: impl Fn(usize) -> Words) -> [V; 4] {
    let mut words = [V::splat(0); 4];
    unroll!(i in [0, 1, 2, 3] { words[i] = V::from_fn(|index| lane(index)[i]); });
    words
}

/// The inverse of [`load`].
#[inline(always)]
pub fn store<V: Vector>(words: [V; 4], mut lane: impl FnMut(usize, Words)) {
    for index in 0..V::LANES {
        lane(index, [0, 1, 2, 3].map(|i| words[i].lane(index)));
    }
}

/// Cuts 256-bit values into at most nine limbs of `width` bits.
#[inline(always)]
pub fn split<V: Vector, const N: usize>(words: [V; 4], width: u32) -> [V; N] {
    let mut limbs = [V::splat(0); N];
    unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8] {
        if i < N {
            let (word, shift) = (i * width as usize / 64, i as u32 * width % 64);
            let mut limb = words[word].shr(shift);
            if shift + width > 64 && word < 3 {
                limb = limb.or(words[word + 1].shl(64 - shift));
            }
            limbs[i] = limb.and(V::splat((1 << width) - 1));
        }
    });
    limbs
}

/// The inverse of [`split`]. Limbs in: below 2^`width`, with a value below 2^256.
#[inline(always)]
pub fn join<V: Vector, const N: usize>(limbs: [V; N], width: u32) -> [V; 4] {
    let mut words = [V::splat(0); 4];
    unroll!(i in [0, 1, 2, 3, 4, 5, 6, 7, 8] {
        if i < N {
            let (word, shift) = (i * width as usize / 64, i as u32 * width % 64);
            words[word] = words[word].or(limbs[i].shl(shift));
            if shift + width > 64 && word < 3 {
                words[word + 1] = words[word + 1].or(limbs[i].shr(64 - shift));
            }
        }
    });
    words
}

/// Takes the given lanes of every limb from `other`.
#[inline(always)]
pub fn replace<V: Vector, const N: usize>(
    mut limbs: [V; N],
    lanes: Mask,
    other: &[V; N],
) -> [V; N] {
    for i in 0..N {
        limbs[i] = limbs[i].replace(lanes, other[i]);
    }
    limbs
}

/// Exchanges the lanes of every limb.
#[inline(always)]
pub fn exchange<V: Vector, const N: usize>(mut limbs: [V; N], distance: usize) -> [V; N] {
    for limb in &mut limbs {
        *limb = limb.exchange(distance);
    }
    limbs
}

/// `(3·limbs + modulus)/2` where that is whole, and `3·limbs/2` elsewhere, without carrying.
///
/// Limbs in: not negative, and below 2^60. Limbs out: not negative, and at most 2^`width` above
/// three halves of what they were.
#[inline(always)]
pub fn three_halves<V: Vector, const N: usize>(
    mut limbs: [V; N],
    modulus: &[u64; N],
    width: u32,
) -> [V; N] {
    let one = V::splat(1);
    let odd = V::splat(0).sub(limbs[0].and(one));
    for i in 0..N {
        let triple = limbs[i].add(limbs[i]).add(limbs[i]);
        limbs[i] = triple.add(V::splat(modulus[i]).and(odd));
    }
    for i in 0..N {
        limbs[i] = limbs[i].shr(1);
        if i + 1 < N {
            limbs[i] = limbs[i].add(limbs[i + 1].and(one).shl(width - 1));
        }
    }
    limbs
}

/// For assertions: whether, in every lane, the signed limbs lie in `limb_range` (the top one
/// apart) and their value lies in `multiples.start·p .. multiples.end·p`.
#[inline(never)]
pub fn within<V: Vector, const N: usize>(
    limbs: &[V; N],
    limb_range: std::ops::Range<i64>,
    modulus: &[u64; N],
    multiples: std::ops::Range<i64>,
    width: u32,
) -> bool {
    (0..V::LANES).all(|lane| {
        let limb = |i: usize| limbs[i].lane(lane) as i64;
        let below = |multiple: i64| {
            let excess = |i: usize| limb(i) - multiple * modulus[i] as i64;
            (0..N).fold(0, |carry, i| excess(i) + (carry >> width)) < 0
        };
        (0..N - 1).all(|i| limb_range.contains(&limb(i)))
            && !below(multiples.start)
            && below(multiples.end)
    })
}

/// Two vectors as one of twice the width.
///
/// One multiplication is a long chain of dependent instructions. Two side by side keep the
/// multipliers busy.
#[derive(Clone, Copy)]
pub struct Twice<V>(V, V);

macro_rules! both {
    ($(fn $name:ident($($vector:ident),*; $($scalar:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        fn $name(self, $($vector: Self,)* $($scalar: $type),*) -> Self {
            Self(self.0.$name($($vector.0,)* $($scalar),*), self.1.$name($($vector.1,)* $($scalar),*))
        }
    )*};
}

impl<V: Vector> Vector for Twice<V> {
    const LANES: usize = 2 * V::LANES;

    #[inline(always)]
    fn enter<R>(code: impl FnOnce() -> R) -> R {
        V::enter(code)
    }

    #[inline(always)]
    fn splat(value: u64) -> Self {
        Self(V::splat(value), V::splat(value))
    }

    #[inline(always)]
    fn from_fn(lane: impl Fn(usize) -> u64) -> Self {
        Self(V::from_fn(&lane), V::from_fn(|i| lane(V::LANES + i)))
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        let half = if index < V::LANES { &self.0 } else { &self.1 };
        half.lane(index % V::LANES)
    }

    #[inline(always)]
    fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> [[Self; 4]; 2] {
        let (low, high) = (V::gather(&lane), V::gather(|i| lane(V::LANES + i)));
        let mut words = [[Self::splat(0); 4]; 2];
        for i in 0..8 {
            words[i / 4][i % 4] = Self(low[i / 4][i % 4], high[i / 4][i % 4]);
        }
        words
    }

    #[inline(always)]
    fn scatter(words: [[Self; 4]; 2], mut lane: impl FnMut(usize, Entry)) {
        let [mut low, mut high] = [[[V::splat(0); 4]; 2]; 2];
        for i in 0..8 {
            Self(low[i / 4][i % 4], high[i / 4][i % 4]) = words[i / 4][i % 4];
        }
        V::scatter(low, &mut lane);
        V::scatter(high, |i, entry| lane(V::LANES + i, entry));
    }

    both! {
        fn add(other;);
        fn sub(other;);
        fn and(other;);
        fn or(other;);
        fn shl(; bits: u32);
        fn shr(; bits: u32);
    }

    #[inline(always)]
    fn negative(self) -> Mask {
        self.0.negative() | self.1.negative() << V::LANES
    }

    #[inline(always)]
    fn replace(self, lanes: Mask, other: Self) -> Self {
        let high = self.1.replace(lanes >> V::LANES, other.1);
        Self(self.0.replace(lanes, other.0), high)
    }

    #[inline(always)]
    fn exchange(self, distance: usize) -> Self {
        if distance == V::LANES {
            Self(self.1, self.0)
        } else {
            Self(self.0.exchange(distance), self.1.exchange(distance))
        }
    }
}

impl<V: Ifma> Ifma for Twice<V> {
    both! {
        fn add_low(a, b;);
        fn add_high(a, b;);
        fn shr_signed(; bits: u32);
        fn look_up(; table: &[u64; 8]);
    }
}
