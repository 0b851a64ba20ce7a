//! Saved measurements, and the page that is made from them.

use std::sync::LazyLock;

use serde_json::Value;

use crate::Desk;

/// Some of what the first release saved. It must load for as long as version 1 is read.
pub const RELEASED: &str = include_str!("measurements-1.json");

/// What `lab report` saved in a real run.
pub static SAVED: LazyLock<String> = LazyLock::new(|| from_the_manual("measurements.json"));

fn from_the_manual(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/lab");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

const PLOTS: [&str; 27] = [
    "bytes-and-time",
    "sign-time",
    "first-verified",
    "pairings-distance",
    "pairings-distance-published",
    "batch-break-even",
    "batch-phases",
    "batch-phases-model",
    "scra-delay",
    "scra-storage",
    "file-verifying",
    "verify-time",
    "bytes",
    "cost-by-curve",
    "signing-by-curve",
    "distance",
    "paths",
    "share-by-density",
    "share-with-contention",
    "delay",
    "flood",
    "batch-cost",
    "batch-share",
    "batch-share-model",
    "scra",
    "scra-shapes",
    "file-signing",
];

pub fn desk_with(saved: &str) -> Desk {
    let desk = Desk::new();
    desk.write("saved.json", saved);
    desk
}

#[test]
fn what_is_saved_loads_as_it_was_measured() {
    let desk = Desk::new();
    let measured = desk.json("lab measure --scheme 2flip --save here.json", 0);
    assert_eq!(desk.json("lab measure --load here.json", 0), measured);
    desk.refuses(
        "lab braking --scheme tesla --load here.json",
        "here.json: it has no measurement of tesla",
    );
    desk.refuses("lab measure --scheme 2flip --save abc", "left as it is");
    desk.refuses(
        "lab measure --scheme 2flip --save none/here.json",
        "none/here.json",
    );
    assert_eq!(desk.read("abc"), "abc");
}

#[test]
fn the_braking_case_is_two_cars_of_222_senders_at_the_roads_times() {
    let road = r#""road_verify_us": 300.0, "road_single_us": 900.0, "verify_us":"#;
    let desk = desk_with(&RELEASED.replace(r#""verify_us":"#, road));
    for (flag, micros) in [("", 300.0), (" --singly", 900.0)] {
        let braking = desk.json(
            &format!("lab braking --load saved.json --scheme BLS:BLS12-381{flag}"),
            0,
        );
        assert!((braking["delay_s"].as_f64().unwrap() - 0.83 - 444e-6 * micros).abs() < 1e-9);
    }
}

#[test]
fn the_first_releases_measurements_load_and_their_best_cases_do_not_count() {
    let desk = desk_with(RELEASED);
    for (scheme, field) in [
        ("1609.2", "batch_verify_us"),
        ("bls:bls12-381", "verify_us"),
        ("scra-ntru", "first_verify_us"),
    ] {
        let saved = &desk.json(
            &format!("lab measure --load saved.json --scheme {scheme}"),
            0,
        )[0];
        let words = format!("lab braking --load saved.json --scheme {scheme}");
        let expected = 0.83 + 444e-6 * saved[field].as_f64().unwrap();
        assert!((desk.json(&words, 0)["delay_s"].as_f64().unwrap() - expected).abs() < 1e-9);
        assert!(desk.run(&words, 0).stderr.contains("Measure again"));
    }
}

#[test]
fn a_packet_that_fits_no_frame_is_a_crash_and_an_empty_channel() {
    let desk = desk_with(RELEASED);
    let braking = "lab braking --load saved.json --scheme scra-pass";
    let crash = desk.json(braking, 0);
    assert!(crash["crash"] == true && crash["fits_a_frame"] == false && crash["delay_s"].is_null());
    assert!(desk.run(braking, 0).stdout.contains("never warned"));
    assert_eq!(
        desk.json(&format!("{braking} --frame-bytes 40000"), 0)["fits_a_frame"],
        true
    );
    let channel = desk.json(
        "lab channel --vehicles 5 --load saved.json --scheme scra-pass",
        0,
    );
    assert_eq!(channel["verified"], 0);

    let report = desk.json(
        "lab report --load saved.json --scheme scra-pass --out page",
        0,
    );
    assert_eq!(report["answers"][0]["largest_density"], 0);
    assert!(desk.read("page/index.html").contains("too long to send"));
    assert!(
        desk.read("page/verify-time.svg")
            .contains("exceed a radio frame")
    );
}

#[test]
fn a_file_that_is_not_sound_is_refused_with_the_reason() {
    let changed = |from, to| SAVED.replacen(from, to, 1);
    for (text, complaint) in [
        (String::new(), "does not hold saved measurements"),
        ("[]".into(), "does not hold saved measurements"),
        (SAVED[..2000].into(), "damaged: EOF"),
        (changed("\"version\": 1", "\"version\": 2"), "version 2"),
        (
            changed("\"verify_us\": ", "\"verify_us\": -"),
            "verify_us cannot be -",
        ),
        (
            changed("\"verify_us\"", "\"other\""),
            "missing field `verify_us`",
        ),
        (
            changed("\"cpu\": \"", "\"cpu\": \"\\u001b[2J"),
            "cpu cannot be",
        ),
    ] {
        let desk = desk_with(&text);
        desk.refuses("lab report --load saved.json --out page", complaint);
        assert!(!desk.path("page").exists());
    }
}

#[test]
fn a_report_has_every_plot_its_data_and_an_answer_for_each_scheme() {
    let desk = desk_with(&SAVED.replace("\"cpu\": \"", "\"cpu\": \"<script>"));
    desk.run("lab report --load saved.json --out page", 0);
    let page = desk.read("page/index.html");
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("Not drawn")
    );
    for plot in PLOTS {
        assert!(page.contains(&desk.read(&format!("page/{plot}.svg"))));
        assert!(rows(&desk, plot).len() > 5, "{plot}");
    }
    let saved: Value = serde_json::from_str(&SAVED).unwrap();
    assert_eq!(
        rows(&desk, "schemes").len(),
        saved["schemes"].as_array().unwrap().len()
    );
    let report: Value = serde_json::from_str(&desk.read("page/report.json")).unwrap();
    assert_eq!(report["plots"].as_array().unwrap().len(), PLOTS.len());

    let readme_plot = from_the_manual("verify-time.svg");
    assert!(
        desk.read("page/verify-time.svg") == readme_plot,
        "docs/lab.md says how to remake it"
    );
}

#[test]
fn a_report_replaces_only_a_report_and_says_what_it_lacks() {
    let desk = Desk::new();
    desk.run("lab report --scheme 2flip --out page", 0);
    assert!(
        desk.read("page/index.html")
            .contains("Not drawn, for want of measurements: Batch cost")
    );
    desk.run("lab report --load page/measurements.json --out page", 0);

    desk.write("index.html", "mine");
    desk.refuses(
        "lab report --out .",
        "index.html: it is not part of an earlier report",
    );
    desk.refuses("lab report --out abc", "abc");
    assert_eq!(desk.read("index.html"), "mine");
}

/// Goes after the page, and adds what a browser makes of it to the title of the page around it.
const AUDIT: &str = r##"<script>addEventListener("load", () => {
  const faults = [], plots = [...document.querySelectorAll("figure svg")];
  const apart = (a, b) => a.right <= b.left || b.right <= a.left || a.bottom <= b.top + 2 || b.bottom <= a.top + 2;
  for (const plot of plots) {
    const frame = plot.getBoundingClientRect(), texts = [...plot.querySelectorAll("text")];
    if (frame.width < 300 || frame.height < 100 || !plot.querySelector("path")) faults.push(plot.parentNode.id);
    texts.forEach((text, i) => {
      const box = text.getBoundingClientRect();
      const inside = box.left >= frame.left && box.right <= frame.right && box.bottom <= frame.bottom;
      if (!inside || !texts.slice(i + 1).every(other => apart(box, other.getBoundingClientRect()))) faults.push(text.textContent);
    });
  }
  // Without scrolling sideways, a reader sees each verdict whole.
  for (const cell of document.querySelectorAll("#answer tr:not(.group) th + td")) {
    if (cell.getBoundingClientRect().right > document.documentElement.clientWidth) faults.push(cell.textContent);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("too wide");
  parent.document.title += `(${plots.length} plots, faults: [${faults}])`;
})</script>"##;

#[test]
#[ignore = "needs chromium"]
fn chromium_draws_every_plot_and_verdict_whole_at_desktop_and_phone_width() {
    let desk = desk_with(&SAVED);
    desk.write("cost.toml", crate::outsiders::COST);
    desk.run(
        "lab report --load saved.json --cost cost.toml --scale 1,8 --out page",
        0,
    );
    let page = desk.read("page/index.html");
    assert!(
        !["src=", "href=\"http", "url(", "@import"]
            .iter()
            .any(|fetch| page.contains(fetch))
    );
    desk.write("page/audited.html", &(page + AUDIT));
    // A window cannot be as narrow as a phone, and a frame can.
    let frames = [1280, 375]
        .map(|it| format!(r#"<iframe src="audited.html" width="{it}" height="800"></iframe>"#));
    desk.write(
        "page/both.html",
        &format!("<title></title>{}", frames.concat()),
    );
    let dom = roadseal_testkit::browser::render(&desk.path("page/both.html"));
    let sound = format!("({} plots, faults: [])", PLOTS.len() + 1);
    assert!(
        dom.contains(&format!("<title>{sound}{sound}</title>")),
        "{dom}"
    );
}

pub fn rows(desk: &Desk, name: &str) -> Vec<csv::StringRecord> {
    let reader = csv::Reader::from_path(desk.path(&format!("page/{name}.csv")));
    reader.unwrap().records().map(Result::unwrap).collect()
}
