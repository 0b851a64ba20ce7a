//! The blocks of pcapng.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    roadseal_fuzz::container(&[b"\x0a\x0d\x0d\x0a", data].concat());
});
