//! TESLA.

use std::num::NonZero;
use std::time::Duration;

use pyo3::prelude::*;
use roadseal_mac::tesla::{Form, Issuer, Limits, Receiver, Schedule, Sender};

use super::{Millis, not_accepted, refused};
use crate::errors::reason_of;
use crate::threads::Shared;
use crate::values::Bytes;

/// Certifies senders, and makes receivers that trust them.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct TeslaIssuer(Shared<Issuer>);

/// Sends under one certificate and one chain. When the chain ends, make another sender.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct TeslaSender(Shared<Sender>);

/// Holds packets until their keys are disclosed, and releases the authentic ones.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct TeslaReceiver(Shared<Receiver>);

/// What came of one packet.
#[pyclass(module = "roadseal.mac", frozen, get_all)]
pub struct TeslaReception {
    /// Why the packet was not taken, such as "late". One that was taken is not yet authentic.
    reason: Option<String>,
    /// Earlier messages that its key proved authentic.
    released: Vec<TeslaMessage>,
    /// How many earlier packets its key proved false.
    forged: usize,
}

/// An authentic message.
#[pyclass(module = "roadseal.mac", frozen, get_all)]
#[derive(Clone)]
pub struct TeslaMessage {
    /// The digest of its sender's certificate.
    sender: Vec<u8>,
    /// When it was made.
    time_ms: u64,
    /// What it carries.
    payload: Vec<u8>,
}

#[pymethods]
impl TeslaIssuer {
    #[new]
    fn new() -> PyResult<Self> {
        Ok(Self(Shared::new(Issuer::new().map_err(refused)?)))
    }

    /// A sender whose chain starts at `start_ms`, by default with 3,000 intervals of 100 ms.
    ///
    /// signed: put an ECDSA signature on every packet too.
    #[pyo3(signature = (start_ms, *, interval_ms=None, intervals=None, signed=false))]
    fn sender(
        &self,
        py: Python<'_>,
        start_ms: Millis,
        interval_ms: Option<NonZero<u16>>,
        intervals: Option<NonZero<u16>>,
        signed: bool,
    ) -> PyResult<TeslaSender> {
        let mut schedule = Schedule::starting(start_ms.time());
        schedule.interval_ms = interval_ms.unwrap_or(schedule.interval_ms);
        schedule.intervals = intervals.unwrap_or(schedule.intervals);
        let length = u64::from(schedule.interval_ms.get()) * u64::from(schedule.intervals.get());
        let validity = schedule.start..schedule.start + Duration::from_millis(length);
        let form = if signed { Form::Signed } else { Form::MacOnly };
        let sender = self
            .0
            .with(py, |it| Sender::new(it.issue(validity)?, form, schedule))?;
        Ok(TeslaSender(Shared::new(sender.map_err(refused)?)))
    }

    /// A receiver that trusts this issuer.
    ///
    /// clock_error_ms: the most that a sender's clock can be ahead, 10. Security rests on it.
    /// senders: how many are known at once, 1,024.
    /// packets_per_sender: how many are held for one, 16.
    /// hash_steps: how many intervals can be missed in a row, 4,096.
    #[pyo3(signature = (
        *, clock_error_ms=None, senders=None, packets_per_sender=None, hash_steps=None,
    ))]
    fn receiver(
        &self,
        py: Python<'_>,
        clock_error_ms: Option<u64>,
        senders: Option<usize>,
        packets_per_sender: Option<usize>,
        hash_steps: Option<u16>,
    ) -> PyResult<TeslaReceiver> {
        let mut limits = Limits::default();
        limits.clock_error = clock_error_ms.map_or(limits.clock_error, Duration::from_millis);
        limits.senders = senders.unwrap_or(limits.senders);
        limits.packets_per_sender = packets_per_sender.unwrap_or(limits.packets_per_sender);
        limits.hash_steps = hash_steps.unwrap_or(limits.hash_steps);
        let key = self.0.with(py, |issuer| issuer.public_key())?;
        Ok(TeslaReceiver(Shared::new(Receiver::new(key, limits))))
    }
}

#[pymethods]
impl TeslaSender {
    /// The certificate and the signed start of the chain. Repeat it for newcomers.
    #[getter]
    fn announcement(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.0.with(py, |sender| sender.announcement().into())
    }

    /// Makes a packet, which also discloses the key of the interval before.
    fn sign(&self, py: Python<'_>, payload: Bytes, now_ms: Millis) -> PyResult<Vec<u8>> {
        let packet = self.0.with(py, |it| it.sign(&payload, now_ms.time()))?;
        packet.map_err(refused)
    }

    /// Makes a packet with only the key of the last interval that is over, to end a series.
    fn disclose(&self, py: Python<'_>, now_ms: Millis) -> PyResult<Vec<u8>> {
        let packet = self.0.with(py, |it| it.disclose(now_ms.time()))?;
        packet.map_err(refused)
    }
}

#[pymethods]
impl TeslaReceiver {
    /// Learns a sender from its announcement, or raises NotAccepted.
    fn add_sender(&self, py: Python<'_>, announcement: Bytes, now_ms: Millis) -> PyResult<()> {
        let added = self
            .0
            .with(py, |it| it.add_sender(&announcement, now_ms.time()))?;
        added.map_err(not_accepted)
    }

    /// Takes a message or a disclosure. Even one that is refused may release earlier messages.
    fn receive(&self, py: Python<'_>, packet: Bytes, now_ms: Millis) -> PyResult<TeslaReception> {
        let reception = self.0.with(py, |it| it.receive(&packet, now_ms.time()))?;
        let released = reception.released.into_iter().map(|message| TeslaMessage {
            sender: message.sender.into(),
            time_ms: message.time.millis(),
            payload: message.payload,
        });
        Ok(TeslaReception {
            reason: reception.refusal.as_ref().map(reason_of),
            released: released.collect(),
            forged: reception.forged,
        })
    }
}
