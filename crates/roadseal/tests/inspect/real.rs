//! Messages and certificates of other makers, against their expected answers.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;

use roadseal::inspect::Trees;
use roadseal_testkit::{rows, shared_dir};
use serde_json::Value;

use crate::json_of;

#[test]
#[ignore = "needs ../shared/data"]
fn real_files_show_their_expected_fields() {
    let data = shared_dir().join("data");
    let index = fs::read_to_string(data.join("index.tsv")).unwrap();
    let (mut messages, mut certificates) = (0, 0);
    for file in index
        .lines()
        .skip(1)
        .map(|line| line.split('\t').next().unwrap())
    {
        let path = data.join(file);
        let trees = Trees::new(File::open(&path).unwrap()).unwrap();
        let trees: Vec<_> = trees.map(|tree| json_of(&tree.unwrap())).collect();
        let expected = rows(&path.with_extension("expected.csv"));
        assert_eq!(trees.len(), expected.len(), "{file}");
        for (tree, row) in trees.iter().zip(&expected) {
            assert_ne!(tree["holds"], "damage", "{file}");
            if row.get("security").is_some_and(|it| it.starts_with('v')) {
                assert_message(&tree["message"], row, &path);
                messages += 1;
            }
        }

        let mut found = HashMap::new();
        trees
            .iter()
            .for_each(|tree| find_certificates(tree, &mut found));
        let carried = Some(path.with_extension("certs.csv")).filter(|it| it.exists());
        let listed = expected
            .into_iter()
            .chain(carried.iter().flat_map(|it| rows(it)));
        for row in listed.filter(|row| row.contains_key("hashed_id8")) {
            let shown = found[&row["hashed_id8"][..]];
            assert_eq!(holder(shown), row["name"], "{file}");
            assert_eq!(shown["key"]["kind"], row["type"], "{file}");
            certificates += 1;
        }
    }
    assert!(
        messages > 1_500 && certificates > 70,
        "{messages}, {certificates}"
    );
}

fn assert_message(shown: &Value, row: &HashMap<String, String>, path: &Path) {
    for (column, pointer) in [
        ("psid", "/psid"),
        ("generation_time", "/generation_time/time64"),
        ("signer_kind", "/signer/kind"),
        ("signer_id", "/signer/hashed_id8"),
        ("curve", "/signature/curve"),
    ] {
        let found = shown.pointer(pointer).map(text).unwrap_or_default();
        assert_eq!(found, row[column], "{row:?} in {}", path.display());
    }
}

/// As the tables spell it.
fn holder(certificate: &Value) -> String {
    match (certificate.get("binary_id"), certificate.get("linkage")) {
        (Some(id), _) => format!("binary:{}", text(id)),
        (_, Some(it)) => format!("linkage:{}:{}", it["i_cert"], text(&it["value"])),
        _ => text(&certificate["name"]),
    }
}

fn find_certificates<'a>(value: &'a Value, found: &mut HashMap<&'a str, &'a Value>) {
    if value.get("encoding").is_some() {
        found.insert(value["hashed_id8"].as_str().unwrap(), value);
    }
    let fields = value.as_object().into_iter().flat_map(|it| it.values());
    for inner in fields.chain(value.as_array().into_iter().flatten()) {
        find_certificates(inner, found);
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
