//! A subclass of `roadseal.lab.Proposal`, as the lab's Rust trait.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use roadseal_schemes::{Claims, Error, Own, Proposal, Secures};

use crate::errors::invalid;
use crate::values::Bytes;

/// The first exception that a scheme's methods raised. The trait has no room for one, so the call
/// fails or refuses, and the exception is raised when the lab returns.
#[derive(Clone, Default)]
pub struct Raised(Arc<Mutex<Option<PyErr>>>);

struct Class {
    object: Py<PyAny>,
    claims: Claims,
    raised: Raised,
}

/// Reads the object's claims, and checks its name.
pub fn scheme(object: &Bound<'_, PyAny>, raised: &Raised) -> PyResult<Own> {
    let secures = match &*object.getattr("secures")?.extract::<String>()? {
        "signature" => Secures::Signature,
        "post-quantum" => Secures::PostQuantum,
        "group-key" => Secures::GroupKey,
        other => {
            return Err(invalid(format!(
                "secures is signature, post-quantum or group-key, and not {other:?}"
            )));
        }
    };
    let mut claims = Claims::new(&object.getattr("name")?.extract::<String>()?, secures);
    claims.bits = object.getattr("security_bits")?.extract()?;
    claims.constant_time = object.getattr("constant_time")?.extract()?;
    let (object, raised) = (object.clone().unbind(), raised.clone());
    Own::new(Class {
        object,
        claims,
        raised,
    })
    .map_err(invalid)
}

impl Raised {
    pub fn check(&self) -> PyResult<()> {
        self.first().take().map_or(Ok(()), Err)
    }

    fn first(&self) -> std::sync::MutexGuard<'_, Option<PyErr>> {
        self.0.lock().expect("nothing panics under the lock")
    }
}

impl Class {
    /// `None` if this call or an earlier one raised an exception.
    fn call<T>(&self, work: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Option<T> {
        if self.raised.first().is_some() {
            return None;
        }
        let result = Python::attach(|py| work(self.object.bind(py)));
        result
            .map_err(|error| *self.raised.first() = Some(error))
            .ok()
    }

    fn decode(&self, method: &str, bytes: &[u8]) -> Option<Py<PyAny>> {
        self.call(|it| Ok(it.call_method1(method, (bytes,))?.extract()?))?
    }
}

impl Proposal for Class {
    type SigningKey = Py<PyAny>;
    type VerifyingKey = Py<PyAny>;

    fn claims(&self) -> Claims {
        self.claims.clone()
    }

    fn generate(&self) -> Result<(Vec<u8>, Vec<u8>), Error> {
        let pair = self.call(|it| it.call_method0("generate")?.extract::<(Bytes, Bytes)>());
        pair.map(|(secret, public)| (secret.to_vec(), public.to_vec()))
            .ok_or_else(raised)
    }

    fn signing_key(&self, secret: &[u8]) -> Option<Py<PyAny>> {
        self.decode("signing_key", secret)
    }

    fn verifying_key(&self, public: &[u8]) -> Option<Py<PyAny>> {
        self.decode("verifying_key", public)
    }

    fn sign(&self, key: &mut Py<PyAny>, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature = self.call(|it| {
            it.call_method1("sign", (&*key, message))?
                .extract::<Bytes>()
        });
        signature.map(|bytes| bytes.to_vec()).ok_or_else(raised)
    }

    fn verify(&self, key: &Py<PyAny>, message: &[u8], signature: &[u8]) -> bool {
        self.call(|it| {
            it.call_method1("verify", (key, message, signature))?
                .extract()
        }) == Some(true)
    }

    fn verify_batch(&self, batch: &[(&Py<PyAny>, &[u8], &[u8])]) -> Option<Vec<bool>> {
        self.call(|it| {
            let bytes = |bytes| PyBytes::new(it.py(), bytes);
            let items = batch
                .iter()
                .map(|&(key, message, signature)| (key, bytes(message), bytes(signature)));
            it.call_method1("verify_batch", (Vec::from_iter(items),))?
                .extract()
        })?
    }
}

fn raised() -> Error {
    Error::System("the scheme raised an exception".into())
}
