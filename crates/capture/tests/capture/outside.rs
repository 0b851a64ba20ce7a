//! Bytes that other people's equipment and programs made.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use roadseal_capture::{Found, Link, locate};
use roadseal_dot2::{Certificate, Content, Message, Version};

use crate::build::*;
use crate::read::*;

/// The column `security` of an expected CSV, or `certificate`.
fn security(found: Found, frame: &[u8]) -> &'static str {
    match found {
        Found::Secured(range) => match Message::parse(&frame[range]).unwrap() {
            Message {
                content: Content::Unsecured(_),
                ..
            } => "unsecured",
            Message {
                version: Version::V2,
                ..
            } => "v2",
            Message {
                version: Version::V3,
                ..
            } => "v3",
        },
        Found::Certificate(range) => Certificate::parse(&frame[range])
            .map(|_| "certificate")
            .unwrap(),
        Found::Unsecured => "unsecured",
        Found::Other => "other",
        found => panic!("{found:?}"),
    }
}

/// Each file of the index, with what its frames hold.
fn shared_files() -> Vec<(PathBuf, Vec<String>)> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let mut index = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_path(data.join("index.tsv"))
        .unwrap();
    let files: Vec<_> = index
        .records()
        .map(|row| {
            let row = row.unwrap();
            let path = data.join(&row[0]);
            let mut expected = csv::Reader::from_path(path.with_extension("expected.csv")).unwrap();
            let kinds = expected.records().map(|answer| match &row[1] {
                "certificates" => "certificate".to_owned(),
                _ => answer.unwrap()[1].to_owned(),
            });
            let kinds = kinds.collect();
            (path, kinds)
        })
        .collect();
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_files_hold_what_their_expected_csv_says() {
    for (path, expected) in shared_files() {
        let frames = frames(fs::read(&path).unwrap());
        let found: Vec<_> = frames
            .iter()
            .map(|frame| security(locate(frame.link, &frame.bytes), &frame.bytes))
            .collect();
        assert_eq!(found, expected, "{path:?}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_frames_are_recognised_as_lines_and_datagrams() {
    for (path, expected) in shared_files() {
        let text: String = contents(fs::read(&path).unwrap())
            .iter()
            .map(|bytes| hex::encode(bytes) + "\n")
            .collect();
        let lines = frames(text);
        assert_eq!(lines.len(), expected.len());
        for (line, expected) in lines.iter().zip(&expected) {
            assert_eq!(
                security(locate(line.link, &line.bytes), &line.bytes),
                expected,
                "{path:?}"
            );
            if expected != "certificate" {
                let frame = over_udp(&line.bytes);
                assert_eq!(
                    security(locate(Link::ETHERNET, &frame), &frame),
                    expected,
                    "{path:?}"
                );
            }
        }
    }
}

/// A folder in which Wireshark's programs run.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            fs::write(folder.path().join(name), bytes).unwrap();
        }
        Self(folder)
    }

    fn run(&self, command: &str) -> String {
        let mut words = command.split(' ');
        let program = words.next().unwrap();
        let output = Command::new(program)
            .args(words)
            .current_dir(&self.0)
            .output()
            .expect(program);
        assert!(
            output.status.success(),
            "{command}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// The frames of a file, whose numbers, times and lengths must be tshark's.
    fn read_as_tshark_does(&self, name: &str) -> Vec<Owned> {
        let frames = frames(fs::read(self.0.path().join(name)).unwrap());
        let theirs = self.run(&format!(
            "tshark -r {name} -T fields -e frame.number -e frame.time_epoch -e frame.cap_len"
        ));
        assert_eq!(theirs.lines().count(), frames.len(), "{name}");
        for (number, (line, frame)) in (1..).zip(theirs.lines().zip(&frames)) {
            let ours = match frame.time {
                Some(time) => format!(
                    "{number}\t{}.{:09}\t{}\n",
                    time.seconds(),
                    time.subsec_nanos(),
                    frame.bytes.len()
                ),
                None => format!("{number}\t"),
            };
            assert!(
                format!("{line}\n").starts_with(&ours),
                "{name}: {line} is not {ours}"
            );
        }
        frames
    }
}

fn all_signed(frames: &[Owned]) -> bool {
    !frames.is_empty()
        && frames
            .iter()
            .all(|frame| security(locate(frame.link, &frame.bytes), &frame.bytes) == "v3")
}

#[test]
#[ignore = "needs tshark"]
fn files_from_editcap_and_mergecap_read_as_tshark_reads_them() {
    let frame = ethernet(GEONET, &geonet(1, &signed(1)));
    let radio = [
        BIG.pcap_header(0xa1b2_3c4d, 105),
        BIG.pcap_record(&wlan(WSMP, &wsmp3(&signed(2)))),
    ];
    let folder = Folder::with(&[
        ("wire", &LITTLE.pcap(&[&frame, &frame])),
        ("radio", &radio.concat()),
    ]);
    for format in ["pcap", "nsecpcap", "modpcap", "pcapng"] {
        folder.run(&format!("editcap -F {format} -t 0.25 wire out"));
        assert!(all_signed(&folder.read_as_tshark_does("out")), "{format}");
    }
    folder.run("mergecap -F pcapng -w merged wire radio");
    folder.run("editcap -a 2:remark merged out");
    assert!(all_signed(&folder.read_as_tshark_does("out")));
    folder.run("editcap -s 60 merged out");
    assert!(
        folder
            .read_as_tshark_does("out")
            .iter()
            .all(|frame| frame.cut)
    );
}

#[test]
#[ignore = "needs tshark"]
fn headers_from_text2pcap_lead_to_the_message() {
    let dump = |bytes: &[u8]| {
        bytes
            .iter()
            .fold("000000".to_owned(), |row, byte| format!("{row} {byte:02x}"))
            + "\n"
    };
    let (message, packet) = (dump(&signed(1)), dump(&geonet(1, &signed(1))));
    let folder = Folder::with(&[
        ("message", message.as_bytes()),
        ("packet", packet.as_bytes()),
    ]);
    for arguments in [
        "-e 0x8947 packet",
        "-u 4000,4001 packet",
        "-6 fd00::1,fd00::2 -u 53,53 message",
        "-l 101 -u 1,2 message",
        "-l 147 message",
        "-P gnw packet",
    ] {
        folder.run(&format!("text2pcap {arguments} out"));
        assert!(
            all_signed(&folder.read_as_tshark_does("out")),
            "{arguments}"
        );
    }
}

#[test]
#[ignore = "needs tshark"]
fn pcapng_blocks_are_numbered_and_timed_as_tshark_does() {
    let frame = ethernet(GEONET, &geonet(1, &signed(1)));
    let packet = |writer: Writer, ticks| writer.packet(0, ticks, &frame);
    let mut file = LITTLE.pcapng_start();
    let journal = b"__REALTIME_TIMESTAMP=1700000000000000\nMESSAGE=hello\n";
    let custom = LITTLE.words(&[32473, 1]);
    let blocks: [(u32, &[u8]); 10] = [
        (4, &[0; 4]),
        (5, &[0; 12]),
        (9, journal),
        (10, &LITTLE.words(&[0x544c_534b, 0])),
        (0xbad, &custom),
        (0x4000_0bad, &custom),
        (0x204, &[0; 24]),
        (0x216, &[0; 28]),
        (0x221, &[0; 28]),
        (0x7777, &[0; 8]),
    ];
    for (ticks, (kind, body)) in (1..).zip(blocks) {
        file.extend([LITTLE.block(kind, body), packet(LITTLE, ticks)].concat());
    }
    let options = [(9, &[0x80 | 8][..]), (0, &[])];
    file.extend(
        [
            BIG.section(),
            BIG.interface(1, 0, &options),
            packet(BIG, 1000),
        ]
        .concat(),
    );
    assert_eq!(
        Folder::with(&[("in", &file)])
            .read_as_tshark_does("in")
            .len(),
        17
    );
}
