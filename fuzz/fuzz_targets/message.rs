//! Version 3 and legacy messages.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| roadseal_fuzz::message(data));
