//! `roadseal lab measure --device opencl`, run as a user runs it.

#![cfg(feature = "research")]

use std::process::Command;

use serde_json::Value;

/// Runs `lab measure`, checks its exit status, and gives what it printed and what it complained of.
#[track_caller]
fn measure(words: &str, environment: &[(&str, &str)], status: i32) -> (String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roadseal"));
    command.args(["lab", "measure"]).args(words.split(' '));
    let output = command.envs(environment.iter().copied()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let (stdout, stderr) = (text(output.stdout), text(output.stderr));
    assert_eq!(output.status.code(), Some(status), "{stderr}");
    assert_eq!(stdout.is_empty(), status == 2);
    (stdout, stderr)
}

/// The loader, if there is one, is pointed at a folder with no driver in it.
#[test]
#[cfg(target_os = "linux")]
fn without_a_device_the_error_says_what_to_install() {
    let empty = tempfile::tempdir().unwrap();
    let environment = [
        ("OCL_ICD_VENDORS", empty.path().to_str().unwrap()),
        ("OCL_ICD_FILENAMES", ""),
    ];
    let (_, complaint) = measure("--device opencl", &environment, 2);
    assert!(complaint.contains("Install") && complaint.contains("pocl-opencl-icd"));
}

/// The search for the library ends at a file that cannot be loaded.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn without_the_library_the_command_starts_and_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("libOpenCL.so.1"), "").unwrap();
    let environment = [("LD_LIBRARY_PATH", folder.path().to_str().unwrap())];
    let (_, complaint) = measure("--device opencl", &environment, 2);
    assert!(complaint.contains("OpenCL is not installed") && complaint.contains("ocl-icd"));
}

#[test]
fn wrong_usage_is_refused_before_any_device_is_opened() {
    let (_, complaint) = measure("--device opencl --scheme scra-bgls", &[], 2);
    assert!(complaint.contains("scra-bgls does not run on a device. Choose from: scra-rsa"));
    let (_, complaint) = measure("--device-name mali", &[], 2);
    assert!(complaint.contains("needs --device opencl"));
}

#[test]
#[ignore = "needs an OpenCL device, such as pocl-opencl-icd"]
fn json_has_the_usual_fields_the_devices_name_and_each_stage_against_batch_size() {
    let (json, _) = measure("--device opencl --scheme scra-ntru --format json", &[], 0);
    let [entry]: [Value; 1] = serde_json::from_str(&json).unwrap();
    assert_eq!(entry["scheme"], "scra-ntru");
    assert_eq!(entry["signature_bytes"], 1812);
    assert_eq!(entry["public_key_bytes"], 1825);
    let is_time = |value: &Value| value.as_f64().is_some_and(|time| time > 0.0);
    for field in [
        "sign_us",
        "verify_us",
        "batch_verify_us",
        "base_sign_us",
        "table_ms",
    ] {
        assert!(is_time(&entry[field]), "{field}");
    }
    let (_, listing) = measure("--device opencl --device-name abacus", &[], 2);
    assert!(listing.contains(&entry["device"].to_string()), "{listing}");

    for (place, name) in ["table", "verify"].into_iter().enumerate() {
        let stage = &entry["stages"][place];
        assert_eq!(stage["stage"], name);
        assert!(stage.get("crossover").is_some());
        for (place, batch) in [1, 16].into_iter().enumerate() {
            let point = &stage["batches"][place];
            assert_eq!(point["batch"], batch);
            assert!(
                ["device_us", "cpu_us", "all_cores_us"]
                    .iter()
                    .all(|way| is_time(&point[way]))
            );
        }
    }
}
