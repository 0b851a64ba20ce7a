//! The help says what the command does.

use roadseal::Source;

use crate::{repository, verify};

#[test]
fn the_help_states_the_look_ahead() {
    let help = verify(&repository(), &["--help"], b"")
        .stdout
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let frames = indicatif::HumanCount(Source::LOOK_AHEAD_FRAMES as u64);
    assert!(
        help.contains(&format!(
            "{frames} frames or {} MiB",
            Source::LOOK_AHEAD_BYTES >> 20
        )),
        "{help}"
    );
}
