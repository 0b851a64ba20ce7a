//! `roadseal lab batch`, on batches small enough for an unoptimised build.

#![cfg(feature = "research")]

use std::process::{Command, Output};

use serde_json::{Value, json};

fn run(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roadseal"));
    let arguments = ["lab", "batch"].into_iter().chain(arguments.split(' '));
    command.args(arguments).output().unwrap()
}

fn text(arguments: &str) -> String {
    let output = run(arguments);
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    String::from_utf8(output.stdout).unwrap()
}

fn list(arguments: &str) -> Vec<Value> {
    serde_json::from_str(&text(&format!("{arguments} --format json"))).unwrap()
}

#[test]
fn json_has_a_row_for_each_combination() {
    let rows = list("--batch 4 --signers 1,4 --fault-rate 0.5,0 --backend portable");
    let fields = ["batch", "signers", "fault_rate", "faults"];
    let shapes = rows.iter().map(|row| fields.map(|field| &row[field]));
    assert_eq!(
        json!(shapes.collect::<Vec<_>>()),
        json!([
            [4, 1, 0.0, 0],
            [4, 1, 0.5, 2],
            [4, 4, 0.0, 0],
            [4, 4, 0.5, 2]
        ])
    );
    for row in rows {
        for time in ["single_us", "batch_us", "sequential_us", "closing_us"] {
            assert!(row[time].as_f64().unwrap() > 0.0);
        }
        assert!(row["backend"] == "portable" && row["libsecp256k1_us"].is_null());
    }
}

#[test]
fn text_names_the_curve_and_gives_the_break_even_rate_beside_the_model() {
    for (spelling, name) in [
        ("brainpoolP256r1", "brainpoolP256r1"),
        ("SECP256K1", "secp256k1"),
    ] {
        let text = text(&format!("--curve {spelling} --batch 2 --fault-rate 0,1"));
        assert!(text.starts_with(&format!("{name} on the ")), "{text}");
        assert_eq!(text.contains("libsecp256k1"), name == "secp256k1");
        assert!(
            text.contains("Break-even fault rate, 2 from 2 signers: "),
            "{text}"
        );
        assert!(text.contains("42.2%  62.3%  92.0%"), "{text}");
    }
}

#[test]
fn the_model_alone_is_a_list_too() {
    let paper = &list("--model")[0];
    let faults = ["break_even_worst", "break_even_mean", "break_even_best"]
        .map(|rate| (paper[rate].as_f64().unwrap() * 199.0).round());
    assert_eq!(faults, [84.0, 124.0, 183.0]);
}

#[test]
fn a_grid_that_makes_no_sense_is_refused_with_the_reason() {
    for (arguments, reason) in [
        ("--batch 0", "1 to 16384 signatures, not 0"),
        ("--batch 99999999", "1 to 16384 signatures, not 99999999"),
        ("--batch 4 --signers 5", "1 to 4 signers, not 5"),
        ("--signers 0", "1 to 256 signers, not 0"),
        ("--fault-rate 5", "between 0 and 1, not 5"),
        ("--fault-rate NaN", "between 0 and 1, not NaN"),
        ("--curve p384", "p256, brainpool256, secp256k1"),
        ("--model --batch 4", "cannot be used with"),
    ] {
        let output = run(arguments);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(complaint.contains(reason), "{arguments}: {complaint}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    }
}
