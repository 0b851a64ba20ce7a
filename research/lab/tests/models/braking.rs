use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use roadseal_lab::Cost;
use roadseal_lab::braking::Road;

use crate::assert_near;

#[test]
#[ignore = "needs ../shared/schemes/braking_table.csv"]
fn all_twelve_published_rows_reproduce() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../../shared/schemes/braking_table.csv"
    );
    let table = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<_>> = table
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    assert_eq!(rows.len(), 1 + 12);
    for row in &rows[1..] {
        let field = |name: &str| {
            row[rows[0].iter().position(|own| *own == name).unwrap()]
                .parse::<f64>()
                .ok()
        };
        let mut road = Road::default();
        road.messages = field("n_verify").unwrap() as u32;
        let exact = road
            .outcome(&Cost::given(field("verify_ms").unwrap()))
            .unwrap()
            .ending;
        let cut = road.ending((exact.delay_s * 100.0).floor() / 100.0);
        for (prefix, end, tolerance) in [
            ("exact", exact, 1e-4),
            ("trunc", cut, 1e-4),
            ("paper", cut, 0.09),
        ] {
            let column = |name| field(&format!("{prefix}_{name}"));
            assert_eq!(end.crash, field("crash") == Some(1.0));
            assert_near(
                end.time_s.unwrap_or(-1.0),
                column("t_crash_s").unwrap_or(-1.0),
                tolerance,
            );
            assert_near(end.delay_s, column("delay_s").unwrap(), tolerance);
            assert_near(end.position_a_m, column("xA_m").unwrap(), tolerance);
            assert_near(end.position_b_m, column("xB_m").unwrap(), tolerance);
            assert_near(end.speed_a_mps, column("uA_mps").unwrap(), tolerance);
            assert_near(end.speed_b_mps, column("uB_mps").unwrap(), tolerance);
        }
    }
}

#[test]
fn a_car_that_has_stopped_stays_where_it_is() {
    let safe = Road::default().ending(0.83);
    assert!(!safe.crash && !Road::default().ending(1.0).crash);
    assert_near(safe.position_b_m, 74.9, 1e-9);

    let late = Road::default().ending(1.1);
    assert_near(late.time_s.unwrap(), 3.6168, 1e-4);
    assert_near(late.speed_b_mps, 7.3485, 1e-4);
    assert_eq!((late.position_a_m, late.speed_a_mps), (80.0, 0.0));
}

#[test]
fn a_warning_that_fits_no_frame_stops_no_car() {
    let mut cost = Cost::given(0.001);
    cost.longest_packet_bytes = 33_000.0;
    let outcome = Road::default().outcome(&cost).unwrap();
    assert!(outcome.ending.crash && !outcome.fits_a_frame && outcome.safe_verify_ms.is_none());
    assert_near(outcome.ending.time_s.unwrap(), 2.582, 1e-3);
    assert_eq!(outcome.ending.speed_b_mps, 30.0);
    cost.frame_bytes = 33_000;
    assert!(!Road::default().outcome(&cost).unwrap().ending.crash);
}

#[test]
fn the_largest_safe_time_is_the_edge_of_a_crash() {
    for (messages, budget) in [(111, 1.532), (444, 0.383)] {
        let mut road = Road::default();
        road.messages = messages;
        let outcome = |ms| road.outcome(&Cost::given(ms)).unwrap();
        let safe = outcome(1.0).safe_verify_ms.unwrap();
        assert_near(safe, budget, 5e-4);
        assert!(!outcome(safe * 0.999).ending.crash && outcome(safe * 1.001).ending.crash);
        assert!(!outcome(0.450).overloaded && outcome(0.451).overloaded);
    }
}

#[test]
fn a_curve_four_times_as_fast_rescues_only_the_faster_processor() {
    let ending = |ms: f64| {
        Road::default()
            .outcome(&Cost::given(ms / 4.0))
            .unwrap()
            .ending
    };
    assert_near(ending(1.498).delay_s, 0.996, 5e-4);
    assert_near(ending(7.374).delay_s, 1.65, 5e-3);
    assert!(!ending(1.498).crash && ending(7.374).crash);
}

#[test]
fn on_any_road_the_crash_is_where_small_steps_find_it() {
    const STEP: f64 = 1e-3;
    let (mut random, mut kinds) = (
        ChaCha8Rng::seed_from_u64(8),
        std::collections::BTreeSet::new(),
    );
    for _ in 0..300 {
        let mut road = Road::default();
        road.speed_mps = random.random_range(5.0..40.0);
        road.gap_m = random.random_range(2.0..80.0);
        road.deceleration_mps2 = random.random_range(4.0..10.0);
        let delay = random.random_range(0.1..7.0);
        let (mut gap, mut speeds, mut time) = (road.gap_m, [road.speed_mps; 2], 0.0);
        while gap > 0.0 && speeds[1] > 0.0 {
            let slower = |speed: f64| (speed - road.deceleration_mps2 * STEP).max(0.0);
            speeds = [
                slower(speeds[0]),
                if time < delay {
                    speeds[1]
                } else {
                    slower(speeds[1])
                },
            ];
            (gap, time) = (gap + (speeds[0] - speeds[1]) * STEP, time + STEP);
        }
        let end = road.ending(delay);
        assert_eq!(end.crash, gap <= 0.0, "{road:?}, {delay}");
        assert_near(end.time_s.unwrap_or(time), time, 0.03);
        kinds.insert((
            end.crash,
            end.speed_a_mps > 0.0,
            end.speed_b_mps < road.speed_mps,
        ));
    }
    assert_eq!(kinds.len(), 5, "no crash, and each car braking or not");
}

#[test]
fn a_verdict_is_marginal_while_its_limit_is_within_the_interval() {
    // The limits are 0.383 ms for the cars, and 0.450 ms for the queue.
    let marginal = |verify_ms| {
        let mut cost = Cost::given(verify_ms);
        cost.verify_noise = [0.9, 1.1];
        let outcome = Road::default().outcome(&cost).unwrap();
        (outcome.crash_is_marginal, outcome.overload_is_marginal)
    };
    assert_eq!(
        [0.34, 0.35, 0.42, 0.43, 0.51].map(marginal),
        [
            (false, false),
            (true, false),
            (true, true),
            (false, true),
            (false, false)
        ]
    );
}
