//! Verifying.

use std::ffi::{CString, c_char, c_int, c_void};
use std::fmt::Write;
use std::ptr::{null, null_mut};

use roadseal::{Event, Source, UnixTime, Verifier};

use crate::arguments::{
    self, array, byte_strings, output, outputs, reference, roadseal_bytes, sized,
};
use crate::handle::{self, Handle};
use crate::options::roadseal_options;
use crate::record::{Records, roadseal_record, with_record};
use crate::status::roadseal_status::{ROADSEAL_ERROR_STOPPED, ROADSEAL_ERROR_SYSTEM};
use crate::status::{Failure, Result, c_string, guard, roadseal_status};
use crate::trust::roadseal_trust;

/// Verifies messages. It remembers certificates and builds tables for the senders that it hears
/// often, in bounded memory, so keep one for as long as the traffic lasts.
pub struct roadseal_verifier(Handle<State>);

struct State {
    verifier: Verifier,
    records: Records,
    warnings: CString,
}

/// Takes the record of a frame, which lasts until it returns. It returns 0 to go on.
pub type roadseal_frame_fn =
    Option<unsafe extern "C" fn(context: *mut c_void, record: *const roadseal_record) -> c_int>;

/// Makes a verifier, which accepts nothing until it is given a trust. `options` may be NULL.
///
/// Its threads do not survive a fork, so make it afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verifier_new(
    options: *const roadseal_options,
    verifier: *mut *mut roadseal_verifier,
) -> roadseal_status {
    guard(|| {
        // SAFETY: the crate's contract.
        let verifier = unsafe { output("verifier", verifier, null_mut()) }?;
        let builder = if options.is_null() {
            Verifier::builder()
        } else {
            // SAFETY: the crate's contract.
            unsafe { sized("options", options)?.builder() }?
        };
        let built = builder.build();
        *verifier = handle::give(roadseal_verifier(Handle::new(State {
            verifier: built.map_err(|error| Failure::new(ROADSEAL_ERROR_SYSTEM, error))?,
            records: Records::default(),
            warnings: CString::default(),
        })));
        Ok(())
    })
}

/// Replaces what the verifier trusts with a copy of `trust`. Material that cannot be used is no
/// error, but causes warnings.
///
/// `anchors`, which may be NULL, gets the number of trust anchors. With none, nothing is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verifier_set_trust(
    verifier: *mut roadseal_verifier,
    trust: *const roadseal_trust,
    anchors: *mut usize,
) -> roadseal_status {
    guard(|| {
        // SAFETY: the crate's contract.
        let (anchors, verifier, trust) = unsafe {
            (
                (!anchors.is_null()).then(|| output("anchors", anchors, 0)),
                reference("verifier", verifier)?,
                reference("trust", trust)?,
            )
        };
        let (anchors, mut state) = (anchors.transpose()?, verifier.0.write()?);
        let warnings = state.verifier.set_trust(&*trust.0.read()?);
        let lines = warnings.iter().map(|warning| format!("{warning}\n"));
        state.warnings = c_string(String::from_iter(lines));
        if let Some(anchors) = anchors {
            *anchors = state.verifier.anchors();
        }
        Ok(())
    })
}

/// Gives the warnings of the last roadseal_verifier_set_trust or roadseal_verify_file, each ending
/// in a newline, or "". They last until the next of those calls, or until the verifier is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verifier_warnings(
    verifier: *const roadseal_verifier,
    warnings: *mut *const c_char,
) -> roadseal_status {
    guard(|| {
        // SAFETY: the crate's contract.
        let (warnings, verifier) = unsafe {
            let warnings = output("warnings", warnings, null())?;
            (warnings, reference("verifier", verifier)?)
        };
        *warnings = verifier.0.write()?.warnings.as_ptr();
        Ok(())
    })
}

/// Verifies one message: the secured part of a packet, which starts with 03, or 02 in the legacy
/// format. Bytes after its end are ignored, and one that is cut short is rejected as malformed.
///
/// `arrival_us` is when it arrived, in microseconds since 1970. It may be NULL, which a real-time
/// verifier takes for now.
///
/// The record lasts until the next roadseal_verify or roadseal_verify_batch on this verifier, or
/// until that is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verify(
    verifier: *mut roadseal_verifier,
    message: *const u8,
    size: usize,
    arrival_us: *const i64,
    record: *mut *const roadseal_record,
) -> roadseal_status {
    guard(|| {
        // SAFETY: the crate's contract.
        let (record, verifier, message, arrivals) = unsafe {
            (
                outputs("record", record, 1, null())?,
                reference("verifier", verifier)?,
                array("message", message, size)?,
                times("arrival_us", arrival_us, 1)?,
            )
        };
        verifier.0.write()?.verify(&[message], &arrivals, record);
        Ok(())
    })
}

/// Verifies `count` messages as roadseal_verify does, but together, which costs less for each.
///
/// `arrivals_us` is NULL or has `count` times. `records` has room for `count` pointers, and gets
/// them in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verify_batch(
    verifier: *mut roadseal_verifier,
    messages: *const roadseal_bytes,
    count: usize,
    arrivals_us: *const i64,
    records: *mut *const roadseal_record,
) -> roadseal_status {
    guard(|| {
        // SAFETY: the crate's contract.
        let (records, verifier, messages, arrivals) = unsafe {
            (
                outputs("records", records, count, null())?,
                reference("verifier", verifier)?,
                byte_strings("messages", messages, count)?,
                times("arrivals_us", arrivals_us, count)?,
            )
        };
        verifier.0.write()?.verify(&messages, &arrivals, records);
        Ok(())
    })
}

/// Verifies a pcap, pcapng, hex or raw file, gzipped or not, in bounded memory. It calls `on_frame`
/// with `context`, which may be NULL, and each frame's record, in order.
///
/// A capture that is cut short is no error, but causes a warning. A real-time verifier takes the
/// capture times for arrival times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verify_file(
    verifier: *mut roadseal_verifier,
    path: *const c_char,
    on_frame: roadseal_frame_fn,
    context: *mut c_void,
) -> roadseal_status {
    guard(|| {
        // SAFETY: the crate's contract.
        let (verifier, path) = unsafe {
            let verifier = reference("verifier", verifier)?;
            (verifier, arguments::path("path", path)?)
        };
        let on_frame = on_frame.ok_or_else(|| Failure::argument("on_frame is null"))?;
        // SAFETY: the callback gets its own context, and a record that outlasts the call.
        let goes_on = |record: &roadseal_record| unsafe { on_frame(context, record) == 0 };

        let (mut state, mut warnings, name) = (verifier.0.write()?, String::new(), path.display());
        let mut run = state.verifier.verify_sources([Source::path(path)]);
        let result = run.try_for_each(|event| match event {
            Event::Frames(frames) if !frames.iter().all(|frame| with_record(frame, goes_on)) => {
                Err(Failure::new(
                    ROADSEAL_ERROR_STOPPED,
                    "on_frame asked to stop",
                ))
            }
            Event::Failure(failure) => Err(Failure::input(format_args!("{name}: {failure}"))),
            Event::Warning(warning) => {
                writeln!(warnings, "{name}: {warning}").map_err(Failure::input)
            }
            _ => Ok(()),
        });
        drop(run);
        state.warnings = c_string(warnings);
        result
    })
}

/// Ends a verifier, which may be NULL, and its records and threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn roadseal_verifier_free(verifier: *mut roadseal_verifier) {
    // SAFETY: the crate's contract.
    unsafe { handle::free(verifier) }
}

impl State {
    /// `arrivals` is empty, or as long as the other two.
    fn verify(
        &mut self,
        messages: &[&[u8]],
        arrivals: &[UnixTime],
        out: &mut [*const roadseal_record],
    ) {
        let timed = Vec::from_iter(arrivals.iter().copied().zip(messages));
        let opened = if timed.is_empty() {
            self.verifier.open(messages)
        } else {
            self.verifier.open_arrived(&timed)
        };
        for (out, record) in out.iter_mut().zip(self.records.replace(opened, arrivals)) {
            *out = record;
        }
    }
}

/// No times for a null pointer.
///
/// # Safety
///
/// As for [`array`].
unsafe fn times(name: &str, micros: *const i64, count: usize) -> Result<Vec<UnixTime>> {
    let count = if micros.is_null() { 0 } else { count };
    let time = |&micros: &i64| {
        let nanos = micros.rem_euclid(1_000_000).cast_unsigned() * 1000;
        let time = UnixTime::new(micros.div_euclid(1_000_000), nanos);
        // The constructor clamps, and nanoseconds by mistake would be clamped.
        let wrong = || format!("{name} has {micros}, which is no time in microseconds since 1970");
        (time.as_micros() == micros)
            .then_some(time)
            .ok_or_else(|| Failure::argument(wrong()))
    };
    // SAFETY: the caller vouches for it.
    let micros = unsafe { array(name, micros, count) }?;
    micros.iter().map(time).collect()
}
