//! `roadseal.Verifier`.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyMapping;
use roadseal::{Backend, Builder, Limits, Psid, Trust};

use crate::errors::{InputError, bad_input, failed, invalid, os_error, warn_of_trust};
use crate::record::{Record, Verified};
use crate::threads::Shared;
use crate::values::{Bytes, Input, Inputs, Instant, Many, Span, choose};

const MOST_THREADS: usize = 1024;

/// Verifies messages: the secured parts of packets, which start with 03, or 02 in the legacy format.
///
/// It remembers certificates and builds tables for frequent senders, so keep one for as long as the
/// traffic lasts. Threads may share it, and take turns.
///
/// trust: certificates and lists, as files, folders or bytes. Without an anchor nothing is accepted.
/// pin: the same, but each certificate is an anchor, whoever issued it.
/// strict_regions: do not accept a message whose region cannot be checked.
/// realtime: add a receiver's rules, by which a message must be fresh and no replay.
/// max_age, max_future: those rules' limits, for all services or as a dict by PSID.
/// threads: how many verify. The default is one for each core.
/// backend: "auto", "ifma", "avx2" or "portable".
/// table_memory: MiB for per-sender tables. The default is 64, and 0 turns them off.
#[pyclass(module = "roadseal", frozen)]
pub struct Verifier {
    pub inner: Shared<roadseal::Verifier>,
    /// The back end in use.
    #[pyo3(get)]
    backend: &'static str,
    /// How many threads verify.
    #[pyo3(get)]
    threads: usize,
}

/// One time limit for all services, or several by PSID, where `None` stands for the rest.
struct ByService(BTreeMap<Option<u64>, Span>);

/// An item of what `open_many` returns.
#[derive(IntoPyObject)]
enum Opened {
    Accepted(Verified),
    Refused(Record),
}

#[pymethods]
impl Verifier {
    #[new]
    #[pyo3(signature = (
        trust=None, *, pin=None, strict_regions=false, realtime=false, max_age=None,
        max_future=None, threads=None, backend="auto", table_memory=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python<'_>,
        trust: Option<Inputs>,
        pin: Option<Inputs>,
        strict_regions: bool,
        realtime: bool,
        max_age: Option<ByService>,
        max_future: Option<ByService>,
        threads: Option<i64>,
        backend: &str,
        table_memory: Option<usize>,
    ) -> PyResult<Self> {
        let bytes = table_memory.map(|mib| mib.saturating_mul(1 << 20));
        let mut builder = roadseal::Verifier::builder()
            .strict_regions(strict_regions)
            .table_memory(bytes.unwrap_or(Builder::DEFAULT_TABLE_MEMORY));
        if realtime {
            let limits = ByService::apply(max_age, Limits::default(), Limits::max_age);
            builder = builder.realtime(ByService::apply(max_future, limits, Limits::max_future));
        } else if max_age.is_some() || max_future.is_some() {
            return Err(invalid("max_age and max_future need realtime=True"));
        }
        if let Some(threads) = threads {
            builder = builder.threads(thread_count(threads)?);
        }
        if let Some(backend) = named_backend(backend)? {
            builder = builder.backend(backend);
        }

        let inner = py.detach(|| builder.build()).map_err(failed)?;
        let advice = "make the Verifier in the child, or with threads=1";
        let verifier = Self {
            backend: inner.backend().name(),
            threads: inner.threads(),
            inner: match inner.threads() {
                1 => Shared::new(inner),
                _ => Shared::unforkable(inner, advice),
            },
        };
        verifier.set_trust(py, trust, pin)?;
        Ok(verifier)
    }

    /// Gives a message its record. Under realtime it arrives at `arrival`, or else now.
    #[pyo3(signature = (message, *, arrival=None))]
    fn verify(&self, py: Python<'_>, message: Bytes, arrival: Option<Instant>) -> PyResult<Record> {
        let arrivals = arrival.map(|arrival| Many(vec![arrival]));
        let records = self.verify_many(py, Many(vec![message]), arrivals);
        Ok(records?.remove(0))
    }

    /// Gives each message its record, in order. Messages cost least when given by the thousand.
    #[pyo3(signature = (messages, *, arrivals=None))]
    fn verify_many(
        &self,
        py: Python<'_>,
        messages: Many<Bytes>,
        arrivals: Option<Many<Instant>>,
    ) -> PyResult<Vec<Record>> {
        let count = messages.0.len();
        if let Some(times) = arrivals.as_ref().map(|times| times.0.len())
            && times != count
        {
            return Err(invalid(format!("{count} messages have {times} arrivals")));
        }
        self.inner
            .with_batch(py, count, |verifier| {
                let records = match arrivals {
                    Some(Many(times)) => {
                        let times = times.into_iter().map(|time| time.0);
                        verifier.verify_arrived(&Vec::from_iter(times.zip(&messages.0)))
                    }
                    None => verifier.verify(&messages.0),
                };
                // Only a thread that has the GIL can let go of them cheaply.
                (records.iter().map(Record::from).collect(), messages)
            })
            .map(|(records, _messages)| records)
    }

    /// Gives out the payload of a message that is accepted, and raises NotAccepted for any other.
    fn open(&self, py: Python<'_>, message: Bytes) -> PyResult<Verified> {
        match self.open_many(py, Many(vec![message]))?.remove(0) {
            Opened::Accepted(message) => Ok(message),
            Opened::Refused(record) => Err(record.into_error()),
        }
    }

    /// Gives a Verified for each message that is accepted, and for any other its Record.
    fn open_many(&self, py: Python<'_>, messages: Many<Bytes>) -> PyResult<Vec<Opened>> {
        let opened = self.inner.with_batch(py, messages.0.len(), |verifier| {
            let opened = verifier.open(&messages.0).into_iter().map(|it| match it {
                Ok(message) => Opened::Accepted(message.into()),
                Err(record) => Opened::Refused((&record).into()),
            });
            (opened.collect(), messages)
        });
        opened.map(|(opened, _messages)| opened)
    }

    /// Replaces the trust material, as after a new revocation list. What was learned stays.
    ///
    /// Each thing that cannot be used gives a TrustWarning.
    #[pyo3(signature = (trust, *, pin=None))]
    fn set_trust(
        &self,
        py: Python<'_>,
        trust: Option<Inputs>,
        pin: Option<Inputs>,
    ) -> PyResult<()> {
        warn_of_trust(py, self._set_trust(py, trust, pin)?)
    }

    /// Does what `set_trust` does, and returns the warnings.
    fn _set_trust(
        &self,
        py: Python<'_>,
        trust: Option<Inputs>,
        pin: Option<Inputs>,
    ) -> PyResult<Vec<String>> {
        let (trust, pin) = (trust.unwrap_or_default().0, pin.unwrap_or_default().0);
        let work = move |verifier: &mut roadseal::Verifier| {
            let mut material = Trust::new();
            for (inputs, pinned) in [(&trust, false), (&pin, true)] {
                inputs
                    .iter()
                    .try_for_each(|it| add(&mut material, it, pinned))?;
            }
            let warnings = verifier.set_trust(&material);
            let mut warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
            if verifier.anchors() == 0 && trust.len() + pin.len() > 0 {
                warnings.push(NO_ANCHOR.into());
            }
            Ok(warnings)
        };
        self.inner
            .feed(move |it, send| _ = send(work(it)))?
            .only(py)?
    }

    /// Remembers an encoded certificate as if a message had carried it, and returns its id.
    ///
    /// This supplies a key, and confers no trust.
    fn learn_certificate(&self, py: Python<'_>, certificate: Bytes) -> PyResult<String> {
        let id = self
            .inner
            .with(py, |it| it.learn_certificate(&certificate))?;
        Ok(id.map_err(bad_input)?.to_string())
    }

    /// How many trust anchors it has. With none, no message is accepted.
    #[getter]
    fn anchors(&self, py: Python<'_>) -> PyResult<usize> {
        self.inner.with(py, |verifier| verifier.anchors())
    }

    fn __repr__(&self) -> String {
        let Self {
            backend, threads, ..
        } = self;
        format!("<Verifier backend='{backend}', threads={threads}>")
    }
}

const NO_ANCHOR: &str = "there is no anchor, so nothing can be accepted: give a self-signed root or \
                         manager as trust, or an authority as pin";

fn add(trust: &mut Trust, input: &Input, pinned: bool) -> PyResult<()> {
    let name = input.name();
    if let Input::Path(path) = input {
        path.metadata().map_err(|cause| os_error(&name, &cause))?;
    }
    let added = match (input, pinned) {
        (Input::Path(path), false) => trust.add_path(path),
        (Input::Path(path), true) => trust.pin_path(path),
        (Input::Content(bytes), false) => trust.add_bytes(&name, bytes),
        (Input::Content(bytes), true) => trust.pin_bytes(&name, bytes),
    };
    added.map_err(|cause| InputError::new_err((cause.to_string(), name)))
}

fn thread_count(threads: i64) -> PyResult<NonZero<usize>> {
    let count = usize::try_from(threads).ok().and_then(NonZero::new);
    let count = count.filter(|count| count.get() <= MOST_THREADS);
    count.ok_or_else(|| invalid(format!("threads is 1 to {MOST_THREADS}, and not {threads}")))
}

fn named_backend(name: &str) -> PyResult<Option<Backend>> {
    let mut choices = vec![("auto", None)];
    choices.extend(Backend::ALL.iter().map(|&it| (it.name(), Some(it))));
    choose("backend", name, &choices)
}

impl ByService {
    /// The limit for all services sorts first, so that it does not undo the others.
    fn apply(
        given: Option<Self>,
        limits: Limits,
        set: fn(Limits, Option<Psid>, Duration) -> Limits,
    ) -> Limits {
        let given = given.into_iter().flat_map(|given| given.0);
        given.fold(limits, |limits, (psid, span)| {
            set(limits, psid.map(Psid), span.0)
        })
    }
}

impl FromPyObject<'_, '_> for ByService {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(match object.cast::<PyMapping>() {
            Ok(mapping) => BTreeMap::from_iter(mapping.items()?.extract::<Many<_>>()?.0),
            Err(_) => [(None, object.extract()?)].into(),
        }))
    }
}
