//! Timing the command as a whole process.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

/// The least times of some runs, in seconds, and their greatest memory.
#[derive(Clone, Copy)]
pub struct Best {
    pub cpu: f64,
    pub wall: f64,
    pub peak_bytes: u64,
}

impl Default for Best {
    fn default() -> Self {
        Self {
            cpu: f64::MAX,
            wall: f64::MAX,
            peak_bytes: 0,
        }
    }
}

impl Best {
    pub fn run(&mut self, capture: &Path, options: &[&str]) -> Result<()> {
        let started = Instant::now();
        let end = verify(capture, options)
            .stdout(Stdio::null())
            .spawn()?
            .wait4()?;
        self.wall = self.wall.min(started.elapsed().as_secs_f64());
        self.cpu = self
            .cpu
            .min((end.rusage.utime + end.rusage.stime).as_secs_f64());
        self.peak_bytes = self.peak_bytes.max(end.rusage.maxrss);
        // The workloads hold forgeries, which give status 1.
        match end.status.code() {
            Some(0 | 1) => Ok(()),
            _ => Err(format!("roadseal ended with {}", end.status).into()),
        }
    }
}

pub fn verify(capture: &Path, options: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roadseal"));
    command
        .arg("verify")
        .arg(capture)
        .args(options)
        .stderr(Stdio::null());
    command
}
