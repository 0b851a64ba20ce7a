//! A station whose keys are in a PKCS#11 token.

use super::*;

#[test]
#[ignore = "needs SoftHSM"]
fn a_station_s_keys_are_made_in_a_token_and_never_touch_its_folder() {
    let (desk, hsm) = (Desk::with_pki(""), Desk::new());
    let _server = desk.serve_at(
        "pki",
        "127.0.0.1:0",
        "--fault authorization:wrong-hash --fault-count 1",
    );
    hsm.write(
        "conf",
        format!("directories.tokendir = {}\n", hsm.path("").display()),
    );
    let env = [
        ("SOFTHSM2_CONF", hsm.path("conf")),
        ("ROADSEAL_PIN", "1234".into()),
    ];
    succeed(
        desk.tool(
            "softhsm2-util",
            "--init-token --free --label car --pin 1234 --so-pin 5678",
        )
        .envs(env.clone()),
    );
    let run = |words: &str| {
        desk.command(words)
            .envs(env.clone())
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!(
        run(
            "station init car --trust pki/trust --pkcs11 /usr/lib/softhsm/libsofthsm2.so --token car"
        ),
        Some(0)
    );
    desk.run("pki register pki car/registration.json");
    desk.fails("station refill car", 2, "ROADSEAL_PIN");
    assert_eq!(run("station refill car"), Some(1));
    assert_eq!(
        run("station refill car --tickets 2 --renew-before 4y"),
        Some(0)
    );
    assert_eq!(
        run("sign payload --station car --psid cam --out message"),
        Some(0)
    );
    assert_eq!(desk.outcomes("message"), ["accepted"]);

    let ending = |desk: &Desk, folder: &str, ending: &str| {
        let paths = desk
            .contents()
            .into_keys()
            .filter(|it| it.starts_with(desk.path(folder)));
        paths
            .filter(|it| it.extension().is_some_and(|it| it == ending))
            .count()
    };
    // The token's own record, the canonical key, one credential and two tickets.
    assert_eq!(
        (ending(&desk, "car", "pem"), ending(&hsm, "", "object")),
        (0, 5)
    );
}
