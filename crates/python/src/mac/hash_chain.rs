//! The hash-chain protocol.

use pyo3::prelude::*;
use roadseal_mac::hash_chain as protocol;

use super::{Millis, not_accepted, refused};
use crate::threads::Shared;
use crate::values::{Bytes, Many};

/// Registers members and drivers, traces pseudonyms, revokes drivers and changes the group key.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct HashChainAuthority(Shared<protocol::Authority>);

/// A member of the group, with software models of its tamper-proof and biometric devices.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct HashChainVehicle(Shared<protocol::Vehicle>);

/// Broadcasts the authority's notices.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct RoadsideUnit(Shared<protocol::RoadsideUnit>);

/// A part of a key update or of a revocation list, for a roadside unit to broadcast.
#[pyclass(module = "roadseal.mac", frozen)]
pub struct Notice(protocol::Notice);

/// The authority's name for a vehicle or a roadside unit.
#[pyclass(module = "roadseal.mac", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct MemberId(protocol::MemberId);

/// The authority's name for one driver of one vehicle.
#[pyclass(module = "roadseal.mac", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct DriverId(protocol::DriverId);

/// A fresh packet, seen for the first time, that some holder of the group key made.
#[pyclass(module = "roadseal.mac", frozen, get_all)]
pub struct GroupMessage {
    /// The name that it was sent under, which any member could have used.
    claimed_pseudonym: Vec<u8>,
    /// When it says that it was made.
    time_ms: u64,
    /// What it carries.
    payload: Vec<u8>,
}

#[pymethods]
impl HashChainAuthority {
    #[new]
    fn new(now_ms: Millis) -> PyResult<Self> {
        let authority = protocol::Authority::new(now_ms.time()).map_err(refused)?;
        Ok(Self(Shared::new(authority)))
    }

    /// A vehicle with the group key, and no driver yet.
    fn register_vehicle(&self, py: Python<'_>, now_ms: Millis) -> PyResult<HashChainVehicle> {
        let vehicle = self.0.with(py, |it| it.register_vehicle(now_ms.time()))?;
        Ok(HashChainVehicle(Shared::new(vehicle.map_err(refused)?)))
    }

    /// A roadside unit with the group key, and a certificate that lasts until `end_ms`.
    fn register_roadside_unit(
        &self,
        py: Python<'_>,
        now_ms: Millis,
        end_ms: Millis,
    ) -> PyResult<RoadsideUnit> {
        let period = now_ms.time()..end_ms.time();
        let unit = self.0.with(py, |it| it.register_roadside_unit(period))?;
        Ok(RoadsideUnit(Shared::new(unit.map_err(refused)?)))
    }

    /// Gives a vehicle a key for one more driver, which that biometric sample unlocks.
    fn register_driver(
        &self,
        py: Python<'_>,
        vehicle: &HashChainVehicle,
        biometric: Bytes,
    ) -> PyResult<DriverId> {
        let driver = self.0.with(py, |authority| {
            let register = |it: &mut _| authority.register_driver(it, &biometric);
            vehicle.0.locked(register)
        });
        Ok(DriverId(driver??.map_err(refused)?))
    }

    /// Checks a report, and returns the reporter, the reported driver and that driver's vehicle.
    ///
    /// Any member can use any pseudonym, so this is not evidence.
    fn trace(&self, py: Python<'_>, report: Bytes) -> PyResult<(DriverId, DriverId, MemberId)> {
        let trace = self.0.with(py, |authority| authority.trace(&report))?;
        let trace = trace.map_err(not_accepted)?;
        Ok((
            DriverId(trace.reporter),
            DriverId(trace.driver),
            MemberId(trace.vehicle),
        ))
    }

    /// Lists a driver's pseudonyms for the next 24 hours.
    fn revoke_driver(
        &self,
        py: Python<'_>,
        driver: &DriverId,
        now_ms: Millis,
    ) -> PyResult<Vec<Notice>> {
        let notices = self
            .0
            .with(py, |it| it.revoke_driver(driver.0, now_ms.time()))?;
        Ok(notices.map_err(refused)?.into_iter().map(Notice).collect())
    }

    /// Draws a group key that takes over at `start_ms`, for all members that were never shut out.
    #[pyo3(signature = (start_ms, *, shut_out=None))]
    fn update_key(
        &self,
        py: Python<'_>,
        start_ms: Millis,
        shut_out: Option<Many<MemberId>>,
    ) -> PyResult<Vec<Notice>> {
        let ids: Vec<_> = shut_out
            .iter()
            .flat_map(|it| &it.0)
            .map(|id| id.0)
            .collect();
        let notices = self.0.with(py, |it| it.update_key(start_ms.time(), &ids))?;
        Ok(notices.map_err(refused)?.into_iter().map(Notice).collect())
    }
}

#[pymethods]
impl HashChainVehicle {
    /// The authority's name for it.
    #[getter]
    fn id(&self, py: Python<'_>) -> PyResult<MemberId> {
        self.0.with(py, |vehicle| MemberId(vehicle.id()))
    }

    /// Unlocks the key of the driver that the sample belongs to.
    fn log_in(&self, py: Python<'_>, biometric: Bytes) -> PyResult<()> {
        self.0
            .with(py, |it| it.log_in(&biometric))?
            .map_err(refused)
    }

    /// Stops signing until a driver logs in. The vehicle still receives.
    fn log_out(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, protocol::Vehicle::log_out)
    }

    /// Makes a packet under the driver's pseudonym.
    fn sign(&self, py: Python<'_>, payload: Bytes, now_ms: Millis) -> PyResult<Vec<u8>> {
        let packet = self.0.with(py, |it| it.sign(&payload, now_ms.time()))?;
        packet.map_err(refused)
    }

    /// Checks another vehicle's packet, and raises NotAccepted if it fails.
    fn verify(&self, py: Python<'_>, packet: Bytes, now_ms: Millis) -> PyResult<GroupMessage> {
        let message = self.0.with(py, |it| it.verify(&packet, now_ms.time()))?;
        let message = message.map_err(not_accepted)?;
        Ok(GroupMessage {
            claimed_pseudonym: message.claimed_pseudonym.0.into(),
            time_ms: message.time.millis(),
            payload: message.payload.into(),
        })
    }

    /// Wraps a packet that misbehaves in one of this driver's, for the authority to trace.
    fn report(&self, py: Python<'_>, packet: Bytes, now_ms: Millis) -> PyResult<Vec<u8>> {
        let report = self.0.with(py, |it| it.report(&packet, now_ms.time()))?;
        report.map_err(refused)
    }

    /// Obeys the notice in a roadside unit's packet, or raises NotAccepted.
    fn receive_roadside(&self, py: Python<'_>, packet: Bytes, now_ms: Millis) -> PyResult<()> {
        let applied = self
            .0
            .with(py, |it| it.receive_roadside(&packet, now_ms.time()))?;
        applied.map(drop).map_err(not_accepted)
    }
}

#[pymethods]
impl RoadsideUnit {
    /// The authority's name for it.
    #[getter]
    fn id(&self, py: Python<'_>) -> PyResult<MemberId> {
        self.0.with(py, |unit| MemberId(unit.id()))
    }

    /// Makes a packet that carries a notice. It is fresh for 300 ms, so make one for each repeat.
    fn broadcast(&self, py: Python<'_>, notice: &Notice, now_ms: Millis) -> PyResult<Vec<u8>> {
        let packet = self
            .0
            .with(py, |it| it.broadcast(&notice.0, now_ms.time()))?;
        packet.map_err(refused)
    }
}
