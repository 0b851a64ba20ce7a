//! The README and the help say what the command does.

use roadseal::Source;

use crate::{repository, verify};

#[test]
fn the_readme_shows_the_real_output_for_the_sample() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let output = verify(
        &repository(),
        &["samples/drive.pcap", "--trust", "samples/trust"],
        b"",
    );
    // The last line has timings.
    let (fixed, _) = output.stdout.rsplit_once(" in ").unwrap();
    assert!(
        output.status == 0 && fixed.ends_with("Checked 200 signatures"),
        "{}",
        output.stdout
    );
    assert!(readme.contains(fixed), "{fixed}");
}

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
