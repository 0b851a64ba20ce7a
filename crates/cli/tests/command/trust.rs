//! The options for trust and time, and the summary's diagnoses.

use roadseal_testkit::{Curve, Identity, Pcap, Pki, START_UNIX_MICROS, Signer, frame, time64};
use tempfile::TempDir;

use crate::{Output, rows, verify};

const SECOND: i64 = 1_000_000;

struct Road {
    folder: TempDir,
    cars: Vec<Identity>,
    /// Each frame's arrival, in microseconds from the start.
    frames: Vec<(u64, Vec<u8>)>,
}

impl Road {
    /// Three cars, and a folder that has `root.oer` and `authority.oer`.
    fn new() -> Self {
        let (folder, mut pki) = (tempfile::tempdir().unwrap(), Pki::new(4));
        let root = pki.root(Curve::NistP256).build();
        let authority = pki.authority(&root, Curve::NistP256).build();
        for (name, holder) in [("root.oer", &root), ("authority.oer", &authority)] {
            std::fs::write(folder.path().join(name), holder.certificate()).unwrap();
        }
        let cars = (0..3)
            .map(|_| pki.ticket(&authority, Curve::NistP256).build())
            .collect();
        Self {
            folder,
            cars,
            frames: Vec::new(),
        }
    }

    /// CAMs at 10 Hz from a car whose clock is `behind`, with the certificate in the first alone.
    fn drive(&mut self, car: usize, count: u64, behind: i64) -> &mut Self {
        for tick in 0..count {
            let generated = time64(START_UNIX_MICROS) + tick * 100_000;
            let message = self.cars[car]
                .message()
                .generation_time(generated.strict_sub_signed(behind));
            let signer = if tick == 0 {
                Signer::Certificate
            } else {
                Signer::Digest
            };
            self.frames
                .push((tick * 100_000 + 2000, message.signer(signer).sign()));
        }
        self
    }

    fn verify(&self, options: &[&str]) -> Output {
        let mut pcap = Pcap::new();
        for (arrival, message) in &self.frames {
            pcap.push(
                START_UNIX_MICROS + arrival,
                &frame::geonetworking(1, message),
            );
        }
        verify(
            self.folder.path(),
            &[options, &["-"]].concat(),
            &pcap.into_bytes(),
        )
    }

    fn id(&self, car: usize) -> String {
        hex::encode(self.cars[car].hashed_id8())
    }
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in\n{text}");
}

#[test]
fn with_trust_a_run_passes_only_if_every_signed_message_is_accepted() {
    let mut road = Road::new();
    road.drive(0, 2, 0);
    for (options, verdict, status, warning) in [
        (&[][..], "untrusted", 0, ""),
        (&["--trust=."], "accepted", 0, ""),
        (
            &["--trust=authority.oer", "--trust=root.oer"],
            "accepted",
            0,
            "",
        ),
        (&["--pin=authority.oer"], "accepted", 0, ""),
        (&["--trust=root.oer"], "untrusted", 1, ""),
        (
            &["--trust=authority.oer"],
            "untrusted",
            1,
            "there is no anchor",
        ),
    ] {
        let output = road.verify(&[options, &["--format=csv"]].concat());
        assert_eq!(
            (&*rows(&output.stdout)[1]["verdict"], output.status),
            (verdict, status),
            "{options:?}"
        );
        assert!(output.stderr.contains(warning) && output.stderr.is_empty() == warning.is_empty());
    }
}

#[test]
fn a_replay_is_counted_as_a_duplicate_and_does_not_fail_a_run() {
    let output = Road::new()
        .drive(0, 2, 0)
        .drive(0, 2, 0)
        .verify(&["--trust=.", "--realtime"]);
    assert_says(
        &output.stdout,
        "Verdicts: 2 accepted, 2 rejected\nReasons:  2 replay (duplicates)\n",
    );
    assert_eq!(output.status, 0);
}

#[test]
fn a_sender_that_ignores_leap_seconds_is_grouped_and_diagnosed() {
    let mut road = Road::new();
    road.drive(0, 5, 0).drive(1, 5, 5 * SECOND);
    let diagnosis = format!(
        "Clock: every frame from signer {} is 5 s behind: the sender may ignore leap seconds\n",
        road.id(1)
    );
    let live = road.verify(&["--trust=.", "--realtime"]);
    let group = format!(
        "signer {}, 5 frames from frame 6: stale: generated 5.002 s before it arrived, and the limit is 2 s",
        road.id(1)
    );
    assert_says(&live.stdout, &group);
    assert_says(&live.stdout, &diagnosis);

    let recorded = road.verify(&["--trust=."]);
    assert_says(&recorded.stdout, &diagnosis);
    let with_limit = |limit| {
        road.verify(&["--trust=.", "--realtime", "--max-age", limit])
            .status
    };
    let limits = ["5002ms", "36=6s", "5001ms", "37=6s"].map(with_limit);
    assert_eq!((live.status, recorded.status, limits), (1, 0, [0, 0, 1, 1]));
}

#[test]
fn an_offset_that_all_signers_share_is_put_down_to_the_receiver() {
    let mut road = Road::new();
    (0..3).for_each(|car| _ = road.drive(car, 3, -77 * SECOND));
    assert_says(
        &road.verify(&[]).stdout,
        "all 3 signers is 77 s ahead: the receiver's clock is probably wrong",
    );
    assert!(
        !Road::new()
            .drive(0, 3, 0)
            .verify(&[])
            .stdout
            .contains("Clock")
    );
}

#[test]
fn a_late_certificate_is_reported_for_its_signer_and_changes_no_verdict() {
    let mut road = Road::new();
    let output = road.drive(0, 11, 0).drive(1, 14, 0).verify(&["--trust=."]);
    let line = format!(
        "profiles:\n  signer {}, 3 frames from frame 23: CAM (36) with a digest when the certificate was due\n\n",
        road.id(1)
    );
    assert_says(&output.stdout, &line);
    assert_eq!(output.status, 0);
}

#[test]
fn wrong_usage_and_unusable_files_are_named() {
    let mut road = Road::new();
    road.drive(0, 1, 0);
    std::fs::write(
        road.folder.path().join("notes.txt"),
        "no certificate here\n",
    )
    .unwrap();
    std::fs::write(
        road.folder.path().join("bare.hex"),
        hex::encode(&road.frames[0].1),
    )
    .unwrap();
    for (options, words) in [
        (&["--trust=absent"][..], "absent: No such file"),
        (&["--trust=notes.txt"], "notes.txt: no trust material"),
        (
            &["--realtime", "bare.hex"],
            "bare.hex: frame 1 has no arrival time",
        ),
        (&["--max-age=1s"], "need --realtime"),
        (&["--realtime", "--max-age=5"], "with its unit"),
        (&["--realtime", "--max-future=cam=5s"], "not a PSID"),
    ] {
        let output = road.verify(options);
        assert_says(&output.stderr, words);
        assert_eq!(output.status, 2);
    }
}
