//! Plain 256-bit integers, and the constants derived from them at compile time.

/// A 256-bit integer, least significant word first.
pub type Words = [u64; 4];

pub const ZERO: Words = [0; 4];
pub const ONE: Words = [1, 0, 0, 0];

/// Reads 64 lower-case hex digits.
pub const fn from_hex(hex: &str) -> Words {
    let digits = hex.as_bytes();
    assert!(digits.len() == 64);
    let mut words = ZERO;
    let mut i = 0;
    while i < 64 {
        let Some(digit) = (digits[i] as char).to_digit(16) else {
            panic!("not a hex digit");
        };
        words[3 - i / 16] = words[3 - i / 16] << 4 | digit as u64;
        i += 1;
    }
    words
}

#[inline]
pub fn from_be_bytes(bytes: &[u8; 32]) -> Words {
    let (chunks, _) = bytes.as_chunks();
    [3, 2, 1, 0].map(|i| u64::from_be_bytes(chunks[i]))
}

#[inline]
pub fn to_be_bytes(words: &Words) -> [u8; 32] {
    bytemuck::cast([3, 2, 1, 0].map(|i| words[i].to_be_bytes()))
}

/// `a + b` modulo 2^256, and whether it wrapped.
#[inline(always)]
pub const fn add(a: &Words, b: &Words) -> (Words, bool) {
    let (mut sum, mut carry, mut i) = (ZERO, false, 0);
    while i < 4 {
        let (word, first) = a[i].overflowing_add(b[i]);
        let (word, second) = word.overflowing_add(carry as u64);
        (sum[i], carry) = (word, first | second);
        i += 1;
    }
    (sum, carry)
}

/// `a − b` modulo 2^256, and whether it wrapped.
#[inline(always)]
pub const fn sub(a: &Words, b: &Words) -> (Words, bool) {
    let (mut difference, mut borrow, mut i) = (ZERO, false, 0);
    while i < 4 {
        let (word, first) = a[i].overflowing_sub(b[i]);
        let (word, second) = word.overflowing_sub(borrow as u64);
        (difference[i], borrow) = (word, first | second);
        i += 1;
    }
    (difference, borrow)
}

#[inline(always)]
pub const fn less(a: &Words, b: &Words) -> bool {
    sub(a, b).1
}

/// `a mod modulus`, for a modulus above 2^255.
#[inline]
pub const fn reduce(a: &Words, modulus: &Words) -> Words {
    match sub(a, modulus) {
        (_, true) => *a,
        (difference, false) => difference,
    }
}

/// The `count` bits from bit `start` on, where `count < 64`. Bits past the end are zero.
#[inline]
pub const fn bits(a: &Words, start: u32, count: u32) -> u64 {
    let word = start as usize / 64;
    let low = if word < 4 { a[word] } else { 0 };
    let high = if word < 3 { a[word + 1] } else { 0 };
    (((high as u128) << 64 | low as u128) >> (start % 64)) as u64 & ((1 << count) - 1)
}

/// Cuts `a` into `N` limbs of `width` bits.
#[cfg(target_arch = "x86_64")]
pub const fn limbs<const N: usize>(a: &Words, width: u32) -> [u64; N] {
    let (mut limbs, mut i) = ([0; N], 0);
    while i < N {
        limbs[i] = bits(a, i as u32 * width, width);
        i += 1;
    }
    limbs
}

/// `−1/odd` modulo 2^64, by Newton's iteration, which doubles the correct bits at each step.
pub const fn negated_inverse(odd: u64) -> u64 {
    let (mut inverse, mut step) = (1u64, 0);
    while step < 6 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
        step += 1;
    }
    inverse.wrapping_neg()
}

/// `a + b mod modulus`, for operands below the modulus.
#[inline]
pub const fn add_mod(a: &Words, b: &Words, modulus: &Words) -> Words {
    match add(a, b) {
        (sum, true) => sub(&sum, modulus).0,
        (sum, false) => reduce(&sum, modulus),
    }
}

/// `a·2^shift mod modulus`, for `a` below the modulus. Slow: meant for constants.
pub const fn shift_mod(a: &Words, shift: u32, modulus: &Words) -> Words {
    let (mut value, mut i) = (*a, 0);
    while i < shift {
        value = add_mod(&value, &value, modulus);
        i += 1;
    }
    value
}

/// `a·b mod modulus`, for `a` below the modulus. Slow: meant for constants.
pub const fn mul_mod(a: &Words, b: &Words, modulus: &Words) -> Words {
    let (mut product, mut bit) = (ZERO, 256);
    while bit > 0 {
        bit -= 1;
        product = add_mod(&product, &product, modulus);
        if bits(b, bit, 1) == 1 {
            product = add_mod(&product, a, modulus);
        }
    }
    product
}
