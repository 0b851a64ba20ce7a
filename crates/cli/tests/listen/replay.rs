//! Replaying a capture.

use std::net::UdpSocket;
use std::process::{Command, Output};
use std::time::Duration;

use roadseal::live::Playback;
use roadseal_testkit::{Pcap, START_UNIX_MICROS, frame};

use crate::{ROADSEAL, Road, column, rows};

fn replay(road: &Road, file: &str, to: &UdpSocket, options: &[&str]) -> Output {
    let address = to.peer_addr().or(to.local_addr()).unwrap();
    let mut command = Command::new(ROADSEAL);
    command
        .arg("replay")
        .arg(road.path(file))
        .arg(format!("--udp={address}"));
    command.args(options).output().unwrap()
}

#[test]
fn generated_traffic_gets_its_labels_from_a_listener() {
    let road = Road::new();
    let faults = [
        "bad-signature",
        "revoked",
        "certificate-expired",
        "malformed",
        "unknown-issuer",
    ];
    let mut generate = Command::new(ROADSEAL);
    generate.current_dir(road.path("")).args([
        "generate",
        "--pki=pki",
        "--out=t.pcap",
        "--labels=t.csv",
    ]);
    generate
        .args(["--vehicles=10", "--seconds=2"])
        .args(faults.map(|it| format!("--fault={it}=0.05")));
    assert!(generate.output().unwrap().status.success());

    let listener = road.listen(&["--format=csv", "--max-future=1min"]);
    assert!(
        replay(&road, "t.pcap", &listener.socket, &["--speed=4"])
            .status
            .success()
    );
    let (rows, labels) = (
        rows(&listener.interrupt().stdout),
        rows(&std::fs::read_to_string(road.path("t.csv")).unwrap()),
    );
    assert!(
        faults
            .iter()
            .all(|fault| column(&labels, "reason").contains(fault))
    );
    for name in ["frame", "verdict", "reason"] {
        assert_eq!(column(&rows, name), column(&labels, name));
    }
}

#[test]
fn frames_go_whole_or_bare_and_a_cut_capture_is_sent_as_far_as_it_goes() {
    let mut road = Road::new();
    let message = road.cam();
    let frames = [
        frame::geonetworking(1, &message),
        vec![0; 60],
        frame::wsmp(1, 36, &message),
    ];
    let mut pcap = Pcap::new();
    frames
        .iter()
        .chain(&frames[..1])
        .for_each(|frame| pcap.push(START_UNIX_MICROS, frame));
    let bytes = pcap.into_bytes();
    std::fs::write(road.path("cut.pcap"), &bytes[..bytes.len() - 1]).unwrap();

    let sink = UdpSocket::bind("127.0.0.1:0").unwrap();
    sink.set_read_timeout(Some(Duration::from_secs(60)))
        .unwrap();
    for (options, expected) in [(&[][..], frames.to_vec()), (&["--bare"], vec![message; 2])] {
        let output = replay(&road, "cut.pcap", &sink, options);
        assert!(
            output.status.success()
                && String::from_utf8_lossy(&output.stderr).contains("cut short")
        );
        assert!(
            output
                .stdout
                .starts_with(format!("Sent {} frame", expected.len()).as_bytes())
        );
        for datagram in expected {
            let mut buffer = [0; 2048];
            let len = sink.recv(&mut buffer).unwrap();
            assert_eq!(buffer[..len], datagram);
        }
    }
    for (file, option) in [
        ("absent", "--bare"),
        ("cut.pcap", "--speed=0"),
        ("cut.pcap", "--speed=nan"),
    ] {
        assert_eq!(replay(&road, file, &sink, &[option]).status.code(), Some(2));
    }
}

#[test]
fn the_timetable_follows_the_capture_and_never_goes_back() {
    let offsets = |input: &[u8]| {
        let mut playback = Playback::new(input).unwrap();
        Vec::from_iter(std::iter::from_fn(|| {
            Some(playback.next_packet().unwrap()?.offset.as_micros())
        }))
    };
    let mut pcap = Pcap::new();
    [10, 260, 0, 110, 5010]
        .into_iter()
        .for_each(|micros| pcap.push(START_UNIX_MICROS + micros, &[0; 60]));
    assert_eq!(offsets(&pcap.into_bytes()), [0, 250, 250, 250, 5000]);
    let line = hex::encode(Road::new().cam()) + "\n";
    assert_eq!(offsets(line.repeat(3).as_bytes()), [0, 1000, 2000]);
}
