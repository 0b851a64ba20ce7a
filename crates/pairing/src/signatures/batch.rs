//! Verifying many signatures at once, with a verdict for each.
//!
//! Each signature's equation is a product of pairings that should be one. Raised to random powers
//! and multiplied together, they need one pairing for each key and one for Q, which share a Miller
//! loop and a final exponentiation. If the product is not one, the batch is halved.

use std::ops::Range;

use roadseal_localise::{Residue, locate};

use super::{PublicKey, Scheme, Signature, bls, boneh_boyen};
use crate::backend::{Term, Value, Weight};
use crate::error::fill_randomly;
use crate::groups::{G1, Gt, Prepared, Scalar};
use crate::{Curve, Error};

/// A message as it was received.
#[derive(Clone, Copy, Debug)]
pub struct Signed<'a> {
    /// The key of its sender.
    pub key: &'a PublicKey,
    /// What was signed.
    pub message: &'a [u8],
    /// Not yet decoded or checked.
    pub signature: &'a [u8],
}

/// The verdict that decoding and verifying each signature alone would give, in order.
///
/// A verdict differs with a chance of about 2⁻¹²⁸ for each product that is computed. Schemes and
/// curves may be mixed. The work is done on the calling thread.
pub fn verify_batch(batch: &[Signed<'_>]) -> Vec<Result<(), Error>> {
    let mut verdicts = vec![Ok(()); batch.len()];
    let mut members = Vec::with_capacity(batch.len());
    for (
        position,
        &Signed {
            key,
            message,
            signature,
        },
    ) in batch.iter().enumerate()
    {
        match Signature::from_bytes(key.suite, signature) {
            Ok(signature) => members.push(Member {
                position,
                key,
                message,
                signature,
            }),
            Err(error) => verdicts[position] = Err(error),
        }
    }
    // A sender's messages come together, so that they still merge when the batch is halved.
    members.sort_by_key(|member| (member.key.suite.curve, member.key.as_bytes()));
    for members in members.chunk_by(|a, b| a.key.suite.curve == b.key.suite.curve) {
        for fault in faults(members) {
            verdicts[members[fault].position] = Err(Error::Invalid);
        }
    }
    verdicts
}

struct Member<'a> {
    position: usize,
    key: &'a PublicKey,
    message: &'a [u8],
    signature: Signature,
}

/// The invalid ones among members that share a curve.
fn faults(members: &[Member<'_>]) -> Vec<usize> {
    let mut random = vec![[0; 16]; members.len()];
    if members.len() == 1 || fill_randomly(random.as_flattened_mut()).is_err() {
        let fails = |m: &Member<'_>| m.key.verify(m.message, &m.signature).is_err();
        return (0..members.len()).filter(|&i| fails(&members[i])).collect();
    }

    let rows = members.iter().zip(random).map(|(member, random)| {
        let Member {
            key,
            message,
            signature,
            ..
        } = member;
        let row = match key.suite.scheme {
            Scheme::Bls | Scheme::Bgls(_) => bls::row,
            Scheme::BonehBoyen | Scheme::Zss => boneh_boyen::row,
        };
        (
            *key,
            row(key, message, signature, &Coefficient::new(random)),
        )
    });
    let equation = Equation::new(members[0].key.suite.curve, rows.collect());
    locate(members.len(), |range| equation.residue(range))
}

/// A signature's random power z = a + bλ, where a and b have 64 bits.
///
/// Multiplying by λ is nearly free, so z takes half the doublings of a plain 128-bit number. It is
/// as hard to guess. If two pairs gave one z, their difference (c, d) would have c² − cd + d² as a
/// multiple of r, and that is positive and below 2¹³⁰.
pub(super) struct Coefficient([u64; 2]);

impl Coefficient {
    fn new(random: [u8; 16]) -> Self {
        let bits = u128::from_le_bytes(random).max(1);
        Self([bits as u64, (bits >> 64) as u64])
    }

    pub fn weight(&self) -> Weight {
        Weight::new(&self.0[..1], &self.0[1..])
    }

    pub fn scalar(&self, curve: Curve) -> Scalar {
        let [a, b] = self.0.map(|half| Scalar::new(curve, half));
        &a + &(&b * &Scalar::eigenvalue(curve))
    }
}

pub(super) fn full_weight(scalar: &Scalar) -> Weight {
    Weight::new(&*scalar.limbs(), &[])
}

/// One signature's equation, raised to its power z: a product of pairings that should be one.
pub(super) struct Row {
    /// The points of G1 that the terms name.
    pub points: Vec<G1>,
    /// What pairs with Q.
    pub with_generator: Term,
    /// What pairs with each of the key's points.
    pub with_key: Vec<Term>,
    /// The power of e(P, Q).
    pub constant: Scalar,
}

/// The rows of a batch, with their points moved to one table, in which P comes first.
struct Equation<'a> {
    curve: Curve,
    multiples: Value,
    rows: Vec<(&'a PublicKey, Row)>,
}

impl<'a> Equation<'a> {
    fn new(curve: Curve, mut rows: Vec<(&'a PublicKey, Row)>) -> Self {
        let mut points = vec![G1::generator(curve)];
        for (_, row) in &mut rows {
            for (position, _) in row.with_key.iter_mut().chain([&mut row.with_generator]) {
                *position += points.len();
            }
            points.append(&mut row.points);
        }
        let points: Vec<_> = points.iter().map(|point| &point.value).collect();
        let multiples = curve.backend().tabulate(&points);
        Self {
            curve,
            multiples,
            rows,
        }
    }

    /// The product of some rows.
    fn residue(&self, rows: Range<usize>) -> Gt {
        let (curve, rows) = (self.curve, &self.rows[rows]);
        let zero = Scalar::new(curve, 0);
        let constant = rows.iter().fold(zero, |sum, (_, row)| &sum + &row.constant);
        let of_p = (0, full_weight(&constant));
        let with_q = rows.iter().map(|(_, row)| &row.with_generator);
        let mut pairs = vec![(self.sum(with_q.chain([&of_p])), Prepared::generator(curve))];

        for sender in rows.chunk_by(|(a, _), (b, _)| a == b) {
            let (key, _) = sender[0];
            for (part, lines) in key.lines().iter().enumerate() {
                let terms = sender.iter().map(|(_, row)| &row.with_key[part]);
                pairs.push((self.sum(terms), lines));
            }
        }
        let pairs: Vec<_> = pairs.iter().map(|(p, lines)| (p, *lines)).collect();
        Gt::product(curve, &pairs)
    }

    fn sum<'t>(&self, terms: impl Iterator<Item = &'t Term>) -> G1 {
        let (curve, terms) = (self.curve, terms.collect::<Vec<_>>());
        let value = curve.backend().sum(&self.multiples, &terms);
        G1 { curve, value }
    }
}

impl Residue for Gt {
    fn is_identity(&self) -> bool {
        self.is_identity()
    }

    fn without(&self, part: &Self) -> Self {
        self / part
    }
}
