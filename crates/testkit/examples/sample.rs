//! Writes the repository's sample capture:
//!
//! ```text
//! cargo run -p roadseal-testkit --example sample -- samples/drive.pcap
//! ```

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(path) = std::env::args_os().nth(1).map(PathBuf::from) else {
        eprintln!("usage: sample FILE.pcap");
        return ExitCode::from(2);
    };
    if let Err(error) = std::fs::write(&path, roadseal_testkit::sample::drive()) {
        eprintln!("{}: {error}", path.display());
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}
