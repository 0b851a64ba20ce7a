//! The channel on traces whose every distance is known.

use roadseal::generate::{Trace, Vantage};
use roadseal_lab::Cost;
use roadseal_lab::channel::{Channel, Outcome, Queue, Traffic};

/// `a` drives past `b`, which is parked at 500 m, at 10 m/s for 100 s. `a` is not on the road at `gap`.
fn passing(receiver: &str, gap: u32) -> Trace {
    let step = |time: u32| {
        let a = format!(r#"<vehicle id="a" x="{}" y="0"/>"#, 10 * time);
        let a = if time == gap { "" } else { &a };
        format!(
            r#"<timestep time="{time}">{a}<vehicle id="b" x="500" y="0"/><person id="p" x="1" y="1"/></timestep>"#
        )
    };
    let xml = format!(
        "<fcd-export>{}</fcd-export>",
        String::from_iter((0..=100).map(step))
    );
    Trace::read(xml.as_bytes(), 100.5, &receiver.parse::<Vantage>().unwrap()).unwrap()
}

fn run(trace: Trace, cost: Cost, change: impl FnOnce(&mut Channel)) -> Outcome {
    let mut channel = Channel::new(trace.places().len() as u32);
    (channel.seconds, channel.loss) = (f64::from(trace.ticks()) / 10.0, Some(0.0));
    change(&mut channel);
    channel.simulate_on(&Traffic::Trace(trace), &cost).unwrap()
}

#[test]
fn a_vehicle_is_heard_while_it_is_on_the_road_and_in_range() {
    let heard = |receiver, gap| {
        let outcome = run(passing(receiver, gap), Cost::given(1.0), |_| {});
        (outcome.sent, outcome.strangers)
    };
    // Each hears the other from 40 s to 60 s.
    assert_eq!([heard("a", 999), heard("b", 999)], [(201, 1); 2]);
    assert_eq!(heard("500,0", 999), (201 + 1001, 2));
    assert_eq!(heard("0,0", 999), (101, 1));
    // Nothing is known of `a` between 49 s and 51 s. It comes back with its pseudonym.
    assert_eq!(heard("b", 50), (201 - 19, 1));
}

#[test]
fn each_new_pseudonym_is_a_stranger() {
    let outcome = run(passing("b", 999), Cost::given(1.0), |channel| {
        channel.pseudonym_s = Some(2.0)
    });
    assert_eq!(outcome.strangers, 11);
}

#[test]
fn on_demand_only_a_near_sender_is_verified_and_teslas_next_packet_still_brings_the_key() {
    for waits_for_key in [false, true] {
        let mut cost = Cost::given(1.0);
        cost.waits_for_key = waits_for_key;
        let outcome = run(passing("b", 999), cost, |channel| {
            channel.queue = Queue::OnDemand {
                share: 1.0,
                within_m: 20.5,
            };
        });
        assert_eq!((outcome.demanded, outcome.verified), (Some(41), 41));
    }
}
