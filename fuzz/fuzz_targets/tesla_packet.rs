//! TESLA's announcement, message and disclosure. Only the real message is ever released.

#![no_main]

mod edits;

use std::sync::LazyLock;
use std::time::Duration;

use edits::changed;
use roadseal_mac::Time;
use roadseal_mac::tesla::{Form, Issuer, IssuerKey, Limits, Receiver, Schedule, Sender};

const NOW: Time = Time::from_millis(1 << 32);
const LATER: Time = Time::from_millis((1 << 32) + 100);

static SENT: LazyLock<[(IssuerKey, [Vec<u8>; 3]); 2]> = LazyLock::new(|| {
    [Form::MacOnly, Form::Signed].map(|form| {
        let mut issuer = Issuer::new().unwrap();
        let credential = issuer.issue(NOW..NOW + Duration::from_secs(300)).unwrap();
        let mut sender = Sender::new(credential, form, Schedule::starting(NOW)).unwrap();
        let packets = [
            sender.announcement().to_vec(),
            sender.sign(b"hello", NOW).unwrap(),
            sender.disclose(LATER).unwrap(),
        ];
        (issuer.public_key(), packets)
    })
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (issuer, [announcement, message, disclosure]) = &SENT[data.len() % 2];
    let mut receiver = Receiver::new(issuer.clone(), Limits::default());
    let other = changed(announcement, data);
    assert_eq!(
        receiver.add_sender(&other, NOW).is_ok(),
        other == *announcement
    );
    receiver.add_sender(announcement, NOW).unwrap();

    let mut released = Vec::new();
    for (real, now) in [(message, NOW), (disclosure, LATER)] {
        for packet in [data, &changed(real, data), real] {
            released.extend(receiver.receive(packet, now).released);
        }
    }
    assert!(matches!(&released[..], [only] if only.payload == b"hello" && only.time == NOW));
});
