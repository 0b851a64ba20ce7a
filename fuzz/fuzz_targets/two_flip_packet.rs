//! A packet of the 2FLIP stand-in: any bytes, and any change to a real one.

#![no_main]

mod edits;

use std::sync::{LazyLock, Mutex};

use roadseal_mac::Time;
use roadseal_mac::two_flip::{StandInAuthority, StandInDevice};

const NOW: Time = Time::from_millis(1 << 32);

static GROUP: LazyLock<Mutex<(StandInAuthority, StandInDevice, Vec<u8>)>> = LazyLock::new(|| {
    let mut authority = StandInAuthority::new().unwrap();
    let mut device = authority.register(b"").unwrap();
    let packet = device.sign(b"", b"hello", NOW).unwrap();
    Mutex::new((authority, device, packet))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (authority, device, real) = &mut *GROUP.lock().unwrap();
    for packet in [data, &edits::changed(real, data)] {
        assert!(packet == real || device.verify(packet, NOW).is_err());
        assert_eq!(authority.trace(packet).is_ok(), packet == real);
    }
});
