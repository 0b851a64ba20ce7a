//! Messages that other people's equipment signed, against the answers that come with them.

use std::fs;
use std::path::Path;

use roadseal::Backend;
use roadseal_testkit::shared_dir;

use crate::{rows, verify};

/// The files of a folder that hold certificates, or else the file itself.
fn certificate_files(data: &Path, name: &str) -> Vec<String> {
    let Ok(entries) = fs::read_dir(data.join(name)) else {
        return vec![name.to_string()];
    };
    let names = entries.map(|entry| format!("{name}/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(".oer")).collect()
}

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
        let has = |signature: &str| expected.iter().any(|row| row["signature"] == signature);
        let extra: Vec<_> = certificates
            .split_whitespace()
            .flat_map(|name| certificate_files(&data, name))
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
                arguments.extend(extra.iter().map(String::as_str));
                let output = verify(&data, &arguments, &content);
                let mut actual = rows(&output.stdout);
                actual.retain(|row| row["file"] == source);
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
                assert_eq!(
                    output.status,
                    i32::from(has("invalid") || !has("valid")),
                    "{file}: {arguments:?}"
                );
            }
        }
    }
    assert!(files >= 19, "only {files} files of messages");
}
