//! Certificates, their fragments, what a stranger costs, and verify-on-demand.

use roadseal_lab::channel::{Channel, Queue, Traffic};
use roadseal_lab::{Cost, Radio};

use crate::assert_near;
use crate::channel::run;

/// The partially hybrid design: a beacon of 168 bytes, and a certificate in every five.
fn hybrid(certificate: f64, radio: Radio) -> Cost {
    let mut cost = Cost::given(1e-6).with_bytes(168.0, certificate, 5);
    (cost.radio, cost.frame_bytes) = (radio, radio.frame_bytes());
    cost
}

#[test]
fn a_hybrid_certificate_has_as_many_fragments_as_its_frames_need() {
    // Falcon-512, ML-DSA-44 and SLH-DSA-128s. On C-V2X the last two would need 10 and 30.
    let fragments = |radio| [858.0, 2612.0, 8048.0].map(|bytes| hybrid(bytes, radio).fragments());
    assert_eq!(fragments(Radio::Dsrc), [Some(1), Some(2), Some(4)]);
    assert_eq!(fragments(Radio::CV2x), [Some(4), None, None]);
}

#[test]
fn a_c_v2x_packet_takes_whole_subchannels() {
    let cost = hybrid(858.0, Radio::CV2x);
    // 168 bytes take two subchannels of five, and 383 take them all.
    assert_eq!(
        [0, 3, 4].map(|phase| cost.airtime_ms(phase)),
        [1.0, 1.0, 0.4]
    );
    assert_eq!(cost.air_capacity(), 113);
}

#[test]
fn a_stranger_waits_for_every_fragment() {
    // By where it is in its cycle of five when it comes into range, it sends this many more beacons.
    let whole = [0.0, 4.0, 3.0, 2.0, 1.0];
    let in_four = [3.0, 4.0, 4.0, 4.0, 4.0];
    for (radio, beacons, on_air) in [(Radio::Dsrc, whole, 1.464), (Radio::CV2x, in_four, 1.0)] {
        let outcome = run(50, hybrid(858.0, radio), |channel| {
            (channel.stay_s, channel.loss) = (Some(1.0), Some(0.0));
        });
        let mean = 100.0 * beacons.iter().sum::<f64>() / 5.0;
        assert_eq!(
            (outcome.strangers, outcome.strangers_verified),
            (3000, 3000)
        );
        assert_near(outcome.mean_first_ms.unwrap(), mean + 1.5 + on_air, 8.0);
        assert_near(outcome.verified_ratio, 1.0 - mean / 1000.0, 0.008);
        assert_eq!(outcome.verified + outcome.without_certificate, outcome.sent);
    }
}

#[test]
fn one_cycle_delivers_a_certificate_only_if_no_fragment_is_lost() {
    // Each pseudonym lasts one cycle, and starts with its first fragment.
    let outcome = run(50, hybrid(858.0, Radio::CV2x), |channel| {
        (channel.pseudonym_s, channel.loss) = (Some(0.5), Some(0.2));
    });
    assert_near(
        outcome.strangers_verified as f64 / outcome.strangers as f64,
        0.8_f64.powi(4),
        0.015,
    );
}

#[test]
fn a_road_that_nobody_leaves_still_times_its_strangers_and_loses_nothing_to_them() {
    let mut channel = Channel::new(20);
    (channel.seconds, channel.loss) = (5.0, Some(0.0));
    let outcome = (channel.study(&Traffic::Crowd, &hybrid(858.0, Radio::CV2x))).unwrap();
    assert_eq!(outcome.verified_ratio, 1.0);
    assert!((300.0..410.0).contains(&outcome.mean_first_ms.unwrap()));
}

#[test]
fn a_stranger_costs_its_first_message_and_its_warm_up() {
    let delay = |pseudonym_s| {
        let mut cost = Cost::given(1.0);
        (cost.first_verify_ms, cost.warm_up_ms) = (Some(41.0), 2.0);
        let outcome = run(1, cost, |channel| {
            (channel.pseudonym_s, channel.loss) = (pseudonym_s, Some(0.0))
        });
        outcome.mean_delay_ms.unwrap()
    };
    // Of a hundred messages, one takes 40 ms more and twenty take 2 ms more.
    assert_near(delay(Some(10.0)) - delay(None), 0.8, 1e-3);
}

#[test]
fn a_forgery_in_a_new_name_costs_what_a_stranger_does() {
    let share = |impersonate| {
        let mut cost = Cost::given(0.1);
        cost.first_verify_ms = Some(1.9);
        let outcome = run(100, cost, |channel| {
            (channel.loss, channel.forged_per_second, channel.impersonate) =
                (Some(0.0), 1000.0, impersonate);
        });
        outcome.verified_ratio
    };
    assert_near(share(false), 0.5, 0.02);
    assert_eq!(share(true), 1.0);
}

#[test]
fn verify_on_demand_rescues_a_slow_verifier_until_a_forger_asks_for_its_time() {
    let outcome = |forged_per_second| {
        run(100, Cost::given(5.0), |channel| {
            channel.queue = Queue::OnDemand {
                share: 0.1,
                within_m: 50.0,
            };
            (channel.loss, channel.forged_per_second) = (Some(0.0), forged_per_second);
        })
    };
    let quiet = outcome(0.0);
    assert_eq!(
        (quiet.demanded, quiet.demanded_ratio, quiet.verified_ratio),
        (Some(3000), Some(1.0), 0.1)
    );
    assert_near(outcome(900.0).demanded_ratio.unwrap(), 0.2, 0.04);
}
