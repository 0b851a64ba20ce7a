//! The headers and records of pcap, behind each magic number.

#![no_main]

const MAGICS: [u32; 3] = [0xa1b2_c3d4, 0xa1b2_3c4d, 0xa1b2_cd34];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let [choice, rest @ ..] = data {
        let magic = MAGICS[usize::from(choice / 2) % MAGICS.len()];
        let magic = [magic.to_le_bytes(), magic.to_be_bytes()][usize::from(choice % 2)];
        roadseal_fuzz::container(&[&magic, rest].concat());
    }
});
