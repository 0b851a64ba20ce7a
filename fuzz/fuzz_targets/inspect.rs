//! The text and the JSON of any frame.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| roadseal_fuzz::inspect(data));
