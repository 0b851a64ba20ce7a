//! Version 3 and legacy certificates.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| roadseal_fuzz::certificate(data));
