//! The signature schemes, as the verifier and the PKI take them.

mod checker;
mod scra;

use std::path::Path;
use std::sync::{Arc, Mutex};

use roadseal::research::{Checker, Cost, KeyError, KeyPair, Mathematics, Scheme, SchemeId, Secret};
use roadseal_pairing::Curve;
use roadseal_schemes::{Own, Signer, Storage};

use self::checker::{Cached, OneByOne, Pairings};
use self::scra::{Scra, Signing};

/// A scheme whose key is all that its signer needs.
#[derive(Debug)]
struct Stateless(SchemeId);

struct StatelessSecret(Mutex<Box<dyn Signer>>);

/// A scheme as the commands use it. An SCRA key that is not stored signs without a table.
pub fn usual(id: SchemeId) -> Scheme {
    scheme(id, Signing::TablesIfStored)
}

/// The same, but every SCRA key has its table, as a vehicle's would.
pub fn with_tables(id: SchemeId) -> Scheme {
    scheme(id, Signing::Tables)
}

/// The same, for filling a road quickly: SCRA keys keep no table or count, and RSA keys share a modulus.
pub fn for_crowds(id: SchemeId) -> Scheme {
    scheme(id, Signing::Crowd)
}

/// The scheme behind a name on the wire.
pub(crate) fn plain(id: SchemeId) -> Box<dyn roadseal_schemes::Scheme> {
    roadseal_schemes::find(id.name()).expect("each name on the wire is a scheme's")
}

fn scheme(id: SchemeId, signing: Signing) -> Scheme {
    match roadseal_schemes::scra_parameters(id.name()) {
        Some((_, parameters)) => Arc::new(Scra::new(id, parameters, signing)),
        None => Arc::new(Stateless(id)),
    }
}

impl Mathematics for Stateless {
    fn id(&self) -> SchemeId {
        self.0
    }

    fn cost(&self) -> Cost {
        let curve = roadseal_schemes::pairing_suite(self.0.name()).map(|suite| suite.curve);
        let warm = match (curve, self.0.name()) {
            (Some(Curve::Bls12_381 | Curve::Bn256), _) => 200,
            (Some(Curve::Bls12_638 | Curve::Bn638), _) => 2000,
            (Some(_), _) => 600,
            (None, "bls-weil") => 1000,
            (None, _) => 20,
        };
        // A new key of a pairing is checked for its subgroup, and has its lines worked out.
        let cold = warm * if curve.is_some() { 3 } else { 2 };
        Cost { warm, cold }
    }

    /// Each of ours is strongly unforgeable, and has one encoding for a signature. Of a registered
    /// scheme that is not known.
    fn may_certify(&self) -> bool {
        Own::named(self.0.name()).is_none()
    }

    fn checker(&self, count: usize) -> Box<dyn Checker> {
        let name = self.0.name();
        match (Own::named(name), roadseal_schemes::pairing_suite(name)) {
            (Some(own), _) => Box::new(Cached::new(own, count)),
            (_, Some(suite)) => Box::new(Cached::new(Pairings(suite), count)),
            _ => Box::new(Cached::new(OneByOne(plain(self.0)), count)),
        }
    }

    fn generate(&self) -> Result<KeyPair, KeyError> {
        let pair = plain(self.0).generate(Storage::Memory).map_err(failed)?;
        Ok(KeyPair {
            secret: pair.secret,
            public: pair.public,
            first_state: None,
        })
    }

    fn open(&self, pair: &KeyPair, _: Option<&Path>) -> Result<Box<dyn Secret>, KeyError> {
        let signer = plain(self.0)
            .signer(&pair.secret, Storage::Memory)
            .map_err(failed)?;
        check_pair(pair, &signer.public_key())?;
        Ok(Box::new(StatelessSecret(Mutex::new(signer))))
    }
}

impl Secret for StatelessSecret {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, KeyError> {
        let mut signer = self.0.lock().expect("signing does not panic");
        signer.sign(message).map_err(failed)
    }

    fn is_spent(&self) -> bool {
        false
    }
}

fn check_pair(pair: &KeyPair, public: &[u8]) -> Result<(), KeyError> {
    let damaged = || failed("the key is damaged: its two halves do not match");
    (pair.public == public).then_some(()).ok_or_else(damaged)
}

fn failed(error: impl ToString) -> KeyError {
    KeyError::Scheme(error.to_string())
}
