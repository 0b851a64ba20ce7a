//! Affine points. An addition needs an inversion, but thousands can share one, and then each
//! costs five products and a square.

use crate::field::Fe;
use crate::lanes::{Entry, Limbs, Mask, Modulus};

/// Never the point at infinity.
#[derive(Clone, Copy)]
pub struct Affine<L> {
    pub x: Fe<L>,
    pub y: Fe<L>,
}

impl<L: Limbs> Affine<L> {
    #[inline(always)]
    pub fn gather<'a>(lane: impl Fn(usize) -> &'a Entry) -> Self {
        let [x, y] = Fe::gather(lane);
        Self { x, y }
    }

    pub fn scatter(&self, lane: impl FnMut(usize, Entry)) {
        L::enter(
            #[inline(always)]
            || Fe::scatter([&self.x, &self.y], lane),
        );
    }

    /// Negates the given lanes. On a curve of odd order no y is zero.
    #[inline(always)]
    pub fn negate(mut self, lanes: Mask) -> Self {
        self.y = self.y.negate(lanes);
        self
    }

    /// Doubles every point, with one inversion.
    pub fn double_all(points: &mut [Self]) {
        let mut inverses: Vec<_> = points.iter().map(|point| point.y).collect();
        Fe::invert_all(&mut inverses);
        let one = Fe::one();
        L::enter(
            #[inline(always)]
            || {
                for (point, inverse) in points.iter_mut().zip(&inverses) {
                    let third = if L::Modulus::A_IS_ZERO {
                        point.x.squared()
                    } else {
                        point.x.squared_less([&one])
                    };
                    let slope = third.three_halves().times(inverse);
                    point.cross(&slope, &{ point.x });
                }
            },
        );
    }

    /// Becomes the sum of itself and the point at `other_x` on the line through it of this slope.
    #[inline(always)]
    fn cross(&mut self, slope: &Fe<L>, other_x: &Fe<L>) {
        let x = slope.squared_less([&self.x, other_x]);
        self.y.set(&slope.times_less(&self.x.minus(&x), [&self.y]));
        self.x.set(&x);
    }
}

/// Adds many pairs of points with one inversion.
pub struct Adder<L> {
    /// For each addend: its x, and the rise to it times every run before its own.
    pending: Vec<(Fe<L>, Fe<L>)>,
}

impl<L: Limbs> Adder<L> {
    /// An adder for up to `capacity` vectors at a time.
    pub fn new(capacity: usize) -> Self {
        Self {
            pending: vec![(Fe::one(), Fe::one()); capacity],
        }
    }

    /// Adds `addend(i)` to each `sums[i]`.
    ///
    /// Equal or opposite operands have no slope. They are reported as `exceptional(i, lanes)`
    /// and leave a meaningless sum in those lanes alone. `meanwhile` is called with each number
    /// below twice the length, at an even pace, so that the caller can prefetch.
    #[inline(always)]
    pub fn add_all(
        &mut self,
        sums: &mut [Affine<L>],
        addend: impl Fn(usize) -> Affine<L>,
        meanwhile: impl Fn(usize),
        mut exceptional: impl FnMut(usize, Mask),
    ) {
        let pending = &mut self.pending[..sums.len()];
        let inverse = loop {
            let product = L::enter(
                #[inline(always)]
                || {
                    let mut product = Fe::one();
                    for (i, (sum, (x, rise))) in sums.iter().zip(&mut *pending).enumerate() {
                        meanwhile(i);
                        let addend = addend(i);
                        x.set(&addend.x);
                        rise.set(&addend.y.minus(&sum.y).times(&product));
                        product.set(&addend.x.minus(&sum.x).times(&product));
                    }
                    product
                },
            );
            match product.inverse() {
                Some(inverse) => break inverse,
                None => Self::move_apart(sums, pending, &mut exceptional),
            }
        };
        L::enter(
            #[inline(always)]
            || {
                let (mut inverse, count) = (inverse, sums.len());
                for (i, (sum, (x, rise))) in sums.iter_mut().zip(&*pending).rev().enumerate() {
                    meanwhile(count + i);
                    let slope = rise.times(&inverse);
                    inverse.set(&x.minus(&sum.x).times(&inverse));
                    sum.cross(&slope, x);
                }
            },
        );
    }

    /// Finds the runs of zero that spoiled the shared product, and makes them non-zero.
    #[cold]
    fn move_apart(
        sums: &mut [Affine<L>],
        pending: &[(Fe<L>, Fe<L>)],
        exceptional: &mut dyn FnMut(usize, Mask),
    ) {
        for (i, (sum, (x, _))) in sums.iter_mut().zip(pending).enumerate() {
            let lanes = (*x - sum.x).zero_lanes();
            if lanes != 0 {
                exceptional(i, lanes);
                sum.x = sum.x.replace(lanes, &(sum.x + Fe::one()));
            }
        }
    }
}
