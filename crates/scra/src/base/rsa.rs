//! Condensed RSA. An entry is H′(label)ᵈ mod n, and entries multiply.
//!
//! The table holds each entry modulo p and modulo q, in little-endian Montgomery form, which
//! halves the work of a product. All the arithmetic is AWS-LC's, and constant time.

use zeroize::Zeroizing;

use super::{Hash, Seed, Sizes, shake};
use crate::Error;
use crate::ffi::aws_lc::{Modulus, Number, Ring, RsaKey};
use crate::label::Label;

pub(crate) struct Public {
    /// Big-endian.
    encoded: Vec<u8>,
    n: Modulus,
}

pub(crate) struct Secret {
    key: RsaKey,
    bytes: usize,
    n: Modulus,
    p: Modulus,
    q: Modulus,
    /// q⁻¹ mod p.
    q_inverse: Number,
    /// q in Montgomery form modulo n.
    q_times_r: Number,
}

pub(crate) fn sizes(bits: usize) -> Sizes {
    Sizes {
        public_key: bits / 8,
        entry: bits / 8,
        aggregate: bits / 8,
    }
}

/// A PKCS #1 private key.
pub(crate) fn generate(bits: u16) -> Result<Zeroizing<Vec<u8>>, Error> {
    let key = RsaKey::generate(bits).and_then(|key| key.to_der());
    key.ok_or_else(|| Error::System("AWS-LC could not make an RSA key".into()))
}

impl Public {
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let n = Modulus::new(Number::from_be(bytes), bytes.len() * 8)?;
        let encoded = bytes.to_vec();
        Some(Self { encoded, n })
    }

    /// H′(label), in Montgomery form. The 16 extra bytes make the remainder all but uniform.
    pub fn hash(&self, label: &Label) -> Hash {
        let mut bytes = vec![0; self.encoded.len() + 16];
        shake(&[label]).extract(&mut bytes);
        let hash = self.n.ring().reduce_and_enter(Number::from_be(&bytes));
        bytes.truncate(self.encoded.len());
        hash.to_le(&mut bytes);
        bytes.into()
    }

    /// 0 < s < n, and sᵉ is the product of the hashes.
    pub fn accepts(&self, hashes: &[Hash], aggregate: &[u8]) -> bool {
        if aggregate >= &self.encoded[..] || aggregate.iter().all(|&byte| byte == 0) {
            return false;
        }
        let mut ring = self.n.ring();
        let plain = Number::from_be(aggregate);
        let mut power = ring.enter(Number::from_be(aggregate));
        (0..16).for_each(|_| ring.square(&mut power));
        // A plain factor takes the result out of Montgomery form.
        ring.multiply(&mut power, &plain);
        let product = product(&mut ring, hashes.iter().map(|hash| &hash[..]));
        power == ring.leave(product)
    }
}

impl Secret {
    pub fn decode(bits: usize, der: &[u8]) -> Option<Self> {
        let key = RsaKey::from_der(der)?;
        let [n, e, p, q, q_inverse] = key.numbers()?;
        if e != Number::from_be(&[1, 0, 1]) {
            return None;
        }
        let n = Modulus::new(n, bits)?;
        let q_times_r = n.ring().enter(q.clone());
        Some(Self {
            key,
            bytes: bits / 8,
            n,
            p: Modulus::new(p, bits / 2)?,
            q: Modulus::new(q, bits / 2)?,
            q_inverse,
            q_times_r,
        })
    }
}

impl super::Secret for Secret {
    fn public_key(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.bytes];
        self.n.value().to_be(&mut bytes);
        bytes
    }

    fn sign(&self, hash: &[u8], _: &Seed, entry: &mut [u8]) -> Result<(), Error> {
        let mut plain = vec![0; self.bytes];
        self.n.ring().leave(Number::from_le(hash)).to_be(&mut plain);
        let root = self.key.root(&plain).ok_or(Error::Fault)?;
        let halves = entry.chunks_mut(self.bytes / 2);
        for (prime, half) in [&self.p, &self.q].into_iter().zip(halves) {
            prime.ring().reduce_and_enter(root.clone()).to_le(half);
        }
        Ok(())
    }

    fn combine(&self, entries: &[&[u8]], aggregate: &mut [u8]) -> bool {
        let (mut p, mut q, mut n) = (self.p.ring(), self.q.ring(), self.n.ring());
        let half = self.bytes / 2;
        let mut lift = product(&mut p, entries.iter().map(|entry| &entry[..half]));
        let low = product(&mut q, entries.iter().map(|entry| &entry[half..]));
        // Garner's formula: s = s_q + q·((s_p − s_q)·q⁻¹ mod p). Each product has one factor in
        // Montgomery form, and so comes out plain.
        let low = q.leave(low);
        let low_mod_p = p.reduce_and_enter(low.clone());
        p.subtract(&mut lift, &low_mod_p);
        p.multiply(&mut lift, &self.q_inverse);
        n.multiply(&mut lift, &self.q_times_r);
        n.add(&mut lift, &low);
        lift.to_be(aggregate);
        true
    }
}

/// The product of one or more little-endian factors, in Montgomery form as they are.
fn product<'a>(ring: &mut Ring<'_>, mut factors: impl Iterator<Item = &'a [u8]>) -> Number {
    let mut product = Number::from_le(factors.next().expect("a signature has a chunk"));
    let mut factor = Number::zero();
    for bytes in factors {
        factor.set_le(bytes);
        ring.multiply(&mut product, &factor);
    }
    product
}
