//! `pki serve` with its stations, on loopback.

mod butterfly;
#[cfg(feature = "pkcs11")]
mod token;
#[cfg(target_os = "linux")]
mod trust_update;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

use crate::{Desk, succeed};

/// A process that is killed when this is dropped.
pub struct Running(pub Child, pub BufReader<ChildStdout>);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    /// The next line of its output that has these words.
    pub fn wait_for(&mut self, words: &str) -> String {
        let mut lines = (&mut self.1).lines().map(Result::unwrap);
        lines
            .find(|line| line.contains(words))
            .unwrap_or_else(|| panic!("it ended without {words:?}"))
    }

    /// Kills it, and gives the rest of its output.
    fn log(mut self) -> String {
        self.0.kill().unwrap();
        std::io::read_to_string(&mut self.1).unwrap()
    }
}

impl Desk {
    /// Serves the PKI in `folder`, and gives the address.
    pub fn serve_at(&self, folder: &str, address: &str, options: &str) -> (Running, String) {
        let mut command = self.command(&format!(
            "pki serve {folder} --listen {address} --duration 120 {options}"
        ));
        let mut server = Running::start(&mut command);
        let line = server.wait_for("Serving a test PKI");
        (server, line.rsplit('/').next().unwrap().into())
    }

    /// With a PKI that is being served, and the registered station `car`.
    pub fn served(init: &str, serve: &str) -> (Self, Running, String) {
        let desk = Self::with_pki(init);
        let (server, address) = desk.serve_at("pki", "127.0.0.1:0", serve);
        desk.add_car("");
        (desk, server, address)
    }

    pub fn add_car(&self, options: &str) {
        self.run(&format!("station init car --trust pki/trust {options}"));
        self.run("pki register pki car/registration.json");
    }

    fn status(&self) -> Value {
        serde_json::from_str(&self.run("station status car --format json")).unwrap()
    }

    /// The verdict or reason for a message of the station's.
    pub fn station_outcome(&self, options: &str) -> String {
        self.run(&format!(
            "sign payload --station car --psid cam --out message {options}"
        ));
        self.outcomes("message").remove(0)
    }

    /// Asserts the status and the words of a command that may change files.
    #[track_caller]
    fn says(&self, words: &str, status: i32, message: &str) {
        let output = self.command(words).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && stderr.contains(message),
            "{words}: {}: {stderr}",
            output.status
        );
    }

    fn copy(&self, from: &Path, to: &str) {
        succeed(self.tool("cp", "-R").arg(from).arg(to));
    }
}

pub fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string()
}

/// The status line of the answer to these bytes.
fn http(address: &str, request: &[u8]) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request).unwrap();
    BufReader::new(stream).lines().next().unwrap().unwrap()
}

#[test]
fn a_station_goes_from_nothing_to_an_accepted_message_under_every_kind_of_pki() {
    for kind in [
        "--curve p256",
        "--curve brainpool384",
        "--curve sm2",
        "--implicit",
    ] {
        let (desk, _server, _) = Desk::served(kind, "");
        desk.fails(
            "sign payload --station car --psid cam --out message",
            2,
            "station refill",
        );
        assert!(
            desk.run("station refill car --tickets 2")
                .ends_with("The pool has 2 tickets valid now.\n")
        );
        assert_eq!(
            desk.run("station refill car --tickets 2").lines().count(),
            1
        );
        assert_eq!(desk.station_outcome(""), "accepted", "{kind}");
        desk.fails(
            "sign payload --station car --psid cam --out car/station.json",
            2,
            "belongs to the station",
        );

        for ticket in desk.status()["tickets"].as_array().unwrap() {
            desk.run(&format!(
                "pki revoke pki {}",
                ticket["id"].as_str().unwrap()
            ));
        }
        assert_eq!(desk.outcomes("message"), ["revoked"], "{kind}");
        desk.run("trust update car/trust");
        assert_eq!(desk.status()["unusable_tickets"], 2);
    }
}

#[test]
fn a_released_pki_gains_its_authorities_and_keeps_its_tickets_and_lists() {
    let desk = Desk::new();
    desk.copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../roadseal/tests/signing/version-1"),
        "pki",
    );
    desk.run("pki issue pki --authority aa");
    let old = "--psid 139 --time 2026-01-02";
    desk.run(&format!("sign payload --pki pki {old} --out before"));
    let before = desk.contents();
    let (_server, _) = desk.serve_at("pki", "127.0.0.1:0", "");
    let after = desk.contents();
    let changed = before
        .iter()
        .filter(|(path, bytes)| after[*path] != **bytes);
    assert_eq!(
        Vec::from_iter(changed.map(|(path, _)| path.file_name().unwrap())),
        ["pki.json", "root.ctl"]
    );

    desk.add_car("");
    desk.run("station refill car --tickets 1");
    assert_eq!(
        [
            desk.outcomes("before").remove(0),
            desk.outcome(old),
            desk.station_outcome("")
        ],
        ["accepted"; 3]
    );
    desk.run("pki revoke pki aa-2");
    assert_eq!(desk.outcomes("message before"), ["revoked", "accepted"]);
}

#[test]
fn the_files_of_version_1_still_open() {
    let desk = Desk::new();
    desk.copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/signing/served-1/."),
        ".",
    );
    let status = desk.status();
    assert_eq!(status["id"], "fixture");
    assert!(
        desk.run("trust show receiver")
            .contains("receiver/updated.hex")
    );
    // These read the ledgers, the register of stations, the device and its request.
    let ticket = std::fs::read_dir(desk.path("car/tickets"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    desk.run(&format!(
        "pki revoke pki {}",
        ticket.file_stem().unwrap().display()
    ));
    desk.run("pki block pki car/registration.json");
    desk.run("pki batch pki car/butterfly.json --revoke");
    desk.run("pki serve pki --listen 127.0.0.1:0 --duration 0");

    for (file, words) in [
        ("car/station.json", "station status car"),
        (
            "pki/service/aa/ledger.jsonl",
            "pki serve pki --listen 127.0.0.1:0",
        ),
    ] {
        desk.write(file, b"{\"version\":2}\n");
        desk.fails(words, 2, "it has version 2");
    }
}

#[test]
fn a_refusal_is_explained_and_leaves_the_station_as_it_was() {
    let (desk, _server, _) = Desk::served("", "--max-tickets 2");
    desk.run("station init stranger --trust pki/trust");
    desk.fails(
        "station refill stranger",
        1,
        "unknownits (6): the EA does not know the station",
    );
    desk.run("pki block pki car/registration.json");
    desk.run("pki register pki car/registration.json");
    desk.fails("station refill car", 1, "baditsstatus");
    desk.run("pki block pki car/registration.json --undo");
    desk.run("station refill car --tickets 1");
    desk.run(&format!(
        "pki block pki {}",
        desk.status()["id"].as_str().unwrap()
    ));
    desk.fails("station refill car", 1, "deniedpermissions (25)");
    desk.run("pki block pki car/registration.json --undo");
    desk.says("station refill car --tickets 3", 1, "deniedtoomanycerts");
    assert_eq!(desk.status()["tickets"].as_array().unwrap().len(), 2);

    desk.run("station init twin --trust pki/trust --id one");
    desk.run("station init other --trust pki/trust --id one --service 622");
    desk.run("pki register pki twin/registration.json");
    desk.fails("pki register pki other/registration.json", 2, "--replace");
    desk.fails("station refill other", 1, "invalidsignature");
    desk.run("pki register pki other/registration.json --replace");
    desk.says("station refill other", 1, "its-aa-deniedpermissions");
}

#[test]
fn a_station_renews_its_credential_and_enrols_anew_if_the_ea_has_revoked_it() {
    let (desk, _server, _) = Desk::served("", "");
    let credential = |options: &str| {
        desk.run(&format!("station refill car {options}"));
        desk.status()["credential"]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let first = credential("--tickets 0");
    assert_eq!(credential("--tickets 1"), first);
    // With no canonical key, only the credential can have signed.
    let canonical = desk.read("car/private/canonical.pem");
    desk.write("car/private/canonical.pem", "");
    let second = credential("--tickets 1 --renew-before 4y");
    desk.write("car/private/canonical.pem", canonical);
    desk.run(&format!("pki revoke pki {second}"));
    assert!(first != second && credential("--tickets 2") != second);
}

#[test]
fn expired_tickets_are_deleted_and_replaced() {
    let (desk, _server, _) = Desk::served("", "--ticket-life 2s");
    desk.run("station refill car --tickets 1");
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(
        desk.run("station refill car --tickets 1")
            .starts_with("Removed 1 expired")
    );
    assert_eq!(
        std::fs::read_dir(desk.path("car/tickets")).unwrap().count(),
        2
    );
}

#[test]
fn a_station_retries_what_may_pass_and_nothing_else() {
    let faults = "--fault enrolment:http=503 --fault validation:truncated --fault authorization:late=2s --fault-count 1";
    let (desk, server, address) = Desk::served("", faults);
    let output = desk
        .command("station refill car --tickets 1 --timeout 1s")
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && stderr.contains("503") && stderr.contains("no answer in time"),
        "{stderr}"
    );
    drop(server);
    desk.fails("station refill car --attempts 2", 2, "trying again");
    for (fault, status, words) in [
        (
            "validation:truncated",
            1,
            "cantreachea (13): the AA got no usable answer from the EA: try again later; trying again",
        ),
        (
            "authorization:wrong-key",
            1,
            "the certificate is for another key",
        ),
        ("authorization:wrong-type", 2, "the answer's type"),
        ("authorization:http=302", 2, "302"),
        ("authorization:its-aa-invalidea", 1, "its-aa-invalidea (11)"),
    ] {
        let _server = desk.serve_at("pki", &address, &format!("--fault {fault}"));
        desk.says("station refill car --attempts 2", status, words);
        assert_eq!(desk.status()["tickets"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_killed_server_has_forgotten_no_credential_and_no_ticket() {
    let (desk, server, address) = Desk::served("", "--max-tickets 3");
    desk.run("station refill car --tickets 2");
    desk.fails(
        "pki serve pki --listen 127.0.0.1:0",
        2,
        "another process is using it",
    );
    drop(server);
    // As a kill in the middle of a write leaves it.
    let ledger = "pki/service/ea/ledger.jsonl";
    desk.write(ledger, [desk.read(ledger), b"{\"at\":7".into()].concat());
    let (server, _) = desk.serve_at("pki", &address, "--max-tickets 3");
    desk.says("station refill car --tickets 4", 1, "deniedtoomanycerts");
    let log = server.log();
    assert!(
        !log.contains("enrolment") && log.matches("authorization ok").count() == 1,
        "{log}"
    );
    desk.run("pki serve pki --listen 127.0.0.1:0 --duration 0");
}

#[test]
fn an_aa_that_runs_apart_has_nothing_of_the_ea_s_and_never_learns_the_station() {
    let (ea, aa) = (free_address(), free_address());
    let desk = Desk::with_pki(&format!("--url http://{ea} --aa-url http://{aa}"));
    desk.copy(Path::new("pki"), "apart");
    succeed(&mut desk.tool("rm", "-r apart/service/ea apart/private/ea.pem apart/private/ea.encryption.pem apart/private/root.pem"));
    desk.add_car("--id secret-name");
    let (ea, aa) = (
        desk.serve_at("pki", &ea, "--role ea,lists").0,
        desk.serve_at("apart", &aa, "--role aa").0,
    );
    desk.run("station refill car --tickets 2");
    assert_eq!(desk.station_outcome(""), "accepted");

    let status = desk.status();
    let of_ea = ea.log() + &String::from_utf8_lossy(&desk.read("pki/service/ea/ledger.jsonl"));
    let of_aa = aa.log() + &String::from_utf8_lossy(&desk.read("apart/service/aa/ledger.jsonl"));
    let [credential, ticket] =
        [&status["credential"], &status["tickets"][0]].map(|it| it["id"].as_str().unwrap());
    for name in ["secret-name", &hex::encode("secret-name"), credential] {
        assert!(of_ea.contains(name) && !of_aa.contains(name), "{name}");
    }
    assert!(of_aa.contains(ticket) && !of_ea.contains(ticket));
}

#[test]
fn each_limit_gives_its_own_refusal_and_idle_connections_keep_nobody_out() {
    let (desk, _server, address) = Desk::served("", "--quiet");
    let post = |path: &str, kind: &str, size: usize, body: &str| {
        http(&address, format!("POST {path} HTTP/1.1\r\nContent-Type: {kind}\r\nContent-Length: {size}\r\n\r\n{body}").as_bytes())
    };
    let kind = "application/x-its-request";
    for (status, line) in [
        ("413", post("/aa", kind, 1 << 30, "")),
        ("415", post("/aa", "text/plain", 1, "x")),
        ("400", post("/ea", kind, 1, "x")),
        ("404", post("/other", kind, 1, "x")),
        (
            "404",
            http(&address, b"GET /getctl/0000000000000000 HTTP/1.1\r\n\r\n"),
        ),
        (
            "404",
            http(&address, b"GET /../private/root.pem HTTP/1.1\r\n\r\n"),
        ),
        ("405", http(&address, b"DELETE /ea HTTP/1.1\r\n\r\n")),
        (
            "200",
            http(&address, b"GET /gettlmcertificate HTTP/1.1\r\n\r\n"),
        ),
    ] {
        assert!(line.contains(status), "{status}: {line}");
    }
    let mut idle = Vec::from_iter((0..520).map(|_| TcpStream::connect(&address).unwrap()));
    desk.run("station refill car --tickets 1 --attempts 1");
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);

    let (_lists, address) = desk.serve_at("pki", "127.0.0.1:0", "--role lists --max-rate 0");
    assert!(http(&address, b"GET /getectl HTTP/1.1\r\n\r\n").contains("429"));
    let unserved = Desk::with_pki("");
    unserved.fails(
        "pki serve pki --listen 127.0.0.1:0 --fault enrolment:wrongea",
        2,
        "no code of enrolment",
    );
}
