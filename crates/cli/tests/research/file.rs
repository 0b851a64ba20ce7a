//! `roadseal file`.

use std::fs::{self, File};

use crate::Desk;

const PRIVATE: &str = "bls_private.key";
const PUBLIC: &str = "bls_public.key";
const SIGNATURE: &str = "bls_signature.sig";

/// A desk with a key of that scheme and its signature on `abc`, under the default names.
fn signed(scheme: &str) -> Desk {
    let desk = Desk::new();
    desk.run(&format!("file keygen --scheme {scheme}"), 0);
    desk.run("file sign abc", 0);
    desk
}

/// Changes the last hex digit.
fn damaged(text: &str) -> String {
    let (rest, last) = text.trim_end().split_at(text.trim_end().len() - 1);
    format!("{rest}{}\n", if last == "0" { 1 } else { 0 })
}

#[track_caller]
fn assert_signs_and_notices_changes(scheme: &str) -> Desk {
    let desk = signed(scheme);
    assert!(desk.run("file verify abc", 0).stdout.starts_with("valid: "));
    desk.write("abd", "abd");
    assert!(
        desk.run("file verify abd", 1)
            .stdout
            .starts_with("invalid: ")
    );
    desk.write("changed.sig", &damaged(&desk.read(SIGNATURE)));
    let verdict = desk.json("file verify abc --signature changed.sig", 1);
    assert_eq!(verdict["reason"], "bad-signature", "{scheme}");
    desk
}

#[test]
fn every_scheme_without_a_table_signs_and_notices_changes() {
    for scheme in roadseal_schemes::all()
        .iter()
        .filter(|scheme| scheme.table().is_none())
    {
        assert_signs_and_notices_changes(&scheme.name());
    }
}

#[test]
fn every_scheme_with_a_table_keeps_it_beside_the_key_and_needs_its_count() {
    for scheme in ["scra-rsa", "scra-bgls", "scra-ntru", "scra-pass"] {
        let desk = assert_signs_and_notices_changes(scheme);
        desk.write("copy.key", &desk.read(PRIVATE));
        desk.refuses("file sign abc --key copy.key", "copy.key.state");
        desk.refuses(
            "file sign abc --signature bls_private.key.state",
            "not overwritten",
        );
        desk.run("file sign abd", 0);
        desk.run("file verify abd", 0);
    }
}

#[test]
fn the_default_is_bls12_381_and_only_a_weak_scheme_warns() {
    let desk = Desk::new();
    let default = desk.run("file keygen", 0);
    assert!(default.stdout.contains("bls:bls12-381") && default.stderr.is_empty());
    for weak in ["bls-weil", "zss:bn-256"] {
        let output = Desk::new().run(&format!("file keygen --scheme {weak}"), 0);
        assert!(
            output.stderr.starts_with("roadseal: warning: "),
            "{output:?}"
        );
    }
}

#[test]
fn the_weil_vector_reproduces_from_a_key_written_by_hand() {
    let desk = Desk::new();
    let key = format!(
        "roadseal-private-key v1\r\nscheme bls-weil\r\nhex {:040X}",
        123_456_789
    );
    desk.write(PRIVATE, &key);
    assert_eq!(
        desk.json("file sign abc", 0)["signature"],
        "321aa579420e9ba49c5d1b1fbfdb5948e0b771ca"
    );
}

#[test]
fn json_gives_the_bare_encodings_and_the_times() {
    let desk = Desk::new();
    let key = desk.json("file keygen --scheme ECDSA:P-256", 0);
    let (signing, verifying) = (
        desk.json("file sign abc", 0),
        desk.json("file verify abc", 0),
    );
    for report in [&key, &signing, &verifying] {
        assert_eq!(
            (&report["scheme"], &report["key_id"]),
            (&"ecdsa:p256".into(), &key["key_id"])
        );
        assert!(report["elapsed_ms"].is_f64());
    }
    assert!(signing["hash_ms"].is_f64() && verifying["valid"] == true);

    use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED, UnparsedPublicKey};
    let [key, signature] = [&key["public_key"], &signing["signature"]]
        .map(|digits| hex::decode(digits.as_str().unwrap()).unwrap());
    UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, key)
        .verify(b"abc", &signature)
        .unwrap();
}

#[test]
fn a_wrong_key_another_scheme_and_a_damaged_signature_are_named() {
    let desk = signed("ecdsa:p256");
    let other = desk.json("file keygen --scheme ecdsa:p256 --key a --public other", 0);
    desk.run(
        "file keygen --scheme ecdsa:secp256k1 --key b --public foreign",
        0,
    );
    desk.write("short.sig", &desk.read(SIGNATURE)[..30]);
    for (option, reason, words) in [
        (
            "--public other",
            "wrong-key",
            other["key_id"].as_str().unwrap(),
        ),
        (
            "--public foreign",
            "wrong-scheme",
            "it is ecdsa:secp256k1, and the signature is ecdsa:p256",
        ),
        ("--signature short.sig", "malformed", "damaged"),
    ] {
        let command = format!("file verify abc {option}");
        assert_eq!(desk.json(&command, 1)["reason"], reason);
        assert!(desk.run(&command, 1).stdout.contains(words));
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let desk = signed("ecdsa:p256");
    desk.write("bad.key", &damaged(&desk.read(PRIVATE)));
    desk.write("bad.pub", &damaged(&desk.read(PUBLIC)));
    desk.write("new.pub", &desk.read(PUBLIC).replace("v1", "v2"));
    for (words, complaint) in [
        ("sign missing", "missing: "),
        ("sign .", ".: is a directory"),
        ("sign abc --signature missing/s", "missing/s: "),
        ("sign abc --signature -", "standard input"),
        ("sign abc --key bad.key", "bad.key: the key is damaged"),
        (
            "sign abc --key bls_public.key",
            "holds a public key, where a private key is needed",
        ),
        ("verify abc --public bad.pub", "bad.pub: the key is damaged"),
        (
            "verify abc --public new.pub",
            "new.pub: its format is not v1",
        ),
        ("verify abc --public abc", "abc: not a roadseal key"),
        ("verify abc --signature missing", "missing: "),
        ("keygen --scheme rot13", "ecdsa:CURVE"),
        ("keygen --scheme tesla", "cannot sign a file"),
    ] {
        desk.refuses(&format!("file {words}"), complaint);
    }
}

#[test]
fn nothing_but_a_signature_is_ever_overwritten() {
    let desk = signed("ecdsa:p256");
    let contents = || ["abc", PRIVATE, PUBLIC, SIGNATURE].map(|name| desk.read(name));
    let before = contents();
    for (words, complaint) in [
        ("keygen", "bls_private.key: not overwritten"),
        ("keygen --key new", "bls_public.key: not overwritten"),
        ("keygen --public new", "bls_private.key: not overwritten"),
        ("keygen --key new --public ./new", "new: not overwritten"),
        ("sign abc --signature bls_private.key", "it is a key"),
        ("sign abc --signature bls_public.key", "it is a key"),
        (
            "sign bls_public.key --signature abc",
            "it is not a signature",
        ),
        ("sign ./bls_signature.sig", "it is the file to be signed"),
    ] {
        desk.refuses(&format!("file {words}"), complaint);
    }
    assert!(contents() == before && !desk.path("new").exists());
    desk.run("file sign bls_public.key", 0);
    desk.run("file verify bls_public.key", 0);
}

#[cfg(unix)]
#[test]
fn keys_are_for_their_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let desk = signed("ecdsa:p256");
    for key in [PRIVATE, PUBLIC] {
        assert_eq!(
            fs::metadata(desk.path(key)).unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
}

#[test]
fn a_large_file_streams_through_standard_input_in_little_memory() {
    use wait4::Wait4;
    let desk = signed("ecdsa:p256");
    File::create(desk.path("large"))
        .unwrap()
        .set_len(200 << 20)
        .unwrap();
    let mut command = desk.command("file sign -");
    command
        .stdin(File::open(desk.path("large")).unwrap())
        .stdout(std::process::Stdio::null());
    let usage = command.spawn().unwrap().wait4().unwrap();
    assert!(
        usage.status.success() && usage.rusage.maxrss < 64 << 20,
        "{usage:?}"
    );
    desk.run("file verify large", 0);
}
