//! The `roadseal` command: arguments, output and progress around the library.
//!
//! It is a library so that the Python package can hold the command too, and so that a program can
//! [`run`] the command with a scheme of its own. Other programs use the `roadseal` crate.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod annotate;
mod audit;
mod encrypt;
#[cfg(feature = "research")]
mod file;
mod generate;
mod input;
mod inspect;
mod keys;
#[cfg(feature = "research")]
mod lab;
#[cfg(target_os = "linux")]
mod listen;
mod manual;
#[cfg(feature = "http")]
mod network;
mod output;
mod pki;
mod recording;
mod replay;
mod report;
#[cfg_attr(not(feature = "research"), path = "research/absent.rs")]
mod research;
mod rows;
mod settings;
mod sign;
mod speed;
#[cfg(feature = "http")]
mod station;
mod summary;
mod trust;
mod udp;
mod verify;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;

use clap::{Parser, Subcommand};
use roadseal_report::text::{self, printable};

/// Verify and sign IEEE 1609.2 and ETSI TS 103 097 V2X messages
///
/// Each message of a capture or a live channel gets a verdict and its reason. Results go to standard
/// output, and progress and warnings to standard error. A file named - is standard input or output.
#[derive(Parser)]
#[command(name = "roadseal", version)]
#[command(after_help = "\
Exit status:
  0  all is well
  1  a check failed
  2  wrong usage, or input or output that cannot be used")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Verify(verify::Arguments),
    Inspect(inspect::Arguments),
    Audit(audit::Arguments),
    Report(report::Arguments),
    Trust(trust::Arguments),
    Pki(pki::Arguments),
    #[cfg(feature = "http")]
    Station(station::Arguments),
    Sign(sign::Arguments),
    Encrypt(encrypt::Encrypt),
    Decrypt(encrypt::Decrypt),
    Generate(generate::Arguments),
    #[cfg(target_os = "linux")]
    #[command(after_help = "\
Exit status:
  0  all is well; replays count as duplicates and do not fail a run. With --exit-zero, any clean stop
  1  a check failed, no signature could be checked, with --trust a signed message was not accepted,
     or with --require-signed a V2X payload had no signature
  2  wrong usage, or an address, an interface or trust material that cannot be used")]
    Listen(listen::Arguments),
    Replay(replay::Arguments),
    Speed(speed::Arguments),
    #[cfg(feature = "research")]
    File(file::Arguments),
    #[cfg(feature = "research")]
    Aggregate(research::aggregate::Arguments),
    #[cfg(feature = "research")]
    Lab(lab::Arguments),
    Completions(manual::completions::Arguments),
    Man(manual::man::Arguments),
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
    let status = match parse(line.into_iter().collect()).command {
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Audit(arguments) => audit::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Pki(arguments) => pki::run(&arguments),
        Command::Trust(arguments) => trust::run(&arguments),
        #[cfg(feature = "http")]
        Command::Station(arguments) => station::run(&arguments),
        Command::Sign(arguments) => sign::run(&arguments),
        Command::Encrypt(arguments) => encrypt::encrypt(&arguments),
        Command::Decrypt(arguments) => encrypt::decrypt(&arguments),
        Command::Generate(arguments) => generate::run(&arguments),
        #[cfg(target_os = "linux")]
        Command::Listen(arguments) => listen::run(&arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Speed(arguments) => speed::run(&arguments),
        #[cfg(feature = "research")]
        Command::File(arguments) => file::run(&arguments),
        #[cfg(feature = "research")]
        Command::Aggregate(arguments) => research::aggregate::run(&arguments),
        #[cfg(feature = "research")]
        Command::Lab(arguments) => lab::run(&arguments),
        Command::Completions(arguments) => manual::completions::run(&arguments),
        Command::Man(arguments) => manual::man::run(&arguments),
    };
    status as u8
}

/// Exits on `--help` or wrong usage.
///
/// clap's errors quote arguments as they are, and a file's name can hold a terminal's commands. So
/// a wrong line that has such characters is parsed again with them spelled out.
fn parse(line: Vec<OsString>) -> Arguments {
    Arguments::try_parse_from(&line).unwrap_or_else(|error| {
        let given: Vec<_> = line.iter().map(|word| word.to_string_lossy()).collect();
        let spelled: Vec<_> = given.iter().map(|word| printable(word)).collect();
        if given == spelled {
            error.exit();
        }
        Arguments::parse_from(spelled);
        // Only the characters that were spelled out were wrong.
        clap::Error::new(error.kind()).exit()
    })
}

/// Writes a message to standard error. If that fails there is nobody left to tell.
///
/// Control characters are spelled out, but for the line ends of a message such as a compiler's log.
fn complain(level: &str, message: impl Display) {
    let lines: Vec<_> = message.to_string().split('\n').map(printable).collect();
    let _ = writeln!(std::io::stderr(), "roadseal: {level}: {}", lines.join("\n"));
}
