//! The scheme goes on the wire, and into the report as in docs/guides/compare-a-scheme.md.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Runs the command in a folder, checks its exit status, and gives all that it printed.
fn run(folder: &TempDir, words: &str, status: i32) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_own-scheme"));
    let output = command
        .current_dir(folder)
        .args(words.split(' '))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(status), "{words}: {output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn its_traffic_gets_the_right_verdicts_from_a_receiver_that_is_told_of_it() {
    let folder = TempDir::new().unwrap();
    run(&folder, "pki init pki --scheme schnorr --tickets 1", 0);
    let faults = "--fault bad-signature=0.2 --fault revoked=0.2";
    run(
        &folder,
        &format!(
            "generate --pki pki --vehicles 4 --seconds 1 {faults} --out road.pcap --labels labels.csv"
        ),
        0,
    );

    let records = run(
        &folder,
        "verify road.pcap --pki pki --format csv --fields algorithm",
        1,
    );
    let labels = fs::read_to_string(folder.path().join("labels.csv")).unwrap();
    assert_eq!(records.matches(",schnorr\n").count(), 40);
    for (record, label) in records.lines().zip(labels.lines()) {
        let fields = Vec::from_iter(record.split(','));
        assert_eq!([1, 10, 11].map(|column| fields[column]).join(","), label);
    }
    let untold = run(
        &folder,
        "verify road.pcap --trust pki/trust --format csv",
        1,
    );
    assert_eq!(untold.matches(",unverifiable,unsupported,").count(), 40);
    // Nothing says that its signatures cannot be altered, and a certificate's id would change with them.
    assert!(
        run(&folder, "pki init other --issuer-scheme schnorr", 2)
            .contains("cannot sign certificates")
    );
}

#[test]
fn it_is_measured_on_the_road_and_drawn_in_every_plot_of_schemes() {
    let folder = TempDir::new().unwrap();
    run(&folder, "lab measure --scheme schnorr --save mine.json", 0);
    run(&folder, "lab report --load mine.json --out page", 0);
    let read = |name: &str| fs::read_to_string(folder.path().join("page").join(name)).unwrap();
    let saved: Value = serde_json::from_str(&read("measurements.json")).unwrap();
    let row = &saved["schemes"][0];
    assert!(
        row["origin"] == "rust" && row["signature_bytes"] == 64 && row["certified_bytes"] == 244
    );
    assert!(row["intervals"]["road_first_us"].is_array());

    let plots = "bytes-and-time verify-time sign-time bytes distance paths share-by-density share-with-contention \
        delay flood first-verified file-signing file-verifying";
    for plot in plots.split(' ') {
        assert!(read(&format!("{plot}.svg")).contains("schnorr"), "{plot}");
    }
}
