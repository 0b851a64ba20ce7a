//! Cost files, and rows that were added to saved measurements by hand.

use serde_json::Value;

use crate::Desk;
use crate::report::{RELEASED, SAVED, desk_with};

/// Version 1 of the format.
pub const COST: &str = include_str!("cost-1.toml");

/// The partially hybrid design with Falcon, at a Cohda MK5's published times.
const TIMES: &str = r#"
version = 1
name = "hybrid"
secures = "signature"
security_bits = 128
added_bytes = 68
certificate_bytes = 858
certificate_every = 5
sign = { ms = 5.75 }
verify = { ms = 6, us = 120 }
first = { ms = 1 }
"#;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn counts_are_priced_by_the_machines_operations_and_scale_with_it() {
    let desk = desk_with(&SAVED);
    desk.write("cost.toml", COST);
    let saved: Value = serde_json::from_str(&SAVED).unwrap();
    let bls =
        (saved["schemes"].as_array().unwrap().iter()).find(|it| it["scheme"] == "bls:bls12-381");
    let all = [&bls.unwrap()["operations"], &saved["operations"]["p256"]];
    let price = |name| {
        let mut operations = all.iter().flat_map(|list| list.as_array().unwrap());
        number(&operations.find(|it| it["name"] == name).unwrap()["median_micros"]) / 1e3
    };
    let (pairings, mult) = (2.0 * price("pairing"), price("G1 mult, any point"));
    let hashes = price("hash to G1") + price("SHA-256");
    for scale in [1.0, 8.0] {
        let words = format!("lab braking --cost cost.toml --load saved.json --scale {scale}");
        let cost = desk.json(&words, 0)["cost"].take();
        let times = [
            ("verify_ms", pairings + mult + hashes),
            ("batch_verify_ms", pairings / 222.0 + 2.0 * mult + hashes),
        ];
        for (field, ms) in times {
            assert!(
                (number(&cost[field]) / ms - scale).abs() < 1e-9,
                "{field}: {cost}"
            );
        }
        assert!(cost["is_supplied"] == true && cost["packet_bytes"] == 432.0);
    }
    desk.write("old.json", RELEASED);
    desk.refuses(
        "lab braking --cost cost.toml --load old.json",
        "have no time for",
    );
}

#[test]
fn stated_times_and_sizes_reach_the_channel_as_they_stand() {
    let desk = Desk::new();
    desk.write("times.toml", TIMES);
    let words =
        "lab channel --cost times.toml --vehicles 5 --seconds 1 --radio c-v2x --payload-bytes 100";
    let run = desk.json(words, 0);
    let fields = [
        "sign_ms",
        "verify_ms",
        "first_verify_ms",
        "longest_packet_bytes",
    ];
    assert_eq!(
        fields.map(|it| number(&run["cost"][it])),
        [5.75, 6.12, 7.12, 1026.0]
    );
    assert!(run["fragments"] == 4 && number(&run["mean_first_ms"]) > 300.0);
    assert!(desk.run(words, 0).stdout.contains("hybrid are supplied"));

    let crowded = desk.run(&words.replace("100", "200"), 0);
    assert!(crowded.stderr.contains("no room for a certificate of 858"));
}

#[test]
fn a_supplied_scheme_is_in_every_plot_of_schemes_and_never_without_its_label() {
    let mut saved: Value = serde_json::from_str(&SAVED).unwrap();
    let mut by_hand = saved["schemes"][0].clone();
    by_hand["scheme"] = "by-hand".into();
    saved["schemes"].as_array_mut().unwrap().push(by_hand);
    let desk = desk_with(&saved.to_string());
    desk.write("cost.toml", COST);
    desk.run("lab report --load saved.json --cost cost.toml --scheme by-hand --scheme 1609.2 --scale 1,2 --out page", 0);
    // The label outlives the cost file.
    desk.run(
        "lab report --load page/measurements.json --scale 1,2 --out again",
        0,
    );
    assert!(desk.read("again/index.html") == desk.read("page/index.html"));

    let plots = "bytes-and-time verify-time sign-time bytes distance paths share-by-density share-with-contention \
        delay flood first-verified machines";
    for name in ["example-ibs", "by-hand"] {
        let label = format!("{name} (supplied)");
        let files = plots
            .split(' ')
            .flat_map(|plot| [format!("{plot}.csv"), format!("{plot}.svg")]);
        for file in files.chain(["index.html", "schemes.tex", "machines.tex"].map(String::from)) {
            let text = desk.read(&format!("page/{file}"));
            let labelled = text.matches(&label).count();
            assert!(
                labelled > 0 && labelled == text.matches(name).count(),
                "{name} in {file}"
            );
        }
        assert!(
            desk.run("lab measure --load page/measurements.json", 0)
                .stdout
                .contains(&label)
        );
    }
    assert!(
        desk.read("page/cost-by-curve.svg")
            .contains("example-ibs (supplied)")
    );
    let origins = crate::rows(desk.read("page/schemes.csv").as_bytes());
    assert_eq!(
        Vec::from_iter(origins.iter().map(|row| &row["origin"])),
        ["supplied", "built-in", "supplied"]
    );
}

#[test]
fn a_damaged_cost_file_is_refused_with_its_fault_before_anything_is_measured() {
    let changed = |from, to| TIMES.replacen(from, to, 1);
    let desk = Desk::new();
    for (text, complaint) in [
        (String::new(), "missing field `version`"),
        (TIMES[..TIMES.len() - 3].into(), "line 11"),
        (
            changed("version = 1", "version = 2\nnew = 1"),
            "it is version 2",
        ),
        (
            changed("added_bytes", "added"),
            "line 6: unknown field `added`",
        ),
        (
            changed("ms = 6", "pairings = 6"),
            "line 10: unknown variant `pairings`, expected one of `ms`",
        ),
        (
            changed("verify = { ms = 6, us = 120 }", ""),
            "missing field `verify`",
        ),
        (changed("ms = 6", "ms = -6"), "verify has -6"),
        (changed("ms = 6", "ms = nan"), "verify has NaN"),
        (changed("ms = 6", "ms = 60000"), "verification time must be"),
        (changed("ms = 5.75", ""), "sign costs nothing"),
        (changed("= 68", "= -68"), "line 6"),
        (
            changed("every = 5", "every = 0"),
            "certificate_every must be",
        ),
        (
            changed("first", "batch_once"),
            "batch_once needs batch_each",
        ),
        (
            changed("hybrid", "tesla"),
            "there is a scheme named tesla already",
        ),
        (changed("hybrid", "<b>"), "lower-case letters"),
        (
            changed("\"signature\"", "\"everything\""),
            "line 4: unknown variant",
        ),
        (
            changed("first", "curve = \"p256\"\nfirst"),
            "none of bls12-381",
        ),
    ] {
        desk.write("bad.toml", &text);
        desk.refuses("lab braking --cost bad.toml", complaint);
    }
    desk.refuses(
        "lab report --cost bad.toml --out page",
        "bad.toml: not a valid cost file",
    );
    desk.write("good.toml", TIMES);
    desk.refuses(
        "lab measure --cost good.toml --cost good.toml",
        "another cost file",
    );
    assert!(!desk.path("page").exists());
}
