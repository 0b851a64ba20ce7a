//! Any stream: format detection, gzip and raw files.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| roadseal_fuzz::container(data));
