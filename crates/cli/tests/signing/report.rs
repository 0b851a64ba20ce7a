//! `roadseal report`.

use std::collections::BTreeSet;

use roadseal_testkit::payload::Station;
use roadseal_testkit::{Pcap, START_UNIX_MICROS, frame};
use serde_json::Value;

use crate::fields::write_unsigned;
use crate::{Desk, column, rows};

/// A name that would run a script, if it were taken for markup.
const HOSTILE: &str = "<img src=x onerror=alert(1)><!--<script>.pcap";

/// A report in `out` that has something of each kind to draw attention to.
fn troubled() -> Desk {
    let desk = Desk::with_pki("--start 2026-03-01");
    write_unsigned(&desk);
    let generate = "generate --pki pki --start 2026-03-02T08:00:00Z --seconds 2";
    let faults =
        "--fault bad-signature=5% --fault unknown-issuer=5% --fault certificate-expired=2%";
    desk.run(&format!(
        "{generate} --vehicles 15 --pseudonym 1s {faults} --out a.pcap"
    ));
    desk.run(&format!("{generate} --vehicles 1 --seed 2 --pseudonym 1h --message denm --fault stale=1 --out b.pcap"));
    desk.write(HOSTILE, desk.read("a.pcap"));
    crate::succeed(
        desk.command("report b.pcap plain.pcap --trust pki/trust --out out")
            .arg(HOSTILE),
    );
    desk
}

fn json(desk: &Desk, name: &str) -> Value {
    serde_json::from_slice(&desk.read(name)).unwrap()
}

#[test]
fn the_report_opens_with_what_needs_attention_and_its_tables_add_up() {
    let desk = troubled();
    let report = json(&desk, "out/report.json");
    assert_eq!(report["version"], 1);
    let page = String::from_utf8(desk.read("out/index.html")).unwrap();
    let mut place = 0;
    for (section, (id, words)) in report["attention"].as_array().unwrap().iter().zip([
        ("failures", "with a wrong signature"),
        (
            "unsigned",
            "3 unsigned SREM frames from 1 station: requests for a green light",
        ),
        ("ending", "had ended"),
        ("issuers", "would settle"),
        ("clocks", "behind"),
    ]) {
        assert!(
            section["id"] == id && section["items"].to_string().contains(words),
            "{section}"
        );
        place += page[place..].find(words).expect(words);
    }
    assert!(place < page.find(r#"id="map""#).unwrap());
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains("https:"));

    let table = desk.read("out/stations.csv");
    let header = "station_id,station_type,signer_id,issuer_id,frames,accepted,unsigned,first_seen,last_seen,valid_until";
    assert!(table.starts_with(header.as_bytes()));
    let (stations, timeline) = (rows(&table), rows(&desk.read("out/timeline.csv")));
    let records = desk.verify("a.pcap b.pcap plain.pcap --trust pki/trust");
    for verdict in [
        "accepted",
        "untrusted",
        "unverifiable",
        "rejected",
        "unsigned",
    ] {
        let expected = records.iter().filter(|it| it["verdict"] == verdict).count();
        for table in [&stations, &timeline] {
            let counts = column(table, verdict)
                .into_iter()
                .map(|it| it.parse::<usize>().unwrap());
            assert_eq!(counts.sum::<usize>(), expected, "{verdict}");
        }
    }
    let issuers = rows(&desk.read("out/issuers.csv"));
    let missing = issuers.iter().find(|it| it["status"] == "missing").unwrap();
    let waiting = records
        .iter()
        .filter(|it| it["reason"] == "unknown-issuer")
        .count();
    assert_eq!(missing["would_settle"], waiting.to_string());

    let features = json(&desk, "out/map.geojson")["features"].take();
    let bus = features
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["properties"]["station_id"] == 4711);
    assert_eq!(
        bus.unwrap()["geometry"],
        serde_json::json!({"type": "Point", "coordinates": [11.575, 48.137]})
    );
    assert!(features.to_string().contains(r#""kind":"event""#));
}

#[test]
fn a_folder_gives_its_captures_and_its_other_files_are_passed_over() {
    let desk = Desk::with_pki("");
    std::fs::create_dir(desk.path("day")).unwrap();
    desk.write("day/notes.txt", "rain all day");
    desk.fails("report day --out out", 2, "no file in it could be read");
    desk.run("generate --pki pki --vehicles 1 --seconds 1 --out day/a.pcap");
    assert!(desk.run("report day --out out").starts_with("10 frames"));
}

#[test]
fn a_vehicle_that_changes_its_pseudonym_is_a_new_station() {
    let desk = Desk::with_pki("");
    desk.run("generate --pki pki --vehicles 1 --seconds 3 --pseudonym 1s --out a.pcap");
    desk.run("report a.pcap --out out");
    let stations = rows(&desk.read("out/stations.csv"));
    assert!(stations.len() >= 3);
    for name in ["station_id", "signer_id", "longitude"] {
        assert_eq!(
            BTreeSet::from_iter(column(&stations, name)).len(),
            stations.len()
        );
    }
    assert!(column(&stations, "source").concat().is_empty());
}

#[test]
fn the_page_stays_small_however_many_stations_there_are_and_the_table_has_them_all() {
    const STATIONS: u32 = 45_000;
    let (desk, mut capture) = (Desk::new(), Pcap::new());
    for id in 0..STATIONS {
        let [row, column] = [id % 150, id / 150].map(|it| it as i32 * 5_000_000);
        let station = Station {
            id,
            position: (2 * row - 750_000_000, 2 * (column - 750_000_000)),
            ..Station::default()
        };
        capture.push(
            START_UNIX_MICROS + u64::from(id) * 1_000_000,
            &frame::unsecured(id, &station.beacon()),
        );
    }
    desk.write("a.pcap", capture.into_bytes());
    desk.run("report a.pcap --out out");
    assert!(desk.read("out/index.html").len() < 8_000_000);
    assert_eq!(
        desk.read("out/stations.csv")
            .split_inclusive(|it| *it == b'\n')
            .count(),
        1 + STATIONS as usize
    );
}

#[test]
fn a_report_that_would_leave_a_file_out_or_replace_its_input_is_not_written() {
    let desk = Desk::new();
    write_unsigned(&desk);
    desk.fails(
        "report plain.pcap missing.pcap --out out",
        2,
        "was not written",
    );
    desk.fails("report plain.pcap --out payload", 2, "cannot write");
    desk.run("report plain.pcap --out out");
    desk.fails("report plain.pcap payload --out out", 2, "was not written");
    desk.fails(
        "report out/rules.csv --out out",
        2,
        "would replace its input",
    );
}

#[test]
#[ignore = "needs chromium"]
fn chromium_draws_the_page_and_its_controls_work_at_desktop_and_phone_width() {
    let desk = troubled();
    let page = String::from_utf8(desk.read("out/index.html")).unwrap();
    let driver = include_str!("report.js");
    desk.write(
        "out/driven.html",
        format!("{page}<script>{driver}</script>"),
    );
    // A window cannot be as narrow as a phone, and a frame can.
    let frames = [1280, 360]
        .map(|it| format!(r#"<iframe src="driven.html" width="{it}" height="800"></iframe>"#));
    desk.write(
        "out/both.html",
        format!("<title></title>{}", frames.concat()),
    );
    let dom = roadseal_testkit::browser::render(&desk.path("out/both.html"));
    assert!(
        dom.contains("<title>[faults: none][faults: none]</title>"),
        "{dom}"
    );
}
