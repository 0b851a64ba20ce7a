//! The traffic that is measured.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, runs};

pub struct Workload {
    pub capture: PathBuf,
    pub messages: u64,
    /// Frame numbers, as the generator lists them.
    forged: String,
}

impl Workload {
    /// Generates a workload, or finds it from an earlier run.
    pub fn generate(name: &str, seconds: Option<u32>) -> Result<Self> {
        let folder =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", seconds.unwrap_or(0)));
        let count = folder.join("count.txt");
        if !count.exists() {
            let generator = roadseal_testkit::shared_dir().join("tools/traffic.py");
            let mut command = Command::new("python3");
            command
                .arg("-B")
                .arg(generator)
                .arg(name)
                .arg(&folder)
                .stderr(Stdio::inherit());
            let output = command
                .args(seconds.map(|seconds| format!("--seconds={seconds}")))
                .output();
            let output = output.map_err(|error| format!("python3: {error}"))?;
            if !output.status.success() {
                return Err(format!("the generator ended with {}", output.status).into());
            }
            fs::write(&count, output.stdout)?;
        }
        Ok(Self {
            capture: folder.join("traffic.pcap"),
            messages: fs::read_to_string(count)?
                .trim_end_matches(" messages\n")
                .parse()?,
            forged: fs::read_to_string(folder.join("forged.txt"))?,
        })
    }

    /// Fails unless exactly the forged frames are invalid, and all others valid.
    pub fn check_verdicts(&self, backend: &str) -> Result<()> {
        // Read as it comes: a child's peak memory starts from that of its parent.
        let mut child = runs::verify(&self.capture, &["--format", "csv", "--backend", backend])
            .stdout(Stdio::piped())
            .spawn()?;
        let mut reader = csv::Reader::from_reader(child.stdout.take().ok_or("no output")?);
        let signature = reader
            .headers()?
            .iter()
            .position(|name| name == "signature")
            .ok_or("no signature column")?;
        let (mut forged, mut frame) = (self.forged.lines().peekable(), 0);
        for row in reader.records() {
            frame += 1;
            let expected = if forged.next_if_eq(&frame.to_string()).is_some() {
                "invalid"
            } else {
                "valid"
            };
            if &row?[signature] != expected {
                return Err(format!("{backend}: frame {frame} should be {expected}").into());
            }
        }
        child.wait()?;
        if frame == self.messages {
            Ok(())
        } else {
            Err(format!("{backend}: only {frame} records").into())
        }
    }

    /// Writes a capture of the first frame alone.
    pub fn first_frame(&self) -> Result<PathBuf> {
        let mut start = [0; 2048];
        File::open(&self.capture)?.read_exact(&mut start)?;
        let length = u32::from_le_bytes(start[32..36].try_into()?) as usize;
        let path = self.capture.with_file_name("first.pcap");
        fs::write(&path, &start[..40 + length])?;
        Ok(path)
    }
}
