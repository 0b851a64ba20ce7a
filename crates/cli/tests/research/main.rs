//! The research schemes in the command, run as a user runs it.

#![cfg(feature = "research")]

mod aggregate;
mod air;
mod file;
mod group;
#[cfg(target_os = "linux")]
mod live;
mod measure;
mod models;
mod outsiders;
mod publishing;
mod report;
mod roads;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

type Row = HashMap<String, String>;

/// An empty folder to work in, but for the file `abc`.
struct Desk(TempDir);

#[derive(Debug)]
struct Output {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("abc", "abc");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_roadseal"));
        command
            .current_dir(&self.0)
            .args(words.split(' '))
            .stdin(Stdio::null());
        command
    }

    /// Runs `roadseal`, and checks its exit status.
    #[track_caller]
    fn run(&self, words: &str, status: i32) -> Output {
        let output = self.command(words).output().unwrap();
        let output = Output {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        };
        assert_eq!(output.status, status, "{words}: {output:?}");
        output
    }

    #[track_caller]
    fn json(&self, words: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{words} --format json"), status).stdout).unwrap()
    }

    /// The records of `roadseal verify`, whatever its exit status.
    fn records(&self, words: &str) -> Vec<Row> {
        let words = format!("verify {words} --format csv");
        rows(&self.command(&words).output().unwrap().stdout)
    }

    /// Generates traffic from the PKI in `pki`, and checks that each verdict equals its label.
    #[track_caller]
    fn labelled_traffic(&self, options: &str) -> Vec<Row> {
        self.run(
            &format!("generate --pki pki --out road.pcap --labels labels.csv {options}"),
            0,
        );
        let records = self.records("road.pcap --pki pki --realtime --strict-regions --threads 2");
        assert_eq!(
            verdicts(&records),
            verdicts(&rows(self.read("labels.csv").as_bytes()))
        );
        records
    }

    /// Checks that a command is unusable, prints no result, and says this.
    #[track_caller]
    fn refuses(&self, words: &str, complaint: &str) {
        let output = self.run(words, 2);
        assert!(
            output.stdout.is_empty() && output.stderr.contains(complaint),
            "{output:?}"
        );
    }
}

fn rows(csv: &[u8]) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv);
    reader.deserialize().map(Result::unwrap).collect()
}

/// Each row's verdict and reason.
fn verdicts(rows: &[Row]) -> Vec<(&str, &str)> {
    (rows.iter().map(|row| (&*row["verdict"], &*row["reason"]))).collect()
}

/// How many different values a column has.
fn variety(rows: &[Row], column: &str) -> usize {
    std::collections::BTreeSet::from_iter(rows.iter().map(|row| &row[column])).len()
}
