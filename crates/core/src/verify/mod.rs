//! A batch of messages on its way to verdicts:
//!
//! 1. **read**: parse and hash, and take the keys that are at hand;
//! 2. **resolve**: learn new certificates, and find the remaining keys;
//! 3. **schedule** and **compute**: the engine sorts the signatures and verifies them;
//! 4. **judge**: conclude each record, in input order.

mod credential;
mod hash;
mod read;
mod resolve;
mod store;

use roadseal_dot2::{Certificate, HashedId8};
use roadseal_ecdsa::{Engine, Outcome, Workers};

pub use self::read::Input;
pub use self::resolve::Search;
pub use self::store::{CERTIFICATES_KEPT, Losses};

use self::credential::Credential;
use self::read::{Check, Piece};
use self::store::Store;
use crate::finding::{Fault, Finding};
use crate::{Record, SignatureStatus};

/// The inputs that one worker reads at a time.
const PIECE: usize = 512;

/// Judges messages, and remembers the certificates that they carry.
pub struct Verifier {
    engine: Engine,
    store: Store,
}

impl Verifier {
    /// A verifier that knows no certificate yet.
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            store: Store::default(),
        }
    }

    /// The engine that does the arithmetic.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// What has gone unchecked since the last call.
    pub fn take_losses(&mut self) -> Losses {
        std::mem::take(&mut self.store.losses)
    }

    /// Remembers a certificate as if a message had carried it.
    pub fn learn(&mut self, certificate: &Certificate) -> HashedId8 {
        let hash = Credential::hash_of(certificate);
        self.store.learn(Credential::new(certificate, hash));
        hash.id()
    }

    /// The records of `input(0)` to `input(count − 1)`, in order.
    ///
    /// A certificate anywhere in the batch serves all of it. If some are still missing,
    /// `look_ahead` is called to search for them.
    pub fn verify<'a>(
        &mut self,
        count: usize,
        input: impl Fn(usize) -> Input<'a> + Sync,
        workers: &impl Workers,
        look_ahead: impl FnOnce(&mut Search),
    ) -> Vec<Record> {
        let mut pieces: Vec<_> = (0..count)
            .step_by(PIECE)
            .map(|first| (first, None))
            .collect();
        workers.for_each(&mut pieces, |(first, piece)| {
            *piece = Some(Piece::read(
                (*first..count.min(*first + PIECE)).map(&input),
                &self.store,
            ));
        });
        let mut pieces: Vec<_> = pieces.into_iter().filter_map(|(_, piece)| piece).collect();

        resolve::resolve(
            &mut pieces,
            &mut self.store,
            &self.engine,
            workers,
            look_ahead,
        );

        let mut jobs = Vec::with_capacity(count);
        pieces
            .iter()
            .for_each(|piece| jobs.extend(piece.checks.iter().map(Check::job)));
        let mut outcomes = self.engine.verify(&jobs, workers).into_iter();

        let mut records = Vec::with_capacity(count);
        for mut piece in pieces {
            for (check, outcome) in piece.checks.iter().zip(&mut outcomes) {
                judge(&mut piece.records[check.record], outcome);
            }
            self.store.losses.followers += piece
                .records
                .iter()
                .filter(|record| record.followed)
                .count() as u64;
            records.append(&mut piece.records);
        }
        records
    }
}

#[inline]
fn judge(record: &mut Record, outcome: Outcome) {
    let fault = match outcome {
        Outcome::Valid => return record.signature = SignatureStatus::Valid,
        Outcome::OutOfRange => Fault::OutOfRange,
        Outcome::BadKey => Fault::BadKey,
        Outcome::Mismatch => {
            Fault::Mismatch(record.signer_id.expect("a key comes from a certificate"))
        }
    };
    record.conclude(SignatureStatus::Invalid, Finding::BadSignature(fault));
}
