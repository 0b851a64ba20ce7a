//! `roadseal lab measure`.

use crate::{Status, complain};

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> Status {
    complain("error", "this command is not built yet");
    Status::Unusable
}
