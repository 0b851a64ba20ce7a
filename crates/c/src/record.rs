//! The record of a message.

use std::ffi::{CString, c_char, c_void};
use std::ptr::null;
use std::sync::OnceLock;

use roadseal::{Frame, Record, UnixTime, Verified};

use crate::arguments::{reference, roadseal_bytes};
use crate::codes::*;
use crate::status::{c_string, guard};

/// A bit of a record's `has`: `psid` is set.
pub const ROADSEAL_HAS_PSID: u32 = 1;
/// A bit of a record's `has`: `generation_time` is set.
pub const ROADSEAL_HAS_GENERATION_TIME: u32 = 2;
/// A bit of a record's `has`: `signer_id` is set.
pub const ROADSEAL_HAS_SIGNER_ID: u32 = 4;
/// A bit of a record's `has`: `arrival_us` is set.
pub const ROADSEAL_HAS_ARRIVAL: u32 = 8;

/// What was found in a message. Only the library makes one. Any thread may read it while it lasts.
///
/// The header's fields are as the sender wrote them: they prove nothing unless the verdict does.
#[repr(C)]
pub struct roadseal_record {
    pub verdict: roadseal_verdict,
    pub reason: roadseal_reason,
    pub signature: roadseal_signature,
    pub security: roadseal_security,
    pub signer_kind: roadseal_signer_kind,
    pub curve: roadseal_curve,
    /// The result code of IEEE 1609.2's verification service: 1 is success, and 0 is none.
    pub ieee_code: u32,
    /// ROADSEAL_HAS_ bits. A field that is not set is 0.
    pub has: u32,
    /// The service.
    pub psid: u64,
    /// A Time64: TAI microseconds since 2004.
    pub generation_time: u64,
    /// The HashedId8 of the signer's certificate.
    pub signer_id: [u8; 8],
    /// From 1: the place in the batch, or Wireshark's frame number.
    pub number: u64,
    /// The arrival time that was given, or the capture time, in microseconds since 1970.
    pub arrival_us: i64,
    /// What the signer sent. It points into the caller's message, and lasts as long as that does.
    /// `data` is NULL unless the message is accepted, and for the frames of a file.
    pub payload: roadseal_bytes,
    /// With a payload, the signer's service-specific permissions. `data` is NULL if it has none.
    /// Whether they allow the payload is for the application to say.
    pub ssp: roadseal_bytes,
    /// For the library's use.
    pub internal: *const c_void,
}

// SAFETY: a record's pointers are only read, and lead to bytes and to a `Backing`, which is `Sync`.
unsafe impl Send for roadseal_record {}

/// The evidence for the verdict, in words that may change between releases.
///
/// It lasts as long as the record. It is NULL only if `record` is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_record_detail(record: *const roadseal_record) -> *const c_char {
    let mut detail = null();
    guard(|| {
        // SAFETY: by the crate's contract the record has not ended, and so nor has its backing.
        let backing = unsafe {
            let internal = reference("record", record)?.internal;
            reference("record->internal", internal.cast::<Backing>())?
        };
        let words = || c_string(backing.record.detail());
        detail = backing.detail.get_or_init(words).as_ptr();
        Ok(())
    });
    detail
}

/// What a [`roadseal_record`] points to. It must not move while that lasts.
pub struct Backing {
    record: Record,
    ssp: Option<Box<[u8]>>,
    /// Few callers read it, so it is written when one asks.
    detail: OnceLock<CString>,
}

/// The records of a verifier's last call.
#[derive(Default)]
pub struct Records {
    backings: Vec<Backing>,
    views: Vec<roadseal_record>,
}

impl Records {
    pub fn replace(
        &mut self,
        opened: Vec<Result<Verified, Record>>,
        arrivals: &[UnixTime],
    ) -> &[roadseal_record] {
        self.views.clear();
        self.backings.clear();
        // With room for all, no backing moves.
        self.backings.reserve(opened.len());
        for (index, opened) in opened.into_iter().enumerate() {
            let payload = opened.as_ref().ok().map(Verified::payload);
            self.backings.push(match opened {
                Ok(message) => Backing::new(message.record().clone(), message.ssp()),
                Err(record) => Backing::new(record, None),
            });
            let (backing, arrival) = (&self.backings[index], arrivals.get(index).copied());
            let view = backing.view(index as u64 + 1, arrival, payload);
            self.views.push(view);
        }
        &self.views
    }
}

/// Lends out the record of a frame.
pub fn with_record<R>(frame: Frame, visit: impl FnOnce(&roadseal_record) -> R) -> R {
    let backing = Backing::new(frame.record.clone(), None);
    visit(&backing.view(frame.number, frame.time, None))
}

impl Backing {
    fn new(record: Record, ssp: Option<&[u8]>) -> Self {
        Self {
            record,
            ssp: ssp.map(Box::from),
            detail: OnceLock::new(),
        }
    }

    fn view(
        &self,
        number: u64,
        arrival: Option<UnixTime>,
        payload: Option<&[u8]>,
    ) -> roadseal_record {
        let record = &self.record;
        let (psid, time, id) = (record.psid(), record.generation_time(), record.signer_id());
        roadseal_record {
            verdict: Code::of(Some(record.verdict())),
            reason: Code::of(record.reason()),
            signature: Code::of(Some(record.signature())),
            security: Code::of(Some(record.security())),
            signer_kind: Code::of(record.signer_kind()),
            curve: Code::of(record.curve()),
            ieee_code: record.ieee_code().map_or(0, u32::from),
            has: psid.map_or(0, |_| ROADSEAL_HAS_PSID)
                | time.map_or(0, |_| ROADSEAL_HAS_GENERATION_TIME)
                | id.map_or(0, |_| ROADSEAL_HAS_SIGNER_ID)
                | arrival.map_or(0, |_| ROADSEAL_HAS_ARRIVAL),
            psid: psid.map_or(0, |psid| psid.0),
            generation_time: time.map_or(0, |time| time.0),
            signer_id: id.map_or([0; 8], |id| id.0),
            number,
            arrival_us: arrival.map_or(0, UnixTime::as_micros),
            payload: roadseal_bytes::new(payload),
            ssp: roadseal_bytes::new(self.ssp.as_deref()),
            internal: (&raw const *self).cast(),
        }
    }
}
