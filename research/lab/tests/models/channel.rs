use roadseal_lab::channel::{Channel, Outcome, Queue};
use roadseal_lab::{Cost, Radio};

use crate::assert_near;

pub fn run(vehicles: u32, cost: Cost, change: impl FnOnce(&mut Channel)) -> Outcome {
    let mut channel = Channel::new(vehicles);
    channel.seconds = 3000.0 / f64::from(vehicles);
    change(&mut channel);
    channel.simulate(&cost).unwrap()
}

fn batched(verify_ms: f64, batch_verify_ms: f64) -> Cost {
    let mut cost = Cost::given(verify_ms);
    (cost.batch_verify_ms, cost.is_one_equation) = (Some(batch_verify_ms), true);
    cost
}

#[test]
fn the_share_verified_is_the_closed_forms() {
    for (vehicles, verify_ms, ratio) in [
        (10, 0.04, 0.99),
        (100, 0.04, 0.95),
        (100, 1.0, 0.95),
        (100, 6.12, 0.1634),
        (100, 28.5, 0.0351),
        (3000, 0.06, 0.5556),
    ] {
        let outcome = run(vehicles, Cost::given(verify_ms), |_| {});
        assert_eq!(outcome.sent, 30_000);
        assert_eq!(outcome.verified + outcome.dropped, outcome.received);
        assert_near(outcome.verified_ratio, ratio, 0.005 * ratio);
        assert_near(outcome.closed_form_ratio.unwrap(), ratio, 1e-4);
    }
}

#[test]
fn forgeries_take_their_share_even_of_a_verifier_whose_time_divides_the_interval() {
    for seed in 1..=3 {
        let outcome = run(100, Cost::given(0.5), |channel| {
            (channel.seconds, channel.forged_per_second, channel.seed) = (20.0, 9000.0, seed);
        });
        assert_near(outcome.verified_ratio, 0.2, 0.01);
    }
}

#[test]
fn a_lone_vehicles_delay_is_two_milliseconds_and_the_cryptography() {
    let mut cost = Cost::given(28.5);
    cost.sign_ms = 29.3;
    assert_near(run(1, cost, |_| {}).mean_delay_ms.unwrap(), 59.8, 0.01);
    let airtime_ms = |bytes| Radio::Dsrc.airtime_ms(bytes, 2304);
    assert_near(airtime_ms(1000.0) - airtime_ms(250.0), 1.0, 1e-9);
}

#[test]
fn the_wait_in_the_queue_is_pollaczek_and_khinchines() {
    // Many vehicles, each seldom heard, arrive as a Poisson process. At a load of a half, the mean
    // wait is then half of one verification.
    let outcome = run(2000, Cost::given(1.0), |channel| {
        (channel.loss, channel.seconds) = (Some(0.975), 40.0)
    });
    assert_near(outcome.mean_delay_ms.unwrap() - 2.0 - 1.0, 0.5, 0.05);
}

#[test]
fn no_packet_is_verified_after_it_has_expired() {
    let outcome = run(100, Cost::given(5.0), |channel| channel.expiry_ms = 40.0);
    assert!((45.0..47.01).contains(&outcome.max_delay_ms.unwrap()));
}

#[test]
fn the_seed_alone_decides_the_result() {
    let [a, b, c] = [1, 1, 2].map(|seed| run(100, Cost::given(0.9), |channel| channel.seed = seed));
    assert!(a == b && a != c);
}

#[test]
fn tesla_waits_for_the_next_packet_that_is_not_lost() {
    let mut cost = Cost::given(0.001);
    cost.waits_for_key = true;
    let outcome = run(10, cost, |channel| channel.loss = Some(0.2));
    assert_near(outcome.mean_delay_ms.unwrap(), 2.0 + 100.0 / 0.8, 1.5);
    assert_eq!(outcome.verified, outcome.received);
}

#[test]
fn forgeries_in_a_senders_name_fill_teslas_buffer() {
    let share = |held_per_sender, impersonate| {
        let mut cost = Cost::given(0.001);
        (cost.waits_for_key, cost.held_per_sender) = (true, held_per_sender);
        let outcome = run(100, cost, |channel| {
            (channel.seconds, channel.loss) = (10.0, Some(0.0));
            (channel.forged_per_second, channel.impersonate) = (16_000.0, impersonate);
        });
        (outcome.verified_ratio, outcome.closed_form_ratio)
    };
    // Sixteen forgeries come in each name in 100 ms. By Poisson's law, fewer do with this chance.
    let (flooded, closed_form) = share(Some(16), true);
    assert_near(flooded, 0.4667, 0.015);
    assert_eq!(closed_form, None);
    assert_eq!(
        [share(Some(16), false), share(None, true)],
        [(1.0, Some(1.0)); 2]
    );
}

#[test]
fn a_scheme_whose_longest_packet_is_no_frame_has_nothing_verified() {
    for (longest, share) in [(2304.0, 1.0), (2305.0, 0.0)] {
        let mut cost = Cost::given(0.001);
        cost.longest_packet_bytes = longest;
        let outcome = run(100, cost, |channel| channel.loss = Some(0.0));
        assert_eq!(
            (outcome.verified_ratio, outcome.closed_form_ratio),
            (share, Some(share))
        );
    }
}

#[test]
fn a_batch_waits_to_fill_and_no_longer_than_it_may() {
    let delay = |size, fill_ms| {
        let outcome = run(1000, Cost::given(1e-6), |channel| {
            (channel.queue, channel.loss) = (Queue::Batches { size, fill_ms }, Some(0.5));
        });
        outcome.mean_delay_ms.unwrap() - 2.0
    };
    // Five packets arrive in a millisecond.
    assert_near(delay(101, 90.0), 10.0, 0.3);
    assert_near(delay(101, 6.0), 3.1, 0.2);
}

#[test]
fn batches_raise_the_capacity_until_forgeries_spoil_them() {
    let cost = batched(1.0, 0.25);
    // 199 packets fit in half the expiry time, and take 49.83 ms.
    let full = run(1000, cost, |_| {});
    assert_near(full.verified_ratio, 0.3994, 0.003);
    assert_near(full.closed_form_ratio.unwrap(), 0.3994, 1e-4);
    let spoiled = run(1000, cost, |channel| channel.forged_per_second = 1000.0);
    assert!(spoiled.verified_ratio < 0.15 && spoiled.closed_form_ratio.is_none());
}

#[test]
fn a_full_channel_carries_no_more_than_its_airtime_allows() {
    let outcome = run(1000, Cost::given(0.001), |channel| {
        channel.contention = true
    });
    assert_near(outcome.verified_ratio, 0.95 / 4.96, 0.004);
    assert_near(outcome.closed_form_ratio.unwrap(), 0.95 / 4.96, 1e-9);
}

#[test]
fn the_scheduler_keeps_known_senders_through_a_flood_of_strangers() {
    let share = |queue, impersonate| {
        let outcome = run(100, Cost::given(0.5), |channel| {
            (channel.seconds, channel.forged_per_second) = (5.0, 9000.0);
            (channel.queue, channel.impersonate) = (queue, impersonate);
        });
        outcome.verified_ratio
    };
    assert_near(share(Queue::Fifo, false), 0.2, 0.02);
    assert_near(share(Queue::Listen, false), 0.95, 0.01);
    assert!(share(Queue::Listen, true) < 0.3);
}
