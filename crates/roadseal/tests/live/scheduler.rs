//! The real scheduler in front of a verifier that takes 10 µs for each unit of cost.

use std::collections::BTreeMap;
use std::time::Duration;

use roadseal::HashedId8;
use roadseal::live::{Claim, Rank, Scheduler};

const DEADLINE: Duration = Duration::from_millis(300);
/// Messages a second, at a cost of 1.
const CAPACITY: u64 = 100_000;
const SECONDS: u64 = 2;

/// Messages at a steady rate, in the names of some senders in turn.
#[derive(Clone, Copy)]
struct Stream {
    name: &'static str,
    rate: u64,
    senders: (u64, u64),
    rank: Rank,
    is_urgent: bool,
    cost: u32,
}

const HONEST: Stream = Stream {
    name: "honest",
    rate: 2400,
    senders: (0, 240),
    rank: Rank::Known,
    is_urgent: false,
    cost: 1,
};
const FLOOD: Stream = Stream {
    name: "flood",
    rate: 2 * CAPACITY,
    senders: (1000, u64::MAX / 2),
    rank: Rank::Stranger,
    ..HONEST
};

#[derive(Default, Debug)]
struct Fate {
    served: u64,
    /// Of those, the ones that took over 100 ms.
    slow: u64,
    shed: u64,
    longest: Duration,
}

fn claim(sender: u64, rank: Rank) -> Claim {
    Claim::new(HashedId8(sender.to_be_bytes()), rank, 200)
}

fn simulate(streams: &[Stream]) -> BTreeMap<&'static str, Fate> {
    simulate_from(Duration::ZERO, streams)
}

/// The verifier is held up until `now`.
fn simulate_from(mut now: Duration, streams: &[Stream]) -> BTreeMap<&'static str, Fate> {
    let mut arrivals = Vec::new();
    for stream in streams {
        for i in 0..stream.rate * SECONDS {
            let mut claim = claim(stream.senders.0 + i % stream.senders.1, stream.rank);
            (claim.is_urgent, claim.cost) = (stream.is_urgent, stream.cost);
            arrivals.push((
                Duration::from_nanos(i * 1_000_000_000 / stream.rate),
                stream.name,
                claim,
            ));
        }
    }
    arrivals.sort_by_key(|(time, ..)| *time);

    let mut fates = BTreeMap::<_, Fate>::new();
    let mut scheduler = Scheduler::new(DEADLINE);
    let mut arrivals = arrivals.into_iter().peekable();
    while arrivals.peek().is_some() || !scheduler.is_empty() {
        if scheduler.is_empty() {
            now = now.max(arrivals.peek().unwrap().0);
        }
        while let Some(message @ (time, name, claim)) = arrivals.next_if(|(time, ..)| *time <= now)
        {
            fates.entry(name).or_default().shed +=
                u64::from(scheduler.push(message, claim, time).is_err());
        }
        let turn = scheduler.take(now);
        let cost: u32 = turn.due.iter().map(|(.., claim)| claim.cost).sum();
        now += Duration::from_secs(1) / CAPACITY as u32 * cost;
        scheduler.done(now);
        turn.late
            .iter()
            .for_each(|(_, name, _)| fates.get_mut(name).unwrap().shed += 1);
        for (time, name, _) in turn.due {
            let fate = fates.get_mut(name).unwrap();
            (fate.served, fate.longest) = (fate.served + 1, fate.longest.max(now - time));
            fate.slow += u64::from(now - time > Duration::from_millis(100));
        }
    }
    for stream in streams {
        let fate = &fates[stream.name];
        assert_eq!(
            fate.served + fate.shed,
            stream.rate * SECONDS,
            "{} is not accounted for",
            stream.name
        );
        assert!(fate.longest <= DEADLINE, "{}: {fate:?}", stream.name);
    }
    fates
}

/// Within three turns.
#[track_caller]
fn assert_prompt(fate: &Fate) {
    assert!(
        fate.shed == 0 && fate.longest <= Duration::from_millis(12),
        "{fate:?}"
    );
}

#[test]
fn a_lone_message_is_not_kept_waiting_for_company() {
    assert_eq!(
        simulate(&[HONEST])["honest"].longest,
        Duration::from_micros(10)
    );
}

#[test]
fn known_senders_go_before_a_flood_of_strangers_which_gets_the_rest() {
    let forged = Stream {
        name: "forged",
        rate: CAPACITY / 4,
        ..HONEST
    };
    let fates = simulate(&[HONEST, forged, FLOOD]);
    assert_prompt(&fates["honest"]);
    assert!(
        fates["flood"].served > CAPACITY * SECONDS * 7 / 10,
        "{fates:?}"
    );
}

#[test]
fn a_flood_in_one_name_delays_that_sender_alone() {
    let victim = Stream {
        name: "victim",
        senders: (500, 1),
        rank: Rank::Known,
        ..FLOOD
    };
    let newcomers = Stream {
        name: "newcomers",
        rate: 100,
        rank: Rank::Newcomer,
        cost: 10,
        ..FLOOD
    };
    let fates = simulate(&[HONEST, victim, newcomers]);
    assert_prompt(&fates["honest"]);
    assert_prompt(&fates["newcomers"]);
    assert!(fates["victim"].shed > CAPACITY, "{fates:?}");
}

#[test]
fn a_flood_of_any_other_rank_does_not_hold_up_the_certified() {
    let certified = Stream {
        name: "certified",
        rate: 100,
        rank: Rank::Certified,
        cost: 10,
        ..FLOOD
    };
    for rank in [Rank::Applicant, Rank::Newcomer, Rank::Stranger] {
        let fates = simulate(&[HONEST, certified, Stream { rank, ..FLOOD }]);
        assert_prompt(&fates["certified"]);
    }
}

#[test]
fn urgent_messages_go_first_while_all_else_is_overloaded() {
    let crowd = Stream {
        name: "crowd",
        rate: 2 * CAPACITY,
        ..HONEST
    };
    let warnings = Stream {
        name: "warnings",
        rate: 500,
        is_urgent: true,
        ..HONEST
    };
    let fates = simulate(&[crowd, warnings, FLOOD]);
    assert_prompt(&fates["warnings"]);
    assert!(
        fates["crowd"].shed > 0 && fates["crowd"].served > 5 * fates["flood"].served,
        "{fates:?}"
    );
    assert!(fates["flood"].served > 0, "nobody is shut out");
}

#[test]
fn a_claim_of_urgency_gets_a_quarter_of_the_time_at_most() {
    let busy = Stream {
        rate: CAPACITY * 7 / 10,
        ..HONEST
    };
    let known = Stream {
        name: "known",
        rate: CAPACITY,
        is_urgent: true,
        ..HONEST
    };
    let new = Stream {
        name: "new",
        rank: Rank::Newcomer,
        is_urgent: true,
        ..FLOOD
    };
    assert_prompt(&simulate(&[busy, known, new])["honest"]);
}

#[test]
fn costly_messages_get_no_more_time_than_cheap_ones() {
    let costly = Stream {
        rate: 2000,
        cost: 500,
        ..FLOOD
    };
    assert_prompt(&simulate(&[HONEST, costly])["honest"]);
}

#[test]
fn the_queue_is_bounded_and_keeps_room_for_the_modest() {
    let mut scheduler = Scheduler::new(DEADLINE);
    let mut offer = |sender| {
        scheduler
            .push((), claim(sender, Rank::Known), Duration::ZERO)
            .is_ok()
    };
    let from_one = (0..100_000).filter(|_| offer(0)).count();
    assert!(offer(1), "another sender still gets in");
    let from_many = (2..100_000).filter(|&sender| offer(sender)).count();
    assert!(
        from_one > 1000 && (from_one + from_many) * 200 < 16 << 20,
        "{from_one} {from_many}"
    );
}

#[test]
fn a_message_that_seems_too_costly_for_the_deadline_is_tried_while_fresh() {
    let (mut scheduler, mut claim) = (
        Scheduler::new(Duration::from_millis(10)),
        claim(0, Rank::Newcomer),
    );
    claim.cost = 100_000;
    scheduler.push((), claim, Duration::ZERO).unwrap();
    assert_eq!(scheduler.take(Duration::from_millis(1)).due.len(), 1);
}

#[test]
fn strangers_yield_their_share_when_many_known_senders_need_it() {
    let busy = Stream {
        rate: CAPACITY * 98 / 100,
        ..HONEST
    };
    let newcomers = Stream {
        name: "newcomers",
        rank: Rank::Newcomer,
        ..FLOOD
    };
    let fates = simulate(&[busy, newcomers, FLOOD]);
    assert!(
        fates["honest"].shed == 0 && fates["honest"].longest < Duration::from_millis(30),
        "{fates:?}"
    );
}

#[test]
fn an_overload_of_a_tenth_makes_only_a_tenth_late() {
    let busy = Stream {
        rate: CAPACITY * 11 / 10,
        ..HONEST
    };
    let fate = &simulate(&[busy])["honest"];
    assert!(fate.served - fate.slow >= CAPACITY * SECONDS, "{fate:?}");
}

#[test]
fn a_stall_delays_only_what_it_kept_waiting_and_loses_nothing() {
    let busy = Stream {
        rate: CAPACITY / 2,
        ..HONEST
    };
    let fate = &simulate_from(Duration::from_millis(150), &[busy])["honest"];
    // Those of the first 70 ms are stale when it ends. In order of arrival, 100 ms' would be slow.
    assert!(
        fate.shed == 0 && fate.slow <= busy.rate * 71 / 1000,
        "{fate:?}"
    );
}

#[test]
fn a_flood_in_one_name_does_not_keep_back_the_stale_messages_of_others() {
    let victim = Stream {
        name: "victim",
        senders: (500, 1),
        rank: Rank::Known,
        ..FLOOD
    };
    let fate = &simulate_from(Duration::from_millis(150), &[HONEST, victim])["honest"];
    assert!(
        fate.shed == 0 && fate.longest <= Duration::from_millis(160),
        "{fate:?}"
    );
}

#[test]
fn a_senders_fresh_messages_go_in_order_and_then_its_stale_ones() {
    let (mut scheduler, mut claim) = (Scheduler::new(DEADLINE), claim(0, Rank::Known));
    // Each fills a turn.
    claim.cost = 400;
    let mut turn = |arrivals: &[u64], now| {
        for &ms in arrivals {
            let pushed = scheduler.push(ms, claim, Duration::from_millis(ms));
            pushed.unwrap();
        }
        let turn = scheduler.take(Duration::from_millis(now));
        (turn.due, turn.late)
    };
    assert_eq!(turn(&[0, 10, 20, 70, 90], 120), (vec![70], vec![]));
    assert_eq!(turn(&[], 120), (vec![90], vec![]));
    assert_eq!(turn(&[], 120), (vec![0], vec![]));
    assert_eq!(turn(&[200, 300, 305], 305), (vec![300], vec![10]));
    assert_eq!(turn(&[], 400), (vec![200], vec![20]));
    assert_eq!(turn(&[400], 400), (vec![400], vec![]));
    assert_eq!(turn(&[], 400), (vec![305], vec![]));
    assert_eq!(turn(&[], 400), (vec![], vec![]));
}
