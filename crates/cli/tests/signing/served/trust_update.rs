//! `trust update` against a served PKI.

use super::*;

#[test]
fn a_revocation_at_the_server_reaches_a_listener_through_trust_update() {
    let (desk, _server, address) = Desk::served("", "");
    desk.run("station refill car --tickets 1");
    std::fs::create_dir(desk.path("receiver")).unwrap();
    desk.copy(Path::new("pki/trust/manager.oer"), "receiver");
    assert!(
        desk.run("trust show receiver")
            .contains("Missing: the ECTL")
    );
    desk.fails("trust update receiver", 2, "--cpoc");
    desk.run(&format!("trust update receiver --cpoc http://{address}"));
    assert!(!desk.run("trust show receiver").contains("Missing"));

    let port = std::net::UdpSocket::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let mut listen = desk.command(&format!(
        "listen --udp {port} --trust receiver --strict-trust --format csv --duration 60"
    ));
    let mut child = listen
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (rows, mut notes) = (
        BufReader::new(child.stdout.take().unwrap()),
        BufReader::new(child.stderr.take().unwrap()).lines(),
    );
    let mut listener = Running(child, rows);
    let mut note = |words: &str| {
        assert!(
            notes.any(|line| line.unwrap().to_lowercase().contains(words)),
            "{words}"
        )
    };
    let send = || {
        desk.run("sign payload --station car --psid denm --location 48,11 --out message");
        std::net::UdpSocket::bind("127.0.0.1:0")
            .unwrap()
            .send_to(&desk.read("message"), port)
            .unwrap();
    };
    note("listening");
    send();
    assert!(listener.wait_for(",37,").contains("accepted"));

    desk.run(&format!(
        "pki revoke pki {}",
        desk.status()["tickets"][0]["id"].as_str().unwrap()
    ));
    assert!(
        desk.run("trust update receiver")
            .contains("Updated: the CRL")
    );
    succeed(
        desk.tool("sh", "-c")
            .arg(format!("kill -HUP {}", listener.0.id())),
    );
    note("reloaded");
    send();
    assert!(listener.wait_for(",37,").contains("revoked"));
}
