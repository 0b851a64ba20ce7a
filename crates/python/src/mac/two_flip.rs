//! The stand-in for 2FLIP.

use pyo3::prelude::*;
use roadseal_mac::two_flip::{StandInAuthority, StandInDevice};

use super::{Millis, not_accepted, refused};
use crate::threads::Shared;
use crate::values::Bytes;

/// The authority of a stand-in that has the size and cost of 2FLIP, and is not that protocol.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct TwoFlipAuthority(Shared<StandInAuthority>);

/// One driver's login device and tamper-proof device in the stand-in, modelled in software.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct TwoFlipDevice(Shared<StandInDevice>);

#[pymethods]
impl TwoFlipAuthority {
    #[new]
    fn new() -> PyResult<Self> {
        Ok(Self(Shared::new(StandInAuthority::new().map_err(refused)?)))
    }

    /// A device for the next driver. Drivers are numbered from 0.
    fn register(&self, py: Python<'_>, biometric: Bytes) -> PyResult<TwoFlipDevice> {
        let device = self.0.with(py, |it| it.register(&biometric))?;
        Ok(TwoFlipDevice(Shared::new(device.map_err(refused)?)))
    }

    /// The number of the driver that a packet was sent as, which is not evidence.
    fn trace(&self, py: Python<'_>, packet: Bytes) -> PyResult<usize> {
        self.0
            .with(py, |it| it.trace(&packet))?
            .map_err(not_accepted)
    }
}

#[pymethods]
impl TwoFlipDevice {
    /// Checks both factors. A device receives only while its driver is logged in.
    fn log_in(&self, py: Python<'_>, biometric: Bytes, now_ms: Millis) -> PyResult<()> {
        let session = self.0.with(py, |it| it.log_in(&biometric, now_ms.time()))?;
        session.map_err(refused)
    }

    /// Logs in, as 2FLIP does for every message, and makes a packet.
    fn sign(
        &self,
        py: Python<'_>,
        biometric: Bytes,
        payload: Bytes,
        now_ms: Millis,
    ) -> PyResult<Vec<u8>> {
        let packet = self
            .0
            .with(py, |it| it.sign(&biometric, &payload, now_ms.time()))?;
        packet.map_err(refused)
    }

    /// Checks a packet and gives its payload, or raises NotAccepted.
    fn verify(&self, py: Python<'_>, packet: Bytes, now_ms: Millis) -> PyResult<Vec<u8>> {
        let payload = self.0.with(py, |it| it.verify(&packet, now_ms.time()))?;
        payload.map(Into::into).map_err(not_accepted)
    }
}
