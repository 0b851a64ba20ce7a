//! Messages that other people's equipment signed, against the answers that come with them.

use std::fs;

use roadseal::Backend;
use roadseal_testkit::shared_dir;

use crate::{rows, verify};

#[test]
#[ignore = "needs ../shared/data"]
fn every_message_gets_its_expected_answer_on_every_back_end() {
    let data = shared_dir().join("data");
    let index = fs::read_to_string(data.join("index.tsv")).unwrap();
    let mut files = 0;
    for line in index.lines() {
        let [file, "messages", certificates] = line.split('\t').collect::<Vec<_>>()[..] else {
            continue;
        };
        files += 1;
        let expected =
            rows(&fs::read_to_string(data.join(file).with_extension("expected.csv")).unwrap());
        let trust: Vec<_> = certificates
            .split_whitespace()
            .map(|name| format!("--trust={name}"))
            .collect();
        let content = fs::read(data.join(file)).unwrap();

        for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            for (source, option) in [
                (file, "--threads=1"),
                (file, "--table-memory=0"),
                ("-", "--threads=3"),
            ] {
                let mut arguments =
                    vec![source, option, "--format=csv", "--backend", backend.name()];
                arguments.extend(trust.iter().map(String::as_str));
                let output = verify(&data, &arguments, &content);
                let actual = rows(&output.stdout);
                assert_eq!(actual.len(), expected.len(), "{file}: {arguments:?}");
                for (actual, expected) in actual.iter().zip(&expected) {
                    for (column, value) in expected
                        .iter()
                        .filter(|(column, _)| *column != "cert_seen_before")
                    {
                        assert_eq!(
                            &actual[column], value,
                            "{file}, frame {}, {column}: {arguments:?}",
                            expected["frame"]
                        );
                    }
                }
                let any = |column: &str, values: &[&str]| {
                    actual.iter().any(|row| values.contains(&&*row[column]))
                };
                let fails = any("verdict", &["rejected"])
                    || !any("signature", &["valid", "invalid"])
                    || !trust.is_empty() && any("verdict", &["untrusted", "unverifiable"]);
                assert_eq!(output.status, i32::from(fails), "{file}: {arguments:?}");
            }
        }
    }
    assert!(files >= 19, "only {files} files of messages");
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_french_cam_is_accepted_under_its_root_or_the_manager_that_lists_it() {
    let listed = |manager| vec!["pki/fr-l0/aa.oer", "pki/ectl-l0-2025.oer", manager];
    for (trust, verdict) in [
        (vec!["pki/fr-l0"], "accepted"),
        (listed("pki/tlm-l0-2024.oer"), "accepted"),
        (listed("pki/tlm-l0.oer"), "untrusted"),
        (vec!["pki/fr-l0/aa.oer"], "untrusted"),
        (vec!["pki/fr-l0/root.oer"], "untrusted"),
    ] {
        let mut arguments = vec!["messages/fr-chain.hex", "--format=csv"];
        arguments.extend(trust.iter().flat_map(|path| ["--trust", path]));
        let output = verify(&shared_dir().join("data"), &arguments, b"");
        assert_eq!(rows(&output.stdout)[1]["verdict"], verdict, "{trust:?}");
    }
}
