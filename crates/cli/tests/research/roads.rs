//! `generate` and `lab channel` on traces that SUMO wrote, and on a capture's arrivals.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::report::{SAVED, desk_with};
use crate::{Desk, variety};

const ROAD: &str = include_str!("../../../../samples/road.fcd.xml");
const NEAR: &str = "--trace road.xml --receiver 500,13 --range 100";

fn desk() -> Desk {
    let desk = desk_with(&SAVED);
    desk.write("road.xml", ROAD);
    for name in ["geo", "human"] {
        let from = format!(
            "{}/tests/research/sumo/{name}.fcd.xml.gz",
            env!("CARGO_MANIFEST_DIR")
        );
        std::fs::copy(from, desk.path(&format!("{name}.xml.gz"))).unwrap();
    }
    desk
}

fn channel(desk: &Desk, options: &str) -> Value {
    desk.json(
        &format!("lab channel --verify-ms 0.1 --loss 0 {options}"),
        0,
    )
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn a_receiver_that_hears_the_whole_road_has_ten_beacons_for_each_second_of_each_vehicle() {
    let desk = desk();
    // A vehicle's last position has one beacon.
    let sent = 10 * (ROAD.matches("<vehicle ").count() as u64 - 18) + 18;
    for file in ["road.xml", "geo.xml.gz"] {
        let run = channel(
            &desk,
            &format!("--trace {file} --range 2000 --pseudonym 7d"),
        );
        assert_eq!(
            [
                count(&run["sent"]),
                count(&run["verified"]),
                count(&run["strangers"])
            ],
            [sent, sent, 18]
        );
    }
    let finer = channel(&desk, "--trace human.xml.gz --range 2000");
    assert!(count(&finer["sent"]).abs_diff(sent) < sent / 20);
}

#[test]
fn a_trace_in_degrees_gives_what_the_same_trace_in_metres_does() {
    let desk = desk();
    for options in ["--receiver east.3 --range 150", "--range 200"] {
        let [metres, degrees] = ["road.xml", "geo.xml.gz"]
            .map(|file| count(&channel(&desk, &format!("--trace {file} {options}"))["sent"]));
        assert!(metres.abs_diff(degrees) < metres / 25, "{metres} {degrees}");
    }
}

#[test]
fn generated_traffic_follows_the_trace_and_its_capture_gives_the_channel_the_same_beacons() {
    let desk = desk();
    desk.run("pki init pki --tickets 1", 0);
    let records = desk.labelled_traffic(&format!("{NEAR} --pseudonym 1h"));
    let sent = count(&channel(&desk, NEAR)["sent"]);
    assert_eq!(
        (records.len() as u64, variety(&records, "signer_id")),
        (sent, 18)
    );

    // The vehicles are seen at nearly every metre within 100 m of 11° E, and nowhere else.
    let places = desk.records("road.pcap --pki pki --fields longitude");
    let metres = BTreeSet::from_iter(
        places
            .iter()
            .map(|row| ((row["longitude"].parse::<f64>().unwrap() - 11.0) * 74_488.0) as i32),
    );
    assert!(metres.len() > 190 && metres.iter().all(|east| east.abs() <= 100));

    // Their speeds and headings are as a real car's could be.
    desk.run("audit road.pcap --pki pki", 0);

    let replayed = desk.json(
        "lab channel --capture road.pcap --load saved.json --scheme 1609.2",
        0,
    );
    assert_eq!(
        [
            count(&replayed["sent"]),
            count(&replayed["verified"]),
            count(&replayed["strangers"])
        ],
        [sent, sent, 18]
    );
    // In four fragments, each stranger's first three beacons come too early.
    let cut = desk.json(
        "lab channel --capture road.pcap --load saved.json --scheme 1609.2 --radio c-v2x",
        0,
    );
    assert_eq!(
        (count(&cut["fragments"]), count(&cut["without_certificate"])),
        (4, 3 * 18)
    );
}

#[test]
fn on_a_trace_every_label_holds_through_faults_and_changes_of_pseudonym() {
    for (scheme, faults) in [
        ("ecdsa:p256", "replay=0.1 --fault revoked=0.1"),
        ("tesla-mac", "stale=0.1"),
        ("hash-chain", "bad-signature=0.1"),
    ] {
        let desk = desk();
        desk.run(&format!("pki init pki --tickets 2 --scheme {scheme}"), 0);
        let records = desk.labelled_traffic(&format!(
            "--trace road.xml --receiver west.1 --range 60 --pseudonym 1s --fault {faults}"
        ));
        assert!(
            records.len() > 150 && variety(&records, "verdict") > 1,
            "{scheme}"
        );
    }
}

#[test]
fn a_trace_in_degrees_is_generated_where_it_lies() {
    let desk = desk();
    desk.run("pki init pki --tickets 1", 0);
    desk.labelled_traffic("--trace geo.xml.gz --receiver 11.01,48 --range 30");
    for row in desk.records("road.pcap --pki pki --fields longitude") {
        assert!((row["longitude"].parse::<f64>().unwrap() - 11.01).abs() < 0.000_41);
    }
}

#[test]
fn a_damaged_trace_is_refused_with_its_fault_and_nothing_is_written() {
    let changed = |from, to| ROAD.replacen(from, to, 1);
    let (desk, middle) = (desk(), ROAD.find(r#"<timestep time="30.00""#).unwrap());
    desk.run("pki init pki --tickets 1", 0);
    for (text, complaint) in [
        (String::new(), "not SUMO's floating-car data"),
        ("time,id,x,y\n".into(), "not SUMO's floating-car data"),
        ("<routes/>".into(), "not SUMO's floating-car data"),
        ("<fcd-export/>".into(), "it has no vehicle"),
        (
            ROAD[..middle].into(),
            "by time 29: it ends before </fcd-export>",
        ),
        (ROAD[..middle + 12].into(), "by time 29"),
        (ROAD.repeat(2), "more after the end"),
        (
            changed(r#"x="36.16""#, r#"x="36,16""#),
            r#"by time 1: vehicle "east.0" has x="36,16""#,
        ),
        (changed(r#"x="36.16""#, r#"x="NaN""#), r#"has x="NaN""#),
        (changed(r#"x="36.16""#, ""), r#"vehicle "east.0" has no x"#),
        (
            changed(r#"x="36.16""#, r#"x="1" x="2""#),
            "x is given twice",
        ),
        (changed("west.0", "east.0"), "in one timestep twice"),
        (changed(r#"time="2.00""#, r#"time="1.00""#), "is not later"),
        (changed(r#"time="2.00""#, r#"time="noon""#), "is not a time"),
        (
            changed(r#"time="59.00""#, r#"time="1e9""#),
            "a week or more",
        ),
        (changed("</timestep>", ""), "a timestep is out of place"),
    ] {
        desk.write("bad.xml", &text);
        desk.refuses("lab channel --verify-ms 1 --trace bad.xml", complaint);
    }
    let packed = std::fs::read(desk.path("geo.xml.gz")).unwrap();
    std::fs::write(desk.path("cut.xml.gz"), &packed[..5000]).unwrap();
    for (options, complaint) in [
        ("cut.xml.gz", "cut.xml.gz: it is damaged"),
        ("none.xml", "none.xml"),
        (
            "road.xml --receiver nobody",
            r#"it has no vehicle "nobody""#,
        ),
        (
            "road.xml --receiver 0,5000",
            "no vehicle comes within 300 m",
        ),
        ("road.xml --range 0", "the range must be"),
        ("road.xml --vehicles 3", "cannot be used with"),
    ] {
        desk.refuses(
            &format!("lab channel --verify-ms 1 --trace {options}"),
            complaint,
        );
        desk.refuses(
            &format!("generate --pki pki --out road.pcap --trace {options}"),
            complaint,
        );
        desk.refuses(
            &format!("lab report --out page --trace {options}"),
            complaint,
        );
    }
    desk.refuses("lab channel --verify-ms 1 --capture road.xml", "road.xml");
    assert!(!desk.path("road.pcap").exists() && !desk.path("page").exists());
}
