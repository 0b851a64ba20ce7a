//! Every field against plain integer arithmetic, with the limb assertions on.

use crypto_bigint::{NonZero, U256};
use sha2::{Digest, Sha256};

use super::{Isa, Lanes, Limbs, MAX_LANES, Modulus, Visitor};
use crate::curve::*;
use crate::field::Fe;
use crate::words::{self, Words};

trait Check: Copy {
    fn run<L: Limbs>();
}

fn on_every_field(check: impl Check) {
    struct EachModulus<C>(C);
    impl<C: Check> Visitor for EachModulus<C> {
        type Output = ();

        fn visit<L: Lanes>(self) {
            C::run::<L::Limbs<P256Prime>>();
            C::run::<L::Limbs<P256Order>>();
            C::run::<L::Limbs<BrainpoolPrime>>();
            C::run::<L::Limbs<BrainpoolOrder>>();
            C::run::<L::Limbs<Secp256k1Prime>>();
            C::run::<L::Limbs<Secp256k1Order>>();
        }
    }
    Isa::all().for_each(|isa| isa.visit(EachModulus(check)));
}

pub fn integer(value: &Words) -> U256 {
    U256::from_be_slice(&words::to_be_bytes(value))
}

/// Values below `p` that put limbs of each width at their extremes, and a few seeded ones.
fn corner_values(p: &Words) -> Vec<Words> {
    let below = |k: u64| words::sub(p, &[k, 0, 0, 0]).0;
    let mut values = vec![
        words::ZERO,
        words::ONE,
        [2, 0, 0, 0],
        below(1),
        below(2),
        [u64::MAX; 4],
    ];
    for bit in [29, 52, 64, 208, 232, 255] {
        let power = words::shift_mod(&words::ONE, bit, p);
        values.extend([
            power,
            words::sub(&power, &words::ONE).0,
            words::sub(p, &power).0,
        ]);
    }
    for width in [29, 52, 64] {
        let mut alternate = words::ZERO;
        (0..256)
            .filter(|bit| bit / width % 2 == 0)
            .for_each(|bit| alternate[bit / 64] |= 1 << (bit % 64));
        values.extend([alternate, alternate.map(|word| !word)]);
    }
    values.extend((0..6u8).map(|seed| words::from_be_bytes(&Sha256::digest([seed]).into())));
    values.iter().map(|value| words::reduce(value, p)).collect()
}

/// Runs an operation as the kernel does. Inlined anywhere else, it is also slow to compile.
macro_rules! entered {
    ($operation:expr) => {
        L::enter(
            #[inline(always)]
            || $operation,
        )
    };
}

/// The integer in each lane of a reduced value.
#[inline(never)]
fn stored<L: Limbs>(limbs: &L) -> [U256; MAX_LANES] {
    let mut lanes = [words::ZERO; MAX_LANES];
    entered!(limbs.store(|lane, value| lanes[lane] = value));
    lanes.each_ref().map(integer)
}

/// Lanes of field elements beside the integers that they should hold.
#[derive(Clone, Copy)]
struct Shadowed<L> {
    limbs: L,
    plain: [U256; MAX_LANES],
}

impl<L: Limbs> Shadowed<L> {
    fn modulus() -> NonZero<U256> {
        NonZero::new(integer(&L::Modulus::VALUE)).unwrap()
    }

    fn new(lane: impl Fn(usize) -> Words) -> Self {
        Self {
            limbs: entered!(L::load(&lane)),
            plain: std::array::from_fn(|i| integer(&lane(i % L::LANES))),
        }
    }

    /// Checks that `limbs` holds what `plain` says, and pairs them.
    fn expect(limbs: L, plain: impl Fn(usize) -> U256) -> Self {
        Self::expect_dyn(limbs, &plain)
    }

    #[inline(never)]
    fn expect_dyn(limbs: L, plain: &dyn Fn(usize) -> U256) -> Self {
        let plain = std::array::from_fn(|i| if i < L::LANES { plain(i) } else { U256::ZERO });
        assert_eq!(stored(&entered!(limbs.reduce())), plain);
        Self { limbs, plain }
    }

    fn sum(&self, other: &Self) -> Self {
        Self::expect(entered!(self.limbs.sum(&other.limbs)), |i| {
            self.plain[i].add_mod(&other.plain[i], &Self::modulus())
        })
    }

    fn difference(&self, other: &Self) -> Self {
        let plain = |i: usize| self.plain[i].sub_mod(&other.plain[i], &Self::modulus());
        Self::expect(entered!(self.limbs.difference(&other.limbs)), plain)
    }

    /// Checks that `limbs` is `a·b/R` less the subtrahends.
    fn product(limbs: L, a: &Self, b: &Self, subtrahends: &[&Self]) -> Self {
        let (p, r) = (
            Self::modulus(),
            integer(&const { Fe::<L>::montgomery(&words::ONE) }),
        );
        let plain = stored(&limbs);
        for (lane, value) in plain.iter().enumerate().take(L::LANES) {
            let whole = subtrahends
                .iter()
                .fold(*value, |sum, c| sum.add_mod(&c.plain[lane], &p));
            assert_eq!(
                whole.mul_mod_vartime(&r, &p),
                a.plain[lane].mul_mod_vartime(&b.plain[lane], &p)
            );
        }
        Self { limbs, plain }
    }

    /// Every operation on `a` and `b`. The results are reduced, but no longer canonical.
    fn all_operations(a: &Self, b: &Self) -> [Self; 6] {
        let (p, sum, down, up) = (Self::modulus(), a.sum(b), a.difference(b), b.difference(a));
        let halves = entered!(a.limbs.three_halves());
        Self::expect(entered!(halves.sum(&halves)), |i| {
            a.plain[i].double_mod(&p).add_mod(&a.plain[i], &p)
        });
        let odd_lanes = (0..L::LANES).filter(|i| i % 2 == 1 || L::LANES == 1);
        let lanes: u32 = odd_lanes
            .filter(|&i| a.plain[i] != U256::ZERO)
            .map(|i| 1 << i)
            .sum();
        let square = Self::product(a.limbs.square_sub([]), a, a, &[]);
        Self::product(
            up.limbs.mul_sub_square(&down.limbs, &a.limbs),
            &up,
            &down,
            &[&square],
        );
        let chosen = |i: usize| lanes >> i & 1 == 1;
        Self::expect(entered!(a.limbs.replace(lanes, &b.limbs)), |i| {
            if chosen(i) { b.plain[i] } else { a.plain[i] }
        });
        [
            Self::expect(entered!(a.limbs.negate(lanes)), |i| {
                if chosen(i) {
                    a.plain[i].neg_mod(&p)
                } else {
                    a.plain[i]
                }
            }),
            Self::product(sum.limbs.mul_sub(&down.limbs, []), &sum, &down, &[]),
            Self::product(up.limbs.mul_sub(&sum.limbs, [&a.limbs]), &up, &sum, &[a]),
            Self::product(
                up.limbs.mul_sub(&down.limbs, [&a.limbs, &a.limbs]),
                &up,
                &down,
                &[a, a],
            ),
            Self::product(down.limbs.square_sub([]), &down, &down, &[]),
            Self::product(a.limbs.square_sub([&b.limbs, &b.limbs]), a, a, &[b, b]),
        ]
    }
}

#[test]
fn arithmetic_is_exact_on_corner_values_and_on_what_it_makes_of_them() {
    #[derive(Clone, Copy)]
    struct Arithmetic;
    impl Check for Arithmetic {
        fn run<L: Limbs>() {
            let values = corner_values(&L::Modulus::VALUE);
            let count = values.len();
            for first in (0..count * count).step_by(L::LANES) {
                let a = Shadowed::<L>::new(|lane| values[(first + lane) / count % count]);
                let b = Shadowed::<L>::new(|lane| values[(first + lane) % count]);
                let results = Shadowed::all_operations(&a, &b);
                let turn = first / L::LANES;
                Shadowed::all_operations(&results[turn % 6], &results[turn / 6 % 6]);
            }
        }
    }
    on_every_field(Arithmetic);
}

/// Runs every operation on each pair of `extremes`: reduced values at the edges of their bounds,
/// which no sequence of operations is known to reach. Each comes with its value modulo p.
#[cfg(target_arch = "x86_64")]
pub fn check_extremes<L: Limbs>(extremes: &[(L, Words)]) {
    let shadow = |(limbs, value): &(L, Words)| Shadowed::expect(*limbs, |_| integer(value));
    for a in extremes {
        for b in extremes {
            Shadowed::all_operations(&shadow(a), &shadow(b));
        }
    }
}

/// The value of signed limbs, modulo `p`.
#[cfg(target_arch = "x86_64")]
pub fn value_of(limbs: &[i64], width: u32, p: &Words) -> Words {
    let modulus = NonZero::new(integer(p)).unwrap();
    let total = limbs
        .iter()
        .enumerate()
        .fold(U256::ZERO, |total, (i, limb)| {
            let term = integer(&words::shift_mod(
                &[limb.unsigned_abs(), 0, 0, 0],
                i as u32 * width,
                p,
            ));
            if *limb < 0 {
                total.sub_mod(&term, &modulus)
            } else {
                total.add_mod(&term, &modulus)
            }
        });
    words::from_be_bytes(&total.to_be_bytes().into())
}

/// Carried limbs of the least and greatest values in `multiples.start·p .. multiples.end·p`, of
/// zero, and of values near those ends whose lower limbs are all ones or all zeros.
#[cfg(target_arch = "x86_64")]
pub fn extreme_limbs<const N: usize>(
    p: &Words,
    width: u32,
    multiples: std::ops::Range<i64>,
) -> Vec<[i64; N]> {
    let full = (1 << width) - 1;
    let near = |multiple: i64, offset: i64| {
        let mut limbs = words::limbs::<N>(p, width).map(|limb| limb as i64 * multiple);
        limbs[0] += offset;
        for i in 0..N - 1 {
            limbs[i + 1] += limbs[i] >> width;
            limbs[i] &= full;
        }
        limbs
    };
    let (least, greatest) = (near(multiples.start, 0), near(multiples.end, -1));
    let mut extremes = vec![
        least,
        near(multiples.start, 1),
        greatest,
        near(0, 0),
        near(1, 0),
    ];
    for top in [least[N - 1] + 1, greatest[N - 1] - 1] {
        for fill in [0, full] {
            extremes.push(std::array::from_fn(|i| if i == N - 1 { top } else { fill }));
        }
    }
    extremes
}

#[test]
fn entries_survive_the_transposition() {
    #[derive(Clone, Copy)]
    struct Transposition;
    impl Check for Transposition {
        fn run<L: Limbs>() {
            let values = corner_values(&L::Modulus::VALUE);
            let entries: Vec<_> = values
                .windows(2)
                .rev()
                .map(|pair| [pair[0], pair[1]])
                .collect();
            let [x, y] = entered!(L::gather(|lane| &entries[lane]));
            for distance in (0..L::LANES.ilog2()).map(|step| 1 << step) {
                let exchanged = stored(&entered!(x.exchange(distance)));
                assert!((0..L::LANES).all(|i| exchanged[i] == integer(&entries[i ^ distance][0])));
            }
            assert!((0..L::LANES).all(|i| stored(&x)[i] == integer(&entries[i][0])));
            let mut back = Vec::new();
            entered!(L::scatter([&x, &y], |lane, entry| back.push((lane, entry))));
            assert_eq!(
                back,
                entries
                    .into_iter()
                    .enumerate()
                    .take(L::LANES)
                    .collect::<Vec<_>>()
            );
        }
    }
    on_every_field(Transposition);
}

#[test]
fn every_lane_is_inverted_and_one_zero_lane_is_noticed() {
    #[derive(Clone, Copy)]
    struct Inversion;
    impl Check for Inversion {
        fn run<L: Limbs>() {
            let values = &corner_values(&L::Modulus::VALUE)[1..];
            let x = Fe::<L>::from_integers(|lane| values[lane]);
            let product = (x * x.inverse().unwrap()).to_integers();
            assert_eq!(product[..L::LANES], [words::ONE; MAX_LANES][..L::LANES]);
            for lane in 0..L::LANES {
                let spoiled = x.replace(1 << lane, &(x - x));
                assert_eq!(spoiled.zero_lanes(), 1 << lane);
                assert!(spoiled.inverse().is_none());
            }
        }
    }
    on_every_field(Inversion);
}
