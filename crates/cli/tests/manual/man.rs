//! `roadseal man`.

use std::fs;
use std::process::Command;

use crate::{ROADSEAL, output, roadseal};

#[test]
fn each_command_has_a_page_with_its_options_and_exit_status() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("man/man1");
    let said = output(Command::new(ROADSEAL).args(["man", "--out"]).arg(&folder));
    let commands = commands("");
    assert!(commands.contains(&" pki trust-list".into()));
    assert!(said.starts_with(&format!("Wrote {} pages", commands.len())));

    for command in commands {
        let name = format!("roadseal{}.1", command.replace(' ', "-"));
        let page = fs::read_to_string(folder.join(name)).unwrap();
        assert_eq!(page, roadseal(&format!("man {command}")));
        let page = page.replace("\\-", "-");
        let help = roadseal(&format!("{command} --help"));
        let firsts = help
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        for option in firsts.filter(|word| word.starts_with("--")) {
            assert!(page.contains(option), "{command}: {option}");
        }
        let (_, statuses) = page.split_once(".SH \"EXIT STATUS\"").expect(&command);
        assert!(statuses.contains("\\fB2\\fR\nwrong usage"), "{command}");
    }
}

#[test]
fn an_unknown_command_or_a_folder_that_cannot_be_made_is_named() {
    for (words, complaint) in [
        (["pki", "make"], "there is no command 'roadseal pki make'"),
        (["--out", "/dev/null/man1"], "/dev/null/man1: "),
    ] {
        let mut command = Command::new(ROADSEAL);
        let output = command.arg("man").args(words).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(complaint));
    }
}

#[test]
#[ignore = "needs man-db"]
fn man_finds_each_page_and_shows_it_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    output(Command::new(ROADSEAL).args(["man", "--out"]).arg(pages));
    for command in commands("") {
        let mut man = Command::new("man");
        man.env("MANPATH", folder.path()).env("LC_ALL", "C.UTF-8");
        let name = format!("roadseal{}", command.replace(' ', "-"));
        let text = output(man.args(["--warnings=w", &name]));
        let synopsis = format!("SYNOPSIS\n       roadseal{command} ");
        assert!(text.contains(&synopsis), "{text}");
        assert!(text.contains("EXIT STATUS\n       0      "), "{text}");
    }
}

/// This command and all under it, by the help, each word with a space in front.
fn commands(command: &str) -> Vec<String> {
    let help = roadseal(&format!("{command} --help"));
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = list
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let under = names.flat_map(|name| commands(&format!("{command} {name}")));
    [command.into()].into_iter().chain(under).collect()
}
