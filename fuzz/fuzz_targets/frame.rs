//! The layers of a frame. The first two bytes choose the link type.

#![no_main]

use roadseal_capture::Link;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match data {
        [high @ (0 | 1), low, bytes @ ..] => {
            roadseal_fuzz::frame(Link::Pcap(u16::from_be_bytes([*high, *low]).into()), bytes);
        }
        _ => roadseal_fuzz::frame(Link::Unknown, data),
    }
});
