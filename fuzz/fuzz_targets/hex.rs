//! Hex text after one good line, as UTF-8 and as UTF-16.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = [b"1200050103800100\n", data].concat();
    roadseal_fuzz::container(&text);
    let text = String::from_utf8_lossy(&text);
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    roadseal_fuzz::container(&[b"\xff\xfe", &wide[..], data].concat());
});
