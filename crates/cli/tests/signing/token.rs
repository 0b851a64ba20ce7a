//! Signing with a key in a PKCS#11 token, which is made here with SoftHSM.

use std::path::Path;

use crate::{Desk, succeed};

/// Where Debian, Fedora and Homebrew put it.
const MODULES: [&str; 3] = [
    "/usr/lib/softhsm/libsofthsm2.so",
    "/usr/lib64/pkcs11/libsofthsm2.so",
    "/opt/homebrew/lib/softhsm/libsofthsm2.so",
];

#[test]
#[ignore = "needs SoftHSM"]
fn a_key_in_a_token_signs_and_each_mistake_is_named() {
    let module = MODULES
        .into_iter()
        .find(|path| Path::new(path).exists())
        .expect("SoftHSM");
    for kind in [
        "--curve p256",
        "--curve brainpool384",
        "--curve brainpool256 --implicit",
    ] {
        let desk = Desk::with_pki(kind);
        // Apart from the desk, since SoftHSM keeps a count of wrong PINs.
        let hsm = Desk::new();
        hsm.write(
            "conf",
            format!("directories.tokendir = {}\n", hsm.path("").display()),
        );
        let conf = [("SOFTHSM2_CONF", hsm.path("conf"))];
        let util = |words: &str| succeed(desk.tool("softhsm2-util", words).envs(conf.clone()));
        util("--init-token --free --label car --pin 1234 --so-pin 5678");

        let [id, other] = ["", ""].map(|options| desk.issue(options));
        let key = format!("pki/tickets/{id}.pem");
        util(&format!(
            "--import {key} --token car --label first --id 01 --pin 1234"
        ));
        std::fs::remove_file(desk.path(&key)).unwrap();

        let sign = |ticket: &str, token: &str, label: &str, pin: &str| {
            let mut command = desk.command(&format!(
                "sign payload --pki pki --psid 36 --out message --ticket {ticket} --pkcs11 {module} --token {token} --key-label {label}"
            ));
            command.envs(conf.clone()).env("ROADSEAL_PIN", pin);
            command
        };
        succeed(&mut sign(&id, "car", "first", "1234"));
        let record = desk.verify("message --trust pki/trust").remove(0);
        assert_eq!(
            [&*record["verdict"], &record["signer_id"]],
            ["accepted", &id],
            "{kind}"
        );

        desk.command_fails(
            &mut sign(&other, "car", "first", "1234"),
            2,
            "does not verify",
        );
        desk.command_fails(
            &mut sign(&id, "bus", "first", "1234"),
            2,
            "no token is labelled \"bus\"",
        );
        desk.command_fails(
            &mut sign(&id, "car", "last", "1234"),
            2,
            "no elliptic-curve key is labelled",
        );
        desk.command_fails(&mut sign(&id, "car", "first", "4321"), 2, "is wrong");
        desk.command_fails(
            sign(&id, "car", "first", "").env_remove("ROADSEAL_PIN"),
            2,
            "ROADSEAL_PIN",
        );
    }
}
