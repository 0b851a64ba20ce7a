//! A key or signature file. What is read is written back to the same effect.

#![no_main]

use roadseal_schemes::file::Document;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for head in [
        "",
        "roadseal-signature v1\n",
        "roadseal-public-key v1 scheme x hex ",
    ] {
        if let Ok(document) = Document::parse(&[head.as_bytes(), data].concat()) {
            assert!(Document::parse(document.to_text().as_bytes()) == Ok(document));
        }
    }
});
