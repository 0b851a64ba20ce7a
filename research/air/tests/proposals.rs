//! Registered schemes, in a process of their own because they join every list of schemes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use roadseal::pki::Options;
use roadseal::sign::{self, Header};
use roadseal::{Psid, Trust, Verdict, Verifier};
use roadseal_air::{Admission, Name};
use roadseal_schemes::{Claims, Error, Proposal, Secures, register};

static LARGEST_BATCH: AtomicUsize = AtomicUsize::new(0);

/// A signature is the key and the message. The flag makes a batch give one verdict too few.
struct Echo(&'static str, Secures, bool);

impl Proposal for Echo {
    type SigningKey = Vec<u8>;
    type VerifyingKey = Vec<u8>;

    fn claims(&self) -> Claims {
        Claims::new(self.0, self.1)
    }

    fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let key = getrandom::u64()?.to_be_bytes();
        Ok((key.into(), key.into()))
    }

    fn signing_key(&self, secret: &[u8]) -> Option<Vec<u8>> {
        Some(secret.into())
    }

    fn verifying_key(&self, public: &[u8]) -> Option<Vec<u8>> {
        Some(public.into())
    }

    fn sign(&self, key: &mut Vec<u8>, message: &[u8]) -> Result<Vec<u8>, Error> {
        Ok([key, message].concat())
    }

    fn verify(&self, key: &Vec<u8>, message: &[u8], signature: &[u8]) -> bool {
        [key, message].concat() == signature
    }

    fn verify_batch(&self, batch: &[(&Vec<u8>, &[u8], &[u8])]) -> Option<Vec<bool>> {
        LARGEST_BATCH.fetch_max(batch.len(), Relaxed);
        let verdicts = batch
            .iter()
            .map(|&(key, message, signature)| self.verify(key, message, signature));
        Some(verdicts.skip(self.2.into()).collect())
    }
}

/// Of a good message, one with a changed signature, and another good one, in one call.
fn verdicts(name: &str) -> Vec<Verdict> {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.tickets = 1;
    let pki = roadseal_air::init(folder.path(), options, name.parse().ok(), None).unwrap();
    let mut signer = pki.signer().unwrap();
    let mut messages = [b"a", b"b", b"c"].map(|it| {
        signer
            .sign(&Header::new(Psid(36), sign::now()), it)
            .unwrap()
    });
    *messages[1].last_mut().unwrap() ^= 1;
    let mut trust = Trust::new();
    trust.add_path(pki.trust_folder()).unwrap();
    let builder = Admission::of_pki(folder.path())
        .unwrap()
        .apply(Verifier::builder());
    let records = builder.receiver(&trust).unwrap().verify(&messages);
    records.iter().map(|it| it.verdict()).collect()
}

#[test]
fn a_batch_method_is_used_on_the_wire_and_a_short_answer_accepts_nothing() {
    register(Echo("echo", Secures::Signature, false)).unwrap();
    register(Echo("short", Secures::Signature, true)).unwrap();
    assert_eq!(
        verdicts("echo"),
        [Verdict::Accepted, Verdict::Rejected, Verdict::Accepted]
    );
    assert_eq!(LARGEST_BATCH.load(Relaxed), 3);
    assert_eq!(verdicts("short"), [Verdict::Rejected; 3]);
}

#[test]
fn a_group_key_stays_off_the_wire_and_no_name_is_given_twice() {
    register(Echo("shared", Secures::GroupKey, false)).unwrap();
    assert!("shared".parse::<Name>().is_err());
    for name in [
        "shared",
        "ed25519",
        "sm2",
        "tesla",
        "scra-rsa:2048",
        "1609.2",
        "Upper",
        "",
    ] {
        assert!(
            matches!(
                register(Echo(name, Secures::Signature, false)),
                Err(Error::Name(_))
            ),
            "{name}"
        );
    }
}
