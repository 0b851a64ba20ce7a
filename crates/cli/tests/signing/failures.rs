//! A full disk or an interrupt leaves everything as it was.
#![cfg(unix)]

use std::process::Stdio;
use std::time::Duration;

use crate::{Desk, succeed};

#[test]
fn a_write_that_fails_changes_nothing() {
    let desk = Desk::with_pki("");
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.write("a.pcap", "an earlier capture");
    // A limit of one block lets keys and certificates through, and stops the state of 40 tickets.
    for (blocks, words) in [
        (0, "pki init new"),
        (1, "pki init new --implicit --tickets 40"),
        (1, "pki init empty --implicit --tickets 40"),
        (0, "pki issue pki"),
        (0, "pki revoke pki authority"),
        (0, "pki trust-list pki --manager"),
        (0, "sign payload --pki pki --psid 36 --out a.pcap"),
        (
            8,
            "generate --pki pki --out a.pcap --labels a.csv --seconds 1",
        ),
    ] {
        let mut shell = desk.tool("sh", "-c");
        shell.arg(format!("ulimit -f {blocks}; exec \"$0\" {words}"));
        desk.command_fails(shell.arg(env!("CARGO_BIN_EXE_roadseal")), 2, "cannot write");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_capture_does_not_appear_if_its_labels_find_the_disk_full() {
    let words = "generate --pki pki --out a.pcap --labels /dev/full --seconds 1";
    Desk::with_pki("").fails(words, 2, "cannot write /dev/full: No space left");
}

#[test]
fn an_interrupt_changes_nothing() {
    let desk = Desk::with_pki("");
    let before = desk.contents();
    for (signal, folder, words) in [
        ("INT", "", "pki init new --tickets 100000"),
        ("TERM", "pki", "pki issue pki --tickets 100000"),
        (
            "INT",
            "",
            "generate --pki pki --out a.pcap --labels a.csv --seconds 3000",
        ),
    ] {
        let mut child = desk.command(words).stderr(Stdio::piped()).spawn().unwrap();
        let is_writing = || {
            let mut entries = desk.path(folder).read_dir().unwrap().flatten();
            entries.any(|entry| {
                entry
                    .file_name()
                    .to_string_lossy()
                    .starts_with(".roadseal-")
            })
        };
        while !is_writing() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(2));
        }
        succeed(
            desk.tool("sh", "-c")
                .arg(format!("kill -{signal} {}", child.id())),
        );
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{words}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"));
        assert!(desk.contents() == before, "{words}");
    }
}
