//! Makes a [`Scheme`] of a [`Proposal`], and keeps the list of those that were registered.

use std::any::Any;
use std::sync::{Arc, RwLock};

use roadseal_dot2::research::{Protocol, SchemeId};
use zeroize::Zeroizing;

use crate::{
    Claims, Error, KeyPair, Proposal, Scheme, Secures, Security, Signed, Signer, Storage, Verifier,
};

/// A plot has room for this many letters.
const LONGEST_NAME: usize = 24;
const UNPOISONED: &str = "nothing panics under the lock";

static REGISTERED: RwLock<Vec<Own>> = RwLock::new(Vec::new());

/// A proposal, with its types erased.
#[derive(Clone)]
pub struct Own {
    claims: Claims,
    proposal: Arc<dyn Erased>,
}

/// A proposal's verifying key.
pub struct OwnKey(Box<dyn Any + Send>);

/// A key, a message and a signature.
type Item<'a> = (&'a OwnKey, &'a [u8], &'a [u8]);

/// Adds your scheme to [`all`](crate::all) and [`find`](crate::find), for the rest of the process. The
/// `roadseal` command, run after this, takes the scheme's name wherever it takes `--scheme`.
///
/// Signature schemes get the numbers 128 to 255 on the wire, in the order of these calls. Programs that
/// exchange keys or messages must therefore register the same schemes in the same order.
///
/// # Errors
///
/// The name is taken or badly formed, or 128 schemes are on the wire already.
pub fn register(proposal: impl Proposal) -> Result<(), Error> {
    let own = Own::new(proposal)?;
    let (mut registered, name) = (REGISTERED.write().expect(UNPOISONED), &own.claims.name);
    if registered.iter().any(|other| other.claims.name == *name) {
        return Err(taken(name));
    }
    if own.claims.secures != Secures::GroupKey && SchemeId::assign(name).is_none() {
        return Err(Error::Name(format!("no number is left for {name}")));
    }
    registered.push(own);
    Ok(())
}

/// Fails unless a scheme from outside may have this name.
pub fn check_name(name: &str) -> Result<(), Error> {
    let is_allowed = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.' | ':');
    let starts_well = name.starts_with(|c: char| c.is_ascii_lowercase());
    if !starts_well || !name.chars().all(is_allowed) || name.len() > LONGEST_NAME {
        return Err(Error::Name(format!(
            "a scheme's name is up to {LONGEST_NAME} lower-case letters, digits, '-', '.' and ':', \
             with a letter first, and not {name:?}"
        )));
    }
    let is_protocol = Protocol::ALL.iter().any(|it| it.name() == name);
    match crate::find(name).is_ok() || is_protocol || name == "sm2" {
        true => Err(taken(name)),
        false => Ok(()),
    }
}

fn taken(name: &str) -> Error {
    Error::Name(format!("there is a scheme named {name} already"))
}

impl Own {
    /// One that is in no list.
    pub fn new(proposal: impl Proposal) -> Result<Self, Error> {
        let claims = proposal.claims();
        check_name(&claims.name)?;
        let proposal = Arc::new(proposal);
        Ok(Self { claims, proposal })
    }

    /// In the order of their registration.
    pub fn registered() -> Vec<Self> {
        REGISTERED.read().expect(UNPOISONED).clone()
    }

    /// The registered scheme of exactly this name.
    pub fn named(name: &str) -> Option<Self> {
        (Self::registered().into_iter()).find(|own| own.claims.name == name)
    }

    /// What its author says of it.
    pub fn claims(&self) -> &Claims {
        &self.claims
    }

    /// `None` if the bytes are no public key.
    pub fn prepare(&self, public: &[u8]) -> Option<OwnKey> {
        self.proposal.prepare(public)
    }

    /// Whether the signature is valid.
    pub fn verify(&self, item: Item) -> bool {
        self.proposal.verify(item)
    }

    /// `None` if the scheme has no batch method. An answer of the wrong length accepts nothing.
    pub fn verify_batch(&self, batch: &[Item]) -> Option<Vec<bool>> {
        let verdicts = self.proposal.verify_batch(batch)?;
        Some(match verdicts.len() == batch.len() {
            true => verdicts,
            false => vec![false; batch.len()],
        })
    }

    fn bad_key(&self, half: &str) -> Error {
        Error::Key(format!("it is no {half} key of {}", self.claims.name))
    }
}

/// A stored secret is two bytes with the length of the public half, that half, and the secret half.
impl Scheme for Own {
    fn name(&self) -> String {
        self.claims.name.clone()
    }

    fn security(&self) -> Security {
        let Claims { name, secures, .. } = &self.claims;
        let warning =
            format!("{name} has one key for the group, so any member can send as any other");
        Security {
            bits: self.claims.bits,
            constant_time: self.claims.constant_time,
            warning: (*secures == Secures::GroupKey).then_some(warning),
        }
    }

    fn generate(&self, _: Storage<'_>) -> Result<KeyPair, Error> {
        let (secret, public) = self.proposal.generate()?;
        let secret = Zeroizing::new(secret);
        let length = u16::try_from(public.len())
            .map_err(|_| Error::Key("a public key has at most 65,535 bytes".into()))?;
        let secret = Zeroizing::new([&length.to_be_bytes()[..], &public, &secret].concat());
        Ok(KeyPair { secret, public })
    }

    fn signer(&self, stored: &[u8], _: Storage<'_>) -> Result<Box<dyn Signer>, Error> {
        let open = || {
            let (length, halves) = stored.split_first_chunk()?;
            let (public, secret) = halves.split_at_checked(u16::from_be_bytes(*length).into())?;
            Arc::clone(&self.proposal).signer(secret, public)
        };
        open().ok_or_else(|| self.bad_key("secret"))
    }

    fn verifier(&self) -> Box<dyn Verifier> {
        Box::new(Senders(self.clone(), Vec::new()))
    }
}

struct Senders(Own, Vec<OwnKey>);

impl Senders {
    fn item<'a>(&'a self, signed: &Signed<'a>) -> Option<Item<'a>> {
        Some((self.1.get(signed.sender)?, signed.message, signed.signature))
    }
}

impl Verifier for Senders {
    fn add_sender(&mut self, public_key: &[u8]) -> Result<usize, Error> {
        let key = self.0.prepare(public_key);
        self.1.push(key.ok_or_else(|| self.0.bad_key("public"))?);
        Ok(self.1.len() - 1)
    }

    fn verify(&mut self, signed: Signed<'_>) -> bool {
        self.item(&signed).is_some_and(|item| self.0.verify(item))
    }

    fn verify_batch(&mut self, batch: &[Signed<'_>]) -> Option<Vec<bool>> {
        let known = Vec::from_iter(batch.iter().filter_map(|signed| self.item(signed)));
        let mut verdicts = self.0.verify_batch(&known)?.into_iter();
        let verdict = |signed| self.item(signed).is_some() && verdicts.next() == Some(true);
        Some(batch.iter().map(verdict).collect())
    }
}

struct OwnSigner<P: Proposal> {
    proposal: Arc<P>,
    key: P::SigningKey,
    public: Vec<u8>,
}

impl<P: Proposal> Signer for OwnSigner<P> {
    fn public_key(&self) -> Vec<u8> {
        self.public.clone()
    }

    fn sign(&mut self, message: &[u8]) -> Result<Vec<u8>, Error> {
        self.proposal.sign(&mut self.key, message)
    }
}

trait Erased: Send + Sync {
    fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), Error>;
    fn signer(self: Arc<Self>, secret: &[u8], public: &[u8]) -> Option<Box<dyn Signer>>;
    fn prepare(&self, public: &[u8]) -> Option<OwnKey>;
    fn verify(&self, item: Item) -> bool;
    fn verify_batch(&self, batch: &[Item]) -> Option<Vec<bool>>;
}

impl<P: Proposal> Erased for P {
    fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), Error> {
        Proposal::generate(self)
    }

    fn signer(self: Arc<Self>, secret: &[u8], public: &[u8]) -> Option<Box<dyn Signer>> {
        Some(Box::new(OwnSigner {
            key: self.signing_key(secret)?,
            proposal: self,
            public: public.into(),
        }))
    }

    fn prepare(&self, public: &[u8]) -> Option<OwnKey> {
        Some(OwnKey(Box::new(self.verifying_key(public)?)))
    }

    fn verify(&self, (key, message, signature): Item) -> bool {
        Proposal::verify(self, key.get(), message, signature)
    }

    fn verify_batch(&self, batch: &[Item]) -> Option<Vec<bool>> {
        let typed =
            (batch.iter()).map(|&(key, message, signature)| (key.get(), message, signature));
        Proposal::verify_batch(self, &Vec::from_iter(typed))
    }
}

impl OwnKey {
    fn get<K: 'static>(&self) -> &K {
        (self.0.downcast_ref()).expect("a key goes back to the scheme that prepared it")
    }
}
