//! Square roots modulo p ≡ 3 (mod 4), as the power (p + 1)/4.

use crate::field::Fe;
use crate::lanes::{Limbs, Modulus};
use crate::words::{self, Words};

/// The lowest bit of p + 1 that belongs to the exponent.
const LOWEST: u32 = 2;

impl<L: Limbs> Fe<L> {
    const P_PLUS_ONE: Words = words::add(&L::Modulus::VALUE, &words::ONE).0;

    /// A square root in each lane that has one.
    pub fn root(&self) -> Self {
        const { assert!(Self::P_PLUS_ONE[0].is_multiple_of(4)) };
        if const { Self::P_PLUS_ONE[3].leading_ones() >= 32 } {
            self.root_by_runs()
        } else {
            self.root_by_digits()
        }
    }

    /// For a prime made of a few runs of ones: 7 products on P-256, and 17 on secp256k1.
    fn root_by_runs(&self) -> Self {
        let is_one = |bit: &u32| words::bits(&Self::P_PLUS_ONE, *bit, 1) == 1;
        let ones_below = |top: u32| (LOWEST..top).rev().take_while(is_one).count() as u32;
        // The exponent of `runs[i]` is 2^i ones. The longest starts the root.
        let longest = ones_below(256).ilog2();
        let mut runs = Vec::with_capacity(longest as usize + 1);
        let mut result = *self;
        for i in 0..longest {
            runs.push(result);
            result.append(1 << i, runs.last());
        }
        runs.push(result);
        let mut done = 256 - (1 << longest);
        while let Some(next) = (LOWEST..done).rev().find(is_one) {
            let run = ones_below(next + 1).ilog2().min(longest);
            let end = next + 1 - (1 << run);
            result.append(done - end, Some(&runs[run as usize]));
            done = end;
        }
        result.append(done - LOWEST, None);
        result
    }

    /// Four bits at a time. The top digit is not zero.
    fn root_by_digits(&self) -> Self {
        let mut powers = [*self; 16];
        for i in 2..16 {
            powers[i] = powers[i - 1] * *self;
        }
        let digit = |i: u32| words::bits(&Self::P_PLUS_ONE, LOWEST + 4 * i, 4) as usize;
        let mut result = powers[digit(63)];
        for digit in (0..63).rev().map(digit) {
            result.append(4, (digit != 0).then(|| &powers[digit]));
        }
        result
    }

    /// Appends this many bits to a power's exponent: those of `power`'s, or zeros.
    fn append(&mut self, bits: u32, power: Option<&Self>) {
        L::enter(
            #[inline(always)]
            || {
                for _ in 0..bits {
                    self.set(&self.squared());
                }
                if let Some(power) = power {
                    self.set(&self.times(power));
                }
            },
        );
    }
}
