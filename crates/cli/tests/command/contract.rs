//! What other programs rely on: records, exit statuses, and what goes to which stream.

use roadseal::Backend;
use roadseal_testkit::{Curve, Pcap, Pki, START_UNIX_MICROS, Signer, frame, time64};
use serde_json::{Value, json};

use crate::{Output, command, repository, rows, verify};

struct Messages {
    good: Vec<u8>,
    forged: Vec<u8>,
    /// Of a signer whose certificate is never sent.
    unknown: Vec<u8>,
    cut: Vec<u8>,
    unsigned: Vec<u8>,
    signer: String,
    issuer: String,
}

fn messages() -> Messages {
    let mut pki = Pki::new(1);
    let root = pki.root(Curve::NistP256).build();
    let car = pki.ticket(&root, Curve::NistP256).build();
    let attached = car.message().signer(Signer::Certificate);
    Messages {
        good: attached.sign(),
        forged: attached.forge(),
        unknown: root.message().sign(),
        cut: attached.sign()[..40].to_vec(),
        unsigned: vec![3, 0x80, 1, 0],
        signer: hex::encode(car.hashed_id8()),
        issuer: hex::encode(root.hashed_id8()),
    }
}

fn pcap(messages: &[&Vec<u8>]) -> Vec<u8> {
    let mut pcap = Pcap::new();
    messages
        .iter()
        .for_each(|message| pcap.push(START_UNIX_MICROS + 5, &frame::geonetworking(1, message)));
    pcap.into_bytes()
}

fn piped(arguments: &[&str], input: &[u8]) -> Output {
    verify(&repository(), &[arguments, &["-"]].concat(), input)
}

#[test]
fn the_exit_status_follows_the_worst_frame_in_every_format() {
    let m = messages();
    for (capture, status) in [
        (vec![&m.good], 0),
        (vec![&m.good, &m.good, &m.unknown, &m.unsigned], 0),
        (vec![&m.good, &m.forged], 1),
        (vec![&m.cut, &m.good], 1),
        (vec![&m.unknown], 1),
        (vec![&m.unsigned], 1),
        (vec![], 2),
    ] {
        for format in ["text", "csv", "jsonl"] {
            assert_eq!(piped(&["--format", format], &pcap(&capture)).status, status);
        }
    }
}

#[test]
fn csv_and_json_lines_hold_the_same_record() {
    let m = messages();
    let capture = pcap(&[&m.good, &m.forged, &m.unknown, &m.cut, &m.unsigned]);
    let csv = piped(&["--format", "csv"], &capture);
    let header = "file,frame,time,security,psid,generation_time,signer_kind,signer_id,curve,signature,verdict,reason,detail";
    assert_eq!(
        (csv.stdout.lines().next(), &*csv.stderr),
        (Some(header), "")
    );

    let lines = piped(&["--format", "jsonl"], &capture).stdout;
    let objects: Vec<Value> = lines
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let first = json!({
        "file": "-", "frame": 1, "time": "2026-03-02T08:00:00.000005000Z", "security": "v3", "psid": 36,
        "generation_time": time64(START_UNIX_MICROS), "signer_kind": "certificate", "signer_id": m.signer,
        "curve": "nistP256", "signature": "valid", "verdict": "untrusted", "reason": "unknown-issuer",
        "detail": format!("issuer {} is not known: add it with --trust", m.issuer),
    });
    assert_eq!(objects[0], first);
    let results = objects
        .iter()
        .map(|object| json!([object["signature"], object["verdict"], object["reason"]]));
    assert_eq!(
        Vec::from_iter(results.skip(1)),
        [
            json!(["invalid", "rejected", "bad-signature"]),
            json!(["unknown-signer", "unverifiable", "unknown-signer"]),
            json!(["malformed", "rejected", "malformed"]),
            json!(["none", "unsigned", null]),
        ]
    );

    let as_text = |(name, value): (&String, &Value)| match value {
        Value::Null => (name.clone(), String::new()),
        Value::String(text) => (name.clone(), text.clone()),
        number => (name.clone(), number.to_string()),
    };
    let as_rows = objects
        .iter()
        .map(|object| object.as_object().unwrap().iter().map(as_text).collect());
    assert_eq!(rows(&csv.stdout), Vec::<crate::Row>::from_iter(as_rows));
}

#[test]
fn the_summary_fits_one_screen_whatever_the_capture_holds() {
    let (m, mut pki) = (messages(), Pki::new(2));
    let stranger = pki.root(Curve::BrainpoolP256r1).build();
    let services: Vec<_> = (1000..1100)
        .map(|psid| stranger.message().psid(psid).sign())
        .collect();
    let mut capture = vec![&m.good, &m.unsigned];
    capture.extend([&m.forged, &m.cut].repeat(20));
    capture.extend(&services);
    let output = piped(
        &["--threads", "1", "--backend", "portable"],
        &pcap(&capture),
    );
    assert!(output.stdout.lines().count() < 24, "{}", output.stdout);
    for part in [
        "standard input: 142 frames\n    1 valid\n   20 invalid\n   20 malformed\n  100 unknown signer\n    1 unsigned\n",
        "100 brainpoolP256r1, 21 nistP256\n",
        "21 CAM (36), 1 PSID 1000, 1 PSID 1001, 1 PSID 1002, 1 PSID 1003, 96 others\n",
        "Reasons:  100 unknown-signer, 20 malformed, 20 bad-signature, 1 unknown-issuer\n",
        &format!(
            "Failed:\n  signer {}, 20 frames from frame 3: bad-signature: ",
            m.signer
        ),
        "\n  20 frames from frame 4: malformed: ",
        ", 100 frames from frame 43: unknown-signer: ",
        "Nothing is accepted without --trust",
        "per second (back end portable, 1 thread)",
    ] {
        assert!(
            output.stdout.contains(part),
            "{part:?} is not in\n{}",
            output.stdout
        );
    }
    assert_eq!(output.stderr, "");
}

#[test]
fn a_capture_cut_short_gives_a_warning_and_no_failure() {
    let m = messages();
    let capture = pcap(&[&m.good, &m.good]);
    let output = piped(&["--format", "csv"], &capture[..capture.len() - 1]);
    assert_eq!((output.status, rows(&output.stdout).len()), (0, 1));
    assert!(
        output
            .stderr
            .starts_with("roadseal: warning: standard input: cut short"),
        "{}",
        output.stderr
    );
}

#[test]
fn an_unreadable_file_is_named_and_the_others_are_still_verified() {
    let output = verify(
        &repository(),
        &[
            "--format=csv",
            "LICENSE-MIT",
            "absent.pcap",
            "samples/drive.pcap",
        ],
        b"",
    );
    assert_eq!((output.status, rows(&output.stdout).len()), (2, 200));
    let lines: Vec<_> = output.stderr.lines().collect();
    assert!(
        lines[0].starts_with("roadseal: error: LICENSE-MIT: not a capture"),
        "{lines:?}"
    );
    assert!(
        lines[1].starts_with("roadseal: error: absent.pcap: "),
        "{lines:?}"
    );
}

#[test]
fn wrong_usage_gives_status_2_and_no_output() {
    let mut cases = vec![
        vec![],
        vec!["-", "-"],
        vec!["-", "--threads", "0"],
        vec!["-", "--format", "xml"],
    ];
    cases.extend([
        vec!["-", "--backend", "neon"],
        vec!["-", "--table-memory", "-1"],
    ]);
    let missing = Backend::ALL
        .iter()
        .filter(|backend| !backend.is_available());
    cases.extend(missing.map(|backend| vec!["-", "--backend", backend.name()]));
    for arguments in cases {
        let output = verify(&repository(), &arguments, &pcap(&[&messages().good]));
        assert_eq!((output.status, &*output.stdout), (2, ""), "{arguments:?}");
        assert!(output.stderr.contains("error"), "{arguments:?}");
    }
}

#[test]
fn any_table_memory_is_usable() {
    for memory in ["0", "1", "100000"] {
        assert_eq!(
            verify(
                &repository(),
                &["samples/drive.pcap", "--table-memory", memory],
                b""
            )
            .status,
            0
        );
    }
}

#[cfg(unix)]
#[test]
fn a_hostile_file_name_stays_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "=cmd|'x',\x1b[2J\n.pcap");
    let m = messages();
    let capture = pcap(&[&m.forged, &m.good]);
    std::fs::write(folder.path().join(name), &capture[..capture.len() - 1]).unwrap();
    let [text, csv, jsonl] = ["text", "csv", "jsonl"]
        .map(|format| verify(folder.path(), &[name, name, "--format", format], b""));
    for output in [&text, &csv, &jsonl] {
        assert!(!output.stdout.contains('\x1b') && !output.stderr.contains('\x1b'));
        assert_eq!(output.stderr.lines().count(), 2);
    }
    assert!(
        text.stdout
            .contains(r"=cmd|'x',\u{1b}[2J\n.pcap frame 1: bad-signature")
    );
    assert_eq!(rows(&csv.stdout)[0]["file"], r"'=cmd|'x',\u{1b}[2J\n.pcap");
    assert_eq!(
        serde_json::from_str::<Value>(jsonl.stdout.lines().next().unwrap()).unwrap()["file"],
        name
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(&repository(), &["samples/drive.pcap", "--format=csv"])
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = command(&repository(), &["samples/drive.pcap"])
        .stdout(full)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}
