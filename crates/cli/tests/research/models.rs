//! `roadseal lab braking` and `roadseal lab channel`. The lab's own tests check the models.

use serde_json::Value;

use crate::Desk;

#[track_caller]
fn assert_fields(output: &Value, fields: &[(&str, f64)], tolerance: f64) {
    for (field, expected) in fields {
        let found = output[field].as_f64().unwrap();
        assert!((found - expected).abs() <= tolerance, "{field}: {output}");
    }
}

#[test]
fn braking_gives_a_published_crash() {
    let words = "lab braking --verify-ms 7.374 --messages 111";
    let crash = Desk::new().json(words, 0);
    let fields = [
        ("delay_s", 1.6485),
        ("time_s", 2.8463),
        ("position_a_m", 78.9325),
        ("position_b_m", 78.9325),
        ("speed_a_mps", 4.3835),
        ("speed_b_mps", 19.2201),
        ("safe_verify_ms", 1.5315),
        ("stopping_distance_m", 99.4554),
    ];
    assert_fields(&crash, &fields, 1e-4);
    assert!(crash["crash"] == true && crash["overloaded"] == true);
    let text = Desk::new().run(words, 0).stdout;
    assert!(
        text.starts_with("Crash after 2.85 s") && text.contains("cannot keep up"),
        "{text}"
    );
}

#[test]
fn each_braking_parameter_counts() {
    let stop = Desk::new().json(
        "lab braking --verify-ms 2 --messages 50 --speed 20 --gap 40 --deceleration 5 --reaction 1 --extra-delay-ms 400 --beacons 10",
        0,
    );
    let fields = [
        ("delay_s", 1.5),
        ("position_a_m", 80.0),
        ("position_b_m", 70.0),
        ("safe_verify_ms", 12.0),
    ];
    assert_fields(&stop, &fields, 1e-9);
    assert!(stop["crash"] == false && stop["time_s"].is_null() && stop["overloaded"] == false);
}

#[test]
fn a_measured_scheme_brings_its_wait_for_the_key() {
    let braking = Desk::new().json("lab braking --scheme tesla-mac --messages 1", 0);
    let verifying = braking["verify_ms"].as_f64().unwrap() / 1e3;
    assert_fields(&braking, &[("delay_s", 0.93 + verifying)], 1e-9);
}

#[test]
fn the_channel_has_the_papers_defaults_and_takes_a_list() {
    let one = Desk::new().json("lab channel --vehicles 100 --verify-ms 0.04", 0);
    assert_fields(&one, &[("verified_ratio", 0.95), ("sent", 60_000.0)], 0.003);
    assert_fields(&one, &[("mean_delay_ms", 2.04)], 0.01);
    let many = Desk::new().json(
        "lab channel --vehicles 1,100 --verify-ms 6.12 --queue listen --loss 0",
        0,
    );
    assert_fields(&many[0], &[("verified_ratio", 1.0)], 0.0);
    assert_fields(&many[1], &[("verified_ratio", 0.163)], 0.002);
}

#[test]
fn the_queue_is_a_name_whether_or_not_it_waits_for_batches() {
    let channel = |options| {
        let words = format!("lab channel --vehicles 1 --verify-ms 1 {options}");
        Desk::new().json(&words, 0)["channel"].take()
    };
    assert_eq!(channel("--queue listen")["queue"], "listen");
    let batches = channel("--batch 8 --fill-ms 20");
    assert_eq!(batches["queue"], "batches");
    assert_fields(&batches, &[("batch", 8.0), ("fill_ms", 20.0)], 0.0);
}

#[test]
fn a_negative_zero_or_absurd_parameter_is_refused_by_name() {
    let braking = [
        ("messages", "messages"),
        ("speed", "speed"),
        ("gap", "gap"),
        ("deceleration", "deceleration"),
        ("reaction", "reaction"),
        ("beacons", "beacons"),
    ];
    let channel = [
        ("seconds", "duration"),
        ("expiry-ms", "expiry"),
        ("batch", "batch"),
        ("packet-bytes", "packet"),
        ("batch 8 --fill-ms", "filling"),
    ];
    let mut cases = vec![
        ("braking --verify-ms".to_owned(), "verification time"),
        (
            "channel --vehicles 5 --verify-ms".into(),
            "verification time",
        ),
        ("channel --verify-ms 1 --vehicles".into(), "vehicles"),
    ];
    cases.extend(braking.map(|(flag, name)| (format!("braking --verify-ms 1 --{flag}"), name)));
    cases.extend(
        channel.map(|(flag, name)| (format!("channel --vehicles 5 --verify-ms 1 --{flag}"), name)),
    );
    let desk = Desk::new();
    for (words, name) in cases {
        for value in ["-1", "0", "2000000000", "nan", "inf"] {
            desk.refuses(&format!("lab {words} {value}"), name);
        }
    }
    desk.refuses(
        "lab channel --vehicles 5 --verify-ms 1 --loss 5",
        "the loss must be from 0 to 1, not 5",
    );
    desk.refuses(
        "lab channel --vehicles 100000 --verify-ms 1 --seconds 86400",
        "packets in a run",
    );
    desk.refuses(
        "lab channel --vehicles 5 --verify-ms 1 --scheme tesla",
        "cannot be used with",
    );
    desk.refuses("lab braking", "--verify-ms");
}
