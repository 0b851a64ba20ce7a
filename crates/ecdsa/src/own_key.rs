//! A signer's check of its own signatures.

use std::fmt;
use std::sync::OnceLock;

use crate::kernel::{Kernel, Kernels, Multiples, Table};
use crate::lanes::Entry;
use crate::{Backend, Job, PublicKey, R, library, words};

/// 52 KiB, since a station may hold many keys.
const KEY_WINDOW: u32 = 5;
/// 832 KiB, once in a process for each curve that it signs on.
const GENERATOR_WINDOW: u32 = 10;

/// The public key of a signer whose library gives only r and s, for finding the rest of R.
///
/// That takes a verification, so it also catches a fault in the signing. All that it sees is
/// about to be sent.
pub struct OwnKey {
    key: PublicKey,
    /// Built when first needed. `None` for a key that is not on its curve.
    table: OnceLock<Option<Vec<Entry>>>,
}

impl OwnKey {
    /// Costs nothing until the first signature, which waits a fraction of a millisecond for the
    /// key's table.
    pub fn new(key: PublicKey) -> Self {
        Self {
            key,
            table: OnceLock::new(),
        }
    }

    /// The key.
    pub fn key(&self) -> &PublicKey {
        &self.key
    }

    /// Whether the y of the signature's point R is odd. `None` if the signature is not valid.
    /// Numbers are big-endian and [`Curve::size`](crate::Curve::size) bytes long.
    pub fn y_is_odd(&self, digest: &[u8], r: &[u8], s: &[u8]) -> Option<bool> {
        static GENERATORS: [OnceLock<Option<Vec<Entry>>>; Kernels::CURVES.len()] =
            [const { OnceLock::new() }; _];
        let (key, r) = (&self.key, R::Scalar(r));
        let job = Job { key, digest, r, s };
        let Some(kernel) = Backend::best().kernels().ok()?.get(key.curve()) else {
            return library::y_is_odd(&job);
        };
        let generator = &GENERATORS[key.curve() as usize];
        let tables = [
            table(generator, kernel, || kernel.generator(), GENERATOR_WINDOW)?,
            table(&self.table, kernel, || self.key, KEY_WINDOW)?,
        ];
        kernel.y_is_odd(tables, &job)
    }
}

impl fmt::Debug for OwnKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OwnKey").field(&self.key).finish()
    }
}

/// The table that is kept in `place`, built if need be.
fn table<'a>(
    place: &'a OnceLock<Option<Vec<Entry>>>,
    kernel: &dyn Kernel,
    key: impl FnOnce() -> PublicKey,
    window: u32,
) -> Option<Multiples<'a>> {
    let entries = place.get_or_init(|| {
        let mut entries = vec![[words::ZERO; 2]; Table::entries(window)];
        let built = kernel.build(&[key()], window, 0, &mut [&mut entries]);
        built.then_some(entries)
    });
    let entries = entries.as_deref()?;
    Some(Multiples { entries, window })
}
