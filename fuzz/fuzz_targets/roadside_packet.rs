//! A roadside unit's packet, at a vehicle that lacks the key and so reads the notice with no tag.

#![no_main]

mod edits;

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use roadseal_mac::Time;
use roadseal_mac::hash_chain::{Authority, Vehicle};

const NOW: Time = Time::from_millis(1 << 32);

static GROUP: LazyLock<Mutex<(Vehicle, Vec<u8>)>> = LazyLock::new(|| {
    let second = Duration::from_secs(1);
    let mut authority = Authority::new(NOW - second).unwrap();
    let mut unit = authority
        .register_roadside_unit(NOW - second..NOW + second)
        .unwrap();
    let vehicle = authority.register_vehicle(NOW).unwrap();
    let update = authority.update_key(NOW, &[]).unwrap();
    Mutex::new((vehicle, unit.broadcast(&update[0], NOW).unwrap()))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (vehicle, real) = &mut *GROUP.lock().unwrap();
    let changed = edits::changed(real, data);
    let is_real_but_for_its_tag =
        changed.get(..181) == real.get(..181) && changed.get(193..) == real.get(193..);
    // A clock that swings by 100 ms keeps the rate limit out of the way.
    assert!(vehicle.receive_roadside(data, NOW).is_err());
    for now in [NOW, NOW + Duration::from_millis(100)] {
        assert!(is_real_but_for_its_tag || vehicle.receive_roadside(&changed, now).is_err());
    }
});
