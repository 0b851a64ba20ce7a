//! A batch of messages on its way to verdicts:
//!
//! 1. **read**: parse and hash;
//! 2. **resolve**: learn new certificates, and find the signers;
//! 3. **compute**: verify the signatures of the messages and of the new links of their chains;
//! 4. **judge**: apply the rules to each message, in input order.

mod compute;
mod input;
mod judge;
mod links;
mod read;
mod replay;
mod resolve;
mod screen;
mod triage;
mod verified;

use roadseal_dot2::{Certificate, HashedId8};
use roadseal_ecdsa::{Engine, Workers};

pub use self::input::Input;
pub use self::judge::Policy;
pub use self::replay::REPLAYS_KEPT;
pub use self::resolve::Search;
pub use self::triage::{Pending, Place, Triage};
pub use self::verified::Verified;

use self::compute::compute;
use self::judge::Judge;
use self::read::Piece;
use self::replay::Replays;
use crate::Record;
use crate::finding::Finding;
use crate::store::{Credential, Handle, Losses, Store};
use crate::trust::Revocations;

/// The inputs that one worker reads at a time.
const PIECE: usize = 512;

/// Judges messages, and remembers the certificates that they carry.
pub struct Verifier {
    engine: Engine,
    policy: Policy,
    pub(crate) store: Store,
    pub(crate) revocations: Revocations,
    /// How many anchors there are.
    pub(crate) anchors: usize,
    replays: Replays,
    /// How many inputs it has been given.
    inputs: u64,
}

impl Verifier {
    /// A verifier that knows no certificate yet, and so trusts nothing.
    pub fn new(engine: Engine, policy: Policy) -> Self {
        Self {
            engine,
            policy,
            store: Store::default(),
            revocations: Revocations::default(),
            anchors: 0,
            replays: Replays::default(),
            inputs: 0,
        }
    }

    /// The engine that does the arithmetic.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The same, for the upkeep of its tables.
    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }

    /// Keeps this many of the last certificates, instead of
    /// [`CERTIFICATES_KEPT`](crate::CERTIFICATES_KEPT). The pause in which it drops the others is in
    /// proportion.
    pub fn keep_certificates(&mut self, count: usize) {
        self.store.room = Some(count);
    }

    /// The rules that it was made with.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// How many trust anchors it has.
    pub fn anchors(&self) -> usize {
        self.anchors
    }

    /// What has gone unchecked since the last call.
    pub fn take_losses(&mut self) -> Losses {
        std::mem::take(&mut self.store.losses)
    }

    /// The certificates that the last batch, or the trust material since, has made known, if they
    /// have not been taken yet.
    pub fn take_news(&mut self) -> Vec<HashedId8> {
        std::mem::take(&mut self.store.news)
    }

    /// Remembers a certificate as if a message had carried it.
    pub fn learn(&mut self, certificate: &Certificate) -> HashedId8 {
        self.store.begin();
        let hash = Credential::hash_of(certificate);
        self.store.learn(Credential::new(certificate, hash), 0);
        hash.id()
    }

    /// The records of `input(0)` to `input(count − 1)`, in order.
    ///
    /// A certificate anywhere in the batch serves all of it, and if some are still missing,
    /// `look_ahead` is called to search for them. Under [`Policy::realtime`] neither holds, and
    /// every input must have an arrival time.
    pub fn verify<'a>(
        &mut self,
        count: usize,
        input: impl Fn(usize) -> Input<'a> + Sync,
        workers: &impl Workers,
        look_ahead: impl FnOnce(&mut Search),
    ) -> Vec<Record> {
        self.store.begin();
        let in_order = self.policy.realtime.is_some();
        let look_ahead = |search: &mut Search| {
            if !in_order {
                look_ahead(search);
            }
        };
        let pieces = self.check_signatures(count, input, in_order, workers, look_ahead);

        let mut judge = Judge {
            policy: &self.policy,
            store: &mut self.store,
            revocations: &mut self.revocations,
            replays: &mut self.replays,
        };
        let mut records = Vec::with_capacity(count);
        for mut piece in pieces {
            judge.conclude(&mut piece);
            let followed = piece.records.iter().filter(|record| record.followed);
            judge.store.losses.followers += followed.count() as u64;
            records.append(&mut piece.records);
        }
        if in_order {
            // To a receiver, a certificate that follows its digest is not late but usual.
            self.store.losses.late = 0;
        }
        records
    }

    /// The signer of a message whose signature is good. No other rule is applied.
    pub(crate) fn signer_of(
        &mut self,
        message: &[u8],
        workers: &impl Workers,
    ) -> Result<Handle, Finding> {
        let input = |_| Input::Message(message, None);
        let mut piece = self
            .check_signatures(1, input, false, workers, |_| {})
            .remove(0);
        let signer = piece.claims.first().map(|claim| claim.handle());
        signer.ok_or_else(|| piece.records.remove(0).finding)
    }

    /// Checks the signatures on these certificates and on those above them.
    pub(crate) fn check_links(&mut self, handles: &[Handle], workers: &impl Workers) {
        compute(
            &mut [],
            handles,
            false,
            &mut self.store,
            &mut self.engine,
            workers,
        );
    }

    /// The first three stages.
    fn check_signatures<'a>(
        &mut self,
        count: usize,
        input: impl Fn(usize) -> Input<'a> + Sync,
        in_order: bool,
        workers: &impl Workers,
        look_ahead: impl FnOnce(&mut Search),
    ) -> Vec<Piece<'a>> {
        let mut pieces: Vec<_> = (0..count)
            .step_by(PIECE)
            .map(|first| (first, None))
            .collect();
        workers.for_each(&mut pieces, |(first, piece)| {
            let inputs = (*first..count.min(*first + PIECE)).map(&input);
            *piece = Some(Piece::read(
                self.inputs + *first as u64,
                inputs,
                &self.store,
            ));
        });
        self.inputs += count as u64;
        let mut pieces: Vec<_> = pieces.into_iter().filter_map(|(_, piece)| piece).collect();

        let Self { store, engine, .. } = self;
        let unsettled = resolve::resolve(&mut pieces, store, self.anchors > 0, look_ahead);
        compute(&mut pieces, &unsettled, in_order, store, engine, workers);
        pieces
    }
}
