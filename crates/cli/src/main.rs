//! The `roadseal` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    roadseal_cli::run(std::env::args_os()).into()
}
