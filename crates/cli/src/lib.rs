//! The `roadseal` command: arguments, output and progress around the library.
//!
//! It is a library only so that the Python package can hold the command too. Programs use the
//! `roadseal` crate.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
#[cfg(feature = "research")]
mod file;
mod generate;
mod inspect;
#[cfg(feature = "research")]
mod lab;
#[cfg(target_os = "linux")]
mod listen;
mod pki;
mod replay;
mod report;
mod settings;
mod sign;
mod text;
mod udp;
mod verify;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;

use clap::{Parser, Subcommand};

/// Verifies IEEE 1609.2 and ETSI TS 103 097 V2X messages.
#[derive(Parser)]
#[command(name = "roadseal", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Verify(verify::Arguments),
    Inspect(inspect::Arguments),
    Pki(pki::Arguments),
    Sign(sign::Arguments),
    Generate(generate::Arguments),
    #[cfg(target_os = "linux")]
    Listen(listen::Arguments),
    Replay(replay::Arguments),
    #[cfg(feature = "research")]
    File(file::Arguments),
    #[cfg(feature = "research")]
    Lab(lab::Arguments),
}

/// The exit status.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    CheckFailed = 1,
    /// Wrong usage, for which clap also exits with 2, or input or output that does not work.
    Unusable = 2,
}

/// Runs a command line, the program's name first, and gives the exit status.
///
/// It takes the process for its own: it handles signals, and exits on `--help` or wrong usage.
pub fn run(line: impl IntoIterator<Item = OsString>) -> u8 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::bound_retention();
    let status = match Arguments::parse_from(line).command {
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Pki(arguments) => pki::run(&arguments),
        Command::Sign(arguments) => sign::run(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        #[cfg(target_os = "linux")]
        Command::Listen(arguments) => listen::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        #[cfg(feature = "research")]
        Command::File(arguments) => file::run(&arguments),
        #[cfg(feature = "research")]
        Command::Lab(arguments) => lab::run(&arguments),
    };
    status as u8
}

/// Writes a line to standard error. If that fails there is nobody left to tell.
fn complain(level: &str, message: impl Display) {
    let _ = writeln!(std::io::stderr(), "roadseal: {level}: {message}");
}
