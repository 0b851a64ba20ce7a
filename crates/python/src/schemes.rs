//! `roadseal.schemes`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use roadseal_pairing::{self as pairing, Curve, Defence, PublicKey, Signature, Suite};
use roadseal_schemes::{self as schemes, Signed, Storage};

use crate::errors::{Refused, bad_input, failed, invalid};
use crate::threads::{Shared, interruptibly};
use crate::values::{Bytes, Many};

/// A signature scheme, by its name: "bls:bls12-381", "ecdsa:p256", "scra-rsa".
///
/// Keys and signatures are bytes, in the scheme's bare encoding.
#[pyclass(module = "roadseal.schemes", frozen)]
pub struct Scheme(Arc<dyn schemes::Scheme>);

/// Signs under one key. `Scheme.signer` makes one.
#[pyclass(module = "roadseal.schemes", frozen)]
pub struct SchemeSigner(Shared<Box<dyn schemes::Signer>>);

/// Verifies the signatures of known senders. `Scheme.verifier` makes one.
#[pyclass(module = "roadseal.schemes", frozen)]
pub struct SchemeVerifier(Shared<Box<dyn schemes::Verifier>>);

#[pymethods]
impl Scheme {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        Ok(Self(schemes::find(name).map_err(raise)?.into()))
    }

    /// Every scheme.
    #[staticmethod]
    fn all() -> Vec<Self> {
        let all = schemes::all().into_iter();
        all.map(|scheme| Self(scheme.into())).collect()
    }

    /// Its name, in lower case.
    #[getter]
    fn name(&self) -> String {
        self.0.name()
    }

    /// The estimated cost of a forgery, as a power of two. None claims no level.
    #[getter]
    fn security_bits(&self) -> Option<u16> {
        self.0.security().bits
    }

    /// Whether the time and memory accesses of signing are independent of the secret key.
    #[getter]
    fn constant_time(&self) -> bool {
        self.0.security().constant_time
    }

    /// For a weak or experimental scheme, what is wrong with it.
    #[getter]
    fn warning(&self) -> Option<String> {
        self.0.security().warning
    }

    /// Draws a key, and returns its secret and public halves.
    ///
    /// storage: for SCRA, a path after which the files of its table and count are named. Without
    /// it the key is for measurements, and must be given to one signer only, once.
    #[pyo3(signature = (*, storage=None))]
    fn generate<'py>(
        &self,
        py: Python<'py>,
        storage: Option<PathBuf>,
    ) -> PyResult<(Bound<'py, PyBytes>, Vec<u8>)> {
        let scheme = Arc::clone(&self.0);
        let pair = interruptibly(py, move || scheme.generate(place(&storage)))?.map_err(raise)?;
        Ok((PyBytes::new(py, &pair.secret), pair.public))
    }

    /// Checks a secret key and gets ready to sign. `storage` is as it was for `generate`.
    #[pyo3(signature = (secret, *, storage=None))]
    fn signer(
        &self,
        py: Python<'_>,
        secret: Bytes,
        storage: Option<PathBuf>,
    ) -> PyResult<SchemeSigner> {
        let scheme = Arc::clone(&self.0);
        let signer = interruptibly(py, move || scheme.signer(&secret, place(&storage)));
        let signer = signer?.map_err(raise)?;
        Ok(SchemeSigner(match self.0.table() {
            Some(_) => Shared::unforkable(signer, "two copies of its count would allow forgery"),
            None => Shared::new(signer),
        }))
    }

    /// A verifier that knows no sender yet.
    fn verifier(&self) -> SchemeVerifier {
        SchemeVerifier(Shared::new(self.0.verifier()))
    }

    /// Adds up signatures of a "bgls:" scheme, or aggregates of them, to one of the same size.
    fn aggregate(&self, py: Python<'_>, signatures: Many<Bytes>) -> PyResult<Vec<u8>> {
        let suite = self.aggregating_suite()?;
        let sum = interruptibly(py, move || {
            let parts = signatures
                .0
                .iter()
                .map(|it| Signature::from_bytes(suite, it));
            Signature::aggregate(&parts.collect::<Result<Vec<_>, _>>()?)
        });
        Ok(sum?.map_err(bad_input)?.to_bytes())
    }

    /// Whether each (public key, message) went into an aggregate, and nothing else did.
    ///
    /// A valid aggregate does not show that each of its parts was a valid signature.
    fn verify_aggregate(
        &self,
        py: Python<'_>,
        aggregate: Bytes,
        signed: Many<(Bytes, Bytes)>,
    ) -> PyResult<bool> {
        let suite = self.aggregating_suite()?;
        interruptibly(py, move || {
            let keys = signed
                .0
                .iter()
                .map(|(key, _)| PublicKey::from_bytes(suite, key));
            let keys = keys.collect::<Result<Vec<_>, _>>();
            let keys = keys.map_err(|cause| bad_input(format!("not a valid key: {cause}")))?;
            let messages = signed.0.iter().map(|(_, message)| &**message);
            let signed: Vec<_> = keys.iter().zip(messages).collect();
            let sum = Signature::from_bytes(suite, &aggregate);
            Ok(sum.and_then(|sum| sum.verify_aggregate(&signed)).is_ok())
        })?
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.name(),)
    }

    fn __repr__(&self) -> String {
        format!("Scheme('{}')", self.name())
    }
}

#[pymethods]
impl SchemeSigner {
    /// The public key that checks its signatures.
    #[getter]
    fn public_key(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.0.with(py, |signer| signer.public_key())
    }

    /// Signs a message, and returns all that the scheme adds to it.
    ///
    /// Raises Refused if the signer's budget is spent.
    fn sign(&self, py: Python<'_>, message: Bytes) -> PyResult<Vec<u8>> {
        self.0.with(py, |it| it.sign(&message))?.map_err(raise)
    }
}

#[pymethods]
impl SchemeVerifier {
    /// Checks and prepares a public key, and gives its sender's number: 0, then 1, and so on.
    fn add_sender(&self, py: Python<'_>, public_key: Bytes) -> PyResult<usize> {
        let sender = self.0.with(py, |it| it.add_sender(&public_key))?;
        sender.map_err(raise)
    }

    /// Whether the signature is valid. One that does not decode, or has no such sender, is not.
    fn verify(
        &self,
        py: Python<'_>,
        sender: usize,
        message: Bytes,
        signature: Bytes,
    ) -> PyResult<bool> {
        let item = (sender, message, signature);
        self.0.with(py, |verifier| verifier.verify(signed(&item)))
    }

    /// The same for each (sender, message, signature), by the scheme's batch method if it has one.
    fn verify_many(
        &self,
        py: Python<'_>,
        batch: Many<(usize, Bytes, Bytes)>,
    ) -> PyResult<Vec<bool>> {
        self.0.with_batch(py, batch.0.len(), move |verifier| {
            let batch: Vec<_> = batch.0.iter().map(signed).collect();
            let verdicts = verifier.verify_batch(&batch);
            verdicts.unwrap_or_else(|| batch.iter().map(|&it| verifier.verify(it)).collect())
        })
    }
}

impl Scheme {
    fn aggregating_suite(&self) -> PyResult<Suite> {
        let name = self.name();
        let is_its = |curve: &&Curve| name.strip_prefix("bgls:") == Some(curve.name());
        match Curve::ALL.iter().find(is_its) {
            Some(&curve) => Ok(Suite::new(pairing::Scheme::Bgls(Defence::Augmented), curve)),
            None => Err(invalid(format!(
                "{name} does not aggregate: use a bgls: scheme"
            ))),
        }
    }
}

fn signed((sender, message, signature): &(usize, Bytes, Bytes)) -> Signed<'_> {
    Signed {
        sender: *sender,
        message,
        signature,
    }
}

fn place(storage: &Option<PathBuf>) -> Storage<'_> {
    storage.as_deref().map_or(Storage::Memory, Storage::Beside)
}

fn raise(error: schemes::Error) -> PyErr {
    match error {
        schemes::Error::UnknownScheme(_) => invalid(format!("{error}: see Scheme.all()")),
        schemes::Error::Key(_) => bad_input(error),
        schemes::Error::Refused(_) => Refused::new_err((error.to_string(), "refused")),
        _ => failed(error),
    }
}
