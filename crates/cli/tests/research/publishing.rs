//! What makes a report fit to publish: its road, its verdicts, its machines, and the papers.

use serde_json::{Value, json};

use crate::report::{RELEASED, SAVED, desk_with, rows};

/// Saved measurements of a few schemes, changed.
fn few(change: impl FnOnce(&mut Value)) -> String {
    let mut saved: Value = serde_json::from_str(&SAVED).unwrap();
    let kept = [
        "1609.2",
        "bls:bls12-381",
        "bls:bn-256",
        "fn-dsa-512",
        "ml-dsa-44",
        "hash-chain",
    ];
    (saved["schemes"].as_array_mut().unwrap())
        .retain(|it| kept.contains(&it["scheme"].as_str().unwrap()));
    saved["machine"]["run"]["was_busy"] = false.into();
    change(&mut saved);
    saved.to_string()
}

/// Gives a scheme this time on the road, singly or not, and an interval of a tenth on each side.
fn set_time(scheme: &mut Value, micros: f64) {
    for field in ["road_verify_us", "road_single_us"] {
        scheme[field] = micros.into();
        scheme["intervals"][field] = json!([0.9 * micros, 1.1 * micros]);
    }
}

fn verdicts(report: &Value) -> Vec<&str> {
    let answers = report["answers"].as_array().unwrap();
    answers
        .iter()
        .map(|it| it["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn the_headlines_road_fits_on_the_air_and_takes_the_roads_options() {
    let desk = desk_with(&few(|_| {}));
    desk.write("road.xml", include_str!("../../../../samples/road.fcd.xml"));
    let (ok, full, long) = ("in-time", "air-full", "too-long");
    for (options, road, expected) in [
        ("--seed 1", "100 neighbours", [ok, ok, ok, long, full, ok]),
        (
            "--radio c-v2x",
            "60 neighbours",
            [ok, ok, ok, long, long, ok],
        ),
        (
            "--vehicles 170",
            "does not fit on the air",
            [full, full, full, long, full, ok],
        ),
        (
            "--gap 20",
            "no time at all",
            ["crash", "crash", "crash", long, full, "crash"],
        ),
        (
            "--trace road.xml",
            "the neighbours of road.xml",
            [ok, ok, ok, long, ok, ok],
        ),
    ] {
        let report = desk.json(
            &format!("lab report --load saved.json --out page {options}"),
            0,
        );
        let page = desk.read("page/index.html");
        assert_eq!(verdicts(&report), expected, "{options}");
        assert!(page.contains(road), "{options}");
        assert_eq!(page.contains("Use the standard"), expected[0] == ok);
    }
    desk.refuses(
        "lab report --load saved.json --out page --vehicles 1,2",
        "one number",
    );
}

#[test]
fn a_time_within_its_interval_of_a_limit_is_marginal_and_is_not_recommended() {
    // The road allows 850 µs, and the worst case 383.
    for (micros, verdict, worst_is_marginal) in [
        (400.0, "in-time", true),
        (800.0, "marginal", false),
        (900.0, "marginal", false),
        (1000.0, "crash", false),
    ] {
        let desk = desk_with(&few(|saved| set_time(&mut saved["schemes"][0], micros)));
        let report = desk.json("lab report --load saved.json --scheme 1609.2 --out page", 0);
        assert_eq!(verdicts(&report), [verdict]);
        assert_eq!(
            report["answers"][0]["braking"]["crash_is_marginal"],
            worst_is_marginal
        );
        let page = desk.read("page/index.html");
        assert_eq!(page.contains("≈ marginal"), verdict != "crash");
        assert_eq!(page.contains("Use the standard"), verdict == "in-time");
        let dot = &rows(&desk, "verify-time")[0];
        assert!((dot[4].parse::<f64>().unwrap() - 1.1 * micros).abs() < 1e-6);
    }
}

#[test]
fn a_flood_that_the_queue_cannot_bear_is_an_overload() {
    let desk = desk_with(&few(|saved| {
        set_time(&mut saved["schemes"][0], 100.0);
        saved["schemes"][0]["road_first_us"] = 3000.0.into();
    }));
    for (queue, verdict) in [("fifo", "overloaded"), ("listen", "in-time")] {
        let words = "lab report --load saved.json --scheme 1609.2 --out page --forged-per-second 400 --seconds 3";
        assert_eq!(
            verdicts(&desk.json(&format!("{words} --queue {queue}"), 0)),
            [verdict]
        );
    }
}

#[test]
fn the_table_is_grouped_and_sorted_and_gives_no_forgeable_scheme_a_tick() {
    let desk = desk_with(&few(|saved| set_time(&mut saved["schemes"][2], 1.0)));
    desk.run("lab report --load saved.json --out page", 0);
    let tex = desk.read("page/schemes.tex");
    let order = [
        "IEEE 1609.2",
        "\n1609.2 ",
        "Post-quantum",
        "Pairings",
        "bls:bn-256",
        "bls:bls12-381",
        "MACs",
        "hash-chain",
    ];
    assert!(
        order.map(|name| tex.find(name).unwrap()).is_sorted(),
        "{tex}"
    );
    let page = desk.read("page/index.html");
    let row = |name| {
        page.lines()
            .find(|line| line.contains(&format!("\"row\">{name}<")))
            .unwrap()
    };
    assert!(row("1609.2").contains("✓ in time"));
    for (name, flaw) in [("hash-chain", "⚠ forgeable"), ("bls:bn-256", "⚠ weak")] {
        assert!(row(name).contains(flaw) && !row(name).contains('✓'));
    }
}

#[test]
fn the_page_has_its_date_and_warns_only_of_a_busy_machine() {
    for was_busy in [false, true] {
        let run = json!({ "date": "2031-02-03T04:05:06Z", "drift": 0.4, "other_cores": 1.5, "was_busy": was_busy });
        let desk = desk_with(&few(|saved| saved["machine"]["run"] = run));
        let told = desk
            .run("lab report --load saved.json --scheme 1609.2 --out page", 0)
            .stderr;
        let page = desk.read("page/index.html");
        assert!(page.contains("on 2031-02-03"));
        assert_eq!(
            [page, told].map(|it| it.contains("other programs used 1.5 cores")),
            [was_busy; 2]
        );
    }
}

#[test]
fn each_file_at_each_scale_is_a_machine_and_parts_of_one_machine_are_joined() {
    let desk = desk_with(&few(|saved| set_time(&mut saved["schemes"][0], 100.0)));
    desk.write("unit.json", RELEASED);
    desk.run(
        "lab report --load saved.json --load unit.json --scheme 1609.2 --scale 1,20 --out page",
        0,
    );
    let report: Value = serde_json::from_str(&desk.read("page/report.json")).unwrap();
    let others = report["other_machines"].as_array().unwrap();
    assert_eq!(
        (verdicts(&report), verdicts(&others[0]), others.len()),
        (vec!["in-time"], vec!["crash"], 3)
    );
    assert_eq!(others[0]["answers"][0]["cost"]["verify_ms"], 2.0);
    assert!(
        desk.read("page/index.html")
            .contains("with every time multiplied by 20")
    );
    assert_eq!(rows(&desk, "machines").len(), 4);
    assert!(!desk.read("page/measurements-2.json").contains("\"scale\""));
    desk.refuses(
        "lab measure --load saved.json --load unit.json",
        "different machines",
    );

    desk.run(
        "lab measure --load saved.json --scheme 1609.2 --save a.json",
        0,
    );
    desk.run(
        "lab measure --load saved.json --scheme hash-chain --save b.json",
        0,
    );
    assert_eq!(
        desk.json("lab measure --load a.json --load b.json", 0)
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn each_paper_is_reproduced_with_its_own_tables_and_figures_only() {
    let desk = desk_with(&SAVED);
    for (paper, published, figure) in [
        ("braking", "10.523 / 2.584", "pairings-distance"),
        ("hash-chain", "46%", "delay"),
        ("Naskar", "nearly 10", "batch-break-even"),
        ("scra", "8.65", "scra-storage"),
        ("bls-weil", "1,955", "file-verifying"),
    ] {
        let text = desk
            .run(
                &format!("lab reproduce {paper} --load saved.json --out {paper}"),
                0,
            )
            .stdout;
        let page = desk.read(&format!("{paper}/index.html"));
        assert!(
            text.contains(published) && page.contains(published),
            "{paper}"
        );
        assert!(page.contains(&desk.read(&format!("{paper}/{figure}.svg"))));
        assert!(!page.contains("Not drawn") && !page.contains("plot-flood"));
    }
    assert!(
        desk.read("scra/scra-instances.tex")
            .contains("C-RSA & 256 & 404 & 8.65")
    );
    desk.refuses("lab reproduce einstein", "hash-chain");
}
