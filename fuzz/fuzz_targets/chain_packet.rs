//! A vehicle's packet: any bytes, and any change to a real one. Neither is ever accepted.

#![no_main]

mod edits;

use std::sync::{LazyLock, Mutex};

use roadseal_mac::Time;
use roadseal_mac::hash_chain::{Authority, Vehicle};

const NOW: Time = Time::from_millis(1 << 32);

static GROUP: LazyLock<Mutex<(Authority, Vehicle, Vec<u8>)>> = LazyLock::new(|| {
    let mut authority = Authority::new(NOW).unwrap();
    let mut vehicle = authority.register_vehicle(NOW).unwrap();
    authority.register_driver(&mut vehicle, b"").unwrap();
    vehicle.log_in(b"").unwrap();
    let packet = vehicle.sign(b"hello", NOW).unwrap();
    Mutex::new((authority, vehicle, packet))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (authority, vehicle, real) = &mut *GROUP.lock().unwrap();
    for packet in [data, &edits::changed(real, data)] {
        assert!(packet == real || vehicle.verify(packet, NOW).is_err());
        // The tag on this report is good, so the packet inside is read too.
        if let Ok(report) = vehicle.report(packet, NOW) {
            assert_eq!(authority.trace(&report).is_ok(), packet == real);
        }
    }
});
